// Hints that memory will be wanted soon. They never fault.
#pragma once

#include <cstddef>

#if defined(_M_X64) && !defined(__GNUC__)
#include <xmmintrin.h>
#endif

namespace vitrine::detail {

// g++ takes a function that only prefetches for one with no effect, and drops calls that it has
// not inlined.
#if defined(__GNUC__)
[[gnu::always_inline]]
#endif
inline void
prefetch([[maybe_unused]] const void* address, [[maybe_unused]] std::size_t bytes = 1) {
  for (std::size_t line = 0; line < bytes; line += 64) {
#if defined(__GNUC__)
    __builtin_prefetch(static_cast<const char*>(address) + line);
#elif defined(_M_X64)
    _mm_prefetch(static_cast<const char*>(address) + line, _MM_HINT_T0);
#endif
  }
}

}  // namespace vitrine::detail
