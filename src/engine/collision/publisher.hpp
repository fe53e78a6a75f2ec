#pragma once

#include "engine/collision/geometry.hpp"

#include <vitrine/entity.hpp>

#include <span>
#include <utility>
#include <vector>

namespace vitrine {
class World;
}

namespace vitrine::collision {

struct Contact {
  Entity first;
  Entity second;
  Overlap overlap;  // The way out for `first`.
};

// Replaces the World's CollidedWith pairs. It learns which contacts are new from those pairs, and
// remembers nothing itself, so a restored World goes on as it did the first time.
class Publisher {
 public:
  // Sorts `contacts`.
  void publish(World& world, std::span<Contact> contacts);

 private:
  std::vector<std::pair<Entity, Entity>> before_;
};

}  // namespace vitrine::collision
