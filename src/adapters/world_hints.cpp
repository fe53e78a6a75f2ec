#include "adapters/world_hints.hpp"

#include "ecs/bound_system.hpp"
#include "ecs/snapshot_tools.hpp"

#include <algorithm>

namespace vitrine::probing {
namespace {

void list_table_columns(const detail::WorldState& world, const detail::BoundSystem& system,
                        const detail::Component& component, ComponentIndex index,
                        std::vector<WrittenColumn>& columns) {
  const bool only_matches = system.writes_only_its_matches(component);
  std::size_t next_table = 0;
  world.tables.for_each_occupied([&](const detail::Archetype& archetype) {
    const std::size_t table = next_table++;
    if (!archetype.has(component) || (only_matches && !system.query->filter.matches(archetype))) {
      return;
    }
    WrittenColumn& column = columns.emplace_back(WrittenColumn{table, index});
    for (const detail::Chunk* chunk : archetype.used_chunks()) {
      column.objects.push_back({component.type, value_in(component, *chunk, 0), chunk->count});
    }
  });
}

}  // namespace

Snapshot WorldHints::shared_snapshot() { return detail::capture_all(world_, writer_); }

void WorldHints::remember() {
  disturbances_ = world_.disturbances;
  components_ = world_.registry.in_name_order().size();
}

bool WorldHints::undisturbed() {
  return disturbances_ == world_.disturbances &&
         components_ == world_.registry.in_name_order().size();
}

std::optional<std::vector<WrittenColumn>> WorldHints::system_writes() {
  const detail::BoundSystem* system = world_.last_system;
  if (system == nullptr || !system->keeps_to_its_writes()) return std::nullopt;
  const std::span<detail::Component* const> schema = world_.registry.in_name_order();
  std::vector<WrittenColumn> columns;
  for (const detail::Component* component : system->writes()) {
    // Events wait with the commands.
    if (component->role == Role::event || component->type->empty) continue;
    const auto index = static_cast<ComponentIndex>(
        std::find(schema.begin(), schema.end(), component) - schema.begin());
    if (component->in_table) {
      list_table_columns(world_, *system, *component, index, columns);
    } else if (component->has_resource) {
      columns.push_back({std::nullopt, index, {{component->type, component->resource, 1}}});
    } else if (component->role != Role::resource) {
      return std::nullopt;
    }
  }
  return columns;
}

}  // namespace vitrine::probing
