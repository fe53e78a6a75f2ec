// Gathers the World's sky, sun and lamps into the block that shaders/frame.glsl declares.
#pragma once

#include <array>
#include <cstdint>

#include "engine/render/shapes.hpp"

namespace vitrine::render {

inline constexpr std::size_t max_lamps = 64;
inline constexpr std::size_t max_cascades = 3;
// The picture is cut into tiles, each with a bit for every lamp that may reach it.
inline constexpr int tile_columns = 32;
inline constexpr int tile_rows = 16;

struct Lamp {
  Vec4 position;  // w: 1 / range^2
  Vec4 color;     // w and direction.w: the cone's fade is cosine * color.w + direction.w
  Vec4 direction;
};

struct FrameBlock {
  Mat4 to_light;  // To the sun's view: metres across it, and depth from 0 to 1.
  std::array<Vec4, max_cascades> cascades;  // centre, 1 / width, and the width of a texel
  Vec4 eye;                                 // A point (w = 1), or a direction (w = 0).
  Vec4 view_right;
  Vec4 view_down;
  Vec4 view_ahead;
  Vec4 to_sun;     // w: the shadows' strength
  Vec4 sun_color;  // w: exposure
  Vec4 ambient;    // w: fog
  Vec4 sky;        // These three are in sRGB.
  Vec4 horizon;
  Vec4 ground;
  Vec4 size;  // of the picture, then of a shadow map's side
  std::array<Lamp, max_lamps> lamps;
  std::array<std::array<std::uint32_t, 4>, std::size_t{tile_columns} * tile_rows> tiles;
};

struct ShadowSettings {
  std::uint32_t cascades = 1;
  std::uint32_t side = 1024;
};

struct Lighting {
  FrameBlock block{};
  std::uint32_t lamps = 0;
  std::uint32_t cascades = 0;  // 0 without shadows
  std::array<Mat4, max_cascades> to_cascade{};
  std::optional<geometry::Frustum> casters;  // What lies outside casts no shadow into the picture.
};

[[nodiscard]] Lighting gather_lighting(World& world, const Viewpoint& view,
                                       const ShadowSettings& shadows);

}  // namespace vitrine::render
