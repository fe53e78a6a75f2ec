#include "game/snapshot/block_layout.hpp"

#include "base/assert.hpp"
#include "base/checksum.hpp"

namespace vitrine::detail {
namespace {

constexpr std::byte alignment_zeros[buffer_alignment] = {};

std::size_t padding_after(std::size_t size) { return round_up_to(size, buffer_alignment) - size; }

}  // namespace

BlockRun block_run(const Snapshot& snapshot, std::size_t number) {
  const std::vector<Table>& tables = snapshot.tables;
  if (number < tables.size()) return {tables[number].components, tables[number].blocks, false};
  const Pool& pool = snapshot.pools[number - tables.size()];
  return {{&pool.component, 1}, pool.blocks, true};
}

std::vector<BlockRun> block_runs(const Snapshot& snapshot) {
  std::vector<BlockRun> runs(snapshot.tables.size() + snapshot.pools.size());
  for (std::size_t run = 0; run < runs.size(); ++run) runs[run] = block_run(snapshot, run);
  return runs;
}

std::vector<Block>& blocks_of_run(Snapshot& snapshot, std::size_t number) {
  const std::size_t tables = snapshot.tables.size();
  return number < tables ? snapshot.tables[number].blocks : snapshot.pools[number - tables].blocks;
}

Bytes block_piece(const Block& block, std::size_t index) {
  if (index < 2) return std::as_bytes(index == 0 ? block.entities : block.targets);
  const Column& column = block.columns[index / 2 - 1];
  return index % 2 == 0 ? column.records : column.heap;
}

void set_block_piece(Block& block, std::size_t index, Bytes bytes) {
  if (index < 2) {
    std::span<const Entity>& handles = index == 0 ? block.entities : block.targets;
    handles = {reinterpret_cast<const Entity*>(bytes.data()), bytes.size() / sizeof(Entity)};
  } else {
    Column& column = block.columns[index / 2 - 1];
    Bytes& piece = index % 2 == 0 ? column.records : column.heap;
    piece = bytes;
  }
}

std::size_t content_size(const Block& block) {
  std::size_t size = 0;
  for (std::size_t i = 0; i < piece_count(block); ++i) size += block_piece(block, i).size();
  return size;
}

std::uint64_t content_hash(const Block& block, std::uint64_t seed) {
  seed += block.rows;
  for (std::size_t i = 0; i < piece_count(block); ++i)
    seed = hash_bytes(block_piece(block, i), seed);
  return seed;
}

std::size_t packed_size(const Block& block) {
  std::size_t size = 0;
  for (std::size_t i = 0; i < piece_count(block); ++i) {
    size += round_up_to(block_piece(block, i).size(), buffer_alignment);
  }
  return size;
}

Block pack_block(Block borrowed, Buffer memory) {
  std::size_t at = 0;
  for (std::size_t i = 0; i < piece_count(borrowed); ++i) {
    const Bytes piece = block_piece(borrowed, i);
    VITRINE_ASSERT(at + piece.size() <= memory.bytes.size(), "the memory has packed_size()");
    copy_bytes(memory.bytes.data() + at, piece);
    set_block_piece(borrowed, i, memory.bytes.subspan(at, piece.size()));
    at += round_up_to(piece.size(), buffer_alignment);
  }
  borrowed.storage = std::move(memory.owner);
  return borrowed;
}

void list_block_payload(const Block& block, ByteSink& head, std::vector<Bytes>& pieces) {
  head.clear();
  head.varint(block.rows);
  for (std::size_t i = 0; i < piece_count(block); ++i) head.varint(block_piece(block, i).size());

  const auto add_padded = [&](Bytes piece) {
    if (!piece.empty()) pieces.push_back(piece);
    const std::size_t padding = padding_after(piece.size());
    if (padding != 0) pieces.emplace_back(alignment_zeros, padding);
  };
  add_padded(head.bytes());
  for (std::size_t i = 0; i < piece_count(block); ++i) add_padded(block_piece(block, i));
}

std::optional<Block> parse_block_payload(Buffer payload, std::size_t columns) {
  if (columns > payload.bytes.size()) return std::nullopt;
  ByteCursor head(payload.bytes);
  Block block{.rows = head.varint32(), .columns = std::vector<Column>(columns)};
  ByteCursor body = head;
  for (std::size_t i = 0; i < piece_count(block); ++i) body.varint();

  for (std::size_t i = 0; i < piece_count(block); ++i) {
    body.take(padding_after(payload.bytes.size() - body.remaining()));
    const Bytes piece = body.take(head.varint());
    if (i < 2 && piece.size() % sizeof(Entity) != 0) return std::nullopt;
    set_block_piece(block, i, piece);
  }
  body.take(padding_after(payload.bytes.size() - body.remaining()));
  if (!body.ok() || body.remaining() != 0) return std::nullopt;
  block.storage = std::move(payload.owner);
  return block;
}

}  // namespace vitrine::detail
