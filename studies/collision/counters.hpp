#pragma once

#include <cstdint>
#include <optional>

namespace study {

// One of Linux's performance counters, for the calling thread.
class Counter {
 public:
  enum class Event : std::uint8_t { l1_loads, l1_misses, page_faults };

  explicit Counter(Event event);
  Counter(const Counter&) = delete;
  Counter& operator=(const Counter&) = delete;
  ~Counter();

  // The count since the last call. Nothing where there is no such counter, as in most virtual
  // machines.
  std::optional<std::uint64_t> take();

 private:
  int descriptor_;
  std::uint64_t taken_ = 0;
};

}  // namespace study
