// A Transform's matrix, inline for the loops that make 100,000 a frame.
#pragma once

#include <vitrine/engine/transform.hpp>

#include <bit>

namespace vitrine::geometry {

struct SineCosine {
  float sine;
  float cosine;
};

// Unlike std::sin, it is exact at right angles, the same with every C library, and vectorises.
inline SineCosine sine_cosine(float degrees) {
  // Adding this rounds to a whole number, and leaves that in the low bits.
  constexpr float rounder = 0x1.8p23F;
  const float rounded = degrees * (1.0F / 90) + rounder;
  const auto quarter = std::bit_cast<std::uint32_t>(rounded);
  const float x = (degrees - (rounded - rounder) * 90) * glm::radians(1.0F);
  const float x2 = x * x;
  // Taylor series, good to a float's precision within 45 degrees.
  const auto sine = std::bit_cast<std::uint32_t>(
      x + x * x2 * (-1.0F / 6 + x2 * (1.0F / 120 + x2 * (-1.0F / 5040 + x2 * (1.0F / 362880)))));
  const auto cosine = std::bit_cast<std::uint32_t>(
      1 + x2 * (-0.5F + x2 * (1.0F / 24 + x2 * (-1.0F / 720 + x2 * (1.0F / 40320)))));
  const std::uint32_t swap = (sine ^ cosine) & (0 - (quarter & 1));
  return {std::bit_cast<float>(sine ^ swap ^ (quarter & 2) << 30),
          std::bit_cast<float>(cosine ^ swap ^ ((quarter + 1) & 2) << 30)};
}

inline GlobalTransform local_matrix(const Transform& transform) {
  const Vec3& at = transform.position;
  const Vec3& angles = transform.rotation;
  const Vec3& size = transform.scale;
  if (angles.x == 0 && angles.y == 0) {
    if (angles.z == 0) return {{size.x, 0, 0, at.x}, {0, size.y, 0, at.y}, {0, 0, size.z, at.z}};
    const auto [s, c] = sine_cosine(angles.z);
    return {{c * size.x, -s * size.y, 0, at.x},
            {s * size.x, c * size.y, 0, at.y},
            {0, 0, size.z, at.z}};
  }
  // As a loop of four, it becomes one pass of vector instructions.
  const float lanes[4] = {angles.x, angles.y, angles.z, size.x};
  float sines[4], cosines[4];
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC unroll 1
#endif
  for (int i = 0; i < 4; ++i) {
    const SineCosine both = sine_cosine(lanes[i]);
    sines[i] = both.sine;
    cosines[i] = both.cosine;
  }
  const float sx = sines[0], sy = sines[1], sz = sines[2];
  const float cx = cosines[0], cy = cosines[1], cz = cosines[2];
  return {{(cy * cz + sy * sx * sz) * size.x, (sy * sx * cz - cy * sz) * size.y, sy * cx * size.z,
           at.x},
          {cx * sz * size.x, cx * cz * size.y, -sx * size.z, at.y},
          {(cy * sx * sz - sy * cz) * size.x, (sy * sz + cy * sx * cz) * size.y, cy * cx * size.z,
           at.z}};
}

// The same place, relative to `to` rather than `from`.
inline Transform rebased(const Transform& local, const GlobalTransform& from,
                         const GlobalTransform& to) {
  // No Transform could undo a parent whose scale is zero.
  if (from == to || glm::determinant(to.matrix()) == 0) return local;
  return Transform::from_matrix(glm::inverse(to.matrix()) * from.matrix() * local.matrix());
}

}  // namespace vitrine::geometry
