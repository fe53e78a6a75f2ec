// Finds NaNs, infinities and handles of dead entities, however deep in a component they lie.
#pragma once

#include <functional>

#include "console/history/finding.hpp"
#include "console/query/view.hpp"

namespace vitrine::diagnosis {

struct BadValue {
  FindingKind kind = FindingKind::nan;  // or infinity, or dead_reference
  ComponentIndex component = 0;
  Entity holder;  // none for a resource
  const analysis::ValuePath& path;
  analysis::Value value;
};

// Events are passed over: one that tells of a death rightly names the dead.
void for_each_bad_value(const analysis::View& view,
                        const std::function<void(const BadValue&)>& visit);

[[nodiscard]] analysis::Field field_of(const analysis::View& view, const BadValue& bad);

}  // namespace vitrine::diagnosis
