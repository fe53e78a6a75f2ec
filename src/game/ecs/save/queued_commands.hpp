// The commands that were waiting when a snapshot was taken inside a loop or a system. They take
// effect as soon as it has been restored. Their values are in pools of their own, and the rest is
// an attachment: see docs/snapshot-format.md.
#pragma once

#include "game/ecs/world_state.hpp"
#include "game/snapshot/codec.hpp"

#include <vitrine/schema.hpp>

#include <string>
#include <vector>

namespace vitrine::detail::inline ecs {

inline constexpr std::string_view queued_attachment = "vitrine.queued";
inline constexpr std::string_view queued_pool_prefix = "(queued ";

[[nodiscard]] inline bool is_queued_pool(const SchemaComponent& stored) {
  return stored.role == Role::event && stored.name.starts_with(queued_pool_prefix);
}

// Calls visit(component, value) for each of its components. The value is null if it has none.
template <class F>
void for_each_part(const Command& command, F visit) {
  std::size_t at = 0;
  for (Component* component : components_of(command))
    visit(*component, carries_values(command.kind) ? command.values[at++] : nullptr);
}

struct StoredQueue {
  static constexpr bool varints = false;  // It is its own layout.
  static constexpr ComponentIndex none = ~ComponentIndex{0};

  struct Part {
    ComponentIndex component = none;
    std::string unsaved;         // The name of one that the schema lacks.
    ComponentIndex pool = none;  // Its value is the next of this pool, or else a default one.
  };
  struct Entry {
    Command::Kind kind{};
    Entity entity;
    Entity target;
    std::uint64_t position = 0;
    std::vector<Entity> promised;
    std::vector<Part> parts;
  };

  std::string obstacle;  // What could not be stored, if anything.
  std::vector<Entry> entries;
};

}  // namespace vitrine::detail::inline ecs
