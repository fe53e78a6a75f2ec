#include "console/history/walk.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/file_io.hpp"
#include "base/file_names.hpp"
#include "base/paths.hpp"
#include "game/recording/player.hpp"

namespace vitrine::diagnosis {
namespace {

class Walker {
 public:
  Walker(const SharedRecording& recording, const Visitor& visitor)
      : recording_(*recording), player_(recording), scout_(recording), visitor_(visitor) {}

  [[nodiscard]] bool lacks_world(std::size_t position) {
    if (recording_.frames()[position].entities != 0) return false;
    const Result<Snapshot> state = scout_.frame(position);
    return state && is_unrecorded(*state);
  }

  // Whether to go on.
  Result<bool> visit_frame(std::size_t position, bool first) {
    const Result<recording::FrameDetail> detail = recording_.detail(position);
    if (!detail) return detail.error();
    if (visitor_.step) {
      Result<bool> go_on = visit_steps(position, first, *detail);
      if (!go_on || !*go_on) return go_on;
    }
    if (!visitor_.frame_end) return true;
    const Result<Snapshot> state = player_.frame(position);
    if (!state) return state.error();
    return visitor_.frame_end(moment_of(recording_, position), *state, *detail);
  }

 private:
  Result<bool> visit_steps(std::size_t position, bool first, const recording::FrameDetail& detail) {
    if (first || recording_.frames()[position].dropped_before != 0) {
      const Result<Snapshot> state = player_.before_frame(position);
      if (!state) return state.error();
      if (!is_unrecorded(*state) && !visitor_.step(moment_of(recording_, position), *state)) {
        return false;
      }
    }
    for (std::size_t step = 0; step < detail.steps.size(); ++step) {
      if (!detail.steps[step].changed) continue;
      const Result<Snapshot> state = player_.after_step(position, step);
      if (!state) return state.error();
      if (!visitor_.step(moment_of(recording_, position, detail, step), *state)) return false;
    }
    return true;
  }

  const recording::Recording& recording_;
  recording::Player player_;
  recording::Player scout_;  // It looks ahead, so that `player_` never has to go back.
  const Visitor& visitor_;
};

}  // namespace

bool holds_recording(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(detail::native_path(path), ignored)) return false;
  std::array<std::byte, 8> start{};
  Result<detail::InputFile> file = detail::InputFile::open(path);
  const Result<std::size_t> size = file ? file->read(start) : file.error();
  if (size && *size < start.size()) return detail::has_ending(path, ".vrec");
  return recording::has_recording_magic(start);
}

Moment moment_of(const recording::Recording& recording, std::size_t position) {
  return {position, recording.frames()[position].number};
}

Moment moment_of(const recording::Recording& recording, std::size_t position,
                 const recording::FrameDetail& detail, std::size_t step) {
  return {position, recording.frames()[position].number, step, detail.steps[step].kind,
          author(detail.steps[step])};
}

bool is_continued(const recording::Recording& recording, std::size_t position) {
  return recording.frames()[position].interrupted && position + 1 < recording.frames().size();
}

bool spans_gap(const recording::Recording& recording, const Moment& when) {
  return !when.step || (when.step == 0U && when.kind == recording::StepKind::unknown &&
                        recording.frames()[when.position].dropped_before != 0);
}

bool is_unrecorded(const Snapshot& state) {
  return state.tables.empty() && state.pools.empty() && !state.notes.empty();
}

Status walk(const SharedRecording& recording, const Job& job, const Visitor& visitor) {
  if (recording->frames().empty()) return {};
  const std::size_t end = std::min(job.last, recording->frames().size() - 1) + 1;
  Walker walker(recording, visitor);
  MissingFrames unwanted;
  MissingFrames& missing = job.missing != nullptr ? *job.missing : unwanted;
  bool afresh = true;
  for (std::size_t position = job.first; position < end; ++position) {
    if (job.stop.stop_requested()) return Error{"cancelled"};
    if (position != job.first) missing.add_gap_before(*recording, position);
    if (recording->known_damage_at(position) || walker.lacks_world(position)) {
      missing.add({recording->frames()[position].number, 1});
      afresh = true;
      continue;
    }
    const Result<bool> go_on = walker.visit_frame(position, std::exchange(afresh, false));
    if (!go_on) {
      if (!recording->damage_at(position)) return go_on.error();
      missing.add({recording->frames()[position].number, 1});
      afresh = true;
      continue;
    }
    if (!*go_on) return {};
    if (job.progress) job.progress(position + 1 - job.first, end - job.first);
  }
  if (job.last >= end) missing.add_loss(*recording);
  return {};
}

Result<WholeFrame> last_whole_frame(const SharedRecording& recording, const Job& job) {
  if (recording->frames().empty()) return Error{"the recording holds no whole frame"};
  recording::Player player(recording);
  for (std::size_t position = std::min(job.last, recording->frames().size() - 1);;) {
    Result<Snapshot> state = player.frame(position);
    if (state) return WholeFrame{position, std::move(*state)};
    const std::optional<recording::Damage> damage = recording->damage_at(position);
    if (!damage || damage->first <= job.first) return state.error();
    position = damage->first - 1;
  }
}

Result<Snapshot> last_state(const SharedRecording& recording, const Job& job) {
  Result<WholeFrame> last = last_whole_frame(recording, job);
  if (!last) return last.error();
  return std::move(last->state);
}

std::string_view onset_text(Onset onset) {
  if (onset == Onset::seen) return {};
  return onset == Onset::before_start
             ? "it was already so when the first frame began, so the cause lies earlier"
             : "it was already so after a gap, so the cause may lie in the missing frames";
}

Result<Moment> find_cause(const SharedRecording& recording, std::size_t position,
                          const std::function<bool(const Snapshot&)>& holds) {
  Moment cause = moment_of(*recording, position);
  bool held = false;
  const auto look = [&](const Moment& when, const Snapshot& state) {
    const bool now = holds(state);
    if (now && !held) cause = when;
    held = now;
    return true;
  };
  if (const Status done = walk(recording, {position, position}, {look}); !done) return done.error();
  return cause;
}

}  // namespace vitrine::diagnosis
