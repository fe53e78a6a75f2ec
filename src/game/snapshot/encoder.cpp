#include "game/snapshot/encoder.hpp"

#include <deque>
#include <utility>

#include "base/checksum.hpp"
#include "game/snapshot/compression.hpp"
#include "game/snapshot/delta_plan.hpp"
#include "game/snapshot/description_codec.hpp"
#include "game/snapshot/stream_format.hpp"

namespace vitrine::detail {
namespace {

constexpr std::size_t least_size_to_compress = 256;

}  // namespace

struct SnapshotEncoder::State {
  // All that the pieces of one part point into.
  struct PartStorage {
    std::shared_ptr<const Snapshot> snapshot;
    std::deque<HeaderBytes> headers;
    std::deque<ByteSink> payloads;
    std::vector<std::shared_ptr<const void>> compressed;
  };

  State(Snapshot to_encode, EncodeOptions chosen)
      : snapshot(std::make_shared<const Snapshot>(std::move(to_encode))),
        options(std::move(chosen)),
        blocks(list_blocks(*snapshot)) {
    if (options.base) delta.emplace(*options.base, *snapshot);
  }

  void add_description() {
    add_piece(storage->headers.emplace_back(encode_stream_header(
        {delta.has_value(), snapshot->byte_count(), version_for(*snapshot->schema)})));
    const Schema* known = delta ? options.base->schema.get() : nullptr;
    if (known == nullptr || (known != snapshot->schema.get() && *known != *snapshot->schema)) {
      ByteSink& schema = storage->payloads.emplace_back();
      encode_schema(*snapshot->schema, schema);
      add_chunk(ChunkKind::schema, schema.bytes());
    }
    ByteSink& outline = storage->payloads.emplace_back();
    encode_outline(*snapshot, outline);
    add_chunk(ChunkKind::outline, outline.bytes());
  }

  void add_blocks() {
    ByteSink& payload = storage->payloads.emplace_back();
    const std::optional<std::size_t> base = delta ? delta->base_of_block(next_block) : std::nullopt;
    if (base && add_kept_blocks(*base, payload)) return;

    const ListedBlock listed = blocks[next_block++];
    if (base) {
      payload.varint(*base);
      payload.fixed(content_hash(*listed.block, 0));
      delta->write_patch(*base, listed, payload);
      if (payload.size() < packed_size(*listed.block)) {
        return add_chunk(ChunkKind::block_patch, payload.bytes());
      }
    }
    std::vector<Bytes> pieces;
    list_block_payload(*listed.block, payload, pieces);
    add_chunk(ChunkKind::block, pieces);
  }

  bool add_kept_blocks(std::size_t first, ByteSink& payload) {
    std::size_t count = 0;
    std::uint64_t hash = 0;
    while (next_block < blocks.size() && delta->base_of_block(next_block) == first + count &&
           same_content(*blocks[next_block].block, delta->base_block(first + count))) {
      hash = content_hash(*blocks[next_block++].block, hash);
      ++count;
    }
    if (count == 0) return false;
    payload.varint(first);
    payload.fixed(hash);
    payload.varint(count);
    add_chunk(ChunkKind::kept_blocks, payload.bytes());
    return true;
  }

  void add_attachment() {
    const std::size_t index = next_attachment++;
    const Bytes bytes = snapshot->attachments[index].bytes;
    if (const auto base = delta ? delta->base_of_attachment(index) : std::nullopt) {
      ByteSink& payload = storage->payloads.emplace_back();
      payload.varint(*base);
      payload.fixed(hash_bytes(bytes));
      write_byte_runs(options.base->attachments[*base].bytes, bytes, payload);
      if (payload.size() < bytes.size())
        return add_chunk(ChunkKind::attachment_patch, payload.bytes());
    }
    add_chunk(ChunkKind::attachment, bytes);
  }

  void add_chunk(ChunkKind kind, Bytes payload) { add_chunk(kind, std::span(&payload, 1)); }

  void add_chunk(ChunkKind kind, std::span<const Bytes> pieces) {
    std::size_t size = 0;
    for (const Bytes piece : pieces) size += piece.size();
    ChunkHeader header{.kind = kind, .stored_size = size, .size = size};

    Bytes frame;
    if (options.compress && size >= least_size_to_compress) {
      if (Buffer compressed = compressor.compress(pieces, size); compressed.owner) {
        frame = compressed.bytes;
        pieces = {&frame, 1};
        header.compressed = true;
        header.stored_size = frame.size();
        storage->compressed.push_back(std::move(compressed.owner));
      }
    }

    Hasher hasher;
    for (const Bytes piece : pieces) hasher.add(piece);
    header.checksum = hasher.finish();
    add_piece(storage->headers.emplace_back(encode_chunk_header(header, chunks++)));
    for (const Bytes piece : pieces) add_piece(piece);
  }

  void add_piece(Bytes piece) {
    if (!piece.empty()) part.pieces.push_back(piece);
    part.size += piece.size();
  }

  std::shared_ptr<const Snapshot> snapshot;
  EncodeOptions options;
  std::vector<ListedBlock> blocks;
  std::optional<DeltaPlan> delta;
  Compressor compressor;

  std::uint64_t chunks = 0;
  std::size_t next_block = 0;
  std::size_t next_attachment = 0;

  EncodedPart part;
  std::shared_ptr<PartStorage> storage;
};

SnapshotEncoder::SnapshotEncoder(Snapshot snapshot, EncodeOptions options)
    : state_(std::make_unique<State>(std::move(snapshot), std::move(options))) {}
SnapshotEncoder::SnapshotEncoder(SnapshotEncoder&&) noexcept = default;
SnapshotEncoder& SnapshotEncoder::operator=(SnapshotEncoder&&) noexcept = default;
SnapshotEncoder::~SnapshotEncoder() = default;

bool SnapshotEncoder::done() const {
  return state_->chunks != 0 && state_->next_block == state_->blocks.size() &&
         state_->next_attachment == state_->snapshot->attachments.size();
}

EncodedPart SnapshotEncoder::next(std::size_t enough) {
  State& state = *state_;
  state.storage = std::make_shared<State::PartStorage>();
  state.storage->snapshot = state.snapshot;
  while (!done() && (state.part.size == 0 || state.part.size < enough)) {
    if (state.chunks == 0) {
      state.add_description();
    } else if (state.next_block < state.blocks.size()) {
      state.add_blocks();
    } else {
      state.add_attachment();
    }
  }
  state.part.storage = std::move(state.storage);
  return std::exchange(state.part, {});
}

std::vector<std::byte> encode_whole(const Snapshot& snapshot, EncodeOptions options) {
  const EncodedPart all = SnapshotEncoder(snapshot, std::move(options)).next(SIZE_MAX);
  std::vector<std::byte> bytes;
  bytes.reserve(all.size);
  for (const Bytes piece : all.pieces) bytes.insert(bytes.end(), piece.begin(), piece.end());
  return bytes;
}

}  // namespace vitrine::detail
