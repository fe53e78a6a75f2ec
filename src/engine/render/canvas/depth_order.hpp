// Sorts quads from back to front. At equal depth, those with the same `group` stay together, in
// rising order of it, and otherwise in the order in which they came.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace vitrine::canvas {

// A number that rises as `nearness` does.
[[nodiscard]] inline std::uint32_t depth_key(float nearness) {
  const auto bits = std::bit_cast<std::uint32_t>(nearness + 0.0F);  // The sum turns -0 into 0.
  return bits ^ (static_cast<std::uint32_t>(static_cast<std::int32_t>(bits) >> 31) | 0x80000000U);
}

class DepthOrder {
 public:
  void sort(std::span<const std::uint32_t> keys, std::span<const std::uint16_t> groups,
            std::vector<std::uint32_t>& order);

 private:
  std::vector<std::uint32_t> spare_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace vitrine::canvas
