#include "runtime/interpolation.hpp"

#include <algorithm>

#include "geometry/local_matrix.hpp"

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
    moves_.clear();
  }
  frame_ = frame;
}

void Interpolation::forget_place(Entity entity) {
  const std::uint32_t index = entity.index();
  if (index < places_.size()) places_[index].entity = {};
  if (index < other_places_.size()) other_places_[index].entity = {};
  if (index < moves_.size()) moves_[index].entity = {};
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
    if (entity.index() >= moves_.size()) moves_.resize(other_places_.size());
    moves_[entity.index()] = {entity, clock, other_step_, before->transform, transform};
  });
}

void Interpolation::set_blend(std::size_t clock, float blend) {
  if (clock < clocks_.size()) clocks_[clock].blend = blend;
}

// Null if anything else has moved it too.
const Interpolation::Move* Interpolation::only_move(Entity entity, const Transform& local,
                                                    const Place* before) const {
  const Move& move = moves_[entity.index()];
  if (move.entity != entity || move.step != clocks_[move.clock].step || move.to != local)
    return nullptr;
  return before == nullptr || before->transform == move.from || before->transform == move.to
             ? &move
             : nullptr;
}

Entity Interpolation::earlier_parent(const World& world, Entity child) const {
  if (const auto later = later_parents_.find(child); later != later_parents_.end())
    return later->second;
  if (find(places_, child, step_) == nullptr) return world.parent(child);
  const auto& edges = earlier_hierarchy_.edges();
  const auto edge = std::partition_point(edges.begin(), edges.end(), [&](const auto& other) {
    return other.child.index() < child.index();
  });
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
    const bool is_lost = from && !world.alive(from) && find(places_, from, step_) == nullptr;
    moved.push_back({entity, step_,
                     is_lost ? local
                             : geometry::rebased(before->transform, earlier_place(world, from),
                                                 earlier_place(world, to))});
  });
  for (const Place& place : moved) {
    places_[place.entity.index()] = place;
    later_parents_[place.entity] = world.parent(place.entity);
  }
}

}  // namespace vitrine::runtime
