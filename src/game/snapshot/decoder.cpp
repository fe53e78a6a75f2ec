#include "game/snapshot/decoder.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "base/checksum.hpp"
#include "base/out_of_memory.hpp"
#include "game/snapshot/assembler.hpp"
#include "game/snapshot/compression.hpp"
#include "game/snapshot/encoder.hpp"
#include "game/snapshot/stream_format.hpp"

namespace vitrine::detail {
namespace {

// What a stream of unknown size gets for a chunk on its header's word alone. Beyond it, memory
// follows the bytes that have come.
std::size_t room_on_trust(std::uint64_t received) {
  return static_cast<std::size_t>(std::clamp<std::uint64_t>(16 * received, 4 << 20, 24 << 20));
}

}  // namespace

struct SnapshotDecoder::State {
  enum class Stage : std::uint8_t { stream_header, chunk_header, payload, done, failed };

  explicit State(DecodeOptions chosen) : options(std::move(chosen)), arena(options.pool) {}

  std::span<std::byte> space() {
    if (stage == Stage::done || stage == Stage::failed) return {};
    return (stage == Stage::payload ? payload.bytes : std::span<std::byte>(header)).subspan(filled);
  }

  Status advance(std::size_t size) {
    if (stage == Stage::payload) hasher.add(space().first(size));
    filled += size;
    received += size;
    if (stage == Stage::stream_header && !starts_like_snapshot(Bytes(header).first(filled))) {
      return Error{"not a Vitrine snapshot: it does not start as a .vsnap file does"};
    }
    if (!space().empty()) return {};
    if (stage == Stage::stream_header) return begin_stream();
    if (stage == Stage::chunk_header) return begin_chunk();
    return filled < chunk.stored_size ? grow_payload() : end_chunk();
  }

  Status begin_stream() {
    const Result<StreamHeader> decoded = decode_stream_header(header);
    if (!decoded) return decoded.error();
    stream = *decoded;
    if (stream.is_delta && !options.base) {
      return Error{"a delta, which cannot be read without the snapshot that it was made from"};
    }
    assembler.emplace(options.pool, options.base ? &*options.base : nullptr, stream.is_delta);
    expect(Stage::chunk_header);
    return {};
  }

  Status begin_chunk() {
    const std::optional<ChunkHeader> decoded = decode_chunk_header(header, chunks++);
    if (!decoded) return corrupt("the checksum of its header does not match");
    chunk = *decoded;
    if (Status status = check_sizes(); !status) return status;

    const auto size = static_cast<std::size_t>(chunk.stored_size);
    const std::size_t room = options.stream_size ? size : std::min(size, room_on_trust(received));
    payload = chunk.compressed ? options.pool.acquire(room) : allocate(room);
    if (!payload.owner) return out_of_memory();
    hasher = Hasher();
    expect(Stage::payload);
    return size == 0 ? end_chunk() : Status();
  }

  Status check_sizes() const {
    if (chunk.compressed ? chunk.stored_size > chunk.size : chunk.stored_size != chunk.size) {
      return corrupt("its sizes contradict each other");
    }
    if (chunk.stored_size < least_stored_size(chunk.size)) {
      return refused("it expands beyond the limit of 256 times");
    }
    if (options.stream_size &&
        chunk.stored_size > *options.stream_size - std::min(received, *options.stream_size)) {
      return cut_off(*options.stream_size);
    }
    const bool describes = chunk.kind == ChunkKind::schema || chunk.kind == ChunkKind::outline;
    if (describes && chunk.size > max_description_size)
      return refused("it is over the limit of 64 MiB");
    const std::uint64_t limit = std::min<std::uint64_t>(options.max_bytes, SIZE_MAX / 4);
    if (chunk.size > limit - std::min(limit, decoded_bytes)) {
      return Error{"the snapshot is larger than the limit of " + std::to_string(limit) + " bytes"};
    }
    if (chunk.compressed && !compression_available()) {
      return Error{"compressed with zstd, which this build of Vitrine lacks"};
    }
    return {};
  }

  // The blocks of a delta outlive each other, so they share no buffer.
  Buffer allocate(std::size_t size) {
    return stream.is_delta ? options.pool.acquire(size) : arena.allocate(size);
  }

  Status grow_payload() {
    Buffer larger =
        options.pool.acquire(std::min(static_cast<std::size_t>(chunk.stored_size), 4 * filled));
    if (!larger.owner) return out_of_memory();
    copy_bytes(larger.bytes.data(), payload.bytes);
    payload = std::move(larger);
    return {};
  }

