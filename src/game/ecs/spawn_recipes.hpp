#pragma once

#include "game/ecs/storage/command_buffer.hpp"
#include "game/ecs/storage/entity_store.hpp"

namespace vitrine::detail::inline ecs {

// An object for each new entity to have a copy of.
struct Prototype {
  Component* component;
  const void* value;
};

// A SpawnPlan, and what the slow path needs besides.
struct SpawnRecipe : SpawnPlan {
  const Signature* signature = nullptr;  // Null if it came with a save.
  Archetype* archetype = nullptr;        // Null until first needed, and again after a shrink.
  std::vector<Component*> components;
  std::vector<std::uint32_t> column_numbers;
  std::vector<void*> targets;         // Where the values of the spawn in progress go.
  std::vector<Prototype> prototypes;  // What the spawn_n in progress copies.
};

[[nodiscard]] inline std::span<Component* const> components_of(const Command& command) {
  if (command.recipe != nullptr) return command.recipe->components;
  return {&command.component, command.component != nullptr ? 1U : 0U};
}

// One recipe for each Signature that has been spawned.
class SpawnRecipes {
 public:
  SpawnRecipe& find_or_add(EntityStore& store, const Signature& signature);
  SpawnRecipe& find_or_add(std::vector<Component*> components);
  void forget_archetypes();

 private:
  SpawnRecipe& add(std::vector<Component*> components);

  std::vector<std::unique_ptr<SpawnRecipe>> recipes_;
};

}  // namespace vitrine::detail::inline ecs
