// Lines of any width with smooth edges: debug lines, an editor's grid and its overlay.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/render/canvas/draw_list.hpp"
#include "engine/render/renderer.hpp"

namespace vitrine::render {

// See shaders/line.vert.
struct LineInstance {
  Vec3 from;
  std::uint32_t from_color;
  Vec3 to;
  std::uint32_t to_color;
  float width;
};

// Round what the camera looks at, with cells of a power of ten that suits the distance.
[[nodiscard]] std::vector<LineInstance> grid_lines(geometry::Grid grid, const Viewpoint& view);
[[nodiscard]] std::vector<LineInstance> debug_lines(std::span<const DebugDraw::Line> drawn);
[[nodiscard]] std::vector<LineInstance> overlay_lines(std::span<const OverlayLine> overlay);

}  // namespace vitrine::render
