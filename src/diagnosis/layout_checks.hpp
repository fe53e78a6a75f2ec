// Waste that one snapshot shows: in the layout of types, and in the number of archetypes.
#pragma once

#include <vector>

#include "analysis/view.hpp"
#include "diagnosis/finding.hpp"

namespace vitrine::diagnosis {

// Structures that another order of their fields would make smaller.
void check_padding(const analysis::View& view, std::vector<Finding>& findings);
// Many small archetypes that differ only in what could be stored beside them.
void check_archetypes(const analysis::View& view, std::vector<Finding>& findings);

}  // namespace vitrine::diagnosis
