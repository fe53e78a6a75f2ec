// Times snapshots from a game's World to the console's queries, each figure beside its peer.
#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "measure.hpp"
#include "rows.hpp"

namespace vitrine::bench {
namespace {

constexpr const char* usage =
    "usage: snapshot_bench [--quick] [transfer] [json] [pause] [containers] [analysis] "
    "[slow-link]\n"
    "Runs the named parts, or all. The targets are for a million entities; --quick takes a "
    "tenth.\n";

class Verdicts {
 public:
  void at_least(const std::string& work, const std::string& figures, double value, double target,
                const char* unit = "x") {
    add(work, figures, value, "at least", target, unit, value >= target);
  }
  void at_most(const std::string& work, const std::string& figures, double value, double target,
               const char* unit = "x") {
    add(work, figures, value, "at most", target, unit, value <= target);
  }

  void print() const {
    std::printf("\n| %-62s | %-29s | %9s | %-15s |        |\n|---|---|--:|---|---|\n%s", "Work",
                "Measured", "Figure", "Target", rows_.c_str());
  }

 private:
  void add(const std::string& work, const std::string& figures, double value, const char* bound,
           double target, const char* unit, bool met) {
    char figure[32], goal[32], row[256];
    std::snprintf(figure, sizeof figure, "%.3g%s", value, unit);
    std::snprintf(goal, sizeof goal, "%s %g%s", bound, target, unit);
    std::snprintf(row, sizeof row, "| %-62s | %-29s | %9s | %-15s | %-6s |\n", work.c_str(),
                  figures.c_str(), figure, goal, met ? "met" : "MISSED");
    rows_ += row;
  }

  std::string rows_;
};

std::string both(double first, double second, const char* unit = "ms") {
  char text[64];
  std::snprintf(text, sizeof text, "%.4g and %.4g %s", first, second, unit);
  return text;
}

std::string both_sizes(double first, double second) {
  return both(first / 1e6, second / 1e6, "MB");
}

const char* name_of(Entities entities) {
  return entities == Entities::simple ? "simple" : "complex";
}

// Three trials, from the quickest to the slowest. What fresh memory costs varies severalfold,
// above all in a virtual machine.
template <class Work, class Time>
auto fresh_trials(Work work, Time time) {
  std::array trials{in_fresh_process(work), in_fresh_process(work), in_fresh_process(work)};
  std::sort(trials.begin(), trials.end(),
            [&](const auto& a, const auto& b) { return time(a) < time(b); });
  return trials;
}

class SnapshotBench {
 public:
  explicit SnapshotBench(std::size_t count) : count_(count) {}

  void transfer() {
    std::printf(
        "A game's first snapshot at its best and worst of three, and the best repeat; times in "
        "ms\n\n");
    std::printf(
        "| Entities           | Snapshot |     MB |   Wait | Gather |   Send | Decode |  Index | "
        "Ready, ms |\n"
        "|---|---|--:|--:|--:|--:|--:|--:|--:|\n");
    transfer_row(Entities::simple, count_ / 10);
    const TransferResult one = transfer_row(Entities::simple, count_);
    const TransferResult ten = transfer_row(Entities::simple, count_ * 10);
    transfer_row(Entities::complex, count_ / 10);
    simple_ = one;
    complex_ = transfer_row(Entities::complex, count_);

    verdicts_.at_most("Console memory, over the snapshot's bytes",
                      both_sizes(one.console_bytes, one.bytes), one.console_bytes / one.bytes, 1.5);
    verdicts_.at_most("Ten times the entities: first snapshot",
                      both(ten.first.total_ms, one.first.total_ms),
                      ten.first.total_ms / one.first.total_ms, 12);
    verdicts_.at_most("Ten times the entities: repeat snapshot",
                      both(ten.repeat.total_ms, one.repeat.total_ms),
                      ten.repeat.total_ms / one.repeat.total_ms, 12);
    verdicts_.at_most("Ten times the entities: console memory",
                      both_sizes(ten.console_bytes, one.console_bytes),
                      ten.console_bytes / one.console_bytes, 12);
    verdicts_.at_most("Ten times the entities: the game's extra memory",
                      both_sizes(ten.game_bytes, one.game_bytes), ten.game_bytes / one.game_bytes,
                      12);
    std::printf(
        "\nWhile a second snapshot replaces the first, the console peaks at %.2fx a snapshot's "
        "bytes.\n",
        one.console_peak_bytes / one.bytes);
  }

  // The path of VECS is stood in for by its two main costs: making the JSON, and nlohmann's parse.
  void json() {
    const std::string path = std::filesystem::temp_directory_path() /
                             ("snapshot_bench-" + std::to_string(getpid()) + ".json");
    for (const Entities entities : {Entities::simple, Entities::complex}) {
      const auto best = [](auto work) {
        return fresh_trials(work, [](const auto& trial) { return trial.ms; }).front();
      };
      const JsonFile file = best([&] { return write_vecs_json(entities, count_, path); });
      const JsonReading ours = best([&] { return read_with_vitrine(path, count_); });
      const JsonReading peer = best([&] { return read_with_nlohmann(path, count_); });
      std::filesystem::remove(path);

      const std::string name = name_of(entities);
      const bool simple = entities == Entities::simple;
      if (const std::optional<TransferResult>& ready = simple ? simple_ : complex_) {
        const double json_ms = file.ms + peer.ms;
        verdicts_.at_least("First snapshot ready, " + name + ", beside writing and parsing JSON",
                           both(ready->first.total_ms, json_ms), json_ms / ready->first.total_ms,
                           simple ? 60 : 40);
      }
      verdicts_.at_least("Open VECS JSON, " + name + ", beside nlohmann", both(ours.ms, peer.ms),
                         peer.ms / ours.ms, 10);
      verdicts_.at_most("  its peak memory, over the file's size",
                        both_sizes(ours.peak_bytes, file.bytes), ours.peak_bytes / file.bytes, 3);
    }
  }

