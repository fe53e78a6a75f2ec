// A player for the tests and for "Watch the bot". It looks along a ring of headings for a place
// outside the crowd and near a wounded enemy, which it can reach without being touched.
#include <algorithm>
#include <numbers>

#include "game.hpp"

namespace survivors {
namespace {

constexpr int bot_headings = 24;
constexpr int steps_per_decision = 5;
constexpr int frames_to_read_a_menu = 45;
constexpr float bot_stride = 40;
constexpr int bot_strides = 12;
constexpr float bot_sight = 750;
// The costs are in units of one enemy that stands very near.
constexpr float cost_per_stride = 0.02F;
constexpr float cost_per_health = 0.1F;

struct Foe {
  Vec2 at;
  float health = 0;
};

struct Spot {
  float to_cross = 0;
  float to_stay = 0;
};

Spot cost_of(Vec2 point, const std::vector<Foe>& foes) {
  float crowd = 0;
  float least_square = 1e7F;
  float health = 0;
  for (const Foe& foe : foes) {
    const float x = foe.at.x - point.x;
    const float y = foe.at.y - point.y;
    const float square = x * x + y * y;
    crowd += 1e4F / (square + 1e4F);
    if (square >= least_square) continue;
    least_square = square;
    health = foe.health;
  }
  const float nearest = std::sqrt(least_square);
  const float touching = std::max(62 - nearest, 0.0F) * 0.25F;
  const float too_near = std::max(90 - nearest, 0.0F) * 0.05F;
  const float too_far = std::max(nearest - 110, 0.0F) * 0.012F;
  return {touching, crowd + health * cost_per_health + touching * 8 + too_near + too_far};
}

Vec2 choose_heading(World& world, Vec2 from, Vec2 before) {
  const auto& index = world.resource<SpatialIndex>();
  std::vector<Foe> foes;
  for (auto [transform, health] : world.query<const Transform, const Health, With<Enemy>>()) {
    const Vec2 at{transform.position};
    if (glm::distance(at, from) < bot_sight) foes.push_back({at, health.points});
  }

  Vec2 best{0};
  float least = cost_of(from, foes).to_stay;
  for (int turn = 0; turn < bot_headings; ++turn) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(turn) / bot_headings;
    const Vec2 heading{std::cos(angle), std::sin(angle)};
    float way = 0.05F * (1 - glm::dot(heading, before));
    for (int stride = 1; stride <= bot_strides && way < least; ++stride) {
      const Vec2 point = from + heading * (bot_stride * static_cast<float>(stride));
      if (!index.within({point, 0}, 22, {.layers = wall_layer}).empty()) break;
      const Spot spot = cost_of(point, foes);
      way += cost_per_stride + spot.to_cross;
      if (way + spot.to_stay >= least) continue;
      least = way + spot.to_stay;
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
