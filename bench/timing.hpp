// The clock and the statistics that the benchmarks share.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

namespace vitrine::bench {

class Stopwatch {
 public:
  [[nodiscard]] double ms() const {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_)
        .count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// What `work` returns is destroyed after the clock has stopped.
template <class Work>
double time_ms(Work&& work) {
  const Stopwatch watch;
  if constexpr (std::is_void_v<decltype(work())>) {
    work();
    return watch.ms();
  } else {
    [[maybe_unused]] const auto kept = work();
    return watch.ms();
  }
}

// One of the values: 0 gives the least, and 1 the greatest.
inline double quantile(std::vector<double> values, double share) {
  std::sort(values.begin(), values.end());
  const auto index = static_cast<std::size_t>(share * static_cast<double>(values.size()));
  return values[std::min(index, values.size() - 1)];
}

inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

// `prepare` comes before each run, and is not timed.
template <class Prepare, class Work>
double median_ms(int runs, Prepare prepare, Work work) {
  std::vector<double> times;
  for (int run = 0; run < runs; ++run) {
    prepare();
    times.push_back(time_ms(work));
  }
  return median(std::move(times));
}

template <class Work>
double median_ms(int runs, Work work) {
  return median_ms(
      runs, [] {}, work);
}

}  // namespace vitrine::bench
