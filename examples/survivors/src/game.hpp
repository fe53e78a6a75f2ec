// What the game's files offer each other.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "components.hpp"

namespace survivors {

// Adds systems to a phase, each declared to run after the one before.
class Sequence {
 public:
  Sequence(Engine& game, std::string phase, std::string after = {})
      : schedule_(game.schedule()), phase_(std::move(phase)), last_(std::move(after)) {}

  template <class F>
  void then(std::string name, F function) {
    const System system = schedule_.add(name, std::move(function)).in(phase_);
    if (!last_.empty()) system.after(last_);
    last_ = std::move(name);
  }

 private:
  Schedule& schedule_;
  std::string phase_;
  std::string last_;
};

// Each adds its systems where game.cpp calls it.
void add_spawning(Sequence& systems);
void add_movement(Sequence& systems);
void add_throwing(Sequence& systems);
void add_dagger_hits(Sequence& systems);
void add_life_and_death(Sequence& systems);
void add_bot_choices(Sequence& systems);
void add_bot_steering(Sequence& systems);
void add_camera(Sequence& systems);
void add_effects(Engine& game, Sequence& systems);
void add_buttons(Sequence& systems);
void add_screens(Engine& game, Sequence& systems);
void add_developer_tools(Engine& game, Sequence& before_steps, Sequence& after_steps);

// From prefabs/NAME.prefab, at the prefab's own z. If that fails, it logs why and gives no entity.
Entity spawn_prefab(World& world, std::string_view name, Vec2 at);
// No entity once the player has died.
[[nodiscard]] Entity find_player(World& world);
[[nodiscard]] inline Vec2 position_of(const World& world, Entity entity) {
  return Vec2{world.get<Transform>(entity).position};
}
// By the distance between centres. No entity if none is within Rules::range.
[[nodiscard]] Entity nearest_enemy(const World& world, Vec2 from, EntityTest matching = {});

// In tiles. Each is grown as wide as it can be, and then as high.
struct TileBox {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};
[[nodiscard]] std::vector<TileBox> merge_solid_tiles(const TileMap& map, int first_solid);

void set_mode(World& world, Mode mode);
void gain_experience(World& world, int amount);
[[nodiscard]] int rank_of(Upgrades upgrades, Upgrade upgrade);
void change_rank(Upgrades& upgrades, Upgrade upgrade, int step);
// Spends one of Run::picks.
void pick_upgrade(World& world, Upgrade upgrade);

}  // namespace survivors
