#include <vitrine/detail/engine_access.hpp>

#include "game/ecs/schedule/bound_schedule.hpp"
#include "game/ecs/schedule/schedule_state.hpp"

#include <algorithm>

namespace vitrine {
namespace {

detail::BoundSchedule& binding_for(detail::ScheduleState& schedule, detail::Core& core) {
  detail::WorldState& world = detail::state_of(core);
  auto& bindings = schedule.bindings;
  if (!bindings.empty() && bindings.front()->world() == &world) [[likely]] {
    return *bindings.front();
  }
  std::erase_if(bindings, [](const auto& binding) { return binding->world() == nullptr; });
  auto known = std::find_if(bindings.begin(), bindings.end(),
                            [&](const auto& binding) { return binding->world() == &world; });
  if (known == bindings.end())
    known = bindings.insert(known, std::make_unique<detail::BoundSchedule>(schedule, world));
  std::iter_swap(bindings.begin(), known);
  return *bindings.front();
}

}  // namespace

detail::ScheduleState& detail::ecs::state_of(Schedule& schedule) { return *schedule.state_; }

detail::SystemDefinition& System::edit() const {
  definition_->schedule->changed();
  return *definition_;
}

System System::in(std::string_view phase) const {
  edit().phase = phase;
  return *this;
}

System System::before(std::string_view system) const {
  edit().before.emplace_back(system);
  return *this;
}

System System::after(std::string_view system) const {
  edit().after.emplace_back(system);
  return *this;
}

System System::add_condition(std::unique_ptr<detail::Condition> condition) const {
  definition_->schedule->pins.pin_class_of(condition.get());
  edit().conditions.push_back(std::move(condition));
  return *this;
}

System System::exclusive() const {
  edit().threads = detail::SystemDefinition::Threads::exclusive;
  return *this;
}

System System::parallel() const {
  edit().threads = detail::SystemDefinition::Threads::parallel;
  return *this;
}

System System::late_commands() const {
  edit().late_commands = true;
  return *this;
}

System System::hears_restores(bool hears) const {
  edit().hears_restores = hears;
  return *this;
}

System System::may_match_nothing() const {
  edit().may_match_nothing = true;
  return *this;
}

System System::touches(std::span<const QueryTerm> terms) const {
  std::vector<QueryTerm>& touched = edit().touched;
  // A filter for changes that no loop uses up would hold on to them.
  std::copy_if(terms.begin(), terms.end(), std::back_inserter(touched),
               [](const QueryTerm& term) { return term.use <= QueryTerm::Use::without; });
  return *this;
}

Schedule::Schedule() : state_(std::make_unique<detail::ScheduleState>()) {}
Schedule::Schedule(Schedule&& other) noexcept = default;
Schedule& Schedule::operator=(Schedule&& other) noexcept = default;
Schedule::~Schedule() = default;

System Schedule::add_system(std::string name, const detail::SystemSpec& spec,
                            std::unique_ptr<detail::SystemFunction> function) {
  return System{state_->add_system({state_.get(), std::move(name), spec, std::move(function)})};
}

bool Schedule::remove(std::string_view system) { return state_->remove_system(system); }

void Schedule::add_phase(std::string name, const PhaseOptions& options) {
  state_->add_phase(std::move(name), options);
}

bool Schedule::set_enabled(std::string_view system, bool enabled) {
  return state_->set_enabled(system, enabled);
}

void Schedule::set_parallel(bool parallel) {
  state_->parallel = parallel;
  state_->changed();
}

Status Schedule::check() { return state_->order(); }

void Schedule::run(World& world) { binding_for(*state_, *world.core_).run_frame(std::nullopt); }

void Schedule::run(World& world, double delta) {
  binding_for(*state_, *world.core_).run_frame(delta);
}

void Schedule::run_phase(World& world, std::string_view phase, double delta) {
  binding_for(*state_, *world.core_).run_one_phase(phase, delta);
}

bool detail::has_frame_to_finish(Schedule& schedule, World& world) {
  return binding_for(state_of(schedule), core_of(world)).has_frame_to_finish();
}

void Schedule::set_time(World& world, double elapsed) {
  binding_for(*state_, *world.core_).set_time(elapsed);
}

float Schedule::blend(std::string_view phase) const {
  return state_->bindings.empty() ? 0 : state_->bindings.front()->blend(phase);
}

std::vector<SystemInfo> Schedule::systems() const {
  std::vector<SystemInfo> all;
  if (!state_->bindings.empty() && state_->bindings.front()->world() != nullptr) {
    state_->bindings.front()->describe(all);
  } else if (state_->order()) {
    for (const detail::PhaseDefinition& phase : state_->phases()) {
      for (const detail::SystemDefinition* system : phase.systems)
        all.push_back({system->name, phase.name, system->enabled});
    }
  }
  return all;
}

}  // namespace vitrine
