#pragma once

#include <string_view>
#include <vector>

#include "console/query/view.hpp"

namespace vitrine::analysis {

// columns_in(), in the order for a table of the rows that `query` chose: the fields that it names,
// the rest of their components, and then the components that most of `rows` have.
[[nodiscard]] std::vector<Field> table_columns(const View& view, const RowList& rows,
                                               std::string_view query);

}  // namespace vitrine::analysis
