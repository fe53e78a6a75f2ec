// What the canvas hands to the renderer each frame. One pipeline draws all quads, with quad.glsl:
// instance i of a batch is quads[order[batch.first + i]], so sorting never moves a quad.
//
// After the meshes come `world` (tested against depth, not writing it), then `lines`, then
// `screen`. All are unlit and two-sided. Blending is premultiplied: ONE, ONE_MINUS_SRC_ALPHA.
#pragma once

#include <vitrine/engine/debug_draw.hpp>
#include <vitrine/entity.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace vitrine::canvas {

enum class Shading : std::uint8_t { smooth, pixelated, glyph, rounded_box };

// The same layout as Quad in quad.glsl. Colours are sRGB bytes, red lowest.
struct Quad {
  Vec3 center;
  std::uint32_t color;
  Vec3 across;           // From the image's left edge to its right.
  std::uint32_t accent;  // A glyph's outline, or a box's border.
  Vec3 down;             // From the image's top edge to its bottom.
  std::uint32_t style;   // Bytes: Shading, flash, glow.
  // Left, top, right and bottom. For a box: radius, border and blur, in sixteenths of a pixel.
  std::array<std::uint16_t, 4> texels;
  Entity entity;  // For picking and outlines.
};
static_assert(sizeof(Quad) == 64);

// Upload as 8-bit RGBA, with mipmaps; sample with a linear filter, clamped.
struct Texture {
  std::uint32_t id = 0;       // Small, and the same from frame to frame.
  std::uint64_t version = 0;  // Changes with the pixels or the size. Never 0.
  int width = 0;
  int height = 0;
  const std::uint8_t* pixels = nullptr;
};

// One draw call.
struct Batch {
  Texture texture;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::uint8_t shadings = 0;  // Bit n is set if any of its quads has Shading n.
};

struct DrawList {
  std::span<const Quad> quads;  // Where Canvas::prepare was told to put them.
  std::vector<std::uint32_t> order;
  std::vector<Batch> world;
  std::span<const DebugDraw::Line> lines;  // The World's own.
  std::vector<Batch> screen;               // In pixels from the top left.
};

}  // namespace vitrine::canvas
