#include "base/checksum.hpp"

#include <algorithm>
#include <bit>

#include "base/bytes.hpp"

namespace vitrine::detail {
namespace {

constexpr std::uint64_t prime_1 = 0x9E3779B185EBCA87;
constexpr std::uint64_t prime_2 = 0xC2B2AE3D27D4EB4F;
constexpr std::uint64_t prime_3 = 0x165667B19E3779F9;
constexpr std::uint64_t prime_4 = 0x85EBCA77C2B2AE63;
constexpr std::uint64_t prime_5 = 0x27D4EB2F165667C5;

std::uint64_t mix_lane(std::uint64_t lane, std::uint64_t word) {
  return std::rotl(lane + word * prime_2, 31) * prime_1;
}

}  // namespace

Hasher::Hasher(std::uint64_t seed)
    : lanes_{seed + prime_1 + prime_2, seed + prime_2, seed, seed - prime_1} {}

void Hasher::add_stripes(const std::byte* bytes, std::size_t count) {
  auto [a, b, c, d] = lanes_;
  // Written out without calls, so that a game's debug build hashes at a bearable speed.
  for (; count > 0; --count, bytes += stripe_size) {
    std::uint64_t words[4];
    std::memcpy(words, bytes, sizeof words);
    a += words[0] * prime_2;
    b += words[1] * prime_2;
    c += words[2] * prime_2;
    d += words[3] * prime_2;
    a = (a << 31 | a >> 33) * prime_1;
    b = (b << 31 | b >> 33) * prime_1;
    c = (c << 31 | c >> 33) * prime_1;
    d = (d << 31 | d >> 33) * prime_1;
  }
  lanes_ = {a, b, c, d};
}

void Hasher::add(Bytes bytes) {
  const std::size_t waiting = size_ % stripe_size;
  size_ += bytes.size();
  if (waiting != 0) {
    const std::size_t taken = std::min(stripe_size - waiting, bytes.size());
    copy_bytes(pending_.data() + waiting, bytes.first(taken));
    if (waiting + taken < stripe_size) return;
    add_stripes(pending_.data(), 1);
    bytes = bytes.subspan(taken);
  }
  add_stripes(bytes.data(), bytes.size() / stripe_size);
  copy_bytes(pending_.data(), bytes.last(bytes.size() % stripe_size));
}

std::uint64_t Hasher::finish() const {
  std::uint64_t hash = lanes_[2] + prime_5;
  if (size_ >= stripe_size) {
    hash = std::rotl(lanes_[0], 1) + std::rotl(lanes_[1], 7) + std::rotl(lanes_[2], 12) +
           std::rotl(lanes_[3], 18);
    for (const std::uint64_t lane : lanes_) hash = (hash ^ mix_lane(0, lane)) * prime_1 + prime_4;
  }
  hash += size_;

  ByteCursor tail(Bytes(pending_).first(size_ % stripe_size));
  while (tail.remaining() >= 8) {
    hash = std::rotl(hash ^ mix_lane(0, tail.fixed<std::uint64_t>()), 27) * prime_1 + prime_4;
  }
  if (tail.remaining() >= 4) {
    hash = std::rotl(hash ^ tail.fixed<std::uint32_t>() * prime_1, 23) * prime_2 + prime_3;
  }
  while (tail.remaining() > 0) {
    hash = std::rotl(hash ^ tail.fixed<std::uint8_t>() * prime_5, 11) * prime_1;
  }

  hash = (hash ^ hash >> 33) * prime_2;
  hash = (hash ^ hash >> 29) * prime_3;
  return hash ^ hash >> 32;
}

std::uint64_t hash_bytes(Bytes bytes, std::uint64_t seed) {
  Hasher hasher(seed);
  hasher.add(bytes);
  return hasher.finish();
}

}  // namespace vitrine::detail
