#include "engine/math/projection.hpp"

#include <algorithm>

namespace vitrine {
namespace geometry {
namespace {

float near_distance(const Camera& camera) { return std::max(camera.near_plane, 1e-4F); }
float far_distance(const Camera& camera) {
  return std::max(camera.far_plane, near_distance(camera) * 1.01F);
}

}  // namespace

Mat4 view_matrix(const Viewpoint& view) {
  const glm::mat3 turn = glm::mat3_cast(glm::conjugate(view.rotation));
  Mat4 matrix{turn};
  matrix[3] = Vec4{turn * -view.position, 1};
  return matrix;
}

Mat4 projection_matrix(const Viewpoint& view) {
  const Vec2 half = half_extent(view);
  const float nearest = near_distance(view.camera);
  const float furthest = far_distance(view.camera);
  Mat4 matrix{0};
  matrix[0][0] = 1 / half.x;
  matrix[1][1] = -1 / half.y;
  if (is_flat(view)) {
    matrix[2][2] = 0.5F / furthest;
    matrix[3][2] = 0.5F;
    matrix[3][3] = 1;
  } else {
    matrix[2][2] = nearest / (furthest - nearest);
    matrix[3][2] = furthest * matrix[2][2];
    matrix[2][3] = -1;
  }
  return matrix;
}

Vec2 half_extent(const Viewpoint& view) {
  const float up =
      is_flat(view)
          ? std::max(view.camera.height, 1e-4F) / 2
          : std::tan(glm::radians(std::clamp(view.camera.field_of_view, 0.1F, 179.0F)) / 2);
  return {up * std::max(view.size.x, 1.0F) / std::max(view.size.y, 1.0F), up};
}

Frustum frustum_of(const Mat4& to_clip, const ScreenArea& area) {
  const Mat4 rows = glm::transpose(to_clip);
  const Vec2 low = area.min * 2.0F - 1.0F;
  const Vec2 high = area.max * 2.0F - 1.0F;
  Frustum planes{rows[0] - low.x * rows[3],  high.x * rows[3] - rows[0], rows[1] - low.y * rows[3],
                 high.y * rows[3] - rows[1], rows[3] - rows[2],          rows[2]};
  for (Vec4& plane : planes) plane /= glm::length(Vec3{plane});
  return planes;
}

bool touches(const Frustum& frustum, Vec3 center, float radius) {
  return std::all_of(frustum.begin(), frustum.end(), [&](const Vec4& plane) {
    return glm::dot(plane, Vec4{center, 1}) >= -radius;
  });
}

ScreenArea area_of(const Mat4& to_clip, const Box& box) {
  ScreenArea area{.min = {1, 1}, .max = {0, 0}};
  for (int corner = 0; corner < 8; ++corner) {
    const glm::bvec3 high{corner & 1, corner & 2, corner & 4};
    const Vec4 clip = to_clip * Vec4{glm::mix(box.min, box.max, high), 1};
    const Vec2 at = Vec2{clip} / clip.w * 0.5F + 0.5F;
    if (!(clip.w > 1e-5F) || std::isnan(at.x + at.y)) return {};
    area.min = glm::min(area.min, at);
    area.max = glm::max(area.max, at);
  }
  return {glm::max(area.min, 0.0F), glm::min(area.max, 1.0F)};
}

Box transformed(const Box& box, const GlobalTransform& transform) {
  const GlobalTransform stretch{glm::abs(transform.x), glm::abs(transform.y),
                                glm::abs(transform.z)};
  const Vec3 center = transform.point(box.center());
  const Vec3 half = stretch.direction(box.size() * 0.5F);
  return {center - half, center + half};
}

void include(std::optional<Box>& all, const Box& box) {
  all = all ? Box{glm::min(all->min, box.min), glm::max(all->max, box.max)} : box;
}

}  // namespace geometry

Ray Viewpoint::ray(Vec2 pixel) const {
  const Vec2 across = (pixel / glm::max(size, 1.0F) * 2.0F - 1.0F) * geometry::half_extent(*this);
  const Vec3 aside = rotation * Vec3{across.x, -across.y, 0};
  const Vec3 ahead = geometry::forward_of(*this);
  if (!geometry::is_flat(*this)) return {position, glm::normalize(ahead + aside)};
  return {position + aside - ahead * geometry::far_distance(camera), ahead};
}

std::optional<Vec3> Viewpoint::to_world(Vec2 pixel, Vec3 normal, Vec3 point) const {
  const Ray sight = ray(pixel);
  const float slope = glm::dot(sight.direction, normal);
  if (std::abs(slope) < 1e-6F) return std::nullopt;
  const float distance = glm::dot(point - sight.origin, normal) / slope;
  if (distance < 0 && !geometry::is_flat(*this)) return std::nullopt;
  return sight.at(distance);
}

std::optional<Vec2> Viewpoint::to_screen(Vec3 point) const {
  const Vec4 clip = world_to_clip() * Vec4{point, 1};
  if (!(clip.w > 0)) return std::nullopt;
  return (Vec2{clip} / clip.w * 0.5F + 0.5F) * size;
}

Mat4 Viewpoint::world_to_clip() const {
  return geometry::projection_matrix(*this) * geometry::view_matrix(*this);
}

}  // namespace vitrine
