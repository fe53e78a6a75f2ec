// Finds the first frame in which a query matches.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "console/history/walk.hpp"

namespace vitrine::diagnosis {

struct SearchOptions {
  // Also look after each system, for a match that is gone by the end of its frame.
  bool within_frames = false;
};

struct Match {
  Moment when;            // Its step is the one that made `entity` match.
  Entity entity;          // the first that matches
  std::size_t count = 0;  // of all that do
  Snapshot state;         // in which they do: the frame's end, or with within_frames the step's
  Onset onset = Onset::seen;
};

// Gives nothing if no frame that it could look at matches. The query may name whatever the job's
// last frame knows; a wrong one fails with QueryError::describe().
Result<std::optional<Match>> first_match(const SharedRecording& recording, std::string_view query,
                                         const SearchOptions& options = {}, const Job& job = {});

// Whether a later rewind or restore went back to before the end of this frame.
[[nodiscard]] bool is_undone(const recording::Recording& recording, std::size_t position);

// For a query that no frame ends with a match of: one that a later system has repaired.
Result<std::optional<Match>> first_passing_match(const SharedRecording& recording,
                                                 std::string_view query, const Job& job = {});

}  // namespace vitrine::diagnosis
