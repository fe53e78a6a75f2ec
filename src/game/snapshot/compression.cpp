#include "game/snapshot/compression.hpp"

#include <algorithm>

#include "game/snapshot/encoder.hpp"

#if defined(VITRINE_HAS_ZSTD)
#include <zstd.h>
#endif

namespace vitrine::detail {

#if defined(VITRINE_HAS_ZSTD)

bool compression_available() { return true; }

Compressor::~Compressor() { ZSTD_freeCCtx(context_); }

Buffer Compressor::compress(std::span<const Bytes> pieces, std::size_t size) {
  if (context_ == nullptr) context_ = ZSTD_createCCtx();
  Buffer buffer = pool_.acquire(size);
  if (context_ == nullptr || buffer.owner == nullptr) return {};
  ZSTD_CCtx_reset(context_, ZSTD_reset_session_only);
  ZSTD_CCtx_setParameter(context_, ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setPledgedSrcSize(context_, size);

  ZSTD_outBuffer out{buffer.bytes.data(), size, 0};
  for (const Bytes piece : pieces) {
    ZSTD_inBuffer in{piece.data(), piece.size(), 0};
    while (in.pos < in.size) {
      if (out.pos == size || ZSTD_isError(ZSTD_compressStream(context_, &out, &in))) return {};
    }
  }
  if (ZSTD_endStream(context_, &out) != 0 || out.pos == size) return {};

  const auto stored =
      static_cast<std::size_t>(std::max<std::uint64_t>(out.pos, least_stored_size(size)));
  std::memset(buffer.bytes.data() + out.pos, 0, stored - out.pos);
  buffer.bytes = buffer.bytes.first(stored);
  return buffer;
}

bool decompress(Bytes stored, std::span<std::byte> target) {
  const std::size_t frame = ZSTD_findFrameCompressedSize(stored.data(), stored.size());
  return !ZSTD_isError(frame) &&
         ZSTD_decompress(target.data(), target.size(), stored.data(), frame) == target.size();
}

#else

bool compression_available() { return false; }
Compressor::~Compressor() = default;
Buffer Compressor::compress(std::span<const Bytes>, std::size_t) { return {}; }
bool decompress(Bytes, std::span<std::byte>) { return false; }

#endif

}  // namespace vitrine::detail
