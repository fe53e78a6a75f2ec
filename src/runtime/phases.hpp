#pragma once

#include <vitrine/schedule.hpp>

namespace vitrine::runtime {

// Adds the engine's phases to the usual ones. Neighbouring phases with the same step take turns, so
// each step of "fixed_update" is followed by one of "physics".
inline void add_phases(Schedule& schedule, double step = 1.0 / 60) {
  schedule.add_phase("input", {.after = "startup"});
  schedule.add_phase("fixed_update", {.step = step});
  schedule.add_phase("physics", {.after = "fixed_update", .step = step});
  schedule.add_phase("render");
  schedule.add_phase("sound");
}

}  // namespace vitrine::runtime
