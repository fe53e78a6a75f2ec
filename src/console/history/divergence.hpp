// Finds where two recordings of what should be the same run part. To compare two frames, give
// analysis::diff() the Snapshots of a recording::Player.
#pragma once

#include <cstddef>
#include <optional>

#include "console/history/walk.hpp"
#include "console/query/diff.hpp"

namespace vitrine::diagnosis {

struct Parting {
  // In the first recording. Its system is unknown if they differed before the frame began.
  Moment when;
  std::size_t other_position = 0;  // of the same frame in the second
  Entity entity;                   // none for a resource
  // From the first recording to the second. With no field, only one of them has the entity.
  analysis::Change change;
  Onset onset = Onset::seen;
};

struct Divergence {
  std::size_t frames_compared = 0;  // up to the parting; 0 if they have no frame in common
  std::optional<Parting> parting;
  // What each lacks, up to the parting.
  MissingFrames missing_in_first;
  MissingFrames missing_in_second;

  // "frames 7 to 9 are missing from the first", and so on; nothing if none are.
  [[nodiscard]] std::string missing_text() const;
};

// Frames pair up by number, and those that only one recording has are passed over. The job's
// positions are those of `first`.
Result<Divergence> find_divergence(const SharedRecording& first, const SharedRecording& second,
                                   const analysis::DiffOptions& options = {}, const Job& job = {});

}  // namespace vitrine::diagnosis
