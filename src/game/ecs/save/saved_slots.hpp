#pragma once

#include <vitrine/snapshot.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace vitrine::detail::inline ecs {

// Which entity slots a snapshot uses, and which it has free.
struct SavedSlots {
  std::uint32_t count = 0;
  std::vector<Entity> free;
  std::vector<Entity> retired;
};

// From the snapshot's attachment. Where another program made it, the gaps between its entities are
// the free slots. Unless `trusted`, checks that each slot is used once, and that pools name only
// entities that exist.
Result<SavedSlots> read_slots(const Snapshot& snapshot, bool trusted);

}  // namespace vitrine::detail::inline ecs
