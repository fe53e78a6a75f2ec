// A copy of the World's colliders, placed in the world's space.
#pragma once

#include "collision/geometry.hpp"

#include <vitrine/entity.hpp>

#include <cstdint>
#include <vector>

namespace vitrine {
class World;
}

namespace vitrine::collision {

inline constexpr std::uint32_t no_index = 0xFFFFFFFF;

// All that decides what a pair of bodies does.
struct Traits {
  std::uint32_t layer = 0;
  std::uint32_t mask = 0;
  std::uint32_t report = 0;
  bool flat = false;
  bool trigger = false;
  bool plain = false;  // A solid circle or sphere outside any hierarchy.

  friend bool operator==(const Traits&, const Traits&) = default;
};

struct Body {
  Vec3 center{0};
  float radius = 0;
  Traits traits;
  Entity entity;
  std::uint32_t frame = no_index;  // Of a box, in its BodySet.
  std::uint32_t owner = no_index;  // Of a collider in a hierarchy, in Bodies::owners.

  friend bool operator==(const Body&, const Body&) = default;
};

struct BodySet {
  std::vector<Body> bodies;
  std::vector<Frame> frames;

  [[nodiscard]] Solid solid(const Body& body) const {
    return {body.center, body.radius, body.frame != no_index ? &frames[body.frame] : nullptr,
            body.traits.flat};
  }
  friend bool operator==(const BodySet&, const BodySet&) = default;
};

struct Bodies {
  BodySet moving;
  BodySet fixed;
  // The entities that pushes move: for a collider with a parent, the topmost collider above it, or
  // else itself.
  std::vector<Entity> owners;
  std::uint32_t ignored = 0;
};

enum class Gather : bool { all, those_that_touch };

// Replaces `into`, and reuses its memory.
void gather(World& world, Gather which, Bodies& into);

}  // namespace vitrine::collision
