#pragma once

#include <vitrine/snapshot.hpp>
#include <vitrine/status.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "base/buffer_pool.hpp"
#include "game/snapshot/limits.hpp"

namespace vitrine::detail {

struct DecodeOptions {
  BufferPool pool;  // Keep one for many snapshots.
  // The snapshot before this one. A delta needs it; any other stream shares its Schema if equal.
  std::optional<Snapshot> base;
  std::optional<std::uint64_t> stream_size;  // If known, nothing is allocated beyond it.
  std::uint64_t max_bytes = default_max_snapshot_bytes;  // of the decoded snapshot
};

// Decodes a stream that arrives cut at any byte. The caller receives straight into space(), where
// the bytes stay: each block is checked as soon as it is whole, while it is still in the cache.
//
//   while (!decoder.done()) {
//     const std::size_t received = receive(decoder.space());
//     if (Status status = decoder.commit(received); !status) return status.error();
//   }
//   return decoder.finish();
class SnapshotDecoder {
 public:
  explicit SnapshotDecoder(DecodeOptions options = {});
  SnapshotDecoder(SnapshotDecoder&&) noexcept;
  SnapshotDecoder& operator=(SnapshotDecoder&&) noexcept;
  ~SnapshotDecoder();

  // Where the next bytes go. Empty only when done, or after an error.
  [[nodiscard]] std::span<std::byte> space();
  // Says that the first `size` bytes of space() were filled. An error is final.
  Status commit(std::size_t size);
  // The same for bytes that are already elsewhere. Bytes beyond the stream's end are an error.
  Status feed(std::span<const std::byte> bytes);

  [[nodiscard]] bool done() const;
  [[nodiscard]] double progress() const;  // from 0 to 1
  // Makes the checks that need every block. Before done(), it says where the stream was cut off.
  Result<Snapshot> finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

Result<Snapshot> decode_whole(std::span<const std::byte> bytes, DecodeOptions options);

}  // namespace vitrine::detail
