// Checks an invariant in debug and sanitizer builds. Users' debug builds run these too, so a check
// must take constant time. Bad input and misuse get errors instead.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace vitrine::detail {

[[noreturn]] inline void fail_assertion(const char* file, int line, const char* what) {
  std::fprintf(stderr, "%s:%d: vitrine: assertion failed: %s\n", file, line, what);
  std::abort();
}

}  // namespace vitrine::detail

#ifdef NDEBUG
#define VITRINE_ASSERT(condition, what) (true ? void() : void(!(condition)))
#else
#define VITRINE_ASSERT(condition, what) \
  ((condition) ? void() : ::vitrine::detail::fail_assertion(__FILE__, __LINE__, what))
#endif
