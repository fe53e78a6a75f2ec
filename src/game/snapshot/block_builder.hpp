#pragma once

#include <vitrine/snapshot.hpp>

#include <cstddef>
#include <span>
#include <vector>

#include "base/buffer_pool.hpp"
#include "game/snapshot/copy_plan.hpp"

namespace vitrine::detail {

// Copies the rows of one table or pool into blocks. Where a block ends depends on the rows alone,
// not on how they are divided among calls.
class BlockBuilder {
 public:
  explicit BlockBuilder(BufferArena& arena) : arena_(arena) {}

  // From now on, a column with the bytes that it had before the last restart() is shared rather
  // than copied. Blocks pair up in order; a wrong pairing costs only a copy.
  void share_unchanged() { shares_ = true; }
  void restart();

  void begin(std::span<const CopyPlan* const> plans, std::size_t expected_rows);
  // `entities` and `targets` are null in all calls or in none.
  void add(std::size_t count, const Entity* entities, const Entity* targets,
           std::span<const void* const> objects);
  [[nodiscard]] std::vector<Block> end();

  // Whether a value of this column had to be stored empty since begin().
  [[nodiscard]] Losses losses(std::size_t column) const { return lanes_[column].losses; }
  void release_memory();

  // Once memory has run out, rows are ignored until discard().
  [[nodiscard]] bool out_of_memory() const { return out_of_memory_; }
  void discard();

 private:
  // The entities, the targets or one column's records, in the open block.
  struct Piece {
    Buffer buffer;
    bool shared = false;  // It is the last snapshot's, which has agreed so far.
  };

  struct Lane {
    const CopyPlan* plan = nullptr;
    Piece records;
    HeapBuilder heap;
    Losses losses;
  };

  [[nodiscard]] Buffer allocate(std::size_t size);
  [[nodiscard]] Buffer earlier_piece(std::size_t index) const;
  void put(Piece& piece, std::size_t row_size, const void* rows, std::size_t count);
  void put_objects(Lane& lane, const std::byte* objects, std::size_t count);
  [[nodiscard]] Buffer close_heap(Lane& lane, std::size_t index);
  [[nodiscard]] std::span<Lane> lanes() { return {lanes_.data(), width_}; }
  void make_room(std::size_t count, bool has_entities, bool has_targets);
  void make_room(Piece& piece, std::size_t index, std::size_t row_size);
  bool move_to_own(Piece& piece, std::size_t row_size);
  [[nodiscard]] bool block_is_full();
  void close_block();

  BufferArena& arena_;
  std::vector<Lane> lanes_;  // Those beyond `width_` keep their heaps for later tables.
  std::size_t width_ = 0;
  Piece entities_;
  Piece targets_;
  bool has_heap_ = false;
  std::size_t row_bytes_ = 0;  // of the records
  std::size_t row_limit_ = 0;
  std::size_t expected_rows_ = 0;  // from the start of the open block on
  std::size_t rows_ = 0;
  std::size_t capacity_ = 0;
  std::vector<Block> blocks_;
  bool out_of_memory_ = false;

  bool shares_ = false;
  BufferPool pool_;  // A shared piece must not keep a whole slab of the arena alive.
  std::vector<std::vector<Buffer>> earlier_;  // the pieces of each block
  std::vector<std::vector<Buffer>> current_;
  HeapBuilder scratch_;
};

// One owner for all of these; null ones are skipped.
[[nodiscard]] std::shared_ptr<const void> join_owners(
    std::vector<std::shared_ptr<const void>> owners);

}  // namespace vitrine::detail
