#pragma once

#include <compare>
#include <concepts>
#include <limits>

namespace vitrine::detail {

// Exact, where a double cannot hold the integer: 2^53 + 1 is greater than the double 2^53.
template <std::integral Integer>
[[nodiscard]] std::partial_ordering compare_exactly(Integer whole, double real) {
  // Rounding keeps order, so only a tie needs a closer look; and then `real` is whole.
  const auto rounded = static_cast<double>(whole);
  if (rounded != real) return rounded <=> real;
  // The largest integers round up to a number that their type cannot hold.
  static_assert(sizeof(Integer) == 8);
  if (real >= static_cast<double>(std::numeric_limits<Integer>::max())) {
    return std::partial_ordering::less;
  }
  return whole <=> static_cast<Integer>(real);
}

}  // namespace vitrine::detail
