// A moment of a recording, and the ways to read one.
#pragma once

#include <QString>
#include <optional>
#include <string>

#include "console/history/walk.hpp"
#include "console/symbols/programs.hpp"
#include "console/ui/models/indexed_snapshot.hpp"
#include "game/recording/player.hpp"
#include "game/wire/reports.hpp"

namespace vitrine::app {

using diagnosis::SharedRecording;

struct Instant {
  static constexpr std::size_t last_step = ~std::size_t{0};

  SharedRecording recording;
  std::size_t position = 0;
  std::optional<std::size_t> step;  // The state after it; with none, at the frame's end.

  [[nodiscard]] const recording::FrameSummary& frame() const {
    return recording->frames()[position];
  }
};

struct Past {
  Instant at;  // Its step is one of `detail`.
  recording::FrameDetail detail;

  [[nodiscard]] QString text() const;  // "frame 421, after drink"
  [[nodiscard]] bool had_logged(const wire::LogLine& line) const;
};

// The values of a file, or of a recording at one moment.
struct Replay {
  IndexedSnapshot snapshot;
  std::optional<Past> past;
};

// Call these in a Job. `player` is of the same recording; a step past the last means the last.
Result<Replay> replay(recording::Player& player, Instant at);
// A snapshot, or a recording at its last frame.
Result<Replay> open_snapshot_or_recording(const std::string& path,
                                          const symbols::Programs& programs);

}  // namespace vitrine::app
