// Hands out entity handles and chunk ids, and owns the memory behind an EntityTable.
//
// Destroyed handles wait on a stack that is cut into segments. When a whole chunk is destroyed, its
// column of handles becomes a segment as it is, and the chunk stays behind with no archetype, which
// makes every record that points to it dead. So destroying a chunk touches no entity.
#pragma once

#include "game/ecs/storage/allocator.hpp"

#include <vitrine/detail/core.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

namespace vitrine::detail::inline ecs {

class EntityIndex {
 public:
  EntityIndex(EntityTable& table, Allocator& allocator);

  // Writes nothing that readers of the table see, so one thread may take while others read.
  Entity take() {
    Entity entity;
    return table_->try_take(entity) ? entity : take_slowly();
  }
  void take(std::span<Entity> handles);

  // Makes sure that every handle taken so far has a record.
  void cover() { reserve(table_->next_unused); }
  void reserve(std::size_t slots) {
    while (table_->capacity < slots) add_page();
  }

  // For a handle that was taken: living, or never placed.
  void give_back(Entity entity) {
    VITRINE_ASSERT(entity.index() < table_->next_unused, "a handle that comes back was taken");
    table_->record(entity.index()) = {};
    if (table_->free_top == table_->free_end) [[unlikely]] {
      add_segment();
    }
    *table_->free_top++ = entity;
  }
  // Takes over the chunk and its column of handles.
  void give_back_all(Chunk& chunk);
  // Takes those of these handles off the stack that are there, in one pass, and returns them.
  std::vector<Entity> take_back(std::span<const Entity> sorted);

  // Frees used-up segments. Every handle that was taken must have been placed or given back.
  void tidy() {
    if (!spent_.empty()) free_spent();
  }

  [[nodiscard]] Chunk& new_chunk();
  void delete_chunk(Chunk& chunk);

  // The handle that lives in a slot.
  [[nodiscard]] Entity at(std::uint32_t index) const {
    VITRINE_ASSERT(index < table_->capacity, "the slot has a record");
    return {index, table_->record(index).generation()};
  }

  // The destroyed handles, the next to be reused last. A slot whose generations have run out
  // retires when it reaches the top.
  [[nodiscard]] std::vector<std::span<const Entity>> free_handles() const;
  [[nodiscard]] std::span<const Entity> retired() const { return retired_; }
  // The records of entities that are to live on stay as they are.
  void reset(std::uint32_t next_unused, std::span<const Entity> free,
             std::span<const Entity> retired);
  // Lets go of the chunks that the stack was keeping.
  void repack();

 private:
  struct Segment {
    Entity* handles;
    std::uint32_t count;  // Stale in the top segment, where the table knows.
    std::uint32_t capacity;
    Chunk* chunk;
  };

  Entity take_slowly();
  void add_page();
  void add_segment();
  void push_segment(const Segment& segment);
  void pop_segment();
  void expose_top();
  void free_spent();

  EntityTable* table_;
  Allocator* allocator_;
  std::vector<Record*> pages_;
  std::vector<Segment> segments_;
  std::vector<Segment> spent_;
  std::vector<Entity> retired_;
  std::deque<Chunk> chunk_store_;
  std::vector<Chunk*> chunks_;
  std::vector<std::uint32_t> free_chunks_;
};

}  // namespace vitrine::detail::inline ecs
