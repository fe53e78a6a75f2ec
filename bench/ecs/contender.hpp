// What a contender gives the harness. A contender is a shared library that defines
// vitrine_bench_enter() and there enters a function for each workload that it can do. Being a
// library of its own, it shares no inline function with the others and can have its own flags.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace vitrine::bench {

using Checksum = std::uint64_t;

// One go at a workload, in a process of its own.
class Trial {
 public:
  explicit Trial(std::span<const std::uint32_t> shuffled) : shuffled_(shuffled) {}

  [[nodiscard]] std::size_t count() const { return shuffled_.size(); }
  // Every number below count() once, in the same random order for all contenders.
  [[nodiscard]] std::span<const std::uint32_t> shuffled() const { return shuffled_; }

  template <class Work>
  [[gnu::noinline]] static double nanoseconds_of(Work&& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    asm volatile("" ::: "memory");
    const auto end = std::chrono::steady_clock::now();
    return std::chrono::duration<double, std::nano>(end - start).count();
  }

  // Adds the time that `work` takes to the cost.
  template <class Work>
  void time(Work&& work) {
    cost_ += nanoseconds_of(work);
  }

  // The cost is one pass in the fastest of `batches`. A batch has enough passes to dwarf the clock.
  template <class Pass>
  void time_passes(int batches, Pass&& pass) {
    const std::size_t passes = std::max<std::size_t>(1, 65'536 / count());
    for (int batch = 0; batch < batches; ++batch) {
      const double each = nanoseconds_of([&] {
                            for (std::size_t i = 0; i < passes; ++i) {
                              pass();
                              asm volatile("" ::: "memory");
                            }
                          }) /
                          static_cast<double>(passes);
      cost_ = batch == 0 ? each : std::min(cost_, each);
    }
  }

  void set_cost(double cost) { cost_ = cost; }
  [[nodiscard]] double cost() const { return cost_; }

 private:
  std::span<const std::uint32_t> shuffled_;
  double cost_ = 0;  // Nanoseconds or bytes.
};

struct Entry {
  const char* workload;
  const char* contender;
  const char* form;  // Tells apart one contender's ways of doing the work.
  Checksum (*run)(Trial&);
};

}  // namespace vitrine::bench

extern "C" [[gnu::visibility("default")]] void vitrine_bench_enter(
    std::vector<vitrine::bench::Entry>& entries);
