// The program that printers_test looks into with GDB.

#include <vitrine/ecs.hpp>

// A release build of the library has no debug information; this file supplies the types'.
#include "game/ecs/world_state.hpp"

namespace game {

struct Position {
  float x, y;
};
struct Frozen {};
struct Burning {
  static constexpr vitrine::ComponentOptions vitrine_options{.storage = vitrine::Storage::sparse};
  int turns;
};

}  // namespace game

void look_here() {}

int main() {
  vitrine::World old_home;
  vitrine::World world = std::move(old_home);
  const vitrine::Entity stale = world.spawn(game::Position{});
  world.destroy(stale);
  [[maybe_unused]] const vitrine::Entity reused = world.spawn(game::Frozen{}, game::Position{1, 2});
  world.spawn_n(40'000, game::Position{});
  const vitrine::Entity last = world.spawn(game::Position{3, 4});
  world.set(last, game::Burning{7});
  world.end_frame();
  [[maybe_unused]] const vitrine::Entity nobody;
  look_here();
}
