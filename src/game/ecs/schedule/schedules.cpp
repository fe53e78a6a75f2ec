#include "game/ecs/schedule/schedules.hpp"

#include "game/ecs/schedule/bound_schedule.hpp"
#include "game/ecs/schedule/task_runner.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {

std::vector<Progress::Clocks> Schedules::save_clocks() const {
  std::vector<Progress::Clocks> saved;
  for (const BoundSchedule* schedule : bound_) schedule->save_clocks(saved);
  for (const Unclaimed& clocks : unclaimed_) {
    if (!clocks.lent) saved.push_back(clocks.saved);
  }
  return saved;
}

void Schedules::restore_clocks(std::span<const Progress::Clocks> saved, bool may_repeat_startup) {
  unclaimed_.clear();
  for (const Progress::Clocks& clocks : saved) unclaimed_.push_back({clocks});
  for (BoundSchedule* schedule : bound_) schedule->claim_clocks(may_repeat_startup);
}

void Schedules::hand_over_clocks(PhaseClocks& clocks) {
  const auto likeness = [&](const Unclaimed& other) {
    const double share = clocks.likeness(other.saved);
    return other.lent && share != 1 ? 0 : share;
  };
  const auto best = std::ranges::max_element(unclaimed_, {}, likeness);
  const double share = best != unclaimed_.end() ? likeness(*best) : 0;
  if (share == 0) return clocks.load({});
  clocks.load(best->saved);
  best->lent = true;
  if (share == 1) unclaimed_.erase(best);
}

bool Schedules::awaits_one() const { return !std::ranges::all_of(unclaimed_, &Unclaimed::lent); }

bool Schedules::awaits_first_step() const {
  return std::ranges::any_of(bound_, &BoundSchedule::awaits_first_step);
}

const BoundSystem* find_running_system(const WorldState& world) {
  const Task* task = world.sections.parallel() ? world.tasks->find_current() : nullptr;
  return task != nullptr && task->system != nullptr ? task->system : world.trace.running();
}

}  // namespace vitrine::detail::inline ecs
