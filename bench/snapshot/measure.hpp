// Memory, and processes of their own for measurements that must start fresh.
#pragma once

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <type_traits>

#include "timing.hpp"

namespace vitrine::bench {

inline void require(bool condition, const char* failure) {
  if (condition) return;
  std::fprintf(stderr, "snapshot_bench: %s\n", failure);
  std::_Exit(EXIT_FAILURE);
}

inline double peak_resident_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024;
}

template <class T>
void send_value(int descriptor, const T& value) {
  static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= 512, "one write must carry it");
  require(write(descriptor, &value, sizeof value) == sizeof value, "a process has gone");
}

template <class T>
T receive_value(int descriptor) {
  T value{};
  require(read(descriptor, &value, sizeof value) == sizeof value, "a process has gone");
  return value;
}

// The caller has no threads. The child inherits no warm buffers, and its memory is its own.
template <class Work>
auto in_fresh_process(Work work) {
  int ends[2];
  require(pipe(ends) == 0, "cannot make a pipe");
  std::fflush(stdout);
  const pid_t child = fork();
  require(child >= 0, "cannot start a process");
  if (child == 0) {
    send_value(ends[1], work());
    std::_Exit(EXIT_SUCCESS);
  }
  close(ends[1]);
  const auto result = receive_value<decltype(work())>(ends[0]);
  close(ends[0]);
  waitpid(child, nullptr, 0);
  return result;
}

}  // namespace vitrine::bench
