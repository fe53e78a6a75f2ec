// Goes through a recording in order. Every question about one is a function of such a walk.
#pragma once

#include <vitrine/snapshot.hpp>
#include <vitrine/status.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "console/history/missing_frames.hpp"
#include "game/recording/recording.hpp"
#include "game/reflect/enum_name.hpp"

namespace vitrine::diagnosis {

using SharedRecording = std::shared_ptr<const recording::Recording>;

// False for a pipe, which can be read only once, and so is left to the reader of snapshots.
[[nodiscard]] bool holds_recording(const std::string& path);

// Which frames to look at, and how to follow or end the work. Stopped, it fails with "cancelled".
struct Job {
  std::size_t first = 0;  // positions in Recording::frames(), both included
  std::size_t last = ~std::size_t{0};
  std::stop_token stop;
  std::function<void(std::size_t done, std::size_t total)> progress;  // after each frame
  // If given, it gets the frames that are missing up to where the work ended. Those after the
  // recording's end count unless `last` is given.
  MissingFrames* missing = nullptr;
};

// When something happened, and who did it.
struct Moment {
  std::size_t position = 0;         // in Recording::frames()
  std::uint64_t frame = 0;          // that frame's number
  std::optional<std::size_t> step;  // into FrameDetail::steps; none if it came before them all
  recording::StepKind kind = recording::StepKind::unknown;
  std::string system = "(unknown)";  // as recording::author() gives it
};

// Whether the frames show something coming about, or only that it had.
enum class Onset : std::uint8_t { seen, before_start, in_gap };
// What to tell the user; nothing for `seen`.
[[nodiscard]] std::string_view onset_text(Onset onset);

[[nodiscard]] Moment moment_of(const recording::Recording& recording, std::size_t position);
[[nodiscard]] Moment moment_of(const recording::Recording& recording, std::size_t position,
                               const recording::FrameDetail& detail, std::size_t step);

// Whether this is the first part of a frame, whose rest follows.
[[nodiscard]] bool is_continued(const recording::Recording& recording, std::size_t position);

// Whether what changed at this moment may have done so in the missing frames before it.
[[nodiscard]] bool spans_gap(const recording::Recording& recording, const Moment& when);

// Each of these may be left out, and returns whether to go on.
struct Visitor {
  // The state after each step that changed anything. A Moment with no step has the state that the
  // walk starts from, or the one that it finds after a gap.
  std::function<bool(const Moment&, const Snapshot&)> step;
  std::function<bool(const Moment&, const Snapshot&, const recording::FrameDetail&)> frame_end;
};

// Whether the state only stands for a World that was too large to record, and says so in a note.
[[nodiscard]] bool is_unrecorded(const Snapshot& state);

// Passes over damaged and unrecorded frames as over a gap.
Status walk(const SharedRecording& recording, const Job& job, const Visitor& visitor);

struct WholeFrame {
  std::size_t position = 0;
  Snapshot state;
};
// The end of the job's last frame that is not damaged.
Result<WholeFrame> last_whole_frame(const SharedRecording& recording, const Job& job = {});
Result<Snapshot> last_state(const SharedRecording& recording, const Job& job = {});

// The step of one frame since which `holds` has been true. No step if it was so before them all.
Result<Moment> find_cause(const SharedRecording& recording, std::size_t position,
                          const std::function<bool(const Snapshot&)>& holds);

}  // namespace vitrine::diagnosis
