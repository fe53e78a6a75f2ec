#pragma once

#include "game/ecs/storage/entity_store.hpp"

namespace vitrine::detail::inline ecs {

struct WorldState;

// Works out which entities a destroy takes. It is kept for its capacity, so that a steady frame
// allocates nothing.
class DoomList {
 public:
  // The entity and all that go with it, each after the one that it depends on. Empty, and reported,
  // if a relation forbids it.
  VITRINE_INLINE std::span<const Entity> gather(WorldState& world, Entity entity,
                                                bool respect_forbid);

  // All entities of these archetypes. Until the batch ends, their pairs forbid nothing.
  std::span<const Entity> begin_batch(std::span<Archetype* const> archetypes);
  void end_batch() { in_batch_.clear(); }

 private:
  void sort(const EntityStore& store, const Component* only);

  std::vector<Entity> doomed_;
  IndexSet marked_;  // Those of `doomed_`, while they are being gathered.
  std::vector<std::pair<Entity, bool>> path_;
  std::vector<Entity> batch_;
  IndexSet in_batch_;
};

}  // namespace vitrine::detail::inline ecs
