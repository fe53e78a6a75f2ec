// The commands that were waiting when a snapshot was taken inside a loop or a system. They take
// effect as soon as it has been restored. docs/snapshot-format.md describes their attachment.
#pragma once

#include "game/ecs/save/saved_slots.hpp"
#include "game/ecs/world_state.hpp"

#include <vitrine/snapshot.hpp>

namespace vitrine::detail::inline ecs {

inline constexpr std::string_view queued_attachment = "vitrine.queued";

// For a save, it fails if a command cannot be stored. For a rollback, the restore then does.
Status attach_queued(WorldState& world, Snapshot& snapshot, bool for_save);

// These two find all that could go wrong in apply_queued, and change nothing. The first gives the
// handles that the commands will bring to life, in order.
Result<std::vector<Entity>> check_queued(WorldState& world, const Snapshot& snapshot);
Status check_promised(std::span<const Entity> promised, const SavedSlots& slots);
Status apply_queued(WorldState& world, const Attachment& queued);

}  // namespace vitrine::detail::inline ecs
