#include "fuzz/snapshot_chunks.hpp"

#include <algorithm>
#include <cstdint>

#include "base/checksum.hpp"
#include "fuzz/schema_mutation.hpp"
#include "game/snapshot/block_layout.hpp"
#include "game/snapshot/compression.hpp"
#include "game/snapshot/decoder.hpp"

#if defined(VITRINE_LIBFUZZER)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);
#else
static std::size_t LLVMFuzzerMutate(std::uint8_t*, std::size_t size, std::size_t) { return size; }
#endif

namespace vitrine::fuzz {
namespace {

using namespace detail;

constexpr std::size_t header_size = sizeof(HeaderBytes);

// A stream's header has no payload.
struct Part {
  HeaderBytes header{};
  ByteVector payload;

  [[nodiscard]] bool starts_stream() const { return starts_like_snapshot(header); }
  [[nodiscard]] ChunkKind kind() const { return load_bytes<ChunkKind>(&header[24]); }
  [[nodiscard]] bool compressed() const { return header[25] == std::byte{1}; }
};

std::vector<Part> take_parts(Bytes& bytes) {
  std::vector<Part> parts;
  while (bytes.size() >= header_size) {
    Part& part = parts.emplace_back();
    copy_bytes(part.header.data(), bytes.first(header_size));
    bytes = bytes.subspan(header_size);
    if (part.starts_stream()) continue;
    const auto size = static_cast<std::size_t>(
        std::min<std::uint64_t>(load_bytes<std::uint64_t>(&part.header[0]), bytes.size()));
    part.payload.assign(bytes.data(), bytes.data() + size);
    bytes = bytes.subspan(size);
  }
  return parts;
}

void append(ByteVector& out, Bytes bytes) { out.insert(out.end(), bytes.begin(), bytes.end()); }

// Changes one piece of a block, or its number of rows, so that the sizes still add up.
bool mutate_block(ByteVector& payload, std::minstd_rand& random) {
  ByteCursor head(payload);
  std::uint64_t rows = head.varint();
  std::vector<std::size_t> sizes;
  std::size_t body = 0;
  const auto head_size = [&] { return round_up_to(payload.size() - head.remaining(), 64); };
  while (head.ok() && (head_size() + body < payload.size() || sizes.size() % 2 != 0)) {
    sizes.push_back(head.count());
    body += round_up_to(sizes.back(), 64);
  }
  if (!head.ok() || sizes.empty() || rows == 0 || head_size() + body != payload.size())
    return false;

  std::vector<ByteVector> pieces;
  const std::byte* next = payload.data() + head_size();
  for (const std::size_t size : sizes) {
    pieces.emplace_back(next, next + size);
    next += round_up_to(size, 64);
  }
  if (random() % 8 == 0) {
    const std::size_t wanted = 1 + random() % 20;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      if (i < 2 || i % 2 == 0) pieces[i].resize(pieces[i].size() / rows * wanted);
    }
    rows = wanted;
  } else if (ByteVector& handles = pieces[random() % 2]; handles.size() >= 8 && random() % 4 == 0) {
    // Seeds have few entities, so this names one that exists.
    store_bytes<std::uint64_t>(&handles[random() % (handles.size() / 8) * 8], random() % 6);
  } else {
    const std::size_t i = random() % pieces.size();
    const std::size_t size = pieces[i].size();
    mutate_bytes(pieces[i], 32);
    if (i < 2 || i % 2 == 0) pieces[i].resize(size);
  }
  ByteSink sink;
  sink.varint(rows);
  for (const ByteVector& piece : pieces) sink.varint(piece.size());
  pieces.emplace(pieces.begin(), sink.bytes().begin(), sink.bytes().end());
  payload.clear();
  for (const ByteVector& piece : pieces) {
    append(payload, piece);
    payload.resize(round_up_to(payload.size(), 64));
  }
  return true;
}

void mutate_payload(Part& part, std::minstd_rand& random) {
  bool compress = random() % 64 == 0;
  const auto size = load_bytes<std::uint64_t>(&part.header[8]);
  if (part.compressed() && size < 1U << 20) {
    ByteVector plain(static_cast<std::size_t>(size));
    if (!decompress(part.payload, plain)) return;
    part.payload = std::move(plain);
    compress = !compress;
  }
  const bool changed = part.kind() == ChunkKind::schema
                           ? random() % 4 != 0 && mutate_schema(part.payload, random)
                           : part.kind() == ChunkKind::block && mutate_block(part.payload, random);
  if (!changed) mutate_bytes(part.payload, 64);
  store_bytes<std::uint64_t>(&part.header[8], part.payload.size());
  part.header[25] = std::byte{0};
  if (compress) {
    const Bytes pieces[] = {part.payload};
    if (const Buffer packed = Compressor().compress(pieces, part.payload.size()); packed.owner) {
      part.payload.assign(packed.bytes.begin(), packed.bytes.end());
      part.header[25] = std::byte{1};
    }
  }
  store_bytes<std::uint64_t>(&part.header[0], part.payload.size());
}

void separate_pieces(std::vector<Block>& blocks) {
  for (Block& block : blocks) {
    auto pieces = std::make_shared<std::vector<std::shared_ptr<void>>>();
    for (std::size_t i = 0; i < piece_count(block); ++i) {
      const Bytes piece = block_piece(block, i);
      if (piece.empty()) continue;
      constexpr std::align_val_t alignment{buffer_alignment};
      auto* copy = static_cast<std::byte*>(::operator new(piece.size(), alignment));
      pieces->emplace_back(copy, [](void* memory) { ::operator delete(memory, alignment); });
      copy_bytes(copy, piece);
      set_block_piece(block, i, {copy, piece.size()});
    }
    block.storage = std::move(pieces);
  }
}

}  // namespace

