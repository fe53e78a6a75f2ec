// The time of one Schedule on one World. It is part of the World's state, so a restore sets it.
#pragma once

#include "game/ecs/schedule/schedule_state.hpp"
#include "game/snapshot/progress.hpp"

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace vitrine::detail::inline ecs {

struct PhaseClock : Progress::Phase {
  double step = 0;
  int max_steps = 0;
  bool once = false;
  bool is_early = false;    // It comes before "fixed_update".
  double before_frame = 0;  // What advance() last added to.

  // Whether a whole step is owed.
  [[nodiscard]] bool is_due() const;
  // What is owed beyond whole steps, in seconds and as a part of a step.
  [[nodiscard]] double remainder() const;
  [[nodiscard]] float blend() const;
  void set(double seconds);
};

// One clock for each phase that has systems.
class PhaseClocks {
 public:
  [[nodiscard]] std::span<PhaseClock> all() { return clocks_; }
  [[nodiscard]] std::span<const PhaseClock> all() const { return clocks_; }
  // That of "fixed_update", or else of the first fixed phase. Null if there is none.
  [[nodiscard]] const PhaseClock* main_clock() const {
    return main_ < clocks_.size() ? &clocks_[main_] : nullptr;
  }

  // A phase keeps its clock when the Schedule changes, and a new one joins at the present time.
  void plan(std::span<const PhaseDefinition> phases);
  // All move together, so that they agree in a snapshot that a system takes.
  void advance(double delta) {
    before_frame_ = std::exchange(saved_.elapsed, saved_.elapsed + delta);
    for (PhaseClock& clock : clocks_) {
      double& time = clock.step > 0 ? clock.owed : clock.elapsed;
      clock.before_frame = std::exchange(time, time + delta);
    }
  }
  void set(double elapsed);

  [[nodiscard]] Progress::Clocks save(bool as_before_frame = false) const;
  // 1 if it has the same systems; 0 if they have too few in common for it to be this Schedule.
  [[nodiscard]] double likeness(const Progress::Clocks& saved) const;
  void load(const Progress::Clocks& saved);
  // Where the frame that was loaded is to go on.
  [[nodiscard]] const Progress::Place& place() const { return saved_.place; }
  Progress::Place take_place() { return std::exchange(saved_.place, {}); }

 private:
  void take_times(std::span<const Progress::Phase> known);

  std::vector<PhaseClock> clocks_;
  std::size_t main_ = 0;
  double before_frame_ = 0;
  Progress::Clocks saved_;  // Without the phases.
};

}  // namespace vitrine::detail::inline ecs
