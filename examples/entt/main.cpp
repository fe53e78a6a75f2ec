// An EnTT game that shows in the console. It runs for the given number of frames, or until stopped.
#include <entt/entt.hpp>
#include <vitrine/entt.hpp>

#include <chrono>
#include <cstdlib>
#include <thread>

struct Position {
  float x, y;
};
struct Velocity {
  float dx, dy;
};

int main(int argc, char** argv) {
  const long frames = argc > 1 ? std::atol(argv[1]) : -1;
  entt::registry registry;
  for (int i = 0; i < 10'000; ++i) {
    const entt::entity entity = registry.create();
    registry.emplace<Position>(entity, static_cast<float>(i), 0.0F);
    registry.emplace<Velocity>(entity, 1.0F, 2.0F);
  }

  vitrine::EnttProbe<Position, Velocity> probe{registry};
  for (long frame = 0; frame != frames; ++frame) {
    {
      const vitrine::Scope scope{probe, "move"};  // Recordings say what it changed.
      registry.view<Position, const Velocity>().each([](Position& p, const Velocity& v) {
        p.x += v.dx;
        p.y += v.dy;
      });
    }
    probe.end_frame();
    std::this_thread::sleep_for(std::chrono::milliseconds(16));
  }
}
