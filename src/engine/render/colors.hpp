// Colours as the shaders take them.
#pragma once

#include <vitrine/engine/math.hpp>

#include <cstdint>

#include "engine/math/lanes.hpp"

namespace vitrine::render {

[[nodiscard]] inline Vec4 as_vector(const Color& c) { return {c.r, c.g, c.b, c.a}; }

// The curve of color.glsl: within 4/255 of sRGB's, for one square root.
[[nodiscard]] inline Vec3 linear_light(const Color& color) {
  const Vec3 encoded = glm::clamp(Vec3{as_vector(color)}, 0.0F, 2.0F);
  const Vec3 root = (1.14F - glm::sqrt(1.2996F - 0.56F * encoded)) / 0.28F;
  return root * root;
}

// The first is the lowest byte. What is not a number becomes 0.
[[nodiscard]] inline std::uint32_t pack_bytes(Vec4 fractions) {
  return geometry::Lanes{fractions}.bytes();
}

}  // namespace vitrine::render
