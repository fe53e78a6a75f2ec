#include "console/history/excerpt.hpp"

#include <algorithm>

#include "game/match/value.hpp"

namespace vitrine::diagnosis {
namespace {

void append_rows_of(Entity entity, const std::vector<Block>& blocks, std::vector<Block>& out) {
  for (const Block& block : blocks) {
    const auto begin = block.entities.begin();
    const auto end = block.entities.end();
    for (auto at = std::find(begin, end, entity); at != end; at = std::find(at + 1, end, entity)) {
      const auto row = static_cast<std::size_t>(at - begin);
      Block& part = out.emplace_back(Block{1, block.entities.subspan(row, 1)});
      if (!block.targets.empty()) part.targets = block.targets.subspan(row, 1);
      part.storage = block.storage;
      for (const Column& column : block.columns) {
        const std::size_t size = column.records.size() / block.rows;
        part.columns.push_back({column.records.subspan(row * size, size), column.heap});
      }
    }
  }
}

bool same_first_rows(const Schema& schema, std::span<const ComponentIndex> components,
                     const std::vector<Block>& a, const std::vector<Block>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [&](const Block& x, const Block& y) {
    for (std::size_t i = 0; i < components.size(); ++i) {
      const auto value_in = [&](const Column& column) {
        return analysis::Value(schema, schema.components[components[i]].type, column.records.data(),
                               column.heap);
      };
      if (!analysis::same_value(value_in(x.columns[i]), value_in(y.columns[i]))) return false;
    }
    return std::equal(x.targets.begin(), x.targets.end(), y.targets.begin(), y.targets.end());
  });
}

}  // namespace

Snapshot excerpt_of(const Snapshot& snapshot, Entity entity) {
  Snapshot excerpt{.frame = snapshot.frame, .schema = snapshot.schema};
  for (const Table& table : snapshot.tables) {
    if (!entity || !excerpt.tables.empty()) break;
    std::vector<Block> rows;
    append_rows_of(entity, table.blocks, rows);
    if (!rows.empty()) excerpt.tables.push_back({table.components, std::move(rows)});
  }
  for (const Pool& pool : snapshot.pools) {
    if (!entity && snapshot.schema->components[pool.component].role == Role::resource) {
      excerpt.pools.push_back(pool);
    }
    if (excerpt.tables.empty()) continue;
    std::vector<Block> rows;
    append_rows_of(entity, pool.blocks, rows);
    if (!rows.empty()) excerpt.pools.push_back({pool.component, std::move(rows)});
  }
  return excerpt;
}

bool same_excerpt(const Snapshot& a, const Snapshot& b) {
  const auto same_table = [&](const Table& x, const Table& y) {
    return x.components == y.components &&
           same_first_rows(*a.schema, x.components, x.blocks, y.blocks);
  };
  const auto same_pool = [&](const Pool& x, const Pool& y) {
    return x.component == y.component &&
           same_first_rows(*a.schema, {&x.component, 1}, x.blocks, y.blocks);
  };
  return a.schema == b.schema &&
         std::equal(a.tables.begin(), a.tables.end(), b.tables.begin(), b.tables.end(),
                    same_table) &&
         std::equal(a.pools.begin(), a.pools.end(), b.pools.begin(), b.pools.end(), same_pool);
}

}  // namespace vitrine::diagnosis
