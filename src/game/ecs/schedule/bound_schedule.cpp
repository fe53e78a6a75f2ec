#include "game/ecs/schedule/bound_schedule.hpp"

#include "base/lists.hpp"
#include "game/ecs/deferral.hpp"
#include "game/ecs/schedule/task_runner.hpp"
#include "game/ecs/storage/bookmarks.hpp"

#include <algorithm>
#include <cmath>

namespace vitrine::detail::inline ecs {
namespace {

// Where systems take less than this each, reading the clock would be a real part of the frame, and
// so only some frames are timed.
constexpr std::int64_t worth_timing_ns = 2'500;
constexpr std::uint32_t frames_between_timings = 63;

}  // namespace

BoundSchedule::BoundSchedule(ScheduleState& schedule, WorldState& world)
    : schedule_(&schedule), world_(&world) {
  world.schedules.add(*this);
}

BoundSchedule::~BoundSchedule() {
  if (world_ != nullptr) world_->schedules.remove(*this);
}

void BoundSchedule::world_ended() {
  if (running_)
    end_program(
        "a World was destroyed or replaced by one of its own systems; use clear or restore");
  world_ = nullptr;
}

bool BoundSchedule::binds(const SystemDefinition& definition) const {
  return first_with(systems_, &BoundSystem::definition, &definition) != nullptr;
}

bool BoundSchedule::get_ready(std::string_view call) {
  if (running_) {
    report_misuse(*world_, {call, " cannot be called by one of the Schedule's own systems"});
    return false;
  }
  if (!require_no_loop(*world_, call)) return false;
  if (restored_) [[unlikely]] {
    resume_after_restore();
  }
  if (revision_ == schedule_->revision()) [[likely]] {
    return true;
  }
  if (const Status ordered = schedule_->order(); !ordered) {
    report_misuse(*world_, {ordered.error().message});
    return false;
  }
  plan();
  return true;
}

// A system keeps its cursors when the Schedule changes.
void BoundSchedule::plan() {
  stages_.clear();
  needs_delta_ = false;
  for (const PhaseDefinition& definition : schedule_->phases()) {
    if (definition.systems.empty()) continue;
    std::vector<BoundSystem*> systems;
    for (SystemDefinition* system : definition.systems) {
      systems.push_back(&bound(*system));
      systems.back()->classify();
      needs_delta_ = needs_delta_ || systems.back()->uses_time || definition.step > 0;
    }
    stages_.push_back(plan_stages(systems));
  }
  if (std::erase_if(systems_, [](const auto& system) { return system->definition->removed; }) != 0)
    world_->trace.forget_last();
  clocks_.plan(schedule_->phases());
  if (!std::exchange(planned_, true)) claim_clocks(true);
  for (std::size_t phase = 0; phase < stages_.size(); ++phase) retire(phase);
  untimed_frames_left_ = 0;
  revision_ = schedule_->revision();
}

template <class F>
std::optional<BoundSchedule::Seat> BoundSchedule::find_seat(F is_wanted) const {
  for (std::size_t phase = 0; phase < stages_.size(); ++phase) {
    for (std::size_t stage = 0; stage < stages_[phase].size(); ++stage) {
      const std::span<BoundSystem* const> systems = stages_[phase][stage].systems();
      for (std::size_t at = 0; at < systems.size(); ++at) {
        if (is_wanted(clocks_.all()[phase], *systems[at])) return Seat{phase, stage, at};
      }
    }
  }
  return std::nullopt;
}

Progress::Place BoundSchedule::present_place() const {
  const BoundSystem* running = world_->trace.running();
  const auto seat =
      find_seat([&](const PhaseClock&, const BoundSystem& system) { return &system == running; });
  if (!seat) return {};
  const PhaseClock& clock = clocks_.all()[seat->phase];
  return {.phase = clock.name,
          .system = hash_name(running->definition->name),
          .has_run = !world_->trace.announcing(),
          .step = clock.step > 0 ? step_ : 0,
          .delta = *frame_delta_,
          .blend = blend_};
}

// If the program has lost that system, the frame starts again from its beginning.
std::optional<BoundSchedule::Remainder> BoundSchedule::take_remainder() {
  Progress::Place place = clocks_.take_place();
  std::optional<Seat> seat = find_seat([&](const PhaseClock& clock, const BoundSystem& system) {
    return clock.name == place.phase && hash_name(system.definition->name) == place.system;
  });
  if (!seat) return std::nullopt;
  if (place.has_run) ++seat->system;
  return Remainder{*seat, std::move(place)};
}

void BoundSchedule::save_clocks(std::vector<Progress::Clocks>& saved) const {
  if (stages_.empty()) return;
  // Before the fixed steps, the frame that loads these adds its own time, which may be another's.
  saved.push_back(clocks_.save(early_delta_.has_value()));
  if (frame_delta_) saved.back().place = present_place();
}

void BoundSchedule::claim_clocks(bool may_repeat_startup) {
  const Progress::Clocks before = clocks_.save();
  world_->schedules.hand_over_clocks(clocks_);
  if (running_) clocks_.take_place();
  if (early_delta_) clocks_.advance(*early_delta_);
  for (std::size_t phase = 0; phase < stages_.size(); ++phase) {
    PhaseClock& clock = clocks_.all()[phase];
    // A system that restores is in the middle of a frame, whose steps must still come to an end.
    if (running_ && !early_delta_) clock.owed = before.phases[phase].owed;
    if (clock.once && clock.name == clocks_.place().phase) clock.has_run = false;
    if (!may_repeat_startup || starting_up_)
      clock.has_run = clock.has_run || before.phases[phase].has_run;
  }
  if (running_ && phase_ < stages_.size()) show_time_of(clocks_.all()[phase_]);
  restored_ = true;
}

void BoundSchedule::show_time_of(const PhaseClock& clock) {
  time_.elapsed = clock.elapsed;
  time_.frame = world_->frame;
}

void BoundSchedule::resume_after_restore() {
  restored_ = false;
  for (const auto& system : systems_) system->resume_after_restore();
  for (std::size_t phase = 0; phase < stages_.size(); ++phase) {
    retire(phase);
    if (clocks_.all()[phase].has_run) continue;
    for (const Stage& stage : stages_[phase]) {
      for (const BoundSystem* system : stage.systems()) {
        if (system->retired) revision_ = 0;
      }
    }
  }
}

// One that has retired is bound anew, in case it is to run again.
BoundSystem& BoundSchedule::bound(SystemDefinition& definition) {
  auto known = std::ranges::find(systems_, &definition, &BoundSystem::definition);
  if (known != systems_.end() && !(*known)->retired) return **known;
  auto system = std::make_unique<BoundSystem>(*world_, definition, time_);
  if (known == systems_.end()) return *systems_.emplace_back(std::move(system));
  world_->trace.forget_last();
  return *(*known = std::move(system));
}

double BoundSchedule::measure_delta() {
  if (!needs_delta_) return 0;
  const std::int64_t now = now_ns();
  const std::int64_t last = std::exchange(last_frame_start_ns_, now);
  // A pause in a debugger should not fling things across the map.
  constexpr double longest_delta = 0.25;
  return last != 0 ? std::min(static_cast<double>(now - last) * 1e-9, longest_delta) : 0;
}

FrameMode BoundSchedule::begin_frame() {
  FrameMode mode;
  world_->trace.disturb();
  WorldListener* listener = world_->audience.listener();
  mode.followed = listener != nullptr && listener->follows_systems();
  if (!mode.followed && untimed_frames_left_ != 0 &&
      world_->entities.alive <= 2 * entities_when_timed_ + 64) {
    --untimed_frames_left_;
    return mode;
  }
  mode.timed = true;
  mode.start_ns = mode.clock_ns = now_ns();
  entities_when_timed_ = world_->entities.alive;
  for (const auto& system : systems_) {
    system->frame_ns = 0;
    system->spans.clear();
  }
  return mode;
}

void BoundSchedule::run_stages(std::size_t phase, double delta, FrameMode& mode,
                               const Remainder* rest) {
  VITRINE_ASSERT(running_ && stages_.size() == clocks_.all().size(), "each phase has a clock");
  PhaseClock& clock = clocks_.all()[phase];
  time_.delta = static_cast<float>(delta);
  phase_ = phase;
  show_time_of(clock);
  time_.blend = clock.step > 0 ? clock.blend() : blend_;
  clock.has_run = true;
  starting_up_ = clock.once;
  world_->trace.phase_begins();
  std::span<Stage> stages = stages_[phase];
  if (rest != nullptr) [[unlikely]] {
    stages[rest->next.stage].run_from(rest->next.system, *world_, mode);
    stages = stages.subspan(rest->next.stage + 1);
  }
  if (!mode.timed) return Stage::run_untimed(stages, *world_, mode);
  for (auto stage = stages.begin(); stage != stages.end();) {
    if (!mode.followed && stage->fused && stage->fused->worthwhile()) {
      stage->fused->run(*world_, mode.start_ns);
      mode.clock_ns = now_ns();
      stage += static_cast<std::ptrdiff_t>(stage->fused_stages);
    } else {
      (stage++)->run(*world_, mode);
    }
  }
}

// Does so if the phase runs once, and has.
void BoundSchedule::retire(std::size_t phase) {
  if (!clocks_.all()[phase].once || !clocks_.all()[phase].has_run) return;
  for (const Stage& stage : stages_[phase]) {
    for (BoundSystem* system : stage.systems()) system->retire();
  }
}

// The first of the phases keeps the time for all.
void BoundSchedule::run_steps(std::size_t first, std::size_t end, FrameMode& mode,
                              const Remainder* rest) {
  const std::span<PhaseClock> clocks = clocks_.all().subspan(first, end - first);
  const PhaseClock& lead = clocks.front();
  const bool is_main = clocks_.main_clock() >= &lead && clocks_.main_clock() <= &clocks.back();
  const auto& watchers = schedule_->step_watchers;
  // By its name, since saves hold it.
  const auto number = static_cast<std::size_t>(
      is_main ? StepWatcher::main_clock : 1 + hash_name(lead.name) % StepWatcher::last_clock);
  const auto run_step = [&](std::size_t phase, const Remainder* from) {
    for (const auto& watcher : watchers) watcher->step_begins(*world_->owner, number);
    for (; phase < end; ++phase) run_stages(phase, lead.step, mode, std::exchange(from, nullptr));
    for (const auto& watcher : watchers) watcher->step_ended(*world_->owner, number);
    ++step_;
  };
  step_ = rest != nullptr ? rest->place.step : 0;
  if (rest != nullptr) run_step(rest->next.phase, rest);
  while (lead.is_due()) {
    const bool dropped = step_ >= static_cast<std::uint32_t>(lead.max_steps);
    const double owed = dropped ? lead.remainder() : lead.owed - lead.step;
    for (PhaseClock& clock : clocks) {
      clock.owed = owed;
      if (!dropped) clock.elapsed += lead.step;
    }
    if (dropped) break;
    run_step(first, nullptr);
  }
  if (is_main) blend_ = lead.blend();
  for (const auto& watcher : watchers) watcher->steps_ended(*world_->owner, number, lead.blend());
}

void BoundSchedule::run_frame(std::optional<double> given_delta) {
  if (!get_ready("Schedule::run")) return;
  double delta = given_delta ? *given_delta : measure_delta();
  if (!(delta >= 0) || std::isinf(delta))
    return report_misuse(*world_, {"Schedule::run: delta must be a number of seconds, 0 or more"});
  FrameMode mode = begin_frame();
  {
    const WorldAtWork at_work{*world_};
    running_ = true;
    const Cleanup finish{[&] {
      running_ = starting_up_ = false;
      early_delta_.reset();
      frame_delta_.reset();
    }};
    has_run_ = true;
    blend_ = clocks_.main_clock() != nullptr ? clocks_.main_clock()->blend() : 0;
    const std::span<const PhaseClock> clocks = clocks_.all();
    const std::optional<Remainder> remainder =
        clocks_.place().phase.empty() ? std::nullopt : take_remainder();
    if (remainder) [[unlikely]] {
      delta = remainder->place.delta;
      blend_ = static_cast<float>(remainder->place.blend);
    }
    if (!remainder || clocks[remainder->next.phase].is_early) clocks_.advance(delta);
    // The system that runs this Schedule, if any, would not call it again to finish the frame.
    if (world_->trace.running() == nullptr) frame_delta_ = delta;
    for (std::size_t next = 0; next < clocks.size();) {
      const std::size_t first = next++;
      const PhaseClock& clock = clocks[first];
      while (clock.step > 0 && next < clocks.size() && clocks[next].step == clock.step) ++next;
      const Remainder* rest = remainder && remainder->next.phase >= first ? &*remainder : nullptr;
      if (rest != nullptr && rest->next.phase >= next) continue;
      early_delta_ = clock.is_early ? std::optional{delta} : std::nullopt;
      if (clock.step > 0) {
        run_steps(first, next, mode, rest);
      } else if (!clock.once) {
        run_stages(first, delta, mode, rest);
      } else if (!clock.has_run) {
        run_stages(first, delta, mode, rest);
        retire(first);
      }
    }
  }
  if (mode.timed) {
    const bool cheap = mode.clock_ns - mode.start_ns <
                       worth_timing_ns * static_cast<std::int64_t>(systems_.size());
    untimed_frames_left_ = cheap ? frames_between_timings : 0;
  }
  world_->owner->end_frame();
}

void BoundSchedule::run_one_phase(std::string_view name, double delta) {
  if (!get_ready("Schedule::run_phase")) return;
  const auto is_named = [&](const auto& phase) { return phase.name == name; };
  if (std::none_of(schedule_->phases().begin(), schedule_->phases().end(), is_named)) {
    return report_misuse(*world_, {"Schedule::run_phase: there is no phase \"", name, "\""});
  }
  const auto clock = std::find_if(clocks_.all().begin(), clocks_.all().end(), is_named);
  if (clock == clocks_.all().end()) return;
  const auto phase = static_cast<std::size_t>(clock - clocks_.all().begin());
  // A program that replays a loaded frame by hand does not want it finished.
  if (clock->step > 0 || clock->name == clocks_.place().phase) clocks_.take_place();
  if (clock->once) {
    clock->has_run = false;
    plan();
  }
  FrameMode mode = begin_frame();
  const WorldAtWork at_work{*world_};
  running_ = true;
  const Cleanup finish{[&] { running_ = starting_up_ = false; }};
  blend_ = clocks_.main_clock() != nullptr ? clocks_.main_clock()->blend() : 0;
  clocks_.all()[phase].elapsed += delta;
  // A pass over "fixed_update" is a step of its clock.
  std::span<const std::unique_ptr<StepWatcher>> watchers;
  if (&*clock == clocks_.main_clock()) watchers = schedule_->step_watchers;
  for (const auto& watcher : watchers)
    watcher->step_begins(*world_->owner, StepWatcher::main_clock);
  run_stages(phase, delta, mode);
  for (const auto& watcher : watchers) {
    watcher->step_ended(*world_->owner, StepWatcher::main_clock);
    watcher->steps_ended(*world_->owner, StepWatcher::main_clock, blend_);
  }
  retire(phase);
  world_->trace.disturb();
}

float BoundSchedule::blend(std::string_view phase) const {
  const PhaseClock* clock = first_with(clocks_.all(), &PhaseClock::name, phase);
  return clock != nullptr ? clock->blend() : 0;
}

bool BoundSchedule::has_frame_to_finish() {
  return get_ready("Schedule::run") && !clocks_.place().phase.empty();
}

void BoundSchedule::set_time(double elapsed) {
  if (!get_ready("Schedule::set_time")) return;
  if (!(elapsed >= 0) || std::isinf(elapsed))
    return report_misuse(*world_, {"Schedule::set_time: it takes a number of seconds, 0 or more"});
  clocks_.set(elapsed);
  for (std::size_t phase = 0; !has_run_ && elapsed > 0 && phase < stages_.size(); ++phase) {
    clocks_.all()[phase].has_run = true;
    retire(phase);
  }
}

void BoundSchedule::describe(std::vector<SystemInfo>& systems) const {
  std::vector<std::uint64_t> tables;
  world_->tables.for_each_occupied([&](const Archetype& table) { tables.push_back(table.order); });
  for (std::size_t phase = 0; phase < stages_.size(); ++phase) {
    for (const Stage& stage : stages_[phase]) {
      for (const BoundSystem* system : stage.systems()) {
        if (system->definition->removed) continue;
        system->describe(systems.emplace_back(SystemInfo{.name = system->definition->name,
                                                         .phase = clocks_.all()[phase].name,
                                                         .enabled = system->definition->enabled}),
                         tables);
      }
    }
  }
}

}  // namespace vitrine::detail::inline ecs
