// Health, death, levels and upgrades.
#include <algorithm>

#include "game.hpp"

namespace survivors {
namespace {

int& rank_in(Upgrades& upgrades, Upgrade upgrade) {
  switch (upgrade) {
    case Upgrade::pierce:
      return upgrades.pierce;
    case Upgrade::chain:
      return upgrades.chain;
    case Upgrade::bounce:
      return upgrades.bounce;
    case Upgrade::split:
      return upgrades.split;
    default:
      return upgrades.extra;
  }
}

void bite_player(World& world) {
  const Entity player = find_player(world);
  if (!player) return;
  float damage = 0;
  for (const Entity other : world.targets<CollidedWith>(player)) {
    if (const auto* enemy = world.try_get<const Enemy>(other)) damage += enemy->damage;
  }
  if (damage == 0) return;
  world.get<Health>(player).points -= damage;
  world.send(Damaged{player, position_of(world, player), damage});
}

void bury_dead(World& world) {
  int experience = 0;
  for (auto [entity, health, transform, enemy] :
       world.query<Entity, const Health, const Transform, const Enemy*>()) {
    if (health.points > 0) continue;
    const bool player = world.has<Player>(entity);
    world.send(Died{Vec2{transform.position}, player});
    world.destroy(entity);
    if (player) set_mode(world, Mode::lost);
    if (enemy == nullptr) continue;
    experience += enemy->experience;
    ++world.resource<Run>().kills;
  }
  if (experience > 0) gain_experience(world, experience);
}

void await_dawn(World& world, Time time) {
  auto& run = world.resource<Run>();
  if (run.mode != Mode::playing) return;
  run.seconds += time.delta;
  if (run.past_dawn || run.seconds < world.resource<Rules>().dawn) return;
  run.past_dawn = true;
  set_mode(world, Mode::won);
}

}  // namespace

void set_mode(World& world, Mode mode) {
  auto& run = world.resource<Run>();
  run.mode = mode == Mode::playing && run.picks > 0 ? Mode::choosing : mode;
  world.resource<App>().paused =
      run.mode != Mode::title && run.mode != Mode::playing && run.mode != Mode::lost;
}

void gain_experience(World& world, int amount) {
  const Entity player = find_player(world);
  if (!player) return;
  const Rules& rules = world.resource<Rules>();
  auto& run = world.resource<Run>();
  for (run.experience += amount; run.needed > 0 && run.experience >= run.needed;) {
    run.experience -= run.needed;
    run.needed = static_cast<int>(std::int64_t{run.needed} * rules.threshold_percent / 100);
    ++run.level;
    ++run.picks;
    world.resource<Horde>().interval =
        std::max(rules.least_interval,
                 rules.first_interval - rules.interval_per_level * static_cast<float>(run.level));
    auto& health = world.get<Health>(player);
    health.points = health.most;
    world.send(LevelReached{});
    if (run.mode == Mode::playing) set_mode(world, Mode::choosing);
  }
}

int rank_of(Upgrades upgrades, Upgrade upgrade) { return rank_in(upgrades, upgrade); }

void change_rank(Upgrades& upgrades, Upgrade upgrade, int step) {
  int& rank = rank_in(upgrades, upgrade);
  rank = std::max(rank + step, 0);
  upgrades.split = std::min(upgrades.split, 1);
  if (step > 0 && upgrade == Upgrade::pierce) upgrades.chain = 0;
  if (step > 0 && upgrade == Upgrade::chain) upgrades.pierce = 0;
}

void pick_upgrade(World& world, Upgrade upgrade) {
  auto& run = world.resource<Run>();
  if (run.picks == 0) return;
  --run.picks;
  change_rank(world.resource<Upgrades>(), upgrade, 1);
  set_mode(world, Mode::playing);
}

void add_life_and_death(Sequence& systems) {
  systems.then("bite_player", bite_player);
  systems.then("bury_dead", bury_dead);
  systems.then("regenerate", [](Health& health, Time time) {
    health.points = std::min(health.points + health.regeneration * time.delta, health.most);
  });
  systems.then("await_dawn", await_dawn);
}

}  // namespace survivors
