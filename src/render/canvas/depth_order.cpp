#include "render/canvas/depth_order.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace vitrine::canvas {
namespace {

// One pass of the sort.
template <class IndexAt, class DigitOf>
void distribute(IndexAt index_at, DigitOf digit_of, std::uint32_t digits,
                std::vector<std::uint32_t>& counters, std::span<std::uint32_t> sorted) {
  // Four sets of counters take turns, since counting the same digit twice in a row stalls.
  counters.assign(std::size_t{digits} * 4, 0);
  std::uint32_t* const starts = counters.data();
  for (std::uint32_t index = 0; index < sorted.size(); ++index) {
    ++starts[(index & 3) * digits + digit_of(index)];
  }
  std::uint32_t start = 0;
  for (std::uint32_t digit = 0; digit < digits; ++digit) {
    const std::uint32_t others =
        starts[digits + digit] + starts[2 * digits + digit] + starts[3 * digits + digit];
    const std::uint32_t total = starts[digit] + others;
    starts[digit] = start;
    start += total;
  }
  for (std::size_t at = 0; at < sorted.size(); ++at) {
    const std::uint32_t index = index_at(at);
    sorted[starts[digit_of(index)]++] = index;
  }
}

}  // namespace

// A radix sort of the indices, over only those bits in which the keys differ. A game that has a few
// layers therefore takes one or two passes.
void DepthOrder::sort(std::span<const std::uint32_t> keys, std::span<const std::uint16_t> groups,
                      std::vector<std::uint32_t>& order) {
  const std::size_t count = keys.size();
  order.resize(count);
  spare_.resize(count);
  bool shuffled = false;

  const auto sort_by = [&](auto values) {
    constexpr int widest_digit = 11;
    std::uint32_t varying = 0;
    for (const std::uint32_t value : values) varying |= value ^ values.front();
    while (varying != 0) {
      const int shift = std::countr_zero(varying);
      const int bits = std::min(static_cast<int>(std::bit_width(varying)) - shift, widest_digit);
      const std::uint32_t mask = (1U << bits) - 1;
      varying &= ~(mask << shift);
      const auto digit_of = [=](std::uint32_t index) { return values[index] >> shift & mask; };
      if (std::exchange(shuffled, true)) {
        const std::uint32_t* const before = order.data();
        distribute([=](std::size_t at) { return before[at]; }, digit_of, mask + 1, starts_, spare_);
      } else {
        distribute([](std::size_t at) { return static_cast<std::uint32_t>(at); }, digit_of,
                   mask + 1, starts_, spare_);
      }
      order.swap(spare_);
    }
  };
  sort_by(groups);
  std::uint32_t falls = 0;
  for (std::size_t at = 1; at < count; ++at) falls |= keys[at] < keys[at - 1] ? 1U : 0U;
  if (shuffled || falls != 0) sort_by(keys);
  if (!shuffled) std::iota(order.begin(), order.end(), 0U);
}

}  // namespace vitrine::canvas
