#include "runner.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <numeric>
#include <random>
#include <stdexcept>

namespace vitrine::bench {
namespace {

struct Outcome {
  double cost;
  Checksum checksum;
};

// A hypervisor takes idle pages back, and the first touch of one then costs many times what a page
// fault does on real hardware. Touching and freeing some first gives every trial the same start.
void cycle_free_memory(std::size_t entities) {
  constexpr std::size_t page = 4096;
  const std::size_t bytes = std::min<std::size_t>(entities * 160, 768 << 20);
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return;
  madvise(memory, bytes, MADV_HUGEPAGE);
  for (std::size_t at = 0; at < bytes; at += page) static_cast<volatile char*>(memory)[at] = 1;
  munmap(memory, bytes);
}

Outcome best_trial(const Runner& runner, int repeats, std::span<const std::uint32_t> shuffled) {
  Outcome best{};
  for (int repeat = 0; repeat < repeats; ++repeat) {
    Trial trial(shuffled);
    const Checksum checksum = runner.run(trial);
    best.checksum = best.checksum * 31 + checksum;
    best.cost = repeat == 0 ? trial.cost() : std::min(best.cost, trial.cost());
  }
  return best;
}

Outcome run_in_child(const Runner& runner, int repeats, std::span<const std::uint32_t> shuffled) {
  int ends[2];
  const pid_t child = pipe(ends) == 0 ? fork() : -1;
  if (child < 0) throw std::runtime_error(std::string("cannot start a trial: ") + strerror(errno));
  Outcome outcome{};
  if (child == 0) {
    cycle_free_memory(shuffled.size());
    outcome = best_trial(runner, repeats, shuffled);
    _exit(write(ends[1], &outcome, sizeof outcome) == sizeof outcome ? 0 : 1);
  }
  close(ends[1]);
  const bool answered = read(ends[0], &outcome, sizeof outcome) == sizeof outcome;
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  if (!answered) {
    throw std::runtime_error(
        runner.contender + " (" + runner.form + ") failed in " + runner.workload +
        (WIFSIGNALED(status) ? std::string(": ") + strsignal(WTERMSIG(status)) : ""));
  }
  return outcome;
}

}  // namespace

void load_contender(const std::filesystem::path& library, std::vector<Runner>& runners) {
  void* handle = dlopen(std::filesystem::absolute(library).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* enter = handle == nullptr ? nullptr : dlsym(handle, "vitrine_bench_enter");
  if (enter == nullptr) throw std::runtime_error(std::string("not a contender: ") + dlerror());
  std::vector<Entry> entries;
  reinterpret_cast<decltype(&vitrine_bench_enter)>(enter)(entries);

  const std::vector<Runner> earlier = runners;
  for (const Entry& entry : entries) {
    Runner& runner =
        runners.emplace_back(Runner{entry.workload, entry.contender, entry.form, entry.run});
    const bool is_taken = std::any_of(earlier.begin(), earlier.end(), [&](const Runner& other) {
      return other.workload == runner.workload && other.contender == runner.contender;
    });
    if (is_taken) runner.contender += " " + library.stem().string();
  }
}

std::vector<Sample> run_round(const Row& row, const std::vector<Runner>& runners) {
  std::vector<std::uint32_t> shuffled(row.count);
  std::iota(shuffled.begin(), shuffled.end(), 0);
  std::shuffle(shuffled.begin(), shuffled.end(), std::mt19937(1));
  const double scale = row.unit.scale / static_cast<double>(row.unit.per_entity ? row.count : 1);

  std::vector<Sample> samples;
  for (const Runner& runner : runners) {
    if (runner.workload != row.workload) continue;
    const Outcome outcome = run_in_child(runner, row.method.repeats, shuffled);
    samples.push_back({runner.workload, row.count, runner.contender, runner.form,
                       outcome.cost * scale, outcome.checksum});
  }
  return samples;
}

}  // namespace vitrine::bench
