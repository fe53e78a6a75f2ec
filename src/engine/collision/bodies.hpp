// A copy of the World's colliders, placed in the world's space.
#pragma once

#include "engine/collision/geometry.hpp"

#include <vitrine/entity.hpp>
#include <vitrine/executor.hpp>

#include <cstdint>
#include <vector>

namespace vitrine {
class World;
}

namespace vitrine::collision {

inline constexpr std::uint32_t no_index = 0xFFFFFFFF;

// All that decides what a pair of bodies does. Most bodies share theirs with many others.
struct Traits {
  std::uint32_t layer = 0;
  std::uint32_t mask = 0;
  std::uint32_t report = 0;
  std::uint32_t owner = no_index;  // Of a collider in a hierarchy, in Bodies::owners.
  bool flat = false;
  bool trigger = false;
  bool box = false;
  bool plain = false;  // A circle or sphere that is no trigger and has no owner.

  friend bool operator==(const Traits&, const Traits&) = default;
};

// Small, since sorting reads them in no order.
struct Body {
  Vec3 center{0};
  float radius = 0;
  std::uint32_t traits = 0;        // In its BodySet,
  std::uint32_t frame = no_index;  // and so is a box's frame.

  friend bool operator==(const Body&, const Body&) = default;
};

struct BodySet {
  std::vector<Body> bodies;
  std::vector<Entity> entities;  // One for each body.
  std::vector<Traits> traits;
  std::vector<Frame> frames;

  friend bool operator==(const BodySet&, const BodySet&) = default;
};

struct Bodies {
  BodySet moving;
  BodySet fixed;
  // The entities that pushes move: for a collider with a parent, the topmost collider above it, or
  // else itself.
  std::vector<Entity> owners;
  std::uint32_t ignored = 0;
  Entity last_ignored;  // If any was.
};

enum class Gather : bool { all, those_that_touch };

// Replaces `into`, and reuses its memory.
void gather(World& world, Gather which, Bodies& into, Executor* executor = nullptr);

}  // namespace vitrine::collision
