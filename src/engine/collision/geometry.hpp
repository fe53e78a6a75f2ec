// Exact tests on shapes in the world's space. A 2D shape has z = 0, and is tested against points
// and rays whose z has been dropped.
#pragma once

#include <vitrine/engine/math.hpp>

#include <array>
#include <optional>

namespace vitrine::collision {

// The squares of distances up to this stay finite.
inline constexpr float farthest = 1e15F;
// A smaller square of a distance has too few digits to give a direction.
inline constexpr float least_square = 1e-30F;

// What a box has besides its centre.
struct Frame {
  std::array<Vec3, 3> axes{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};  // Orthonormal.
  Vec3 half{0};

  // Half the size of the axis-aligned box around it.
  [[nodiscard]] Vec3 reach() const {
    return glm::abs(axes[0]) * half.x + glm::abs(axes[1]) * half.y + glm::abs(axes[2]) * half.z;
  }
  friend bool operator==(const Frame&, const Frame&) = default;
};

struct Solid {
  Vec3 center{0};
  float radius = 0;            // For a box, that of the ball around it.
  const Frame* box = nullptr;  // Null for a circle or sphere.
  bool flat = false;

  [[nodiscard]] Vec3 reach() const {
    return box != nullptr ? box->reach() : Vec3{radius, radius, flat ? 0 : radius};
  }
};

// The shortest way for the first solid out of the second.
struct Overlap {
  Vec3 normal{0};
  float depth = 0;
};

struct SurfacePoint {
  float distance = 0;
  Vec3 normal{0};  // Zero from inside.
};

// Touching counts. Both must be flat, or neither.
[[nodiscard]] std::optional<Overlap> overlap(const Solid& first, const Solid& second);
[[nodiscard]] bool overlaps(const Solid& solid, const Box& box);
[[nodiscard]] SurfacePoint closest(const Solid& solid, Vec3 point);
// The ray's direction has length 1.
[[nodiscard]] std::optional<SurfacePoint> first_hit(const Solid& solid, const Ray& ray);

[[nodiscard]] inline Vec3 flattened(Vec3 vector, bool flat) {
  return {vector.x, vector.y, flat ? 0 : vector.z};
}

}  // namespace vitrine::collision
