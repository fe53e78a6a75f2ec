// The snapshots that VECS games send, and that their own console saves (docs/vecs-games.md).
#pragma once

#include <vitrine/snapshot.hpp>
#include <vitrine/status.hpp>

#include <string_view>
#include <vector>

#include "console/formats/vecs_table.hpp"

namespace vitrine::formats {

struct VecsSnapshot {
  Snapshot snapshot;
  std::vector<VecsLayout> layouts;  // of each table, for reading the values of watched entities
  double gather_ms = 0;             // by the game's own timestamps; 0 without them
};

// Goes by the first keys, so it is also true of a file that is broken further on.
[[nodiscard]] bool looks_like_vecs_snapshot(std::string_view text);

// An entity has the bits of its handle. What was odd about the text is in Snapshot::notes. An error
// gives the byte offset, and what was expected there.
Result<VecsSnapshot> read_vecs_snapshot(std::string_view text);

}  // namespace vitrine::formats
