#pragma once

#include <vitrine/schedule.hpp>

namespace vitrine::runtime {

// Adds the engine's phases to the usual ones. Neighbouring phases with the same step take turns, so
// each step of "fixed_update" is followed by one of "physics".
inline void add_phases(Schedule& schedule, double step = 1.0 / 60) {
  schedule.add_phase("input", {.after = "startup"});
  // The Engine limits a frame's time instead, so that its Clock and the steps agree.
  constexpr int no_limit = 1 << 30;
  schedule.add_phase("fixed_update", {.step = step, .max_steps = no_limit});
  schedule.add_phase("physics", {.after = "fixed_update", .step = step, .max_steps = no_limit});
  schedule.add_phase("render");
  schedule.add_phase("draw");
  schedule.add_phase("sound");
}

}  // namespace vitrine::runtime
