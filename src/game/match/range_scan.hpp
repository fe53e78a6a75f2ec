// The inner loop of a filter: which of many stored numbers lie in a range.
#pragma once

#include <cstddef>
#include <cstdint>

#include "game/match/number_layout.hpp"

namespace vitrine::analysis {

struct KeyRange {
  NumberLayout layout;
  std::uint64_t low = 0;  // keys, both included
  std::uint64_t high = 0;
  bool outside = false;  // Match those not in the range instead.

  [[nodiscard]] bool matches(const std::byte* record) const {
    return (layout.key(record) - low <= high - low) != outside;
  }
};

// Writes one bit for each of `count` records that lie `stride` bytes apart. Uses AVX2 where the
// processor has it.
void scan_range(const KeyRange& range, const std::byte* records, std::size_t stride,
                std::size_t count, std::uint64_t* bits);
// The same without vector instructions.
void scan_range_portably(const KeyRange& range, const std::byte* records, std::size_t stride,
                         std::size_t count, std::uint64_t* bits);

}  // namespace vitrine::analysis
