// ending_game HOW: plays 40 frames of a million entities as fast as it can, which the recorder
// cannot keep up with. Its one Health falls below 0 in the last. Then it ends as HOW says:
//   return, exit, waits       for a console that records
//   save FILE, abort FILE     with a recorder of its own
#include <vitrine/vitrine.hpp>

#include <sys/resource.h>
#include <unistd.h>
#include <cstdio>
#include <cstdlib>
#include <string>

struct Position {
  float x, y;
};
struct Health {
  int hp;
};

int main(int argc, char** argv) {
  constexpr int frames = 40;
  const std::string how = argc > 1 ? argv[1] : "";
  const std::string file = argc > 2 ? argv[2] : "";
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);

  vitrine::World world;
  world.spawn(Health{frames - 1});
  world.spawn_n(1'000'000, Position{});
  vitrine::Probe probe{
      world, {.recorder = {.detail = !file.empty(), .crash_file = how == "abort" ? file : ""}}};
  if (file.empty() && !probe.wait_for_recording(60)) return 2;
  vitrine::Schedule schedule;
  schedule.add("move", [](Position& at) { at.x += 0.37F; });
  schedule.add("starve", [](Health& health) { --health.hp; });
  for (int frame = 0; frame < frames; ++frame) schedule.run(world, 0.01);

  std::puts("played");
  std::fflush(stdout);
  if (how == "exit") std::exit(0);
  if (how == "abort") std::abort();
  if (how == "save" && !probe.save_recording(file)) return 1;
  if (how == "waits") pause();
}
