// Column-wise work on a relation, whether its pairs are in a pool or in groups of tables.
#pragma once

#include "console/query/view.hpp"

namespace vitrine::analysis {

// Calls visit(Row source, Entity target) for each pair whose source is in the View.
template <class Visit>
void for_each_pair(const View& view, ComponentIndex relation, Visit&& visit) {
  for (const ComponentIndex part : view.parts_of(relation)) {
    const Entity group_target = view.schema().components[part].target;
    for (const Run& run : view.runs(part)) {
      const std::span<const Entity> targets = run.block->targets;
      for (std::uint32_t i = 0; i < run.size(); ++i) {
        if (run.row(i) != no_row) visit(run.row(i), targets.empty() ? group_target : targets[i]);
      }
    }
  }
}

// The rows that have a component, or any pair of a relation.
[[nodiscard]] RowMask rows_having(const View& view, ComponentIndex component);
// The rows that a pair from one of `sources` ends at.
[[nodiscard]] RowMask targets_of(const View& view, ComponentIndex relation, const RowMask& sources);

}  // namespace vitrine::analysis
