// Adds and removes the rows and chunks of archetypes, keeps records and components' bases pointing
// to them, and notes what queries need to hear. It runs no observer and defers nothing.
#pragma once

#include "game/ecs/storage/archetype.hpp"
#include "game/ecs/storage/entity_index.hpp"
#include "game/ecs/storage/key_index.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace vitrine::detail::inline ecs {

// An archetype, from the moment at which it became non-empty.
struct Occupancy {
  ComponentMask mask;
  Archetype* archetype;
  std::uint64_t order;

  [[nodiscard]] bool current() const { return archetype->order == order; }
};

inline std::byte* cell(const Chunk& chunk, std::size_t column, std::size_t row) {
  return chunk.columns[column] + row * chunk.archetype->columns[column].size;
}

class Tables {
 public:
  Tables(EntityTable& table, EntityIndex& index, KeyIndex& keys, Allocator& allocator)
      : table_(&table), index_(&index), keys_(&keys), allocator_(&allocator) {}

  // The chunk that the next row goes in, at its `count`. `wanted` rows are expected.
  VITRINE_INLINE Chunk& room(Archetype& archetype, std::size_t wanted = 1) {
    Chunk& last = *archetype.last;
    return last.count < last.capacity ? last : next_chunk(archetype, wanted);
  }
  void reserve(Archetype& archetype, std::size_t more_rows);

  // Counts rows that have been filled in, handles included. The caller writes their records.
  VITRINE_INLINE void commit(Chunk& chunk, std::uint32_t rows) {
    VITRINE_ASSERT(chunk.count + rows <= chunk.capacity, "the rows fit their chunk");
    if (chunk.count == 0) [[unlikely]] {
      start_using(chunk);
    }
    chunk.count += rows;
  }
  VITRINE_INLINE void commit_row(Chunk& chunk, Entity entity) {
    chunk.entities[chunk.count] = entity;
    table_->record(entity.index()) = {entity, chunk.id, chunk.count};
    commit(chunk, 1);
  }
  void write_records(const Chunk& chunk, std::uint32_t first, std::uint32_t rows);

  // Adds rows that have handles and records but no values yet. `wanted` rows are expected in all.
  void append_handles(Archetype& archetype, std::span<const Entity> handles, std::size_t wanted);

  // Fills a row whose values are gone with the archetype's last row. Whether the hole is that row
  // is hard to predict, so plain data is copied onto itself instead, record and all: the record of
  // the entity that left must be written afterwards.
  template <bool Plain>
  VITRINE_INLINE void close_hole(Archetype& archetype, Chunk& chunk, std::uint32_t row) {
    VITRINE_ASSERT(chunk.archetype == &archetype && row < chunk.count, "a hole is a row in use");
    Chunk& last = *archetype.last;
    const std::size_t last_row = --last.count;
    std::byte* const* to = chunk.columns;
    std::byte* const* from = last.columns;
    if constexpr (Plain) move_handle(last, last_row, chunk, row);
    if (Plain || &last != &chunk || last_row != row) {
      for (const Archetype::Column& column : archetype.columns) {
        const std::size_t size = column.size;
        move_cell<Plain>(column, *to++ + row * size, *from++ + last_row * size);
      }
      if constexpr (!Plain) move_handle(last, last_row, chunk, row);
    }
    if (last_row == 0) [[unlikely]] {
      stop_using_last(archetype);
    }
  }

  // The same for a plain row whose entity is destroyed.
  VITRINE_INLINE void drop_plain_row(Chunk& chunk, std::uint32_t row) {
    if (recent_drop_.key != chunk.archetype) [[unlikely]] {
      recent_drop_ = {chunk.archetype, chunk.archetype};
    }
    close_hole<true>(*recent_drop_.from, chunk, row);
  }

  // Moves a row to the next row of `target`, along an edge. A column that it gains must have been
  // filled in; one that it loses, destroyed.
  void move_row(Chunk& chunk, std::uint32_t row, Chunk& target, const Edge& edge) {
    VITRINE_ASSERT(target.archetype == edge.to, "a row moves to the end of its edge");
    const std::vector<Archetype::Column>& before = chunk.archetype->columns;
    const std::vector<Archetype::Column>& after = edge.to->columns;
    const std::size_t gained = after.size() > before.size() ? 1 : 0;
    const std::size_t lost = after.size() < before.size() ? 1 : 0;
    const std::size_t target_row = target.count;
    std::byte* const* to = target.columns;
    std::byte* const* from = chunk.columns;
    std::size_t shared = 0;
    for (const Archetype::Column& column : lost != 0 ? after : before) {
      if (shared++ == edge.column) {
        to += gained;
        from += lost;
      }
      const std::size_t size = column.size;
      relocate(*column.component->type, *to++ + target_row * size, *from++ + row * size);
    }
  }

