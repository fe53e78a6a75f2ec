#include "game/probe/column_copier.hpp"

#include <algorithm>

namespace vitrine::probing {
namespace {

// Fills in where the column is. Null if the state lacks it.
const std::vector<Block>* locate_column(const WrittenColumn& column, const Snapshot& state,
                                        recording::ColumnUpdate& update) {
  if (!column.table) {
    for (std::size_t pool = 0; pool < state.pools.size(); ++pool) {
      update.run = state.tables.size() + pool;
      if (state.pools[pool].component == column.component) return &state.pools[pool].blocks;
    }
    return nullptr;
  }
  if (*column.table >= state.tables.size()) return nullptr;
  const Table& table = state.tables[*column.table];
  const auto found = std::find(table.components.begin(), table.components.end(), column.component);
  update.run = *column.table;
  update.column = static_cast<std::size_t>(found - table.components.begin());
  return found != table.components.end() ? &table.blocks : nullptr;
}

}  // namespace

std::optional<recording::ColumnUpdate> ColumnCopier::copy(const WrittenColumn& column,
                                                          const Snapshot& state) {
  recording::ColumnUpdate update;
  const std::vector<Block>* blocks = locate_column(column, state, update);
  if (blocks == nullptr || column.objects.empty()) return std::nullopt;
  const detail::CopyPlan& plan = types_.plan(types_.add(*column.objects.front().type));
  std::size_t size = 0;
  std::size_t stored = 0;
  for (const ObjectRun& run : column.objects) size += run.count * plan.record_size;
  for (const Block& block : *blocks) stored += block.columns[update.column].records.size();
  if (!plan.heap.empty() || size != stored) return std::nullopt;

  update.records = pool_.acquire(size);
  if (!update.records.owner) return std::nullopt;
  std::byte* records = update.records.bytes.data();
  detail::HeapBuilder no_heap;
  for (const ObjectRun& run : column.objects) {
    copy_records(plan, static_cast<const std::byte*>(run.objects), run.count, records, no_heap);
    records += run.count * plan.record_size;
  }
  return update;
}

std::optional<std::vector<recording::ColumnUpdate>> ColumnCopier::copy(
    std::span<const WrittenColumn> columns, const Snapshot& state) {
  std::vector<recording::ColumnUpdate> updates;
  updates.reserve(columns.size());
  for (const WrittenColumn& column : columns) {
    std::optional<recording::ColumnUpdate> update = copy(column, state);
    if (!update) return std::nullopt;
    updates.push_back(std::move(*update));
  }
  return updates;
}

}  // namespace vitrine::probing
