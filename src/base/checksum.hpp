// XXH64, Yann Collet's published hash: it runs near the speed of memory, and every language has it.
// It finds accidents; it is no defence against someone who forges data.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace vitrine::detail {

[[nodiscard]] std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed = 0);

// The hash of bytes that come in pieces, equal to hash_bytes() of them all.
class Hasher {
 public:
  explicit Hasher(std::uint64_t seed = 0);

  void add(std::span<const std::byte> bytes);
  [[nodiscard]] std::uint64_t finish() const;

 private:
  static constexpr std::size_t stripe_size = 32;

  void add_stripes(const std::byte* bytes, std::size_t count);

  std::array<std::uint64_t, 4> lanes_;
  std::array<std::byte, stripe_size> pending_{};
  std::uint64_t size_ = 0;
};

}  // namespace vitrine::detail
