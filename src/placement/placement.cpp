#include <vitrine/engine/transform.hpp>
#include <vitrine/world.hpp>

#include "geometry/local_matrix.hpp"

namespace vitrine {
namespace {

GlobalTransform inherited_transform(const World& world, Entity entity) {
  return global_transform(world, world.parent(entity));
}

}  // namespace

GlobalTransform global_transform(const World& world, Entity entity) {
  GlobalTransform result;
  for (; world.alive(entity); entity = world.parent(entity)) {
    if (const auto* local = world.try_get<Transform>(entity)) {
      result = geometry::local_matrix(*local) * result;
    }
  }
  return result;
}

bool set_parent_in_place(World& world, Entity child, Entity parent) {
  if (!world.alive(child)) return false;
  const GlobalTransform from = inherited_transform(world, child);
  const GlobalTransform to = global_transform(world, parent);
  if (!world.set_parent(child, parent)) return false;
  auto* local = world.try_get<Transform>(child);
  // No Transform could undo a parent whose scale is zero.
  if (local != nullptr && from != to && glm::determinant(to.matrix()) != 0) {
    *local = Transform::from_matrix(glm::inverse(to.matrix()) * from.matrix() * local->matrix());
  }
  return true;
}

}  // namespace vitrine
