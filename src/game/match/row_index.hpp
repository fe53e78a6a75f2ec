// A snapshot as one table, with a row for each entity.
//
// Making one only lists the snapshot's blocks. Each index (entity to row, pools to rows) is built
// when first needed, once, and any number of threads may read at once.
#pragma once

#include <vitrine/snapshot.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "game/match/rows.hpp"
#include "game/match/value.hpp"

namespace vitrine::analysis {

class PoolIndex;

[[nodiscard]] constexpr bool is_global(Role role) {
  return role == Role::resource || role == Role::event;
}
[[nodiscard]] constexpr bool is_relation(Role role) {
  return role == Role::relation || role == Role::group;
}

// One block of a table, and where its rows lie.
struct Segment {
  Row first_row = 0;
  std::uint32_t table = 0;  // into Snapshot::tables
  const Block* block = nullptr;
};

// Consecutive stored values of one component, from a table or a pool: the unit of column-wise work.
struct Run {
  const Block* block = nullptr;
  const Column* column = nullptr;
  Row first_row = 0;          // In a table, value i belongs to row first_row + i.
  const Row* rows = nullptr;  // In a pool, to rows[i], which is no_row if the entity is not here.

  [[nodiscard]] std::uint32_t size() const { return block->rows; }
  [[nodiscard]] Row row(std::uint32_t index) const {
    return rows != nullptr ? rows[index] : first_row + index;
  }
};

// One pair of a relation.
struct Link {
  ComponentIndex relation = 0;
  Entity source;
  Entity target;
  Value data;
};

class RowIndex {
 public:
  // The snapshot must outlive it.
  explicit RowIndex(const Snapshot& snapshot);
  RowIndex(const RowIndex&) = delete;
  RowIndex& operator=(const RowIndex&) = delete;
  ~RowIndex();

  [[nodiscard]] const Snapshot& snapshot() const { return snapshot_; }
  // The same, with links to its shared objects. It is only for reading values.
  [[nodiscard]] const Snapshot& linked() const;
  [[nodiscard]] const Schema& schema() const { return *snapshot_.schema; }

  // Rows and entities
  [[nodiscard]] std::size_t row_count() const { return row_count_; }
  [[nodiscard]] RowList all_rows() const { return RowList::all(row_count_); }
  [[nodiscard]] Entity entity(Row row) const;
  [[nodiscard]] std::vector<Entity> entities(const RowList& rows) const;
  [[nodiscard]] std::optional<Row> find(Entity entity) const;
  void find_all(std::span<const Entity> entities, Row* rows) const;  // with no_row where it fails
  [[nodiscard]] std::span<const Segment> segments() const { return segments_; }
  [[nodiscard]] const Segment& segment_of(Row row) const;

  // Components of every role
  // How many instances, pairs or events there are.
  [[nodiscard]] std::size_t count(ComponentIndex component) const;
  [[nodiscard]] std::size_t count(ComponentIndex component, const RowMask& among) const;
  [[nodiscard]] std::span<const Run> runs(ComponentIndex component) const;
  [[nodiscard]] bool is_pooled(ComponentIndex component) const;
  [[nodiscard]] RowMask rows_with(ComponentIndex component) const;
  // The same, but of a relation also the rows that have a pair in one of its groups.
  [[nodiscard]] RowMask rows_having(ComponentIndex component) const;
  // Components, run-time tags, groups and relations, from its table and from pools.
  [[nodiscard]] std::vector<ComponentIndex> components_of(Row row) const;

  // Values; absent where the entity has none. Of a relation, the data of its first pair.
  [[nodiscard]] Value value(Row row, ComponentIndex component) const;
  [[nodiscard]] Value value(const Run& run, std::uint32_t index, ComponentIndex component) const;
  // The one value of a resource, or the events of a queue in order.
  [[nodiscard]] Value pool_value(ComponentIndex component, std::size_t index = 0) const;

  // Relations, in stored order, whether their pairs are in a pool or in groups of tables.
  [[nodiscard]] std::span<const ComponentIndex> relations() const { return relations_; }
  // The entry of relations() that a relation or a group belongs to.
  [[nodiscard]] ComponentIndex relation_of(ComponentIndex component) const;
  // The relation itself and its groups.
  [[nodiscard]] std::span<const ComponentIndex> parts_of(ComponentIndex relation) const;
  [[nodiscard]] std::vector<Link> links_from(Row source, ComponentIndex relation) const;
  [[nodiscard]] RowList sources_of(Entity target, ComponentIndex relation) const;
  // Of value number `index` in a run of `part`, which is a relation or a group.
  [[nodiscard]] Entity target(const Run& run, std::uint32_t index, ComponentIndex part) const {
    const std::span<const Entity> targets = run.block->targets;
    return targets.empty() ? schema().components[part].target : targets[index];
  }
  // Calls visit(Row source, Entity target) for each pair whose source has a row.
  template <class Visit>
  void for_each_pair(ComponentIndex relation, Visit&& visit) const {
    for (const ComponentIndex part : parts_of(relation)) {
      const Entity group_target = schema().components[part].target;
      for (const Run& run : runs(part)) {
        const std::span<const Entity> targets = run.block->targets;
        for (std::uint32_t i = 0; i < run.size(); ++i) {
          if (run.row(i) != no_row) visit(run.row(i), targets.empty() ? group_target : targets[i]);
        }
      }
    }
  }

 protected:
  void build_indices() const;

 private:
  friend class ComponentReader;
  struct Indices;

  void gather_relations();
  [[nodiscard]] const PoolIndex* pool_index(ComponentIndex component) const;
  [[nodiscard]] Run table_run(const Segment& segment, ComponentIndex component) const;

  const Snapshot& snapshot_;
  std::vector<Segment> segments_;
  std::vector<std::uint32_t> page_segments_;  // Where each 1,024 rows start, to narrow a search.
  std::size_t row_count_ = 0;
  std::vector<ComponentIndex> relations_;
  std::unique_ptr<Indices> indices_;
};

// Where a component's value is stored; a null `column` if the row has none.
struct Stored {
  const Column* column = nullptr;
  std::uint32_t index = 0;
};

// Reads one component for many rows, faster than RowIndex::value() when they are near each other.
class ComponentReader {
 public:
  ComponentReader(const RowIndex& index, ComponentIndex component);
  [[nodiscard]] Value operator()(Row row);
  // Looks up many rows before any is read, so that their cache misses overlap. Takes no_row too.
  void locate(std::span<const Row> rows, Stored* out);

 private:
  [[nodiscard]] Stored locate(Row row);

  const RowIndex* index_;
  ComponentIndex component_;
  const PoolIndex* pool_;
  std::size_t pool_hint_ = 0;
  Run run_;  // of the last row's segment; with no column if its table lacks the component
  std::uint32_t run_size_ = 0;
};

}  // namespace vitrine::analysis
