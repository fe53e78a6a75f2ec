// What all designs share: the bodies, how they move, when they touch and how they push.
// Units are pixels and seconds, and the player stands at the origin.
#pragma once

#include <vitrine/engine/math.hpp>

#include <cmath>
#include <cstdint>
#include <optional>

namespace study {

using vitrine::Vec2;

inline constexpr float step_seconds = 0.016F;
inline constexpr float body_radius = 16;
inline constexpr float cell_size = 32;

struct Rules {
  Vec2 view{1920, 1080};
  float push = 0.75F;
  bool publish_all = false;  // Contacts between enemies too, for comparing designs.
};

enum Category : std::uint8_t { player = 1, enemy = 2 };

struct Position {
  Vec2 at{0};
};

struct Motion {
  Vec2 velocity{0};
  Vec2 desired{0};
};

struct Body {
  float radius = body_radius;
  Category category = enemy;
  std::uint8_t mask = player | enemy;
  bool is_static = false;
};

inline constexpr Body player_body{.category = player, .mask = enemy, .is_static = true};

inline void steer(Vec2 at, Motion& motion) {
  const float distance = glm::length(at);
  motion.desired = distance < 16 ? Vec2{0} : at * (-25 / distance);
}

// Returns how far the body moves.
inline Vec2 integrate(Motion& motion) {
  motion.velocity += 0.08F * (motion.desired - motion.velocity);
  if (glm::dot(motion.velocity, motion.velocity) < 1e-6F) motion.velocity = Vec2{0};
  return motion.velocity * step_seconds;
}

inline bool is_visible(const Rules& rules, Vec2 at) {
  const Vec2 reach = rules.view * 0.55F + body_radius;
  return std::abs(at.x) <= reach.x && std::abs(at.y) <= reach.y;
}

inline bool may_touch(const Body& a, const Body& b) { return (a.mask & b.category) != 0; }

// Whether gameplay hears of the contact.
inline bool is_significant(const Rules& rules, const Body& a, const Body& b) {
  return rules.publish_all || a.category != b.category;
}

struct Touch {
  Vec2 normal{0};  // From b to a; zero if their centres coincide.
  float depth = 0;
};

inline std::optional<Touch> touch(Vec2 a_at, const Body& a, Vec2 b_at, const Body& b) {
  const Vec2 apart = a_at - b_at;
  const float reach = a.radius + b.radius;
  const float squared = glm::dot(apart, apart);
  if (squared > reach * reach) return std::nullopt;
  const float distance = std::sqrt(squared);
  return Touch{distance > 0 ? apart / distance : Vec2{0}, reach - distance};
}

inline void push_apart(const Rules& rules, const Touch& touch, Vec2& a_at, const Body& a,
                       Vec2& b_at, const Body& b) {
  const float a_share = a.is_static ? 0 : b.is_static ? 1 : 0.5F;
  const Vec2 shift = touch.normal * (rules.push * touch.depth);
  a_at += shift * a_share;
  b_at -= shift * (1 - a_share);
}

// The grid of I5 and I6 starts at the view's corner, and has one more cell all around.
struct CellKey {
  int x = 0;
  int y = 0;
  friend bool operator==(CellKey, CellKey) = default;
};

struct HashCellKey {
  std::size_t operator()(CellKey key) const noexcept {
    return static_cast<std::size_t>(key.y + 2) * 4099 + static_cast<std::size_t>(key.x + 2);
  }
};

inline constexpr CellKey block_of_nine[] = {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {0, 0},
                                            {1, 0},   {-1, 1}, {0, 1},  {1, 1}};

inline CellKey cell_of(const Rules& rules, Vec2 at) {
  const Vec2 cell = glm::floor((at + rules.view / 2.0F) / cell_size);
  return {static_cast<int>(cell.x), static_cast<int>(cell.y)};
}

inline CellKey last_cell(const Rules& rules) {
  const Vec2 cells = glm::ceil(rules.view / cell_size);
  return {static_cast<int>(cells.x), static_cast<int>(cells.y)};
}

}  // namespace study
