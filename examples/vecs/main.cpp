// A program written for VECS, in which one system has moved over to Vitrine.
#include "VECS.h"

#include <vitrine/probe.hpp>

struct Position {
  float x, y;
};
struct Velocity {
  float dx, dy;
};
using Health = vsty::strong_type_t<int, vsty::counter<>>;

int main() {
  vecs::Registry registry;
  for (int i = 0; i < 100; ++i) registry.Insert(Position{0, 0}, Velocity{1, 2}, Health{i});

  for (auto [handle, health] : registry.GetView<vecs::Handle, Health&>()) {
    health() -= 10;
    if (health() <= 0) registry.Erase(handle);
  }

  vitrine::World& world = registry.GetWorld();
  const vitrine::Probe probe{world};  // With frames and scopes, it can be paused and recorded.
  for (int frame = 0; frame < 60; ++frame) {
    {
      const vitrine::Scope scope{world, "move"};
      world.query<Position, const Velocity>().each([](Position& p, const Velocity& v) {
        p.x += v.dx;
        p.y += v.dy;
      });
    }
    world.end_frame();
  }

  std::cout << registry.Size() << " are left\n";
}
