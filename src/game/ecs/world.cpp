// A World's life, its frames, and its figures.
#include "base/thread_end.hpp"
#include "game/ecs/deferral.hpp"
#include "game/ecs/names.hpp"
#include "game/ecs/operations.hpp"
#include "game/ecs/query/query_data.hpp"
#include "game/ecs/save/snapshot_tools.hpp"
#include "game/ecs/schedule/bound_schedule.hpp"
#include "game/ecs/schedule/task_runner.hpp"

#include <algorithm>
#include <atomic>

namespace vitrine::detail::inline ecs {
namespace {

constinit std::atomic<void (*)(World&)> world_created_hook = nullptr;

// The World is whole while its components' destructors run, but does nothing that they ask for.
void destroy_contents(WorldState& world) {
  world.lifecycle.end();
  ++world.depth;
  const auto isolation = world.sections.isolate();
  world.registry.for_each([&](Component& component) { component.hooked = false; });
  for (const auto& archetype : world.graph.all()) archetype->hooked = false;
  if (world.snapshot_tools) world.snapshot_tools->drop_kept(true);
  for (Component* relation : world.registry.relations) drop_all_pairs(*relation);
  clear_now(world);
  for (Component* event : world.registry.event_queues) event->events->clear();
  world.registry.for_each([&](Component& component) { component.destroy_resource(); });
  world.registry.for_each([&](Component& component) { component.observers.clear(); });
}

void end_frame_for_changes(WorldState& world) {
  if (world.names) world.names->forget_removed();
  world.followers.end_frame();
  for (Component* component : world.registry.tracked) component->tracker->removals().trim();
}

void bound_events(WorldState& world, Component& event) {
  for (const EventCursor* reader : event.events->end_frame(!world.schedules.awaits_one())) {
    world.audience.warn({reader->label, " is ", std::to_string(unread_events(*reader)),
                         " events of ", event.name,
                         " behind, so it loses the oldest from now on. Let it read in every "
                         "frame, or remove it while it is off"});
  }
  for (const std::string& reader : event.events->take_latecomers()) {
    world.audience.warn({reader, " was not made again for so long that it has missed events of ",
                         event.name, ". Keep it from frame to frame"});
  }
}

}  // namespace

void set_world_created_hook(void (*hook)(World&)) { world_created_hook = hook; }

Core& core_of(World& world) { return *world.core_; }

WorldState::WorldState(World& world, const WorldOptions& options)
    : EntityStore(options.memory),
      owner(&world),
      instruction_set(std::min(options.instruction_set, best_instruction_set())),
      executor(options.executor),
      audience(owner, options.on_misuse),
      queries(std::make_unique<QueryCache>()) {}

WorldState::~WorldState() = default;

}  // namespace vitrine::detail::inline ecs

namespace vitrine {

World::World(const WorldOptions& options) : core_(new detail::WorldState{*this, options}) {
  detail::watch_new_world();
  if (const auto hook = detail::world_created_hook.load()) hook(*this);
}

World::World(World&& other) noexcept : core_(nullptr) { take_over(other); }

World& World::operator=(World&& other) noexcept {
  if (this != &other) {
    end();
    take_over(other);
  }
  return *this;
}

World::~World() { end(); }

void World::take_over(World& other) {
  core_ = std::exchange(other.core_, nullptr);
  if (core_ == nullptr) return;
  detail::WorldState& world = detail::state_of(*core_);
  world.owner = this;
  world.audience.tell(&WorldListener::world_moved);
}

void World::end() {
  if (core_ == nullptr) return;
  detail::WorldState& world = detail::state_of(*core_);
  // A loop or a system has called exit(), and will never go on. The process takes the memory along.
  if ((world.depth != 0 || detail::WorldAtWork::current() == &world) &&
      detail::thread_is_ending()) {
    return set_listener(nullptr);
  }
  if (world.depth != 0)
    detail::end_program("a World was destroyed while a loop over it was running");
  set_listener(nullptr);
  for (detail::BoundSchedule* binding : world.schedules.all()) binding->world_ended();
  detail::destroy_contents(world);
  delete &world;
  core_ = nullptr;
}

void World::end_frame() {
  detail::WorldState& world = detail::state_of(*core_);
  if (!detail::require_no_loop(world, "end_frame")) return;
  if (world.snapshot_tools) world.snapshot_tools->drop_kept(false);
  ++world.frame;
  // The listener sees the state from which the next frame starts, but for the events that have
  // been read.
  if (!world.registry.tracked.empty()) detail::end_frame_for_changes(world);
  for (detail::Component* event : world.registry.event_queues) detail::bound_events(world, *event);
  if (WorldListener* tool = world.audience.listener()) tool->frame_ended(*this);
  // The World knows of a fixed system's inline readers only once that has run.
  if (world.frame > detail::frames_reader_parked || !world.schedules.awaits_first_step()) {
    for (detail::Component* event : world.registry.event_queues) event->events->trim();
  }
  if (world.observers.has_removed()) world.observers.drop_removed(world);
  world.index.tidy();
}

bool World::begin_scope(std::string_view name) {
  detail::WorldState& world = detail::state_of(*core_);
  if (!world.idle()) return false;
  world.scopes.open(name, listener() != nullptr && listener()->scope_begins(*this, name));
  return true;
}

void World::end_scope() {
  if (core_ == nullptr) return;
  detail::WorldState& world = detail::state_of(*core_);
  if (world.scopes.close()) world.audience.tell(&WorldListener::scope_ended);
}

bool World::restoring() const { return detail::state_of(*core_).lifecycle.restoring(); }

std::uint64_t World::frame() const { return detail::state_of(*core_).frame; }

void World::set_listener(WorldListener* listener) {
  detail::state_of(*core_).audience.set_listener(listener);
}

WorldListener* World::listener() const { return detail::state_of(*core_).audience.listener(); }

WorldStats World::stats() const {
  const detail::WorldState& world = detail::state_of(*core_);
  WorldStats stats{.entities = size(), .reserved_bytes = world.allocator.reserved_bytes()};
  const auto count = [&](const detail::Component& component, std::size_t instances) {
    if (component.role == Role::component) stats.components += instances;
    stats.component_bytes += instances * component.size;
  };
  world.tables.for_each_occupied([&](const detail::Archetype& archetype) {
    ++stats.archetypes;
    const std::size_t rows = archetype.size();
    for (const detail::Component* component : archetype.components) count(*component, rows);
  });
  stats.empty_archetypes = world.graph.all().size() - stats.archetypes;
  for (const detail::Component* component : world.registry.sparse_sets)
    count(*component, component->sparse->size());
  for (const detail::Component* relation : world.registry.relations) {
    stats.pairs += relation->pairs->size();
    count(*relation, relation->pairs->size());
  }
  return stats;
}

std::vector<SystemInfo> World::systems() const {
  std::vector<SystemInfo> all;
  for (detail::BoundSchedule* binding : detail::state_of(*core_).schedules.all())
    binding->describe(all);
  return all;
}

bool World::set_system_enabled(std::string_view name, bool enabled) {
  bool found = false;
  for (detail::BoundSchedule* binding : detail::state_of(*core_).schedules.all())
    found = binding->schedule().set_enabled(name, enabled) || found;
  return found;
}

}  // namespace vitrine
