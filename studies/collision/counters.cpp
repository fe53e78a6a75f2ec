#include "counters.hpp"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <utility>

namespace study {

Counter::Counter(Event event) {
  perf_event_attr wanted{};
  wanted.size = sizeof wanted;
  wanted.exclude_kernel = 1;
  wanted.exclude_hv = 1;
  if (event == Event::page_faults) {
    wanted.type = PERF_TYPE_SOFTWARE;
    wanted.config = PERF_COUNT_SW_PAGE_FAULTS;
  } else {
    const unsigned result = event == Event::l1_misses ? PERF_COUNT_HW_CACHE_RESULT_MISS
                                                      : PERF_COUNT_HW_CACHE_RESULT_ACCESS;
    wanted.type = PERF_TYPE_HW_CACHE;
    wanted.config = PERF_COUNT_HW_CACHE_L1D | PERF_COUNT_HW_CACHE_OP_READ << 8 | result << 16;
  }
  descriptor_ = static_cast<int>(syscall(SYS_perf_event_open, &wanted, 0, -1, -1, 0));
}

Counter::~Counter() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::optional<std::uint64_t> Counter::take() {
  std::uint64_t total = 0;
  if (descriptor_ < 0 || read(descriptor_, &total, sizeof total) != sizeof total) {
    return std::nullopt;
  }
  return total - std::exchange(taken_, total);
}

}  // namespace study
