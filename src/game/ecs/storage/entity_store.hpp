// The entities of a World and their values. It runs no observer, defers nothing and knows no query.
#pragma once

#include "game/ecs/library_pins.hpp"
#include "game/ecs/storage/archetype_graph.hpp"
#include "game/ecs/storage/component_registry.hpp"
#include "game/ecs/storage/tables.hpp"
#include "game/snapshot/stored_types.hpp"

#include <forward_list>
#include <optional>

namespace vitrine::detail::inline ecs {

// Owns the types that the program was not compiled with.
class TypeKeeper {
 public:
  const TypeInfo& keep(RuntimeType type) { return defined_.emplace_front(std::move(type)).info(); }
  StoredTypes& from_saves() { return stored_ ? *stored_ : stored_.emplace(); }

 private:
  std::optional<StoredTypes> stored_;
  std::forward_list<RuntimeType> defined_;  // Newest first: a type ends before its parts.
};

struct EntityStore : Core {
  explicit EntityStore(std::pmr::memory_resource* memory) : allocator(memory) {}

  [[nodiscard]] VITRINE_INLINE Chunk* chunk_of(Entity entity) const {
    return entities.chunk_of(entity, entities.record_of(entity));
  }
  [[nodiscard]] bool alive(Entity entity) const { return chunk_of(entity) != nullptr; }

  LibraryPins pins;  // First, so that code stays loaded while the rest is destroyed.
  TypeKeeper types;
  Allocator allocator;
  KeyIndex key_index{keys};
  EntityIndex index{entities, allocator};
  ComponentRegistry registry{allocator};
  ArchetypeGraph graph;
  Tables tables{entities, index, key_index, allocator};
};

// The value of a living entity's component, or null. It counts as neither a read nor a write.
inline void* value_in(const Component& component, const Chunk& chunk, std::uint32_t row) {
  if (component.keeps_bases()) {
    std::byte* base = chunk.id < component.bases.size() ? component.bases[chunk.id] : nullptr;
    return base != nullptr ? base + std::size_t{row} * component.size : nullptr;
  }
  if (component.sparse) return component.sparse->find(chunk.entities[row].index());
  return component.in_table && chunk.archetype->has(component) ? tag_column : nullptr;
}

// The same for any handle. For a resource, the handle is ignored.
inline void* value_of(const EntityStore& store, const Component& component, Entity entity) {
  if (component.role == Role::resource)
    return component.has_resource ? component.resource : nullptr;
  const Record record = store.entities.record_of(entity);
  const Chunk* chunk = store.entities.chunk_of(entity, record);
  if (chunk == nullptr) return nullptr;
  return component.sparse ? component.sparse->find(entity.index())
                          : value_in(component, *chunk, record.row());
}

// Calls visit(entity, value) for each entity that has the component.
template <class F>
void for_each_holder(const EntityStore& store, const Component& component, F visit) {
  if (component.sparse) {
    component.sparse->members().for_each(
        [&](std::uint32_t index) { visit(store.index.at(index), component.sparse->at(index)); });
    return;
  }
  store.tables.for_each_occupied([&](const Archetype& archetype) {
    if (!archetype.has(component)) return;
    for (const Chunk* chunk : archetype.used_chunks()) {
      for (std::uint32_t row = 0; row < chunk->count; ++row) {
        visit(chunk->entities[row], value_in(component, *chunk, row));
      }
    }
  });
}

// Calls visit(component, value) for each table and sparse component of a living entity.
template <class F>
void for_each_component(const EntityStore& store, Entity entity, F visit) {
  const Chunk& chunk = *store.chunk_of(entity);
  const std::uint32_t row = store.entities.record(entity.index()).row();
  for (Component* component : chunk.archetype->in_name_order)
    visit(*component, value_in(*component, chunk, row));
  // By index, since a visit may register a type.
  for (std::size_t at = 0; at < store.registry.sparse_sets.size(); ++at) {
    Component& component = *store.registry.sparse_sets[at];
    if (void* value = component.sparse->find(entity.index())) visit(component, value);
  }
}

// Calls visit(relation, source) for each pair that points to `target` and has this policy.
template <class F>
void for_each_dependent(const EntityStore& store, Entity target, OnTargetDeath policy, F visit) {
  for (const Component* relation : store.registry.relations) {
    if (relation->options.on_target_death != policy) continue;
    const RelationStore& pairs = *relation->pairs;
    pairs.for_each(pairs.list_at(target.index(), Side::target), Side::target,
                   [&](const Link& link) { visit(*relation, link.source); });
  }
}

}  // namespace vitrine::detail::inline ecs
