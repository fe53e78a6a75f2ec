#pragma once

#include "game/probe/rollback_hints.hpp"
#include "game/recording/ring.hpp"

#include <array>
#include <chrono>
#include <cstdint>
#include <deque>

namespace vitrine::probing {

// The Keepsakes of the frames in a ring, which a rewind needs. They take up to half of the ring's
// memory from it, and beyond that the oldest go. Only for the game's thread.
class FrameKeepsakes {
 public:
  FrameKeepsakes(RollbackHints& world, recording::Ring& ring, std::size_t memory)
      : world_(world), ring_(ring), memory_(memory) {}

  // Of the World as it is now, at the end of the frame with this serial.
  void add(std::uint64_t serial, std::uint64_t number);
  // Fails if that frame had one, and it has gone.
  Result<Keepsake> find(std::uint64_t serial) const;
  void clear();

 private:
  struct Frame {
    std::uint64_t serial;
    std::uint64_t number;
    Keepsake keepsake;
  };

  [[nodiscard]] Keepsake take();
  void drop_oldest();

  RollbackHints& world_;
  recording::Ring& ring_;
  const std::size_t memory_;
  std::deque<Frame> frames_;
  std::size_t bytes_ = 0;
  std::uint64_t first_dropped_ = 0;  // Serials from here to `last_dropped_` had one; 0 for none.
  std::uint64_t last_dropped_ = 0;

  // What the last few that were weighed owned, beyond what they counted.
  std::array<std::size_t, 5> uncounted_{};
  std::size_t weighings_ = 0;
  std::size_t frames_to_weighing_ = 0;
  std::chrono::steady_clock::time_point next_weighing_;
};

}  // namespace vitrine::probing
