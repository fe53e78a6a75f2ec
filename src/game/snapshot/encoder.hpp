#pragma once

#include <vitrine/snapshot.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace vitrine::detail {

// Whether this build has zstd.
[[nodiscard]] bool compression_available();

struct EncodeOptions {
  bool compress = false;  // Ignored without zstd.
  // Encode only what differs from this snapshot, which the decoder must have too.
  std::optional<Snapshot> base;
};

// A stretch of the encoded stream, ready for writev. Columns are pointed at, not copied.
struct EncodedPart {
  std::vector<std::span<const std::byte>> pieces;  // None is empty; there may be over IOV_MAX.
  std::size_t size = 0;                            // of all pieces
  std::shared_ptr<const void> storage;             // Keeps the pieces alive.
};

// Turns a valid snapshot into the bytes of a .vsnap file a part at a time, so that checksums and
// compression overlap with sending.
class SnapshotEncoder {
 public:
  explicit SnapshotEncoder(Snapshot snapshot, EncodeOptions options = {});
  SnapshotEncoder(SnapshotEncoder&&) noexcept;
  SnapshotEncoder& operator=(SnapshotEncoder&&) noexcept;
  ~SnapshotEncoder();

  [[nodiscard]] bool done() const;
  // Whole blocks, until the part has `enough` bytes or the stream ends. SIZE_MAX gives all at once.
  [[nodiscard]] EncodedPart next(std::size_t enough = 256 * 1024);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The whole stream in one piece.
[[nodiscard]] std::vector<std::byte> encode_whole(const Snapshot& snapshot, EncodeOptions options);

}  // namespace vitrine::detail
