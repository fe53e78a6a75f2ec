#include "cli/input_file.hpp"

#include <algorithm>

#include "cli/arguments.hpp"
#include "cli/terminal.hpp"
#include "console/formats/files.hpp"

namespace vitrine::cli {

InputFile::InputFile(std::string path, symbols::Programs programs)
    : path_(std::move(path)), programs_(std::move(programs)) {
  if (!diagnosis::holds_recording(path_)) return;
  const diagnosis::SharedRecording opened =
      programs_.with_fields(*require(recording::Recording::open(path_)));
  const auto tell_notes = [opened, path = path_](std::size_t told) {
    const std::vector<std::string> notes = opened->notes();
    for (; told < notes.size(); ++told) tell("note: " + path + ": " + notes[told]);
    return told;
  };
  // Damage comes to light only as frames are read, so it is told when the command is done.
  recording_ = {opened.get(),
                [tell_notes, told = tell_notes(0)](const auto*) { tell_notes(told); }};
  if (recording_->frames().empty()) throw Failure{path_ + ": it holds no whole frame"};
}

const diagnosis::SharedRecording& InputFile::recording() const {
  if (recording_) return recording_;
  require(formats::open_snapshot(path_));
  throw wrong_call(path_ + " is one snapshot, not a recording; 'vitrine record' makes one");
}

Snapshot InputFile::snapshot(std::optional<std::uint64_t> frame) const {
  if (recording_) {
    diagnosis::Job job;
    if (frame) job.first = job.last = position_of(*frame);
    return with_notes_told(require(last_state(recording_, job)));
  }
  Snapshot snapshot = require(formats::open_snapshot(path_));
  if (frame && *frame != snapshot.frame) {
    throw wrong_call(path_ + " is one snapshot, of frame " + std::to_string(snapshot.frame));
  }
  return programs_.with_fields(with_notes_told(std::move(snapshot)));
}

diagnosis::Job InputFile::job(const Options& options) const {
  diagnosis::Job job;
  if (options.from) job.first = position_of(*options.from);
  if (options.frame) job.last = position_of(*options.frame);
  if (job.first > job.last) throw wrong_call("--from comes after --frame");
  job.progress = [line = std::make_shared<StatusLine>()](std::size_t done, std::size_t total) {
    line->show("frame " + std::to_string(done) + " of " + std::to_string(total));
  };
  return job;
}

std::size_t InputFile::position_of(std::uint64_t frame) const {
  if (const std::optional<std::size_t> position = recording()->find_number(frame)) return *position;
  const std::span<const recording::FrameSummary> frames = recording_->frames();
  const auto [low, high] =
      std::ranges::minmax_element(frames, {}, &recording::FrameSummary::number);
  const bool in_gap = frame > low->number && frame < high->number;
  throw wrong_call(path_ + " has no frame " + std::to_string(frame) + "; it holds frames " +
                   std::to_string(low->number) + " to " + std::to_string(high->number) +
                   (in_gap ? ", with gaps" : ""));
}

}  // namespace vitrine::cli
