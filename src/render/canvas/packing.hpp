// From components' floats to a Quad's bytes. NaN and values out of range are clamped.
#pragma once

#include <algorithm>
#include <cstdint>

#include "render/canvas/draw_list.hpp"

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#endif

namespace vitrine::canvas {

[[nodiscard]] inline float clamp_unit(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

[[nodiscard]] inline std::uint32_t pack(const Color& color) {
#if defined(__SSE2__) || defined(_M_X64)
  const __m128 scaled = _mm_mul_ps(_mm_setr_ps(color.r, color.g, color.b, color.a), _mm_set1_ps(255));
  const __m128i words = _mm_cvtps_epi32(_mm_min_ps(_mm_set1_ps(255), scaled));
  const __m128i halves = _mm_packs_epi32(words, words);
  return static_cast<std::uint32_t>(_mm_cvtsi128_si32(_mm_packus_epi16(halves, halves)));
#else
  const auto byte = [](float value) {
    return static_cast<std::uint32_t>(std::lrint(clamp_unit(value) * 255));
  };
  return byte(color.r) | byte(color.g) << 8 | byte(color.b) << 16 | byte(color.a) << 24;
#endif
}

[[nodiscard]] inline std::uint32_t pack_style(Shading shading, float flash = 0, float glow = 0) {
  return pack({0, flash, glow, 0}) | static_cast<std::uint32_t>(shading);
}

[[nodiscard]] inline std::uint8_t shading_bit(const Quad& quad) {
  return static_cast<std::uint8_t>(1U << (quad.style & 3));
}

[[nodiscard]] inline Shading image_shading(bool pixelated) {
  return pixelated ? Shading::pixelated : Shading::smooth;
}

}  // namespace vitrine::canvas
