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
  vitrine::Probe probe{world};  // The one line that connects the game to the console.
  world.spawn_n(1'000'000, Position{0, 0}, Velocity{1, 2});

  vitrine::Schedule schedule;
  schedule.add("move", [](Position& p, const Velocity& v, vitrine::Time time) {
    p.x += v.dx * time.delta;
    p.y += v.dy * time.delta;
  });

  while (true) {
    schedule.run(world);
    std::this_thread::sleep_for(std::chrono::milliseconds(16));
  }
}