  void pause() {
    const PauseResult result = in_fresh_process([&] { return measure_pause(count_); });
    const auto add = [&](const char* work, Comparison times) {
      verdicts_.at_most(work, both(times.ours, times.peer), times.ours / times.peer, 1.5);
    };
    add("Pause, plain data, over a memcpy", result.repeat);
    add("First pause, over a memcpy into fresh memory", result.first);
    verdicts_.at_most("Idle probe, of a frame of 1/60 s", both(result.idle_frame_ms, 1000.0 / 60),
                      result.idle_frame_ms * 6, 0.1, "%");
  }

  void containers() {
    const ContainerResult result = in_fresh_process([&] { return measure_containers(count_); });
    const auto add = [&](const std::string& what, Comparison times) {
      verdicts_.at_most("Capture " + what + ", over a copy", both(times.ours, times.peer),
                        times.ours / times.peer, 1.5);
    };
    add("maps", result.map);
    add("unordered maps", result.unordered_map);
    add("variants of plain structs", result.plain_variant);
    add("variants that may hold a string", result.variant_with_text);
  }

  void analysis() {
    const AnalysisResult result = in_fresh_process([&] { return measure_analysis(count_); });
    const auto add = [&](const char* work, Comparison times, double target) {
      verdicts_.at_least(work, both(times.ours, times.peer), times.peer / times.ours, target);
    };
    add("Filter, 1% match, beside std::copy_if", result.filter_few, 5);
    add("Filter, 50% match, beside std::copy_if", result.filter_half, 5);
    add("Sort, beside std::sort of row indices", result.sort, 2);
    const double diff_ms = in_fresh_process([&] { return measure_diff(count_); });
    verdicts_.at_most("Diff, 1% changed and 1% replaced", "", diff_ms, 100, " ms");
  }

  void slow_link() {
    const SlowLinkResult result = in_fresh_process([&] { return measure_slow_link(count_); });
    verdicts_.at_most("20 Mbit/s, 20 ms: the first rows (and all of them)",
                      both(result.preview_ms, result.first_ms), result.preview_ms, 500, " ms");
    verdicts_.at_most("  a repeat with 1% changed, of the first one's bytes",
                      both_sizes(result.repeat_bytes, result.first_bytes),
                      100 * result.repeat_bytes / result.first_bytes, 5, "%");
    std::printf("\nOver the slow link, the repeat snapshot takes %.0f ms.\n", result.repeat_ms);
  }

  void print_verdicts() const { verdicts_.print(); }

 private:
  static TransferResult transfer_row(Entities entities, std::size_t count) {
    const auto trials =
        fresh_trials([&] { return measure_transfer(entities, count); },
                     [](const TransferResult& trial) { return trial.first.total_ms; });
    TransferResult result = trials.front();
    for (const TransferResult& trial : trials) {
      if (trial.repeat.total_ms < result.repeat.total_ms) result.repeat = trial.repeat;
    }
    const auto print = [&](const char* which, const Phases& p) {
      std::printf("| %10zu %-7s | %-8s | %6.1f | %6.1f | %6.1f | %6.1f | %6.1f | %6.1f | %9.1f |\n",
                  count, name_of(entities), which, result.bytes / 1e6, p.wait_ms, p.gather_ms,
                  p.send_ms, p.decode_ms, p.index_ms, p.total_ms);
    };
    print("first", result.first);
    print("worst", trials.back().first);
    print("repeat", result.repeat);
    return result;
  }

  std::size_t count_;
  Verdicts verdicts_;
  std::optional<TransferResult> simple_;
  std::optional<TransferResult> complex_;
};

int run_snapshot_bench(std::vector<std::string_view> arguments) {
  const std::size_t count = std::erase(arguments, "--quick") != 0 ? 100'000 : 1'000'000;
  std::vector<std::pair<std::string_view, void (SnapshotBench::*)()>> parts{
      {"transfer", &SnapshotBench::transfer}, {"json", &SnapshotBench::json},
      {"pause", &SnapshotBench::pause},       {"containers", &SnapshotBench::containers},
      {"analysis", &SnapshotBench::analysis}, {"slow-link", &SnapshotBench::slow_link}};
  if (!arguments.empty())
    std::erase_if(parts, [&](const auto& part) { return std::erase(arguments, part.first) == 0; });
  if (!arguments.empty()) {
    const bool asked = arguments.front() == "--help";
    std::fputs(usage, asked ? stdout : stderr);
    return asked ? 0 : 2;
  }

  unsetenv("VITRINE_TOKEN");
  std::printf("Snapshots of %zu entities, unless a row says otherwise\n\n", count);
  SnapshotBench bench(count);
  for (const auto& [name, part] : parts) (bench.*part)();
  bench.print_verdicts();
  return 0;
}

}  // namespace
}  // namespace vitrine::bench

int main(int argc, char** argv) {
  return vitrine::bench::run_snapshot_bench({argv + 1, argv + argc});
}
