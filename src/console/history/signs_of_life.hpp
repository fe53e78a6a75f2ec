// Whether a game still has a use for some old entities. A leaked one lies still or drifts on in one
// direction for ever. One that is meant to be there is steered about, or has a timer that has yet
// to run out.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "console/history/walk.hpp"

namespace vitrine::diagnosis {

struct Cohort {
  std::vector<Entity> entities;  // a few of one kind
  std::size_t first = 0;         // the position from which to watch them
};

// For each cohort, a clause such as "their Fuse.seconds is still running out"; or nothing. It
// watches up to `job.last`.
Result<std::vector<std::string>> signs_of_life(const SharedRecording& recording,
                                               std::span<const Cohort> cohorts, Job job);

}  // namespace vitrine::diagnosis
