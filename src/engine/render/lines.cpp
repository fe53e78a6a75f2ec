#include "engine/render/lines.hpp"

#include <algorithm>
#include <array>

#include "engine/math/projection.hpp"
#include "engine/render/colors.hpp"

namespace vitrine::render {
namespace {

struct GridPatch {
  Vec3 center;
  float radius;
  float cell;
  float fine_alpha;  // The finest lines fade away before the cells grow tenfold.
  bool fades;        // towards its rim
};

GridPatch grid_patch(int normal, const Viewpoint& view) {
  const Vec3 ahead = geometry::forward_of(view);
  const float height = std::abs(view.position[normal]);
  const float steepness = std::abs(ahead[normal]);
  GridPatch patch{.center = view.position, .fades = !geometry::is_flat(view)};
  float scale = 0;
  if (geometry::is_flat(view)) {
    if (steepness > 0.05F) patch.center -= ahead * (view.position[normal] / ahead[normal]);
    patch.radius = glm::length(geometry::half_extent(view)) / std::max(steepness, 0.3F);
    scale = geometry::half_extent(view).y * 200 / std::max(view.size.y, 100.0F);
  } else {
    scale = std::max(height, 1.0F) * 0.45F;
    patch.radius = scale * 30;
    patch.center += ahead * std::min(height / std::max(steepness, 0.01F), patch.radius * 0.4F);
  }
  patch.center[normal] = 0;
  const float level = std::log10(scale);
  patch.cell = std::pow(10.0F, std::floor(level));
  patch.fine_alpha = std::min(1.0F, 2 * (1 - (level - std::floor(level))));
  return patch;
}

void add_grid_lines(std::vector<LineInstance>& lines, const GridPatch& patch, int along,
                    int across) {
  constexpr int most = 400;
  constexpr int pieces = 6;
  constexpr std::array axis_colors{Color::hex(0xE5534B), Color::hex(0x57AB5A),
                                   Color::hex(0x4C8DF6)};
  const int count = std::min(most, static_cast<int>(patch.radius / patch.cell) + 1);
  // A level grid must stand out from the default ground, which is a middle grey itself.
  const bool level = along != 1 && across != 1;
  const Vec3 grey = Vec3{0.47F, 0.49F, 0.54F} + (level ? 0.2F : 0);
  const float middle = std::round(patch.center[across] / patch.cell);
  for (int step = -count; step <= count; ++step) {
    const float number = middle + static_cast<float>(step);
    Vec4 color{grey, 0.55F * patch.fine_alpha};
    if (std::fmod(number, 10.0F) == 0) color.w = 0.55F + 0.35F * patch.fine_alpha;
    if (std::fmod(number, 100.0F) == 0) color.w = 0.9F;
    if (number == 0) color = as_vector(axis_colors[static_cast<std::size_t>(along)]);

    const auto end = [&](int piece) {
      Vec3 point = patch.center;
      point[across] = number * patch.cell;
      point[along] += patch.radius * (static_cast<float>(2 * piece) / pieces - 1);
      const float left = std::max(1 - glm::distance(point, patch.center) / patch.radius, 0.0F);
      const float fade = !patch.fades ? 1 : number == 0 ? left : left * left;
      return std::pair{point, pack_bytes({Vec3{color}, color.w * fade})};
    };
    for (int piece = 0; piece < pieces; ++piece) {
      const auto [from, from_color] = end(piece);
      const auto [to, to_color] = end(piece + 1);
      if ((from_color | to_color) >> 24 < 4) continue;
      lines.push_back({from, from_color, to, to_color, number == 0 ? 1.5F : 1});
    }
  }
}

}  // namespace

std::vector<LineInstance> grid_lines(geometry::Grid grid, const Viewpoint& view) {
  if (grid == geometry::Grid::none) return {};
  const int normal = grid == geometry::Grid::yz ? 0 : grid == geometry::Grid::xz ? 1 : 2;
  const GridPatch patch = grid_patch(normal, view);
  if (!std::isfinite(patch.radius / patch.cell)) return {};
  std::vector<LineInstance> lines;
  add_grid_lines(lines, patch, (normal + 1) % 3, (normal + 2) % 3);
  add_grid_lines(lines, patch, (normal + 2) % 3, (normal + 1) % 3);
  return lines;
}

std::vector<LineInstance> debug_lines(std::span<const DebugDraw::Line> drawn) {
  std::vector<LineInstance> lines;
  lines.reserve(drawn.size());
  for (const DebugDraw::Line& line : drawn) {
    const std::uint32_t color = pack_bytes(as_vector(line.color));
    lines.push_back({line.from, color, line.to, color, 1.5F});
  }
  return lines;
}

std::vector<LineInstance> overlay_lines(std::span<const OverlayLine> overlay) {
  std::vector<LineInstance> lines;
  lines.reserve(overlay.size());
  for (const OverlayLine& line : overlay) {
    const std::uint32_t color = pack_bytes(as_vector(line.color));
    lines.push_back({line.from, color, line.to, color, line.width});
  }
  return lines;
}

}  // namespace vitrine::render
