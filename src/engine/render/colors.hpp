// Colours as the shaders take them.
#pragma once

#include <vitrine/engine/math.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>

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
  const auto byte = [](float fraction) {
    const float halves = std::min(std::max(0.0F, fraction), 1.0F) * 510;
    return (static_cast<std::uint32_t>(halves) + 1) / 2;
  };
  return byte(fractions.x) | byte(fractions.y) << 8 | byte(fractions.z) << 16 |
         byte(fractions.w) << 24;
}

}  // namespace vitrine::render
