#include <vitrine/ecs.hpp>

#include <cstdio>

struct Burning {
  static constexpr vitrine::ComponentOptions vitrine_options{.storage = vitrine::Storage::sparse};
  float heat;
};

struct Leg {
  float length;
};
struct Health {
  int hp;
};

int main() {
  vitrine::World world;
  const vitrine::Entity spider = world.spawn(Health{10}, Burning{1});

  const vitrine::ComponentId boss = world.tag("boss");  // or world.tag(47)
  world.add(spider, boss);
  std::printf("%zu boss\n", world.query<Health>().with(boss).count());

  for (int leg = 0; leg < 8; ++leg) world.append(spider, Leg{1});
  world.remove_instance<Leg>(spider, 0);
  world.query<vitrine::Each<Leg>>().each([](vitrine::Each<Leg> leg) { leg->length *= 2; });
  std::printf("%zu legs\n", world.instances<Leg>(spider).size());

  const vitrine::Ref<Health> health = world.ref<Health>(spider);
  world.disable(spider);  // Moves it to another archetype, which queries pass over.
  health->hp -= 1;
  std::printf("%d hp, %zu enabled\n", health->hp, world.query<Health>().count());
}

// Prints:
// 1 boss
// 7 legs
// 9 hp, 0 enabled
