#include <vitrine/engine/transform.hpp>
#include <vitrine/world.hpp>

#include "engine/math/local_matrix.hpp"

namespace vitrine {
namespace {

GlobalTransform inherited_transform(const World& world, Entity entity) {
  return global_transform(world, world.parent(entity));
}

// Changes the child's Transform for the parent that it is about to get, if it will.
void prepare_for_parent(World& world, Entity child, void* new_parent) {
  const Entity parent = *static_cast<Entity*>(new_parent);
  if (parent && !world.alive(parent)) return;
  for (Entity above = parent; above; above = world.parent(above)) {
    if (above == child) return;
  }
  const GlobalTransform from = inherited_transform(world, child);
  const GlobalTransform to = global_transform(world, parent);
  if (auto* local = world.try_get<Transform>(child)) *local = geometry::rebased(*local, from, to);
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

// Inside a loop, the places that count are those after the changes that are queued.
bool set_parent_in_place(World& world, Entity child, Entity parent) {
  if (!world.exists(child)) return false;
  detail::edit_in_turn(detail::core_of(world), "set_parent_in_place", child, prepare_for_parent,
                       type_of<Entity>(), &parent);
  return world.set_parent(child, parent);
}

}  // namespace vitrine
