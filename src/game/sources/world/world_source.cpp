#include "game/sources/world/world_source.hpp"

#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"
#include "game/ecs/save/snapshot_tools.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace vitrine::probing {
namespace {

constexpr std::uint32_t sparse_samples = 1024;

ComponentId component_of(const ComponentSlot& slot) {
  return static_cast<ComponentId>(slot.component);
}

// A World ends the program on a misuse. What the console asks must be refused instead.
template <class Change>
Status change_structure(detail::WorldState& world, Change change) {
  if (world.depth != 0)
    return Error{"systems have commands waiting; step to the end of the frame first"};
  static thread_local std::string first_misuse;
  const MisuseHandler before = world.audience.swap_on_misuse([](std::string_view message) {
    if (first_misuse.empty()) first_misuse = message;
  });
  const detail::Cleanup put_back{[&] { world.audience.swap_on_misuse(before); }};
  first_misuse.clear();
  change();
  if (first_misuse.empty()) return {};
  return Error{first_misuse};
}

void list_table_runs(const detail::EntityStore& store, std::vector<ObjectRun>& runs) {
  for (const auto& archetype : store.graph.all()) {
    for (std::size_t column = 0; column < archetype->columns.size(); ++column) {
      const TypeInfo* type = archetype->columns[column].component->type;
      if (type->trivial) continue;
      for (const detail::Chunk* chunk : archetype->used_chunks()) {
        runs.push_back({type, chunk->columns[column], chunk->count});
      }
    }
  }
}

void sample_sparse_set(const detail::EntityStore& store, const detail::Component& component,
                       std::vector<ObjectRun>& runs) {
  const detail::SparseSet& set = *component.sparse;
  const std::uint32_t stride =
      set.size() <= sparse_samples ? 1 : std::max(store.entities.next_unused / sparse_samples, 1U);
  const std::size_t first = runs.size();
  for (auto index = set.members().first_from(0); index;
       index = set.members().first_from(std::uint64_t{*index} + stride)) {
    runs.push_back({component.type, set.at(*index), 1});
  }
  const std::size_t samples = runs.size() - first;
  for (std::size_t i = 0; i < samples; ++i) {
    runs[first + i].stands_for = (set.size() + i) / samples;
  }
}

// The sources of the pairs that lead to `target`, by relations with this policy.
void append_sources(const detail::EntityStore& store, Entity target, OnTargetDeath policy,
                    std::vector<Entity>& out) {
  if (!store.alive(target)) return;
  for_each_dependent(store, target, policy,
                     [&](const detail::Component&, Entity source) { out.push_back(source); });
}

}  // namespace

detail::WorldState& WorldSource::state() { return detail::state_of(*world_->core_); }

Result<Snapshot> WorldSource::snapshot() {
  return detail::capture_all(state(), detail::snapshot_tools(state()).for_tools);
}

Result<Snapshot> WorldSource::snapshot_of(std::span<const Entity> entities) {
  return detail::capture_only(state(), entities);
}

Census WorldSource::census() {
  const WorldStats stats = world_->stats();
  Census census{stats.entities, stats.components, stats.reserved_bytes};
  list_table_runs(state(), census.runs);
  state().registry.for_each([&](const detail::Component& component) {
    if (component.type->trivial) return;
    if (component.sparse) sample_sparse_set(state(), component, census.runs);
    if (component.has_resource) census.runs.push_back({component.type, component.resource, 1});
  });
  return census;
}

void WorldSource::set_system_enabled(std::string_view name, bool enabled) {
  if (enabled) {
    if (switched_off_.erase(std::string(name))) world_->set_system_enabled(name, true);
    return;
  }
  for (const SystemInfo& system : world_->systems()) {
    if (system.name == name && system.enabled) switched_off_.insert(system.name);
  }
  world_->set_system_enabled(name, false);
}

void WorldSource::switch_all_systems_back() {
  for (const std::string& name : std::exchange(switched_off_, {})) {
    world_->set_system_enabled(name, true);
  }
}

void WorldSource::release_memory() {
  if (detail::SnapshotTools* tools = state().snapshot_tools.get()) {
    tools->for_tools.release_memory();
    tools->for_rows.release_memory();
  }
}

Status WorldSource::restore(const Snapshot& snapshot) {
  Status restored;
  const Status allowed = change_structure(state(), [&] { restored = world_->restore(snapshot); });
  return allowed ? restored : allowed;
}

std::optional<SourceComponent> WorldSource::find_component(std::string_view name, Role role) {
  const ComponentId id = world_->find_component(name, role);
  if (id == ComponentId::none) return std::nullopt;
  return SourceComponent{static_cast<std::uint64_t>(id), world_->info(id).type};
}

bool WorldSource::has(const ComponentSlot& slot) {
  if (slot.target) return get(slot) != nullptr;
  return world_->has(slot.entity, component_of(slot));
}

void* WorldSource::get(const ComponentSlot& slot) {
  if (slot.target) return world_->relation(slot.entity, component_of(slot), slot.target);
  return world_->try_get(slot.entity, component_of(slot));
}

