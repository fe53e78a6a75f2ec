#pragma once

#include "game/recording/frame.hpp"
#include "game/recording/record.hpp"

#include <optional>
#include <vector>

namespace vitrine::recording {

// How a recording ends, after its last frame.
struct Closing {
  std::optional<Loss> loss;
  std::optional<Crash> crash;

  // For a game that had come to the frame with the serial `played`.
  [[nodiscard]] static Closing after(std::uint64_t recorded, std::uint64_t played, bool at_least);
  // With a loss there is no end record, so that every reader says that the recording is cut off.
  [[nodiscard]] std::vector<Record> records() const;
};

}  // namespace vitrine::recording
