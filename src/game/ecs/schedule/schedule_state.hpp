// What a Schedule has been told, and the order that follows from it. It knows no World.
#pragma once

#include "game/ecs/library_pins.hpp"

#include <vitrine/detail/engine_access.hpp>
#include <vitrine/schedule.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace vitrine::detail::inline ecs {

class BoundSchedule;

struct SystemDefinition {
  enum class Threads : std::uint8_t { as_schedule, exclusive, parallel };

  ScheduleState* schedule;
  std::string name;
  SystemSpec spec;
  std::unique_ptr<SystemFunction> function;
  std::string phase = "update";
  std::vector<std::string> before;
  std::vector<std::string> after;
  std::vector<std::unique_ptr<Condition>> conditions;
  Threads threads = Threads::as_schedule;
  bool late_commands = false;
  bool may_match_nothing = false;
  std::optional<bool> hears_restores;
  bool enabled = true;
  std::vector<const SystemDefinition*> follows;  // From before and after, once ordered.
  std::vector<QueryTerm> touched;
  bool removed = false;  // It stays until no binding points to it.
};

struct PhaseDefinition {
  std::string name;
  double step = 0;
  int max_steps = 0;
  bool once = false;
  std::vector<SystemDefinition*> systems;  // Once ordered.
};

class ScheduleState : Immovable {
 public:
  ScheduleState();
  ~ScheduleState();

  SystemDefinition& add_system(SystemDefinition definition);
  bool remove_system(std::string_view name);
  void add_phase(std::string name, const PhaseOptions& options);
  bool set_enabled(std::string_view name, bool enabled);

  // Sorts the systems of each phase, unless nothing has changed.
  Status order();
  void changed() { ++revision_; }
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  [[nodiscard]] const std::vector<PhaseDefinition>& phases() const { return phases_; }

  LibraryPins pins;  // First, so that code stays loaded while the rest is destroyed.
  bool parallel = false;
  std::vector<std::unique_ptr<StepWatcher>> step_watchers;
  std::vector<std::unique_ptr<BoundSchedule>> bindings;  // The one last run on comes first.

 private:
  [[nodiscard]] std::size_t phase_number(std::string_view name) const;
  Status link_systems();
  Status sort_phase(PhaseDefinition& phase);

  std::vector<std::unique_ptr<SystemDefinition>> systems_;
  std::vector<std::unique_ptr<SystemDefinition>> removed_;
  std::vector<PhaseDefinition> phases_;
  std::string phase_problem_;
  std::uint64_t revision_ = 1;
  std::uint64_t ordered_revision_ = 0;
};

}  // namespace vitrine::detail::inline ecs