  Status end_chunk() {
    if (hasher.finish() != chunk.checksum) return corrupt("its checksum does not match");
    if (chunk.compressed) {
      Buffer expanded = allocate(static_cast<std::size_t>(chunk.size));
      if (!expanded.owner) return out_of_memory();
      if (!decompress(payload.bytes, expanded.bytes)) return corrupt("it cannot be decompressed");
      payload = std::move(expanded);
    }
    decoded_bytes += chunk.size;
    if (Status status = assembler->add(chunk.kind, std::exchange(payload, {})); !status) {
      return refused(status.error().message);
    }
    chunk_start = received;
    expect(assembler->done() ? Stage::done : Stage::chunk_header);
    return {};
  }

  void expect(Stage next) {
    stage = next;
    filled = 0;
  }

  [[nodiscard]] std::string position() const {
    return assembler ? assembler->position() : "the header";
  }
  [[nodiscard]] std::string place() const {
    return " at byte " + std::to_string(chunk_start) + ", in " + position() + ": ";
  }
  [[nodiscard]] Error corrupt(const std::string& reason) const {
    return {"corrupt" + place() + reason};
  }
  // The checksums match, so it was written this way.
  [[nodiscard]] Error refused(const std::string& reason) const {
    return {"refused" + place() + reason};
  }
  [[nodiscard]] Error cut_off(std::uint64_t size) const {
    return {"cut off after " + std::to_string(size) + " bytes, in " + position()};
  }
  [[nodiscard]] Error out_of_memory() const { return {"not enough memory for " + position()}; }

  Status fail(Error reason) {
    stage = Stage::failed;
    failure = std::move(reason);
    return failure;
  }

  DecodeOptions options;
  BufferArena arena;
  std::optional<SnapshotAssembler> assembler;
  Stage stage = Stage::stream_header;
  Error failure;

  StreamHeader stream;
  ChunkHeader chunk;
  HeaderBytes header{};
  Buffer payload;
  Hasher hasher;
  std::size_t filled = 0;  // of the header or the payload
  std::uint64_t received = 0;
  std::uint64_t chunk_start = sizeof(HeaderBytes);
  std::uint64_t chunks = 0;
  std::uint64_t decoded_bytes = 0;
};

SnapshotDecoder::SnapshotDecoder(DecodeOptions options)
    : state_(std::make_unique<State>(std::move(options))) {}
SnapshotDecoder::SnapshotDecoder(SnapshotDecoder&&) noexcept = default;
SnapshotDecoder& SnapshotDecoder::operator=(SnapshotDecoder&&) noexcept = default;
SnapshotDecoder::~SnapshotDecoder() = default;

std::span<std::byte> SnapshotDecoder::space() { return state_->space(); }

bool SnapshotDecoder::done() const { return state_->stage == State::Stage::done; }

Status SnapshotDecoder::commit(std::size_t size) {
  if (state_->stage == State::Stage::failed) return state_->failure;
  if (size == 0) return {};
  if (size > space().size()) {
    return state_->fail({"corrupt: there are more bytes after the snapshot's end at byte " +
                         std::to_string(state_->received)});
  }
  const Status status = within_memory("to read it", [&] { return state_->advance(size); });
  return status ? status : state_->fail(status.error());
}

Status SnapshotDecoder::feed(Bytes bytes) {
  while (!bytes.empty() && !space().empty()) {
    // Small steps, so that the checksum finds the bytes in the cache.
    const std::size_t size = std::min({bytes.size(), space().size(), std::size_t{256} << 10});
    copy_bytes(space().data(), bytes.first(size));
    if (Status status = commit(size); !status) return status;
    bytes = bytes.subspan(size);
  }
  return commit(bytes.size());
}

double SnapshotDecoder::progress() const {
  const State& state = *state_;
  if (done()) return 1;
  if (!state.assembler || state.stream.content_size == 0) return 0;
  auto bytes = static_cast<double>(state.assembler->content_bytes());
  if (state.stage == State::Stage::payload && state.chunk.kind == ChunkKind::block) {
    bytes += static_cast<double>(state.filled);
  }
  return std::min(1.0, bytes / static_cast<double>(state.stream.content_size));
}

Result<Snapshot> SnapshotDecoder::finish() {
  State& state = *state_;
  if (state.stage == State::Stage::failed) return state.failure;
  if (state.received == 0) return Error{"empty: there is no snapshot in it"};
  if (!done()) return state.cut_off(state.received);
  Result<Snapshot> snapshot =
      within_memory("to check it", [&] { return state.assembler->finish(); });
  if (!snapshot) return state.fail({"refused: " + snapshot.error().message}).error();
  return snapshot;
}

Result<Snapshot> decode_whole(Bytes bytes, DecodeOptions options) {
  options.stream_size = bytes.size();
  SnapshotDecoder decoder(std::move(options));
  if (Status status = decoder.feed(bytes); !status) return status.error();
  return decoder.finish();
}

}  // namespace vitrine::detail
