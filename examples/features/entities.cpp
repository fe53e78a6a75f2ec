#include <vitrine/ecs.hpp>

#include <cstdio>
#include <utility>

struct Position {
  float x, y;
};
struct Velocity {
  float dx, dy;
};
struct Frozen {};

int main() {
  vitrine::World world;
  const vitrine::Entity ship = world.spawn(Position{0, 0}, Velocity{1, 2});
  world.spawn_n(1000, Position{}, Velocity{1, 0});
  world.spawn_n(10, [](std::size_t index) {
    return std::pair{Position{float(index), 0}, Frozen{}};
  });

  world.set(ship, Frozen{});  // Adds, or overwrites.
  world.get<Position>(ship).x = 3;
  world.remove<Velocity>(ship);
  if (world.try_get<Velocity>(ship) == nullptr) std::puts("the ship has stopped");

  world.query<const Frozen>().each([&](vitrine::Entity entity, const Frozen&) {
    world.destroy(entity);  // Takes effect when the loop ends.
  });
  std::printf("%zu left, ship alive: %d\n", world.size(), world.alive(ship));
}

// Prints:
// the ship has stopped
// 1000 left, ship alive: 0
