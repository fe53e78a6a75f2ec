// Runs consecutive systems over one cache-sized slice of a chunk before going on to the next, so
// that a large World crosses the memory bus once rather than once for each system. Each of them
// touches only the row that it is given, so the outcome is that of running them one after another,
// and threads can take different slices without waiting for each other between systems.
#pragma once

#include "game/ecs/schedule/bound_system.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace vitrine::detail::inline ecs {

class FusedSystems {
 public:
  explicit FusedSystems(std::vector<BoundSystem*> systems) : systems_(std::move(systems)) {}

  // False where the rows are too few, or too scattered, for it to pay.
  [[nodiscard]] bool worthwhile();
  void run(WorldState& world, std::int64_t frame_start_ns);

 private:
  struct Piece {
    const Chunk* chunk;
    std::size_t system;
    void* const* run;
  };
  // Some rows of one chunk, and the pieces that cover that chunk.
  struct Slice {
    std::size_t first_piece;
    std::size_t end_piece;
    std::uint32_t first_row;
    std::uint32_t rows;
  };

  void gather_pieces();
  void cut_slices();
  void run_slices(std::span<const Slice> slices, std::span<double> sampled_ns) const;
  void share_out_time(unsigned thread, std::int64_t start_ns, std::int64_t end_ns,
                      std::span<const double> sampled_ns);

  std::vector<BoundSystem*> systems_;
  std::uint64_t revision_ = 0;
  std::vector<Piece> pieces_;
  std::vector<Slice> slices_;
  std::vector<double> sampled_ns_;  // For each task, for each system.
};

}  // namespace vitrine::detail::inline ecs
