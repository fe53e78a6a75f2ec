#include "game/snapshot/progress.hpp"

#include <algorithm>
#include <cmath>

#include "game/snapshot/codec.hpp"

namespace vitrine::detail {
namespace {

constexpr std::uint64_t progress_version = 1;

struct ProgressLayout {
  static constexpr bool varints = false;

  static void describe(auto& io, double& seconds) {
    io.fixed(seconds);
    io.require(std::isfinite(seconds));
  }
  static void describe(auto& io, Progress::Change& change) {
    io.fixed(change);
    io.require(change <= Progress::Change::removed);
  }
  static void describe(auto& io, Progress::Use& use) {
    io.fixed(use);
    io.require(use <= Progress::Use::edits);
  }
  static void describe(auto& io, Progress::Clocks& clocks) {
    io(clocks.systems, clocks.elapsed, clocks.phases);
  }
  static void describe(auto& io, Progress& progress) {
    io(progress.shows_unsaved, progress.schedules, progress.events, progress.filters,
       progress.unsettled, progress.blanks);
  }
};

// It is left out when it says nothing.
bool has_tail(const Progress& progress) {
  return !progress.inline_readers.empty() || progress.is_within_frame() || !progress.input.empty();
}

void describe_tail(auto io, auto& progress) {
  io(progress.inline_readers);
  for (auto& clocks : progress.schedules) {
    io(clocks.place);
    io.require(clocks.place.delta >= 0);
  }
}

}  // namespace

bool Progress::is_within_frame() const {
  return std::ranges::any_of(schedules, [](auto& clocks) { return !clocks.place.phase.empty(); });
}

void encode_progress(const Progress& progress, ByteSink& sink) {
  ByteWriter<ProgressLayout>{sink}(progress_version, progress);
  if (has_tail(progress)) describe_tail(ByteWriter<ProgressLayout>{sink}, progress);
  if (!progress.input.empty()) sink.text(progress.input);
}

std::optional<std::size_t> find_progress(const Snapshot& snapshot) {
  for (std::size_t at = 0; at < snapshot.attachments.size(); ++at) {
    if (snapshot.attachments[at].name == progress_attachment) return at;
  }
  return std::nullopt;
}

Result<std::optional<Progress>> read_progress(const Snapshot& snapshot) {
  const std::optional<std::size_t> stored = find_progress(snapshot);
  if (!stored) return std::optional<Progress>{};
  ByteCursor cursor{snapshot.attachments[*stored].bytes};
  if (cursor.fixed<std::uint64_t>() > progress_version)
    return Error{"the snapshot was saved by a newer version of Vitrine"};
  std::optional<Progress> progress{std::in_place};
  ByteReader<ProgressLayout>{cursor}(*progress);
  if (cursor.remaining() != 0) describe_tail(ByteReader<ProgressLayout>{cursor}, *progress);
  if (cursor.ok() && cursor.remaining() != 0) progress->input = cursor.text();
  if (!cursor.ok() || cursor.remaining() != 0)
    return Error{"the snapshot's record of clocks and readers is damaged"};
  return progress;
}

}  // namespace vitrine::detail
