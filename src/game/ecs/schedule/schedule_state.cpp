#include "game/ecs/schedule/schedule_state.hpp"

#include "base/lists.hpp"
#include "game/ecs/schedule/bound_schedule.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace vitrine::detail::inline ecs {
namespace {

std::string in_quotes(std::string_view name) { return std::string{"\""}.append(name).append("\""); }

// Puts each system as early as it was added, and pulls those that it must follow ahead of it.
class Sorter {
 public:
  Status place(SystemDefinition* system, const PhaseDefinition& phase) {
    if (placed_.contains(system)) return {};
    if (const auto again = std::find(path_.begin(), path_.end(), system); again != path_.end()) {
      std::string cycle = in_quotes(system->name);
      for (auto step = path_.end(); step-- != again;)
        cycle += " before " + in_quotes((*step)->name);
      return Error{"the order of systems has a cycle: " + cycle};
    }
    path_.push_back(system);
    for (SystemDefinition* earlier : phase.systems) {
      if (!contains(system->follows, earlier)) continue;
      if (Status done = place(earlier, phase); !done) return done;
    }
    path_.pop_back();
    placed_.insert(system);
    sorted.push_back(system);
    return {};
  }

  std::vector<SystemDefinition*> sorted;

 private:
  std::unordered_set<const SystemDefinition*> placed_;
  std::vector<SystemDefinition*> path_;
};

}  // namespace

ScheduleState::ScheduleState() {
  add_phase("startup", {.once = true});
  add_phase("pre_update", {});
  add_phase("fixed_update", {.step = 1.0 / 60});
  add_phase("update", {});
  add_phase("post_update", {});
}

// The bindings point to the systems.
ScheduleState::~ScheduleState() { bindings.clear(); }

SystemDefinition& ScheduleState::add_system(SystemDefinition definition) {
  changed();
  pins.pin_class_of(definition.function.get());
  return *systems_.emplace_back(std::make_unique<SystemDefinition>(std::move(definition)));
}

bool ScheduleState::remove_system(std::string_view name) {
  std::erase_if(removed_, [&](const auto& system) {
    return std::none_of(bindings.begin(), bindings.end(),
                        [&](const auto& binding) { return binding->binds(*system); });
  });
  const auto found = std::ranges::find(systems_, name, &SystemDefinition::name);
  if (found == systems_.end()) return false;
  changed();
  (*found)->removed = true;
  (*found)->enabled = false;
  removed_.push_back(std::move(*found));
  systems_.erase(found);
  return true;
}

std::size_t ScheduleState::phase_number(std::string_view name) const {
  const auto found = std::ranges::find(phases_, name, &PhaseDefinition::name);
  return static_cast<std::size_t>(found - phases_.begin());
}

void ScheduleState::add_phase(std::string name, const PhaseOptions& options) {
  changed();
  if (!(options.step >= 0) || options.max_steps < 1) {
    phase_problem_ =
        "the phase " + in_quotes(name) + " needs a step of 0 or more, and max_steps of 1 or more";
  }
  std::size_t number = phase_number(name);
  if (number == phases_.size()) {
    const std::string_view neighbour = options.before.empty() ? options.after : options.before;
    if (!neighbour.empty() && phase_number(neighbour) == phases_.size()) {
      phase_problem_ = "the phase " + in_quotes(name) + " is placed beside " +
                       in_quotes(neighbour) + ", which has not been added";
    } else if (!neighbour.empty()) {
      number = phase_number(neighbour) + (options.before.empty() ? 1 : 0);
    }
    phases_.insert(phases_.begin() + static_cast<std::ptrdiff_t>(number), {std::move(name)});
  }
  phases_[number].step = options.step;
  phases_[number].max_steps = options.max_steps;
  phases_[number].once = options.once;
}

bool ScheduleState::set_enabled(std::string_view name, bool enabled) {
  const auto found = std::ranges::find(systems_, name, &SystemDefinition::name);
  if (found != systems_.end()) (*found)->enabled = enabled;
  return found != systems_.end();
}

Status ScheduleState::order() {
  if (ordered_revision_ == revision_) return {};
  if (!phase_problem_.empty()) return Error{phase_problem_};
  for (PhaseDefinition& phase : phases_) phase.systems.clear();
  for (const auto& system : systems_) {
    const std::size_t phase = phase_number(system->phase);
    if (phase == phases_.size()) {
      return Error{"the system " + in_quotes(system->name) + " is in the phase " +
                   in_quotes(system->phase) + ", which has not been added"};
    }
    phases_[phase].systems.push_back(system.get());
  }
  if (Status linked = link_systems(); !linked) return linked;
  for (PhaseDefinition& phase : phases_) {
    if (Status sorted = sort_phase(phase); !sorted) return sorted;
  }
  ordered_revision_ = revision_;
  return {};
}

Status ScheduleState::link_systems() {
  std::unordered_map<std::string_view, SystemDefinition*> by_name;
  for (const auto& system : systems_) {
    system->follows.clear();
    if (!by_name.emplace(system->name, system.get()).second)
      return Error{"two systems are named " + in_quotes(system->name)};
  }
  for (const auto& system : systems_) {
    for (const bool is_before : {true, false}) {
      for (const std::string& name : is_before ? system->before : system->after) {
        const auto other = by_name.find(name);
        if (other == by_name.end()) {
          return Error{"the system " + in_quotes(system->name) + " is ordered against " +
                       in_quotes(name) + ", which has not been added"};
        }
        SystemDefinition* earlier = is_before ? system.get() : other->second;
        SystemDefinition* later = is_before ? other->second : system.get();
        if (phase_number(earlier->phase) > phase_number(later->phase)) {
          return Error{"the system " + in_quotes(earlier->name) + " cannot run before " +
                       in_quotes(later->name) + ": its phase " + in_quotes(earlier->phase) +
                       " comes after " + in_quotes(later->phase)};
        }
        later->follows.push_back(earlier);
      }
    }
  }
  return {};
}

Status ScheduleState::sort_phase(PhaseDefinition& phase) {
  Sorter sorter;
  for (SystemDefinition* system : phase.systems) {
    if (Status placed = sorter.place(system, phase); !placed) return placed;
  }
  phase.systems = std::move(sorter.sorted);
  return {};
}

}  // namespace vitrine::detail::inline ecs
