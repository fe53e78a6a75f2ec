// The game's components, resources and events. Units are pixels and seconds. The numbers that
// belong to one kind of thing are in its prefab.
#pragma once

#include <vitrine/engine.hpp>

#include <cstdint>

namespace survivors {

using namespace vitrine;

inline constexpr std::uint32_t enemy_layer = 2;
inline constexpr std::uint32_t wall_layer = 4;

// ---- Things in the arena

struct Player {
  float reload = 0;
};

struct Enemy {
  float damage = 1;
  float stop_distance = 16;
  int experience = 2;
};

struct Health {
  float points = 10;
  float most = 10;
  float regeneration = 0;
};

struct Mover {
  Vec2 velocity{0};
  Vec2 desired{0};
  float speed = 0;
  float agility = 0;
};

struct Dagger {
  float damage = 2;
  float life = 15;
  int hits_left = 1;
  int bounces_left = 0;
  bool chains = false;
  bool splits = false;
};

// Relates a dagger to each enemy that it has hit.
struct Struck {};

// On a TileMap: its tiles from this frame on are walls.
struct SolidTiles {
  int first = 0;
  bool built = false;
};
struct Wall {};

// The point that the camera hangs from.
struct CameraRig {
  float catch_up = 2;
};

// ---- The state of one night

enum class Mode : std::uint8_t { title, playing, paused, choosing, developing, won, lost };

struct Run {
  float seconds = 0;
  int level = 1;
  int experience = 0;
  int needed = 10;
  int picks = 0;
  int kills = 0;
  Mode mode = Mode::playing;
  bool past_dawn = false;
};

struct Horde {
  float interval = 0.33F;
  float waited = 0;
  bool horizontal_edge = true;
};

enum class Upgrade : std::uint8_t { extra, pierce, chain, bounce, split };

// How often each was picked.
struct Upgrades {
  int extra = 0;
  int pierce = 0;
  int chain = 0;
  int bounce = 0;
  int split = 0;
};

struct Rules {
  float cooldown = 1;
  float range = 1000;
  float first_interval = 0.33F;
  float interval_per_level = 0.02F;
  float least_interval = 0.0167F;
  float spawn_margin = 100;
  int threshold_percent = 120;
  float dawn = 300;
};

struct Bot {
  Vec2 heading{0};
  int waited = 0;
  bool playing = false;
};

// ---- Events, which only the effects listen to

struct DaggersThrown {};
struct LevelReached {};
struct Damaged {
  Entity victim;
  Vec2 at{0};
  float amount = 0;
};
struct Died {
  Vec2 at{0};
  bool player = false;
};

inline void vitrine_describe(Description<Player>& type) {
  type.hints(&Player::reload, {.unit = "s", .tooltip = "Until the next throw"});
}
inline void vitrine_describe(Description<Enemy>& type) {
  type.hints(&Enemy::damage, {.min = 0, .unit = "hp", .tooltip = "For each step of contact"});
}
inline void vitrine_describe(Description<Health>& type) {
  type.hints(&Health::most, {.min = 1}).hints(&Health::regeneration, {.unit = "hp/s"});
}
inline void vitrine_describe(Description<Mover>& type) {
  type.hints(&Mover::speed, {.min = 0, .unit = "px/s"});
  type.hints(&Mover::agility,
             {.min = 0, .max = 1, .tooltip = "How much of the gap to `desired` a step closes"});
}
inline void vitrine_describe(Description<Rules>& type) {
  type.hints(&Rules::cooldown, {.min = 0.016, .unit = "s", .tooltip = "Between two throws"});
  type.hints(&Rules::range,
             {.min = 0, .unit = "px", .tooltip = "How far daggers look for enemies"});
  type.hints(&Rules::threshold_percent, {.min = 100, .max = 400, .unit = "%"});
  type.hints(&Rules::dawn, {.min = 0, .unit = "s", .tooltip = "Live this long to win"});
}

}  // namespace survivors
