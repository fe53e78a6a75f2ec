// The game that command_line.py and link.py talk to.
#include <vitrine/vitrine.hpp>

#include <chrono>
#include <thread>

struct Health {
  int hp;
};
struct Age {
  int frames;
};
struct Frozen {};
struct Gravity {
  float pull;
};

int main() {
  vitrine::World world;
  for (int hp : {10, 20, 30}) world.spawn(Health{hp});
  world.spawn(Age{}, Frozen{});
  world.set_resource(Gravity{9.5F});
  vitrine::log(vitrine::LogLevel::warning, "hello");

  vitrine::Probe probe{world, {.name = "arena"}};
  vitrine::Schedule schedule;
  schedule.add("age", [](Age& age) { ++age.frames; });
  // It ends by itself, should a test leave it behind.
  for (int frame = 0; frame < 150'000; ++frame) {
    schedule.run(world);
    std::this_thread::sleep_for(std::chrono::milliseconds(4));
  }
}
