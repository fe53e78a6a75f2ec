#include "console/ui/models/past.hpp"

#include <algorithm>

#include "console/formats/files.hpp"
#include "console/ui/jobs.hpp"
#include "console/ui/text.hpp"

namespace vitrine::app {

QString Past::text() const {
  const QString frame = "frame " + count_text(at.frame().number);
  return at.step ? frame + ", after " + printable_text(author(detail.steps[*at.step])) : frame;
}

bool Past::had_logged(const wire::LogLine& line) const {
  const std::int64_t now = at.step ? detail.steps[*at.step].ended_unix_us : detail.ended_unix_us;
  return now == 0 || line.unix_time_us <= now;
}

Result<Replay> replay(recording::Player& player, Instant at) {
  const auto start = hub::Clock::now();
  Result<recording::FrameDetail> detail = at.recording->detail(at.position);
  if (!detail) return detail.error();
  if (!at.frame().detailed || detail->steps.empty()) at.step.reset();
  if (at.step) at.step = std::min(*at.step, detail->steps.size() - 1);
  Result<Snapshot> state =
      at.step ? player.after_step(at.position, *at.step) : player.frame(at.position);
  if (!state) return state.error();
  Replay found{index_snapshot(std::move(*state)), Past{std::move(at), std::move(*detail)}};
  found.snapshot.read_seconds = seconds_since(start) - found.snapshot.index_seconds;
  return found;
}

Result<Replay> open_snapshot_or_recording(const std::string& path,
                                          const symbols::Programs& programs) {
  if (diagnosis::holds_recording(path)) {
    Result<SharedRecording> opened = recording::Recording::open(path);
    if (!opened) return opened.error();
    const SharedRecording frames = freed_in_background(programs.with_fields(**opened));
    if (frames->frames().empty()) return Error{path + ": the recording holds no whole frame"};
    const Result<diagnosis::WholeFrame> last = diagnosis::last_whole_frame(frames);
    if (!last) return last.error();
    recording::Player player(frames);
    return replay(player, {frames, last->position});
  }
  const auto start = hub::Clock::now();
  Result<Snapshot> snapshot = formats::open_snapshot(path);
  if (!snapshot) return snapshot.error();
  Replay found{index_snapshot(programs.with_fields(std::move(*snapshot)))};
  found.snapshot.read_seconds = seconds_since(start) - found.snapshot.index_seconds;
  return found;
}

}  // namespace vitrine::app
