#include "game/ecs/storage/archetype_graph.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

void update_hooks(Archetype& archetype) {
  archetype.hooked = std::any_of(archetype.components.begin(), archetype.components.end(),
                                 [](const Component* component) { return component->hooked; });
  archetype.open = archetype.hooked ? &full_chunk : archetype.last;
}

}  // namespace

Archetype& ArchetypeGraph::find_wanted() {
  std::sort(wanted_.begin(), wanted_.end(), Archetype::by_id);
  wanted_.erase(std::unique(wanted_.begin(), wanted_.end()), wanted_.end());
  std::uint64_t hash = 0;
  for (const Component* component : wanted_) hash = hash_step(hash, component->id + 1);
  for (auto [at, end] = by_hash_.equal_range(hash); at != end; ++at) {
    if (at->second->components == wanted_) return *at->second;
  }

  Archetype& archetype = *archetypes_.emplace_back(std::make_unique<Archetype>());
  archetype.components = archetype.in_name_order = wanted_;
  std::sort(archetype.in_name_order.begin(), archetype.in_name_order.end(), by_name);
  for (Component* component : wanted_) {
    if (component->id < ComponentMask::width) archetype.mask.set(component->id);
    if (component->size != 0) archetype.columns.push_back({component->size, component});
    archetype.plain = archetype.plain && component->plain;
  }
  update_hooks(archetype);
  by_hash_.emplace(hash, &archetype);
  return archetype;
}

Edge ArchetypeGraph::add_edge(Archetype& from, Component& component) {
  wanted_ = from.components;
  if (std::erase(wanted_, &component) == 0) wanted_.push_back(&component);
  Archetype& to = find_wanted();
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
