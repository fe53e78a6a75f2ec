#pragma once

#include <optional>
#include <vector>

#include "console/query/view.hpp"

namespace vitrine::analysis {

// One component in two Views, either of which may lack it. A relation stands for its groups too.
struct ComponentMatch {
  std::optional<ComponentIndex> before;
  std::optional<ComponentIndex> after;
  Role role = Role::component;
};

// Pairs them up by role and name: those of `after` in order, then those that only `before` has.
[[nodiscard]] std::vector<ComponentMatch> match_components(const View& before, const View& after);

}  // namespace vitrine::analysis
