// The frame of a .vsnap stream: a header, and then chunks, each with a header of its own.
// docs/snapshot-format.md has the bytes.
#pragma once

#include <vitrine/schema.hpp>
#include <vitrine/status.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/bytes.hpp"

namespace vitrine::detail {

inline constexpr std::uint32_t snapshot_format_version = 2;

// The oldest version that can hold it, so that older programs read what they can.
[[nodiscard]] std::uint32_t version_for(const Schema& schema);

// Both kinds of header have this size.
using HeaderBytes = std::array<std::byte, 32>;

struct StreamHeader {
  bool is_delta = false;
  std::uint64_t content_size = 0;  // Snapshot::byte_count(), for showing progress
  std::uint32_t version = 1;
};

enum class ChunkKind : std::uint8_t {
  schema = 1,
  outline = 2,
  block = 3,
  attachment = 4,
  block_patch = 5,
  kept_blocks = 6,
  attachment_patch = 7,
  first_skippable = 128,
};

struct ChunkHeader {
  ChunkKind kind = ChunkKind::block;
  bool compressed = false;
  std::uint64_t stored_size = 0;
  std::uint64_t size = 0;      // of the payload, once it is decompressed
  std::uint64_t checksum = 0;  // of the stored bytes
};

// Whether the bytes, however few, could be the start of a stream.
[[nodiscard]] bool starts_like_snapshot(Bytes bytes);

[[nodiscard]] HeaderBytes encode_stream_header(const StreamHeader& header);
Result<StreamHeader> decode_stream_header(const HeaderBytes& bytes);

// A chunk's number goes into its header's checksum, so chunks cannot be lost or swapped unnoticed.
[[nodiscard]] HeaderBytes encode_chunk_header(const ChunkHeader& header, std::uint64_t number);
[[nodiscard]] std::optional<ChunkHeader> decode_chunk_header(const HeaderBytes& bytes,
                                                             std::uint64_t number);

}  // namespace vitrine::detail
