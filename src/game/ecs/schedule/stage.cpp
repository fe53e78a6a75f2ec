#include "game/ecs/schedule/stage.hpp"

#include "game/ecs/deferral.hpp"
#include "game/ecs/schedule/task_runner.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

void end_work(WorldState& world, const BoundSystem* system) {
  world.trace.work_ended(system);
  world.audience.tell(&WorldListener::work_ended);
}

void run_watched(WorldState& world, BoundSystem& system, FrameMode& mode) {
  const std::string& name = system.definition->name;
  if (mode.followed && world.audience.listener() != nullptr) {
    const auto announcing = world.trace.announce();
    world.audience.tell(&WorldListener::before_system, name);
    const bool due = system.definition->enabled;
    if (due) world.audience.tell(&WorldListener::work_begins, name);
    // Time spent paused is no part of the frame.
    const std::int64_t now = now_ns();
    mode.start_ns += now - std::exchange(mode.clock_ns, now);
    if (!due) return;
  }
  // What the handler of an exception writes is not the system's doing.
  Cleanup end_if_thrown{[&] {
    if (mode.followed) end_work(world, &system);
    world.trace.disturb();
  }};
  system.run_alone();
  end_if_thrown.dismiss();
  const std::int64_t start = std::exchange(mode.clock_ns, now_ns());
  system.last_run_ns = static_cast<double>(mode.clock_ns - start);
  system.add_span(0, start - mode.start_ns, mode.clock_ns - mode.start_ns);
  if (!mode.followed) return;
  end_work(world, &system);
  world.audience.tell(&WorldListener::after_system, name);
}

std::size_t count_commands(const CommandBuffer& buffer) {
  std::size_t count = 0;
  for (const Command* command = buffer.first(); command != nullptr; command = command->next)
    ++count;
  return count;
}

// An order that was asked for may be about something that no signature shows, so it ends a fusion.
bool can_join_fusion(const Stage& stage, const std::vector<BoundSystem*>& fused) {
  return std::ranges::all_of(stage.systems(), [&](const BoundSystem* system) {
    return system->pure && std::ranges::none_of(fused, [&](const BoundSystem* earlier) {
             return system->follows(*earlier);
           });
  });
}

}  // namespace

bool Stage::accepts(const BoundSystem& system) const {
  // A condition may read anything, so all before it must have finished.
  return system.definition->conditions.empty() &&
         std::none_of(systems_.begin(), systems_.end(), [&](const BoundSystem* earlier) {
           return (earlier->has_commands && !earlier->definition->late_commands) ||
                  system.conflicts_with(*earlier) || system.follows(*earlier);
         });
}

void Stage::add(BoundSystem& system) {
  has_late_commands_ = has_late_commands_ || (!systems_.empty() && systems_.back()->has_commands);
  if (system.has_commands) last_with_commands_ = &system;
  systems_.push_back(&system);
}

std::vector<Stage> plan_stages(std::span<BoundSystem* const> systems) {
  std::vector<Stage> stages;
  for (BoundSystem* system : systems) {
    if (stages.empty() || !stages.back().accepts(*system)) stages.emplace_back();
    stages.back().add(*system);
  }
  for (std::size_t first = 0; first < stages.size();) {
    std::vector<BoundSystem*> fused;
    std::size_t end = first;
    for (; end < stages.size() && can_join_fusion(stages[end], fused); ++end) {
      fused.insert(fused.end(), stages[end].systems().begin(), stages[end].systems().end());
    }
    if (fused.size() > 1) {
      stages[first].fused = std::make_unique<FusedSystems>(std::move(fused));
      stages[first].fused_stages = end - first;
    }
    first = std::max(end, first + 1);
  }
  return stages;
}

void Stage::run_untimed(std::span<Stage> stages, WorldState& world, FrameMode& mode) {
  const auto running = world.trace.work_for(nullptr);
  for (Stage& stage : stages) {
    if (stage.has_late_commands_) [[unlikely]] {
      stage.run(world, mode);
      continue;
    }
    for (const BoundSystem* system : stage.systems_) {
      running.change_to(system);
      if (system->is_due(world)) system->run_alone();
    }
  }
}

