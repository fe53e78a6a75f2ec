// rewinding_game [brain]: its hero has a callback and a pointer, and dies in frame 20. Once he is
// back, it prints what they give, and ends. With "brain" he also has something that cannot be
// copied.
#include <vitrine/vitrine.hpp>

#include <chrono>
#include <cstdio>
#include <functional>
#include <thread>

struct Script {
  std::function<int()> call;
};
struct Motto {
  static constexpr vitrine::ComponentOptions vitrine_options{.saved = false};
  const char* text;
};
struct Plan {
  virtual ~Plan() = default;
};
struct Brain {
  std::unique_ptr<Plan> plan;
};

int main(int argc, char**) {
  vitrine::World world;
  const vitrine::Entity hero = world.spawn(Script{}, Motto{"onward"});
  if (argc > 1) world.set(hero, Brain{std::make_unique<Plan>()});
  const vitrine::Probe probe{world, {.recorder = {.on = true, .lossless = true}}};
  for (int frame = 1; frame < 20; ++frame) {
    world.set(hero, Script{[frame] { return frame; }});
    world.end_frame();
  }
  world.destroy(hero);
  while (!world.alive(hero)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    world.end_frame();
  }
  std::printf("%d %s\n", world.get<Script>(hero).call(), world.get<Motto>(hero).text);
}
