#include <vitrine/engine/picking.hpp>
#include <vitrine/engine/transform.hpp>
#include <vitrine/world.hpp>

namespace vitrine {
namespace {

// Without the scale, and upright even if that scale has collapsed an axis.
Quat rotation_of(const GlobalTransform& transform) {
  const Vec3 back = direction_of(transform.axis(2));
  const Vec3 right = direction_of(glm::cross(transform.axis(1), back));
  if (!(glm::dot(right, right) > 0.5F)) return {1, 0, 0, 0};
  return glm::quat_cast(glm::mat3{right, glm::cross(back, right), back});
}

}  // namespace

Viewpoint viewpoint(World& world, Vec2 size) {
  std::optional<Viewpoint> best;
  for (auto [camera, transform] : world.query<const Camera, const GlobalTransform>()) {
    if (best && best->camera.priority >= camera.priority) continue;
    best = Viewpoint{camera, transform.position(), rotation_of(transform), size};
  }
  if (best) return *best;
  if (world.query<const Mesh>().empty()) {
    return {.camera = {.projection = Projection::orthographic}, .size = size};
  }
  return {.position = {4, 3.5F, 7}, .rotation = quat_from_angles({-21, 30, 0}), .size = size};
}

}  // namespace vitrine
