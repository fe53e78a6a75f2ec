#include "moving_game.hpp"

#include <vitrine/vitrine.hpp>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <random>
#include <thread>
#include <tuple>

namespace vitrine::bench {

struct Position {
  float x, y;
};
struct Velocity {
  float dx, dy;
};
struct Health {
  int hp, max;
};

int run_moving_game(std::size_t count) {
  World world;
  std::minstd_rand random(1);
  std::uniform_real_distribution<float> spread(-1000, 1000);
  world.spawn_n(count, [&](std::size_t) {
    return std::tuple{Position{spread(random), spread(random)},
                      Velocity{spread(random) / 1000, spread(random) / 1000},
                      Health{static_cast<int>(random() % 100), 100}};
  });
  Schedule schedule;
  schedule.set_parallel(true);
  schedule.add("move",
               [](Position& p, const Velocity& v) {
                 p = {p.x + v.dx, p.y + v.dy};
               })
      .exclusive();
  const Probe probe{world, {.name = "moving"}};

  std::atomic<bool> running = true;
  const std::jthread input([&] {
    while (std::getchar() != EOF) {
    }
    running = false;
  });
  while (running) {
    const auto next = std::chrono::steady_clock::now() + std::chrono::microseconds(16'667);
    schedule.run(world);
    std::this_thread::sleep_until(next);
  }
  return 0;
}

}  // namespace vitrine::bench
