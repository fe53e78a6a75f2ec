#pragma once

#include <vitrine/status.hpp>

#include <cstdio>
#include <cstdlib>
#include <new>
#include <string>

namespace vitrine::detail {

// What operator new would do, for callers that cannot return an error.
[[noreturn]] inline void throw_out_of_memory() {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  throw std::bad_alloc();
#else
  std::fputs("vitrine: out of memory while making a snapshot\n", stderr);
  std::abort();
#endif
}

// Columns ask for memory in a way that can fail. This does the same for the containers around
// them, in a build that has exceptions.
template <class Job, class Failed>
auto unless_out_of_memory(Job job, [[maybe_unused]] Failed failed) -> decltype(job()) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  try {
    return job();
  } catch (const std::bad_alloc&) {
    return failed();
  }
#else
  return job();
#endif
}

template <class Job>
auto within_memory(const char* purpose, Job job) -> decltype(job()) {
  return unless_out_of_memory(
      job, [&] { return Error{std::string("there is not enough memory ") + purpose}; });
}

}  // namespace vitrine::detail
