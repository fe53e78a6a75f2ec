// Remembers where Interpolated entities were before their last fixed step, so that they can be
// drawn on the way. What a fixed phase with another rate than "fixed_update" adds is kept apart,
// and fades in at that phase's pace.
#pragma once

#include <vitrine/detail/engine_access.hpp>
#include <vitrine/engine/transform.hpp>

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace vitrine::runtime {

[[nodiscard]] Transform between(const Transform& from, const Transform& to, float blend);

class Interpolation {
 public:
  explicit Interpolation(World& world);

  // The places of another time are no use after a rewind.
  void note_frame(std::uint64_t frame);
  void forget_place(Entity entity);

  void main_step_begins();
  void other_step_begins();
  void other_step_ended(std::size_t clock);
  void set_blend(std::size_t clock, float blend);

  // For when the hierarchy has changed: makes the earlier places relative to the new parents.
  void follow_new_parents(const World& world);

  [[nodiscard]] Transform shown(Entity entity, const Transform& local, float blend) const {
    if (blend >= 1) return local;
    const Place* before = find(places_, entity, step_);
    Transform result = before != nullptr ? between(before->transform, local, blend) : local;
    for (const Clock& clock : clocks_) {
      if (const Place* move = find(clock.moves, entity, clock.step))
        shift(result, move->transform, clock.blend - 1);
    }
    return result;
  }

 private:
  struct Place {
    Entity entity;
    std::uint64_t step = 0;
    Transform transform;
  };
  struct Clock {
    std::uint64_t step = 0;
    float blend = 0;
    std::vector<Place> moves;  // What its last step added to each Transform.
  };

  static void shift(Transform& transform, const Transform& move, float times) {
    transform.position += move.position * times;
    transform.rotation += move.rotation * times;
    transform.scale += move.scale * times;
  }

  [[nodiscard]] static const Place* find(const std::vector<Place>& places, Entity entity,
                                         std::uint64_t step) {
    if (entity.index() >= places.size()) return nullptr;
    const Place& place = places[entity.index()];
    return place.entity == entity && place.step == step ? &place : nullptr;
  }
  void remember(std::vector<Place>& places, std::uint64_t step) const;
  [[nodiscard]] Entity earlier_parent(const World& world, Entity child) const;
  [[nodiscard]] GlobalTransform earlier_place(const World& world, Entity entity) const;

  Query<const Transform> interpolated_;
  detail::HierarchyReader earlier_hierarchy_;
  std::unordered_map<Entity, Entity> later_parents_;  // That places are relative to instead.
  // By entity index.
  std::vector<Place> places_;
  std::vector<Place> other_places_;
  std::vector<Clock> clocks_;
  std::uint64_t step_ = 0;
  std::uint64_t other_step_ = 0;
  std::uint64_t frame_ = 0;
};

}  // namespace vitrine::runtime
