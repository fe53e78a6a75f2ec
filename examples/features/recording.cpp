#include <vitrine/ecs.hpp>
#include <vitrine/probe.hpp>

#include <cstdio>

struct Position {
  float x, y;
};
struct Velocity {
  float dx, dy;
};

int main() {
  vitrine::World world;
  vitrine::Probe probe{world, {.recorder = {.detail = true, .crash_file = "crash.vrec"}}};
  world.spawn(Position{0, 0}, Velocity{1, 0});

  for (int frame = 0; frame < 100; ++frame) {
    {
      const vitrine::Scope scope{world, "physics"};
      world.query<Position, const Velocity>().each(
          [](Position& p, const Velocity& v) { p.x += v.dx; });
    }
    world.end_frame();
  }

  const vitrine::Status saved = probe.save_recording("last.vrec");
  std::printf("%s\n", saved ? "saved" : saved.error().message.c_str());
  std::remove("last.vrec");
}

// Prints:
// saved
