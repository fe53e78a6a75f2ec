#include <vitrine/ecs.hpp>

#include <cstdio>

struct Health {
  static constexpr vitrine::ComponentOptions vitrine_options{.renamed_from = "Life"};
  int hp;
};
struct Texture {
  static constexpr vitrine::ComponentOptions vitrine_options{.saved = false};
  void* handle;
};

int main() {
  vitrine::World world;
  const vitrine::Entity hero = world.spawn(Health{10}, Texture{});

  const vitrine::Snapshot before = world.snapshot();
  world.destroy(hero);
  if (world.restore(before)) std::printf("back with %d hp\n", world.get<Health>(hero).hp);

  vitrine::World later;
  vitrine::Status status = world.save("game.vsnap");
  if (status) status = later.load("game.vsnap");
  if (!status) std::printf("%s\n", status.error().message.c_str());
  std::printf("in step: %d\n", later.state_hash() == world.state_hash());

  std::remove("game.vsnap");
}

// Prints:
// back with 10 hp
// in step: 1
