// Finding a value where the inlined look-up gives up, and the messages for when there is none.
#include "base/prefetch.hpp"
#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

void* hand_out(WorldState& world, const Component& component, Entity entity, Access access) {
  void* value = value_of(world, component, entity);
  if (value == nullptr || access == Access::read) return value;
  if (component.tracker) component.tracker->lend(entity.index());
  world.edits.note_write(&component);
  return value;
}

void* hand_out(WorldState& world, ComponentId id, Entity entity, Access access) {
  const Component* component =
      require_component(world, "try_get", id, {Role::component, Role::tag, Role::resource});
  return component != nullptr ? hand_out(world, *component, entity, access) : nullptr;
}

// Returns how many it found before the first that needs the slow path.
template <bool FetchAhead>
std::size_t gather_from_tables(const EntityTable table, const KeySlot slot, std::uint32_t chunks,
                               std::span<const Entity> entities, void** values) {
  const std::size_t size = static_cast<const Component*>(slot.object)->size;
  const std::size_t count = std::min(entities.size(), gather_batch);
  const std::size_t ahead = entities.size() >= 2 * gather_batch ? gather_batch : 0;
  for (std::size_t at = 0; at < count; ++at) {
    const Entity entity = entities[at];
    if (entity.index() >= table.capacity) [[unlikely]]
      return at;
    const Record record = table.record(entity.index());
    const std::uint64_t chunk = record.chunk_for(entity);
    if (chunk >= chunks || slot.bases[chunk] == nullptr) [[unlikely]]
      return at;
    values[at] = slot.bases[chunk] + record.row() * size;
    if constexpr (FetchAhead) {
      prefetch(values[at]);
      const std::uint32_t later = entities[at + ahead].index();
      if (later < table.capacity) prefetch(&table.record(later));
    }
  }
  return count;
}

}  // namespace

void gather_values(Core& core, const TypeKey& key, const Entity* entities, std::size_t count,
                   Access access, void** values) {
  // The records and columns of a smaller World are in the cache already.
  constexpr std::uint32_t slots_worth_fetching_ahead = 32768;
  const KeySlot& slot = core.keys.find(key);
  const std::uint32_t chunks = access == Access::read ? slot.read_chunks : slot.write_chunks;
  std::size_t found = 0;
  if (chunks != 0) {
    const auto gather = core.entities.capacity > slots_worth_fetching_ahead
                            ? gather_from_tables<true>
                            : gather_from_tables<false>;
    found = gather(core.entities, slot, chunks, {entities, count}, values);
  }
  for (; found < std::min(count, gather_batch); ++found)
    values[found] = require_value(core, key, entities[found], access);
}

void* find_value(Core& core, const TypeKey& key, Entity entity, Access access) {
  const void* known = core.keys.find(key).object;
  const Component& component =
      known != nullptr ? *static_cast<const Component*>(known) : peek_component(core, key);
  return hand_out(state_of(core), component, entity, access);
}

void* require_value(Core& core, const TypeKey& key, Entity entity, Access access) {
  if (void* value = find_value(core, key, entity, access)) [[likely]] {
    return value;
  }
  WorldState& world = state_of(core);
  const std::string_view type = key.type().name;
  const std::string handle = to_string(entity);
  if (world.alive(entity)) {
    fail_misuse(world, {"get<", type, ">: entity ", handle, " has no ", type,
                        "; use try_get if it may be missing"});
  }
  fail_misuse(
      world,
      {"get<", type, ">: entity ", handle, " is not alive",
       exists_or_promised(world, entity) ? " yet; it is spawned when the running loop ends" : ""});
}

void* find_resource(Core& core, const TypeKey& key, Access access) {
  const Component& resource = peek_component(core, key);
  if (access == Access::write) state_of(core).edits.note_write(&resource);
  return resource.has_resource ? resource.resource : nullptr;
}

void* require_resource(Core& core, const TypeKey& key, Access access) {
  if (void* value = find_resource(core, key, access)) return value;
  fail_misuse(state_of(core),
              {"the World has no resource ", key.type().name, "; give it one with set_resource"});
}

}  // namespace vitrine::detail::inline ecs

namespace vitrine {

bool World::has(Entity entity, ComponentId component) const {
  return try_get(entity, component) != nullptr;
}

void* World::try_get(Entity entity, ComponentId component) {
  return detail::hand_out(detail::state_of(*core_), component, entity, detail::Access::write);
}

const void* World::try_get(Entity entity, ComponentId component) const {
  return detail::hand_out(detail::state_of(*core_), component, entity, detail::Access::read);
}

std::vector<ComponentId> World::components(Entity entity) const {
  std::vector<ComponentId> ids;
  if (!alive(entity)) return ids;
  detail::for_each_component(detail::state_of(*core_), entity,
                             [&](const detail::Component& component, void*) {
                               if (component.role != Role::group)
                                 ids.push_back(detail::id_of(component));
                             });
  return ids;
}

}  // namespace vitrine
