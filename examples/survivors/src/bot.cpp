// A player for the tests and for "Watch the bot". It tries a ring of headings, and takes the one
// that leads to the safest place from which its daggers still reach the horde soon.
#include <algorithm>
#include <numbers>

#include "game.hpp"

namespace survivors {
namespace {

constexpr int bot_headings = 16;
constexpr int steps_per_decision = 5;
constexpr int frames_to_read_a_menu = 45;
constexpr float bot_stride = 70;
constexpr float bot_sight = 420;
constexpr float liked_distance = 150;

float danger_at(Vec2 point, const std::vector<Vec2>& enemies) {
  float danger = 0;
  float nearest = bot_sight;
  for (const Vec2 enemy : enemies) {
    const float distance = glm::distance(point, enemy);
    const float closeness = 60 / std::max(distance, 30.0F);
    danger += closeness * closeness * closeness * closeness;
    nearest = std::min(nearest, distance);
  }
  return danger + std::max(nearest - liked_distance, 0.0F) * 0.004F;
}

Vec2 choose_heading(World& world, Vec2 from, Vec2 before) {
  const auto& index = world.resource<SpatialIndex>();
  std::vector<Vec2> enemies;
  for (const Entity enemy : index.within({from, 0}, bot_sight, {.layers = enemy_layer})) {
    enemies.push_back(position_of(world, enemy));
  }
  const Entity target = nearest_enemy(world, from);
  if (enemies.empty() && target) enemies.push_back(position_of(world, target));

  Vec2 best{0};
  float least = 2 * danger_at(from, enemies) - 0.08F;
  for (int turn = 0; turn < bot_headings; ++turn) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(turn) / bot_headings;
    const Vec2 heading{std::cos(angle), std::sin(angle)};
    const Vec2 halfway = from + heading * bot_stride / 2.0F;
    if (!index.within({halfway, 0}, 22, {.layers = wall_layer}).empty()) continue;
    const float cost = danger_at(halfway, enemies) + danger_at(from + heading * bot_stride, enemies) -
                       0.03F * glm::dot(heading, before);
    if (cost < least) {
      least = cost;
      best = heading;
    }
  }
  return best;
}

Upgrade choose_upgrade(const Upgrades& upgrades) {
  if (upgrades.extra == 0) return Upgrade::extra;
  if (upgrades.chain == 0) return Upgrade::chain;
  if (upgrades.split == 0) return Upgrade::split;
  if (upgrades.bounce * 5 < upgrades.extra - 2) return Upgrade::bounce;
  return upgrades.chain < upgrades.extra ? Upgrade::chain : Upgrade::extra;
}

}  // namespace

void add_bot_choices(Sequence& systems) {
  systems.then("bot_chooses", [](World& world) {
    auto& bot = world.resource<Bot>();
    if (!bot.playing || world.resource<Run>().mode != Mode::choosing) return;
    if (++bot.waited < frames_to_read_a_menu) return;
    bot.waited = 0;
    pick_upgrade(world, choose_upgrade(world.resource<Upgrades>()));
  });
}

void add_bot_steering(Sequence& systems) {
  systems.then("bot_steers", [](World& world) {
    auto& bot = world.resource<Bot>();
    const Entity player = find_player(world);
    if (!bot.playing || !player || ++bot.waited < steps_per_decision) return;
    bot.waited = 0;
    bot.heading = choose_heading(world, position_of(world, player), bot.heading);
  });
}

}  // namespace survivors
