// Telling observers and change trackers what happened to a component, and sending events.
#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"
#include "game/ecs/schedule/bound_system.hpp"

namespace vitrine::detail::inline ecs {
namespace {

void update_hooked(EntityStore& store, Component& component) {
  component.hooked = component.tracker || !component.observers.empty();
  store.graph.refresh_hooks(component);
}

}  // namespace

void warn_if_relation(const WorldState& world, const Component& component) {
  const ComponentOptions& options = component.options;
  if (options.exclusive || options.symmetric || options.acyclic || options.grouped ||
      options.on_target_death != OnTargetDeath::unrelate ||
      world.registry.find(component.name, Role::relation) != nullptr) {
    world.audience.warn({component.name,
                         " is a relation, and observers and change filters do "
                         "not hear of pairs; send an event where you relate"});
  }
}

inline void Observers::notify(Component& component, Moment moment, Entity entity, void* value) {
  const ScopedValue running{running_, true};
  // By index, since an observer may add another, which hears only of later changes.
  for (std::size_t at = 0, count = component.observers.size(); at < count; ++at) {
    const ObserverEntry& entry = component.observers[at];
    if (entry.moment != moment || entry.removed) continue;
    entry.observer->notify(entity, value);
    if (component.tracker && moment != Moment::removed) component.tracker->suspect(entity.index());
  }
}

void notify_observers(WorldState& world, Component& component, Moment moment, Entity entity,
                      void* value) {
  VITRINE_ASSERT(world.depth != 0, "observers are called under a Hold");
  if (world.lifecycle.silent() || component.observers.empty()) return;
  world.observers.notify(component, moment, entity, value);
}

void announce_added(WorldState& world, Component& component, Entity entity, void* value) {
  if (component.tracker) component.tracker->added(entity.index(), value);
  notify_observers(world, component, Moment::added, entity, value);
  notify_observers(world, component, Moment::set, entity, value);
}

void announce_changed(WorldState& world, Component& component, Entity entity, void* value) {
  if (component.tracker) component.tracker->changed(entity.index(), value);
  notify_observers(world, component, Moment::set, entity, value);
}

ObserverId add_observer(Core& core, Component& component, Moment moment,
                        std::unique_ptr<Observer> observer) {
  WorldState& world = state_of(core);
  if (world.sections.threaded())
    fail_misuse(world, {"an observer of ", component.name,
                        " cannot be added from par_each or a parallel system"});
  warn_if_relation(world, component);
  if (!world.commands.empty()) world.commands.keep_order();
  return world.observers.add(world, component, moment, std::move(observer));
}

ObserverId add_observer(Core& core, ComponentId id, Moment moment,
                        std::unique_ptr<Observer> observer) {
  Component* component =
      require_component(state_of(core), "an observer", id, {Role::component, Role::tag});
  return component != nullptr ? add_observer(core, *component, moment, std::move(observer))
                              : ObserverId{};
}

ObserverId Observers::add(EntityStore& store, Component& component, Moment moment,
                          std::unique_ptr<Observer> observer) {
  store.pins.pin_class_of(observer.get());
  const ObserverId id{++last_id_};
  component.observers.push_back({id, moment, false, std::move(observer)});
  update_hooked(store, component);
  return id;
}

void Observers::remove(const ComponentRegistry& registry, ObserverId id) {
  registry.for_each([&](Component& component) {
    for (ObserverEntry& entry : component.observers)
      entry.removed = entry.removed || entry.id == id;
  });
  has_removed_ = true;
}

void Observers::drop_removed(EntityStore& store) {
  VITRINE_ASSERT(!running_, "no observer is dropped while one runs");
  has_removed_ = false;
  store.registry.for_each([&](Component& component) {
    if (std::erase_if(component.observers,
                      [](const ObserverEntry& entry) { return entry.removed; }) != 0) {
      update_hooked(store, component);
    }
  });
}

ChangeTracker& track_changes(WorldState& world, Component& component) {
  if (component.tracker) return *component.tracker;
  if (world.sections.threaded()) {
    fail_misuse(world, {"the first query for changes of ", component.name,
                        " cannot be made inside par_each or a parallel system"});
  }
  warn_if_relation(world, component);
  component.tracker = std::make_unique<ChangeTracker>(world, component);
  for_each_holder(world, component, [&](Entity entity, const void* value) {
    component.tracker->inherit(entity.index(), value);
  });
  world.registry.tracked.push_back(&component);
  world.key_index.publish(component);
  update_hooked(world, component);
  return *component.tracker;
}

void send_event(Core& core, Component& event, void* value) {
  WorldState& world = state_of(core);
  if (world.sections.isolated() ||
      (world.depth != 0 && (world.commands.order_matters() || world.lifecycle.restoring()))) {
    return enqueue(world, {.kind = Command::Kind::send, .component = &event}, *event.type,
                   ValueSource::moved(value));
  }
  world.edits.note_write(&event);
  move_construct(*event.type, event.events->room(), value);
  event.events->commit();
}

EventCursor* open_cursor(Core& core, Component& event, const CallSite& site) {
  const WorldState& world = state_of(core);
  const WorldState* at_work = WorldAtWork::current();
  const BoundSystem* system = at_work != nullptr ? find_running_system(*at_work) : nullptr;
  Turn turn{.in_loop = world.depth != 0};
  if (system != nullptr) {
    turn.system = hash_name(system->definition->name);
    turn.number = at_work->trace.phases_run();
  }
  return event.events->open({hash_name({}), hash_site(site)},
                            "the reader made at " + describe_site(site), turn);
}

}  // namespace vitrine::detail::inline ecs

namespace vitrine {

void World::send_raw(ComponentId id, void* value) {
  if (detail::Component* event =
          detail::require_component(detail::state_of(*core_), "send_raw", id, {Role::event})) {
    detail::send_event(*core_, *event, value);
  }
}

EventReader<std::byte> World::reader(ComponentId id, detail::CallSite site) {
  detail::WorldState& world = detail::state_of(*core_);
  detail::Component* event = detail::require_component(world, "reader", id, {Role::event});
  if (event == nullptr) detail::fail_misuse(world, {"reader: there is no such event"});
  return EventReader<std::byte>{detail::open_cursor(*core_, *event, site)};
}

void World::remove_observer(ObserverId observer) {
  detail::WorldState& world = detail::state_of(*core_);
  if (world.sections.threaded())
    return detail::report_misuse(
        world, {"an observer cannot be removed from par_each or a parallel system"});
  world.observers.remove(world.registry, observer);
  if (world.depth == 0) world.observers.drop_removed(world);
}

}  // namespace vitrine
