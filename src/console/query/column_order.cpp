#include "console/query/column_order.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

#include "console/query/filter.hpp"
#include "console/query/query.hpp"

namespace vitrine::analysis {
namespace {

// Only the order of magnitude, so that columns keep their places as counts drift.
int commonness(const View& view, const RowMask& rows, std::size_t row_count,
               ComponentIndex component) {
  std::size_t count = view.count(component, rows);
  for (const ComponentIndex part : view.parts_of(component)) {
    if (part != component) count += view.count(part, rows);
  }
  // An entity may have many pairs of one relation.
  return static_cast<int>(std::bit_width(std::min(count, row_count)));
}

// Whether one holds the other, as a column of a vector holds `items[2].count`.
bool names_column(const Field& named, const Field& column) {
  const auto [a, b] = std::ranges::mismatch(named.path, column.path);
  return named.component == column.component && !named.path.empty() &&
         (a == named.path.end() || b == column.path.end());
}

}  // namespace

std::vector<Field> table_columns(const View& view, const RowList& rows, std::string_view query) {
  const Query parsed(view, query);
  const RowMask mask = rows.to_mask(view.row_count());
  std::vector<Field> columns = columns_in(view, rows);
  std::map<ComponentIndex, int> common;
  for (const Field& column : columns) {
    if (common.contains(column.component)) continue;
    common[column.component] = commonness(view, mask, rows.size(), column.component);
  }
  const auto rank = [&](const Field& column) {
    const auto field = std::ranges::find_if(
        parsed.fields(), [&](const Field& named) { return names_column(named, column); });
    const auto component = std::ranges::find(parsed.components(), column.component);
    return std::tuple(field, component, -common.at(column.component));
  };
  std::stable_sort(columns.begin(), columns.end(),
                   [&](const Field& a, const Field& b) { return rank(a) < rank(b); });
  return columns;
}

}  // namespace vitrine::analysis
