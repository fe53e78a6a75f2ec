// What the flight recorder costs a game, and how fast a recording seeks.
#include <vitrine/ecs.hpp>
#include <vitrine/probe.hpp>

#include "game/recording/packing.hpp"
#include "game/recording/player.hpp"
#include "game/recording/record_store.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include <unistd.h>

#include "timing.hpp"

namespace {

using Clock = std::chrono::steady_clock;
using vitrine::bench::quantile;
using vitrine::bench::Stopwatch;
using vitrine::recording::Player;
using vitrine::recording::Recording;

constexpr std::chrono::microseconds frame_period{16'667};

// 32 bytes an entity.
struct Position {
  float x, y;
};
struct Velocity {
  float x, y;
};
struct Heading {
  float angle, spin;
};
struct Vigour {
  float health, stamina;
};

// How much the recorder knows of what a system can have written.
enum class Style : std::uint8_t { declared, unpromised, exclusive, scopes };

// Each changes one component of every entity, in every frame.
template <class Add>
void for_ten_systems(Add add) {
  add("fall", [](Velocity& v) { v.y -= 0.16F; });
  add("steer", [](Velocity& v, const Heading& h) { v.x += h.angle * 0.01F; });
  add("drag", [](Velocity& v) { v = {v.x * 0.99F, v.y * 0.99F}; });
  add("move", [](Position& p, const Velocity& v) { p = {p.x + v.x, p.y + v.y}; });
  add("wind", [](Position& p) { p.x += 0.25F; });
  add("turn", [](Heading& h) { h.angle += h.spin; });
  add("wobble", [](Heading& h) { h.spin = 0.01F - h.spin; });
  add("tire", [](Vigour& g, const Velocity& v) { g.stamina -= v.y * 0.001F; });
  add("heal", [](Vigour& g) { g.health += 0.5F; });
  add("starve", [](Vigour& g) { g.health -= 0.25F; });
}

template <class Body, class... Ts>
void loop_over(vitrine::World& world, Body body, void (*)(Ts&...)) {
  world.query<Ts...>().each(body);
}

void add_ten_systems(vitrine::Schedule& schedule, Style style = Style::declared) {
  schedule.set_parallel(style == Style::declared);
  for_ten_systems([&](const char* name, auto body) {
    if (style == Style::declared || style == Style::unpromised) schedule.add(name, body);
    if (style != Style::exclusive) return;
    schedule.add(name, [body](vitrine::World& world) { loop_over(world, body, +body); });
  });
}

void run_ten_scopes(vitrine::World& world) {
  for_ten_systems([&](const char* name, auto body) {
    const vitrine::Scope scope{world, name};
    loop_over(world, body, +body);
  });
  world.end_frame();
}

void populate(vitrine::World& world, std::size_t count) {
  world.spawn_n(count, [](std::size_t index) {
    const auto seed = static_cast<float>(index % 1000);
    return std::tuple{Position{seed, -seed}, Velocity{1, seed}, Heading{seed, 0.002F},
                      Vigour{9, 9}};
  });
}

std::shared_ptr<const Recording> reopen(vitrine::Probe& probe, const std::string& path) {
  if (const vitrine::Status saved = probe.save_recording(path); !saved) {
    std::fprintf(stderr, "%s\n", saved.error().message.c_str());
  }
  return *Recording::open(path);
}

struct Cost {
  std::vector<double> frames_ms;
  std::uint64_t dropped = 0;
};

// At 60 frames a second, and on one thread in every case.
Cost play(const vitrine::RecorderOptions& recorder, std::size_t entities, int frames,
          const std::string& path, Style style = Style::declared) {
  vitrine::ThreadPool one_thread(1);
  vitrine::World world({.executor = &one_thread});
  populate(world, entities);
  vitrine::Schedule schedule;
  add_ten_systems(schedule, style);
  vitrine::Probe probe{world, {.address = "off", .recorder = recorder}};
  Cost cost;
  for (int frame = -frames / 4; frame < frames; ++frame) {
    const Clock::time_point next = Clock::now() + frame_period;
    const Stopwatch watch;
    style == Style::scopes ? run_ten_scopes(world) : schedule.run(world, 1.0 / 60);
    if (frame >= 0) cost.frames_ms.push_back(watch.ms());
    std::this_thread::sleep_until(next);
  }
  if (!recorder.on) return cost;
  cost.dropped += reopen(probe, path)->dropped();
  return cost;
}

void report_costs(std::size_t entities, int frames, const std::string& path) {
  const double bare = quantile(play({}, entities, frames, path).frames_ms, 0.5);
  std::printf("%zu entities of 32 bytes, ten systems: a frame takes %.2f ms\n", entities, bare);
  const auto report = [&](const char* name, bool detail, Style style) {
    const Cost cost = play({.on = true, .detail = detail}, entities, frames, path, style);
    std::printf("  %-20s adds %.2f ms (9 in 10 frames: %.2f ms), %llu dropped of those kept\n",
                name, quantile(cost.frames_ms, 0.5) - bare, quantile(cost.frames_ms, 0.9) - bare,
                static_cast<unsigned long long>(cost.dropped));
  };
  report("the ring", false, Style::declared);
  report("with who-wrote-this", true, Style::declared);
  report("none parallel", true, Style::unpromised);
  report("all exclusive", true, Style::exclusive);
  report("all scopes", true, Style::scopes);
}

// As the console would write the file.
double packed_megabytes(const std::string& path) {
  using namespace vitrine::recording;
  const StoredFile file = *open_store(path);
  RecordPacker packer;
  vitrine::detail::BufferPool pool;
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < file.store->size(); ++i) {
    const auto record = Record::make(pool, file.store->kind(i), file.store->head(i)->bytes,
                                     file.store->body(i)->bytes);
    if (record) bytes += packer.pack(*record).bytes().size();
  }
  return static_cast<double>(bytes) / 1e6;
}

void report_seeks(std::size_t still, std::size_t moving, int frames, const std::string& path) {
  {
    vitrine::World world;
    populate(world, moving);
    using Scenery = std::array<float, 8>;
    world.spawn_n(still, Scenery{});
    vitrine::Schedule schedule;
    add_ten_systems(schedule);
    const vitrine::RecorderOptions all{
        .detail = true, .memory = std::size_t{2} << 30, .lossless = true};
    vitrine::Probe probe{world, {.address = "off", .recorder = all}};
    for (int frame = 0; frame < frames; ++frame) schedule.run(world, 1.0 / 60);
    reopen(probe, path);
  }
  const Stopwatch opening;
  const auto recording = *Recording::open(path);
  const double open_ms = opening.ms();
  std::mt19937 random(1);
  std::vector<double> seeks_ms;
  for (int seek = 0; seek < 60; ++seek) {
    const Stopwatch watch;
    (void)*Player(recording).frame(random() % recording->frames().size());
    seeks_ms.push_back(watch.ms());
  }
  std::printf(
      "%zu frames, %zu moving and %zu still entities: %.0f MB, opens in %.1f ms, a seek takes %.1f "
      "ms (worst of 60: %.1f)\n",
      recording->frames().size(), moving, still,
      static_cast<double>(std::filesystem::file_size(path)) / 1e6, open_ms, quantile(seeks_ms, 0.5),
      quantile(seeks_ms, 1));
  std::printf("  compressed: %.0f MB\n", packed_megabytes(path));
}

}  // namespace

int main(int count, char** arguments) {
  const bool quick = count == 2 && std::string(arguments[1]) == "--quick";
  if (count > 1 && !quick) {
    std::fputs("usage: recorder_bench [--quick]\n", stderr);
    return 2;
  }
  setenv("VITRINE_CONSOLE", "off", 1);
  const std::string path = std::filesystem::temp_directory_path() /
                           ("recorder_bench_" + std::to_string(getpid()) + ".vrec");
  report_costs(quick ? 10'000 : 100'000, quick ? 12 : 160, path);
  report_seeks(quick ? 1000 : 100'000, quick ? 10 : 300, quick ? 500 : 10'000, path);
  if (!quick) report_seeks(0, 100'000, 40, path);
  std::filesystem::remove(path);
}
