// A block as a list of pieces: entities, targets, and then the records and heap of each column.
// In a file the pieces follow a list of their sizes, each starting on a multiple of 64 bytes.
#pragma once

#include <vitrine/snapshot.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "base/buffer_pool.hpp"
#include "base/bytes.hpp"

namespace vitrine::detail {

// A table or a pool, where the difference matters little.
struct BlockRun {
  std::span<const ComponentIndex> components;
  std::span<const Block> blocks;
  bool is_pool = false;
};

// The tables, and then the pools.
[[nodiscard]] std::vector<BlockRun> block_runs(const Snapshot& snapshot);
// One of those, by its number.
[[nodiscard]] BlockRun block_run(const Snapshot& snapshot, std::size_t number);
[[nodiscard]] std::vector<Block>& blocks_of_run(Snapshot& snapshot, std::size_t number);

[[nodiscard]] inline std::size_t piece_count(const Block& block) {
  return 2 + 2 * block.columns.size();
}
[[nodiscard]] Bytes block_piece(const Block& block, std::size_t index);
// Entities and targets must be aligned.
void set_block_piece(Block& block, std::size_t index, Bytes bytes);

[[nodiscard]] std::size_t content_size(const Block& block);
[[nodiscard]] std::uint64_t content_hash(const Block& block, std::uint64_t seed);

// Copies a block whose spans are borrowed into `memory`, which has packed_size() bytes.
[[nodiscard]] std::size_t packed_size(const Block& block);
[[nodiscard]] Block pack_block(Block borrowed, Buffer memory);

// The payload of a block's chunk, as spans of the block and of `head`, which is overwritten.
void list_block_payload(const Block& block, ByteSink& head, std::vector<Bytes>& pieces);
// The block in a payload, whose values are yet to be checked. It points into the payload.
[[nodiscard]] std::optional<Block> parse_block_payload(Buffer payload, std::size_t columns);

}  // namespace vitrine::detail
