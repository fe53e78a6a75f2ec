#pragma once

#include <vitrine/source.hpp>

#include <cstdint>
#include <span>

namespace vitrine::probing {

struct HeapSize {
  std::uint64_t bytes = 0;
  bool estimated = false;
};

// The memory that the strings and vectors within these objects own. It is exact for small worlds.
// In large ones it looks at a few thousand objects, spread evenly over each type's.
[[nodiscard]] HeapSize measure_heap(std::span<const ObjectRun> runs);

}  // namespace vitrine::probing
