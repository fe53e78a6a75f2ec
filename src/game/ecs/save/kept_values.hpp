// What a World keeps beside a snapshot so that it can roll back to it: which of its types need more
// than a load gives them, and live copies of the values that need those. They are the game's own
// objects, so only the game's thread may drop them, and before the World ends.
#pragma once

#include "game/ecs/world_state.hpp"
#include "game/snapshot/comeback.hpp"
#include "game/snapshot/object_copies.hpp"
#include "game/value/arrangement.hpp"

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace vitrine::detail::inline ecs {

struct KeptValues {
  struct Column {
    Component* component;
    std::unique_ptr<ObjectCopies> copies;    // In the snapshot's order; null if none are needed.
    std::uint64_t owners = 0;                // hash_owner() of each
    std::unique_ptr<ObjectCopies> queued{};  // Of the values that commands hold, in their order.
  };

  [[nodiscard]] const Column* find(const Component& component) const;
  // Once the World's values are back.
  void order_tables(const WorldState& world) const;

  std::vector<Column> columns;
  std::vector<std::pair<const Component*, value::Arrangement>> arrangements;
};

// Null for a World whose types are all saved and come back from their records.
[[nodiscard]] std::shared_ptr<const KeptValues> keep_values(WorldState& world);

[[nodiscard]] std::uint64_t hash_owner(std::uint64_t hash, Entity entity, Entity target);

[[nodiscard]] Comeback comeback_of(Component& component);
// Why a rollback must not bring back old handles and pointers of this component; or nothing.
[[nodiscard]] std::string_view why_left_alone(Component& component);

}  // namespace vitrine::detail::inline ecs
