// Finds the archetype for a set of components, and the one that an entity moves to when it gains or
// loses a component. Adding Health to [Position] leads to [Position, Health], and the edge is kept.
#pragma once

#include "game/ecs/storage/archetype.hpp"

#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

namespace vitrine::detail::inline ecs {

class ArchetypeGraph {
 public:
  // list(add) calls add(component) for each. Repeats and those outside the tables do not count.
  template <class F>
  Archetype& find(F list) {
    wanted_.clear();
    list([&](Component* component) {
      if (component->in_table) wanted_.push_back(component);
    });
    return find_wanted();
  }

  // To the archetype without `component` if `from` has it, and else to the one with it.
  VITRINE_INLINE Edge toggle(Archetype& from, Component& component) {
    VITRINE_ASSERT(component.in_table, "only table components make archetypes");
    const Edge* known = from.edges.find(component.id);
    return known != nullptr ? *known : add_edge(from, component);
  }

  [[nodiscard]] std::span<const std::unique_ptr<Archetype>> all() const { return archetypes_; }

  // Call when the component's `hooked` has changed.
  void refresh_hooks(const Component& component);
  // They must have no chunks.
  void forget_empty();

 private:
  Archetype& find_wanted();
  Edge add_edge(Archetype& from, Component& component);

  std::vector<std::unique_ptr<Archetype>> archetypes_;
  std::unordered_multimap<std::uint64_t, Archetype*> by_hash_;
  std::vector<Component*> wanted_;  // Kept for its capacity.
};

}  // namespace vitrine::detail::inline ecs
