#include <vitrine/ecs.hpp>

#include <cstdio>

struct Health {
  int hp;
};
struct Position {
  float x, y;
};
struct Controls {
  vitrine::Entity gun;
};

int main() {
  vitrine::World world;

  const vitrine::Entity gun = world.prefab(vitrine::EntityName{"gun"});
  const vitrine::Entity tank = world.prefab(Health{100}, Position{}, Controls{gun});
  world.set_parent(gun, tank);
  const vitrine::Entity heavy_tank = world.variant(tank, Health{250});

  const vitrine::Entity boss = world.instantiate(heavy_tank, Position{5, 5});
  world.instantiate_n(100'000, tank);

  std::printf("%d hp, its own gun: %d\n", world.get<Health>(boss).hp,
              world.get<Controls>(boss).gun == world.find("gun", boss));
  std::printf("%zu tanks\n", world.query<Health>().count());
}

// Prints:
// 250 hp, its own gun: 1
// 100001 tanks
