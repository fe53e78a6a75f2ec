#include "engine/transform/interpolation.hpp"

#include <algorithm>

#include "engine/math/local_matrix.hpp"

namespace vitrine::runtime {

Transform between(const Transform& from, const Transform& to, float blend) {
  Transform result{from.position + (to.position - from.position) * blend, to.rotation,
                   from.scale + (to.scale - from.scale) * blend};
  const Vec3 turn = to.rotation - from.rotation;
  const int axes = (turn.x != 0) + (turn.y != 0) + (turn.z != 0);
  if (axes == 1) {
    result.rotation -= (turn - 360.0F * glm::round(turn / 360.0F)) * (1 - blend);
  } else if (axes > 1) {
    result.rotation = angles_from_quat(glm::slerp(from.orientation(), to.orientation(), blend));
  }
  return result;
}

Interpolation::Interpolation(World& world)
    : interpolated_(world.query<const Transform>().with<Interpolated>().include_disabled()),
      earlier_hierarchy_(world) {}

void Interpolation::note_frame(std::uint64_t frame) {
  if (frame != frame_ && frame != frame_ + 1) {
    ++step_;
    clocks_.clear();
  }
  frame_ = frame;
}

void Interpolation::forget_place(Entity entity) {
  const std::uint32_t index = entity.index();
  if (index < places_.size()) places_[index].entity = {};
  if (index < other_places_.size()) other_places_[index].entity = {};
  for (Clock& clock : clocks_) {
    if (index < clock.moves.size()) clock.moves[index].entity = {};
  }
}

void Interpolation::remember(std::vector<Place>& places, std::uint64_t step) const {
  interpolated_.each([&](Entity entity, const Transform& transform) {
    if (entity.index() >= places.size()) places.resize(entity.index() + 1);
    places[entity.index()] = {entity, step, transform};
  });
}

void Interpolation::main_step_begins() {
  remember(places_, ++step_);
  later_parents_.clear();
  if (!interpolated_.empty()) static_cast<void>(earlier_hierarchy_.update());
}

void Interpolation::other_step_begins() { remember(other_places_, ++other_step_); }

void Interpolation::other_step_ended(std::size_t clock) {
  if (clock >= clocks_.size()) clocks_.resize(clock + 1);
  clocks_[clock].step = other_step_;
  interpolated_.each([&](Entity entity, const Transform& transform) {
    const Place* before = find(other_places_, entity, other_step_);
    if (before == nullptr || before->transform == transform) return;
    const Vec3 turn = transform.rotation - before->transform.rotation;
    const Transform move{transform.position - before->transform.position,
                         turn - 360.0F * glm::round(turn / 360.0F),
                         transform.scale - before->transform.scale};
    std::vector<Place>& moves = clocks_[clock].moves;
    moves.resize(other_places_.size());
    moves[entity.index()] = {entity, other_step_, move};
    if (find(places_, entity, step_) != nullptr) shift(places_[entity.index()].transform, move, 1);
  });
}

void Interpolation::set_blend(std::size_t clock, float blend) {
  if (clock < clocks_.size()) clocks_[clock].blend = blend;
}

Entity Interpolation::earlier_parent(const World& world, Entity child) const {
  if (const auto later = later_parents_.find(child); later != later_parents_.end())
    return later->second;
  if (find(places_, child, step_) == nullptr) return world.parent(child);
  const auto& edges = earlier_hierarchy_.edges();
  const auto edge = std::ranges::partition_point(
      edges, [&](const auto& other) { return other.child.index() < child.index(); });
  return edge != edges.end() && edge->child == child ? edge->parent : Entity{};
}

GlobalTransform Interpolation::earlier_place(const World& world, Entity entity) const {
  GlobalTransform result;
  // Earlier and present parents together can make a cycle.
  for (std::size_t left = world.size(); entity && left != 0; --left) {
    const Place* before = find(places_, entity, step_);
    const Transform* local =
        before != nullptr ? &before->transform : world.try_get<Transform>(entity);
    if (local != nullptr) result = geometry::local_matrix(*local) * result;
    entity = earlier_parent(world, entity);
  }
  return result;
}

void Interpolation::follow_new_parents(const World& world) {
  std::vector<Place> moved;
  interpolated_.each([&](Entity entity, const Transform& local) {
    const Place* before = find(places_, entity, step_);
    if (before == nullptr) return;
    const Entity from = earlier_parent(world, entity);
    const Entity to = world.parent(entity);
    if (from == to) return;
    const GlobalTransform old_space = earlier_place(world, from);
    const GlobalTransform new_space = earlier_place(world, to);
    for (Clock& clock : clocks_) {
      if (find(clock.moves, entity, clock.step) == nullptr) continue;
      Vec3& way = clock.moves[entity.index()].transform.position;
      way = geometry::rebased({.position = way}, old_space, new_space).position -
            geometry::rebased({}, old_space, new_space).position;
    }
    const bool is_lost = from && !world.alive(from) && find(places_, from, step_) == nullptr;
    moved.push_back({entity, step_,
                     is_lost ? local : geometry::rebased(before->transform, old_space, new_space)});
  });
  for (const Place& place : moved) {
    places_[place.entity.index()] = place;
    later_parents_[place.entity] = world.parent(place.entity);
  }
}

}  // namespace vitrine::runtime
