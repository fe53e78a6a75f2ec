// What a World knows of the Schedules that run on it.
#pragma once

#include "base/guards.hpp"
#include "game/snapshot/progress.hpp"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine::detail::inline ecs {

class BoundSchedule;
class BoundSystem;
class PhaseClocks;
struct WorldState;

// The Schedules, and the clocks that a restore has brought for those that are yet to run.
class Schedules {
 public:
  void add(BoundSchedule& schedule) { bound_.push_back(&schedule); }
  void remove(BoundSchedule& schedule) { std::erase(bound_, &schedule); }
  [[nodiscard]] std::span<BoundSchedule* const> all() const { return bound_; }

  [[nodiscard]] std::vector<Progress::Clocks> save_clocks() const;
  void restore_clocks(std::span<const Progress::Clocks> saved, bool may_repeat_startup);
  // Loads the unclaimed clocks that are most like these. Without any, they start again from 0.
  void hand_over_clocks(PhaseClocks& clocks);
  // Whether a restore has brought the clocks of a Schedule that has not run since.
  [[nodiscard]] bool awaits_one() const;
  // Whether one has yet to take a step of its main fixed phase.
  [[nodiscard]] bool awaits_first_step() const;

 private:
  struct Unclaimed {
    Progress::Clocks saved;
    bool lent = false;  // To a Schedule whose systems are not quite the same.
  };

  std::vector<BoundSchedule*> bound_;
  std::vector<Unclaimed> unclaimed_;
};

// Which system answers for what happens to the World.
class SystemTrace {
 public:
  // On the game's thread. A task names its own: see TaskRunner::work_for.
  ScopedValue<const BoundSystem*> work_for(const BoundSystem* system) { return {running_, system}; }
  [[nodiscard]] const BoundSystem* running() const { return running_; }
  // While the running system has yet to begin: a condition is asked, or a listener told.
  ScopedValue<bool> announce() { return {announcing_, true}; }
  [[nodiscard]] bool announcing() const { return announcing_; }

  // For a listener that follows systems: the one whose run has just ended, if it is known.
  void work_ended(const BoundSystem* system) { last_ = system; }
  void forget_last() { last_ = nullptr; }
  [[nodiscard]] const BoundSystem* last() const { return last_; }
  // Counts each time that something may change the World which no system's signature shows.
  void disturb() { ++disturbances_; }
  [[nodiscard]] std::uint64_t disturbances() const { return disturbances_; }
  // Tells one run of a system from the next.
  void phase_begins() { ++phases_run_; }
  [[nodiscard]] std::uint64_t phases_run() const { return phases_run_; }

 private:
  const BoundSystem* running_ = nullptr;
  bool announcing_ = false;
  const BoundSystem* last_ = nullptr;
  std::uint64_t disturbances_ = 0;
  std::uint64_t phases_run_ = 0;
};

// The Scopes that are open, innermost last.
class OpenScopes {
 public:
  // `followed` says that the listener is to hear of its end.
  void open(std::string_view name, bool followed) {
    if (depth_ == scopes_.size()) scopes_.emplace_back();
    scopes_[depth_].name = name;
    scopes_[depth_++].followed = followed;
  }
  [[nodiscard]] bool close() { return depth_ != 0 && scopes_[--depth_].followed; }
  [[nodiscard]] std::string_view innermost() const {
    return depth_ != 0 ? scopes_[depth_ - 1].name : std::string_view{};
  }

 private:
  struct Open {
    std::string name;
    bool followed = false;
  };

  std::vector<Open> scopes_;  // Those past `depth_` are kept for their memory.
  std::size_t depth_ = 0;
};

// That of the calling thread, or null. A system's conditions and its commands count as part of it.
[[nodiscard]] const BoundSystem* find_running_system(const WorldState& world);

}  // namespace vitrine::detail::inline ecs
