#include <vitrine/ecs.hpp>

#include <cstdio>
#include <memory_resource>

struct Particle {
  float x, y, age;
};

int main() {
  std::pmr::unsynchronized_pool_resource memory;
  vitrine::ThreadPool threads{4};
  vitrine::World world{{.memory = &memory, .executor = &threads}};
  world.reserve<Particle>(500'000);

  const std::size_t reserved = world.stats().reserved_bytes;
  world.spawn_n(500'000, Particle{});
  std::printf("grew: %d\n", world.stats().reserved_bytes > reserved);
  world.clear();
  world.shrink();
}

// Prints:
// grew: 0