  // move_row, close_hole and commit_row for plain data, in one pass over the columns. The edge adds
  // a column if `ColumnChange` is 1, and drops one if it is -1.
  template <int ColumnChange>
  VITRINE_INLINE void transfer_plain(Entity entity, Archetype& archetype, Chunk& chunk,
                                     std::size_t row, Chunk& target, std::uint32_t changed_column) {
    VITRINE_ASSERT(chunk.archetype == &archetype && archetype.plain, "the recent move applies");
    Chunk& last = *archetype.last;
    const std::size_t last_row = --last.count;
    const std::size_t target_row = target.count;
    std::byte* const* const fillers = last.columns;
    std::byte* const* const from = chunk.columns;
    std::byte* const* to = target.columns;
    move_handle(last, last_row, chunk, row);
    commit_row(target, entity);
    std::size_t at = 0;
    for (const Archetype::Column& column : archetype.columns) {
      const std::size_t size = column.size;
      std::byte* const hole = from[at] + row * size;
      const std::byte* const filler = fillers[at] + last_row * size;
      const bool is_changed = at++ == changed_column;
      if (ColumnChange > 0 && is_changed) ++to;
      if (ColumnChange >= 0 || !is_changed) copy_bytes(*to++ + target_row * size, hole, size);
      copy_bytes(hole, filler, size);
    }
    if (last_row == 0) [[unlikely]] {
      stop_using_last(archetype);
    }
  }

  // Takes all used chunks out of the archetype. The list lasts until the next call.
  [[nodiscard]] std::span<Chunk* const> detach_all(Archetype& archetype);
  // Makes a detached chunk the last of the archetype at the end of `edge`. `gained` is the new
  // column, if the edge adds one; a column that it loses must have been destroyed.
  void adopt(Chunk& chunk, const Edge& edge, std::byte* gained);
  // Frees a detached chunk's columns, whose values are gone. Its handles are destroyed with it.
  void destroy_entities(Chunk& chunk, const Archetype& archetype);
  // Frees a chunk that is detached or spare.
  void release(Chunk& chunk);
  // Hides a detached chunk from look-ups.
  void unpublish(const Chunk& chunk, const Archetype& archetype);
  // Drops the last rows, whose values are gone.
  void truncate(Archetype& archetype, std::size_t rows);
  void release_spares(Archetype& archetype);

  [[nodiscard]] std::byte* allocate_column(const Component& component, std::uint32_t capacity);

  // Oldest first. Entries that are no longer current are dropped now and then.
  [[nodiscard]] std::span<const Occupancy> occupancies() const { return occupancies_; }
  // Moves a non-empty archetype to the end of the order.
  void renew(Archetype& archetype);
  void drop_stale_occupancies();

  template <class F>
  void for_each_occupied(F visit) const {
    for (const Occupancy& entry : occupancies_) {
      if (entry.current()) visit(*entry.archetype);
    }
  }
  // The same, for a caller that changes them. The list lasts until the next call.
  [[nodiscard]] std::span<Archetype* const> list_occupied();

  // The archetypes whose lists of used chunks have changed. Whoever reads it empties it.
  std::vector<Archetype*> news;

 private:
  template <bool Plain>
  VITRINE_INLINE static void move_cell(const Archetype::Column& column, void* to, void* from) {
    if constexpr (Plain) {
      copy_bytes(to, from, column.size);
    } else {
      relocate(*column.component->type, to, from);
    }
  }

  VITRINE_INLINE void move_handle(const Chunk& from, std::size_t from_row, Chunk& to,
                                  std::size_t row) {
    const Entity moved = from.entities[from_row];
    table_->record(moved.index()) = {moved, to.id, static_cast<std::uint32_t>(row)};
    to.entities[row] = moved;
  }

  Chunk& next_chunk(Archetype& archetype, std::size_t wanted);
  void add_spare(Archetype& archetype, std::size_t wanted);
  void publish(const Chunk& chunk);
  void free_column(const Component& component, std::byte* column, std::uint32_t capacity);
  void free_columns(Chunk& chunk, const Archetype& archetype);
  void release_last_spare(Archetype& archetype);
  void start_using(Chunk& chunk);
  void stop_using_last(Archetype& archetype);
  void used_chunks_changed(Archetype& archetype);

  EntityTable* table_;
  EntityIndex* index_;
  KeyIndex* keys_;
  Allocator* allocator_;
  std::vector<Occupancy> occupancies_;
  std::size_t occupied_ = 0;
  std::uint64_t last_order_ = 0;
  RecentMove recent_drop_;
  std::vector<Chunk*> detached_;
  std::vector<Archetype*> listed_;
};

}  // namespace vitrine::detail::inline ecs
