// The difference between two blocks. Plain pieces are patched as runs of bytes. A column with a
// heap is patched as runs of rows, because one longer string moves every string after it.
#pragma once

#include <vitrine/snapshot.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/bytes.hpp"
#include "game/snapshot/heap_builder.hpp"
#include "game/snapshot/validation.hpp"

namespace vitrine::detail {

void write_byte_runs(Bytes base, Bytes bytes, ByteSink& out);
// Appends to `out`. A fault is left in `in`.
void apply_byte_runs(Bytes base, ByteCursor& in, ByteSink& out);

[[nodiscard]] bool same_content(const Block& a, const Block& b);

// A block, and the components of its columns.
struct ListedBlock {
  const Block* block = nullptr;
  std::span<const ComponentIndex> components;
};

// In the order of the stream, which is how a delta numbers them.
[[nodiscard]] std::vector<ListedBlock> list_blocks(const Snapshot& snapshot);

// `same_type[i]` says whether column i has the same stored type in both blocks.
void write_block_patch(CheckedSchema base_types, ListedBlock base, const Block& block,
                       const std::vector<bool>& same_type, ByteSink& out);

class PatchApplier {
 public:
  // The block that the rest of `in` describes. Its values are yet to be checked, and its spans last
  // until the next call.
  [[nodiscard]] std::optional<Block> apply(CheckedSchema base_types, ListedBlock base,
                                           ByteCursor& in);

 private:
  std::vector<ByteSink> pieces_;
  std::vector<HeapBuilder> heaps_;
};

}  // namespace vitrine::detail
