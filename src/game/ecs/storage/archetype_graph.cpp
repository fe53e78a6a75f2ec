#include "game/ecs/storage/archetype_graph.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

std::uint64_t hash_components(const std::vector<Component*>& components) {
  std::uint64_t hash = 0;
  for (const Component* component : components) {
    hash = hash_step(hash, component->id + 1);
  }
  return hash;
}

void update_hooks(Archetype& archetype) {
  archetype.hooked = std::any_of(archetype.components.begin(), archetype.components.end(),
                                 [](const Component* component) { return component->hooked; });
  archetype.open = archetype.hooked ? &full_chunk : archetype.last;
}

}  // namespace

Archetype& ArchetypeGraph::find(std::vector<Component*>& components) {
  std::sort(components.begin(), components.end(), Archetype::by_id);
  const std::uint64_t hash = hash_components(components);
  for (auto [at, end] = by_hash_.equal_range(hash); at != end; ++at) {
    if (at->second->components == components) return *at->second;
  }

  Archetype& archetype = *archetypes_.emplace_back(std::make_unique<Archetype>());
  archetype.components = archetype.in_name_order = components;
  std::sort(archetype.in_name_order.begin(), archetype.in_name_order.end(), by_name);
  for (Component* component : components) {
    if (component->id < ComponentMask::width) archetype.mask.set(component->id);
    if (component->size != 0) archetype.columns.push_back({component->size, component});
    archetype.plain = archetype.plain && component->plain;
  }
  update_hooks(archetype);
  by_hash_.emplace(hash, &archetype);
  return archetype;
}

Edge ArchetypeGraph::add_edge(Archetype& from, Component& component) {
  std::vector<Component*> components = from.components;
  if (std::erase(components, &component) == 0) components.push_back(&component);
  Archetype& to = find(components);
  const std::uint32_t column = from.column_of(component);
  to.edges[component.id] = {&from, column};
  return from.edges[component.id] = {&to, column};
}

void ArchetypeGraph::refresh_hooks(const Component& component) {
  for (const auto& archetype : archetypes_) {
    if (archetype->has(component)) update_hooks(*archetype);
  }
}

void ArchetypeGraph::forget_empty() {
  for (const auto& archetype : archetypes_) {
    for (Component* component : archetype->components) {
      component->recent_add = component->recent_remove = {};
    }
  }
  std::erase_if(by_hash_, [](const auto& entry) { return entry.second->used == 0; });
  std::erase_if(archetypes_, [](const auto& archetype) { return archetype->used == 0; });
  for (const auto& archetype : archetypes_) archetype->edges.clear();
}

}  // namespace vitrine::detail::inline ecs
