#pragma once

#include <vitrine/engine/picking.hpp>

#include <cstdint>
#include <optional>

namespace vitrine::editor {

// Where the camera stands: on +X, +Y, +Z, -X, -Y or -Z.
enum class Side : std::uint8_t { right, top, front, left, bottom, back };

// The scene view's camera: it looks at a target from a distance. Both projections show the target
// at the same size. Motions and sizes are in the view's pixels.
struct EditorCamera {
  Vec3 target{0};
  float yaw = 35;
  float pitch = -28;
  float distance = 12;
  float field_of_view = 50;
  bool orthographic = false;
  bool flat_for_side = false;  // Turning away from the side brings perspective back.

  [[nodiscard]] Quat rotation() const;
  [[nodiscard]] Vec3 position() const;
  [[nodiscard]] Viewpoint viewpoint(Vec2 size) const;
  // If it is orthographic and looks along an axis.
  [[nodiscard]] std::optional<Side> side() const;
  // The axis that stands square on the grid.
  [[nodiscard]] int grid_normal() const;
  // Where a pixel lies on the grid, or level with the target if that is out of reach.
  [[nodiscard]] Vec3 ground_at(Vec2 pixel, Vec2 size) const;

  void look_from(Side side);
  // Chooses the projection, and leaves a side, from which the grid would be seen edge on.
  void project_freely(bool flat);
  void orbit(Vec2 motion);
  void look_around(Vec2 motion);
  // `way` is in the camera's own space. The further the target, the faster.
  void fly(Vec3 way, float seconds);
  void pan(Vec2 motion, Vec2 size);
  // What lies under the pixel, as far away as the target, stays there.
  void zoom(float notches, Vec2 pixel, Vec2 size);
  void frame(const Box& box, Vec2 size);
  // Shows what `view` does.
  void stand_at(const Viewpoint& view);
};

// For a scene that has just been opened, from its own camera and the box round its shapes.
[[nodiscard]] EditorCamera first_camera(const std::optional<Viewpoint>& own,
                                        const std::optional<Box>& bounds, Vec2 size);

// How long a pixel is at a point.
[[nodiscard]] float pixel_length(const Viewpoint& view, Vec3 point);

}  // namespace vitrine::editor
