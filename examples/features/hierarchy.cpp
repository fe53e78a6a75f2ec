#include <vitrine/ecs.hpp>

#include <cstdio>

struct Offset {
  float x;
};
struct Place {
  float x;
};

int main() {
  vitrine::World world;
  const vitrine::Entity ship = world.spawn(vitrine::EntityName{"ship"}, Offset{100}, Place{});
  const vitrine::Entity turret = world.spawn(vitrine::EntityName{"turret"}, Offset{5}, Place{});
  world.set_parent(turret, ship);

  world.query<Place, const Offset, vitrine::Parent<Place*>>().parents_first().each(
      [](Place& place, const Offset& offset, vitrine::Parent<Place*> parent) {
        place.x = offset.x + (parent ? parent->x : 0);
      });
  std::printf("the turret is at %g\n", world.get<Place>(world.find("ship/turret")).x);

  world.destroy(ship);  // The turret goes with it.
  std::printf("%zu left\n", world.size());
}

// Prints:
// the turret is at 105
// 0 left
