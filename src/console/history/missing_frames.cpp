#include "console/history/missing_frames.hpp"

#include <algorithm>

#include "base/text/text.hpp"
#include "console/history/wording.hpp"

namespace vitrine::diagnosis {
namespace {

constexpr std::size_t most_runs_named = 3;

// The rest of an interrupted frame has the same number.
std::uint64_t number_after(const recording::FrameSummary& frame) {
  return frame.number + (frame.interrupted ? 0 : 1);
}

}  // namespace

void MissingFrames::add(Run run) {
  if (run.count == 0) return;
  if (runs_.empty() || runs_.back().first + runs_.back().count != run.first) {
    return runs_.push_back(run);
  }
  runs_.back().count += run.count;
}

void MissingFrames::add_gap_before(const recording::Recording& recording, std::size_t position) {
  if (position == 0) return;
  const auto frames = recording.frames();
  add({number_after(frames[position - 1]), frames[position].dropped_before});
}

void MissingFrames::add_loss(const recording::Recording& recording) {
  if (recording.frames().empty()) return;
  const recording::FrameSummary& last = recording.frames().back();
  const std::uint64_t next = number_after(last);
  recording::Loss loss = recording.loss().value_or(recording::Loss{});
  // A signal leaves no time to record the frame that it strikes in. A crash with a cause does.
  if (const auto& crash = recording.crash();
      crash && crash->frame + 1 >= next && (!last.interrupted || crash->cause.empty())) {
    loss.frames = std::max(loss.frames, crash->frame + 2 - next);
  }
  add({next, loss.frames});
  if (loss.at_least) open_ended_ = next + loss.frames;
}

MissingFrames MissingFrames::of(const recording::Recording& recording) {
  MissingFrames missing;
  for (std::size_t position = 0; position < recording.frames().size(); ++position) {
    missing.add_gap_before(recording, position);
  }
  missing.add_loss(recording);
  return missing;
}

std::uint64_t MissingFrames::count() const {
  std::uint64_t sum = 0;
  for (const Run& run : runs_) sum += run.count;
  return sum;
}

std::string MissingFrames::text() const {
  if (runs_.empty()) {
    return open_ended_ ? "any frames from " + std::to_string(*open_ended_) + " on are missing" : "";
  }
  if (count() == 1 && !open_ended_) return "frame " + std::to_string(first()) + " is missing";
  std::vector<std::string> parts;
  std::uint64_t others = count();
  for (const Run& run : std::span(runs_).first(std::min(runs_.size(), most_runs_named))) {
    parts.push_back(std::to_string(run.first) +
                    (run.count == 1 ? "" : " to " + std::to_string(run.first + run.count - 1)));
    others -= run.count;
  }
  if (others != 0) parts.push_back(text::count_text(others) + " more");
  if (open_ended_) parts.push_back("any from " + std::to_string(*open_ended_) + " on");
  return "frames " + listed(parts) + " are missing";
}

}  // namespace vitrine::diagnosis
