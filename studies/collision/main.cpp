// Runs one design in one scene, and prints a line of CSV for each frame. report/study.py runs the
// whole study with it.
#include "scenes.hpp"

#include <vitrine/vitrine.hpp>

#include <CLI/CLI.hpp>

#include <array>
#include <chrono>
#include <cstdio>
#include <numeric>
#include <string>
#include <thread>

namespace study {
namespace {

struct Arguments {
  std::string design;
  ArenaOptions arena;
  unsigned threads = 1;
  std::size_t frames = 0;
  double budget_ms = 1000.0 / 60;
  std::string recording;
};

constexpr const char* csv_header =
    "frame,entities,fps,frame_ms,physics_ms,physics_cpu_ms,l1_loads,l1_misses,l1_miss_ratio";

void print_frame(std::size_t frame, std::size_t entities, const FrameCost& cost) {
  std::printf("%zu,%zu,%.1f,%.4f,%.4f,%.4f,", frame, entities, 1000 / cost.frame_ms, cost.frame_ms,
              cost.physics_ms, cost.physics_cpu_ms);
  if (cost.l1_loads.value_or(0) == 0 || !cost.l1_misses) {
    std::puts(",,");
    return;
  }
  const auto loads = static_cast<double>(*cost.l1_loads);
  const auto misses = static_cast<double>(*cost.l1_misses);
  std::printf("%.0f,%.0f,%.5f\n", loads, misses, misses / loads);
}

int list_designs() {
  std::puts("design,title,systems");
  for (const Design& design : designs()) {
    std::printf("%s,%s,%zu\n", std::string{design.name}.c_str(), std::string{design.title}.c_str(),
                design.make({}, 1)->systems());
  }
  return 0;
}

int grow(const Design& design, const Arguments& arguments) {
  const auto simulation = design.make({}, arguments.threads);
  Spawner spawner{arguments.arena.seed};
  FrameMeter meter;
  std::array<double, 60> recent{};
  std::size_t entities = 1;
  std::puts(csv_header);
  for (std::size_t frame = 1; frame <= (arguments.frames != 0 ? arguments.frames : 100'000);
       ++frame) {
    entities += spawner.attempt(*simulation) ? 1 : 0;
    const FrameCost cost = meter.run_frame(*simulation);
    print_frame(frame, entities, cost);
    recent[frame % recent.size()] = cost.physics_cpu_ms;
    const double mean = std::accumulate(recent.begin(), recent.end(), 0.0) / recent.size();
    if (frame > recent.size() && mean > arguments.budget_ms) break;
  }
  return 0;
}

int run_arena(const Design& design, const Arguments& arguments) {
  const auto simulation = design.make({.view = arena_size(arguments.arena)}, arguments.threads);
  fill_arena(*simulation, arguments.arena);
  FrameMeter meter;
  std::puts(csv_header);
  for (std::size_t frame = 1; frame <= (arguments.frames != 0 ? arguments.frames : 30); ++frame) {
    print_frame(frame, arguments.arena.bodies, meter.run_frame(*simulation));
  }
  return 0;
}

int complain(const std::string& message) {
  std::fprintf(stderr, "collision_study: %s\n", message.c_str());
  return 1;
}

int watch(const Design& design, const Arguments& arguments) {
  const auto simulation = design.make({}, arguments.threads);
  if (simulation->world() == nullptr) return complain("only I1 to I7 have a World to watch");
  const bool saves = !arguments.recording.empty();
  vitrine::Probe probe{*simulation->world(),
                       {.recorder = {.on = true, .detail = true, .lossless = saves}}};
  Spawner spawner{arguments.arena.seed};
  FrameMeter meter;
  for (std::size_t frame = 0; frame < (arguments.frames != 0 ? arguments.frames : 1200); ++frame) {
    const auto next = std::chrono::steady_clock::now() + std::chrono::milliseconds{16};
    spawner.attempt(*simulation);
    meter.run_frame(*simulation);
    if (!saves) std::this_thread::sleep_until(next);
  }
  if (!saves) return 0;
  const vitrine::Status saved = probe.save_recording(arguments.recording);
  return saved ? 0 : complain(saved.error().message);
}

}  // namespace
}  // namespace study

int main(int count, char** words) {
  using namespace study;
  Arguments arguments;
  std::vector<std::string> names;
  for (const Design& design : designs()) names.emplace_back(design.name);

  CLI::App app{"Runs one collision design. ./dev study runs them all and writes the report."};
  app.require_subcommand(1);
  CLI::App* list = app.add_subcommand("list", "The designs");
  CLI::App* growing = app.add_subcommand("grow", "The study's scene, until it exceeds the budget");
  CLI::App* arena = app.add_subcommand("arena", "An arena that starts full");
  CLI::App* watching = app.add_subcommand("watch", "The study's scene, with the console attached");
  for (CLI::App* command : {growing, arena, watching}) {
    command->add_option("design", arguments.design)->required()->check(CLI::IsMember(names));
    command->add_option("--seed", arguments.arena.seed);
    command->add_option("--frames", arguments.frames, "The most")->check(CLI::Range(1, 10'000'000));
    command->add_option("--threads", arguments.threads, "For I7")->check(CLI::Range(1, 1024));
  }
  growing->add_option("--budget", arguments.budget_ms, "In ms")->check(CLI::PositiveNumber);
  arena->add_option("--bodies", arguments.arena.bodies)
      ->required()
      ->check(CLI::Range(1, 4'000'000));
  arena->add_option("--area", arguments.arena.area_per_body, "Square pixels for each body")
      ->check(CLI::Range(50, 10'000));
  arena->add_flag("--mixed", arguments.arena.mixed, "Mixed shapes and sizes, for I7");
  watching->add_option("--save", arguments.recording, "Run at full speed, and write a .vrec file");
  CLI11_PARSE(app, count, words);

  if (*list) return list_designs();
  const Design& design = *find_design(arguments.design);
  if (!design.is_engine && (arguments.arena.mixed || arguments.threads != 1)) {
    return complain("only I7 takes --mixed and --threads");
  }
  if (*growing) return grow(design, arguments);
  return *arena ? run_arena(design, arguments) : watch(design, arguments);
}
