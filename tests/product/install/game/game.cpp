// Runs until it is killed.
#include <vitrine/vitrine.hpp>

#include <chrono>
#include <thread>

struct Position {
  float x, y;
};
struct Velocity {
  float dx, dy;
};

int main() {
  vitrine::World world;
#ifdef NDEBUG
  vitrine::Probe probe{world};  // A Debug game attaches itself, however the library was built.
#endif
  world.spawn(Position{0, 0}, Velocity{3, 0});
  world.spawn_n(999, Position{}, Velocity{0, 1});

  vitrine::Schedule schedule;
  schedule.add("move", [](Position& p, const Velocity& v) { p.x += v.dx; });
  while (true) {
    schedule.run(world);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}
