// zstd, where the build has it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/buffer_pool.hpp"
#include "base/bytes.hpp"
#include "base/guards.hpp"

struct ZSTD_CCtx_s;

namespace vitrine::detail {

// A small file must not expand into a huge one, so a payload that compresses better than this is
// padded.
[[nodiscard]] constexpr std::uint64_t least_stored_size(std::uint64_t size) {
  return size <= 65536 ? 0 : size / 256;
}

class Compressor : Immovable {
 public:
  ~Compressor();

  // The pieces, `size` bytes in all, as one frame. No owner if that would not be smaller.
  [[nodiscard]] Buffer compress(std::span<const Bytes> pieces, std::size_t size);

 private:
  [[maybe_unused]] ZSTD_CCtx_s* context_ = nullptr;
  BufferPool pool_;
};

// False unless `stored` starts with a frame that fills `target` exactly.
[[nodiscard]] bool decompress(Bytes stored, std::span<std::byte> target);

}  // namespace vitrine::detail
