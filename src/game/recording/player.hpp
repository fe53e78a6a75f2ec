#pragma once

#include "game/recording/recording.hpp"

#include <vitrine/snapshot.hpp>

#include <cstddef>
#include <memory>

namespace vitrine::recording {

// Gives the values of a Recording at any frame or step, as checked Snapshots that are safe to keep.
// Going forward costs only what changed, and columns that did not change keep their address. Going
// back starts again from a key frame. One thread uses a Player.
class Player {
 public:
  explicit Player(std::shared_ptr<const Recording> recording);
  Player(Player&&) noexcept;
  Player& operator=(Player&&) noexcept;
  ~Player();

  // At the end of the frame.
  Result<Snapshot> frame(std::size_t position);
  // After FrameDetail::steps[step]. The state before a step is the one after the step before it, or
  // the end of the frame before.
  Result<Snapshot> after_step(std::size_t position, std::size_t step);
  // Before the frame's first step. It differs from the end of the frame before only across a gap,
  // and is the one way to see what the first frame of a recording changed.
  Result<Snapshot> before_frame(std::size_t position);

 private:
  class Cursor;
  std::unique_ptr<Cursor> cursor_;
};

}  // namespace vitrine::recording
