// Waste that one snapshot shows: in the layout of types.
#pragma once

#include <vector>

#include "console/history/finding.hpp"
#include "console/query/view.hpp"

namespace vitrine::diagnosis {

// Structures that another order of their fields would make smaller.
void check_padding(const analysis::View& view, std::vector<Finding>& findings);

}  // namespace vitrine::diagnosis
