#pragma once

#include "game/probe/armed_breakpoint.hpp"
#include "game/probe/column_copier.hpp"
#include "game/probe/crash_recorder.hpp"
#include "game/probe/frame_keepsakes.hpp"
#include "game/probe/program_note.hpp"
#include "game/probe/recorder.hpp"
#include "game/wire/messages.hpp"
#include "game/wire/socket.hpp"

#include <vitrine/probe.hpp>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine::probing {

using recording::StepKind;

// Follows the game from step to step, on the game's thread. It copies the state after each, hands
// the frames to the Recorder, and looks for breakpoints.
class Tracer {
 public:
  struct Hit {
    wire::BreakpointHit report;
    bool trap = false;
  };

  // `hints` may be null. `name` is what snapshots are called. See CrashRecorder for `last_steps`.
  // Unless a console `may_rewind`, nothing is kept for that.
  Tracer(Source& source, WriteHints* hints, Recorder& recorder, RecorderOptions options,
         bool may_rewind, std::string name, std::function<void()> last_steps);
  // Afterwards the Source is not touched again.
  void close();

  // What the console asks, on top of the game's own options.
  void configure(const wire::Record& wishes);
  void set_breakpoints(std::vector<wire::Breakpoint> breakpoints, std::uint32_t version);
  // Of the copies that detail needed, unless it is still on.
  void release_memory();
  [[nodiscard]] bool wants_frames() const { return recording_ || wants_steps(); }
  [[nodiscard]] bool wants_steps() const { return detailed_ || crash_.has_value(); }

  [[nodiscard]] bool records() const { return recording_; }
  [[nodiscard]] bool records_for_console() const { return wishes_.on; }

  void set_frames(std::uint64_t counted) { counted_frames_ = counted; }
  // Ends the stretch before a step. The game may be paused between this and begin_step().
  void prepare_step(StepKind kind);
  void begin_step(StepKind kind, std::string_view name);
  void end_step(StepKind kind);
  void end_frame();
  // Records the steps so far, so that the console can show them while the game stands at a hit.
  void interrupt_frame();
  // The same for a frame that may never be finished, whatever the recorder's state.
  void record_frame_so_far();
  // Only a World can say whether it is whole at a moment that the game has not chosen.
  [[nodiscard]] bool look_within_frame(const std::function<void()>& look) {
    return hints_ != nullptr && hints_->look_if_whole(look);
  }
  [[nodiscard]] bool has_changed_since_frame();
  // The innermost open system or scope, if steps are followed.
  [[nodiscard]] std::string_view running_step() const;
  void name_culprit(std::string_view system);
  // Takes a pause out of the frame's time.
  void skip_time(wire::Clock::duration pause);
  [[nodiscard]] bool has_hits() const { return !hits_.empty(); }
  [[nodiscard]] std::vector<Hit> take_hits() { return std::exchange(hits_, {}); }

  // At the end of a frame. It gives what did not come back, or nothing.
  Result<std::string> rewind(std::uint64_t serial);

 private:
  // What may have changed since the last look.
  enum class Reach : std::uint8_t { anything, between_systems, system_writes };

  [[nodiscard]] std::uint64_t frame() { return source_.frame().value_or(counted_frames_); }
  [[nodiscard]] Snapshot take_snapshot();
  [[nodiscard]] Snapshot take_start();
  [[nodiscard]] recording::Capture capture(Reach reach);
  // Gives the step that is open the changes since the last look.
  void settle(Reach reach, bool ends_frame = false);
  void look_for_hits(const recording::Capture& capture, const recording::Step& step,
                     bool ends_frame);
  void keep(recording::Step step, recording::Capture capture, std::size_t bytes);
  void submit_frame();
  void begin_frame();
  void apply_settings();
  void name_running_step();
  void forget_abandoned_systems();

  Source& source_;
  WriteHints* const hints_;
  Recorder& recorder_;
  const RecorderOptions options_;
  const std::string name_;
  ProgramNote program_;
  std::optional<CrashRecorder> crash_;
  std::optional<FrameKeepsakes> keepsakes_;
  wire::Record wishes_;
  std::vector<ArmedBreakpoint> breakpoints_;
  bool recording_ = false;
  bool detailed_ = false;

  recording::LiveState state_;        // kept only while detailed
  std::optional<Snapshot> last_end_;  // kept only while not; the recorder holds it anyway
  ColumnCopier copier_;
  std::vector<recording::Step> open_steps_;
  std::vector<Hit> hits_;
  bool hints_hold_ = false;  // Only the scheduler has had control since the last look.

  recording::CapturedFrame frame_;
  bool dropping_ = false;  // The recorder is behind, so only the end of this frame is kept.
  bool behind_ = false;    // The recorder has missed changes, whose authors are unknown.
  std::uint64_t counted_frames_ = 0;
  std::uint64_t extra_frames_ = 0;  // rewinds and interruptions
  wire::Clock::time_point frame_began_;
  wire::Clock::time_point stretch_began_;
};

}  // namespace vitrine::probing
