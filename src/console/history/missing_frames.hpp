// The frames that a question about a recording could not look at. While there are any, "never" and
// "none" are no answers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "game/recording/recording.hpp"

namespace vitrine::diagnosis {

class MissingFrames {
 public:
  struct Run {
    std::uint64_t first = 0;  // a frame's number
    std::uint64_t count = 0;
  };

  void add(Run run);
  // Each does nothing if there is none.
  void add_gap_before(const recording::Recording& recording, std::size_t position);
  void add_loss(const recording::Recording& recording);
  // All that the recording is known to lack, without reading its values.
  [[nodiscard]] static MissingFrames of(const recording::Recording& recording);

  explicit operator bool() const { return !runs_.empty() || open_ended_; }
  // At least this many.
  [[nodiscard]] std::uint64_t count() const;
  // The number of the first. There must be one.
  [[nodiscard]] std::uint64_t first() const {
    return runs_.empty() ? *open_ended_ : runs_[0].first;
  }
  // "frames 7 to 37, 40, and any from 52 on are missing"
  [[nodiscard]] std::string text() const;

 private:
  std::vector<Run> runs_;
  std::optional<std::uint64_t> open_ended_;  // The game may have played this frame, and more.
};

}  // namespace vitrine::diagnosis
