// The broad phase: finds the pairs of bodies whose bounding balls touch.
#pragma once

#include "collision/grid.hpp"

#include <vitrine/engine/collision.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace vitrine::collision {

// Places in a Grid. The arrays only grow, and are longer than `count`, so that a whole vector can
// be stored at the end.
struct PairList {
  std::vector<std::uint32_t> first;
  std::vector<std::uint32_t> second;
  std::size_t count = 0;
};

struct PairSearch {
  const Grid& moving;
  const Grid& fixed;
  float widening = 1;  // A factor on the distance at which two bodies are a pair.
  BroadPhase broad_phase = BroadPhase::grid;
  InstructionSet instruction_set = InstructionSet::baseline;
};

// Without a limit, 100,000 bodies spawned on one spot would make five billion pairs.
inline constexpr std::size_t most_partners_in_level = 256;

// The pairs of each moving body in one block: with moving bodies at later places, and with fixed
// ones. Their order does not depend on the method or the instruction set.
void find_pairs(const PairSearch& search, std::uint32_t block, PairList& with_moving,
                PairList& with_fixed);

}  // namespace vitrine::collision
