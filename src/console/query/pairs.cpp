#include "console/query/pairs.hpp"

namespace vitrine::analysis {

RowMask rows_having(const View& view, ComponentIndex component) {
  RowMask rows = view.rows_with(component);
  if (view.relation_of(component) != component) return rows;
  for (const ComponentIndex part : view.parts_of(component)) {
    if (part == component) continue;
    for (const Run& run : view.runs(part)) {
      if (run.rows == nullptr) rows.set_range(run.first_row, run.size());
    }
  }
  return rows;
}

RowMask targets_of(const View& view, ComponentIndex relation, const RowMask& sources) {
  RowMask targets(view.row_count());
  for_each_pair(view, relation, [&](Row source, Entity target) {
    if (!sources.test(source)) return;
    if (const std::optional<Row> row = view.find(target)) targets.set(*row);
  });
  return targets;
}

}  // namespace vitrine::analysis
