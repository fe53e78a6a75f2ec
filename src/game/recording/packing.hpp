// Compresses records for a file, each by itself, so that a file that is cut off loses no more.
#pragma once

#include "game/recording/record.hpp"
#include "game/snapshot/compression.hpp"

namespace vitrine::recording {

// Set in the kind of a record whose head and body are packed.
inline constexpr std::uint32_t packed_kind = 1U << 16;

class RecordPacker {
 public:
  // The record itself if that is smaller, or if this build has no zstd.
  [[nodiscard]] Record pack(const Record& record);

 private:
  void pack_part(Bytes part, detail::ByteSink& out);
  [[nodiscard]] detail::Buffer compress(Bytes bytes, bool in_planes);

  detail::Compressor compressor_;
  detail::BufferPool pool_;
  detail::ByteSink head_;
  detail::ByteSink body_;
};

// A head or a body of a packed record.
Result<detail::Buffer> unpack_part(Bytes packed, detail::BufferPool& pool);

}  // namespace vitrine::recording
