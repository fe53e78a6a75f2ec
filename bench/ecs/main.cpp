#include <fnmatch.h>

#include <CLI/CLI.hpp>
#include <fstream>
#include <iostream>

#include "charts.hpp"
#include "runner.hpp"
#include "table.hpp"

namespace vitrine::bench {
namespace {

struct Options {
  bool quick = false;
  std::vector<std::string> workloads;
  std::vector<std::string> contenders;
  std::vector<std::string> libraries;
  std::size_t size = 0;
  int rounds = 0;
  std::string save;
  std::string report;
  std::string charts = BENCH_CHART_FOLDER;
};

void describe_options(CLI::App& app, Options& options) {
  app.add_flag("--quick", options.quick, "Fewer rounds, and without the slowest rows");
  app.add_option("--filter", options.workloads, "Only these workloads: get,spawn or 'seven*'")
      ->delimiter(',');
  app.add_option("--only", options.contenders,
                 "Only these contenders, or forms: vitrine,entt/group")
      ->delimiter(',');
  app.add_option("--size", options.size, "This many entities, in place of each workload's sizes")
      ->check(CLI::Range(2, 100'000'000));
  app.add_option("--rounds", options.rounds, "Take the best of this many")
      ->check(CLI::Range(1, 1000));
  app.add_option("--contender", options.libraries,
                 "Also load this library; see bench/ecs/contender.hpp")
      ->check(CLI::ExistingFile);
  app.add_option("--save", options.save, "Append the samples to this file");
  app.add_option("--report", options.report, "Run nothing: show the samples in this file")
      ->check(CLI::ExistingFile);
  app.add_option("--charts", options.charts, "The folder for the SVG charts")
      ->capture_default_str();

  std::string workloads = "Workloads:";
  std::string_view last;
  for (const Row& row : all_rows()) {
    if (std::exchange(last, row.workload) != row.workload) (workloads += "\n  ") += row.workload;
  }
  app.footer(workloads);
}

bool matches(const std::string& pattern, const std::string& name) {
  return fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

// Keeps the runners that some pattern picks; all of them if there is no pattern.
template <class Picks>
void keep_picked(std::vector<Runner>& runners, const std::vector<std::string>& patterns,
                 Picks picks) {
  for (const std::string& pattern : patterns) {
    if (std::none_of(runners.begin(), runners.end(),
                     [&](const Runner& runner) { return picks(pattern, runner); })) {
      throw CLI::ValidationError("nothing to run matches '" + pattern + "'");
    }
  }
  if (patterns.empty()) return;
  std::erase_if(runners, [&](const Runner& runner) {
    return std::none_of(patterns.begin(), patterns.end(),
                        [&](const std::string& pattern) { return picks(pattern, runner); });
  });
}

std::vector<Runner> choose_runners(const Options& options) {
  std::vector<Runner> runners;
  for (const char* library : {BENCH_CONTENDERS}) load_contender(library, runners);
  for (const std::string& library : options.libraries) load_contender(library, runners);
  if (std::none_of(runners.begin(), runners.end(),
                   [](const Runner& runner) { return runner.contender == "EnTT"; })) {
    std::cerr << "Skipping EnTT: it was not found when this was built.\n";
  }
  keep_picked(runners, options.contenders, [](const std::string& pattern, const Runner& runner) {
    return matches(pattern, runner.contender) ||
           matches(pattern, runner.contender + '/' + runner.form);
  });
  keep_picked(runners, options.workloads, [](const std::string& pattern, const Runner& runner) {
    return matches(pattern, runner.workload);
  });
  return runners;
}

std::vector<Row> choose_rows(const Options& options, const std::vector<Runner>& runners) {
  std::vector<Row> rows;
  for (const Row& row : all_rows()) {
    const auto runs_it = [&](const Runner& runner) { return runner.workload == row.workload; };
    if (std::none_of(runners.begin(), runners.end(), runs_it)) continue;
    if (options.quick && !row.method.in_quick) continue;
    if (options.size != 0 && &row != nearest_row(row.workload, options.size)) continue;
    Row& chosen = rows.emplace_back(row);
    if (options.size != 0 && row.method.counts_entities) chosen.count = options.size;
    if (options.quick) chosen.method.rounds = std::max(1, row.method.rounds / 2);
    if (options.rounds != 0) chosen.method.rounds = options.rounds;
  }
  return rows;
}

std::vector<Sample> measure(const Options& options) {
#ifndef NDEBUG
  std::cerr << "This is not a release build: its figures mean nothing.\n";
#endif
  const std::vector<Runner> runners = choose_runners(options);
  std::ofstream saved;
  if (!options.save.empty()) {
    saved.open(options.save, std::ios::app);
    if (!saved) throw std::runtime_error("cannot write " + options.save);
  }
  std::vector<Sample> samples;
  for (const Row& row : choose_rows(options, runners)) {
    if (isatty(STDERR_FILENO))
      std::cerr << "\33[K" << row.title << ", " << format_count(row.count) << '\r';
    for (int round = 0; round < row.method.rounds; ++round) {
      for (const Sample& sample : run_round(row, runners)) {
        samples.push_back(sample);
        if (saved.is_open()) write_sample(saved, sample);
      }
    }
  }
  return samples;
}

int run(const Options& options) {
  std::ifstream report(options.report);
  const std::vector<Standing> standings =
      rank(options.report.empty() ? measure(options) : read_samples(report));
  print_table(std::cout, standings);
  int status = 0;
  for (const Standing& standing : standings) {
    if (standing.checksums_agree) continue;
    status = 1;
    std::cerr << "The contenders did not do the same work in " << standing.row.workload << ":\n";
    for (const Sample& sample : standing.forms) write_sample(std::cerr, sample);
  }
  if (status == 0 && options.workloads.empty()) {
    write_charts(options.charts, standings);
    std::cerr << "Charts are in " << options.charts << '\n';
  }
  return status;
}

}  // namespace
}  // namespace vitrine::bench

int main(int argc, char** argv) {
  CLI::App app(
      "Runs Vitrine beside other ECS libraries, plain arrays and objects, and holds it to its "
      "targets.");
  vitrine::bench::Options options;
  describe_options(app, options);
  try {
    app.parse(argc, argv);
    return run(options);
  } catch (const CLI::Error& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    std::cerr << "ecs_bench: " << error.what() << '\n';
    return 1;
  }
}
