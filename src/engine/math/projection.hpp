// A camera's matrices, and what they say about where things land on the screen.
#pragma once

#include <vitrine/engine/picking.hpp>
#include <vitrine/engine/transform.hpp>

#include <array>
#include <optional>

namespace vitrine::geometry {

// A point p is inside if dot(plane.xyz, p) + plane.w, its distance, is not negative.
using Frustum = std::array<Vec4, 6>;

// In fractions of the picture, from its top left.
struct ScreenArea {
  Vec2 min{0, 0};
  Vec2 max{1, 1};
};

[[nodiscard]] inline bool is_flat(const Viewpoint& view) {
  return view.camera.projection == Projection::orthographic;
}
[[nodiscard]] inline Vec3 forward_of(const Viewpoint& view) {
  return view.rotation * Vec3{0, 0, -1};
}
// Half of what the picture shows, one metre ahead of the camera.
[[nodiscard]] Vec2 half_extent(const Viewpoint& view);
[[nodiscard]] Mat4 view_matrix(const Viewpoint& view);
// Depth runs from 1 to 0, which spreads a float's precision evenly over the distance.
[[nodiscard]] Mat4 projection_matrix(const Viewpoint& view);

[[nodiscard]] Frustum frustum_of(const Mat4& to_clip, const ScreenArea& area = {});
[[nodiscard]] bool touches(const Frustum& frustum, Vec3 center, float radius);
// At least what the box covers, but within the picture.
[[nodiscard]] ScreenArea area_of(const Mat4& to_clip, const Box& box);

[[nodiscard]] Box transformed(const Box& box, const GlobalTransform& transform);
void include(std::optional<Box>& all, const Box& box);

}  // namespace vitrine::geometry