Snapshot in_separate_pieces(Snapshot snapshot) {
  for (Table& table : snapshot.tables) separate_pieces(table.blocks);
  for (Pool& pool : snapshot.pools) separate_pieces(pool.blocks);
  return snapshot;
}

void mutate_bytes(ByteVector& bytes, std::size_t room) {
  const std::size_t size = bytes.size();
  bytes.resize(size + room);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
}

std::vector<ByteVector> sealed_streams(Bytes bytes) {
  std::vector<ByteVector> streams(1);
  std::uint64_t number = 0;
  for (Part& part : take_parts(bytes)) {
    HeaderBytes& header = part.header;
    if (part.starts_stream()) {
      if (!streams.back().empty()) streams.emplace_back();
      number = 0;
      store_bytes(&header[24], hash_bytes(Bytes(header).first(24)));
    } else {
      store_bytes(&header[16], hash_bytes(part.payload));
      store_bytes(&header[28],
                  static_cast<std::uint32_t>(hash_bytes(Bytes(header).first(28), number++)));
    }
    append(streams.back(), header);
    append(streams.back(), part.payload);
  }
  append(streams.back(), bytes);
  return streams;
}

ByteVector mutate_streams(Bytes bytes, std::minstd_rand& random) {
  ByteVector out(bytes.begin(), bytes.end());
  std::vector<Part> parts = take_parts(bytes);
  if (parts.size() < 2 || random() % 16 == 0) return mutate_bytes(out, 64), out;

  const auto any_chunk = [&] {
    return parts.begin() + 1 + static_cast<std::ptrdiff_t>(random() % (parts.size() - 1));
  };
  // A third of the changes go to the first chunk: the schema, which gives the rest its meaning.
  const auto chosen = random() % 3 == 0 ? parts.begin() + 1 : any_chunk();
  switch (random() % 32) {
    case 0:
      parts.erase(chosen);
      break;
    case 1:
      parts.insert(any_chunk(), Part(*chosen));
      break;
    case 2:
      std::iter_swap(chosen, any_chunk());
      break;
    default:
      if (!chosen->starts_stream()) mutate_payload(*chosen, random);
  }
  out.clear();
  for (const Part& part : parts) {
    append(out, part.header);
    append(out, part.payload);
  }
  return out;
}

}  // namespace vitrine::fuzz
