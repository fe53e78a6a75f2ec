#include <vitrine/engine/transform.hpp>

#include "engine/math/local_matrix.hpp"

namespace vitrine {
namespace {

// The angles of a rotation whose matrix has these columns.
Vec3 angles_from_axes(Vec3 x, Vec3 y, Vec3 z) {
  const float level = std::hypot(z.x, z.z);
  const float pitch = std::atan2(-z.y, level);
  // Looking straight up or down, yaw and roll are the same turn.
  const Vec3 radians = level < 1e-4F ? Vec3{pitch, std::atan2(-x.z, x.x), 0}
                                     : Vec3{pitch, std::atan2(z.x, z.z), std::atan2(x.y, y.y)};
  return glm::degrees(radians) + 0.0F;  // Adding zero turns -0 into 0.
}

}  // namespace

Quat quat_from_angles(Vec3 degrees) {
  const geometry::SineCosine x = geometry::sine_cosine(degrees.x / 2);
  const geometry::SineCosine y = geometry::sine_cosine(degrees.y / 2);
  const geometry::SineCosine z = geometry::sine_cosine(degrees.z / 2);
  return Quat{y.cosine, 0, y.sine, 0} * Quat{x.cosine, x.sine, 0, 0} * Quat{z.cosine, 0, 0, z.sine};
}

Vec3 angles_from_quat(Quat rotation) {
  const glm::mat3 axes = glm::mat3_cast(glm::normalize(rotation));
  return angles_from_axes(axes[0], axes[1], axes[2]);
}

void Transform::look_at(Vec3 target) {
  const Vec3 to = target - position;
  if (to == Vec3{0}) return;
  const float level = std::hypot(to.x, to.z);
  const float yaw = level > 0 ? glm::degrees(std::atan2(-to.x, -to.z)) : rotation.y;
  rotation = Vec3{glm::degrees(std::atan2(to.y, level)), yaw, 0} + 0.0F;
}

Mat4 Transform::matrix() const { return GlobalTransform::of(*this).matrix(); }

Transform Transform::from_matrix(const Mat4& matrix) {
  glm::mat3 axes{matrix};
  Vec3 size{glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])};
  if (glm::determinant(axes) < 0) size.x = -size.x;
  for (int i = 0; i < 3; ++i) {
    if (size[i] != 0) axes[i] /= size[i];
  }
  // A flat thing still has a rotation.
  for (int i = 0; i < 3; ++i) {
    if (size[i] == 0) axes[i] = glm::cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
  }
  return {Vec3{matrix[3]}, angles_from_axes(axes[0], axes[1], axes[2]), size};
}

GlobalTransform GlobalTransform::of(const Transform& transform) {
  return geometry::local_matrix(transform);
}

}  // namespace vitrine
