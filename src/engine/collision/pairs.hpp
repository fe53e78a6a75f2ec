// The broad phase: finds the pairs of bodies whose bounding balls touch.
#pragma once

#include "engine/collision/grid.hpp"

#include <vitrine/engine/collision.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace vitrine::collision {

// Two places in Grids.
struct Places {
  std::uint32_t first;
  std::uint32_t second;
};

// Which of the eight places from `begin` are partners of `first`: a bit each.
struct Partners {
  std::uint32_t first;
  std::uint32_t begin;
  std::uint32_t bits;
};

// The arrays only grow, and are longer than what is in use.
struct PairList {
  std::vector<Places> room;
  std::size_t count = 0;
  std::vector<Partners> partners;  // Not yet listed as pairs.
  bool cut_short = false;          // A body stopped looking, with places left to test.

  [[nodiscard]] std::span<const Places> pairs() const { return {room.data(), count}; }
};

struct PairSearch {
  const Grid& moving;
  const Grid& fixed;
  float widening = 1;  // A factor on the distance at which two bodies are a pair.
  BroadPhase broad_phase = BroadPhase::grid;
  InstructionSet instruction_set = InstructionSet::baseline;
};

// A body stops looking once it has about this many. Otherwise 100,000 bodies spawned on one spot
// would make five billion pairs.
inline constexpr int most_partners_in_level = 256;
// Among larger moving bodies, those of one level may have this many together, if that is more.
inline constexpr std::uint32_t most_pairs_across_levels = 1 << 22;

// The pairs of each moving body in one block: with moving bodies at later places, and with fixed
// ones. Their order does not depend on the method or the instruction set.
void find_pairs(const PairSearch& search, std::uint32_t block, PairList& with_moving,
                PairList& with_fixed);

}  // namespace vitrine::collision
