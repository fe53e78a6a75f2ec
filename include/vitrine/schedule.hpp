#pragma once

#include <vitrine/detail/system_traits.hpp>
#include <vitrine/status.hpp>
#include <vitrine/system_parameters.hpp>
#include <vitrine/world.hpp>

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vitrine {

class Schedule;
namespace detail::inline ecs {
ScheduleState& state_of(Schedule& schedule);
}

struct PhaseOptions {
  // Where the phase goes; by default, last. One that exists already stays where it is.
  std::string_view before{};
  std::string_view after{};
  // Above 0, the phase runs once for each `step` seconds that have passed. Neighbours with the same
  // step take turns.
  double step = 0;
  // The most steps in one frame. Time beyond that is dropped, so that a slow frame cannot snowball.
  int max_steps = 8;
  bool once = false;
};

// Sets up a system that was just added. Each call returns it again.
class System {
 public:
  System in(std::string_view phase) const;
  System before(std::string_view system) const;
  System after(std::string_view system) const;
  // condition() or condition(World&) decides, each frame, whether the system runs.
  template <class F>
  System when(F condition) const {
    return add_condition(std::make_unique<detail::ConditionOf<F>>(std::move(condition)));
  }
  // Promises that it touches only its arguments and what nobody writes meanwhile, so that it may
  // run on any threads, and in turns with its neighbours.
  System parallel() const;
  // Runs whole, on the calling thread, even after Schedule::set_parallel.
  System exclusive() const;
  // Later systems need not wait for its commands and events, unless they are declared after it.
  System late_commands() const;
  // As Query::hears_restores, for its change filters.
  System hears_restores(bool hears = true) const;
  // Tells the doctor that it is no mistake if the system finds no entity to work on.
  System may_match_nothing() const;
  // Tells tools what a system that takes World& loops over, reads and writes. The ids are those of
  // the World that it will run on. Call it before the system first runs.
  System touches(std::span<const QueryTerm> terms) const;

 private:
  friend class Schedule;
  explicit System(detail::SystemDefinition& definition) : definition_(&definition) {}
  [[nodiscard]] detail::SystemDefinition& edit() const;
  System add_condition(std::unique_ptr<detail::Condition> condition) const;

  detail::SystemDefinition* definition_;
};

// Runs named systems one after the other, on the calling thread, with each one's commands applied
// before the next. Those that are promised to be parallel use threads, with the same outcome.
//
// The phases are "startup" (once), "pre_update", "fixed_update" (60 steps a second), "update" (the
// default) and "post_update". Within one, systems run as added, unless before and after say
// otherwise.
class Schedule {
 public:
  Schedule();
  Schedule(Schedule&& other) noexcept;
  Schedule& operator=(Schedule&& other) noexcept;
  ~Schedule();

  // A function that takes components or Entity runs for each entity that matches; any other, once.
  template <class F>
  System add(std::string name, F function) {
    return add_system(std::move(name), detail::system_spec<F>(),
                      std::make_unique<detail::SystemFunctionOf<F>>(std::move(function)));
  }
  // False if there is no such system. The name is free again at once.
  bool remove(std::string_view system);
  // Adds a phase, or changes the timing of one.
  void add_phase(std::string name, const PhaseOptions& options = {});
  // False if there is no such system.
  bool set_enabled(std::string_view system, bool enabled);
  // Makes the promise of System::parallel for every system that captures nothing, and that writes
  // a component or a resource or has commands.
  void set_parallel(bool parallel);

  // Finds cycles, and unknown or repeated names. run reports the same as a misuse.
  Status check();

  // One frame: every phase, then World::end_frame. Without `delta` it measures the time itself.
  void run(World& world);
  void run(World& world, double delta);
  // One pass over one phase, and no end_frame. For replaying fixed steps after a rollback.
  void run_phase(World& world, std::string_view phase, double delta);

  // Sets every phase's clock as if `elapsed` seconds had been run. Before the first frame, a time
  // above 0 also counts "startup" as done.
  void set_time(World& world, double elapsed);
  // Time::blend for any fixed phase, on the World that the Schedule last ran on.
  [[nodiscard]] float blend(std::string_view phase) const;

  // In running order, with the timings on the World that the Schedule last ran on.
  [[nodiscard]] std::vector<SystemInfo> systems() const;

 private:
  friend detail::ScheduleState& detail::state_of(Schedule& schedule);

  System add_system(std::string name, const detail::SystemSpec& spec,
                    std::unique_ptr<detail::SystemFunction> function);

  std::unique_ptr<detail::ScheduleState> state_;
};

}  // namespace vitrine
