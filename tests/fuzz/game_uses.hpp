// Does with a snapshot what a game does with a save.
#pragma once

#include <vitrine/snapshot.hpp>

#include <vector>

namespace vitrine::fuzz {

// Restores and merges it into Worlds that are in use, plays on, and validates them.
void load_into_game(const Snapshot& snapshot);

// Snapshots of that game's World, from its start on.
[[nodiscard]] std::vector<Snapshot> game_snapshots();
[[nodiscard]] Snapshot snapshot_with_queued_changes();
// Of shared objects, which go on in a pool of their own.
[[nodiscard]] Snapshot snapshot_with_long_chain();

}  // namespace vitrine::fuzz
