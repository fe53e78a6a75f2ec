// The two scenes: the study's, which grows until it is too slow, and an arena that starts full.
#pragma once

#include "counters.hpp"
#include "simulation.hpp"

#include <optional>
#include <random>

namespace study {

// One attempt a frame, on the edge of the view grown by 100.
class Spawner {
 public:
  explicit Spawner(unsigned seed) : random_(seed) {}
  // False if a body's box holds the point.
  bool attempt(Simulation& simulation);

 private:
  std::mt19937 random_;
  bool horizontal_ = false;
};

// The area for each of the published 6,713 bodies, within the rectangle that they spawn on.
inline constexpr double published_area_per_body = 2120.0 * 1280 / 6713;

struct ArenaOptions {
  std::size_t bodies = 0;  // With the player.
  double area_per_body = published_area_per_body;
  // Sizes from a quarter to twice the usual, with about the same mean area. One in four is a
  // turned rectangle, and one in a thousand a static wall of 512 x 32.
  bool mixed = false;
  unsigned seed = 1;
};

[[nodiscard]] Vec2 arena_size(const ArenaOptions& options);
// Evenly at random, and so in no order that favours the cache.
void fill_arena(Simulation& simulation, const ArenaOptions& options);

struct FrameCost {
  double frame_ms = 0;
  double physics_ms = 0;
  double physics_cpu_ms = 0;  // Of the calling thread, which leaves out other programs' turns.
  std::optional<std::uint64_t> l1_loads;
  std::optional<std::uint64_t> l1_misses;
};

class FrameMeter {
 public:
  FrameCost run_frame(Simulation& simulation);

 private:
  Counter loads_{Counter::Event::l1_loads};
  Counter misses_{Counter::Event::l1_misses};
};

}  // namespace study
