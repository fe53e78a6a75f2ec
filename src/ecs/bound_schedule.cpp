#include "ecs/bound_schedule.hpp"

#include "ecs/deferral.hpp"
#include "ecs/task_runner.hpp"

#include <algorithm>
#include <cmath>

namespace vitrine::detail::inline ecs {
namespace {

// Where systems take less than this each, reading the clock would be a real part of the frame, and
// so only some frames are timed.
constexpr std::int64_t worth_timing_ns = 2'500;
constexpr std::uint32_t frames_between_timings = 63;
// Three frames of 1/60 s must make three steps of 1/60 s, whatever the rounding.
constexpr double slack_in_steps = 1e-6;

}  // namespace

BoundSchedule::BoundSchedule(ScheduleState& schedule, WorldState& world)
    : schedule_(&schedule), world_(&world) {
  world.bindings.push_back(this);
}

BoundSchedule::~BoundSchedule() {
  if (world_ != nullptr) std::erase(world_->bindings, this);
}

void BoundSchedule::world_ended() {
  if (running_)
    end_program(
        "a World was destroyed or replaced by one of its own systems; use clear or restore");
  world_ = nullptr;
}

bool BoundSchedule::binds(const SystemDefinition& definition) const {
  return std::any_of(systems_.begin(), systems_.end(),
                     [&](const auto& system) { return system->definition == &definition; });
}

bool BoundSchedule::get_ready(std::string_view call) {
  if (running_) {
    report_misuse(*world_, {call, " cannot be called by one of the Schedule's own systems"});
    return false;
  }
  if (!require_no_loop(*world_, call)) return false;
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

// A system keeps its cursors, and a phase its clock, when the Schedule changes.
void BoundSchedule::plan() {
  std::vector<Phase> old = std::exchange(phases_, {});
  needs_delta_ = false;
  for (const PhaseDefinition& definition : schedule_->phases()) {
    if (definition.systems.empty()) continue;
    std::vector<BoundSystem*> systems;
    for (SystemDefinition* system : definition.systems) {
      systems.push_back(&bound(*system));
      systems.back()->classify();
      needs_delta_ = needs_delta_ || systems.back()->uses_time || definition.step > 0;
    }
    const auto known = std::find_if(
        old.begin(), old.end(), [&](const Phase& phase) { return phase.name == definition.name; });
    Phase& phase =
        phases_.emplace_back(known != old.end() ? std::move(*known) : Phase{definition.name});
    phase.step = definition.step;
    phase.max_steps = definition.max_steps;
    phase.once = definition.once;
    phase.stages = plan_stages(systems);
  }
  if (std::erase_if(systems_, [](const auto& system) { return system->definition->removed; }) != 0)
    world_->last_system = nullptr;
  untimed_frames_left_ = 0;
  revision_ = schedule_->revision();
}

BoundSystem& BoundSchedule::bound(SystemDefinition& definition) {
  const auto known = std::find_if(systems_.begin(), systems_.end(), [&](const auto& system) {
    return system->definition == &definition;
  });
  return known != systems_.end()
             ? **known
             : *systems_.emplace_back(std::make_unique<BoundSystem>(*world_, definition, time_));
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
  ++world_->disturbances;
  mode.followed = world_->listener != nullptr && world_->listener->follows_systems();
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

void BoundSchedule::run_stages(Phase& phase, double delta, FrameMode& mode) {
  time_.delta = static_cast<float>(delta);
  time_.elapsed = phase.elapsed += delta;
  time_.frame = world_->frame;
  phase.has_run = true;
  for (auto stage = phase.stages.begin(); stage != phase.stages.end();) {
    if (mode.timed && !mode.followed && stage->fused && stage->fused->worthwhile()) {
      stage->fused->run(*world_, mode.start_ns);
      mode.clock_ns = now_ns();
      stage += static_cast<std::ptrdiff_t>(stage->fused_stages);
    } else {
      (stage++)->run(*world_, mode);
    }
  }
}

void BoundSchedule::retire(const Phase& phase) {
  for (const Stage& stage : phase.stages) {
    for (BoundSystem* system : stage.systems()) system->stop_reading_events();
  }
}

// The first of the phases keeps the time for all.
void BoundSchedule::run_steps(std::span<Phase> phases, double delta, FrameMode& mode) {
  Phase& phase = phases.front();
  const double slack = phase.step * slack_in_steps;
  phase.owed += delta;
  for (int step = 0; phase.owed + slack >= phase.step; ++step) {
    if (step == phase.max_steps) {
      phase.owed = std::fmod(phase.owed + slack, phase.step) - slack;
      break;
    }
    phase.owed -= phase.step;
    for (Phase& next : phases) run_stages(next, phase.step, mode);
  }
  time_.blend = static_cast<float>(std::max(phase.owed / phase.step, 0.0));
}

void BoundSchedule::run_frame(std::optional<double> given_delta) {
  if (!get_ready("Schedule::run")) return;
  const double delta = given_delta ? *given_delta : measure_delta();
  if (!(delta >= 0) || std::isinf(delta))
    return report_misuse(*world_, {"Schedule::run: delta must be a number of seconds, 0 or more"});
  FrameMode mode = begin_frame();
  {
    running_ = true;
    const Cleanup finish{[&] { running_ = false; }};
    has_run_ = true;
    for (auto next = phases_.begin(); next != phases_.end();) {
      const auto first = next++;
      Phase& phase = *first;
      if (phase.step > 0) {
        while (next != phases_.end() && next->step == phase.step) ++next;
        run_steps({first, next}, delta, mode);
      } else if (!phase.once || !phase.has_run) {
        run_stages(phase, delta, mode);
        if (phase.once) retire(phase);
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
  const auto phase = std::find_if(phases_.begin(), phases_.end(), is_named);
  if (phase == phases_.end()) return;
  FrameMode mode = begin_frame();
  running_ = true;
  const Cleanup finish{[&] { running_ = false; }};
  run_stages(*phase, delta, mode);
  ++world_->disturbances;
}

void BoundSchedule::set_time(double elapsed) {
  if (!get_ready("Schedule::set_time")) return;
  if (!(elapsed >= 0) || std::isinf(elapsed))
    return report_misuse(*world_, {"Schedule::set_time: it takes a number of seconds, 0 or more"});
  for (Phase& phase : phases_) {
    if (phase.step > 0) {
      phase.elapsed = std::floor(elapsed / phase.step + slack_in_steps) * phase.step;
      phase.owed = elapsed - phase.elapsed;
    } else {
      phase.elapsed = elapsed;
    }
    if (phase.once && !has_run_ && elapsed > 0) {
      phase.has_run = true;
      retire(phase);
    }
  }
}

void BoundSchedule::describe(std::vector<SystemInfo>& systems) const {
  std::vector<std::uint64_t> tables;
  world_->tables.for_each_occupied([&](const Archetype& table) { tables.push_back(table.order); });
  for (const Phase& phase : phases_) {
    for (const Stage& stage : phase.stages) {
      for (const BoundSystem* system : stage.systems()) {
        if (system->definition->removed) continue;
        system->describe(systems.emplace_back(SystemInfo{.name = system->definition->name,
                                                         .phase = phase.name,
                                                         .enabled = system->definition->enabled}),
                         tables);
      }
    }
  }
}

}  // namespace vitrine::detail::inline ecs
