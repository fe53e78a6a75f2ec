#include <vitrine/ecs.hpp>

#include <cstdio>

struct Health {
  int hp;
};
struct Gravity {
  float strength;
};
struct Explosion {
  float radius;
};

int main() {
  vitrine::World world;

  world.set_resource(Gravity{9.81F});
  world.resource<Gravity>().strength /= 6;

  vitrine::EventReader<Explosion> explosions = world.reader<Explosion>();
  world.send(Explosion{3});
  for (const Explosion& explosion : explosions) std::printf("boom, %g m\n", explosion.radius);

  world.on_remove<Health>([](vitrine::Entity entity, const Health& last) {
    std::printf("%s ended with %d hp\n", to_string(entity).c_str(), last.hp);
  });

  const vitrine::Entity orc = world.spawn(Health{10});
  world.spawn(Health{5});
  auto hurt = world.query<const Health>().changed<Health>();
  hurt.each([](const Health&) {});  // The first loop finds them all.
  world.query<Health>().each([](Health& health) { health.hp -= health.hp > 5 ? 1 : 0; });
  hurt.each([](const Health& health) { std::printf("now %d hp\n", health.hp); });  // Only the orc.

  world.destroy(orc);
}

// Prints:
// boom, 3 m
// now 9 hp
// #0 ended with 9 hp
