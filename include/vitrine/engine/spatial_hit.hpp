#pragma once

#include <vitrine/engine/math.hpp>
#include <vitrine/entity.hpp>

namespace vitrine {

// What a SpatialIndex or a Picker has found.
struct SpatialHit {
  Entity entity;
  float distance = 0;  // To its surface; 0 from inside a collider.
  Vec3 point{0};       // Where that distance ends.
  Vec3 normal{0};      // Of the surface there; zero from inside a collider.
};

}  // namespace vitrine
