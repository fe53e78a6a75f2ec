#include <cstdio>
#include <vitrine/vitrine.hpp>

struct Position {
  float x, y;
};
struct Velocity {
  float dx, dy;
};

int main() {
  vitrine::World world;
  vitrine::Probe probe{world};
  const vitrine::Entity ship = world.spawn(Position{0, 0}, Velocity{3, 0});
  world.spawn_n(999, Position{}, Velocity{1, 0});

  vitrine::Schedule schedule;
  schedule.add("move", [](Position& p, const Velocity& v) { p.x += v.dx; });
  schedule.run(world);
  schedule.run(world);
  std::printf("%zu entities, ship at %g\n", world.size(), world.get<Position>(ship).x);
}
