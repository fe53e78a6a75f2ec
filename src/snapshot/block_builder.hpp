#pragma once

#include <vitrine/snapshot.hpp>

#include <cstddef>
#include <span>
#include <vector>

#include "snapshot/buffer_pool.hpp"
#include "snapshot/copy_plan.hpp"

namespace vitrine::detail {

// Copies the rows of one table or pool into blocks. Where a block ends depends on the rows alone,
// not on how they are divided among calls.
class BlockBuilder {
 public:
  explicit BlockBuilder(BufferArena& arena) : arena_(arena) {}

  void begin(std::span<const CopyPlan* const> plans, std::size_t expected_rows);
  // `entities` and `targets` are null in all calls or in none.
  void add(std::size_t count, const Entity* entities, const Entity* targets,
           std::span<const void* const> objects);
  [[nodiscard]] std::vector<Block> end();

  // Whether a value of this column had to be stored empty since begin().
  [[nodiscard]] bool lost_values(std::size_t column) const { return lanes_[column].lost_values; }
  void release_memory();

 private:
  struct Lane {
    const CopyPlan* plan = nullptr;
    Buffer records;
    HeapBuilder heap;
    bool lost_values = false;
  };

  [[nodiscard]] std::span<Lane> lanes() { return {lanes_.data(), width_}; }
  void make_room(std::size_t count, bool has_entities, bool has_targets);
  void move_to_larger(Buffer& buffer, std::size_t row_size);
  [[nodiscard]] bool block_is_full();
  void close_block();

  BufferArena& arena_;
  std::vector<Lane> lanes_;  // Those beyond `width_` keep their heaps for later tables.
  std::size_t width_ = 0;
  Buffer entities_;
  Buffer targets_;
  bool has_heap_ = false;
  std::size_t row_limit_ = 0;
  std::size_t expected_rows_ = 0;  // from the start of the open block on
  std::size_t rows_ = 0;
  std::size_t capacity_ = 0;
  std::vector<Block> blocks_;
};

// One owner for all of these; null ones are skipped.
[[nodiscard]] std::shared_ptr<const void> join_owners(
    std::vector<std::shared_ptr<const void>> owners);

}  // namespace vitrine::detail
