#include <vitrine/ecs.hpp>

#include <cstdio>

int main() {
  vitrine::World world;
  world.spawn_n(1000, 0.5F);
  std::printf("%zu entities\n", world.size());
}