void WorldSource::changed(const ComponentSlot& slot) {
  detail::Component& component = *state().registry.find(component_of(slot));
  if (component.holds_refs) bind_refs(state(), component, get(slot));
  if (slot.target || !component.hooked) return;
  const detail::Hold hold{state()};
  announce_changed(state(), component, slot.entity, get(slot));
}

Status WorldSource::add(const ComponentSlot& slot, void* object) {
  const ComponentId id = component_of(slot);
  const ComponentInfo component = world_->info(id);
  if (object && !component.type->trivial && !component.type->operations.move) {
    return Error{std::string(component.name) + " cannot be moved into place"};
  }
  // It would replace a pair that undo knows nothing of.
  const auto is_taken = [&](Entity source) { return !world_->targets(source, id).empty(); };
  if (slot.target && component.options.exclusive &&
      (is_taken(slot.entity) || (component.options.symmetric && is_taken(slot.target)))) {
    return Error{std::string(component.name) +
                 " has one target at most; remove the old pair first"};
  }
  bind_refs(state(), *state().registry.find(id), object);
  return change_structure(state(), [&] {
    if (slot.target) {
      world_->relate(slot.entity, id, slot.target, object);
    } else if (object) {
      world_->set_raw(slot.entity, id, object);
    } else {
      world_->add(slot.entity, id);
    }
  });
}

Status WorldSource::remove(const ComponentSlot& slot) {
  return change_structure(state(), [&] {
    if (slot.target) {
      world_->unrelate(slot.entity, component_of(slot), slot.target);
    } else {
      world_->remove(slot.entity, component_of(slot));
    }
  });
}

Result<Entity> WorldSource::spawn() {
  Entity entity;
  const Status status = change_structure(state(), [&] { entity = world_->spawn(); });
  if (!status) return status.error();
  return entity;
}

void WorldSource::revive(std::span<const Entity> entities) {
  if (state().depth != 0) return;
  for (const Entity entity : state().index.take_back(entities)) {
    spawn_now(state(), recipe_for(state(), detail::SignatureOf<>::value), nullptr, entity);
  }
}

Result<Entity> WorldSource::clone(Entity original) {
  Entity copy;
  const Status status = change_structure(state(), [&] { copy = world_->clone(original); });
  if (!status) return status.error();
  return copy;
}

Status WorldSource::destroy(Entity entity) {
  return change_structure(state(), [&] { world_->destroy(entity); });
}

std::vector<Entity> WorldSource::dependents(std::span<const Entity> entities) {
  std::vector<Entity> unvisited;
  for (const Entity entity : entities) {
    append_sources(state(), entity, OnTargetDeath::destroy_source, unvisited);
  }
  std::unordered_set<Entity> found;
  while (!unvisited.empty()) {
    const Entity next = unvisited.back();
    unvisited.pop_back();
    if (found.insert(next).second)
      append_sources(state(), next, OnTargetDeath::destroy_source, unvisited);
  }
  return {found.begin(), found.end()};
}

std::vector<Entity> WorldSource::referrers(std::span<const Entity> entities) {
  std::vector<Entity> found;
  for (const Entity entity : entities)
    append_sources(state(), entity, OnTargetDeath::unrelate, found);
  return found;
}

std::vector<std::size_t> WorldSource::places(std::span<const Entity> entities) {
  std::unordered_map<Entity, std::size_t> known;
  std::vector<std::size_t> places;
  for (const Entity entity : entities) {
    const Entity parent = world_->parent(entity);
    if (parent && !known.contains(entity)) {
      std::size_t place = 0;
      for (const Entity sibling : world_->children(parent)) known[sibling] = place++;
    }
    places.push_back(parent ? known[entity] : 0);
  }
  return known.empty() ? std::vector<std::size_t>() : places;
}

void WorldSource::move_to_places(std::span<const Entity> entities,
                                 std::span<const std::size_t> places) {
  if (state().depth != 0) return;
  const std::unordered_set<Entity> moving(entities.begin(), entities.end());
  std::map<Entity, std::multimap<std::size_t, Entity>> by_parent;
  for (std::size_t i = 0; i < entities.size(); ++i) {
    if (const Entity parent = world_->parent(entities[i]))
      by_parent[parent].emplace(places[i], entities[i]);
  }
  for (const auto& [parent, returning] : by_parent) {
    std::vector<Entity> order;
    auto next = returning.begin();
    for (const Entity child : world_->children(parent)) {
      if (moving.contains(child)) continue;
      for (; next != returning.end() && next->first <= order.size(); ++next)
        order.push_back(next->second);
      order.push_back(child);
    }
    for (; next != returning.end(); ++next) order.push_back(next->second);
    // Each goes to the front, which takes no walk along the others.
    for (auto child = order.rbegin(); child != order.rend(); ++child)
      world_->set_parent(*child, parent, 0);
  }
}

}  // namespace vitrine::probing
