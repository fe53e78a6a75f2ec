// From components' floats to a Quad's bytes. NaN and values out of range are clamped.
#pragma once

#include <algorithm>
#include <cstdint>

#include "engine/math/lanes.hpp"
#include "engine/render/canvas/draw_list.hpp"

namespace vitrine::canvas {

using geometry::Lanes;

[[nodiscard]] inline float clamp_unit(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

[[nodiscard]] inline std::uint32_t pack(const Color& color) {
  return Lanes{color.r, color.g, color.b, color.a}.bytes();
}

[[nodiscard]] inline std::uint32_t pack_style(Shading shading, float flash = 0, float glow = 0) {
  return Lanes{flash, glow, 0, 0}.bytes() << 8 | static_cast<std::uint32_t>(shading);
}

[[nodiscard]] inline std::uint8_t shading_bit(const Quad& quad) {
  return static_cast<std::uint8_t>(1U << (quad.style & 3));
}

[[nodiscard]] inline Shading image_shading(bool pixelated) {
  return pixelated ? Shading::pixelated : Shading::smooth;
}

}  // namespace vitrine::canvas