void Stage::run_from(std::size_t first, WorldState& world, FrameMode& mode) {
  if (!has_late_commands_) return run_in_turn(world, mode, first);
  const Hold hold{world};
  run_in_turn(world, mode, first);
}

void Stage::run_in_turn(WorldState& world, FrameMode& mode, std::size_t first) {
  for (BoundSystem* system : systems().subspan(first)) {
    const auto running = world.trace.work_for(system);
    if (!system->is_due(world)) continue;
    mode.timed ? run_watched(world, *system, mode) : system->run_alone();
  }
}

void Stage::run(WorldState& world, FrameMode& mode) {
  if (mode.timed && !mode.followed && worth_threads(world)) return run_on_threads(world, mode);
  if (!has_late_commands_) return run_in_turn(world, mode);
  const auto running = world.trace.work_for(last_with_commands_);
  if (mode.followed) return run_followed_late(world, mode);
  const Hold hold{world};
  run_in_turn(world, mode);
}

// The listener hears whose commands take effect at the end.
void Stage::run_followed_late(WorldState& world, FrameMode& mode) {
  std::string authors;
  {
    const Hold hold{world};
    for (BoundSystem* system : systems_) {
      const auto running = world.trace.work_for(system);
      const std::size_t before = count_commands(world.commands.buffer());
      if (system->is_due(world)) run_watched(world, *system, mode);
      if (count_commands(world.commands.buffer()) == before) continue;
      authors += (authors.empty() ? "" : " or ") + system->definition->name;
    }
    if (!authors.empty()) world.audience.tell(&WorldListener::work_begins, authors);
  }
  if (!authors.empty()) end_work(world, nullptr);
}

bool Stage::worth_threads(WorldState& world) const {
  const BoundSystem& first = *systems_.front();
  if (first.exclusive || (systems_.size() == 1 && !first.splittable)) return false;
  double expected_ns = 0;
  for (const BoundSystem* system : systems_)
    expected_ns += system->definition->enabled ? system->last_run_ns : 0;
  return expected_ns > worth_threads_ns && task_runner(world).concurrency() > 1;
}

void Stage::run_on_threads(WorldState& world, FrameMode& mode) {
  due_.clear();
  for (BoundSystem* system : systems_) {
    const auto running = world.trace.work_for(system);
    if (!system->is_due(world)) continue;
    system->prepare();
    due_.push_back(system);
  }
  const Cleanup read_clock{[&] { mode.clock_ns = now_ns(); }};
  const auto author = world.trace.work_for(last_with_commands_);
  const Hold hold{world};
  const auto section = world.sections.allow_threads(true);
  TaskRunner& runner = *world.tasks;
  buffers_.resize(systems_.size());
  shares_.clear();
  for (std::size_t at = 0; at < due_.size(); ++at) {
    BoundSystem& system = *due_[at];
    const RunList runs = system.runs(buffers_[at]);
    cuts_.clear();
    cut_runs(runs, system.splittable ? runner.task_count(system.last_run_ns) : 1, cuts_);
    for (std::size_t cut = 1; cut < cuts_.size(); ++cut)
      shares_.push_back({&system, runs, cuts_[cut - 1], cuts_[cut]});
    system.last_run_ns = 0;
  }
  for (const Share& share : shares_) runner.add_task(share.system->has_commands);
  runner.run([&](std::size_t task) {
    const Share& share = shares_[task];
    const auto running = runner.work_for(share.system);
    run_share(*share.system->query, share.system->body, share.runs, share.from, share.to);
  });
  for (std::size_t number = 0; number < shares_.size(); ++number) {
    const Task& task = runner.task(number);
    shares_[number].system->last_run_ns += static_cast<double>(task.end_ns - task.start_ns);
    shares_[number].system->add_span(task.worker, task.start_ns - mode.start_ns,
                                     task.end_ns - mode.start_ns);
  }
}

}  // namespace vitrine::detail::inline ecs
