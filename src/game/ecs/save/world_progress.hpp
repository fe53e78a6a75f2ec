// Takes the clocks, event readers and change filters of a World into a snapshot, and back.
#pragma once

#include "game/ecs/save/save_reader.hpp"
#include "game/snapshot/progress.hpp"

namespace vitrine::detail::inline ecs {

[[nodiscard]] Progress save_progress(WorldState& world, bool shows_unsaved);

// After the entities and events. `progress` is null for a snapshot of release 1.0 or another ECS.
void restore_progress(WorldState& world, const Snapshot& snapshot, const SaveReader& reader,
                      const Progress* progress, bool may_repeat_startup);
// Of the events that a rollback has replaced although they are not saved. Observers may add to
// those, so this comes before they run.
void restore_unsaved_readers(WorldState& world, const SaveReader& reader, const Progress* progress);

}  // namespace vitrine::detail::inline ecs
