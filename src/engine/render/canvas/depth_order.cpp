#include "engine/render/canvas/depth_order.hpp"

#include <algorithm>
#include <numeric>

namespace vitrine::canvas {

// A radix sort of the indices, over only those bits in which the keys differ. A game that has a few
// layers therefore takes one or two passes.
void DepthOrder::sort(std::span<const std::uint32_t> keys, std::span<const std::uint16_t> groups,
                      std::vector<std::uint32_t>& order) {
  order.resize(keys.size());
  std::iota(order.begin(), order.end(), 0U);
  spare_.resize(keys.size());

  const auto sort_by = [&](auto values) {
    constexpr int widest_digit = 11;
    std::uint32_t varying = 0;
    for (const std::uint32_t value : values) varying |= value ^ values.front();
    while (varying != 0) {
      const int shift = std::countr_zero(varying);
      const int bits = std::min(static_cast<int>(std::bit_width(varying)) - shift, widest_digit);
      const std::uint32_t mask = (1U << bits) - 1;
      varying &= ~(mask << shift);

      starts_.assign(mask + 1, 0);
      std::uint32_t* const starts = starts_.data();
      for (const std::uint32_t value : values) ++starts[value >> shift & mask];
      std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), 0U);
      std::uint32_t* const sorted = spare_.data();
      for (const std::uint32_t index : order)
        sorted[starts[values[index] >> shift & mask]++] = index;
      order.swap(spare_);
    }
  };
  sort_by(groups);
  if (!std::is_sorted(order.begin(), order.end(),
                      [&](std::uint32_t a, std::uint32_t b) { return keys[a] < keys[b]; })) {
    sort_by(keys);
  }
}

}  // namespace vitrine::canvas
