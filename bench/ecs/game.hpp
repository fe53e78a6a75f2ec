// The components and systems that every contender runs. The seven systems follow the outline of
// the abeimler/ecs_benchmark suite.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "contender.hpp"

namespace vitrine::bench {

// Xorshift: the state is never zero.
struct Random {
  std::uint32_t state = 1;
};

inline std::uint32_t draw(Random& random) {
  random.state ^= random.state << 13;
  random.state ^= random.state >> 17;
  random.state ^= random.state << 5;
  return random.state;
}

enum class Life : std::uint8_t { spawn, alive, dead };
enum class Kind : std::uint8_t { npc, monster, hero };

struct Position {
  float x, y;
};
struct Velocity {
  float dx, dy;
};
struct Data {
  double phase;
  std::int32_t counter;
  Random random;
  std::uint32_t last;
  bool flag;
};
struct Health {
  std::int32_t hp, maximum;
  Life life;
};
struct Damage {
  std::int32_t attack, defence;
};
struct Player {
  Random random;
  Kind kind;
};
struct Sprite {
  char glyph;
};

struct Screen {
  static constexpr std::uint32_t width = 320, height = 240;
  std::array<char, std::size_t{width} * height> cells{};
};

inline constexpr float dt = 1.0F / 60;

// Lambdas, so that every library can read their parameters and inline them.
inline constexpr auto movement = [](Position& p, const Velocity& v) {
  p.x += v.dx * dt;
  p.y += v.dy * dt;
};

inline constexpr auto churn_data = [](Data& data) {
  data.counter = (data.counter + 1) % 1'000'000;
  data.phase += 0.0001 * dt;
  data.flag = !data.flag;
  data.last = draw(data.random);
};

inline constexpr auto steer = [](const Position& p, Velocity& v, Data& data) {
  if (data.counter % 10 != 0) return;
  const float fast = static_cast<float>(draw(data.random) % 17) - 8;
  const float slow = static_cast<float>(draw(data.random) % 5) - 2;
  v = p.x > p.y ? Velocity{fast, slow} : Velocity{slow, fast};
};

inline constexpr auto live_and_die = [](Health& health) {
  if (health.hp <= 0 && health.life != Life::dead) {
    health.life = Life::dead;
  } else if (health.life == Life::dead) {
    health.hp = health.maximum;
    health.life = Life::spawn;
  } else {
    health.hp = std::min(health.hp, health.maximum);
    health.life = Life::alive;
  }
};

inline constexpr auto take_damage = [](Health& health, const Damage& damage) {
  const std::int32_t loss = damage.attack - damage.defence;
  if (health.hp > 0 && loss > 0) health.hp = std::max(health.hp - loss, 0);
};

inline constexpr auto choose_sprite = [](Sprite& sprite, const Player& player,
                                         const Health& health) {
  if (health.life == Life::alive) {
    sprite.glyph = player.kind == Kind::hero ? '@' : player.kind == Kind::monster ? 'k' : 'h';
  } else {
    sprite.glyph = health.life == Life::dead ? '|' : '_';
  }
};

inline auto render_to(Screen& screen) {
  return [cells = screen.cells.data()](const Position& p, const Sprite& sprite) {
    const auto x = static_cast<std::uint32_t>(static_cast<std::int32_t>(p.x));
    const auto y = static_cast<std::uint32_t>(static_cast<std::int32_t>(p.y));
    if (x < Screen::width && y < Screen::height) cells[y * Screen::width + x] = sprite.glyph;
  };
}

// Bound by arithmetic, not by memory: for the rows that use threads.
inline constexpr auto orbit = [](Position& p, const Velocity& v) {
  for (int step = 0; step < 32; ++step) {
    const float pull = 1 / (1 + p.x * p.x + p.y * p.y);
    p = {p.x + (v.dx - p.y) * pull, p.y + (v.dy + p.x) * pull};
  }
};

// First values, from an entity's number.
inline Position position_of(std::size_t i) {
  return {static_cast<float>(i & 255), static_cast<float>(i >> 8 & 127)};
}
inline Velocity velocity_of(std::size_t i) { return {static_cast<float>(i & 7), 1}; }

inline std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ bits >> 31) * 0x9E3779B97F4A7C15 + 1;
  return (bits ^ bits >> 29) * 0xD6E8FEB86659FD93 >> 7;
}

// Which components an entity has beside its Position: sixteen mixes.
enum Mix : unsigned { moves = 1, thinks = 2, fights = 4, shows = 8, everything = 15 };

// All that one entity of the seven systems may have.
struct Actor {
  unsigned mix;
  Position position;
  Velocity velocity;
  Data data;
  Health health;
  Damage damage;
  Player player;
  Sprite sprite;
};

inline Actor actor_of(std::size_t i, bool mixed) {
  Random random{static_cast<std::uint32_t>(scramble(i)) | 1};
  const auto below = [&](std::uint32_t end) {
    return static_cast<std::int32_t>(draw(random) % end);
  };
  unsigned mix = 0;
  for (const Mix part : {moves, thinks, fights, shows}) mix |= !mixed || below(4) != 0 ? part : 0U;
  const std::int32_t maximum = 20 + below(80);
  return {.mix = mix,
          .position = position_of(i),
          .velocity = velocity_of(i),
          .data = {0, static_cast<std::int32_t>(i % 1000), random, 0, false},
          .health = {1 + below(20), maximum, Life::spawn},
          .damage = {below(10), below(5)},
          .player = {random, static_cast<Kind>(below(3))},
          .sprite = {' '}};
}

// Calls `visit` with each component that the actor has.
template <class Visit>
void for_each_component(const Actor& actor, Visit&& visit) {
  visit(actor.position);
  if (actor.mix & moves) visit(actor.velocity);
  if (actor.mix & thinks) visit(actor.data);
  if (actor.mix & fights) {
    visit(actor.health);
    visit(actor.damage);
    visit(actor.player);
  }
  if (actor.mix & shows) visit(actor.sprite);
}

// Checksums are sums of these, so the order of the entities does not matter.
inline Checksum digest(const Position& p) { return scramble(std::bit_cast<std::uint64_t>(p)); }
inline Checksum digest(const Velocity& v) { return scramble(~std::bit_cast<std::uint64_t>(v)); }
inline Checksum digest(const Data& d) {
  return scramble(std::bit_cast<std::uint64_t>(d.phase) ^ d.last) + d.counter + d.flag;
}
inline Checksum digest(const Health& h) { return scramble(h.hp * 4 + static_cast<int>(h.life)); }
inline Checksum digest(const Damage& d) { return scramble(d.attack * 16 + d.defence); }
inline Checksum digest(const Player& p) { return scramble(p.random.state); }
inline Checksum digest(const Sprite& s) { return scramble(s.glyph); }
// Which entity writes a cell last depends on the order, but not whether it is written.
inline Checksum digest(const Screen& screen) {
  return scramble(std::count(screen.cells.begin(), screen.cells.end(), '\0'));
}

}  // namespace vitrine::bench
