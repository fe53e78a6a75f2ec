#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

bool in_side_storage(const WorldState& world, std::uint32_t index) {
  for (const Component* component : world.registry.sparse_sets) {
    if (component->sparse->contains(index)) return true;
  }
  for (const Component* relation : world.registry.relations) {
    const RelationStore& pairs = *relation->pairs;
    if (pairs.members(Side::source).contains(index) || pairs.members(Side::target).contains(index))
      return true;
  }
  return false;
}

bool any_in_side_storage(const WorldState& world, const Archetype& archetype) {
  const auto& sets = world.registry.sparse_sets;
  const auto& relations = world.registry.relations;
  if (std::none_of(sets.begin(), sets.end(),
                   [](const Component* set) { return set->sparse->size() != 0; }) &&
      std::none_of(relations.begin(), relations.end(),
                   [](const Component* relation) { return relation->pairs->size() != 0; })) {
    return false;
  }
  for (const Chunk* chunk : archetype.used_chunks()) {
    for (const Entity entity : std::span{chunk->entities, chunk->count}) {
      if (in_side_storage(world, entity.index())) return true;
    }
  }
  return false;
}

// Calls visit(relation, source) for each pair that points to `target` and has this policy.
template <class F>
void for_each_dependent(const WorldState& world, Entity target, OnTargetDeath policy, F visit) {
  for (const Component* relation : world.registry.relations) {
    if (relation->options.on_target_death != policy) continue;
    const RelationStore& pairs = *relation->pairs;
    pairs.for_each(pairs.list_at(target.index(), Side::target), Side::target,
                   [&](const Link& link) { visit(*relation, link.source); });
  }
}

// Sorts world.doomed so that each comes after those that it depends on through `only`, or through
// any relation. It walks depth first, and takes doomed_indices for those that it has yet to meet.
void sort_doomed(WorldState& world, const Component* only) {
  std::vector<std::pair<Entity, bool>>& path = world.doomed_path;
  for (const Entity entity : world.doomed) path.emplace_back(entity, false);
  auto place = world.doomed.rbegin();
  while (!path.empty()) {
    const auto [entity, met] = path.back();
    if (met) *place++ = entity;
    if (met || !world.doomed_indices.contains(entity.index())) {
      path.pop_back();
      continue;
    }
    path.back().second = true;
    world.doomed_indices.erase(entity.index());
    for_each_dependent(world, entity, OnTargetDeath::destroy_source,
                       [&](const Component& relation, Entity source) {
                         if (only == nullptr || only == &relation) path.emplace_back(source, false);
                       });
  }
  for (const Entity entity : world.doomed) world.doomed_indices.insert(entity.index());
}

// Fills world.doomed with the entity and all that go with it, each after the one it depends on.
// False if a relation forbids it.
bool gather_doomed(WorldState& world, Entity entity, bool respect_forbid) {
  std::vector<Entity>& doomed = world.doomed;
  doomed.assign(1, entity);
  world.doomed_indices.insert(entity.index());
  const Cleanup unmark{[&] {
    for (const Entity marked : doomed) world.doomed_indices.erase(marked.index());
  }};
  bool is_tree = true;
  for (std::size_t next = 0; next < doomed.size(); ++next) {
    for_each_dependent(world, doomed[next], OnTargetDeath::destroy_source,
                       [&](const Component&, Entity source) {
                         if (world.doomed_indices.contains(source.index())) {
                           is_tree = false;
                           return;
                         }
                         world.doomed_indices.insert(source.index());
                         doomed.push_back(source);
                       });
  }
  if (!is_tree) {
    sort_doomed(world, nullptr);
    // Where several relations make a cycle, the hierarchy has the last word.
    sort_doomed(world, &peek_component(world, RelationKey<ChildOf>::key));
  }
  bool allowed = true;
  for (std::size_t at = 0; respect_forbid && at < doomed.size(); ++at) {
    for_each_dependent(
        world, doomed[at], OnTargetDeath::forbid, [&](const Component& relation, Entity source) {
          const std::uint32_t index = source.index();
          if (!allowed || world.doomed_indices.contains(index) ||
              world.listed_indices.contains(index))
            return;
          allowed = false;
          report_misuse(
              world, {"destroy: entity ", to_string(source), " still has ", relation.name, "(",
                      to_string(doomed[at]), "), and that relation forbids destroying its target"});
        });
  }
  return allowed;
}

void destroy_cells(const Archetype& archetype, const Chunk& chunk, std::size_t first,
                   std::size_t rows) {
  for (const Component* component : archetype.in_name_order) {
    if (component->plain) continue;
    destroy_values(*component->type,
                   chunk.columns[archetype.column_of(*component)] + first * component->size, rows);
  }
}

void destroy_one(WorldState& world, Entity entity) {
  for_each_component(world, entity, [&](Component& component, void* value) {
    if (component.hooked) notify_observers(world, component, Moment::removed, entity, value);
  });
  // Only now, since an observer of one component may have set another.
  for (const Component* component : world.registry.tracked) component->tracker->removed(entity);

  const RowChange change{world};
  for (std::size_t at = 0; at < world.registry.relations.size(); ++at) {
    drop_pairs_of(world, *world.registry.relations[at], entity);
  }
  Chunk& chunk = *world.chunk_of(entity);
  // To the destructors, the entity is dead already.
  const std::uint32_t row = std::exchange(world.entities.record(entity.index()), {}).row();
  --world.entities.alive;
  for (std::size_t at = 0; at < world.registry.sparse_sets.size(); ++at) {
    Component& component = *world.registry.sparse_sets[at];
    if (!component.sparse->contains(entity.index())) continue;
    void* value = component.sparse->extract(entity.index());
    destroy_values(*component.type, value);
    component.sparse->give_back(value);
  }
  destroy_cells(*chunk.archetype, chunk, row, 1);
  world.tables.close_hole<false>(*chunk.archetype, chunk, row);
  world.index.give_back(entity);
}

bool destroy_with_dependents(WorldState& world, Entity entity, bool respect_forbid) {
  world.registry.sort_side_storage();
  if (!gather_doomed(world, entity, respect_forbid)) return false;
  // Children first, so that their observers still find their parents.
  for (std::size_t at = world.doomed.size(); at-- != 0;) destroy_one(world, world.doomed[at]);
  return true;
}

void destroy_whole_chunks(WorldState& world, Archetype& archetype) {
  const RowChange change{world};
  std::vector<Chunk*>& chunks = world.loose_chunks;
  chunks.clear();
  world.tables.detach_all(archetype, chunks);
  for (Chunk* chunk : chunks) {
    world.tables.unpublish(*chunk, archetype);
    chunk->archetype = nullptr;
  }
  for (Chunk* chunk : chunks) {
    destroy_cells(archetype, *chunk, 0, chunk->count);
    world.tables.destroy_entities(*chunk, archetype);
  }
}

bool destroy_checked(WorldState& world, Entity entity) {
  if (!exists_or_promised(world, entity)) return false;
  if (world.depth != 0) {
    enqueue(world, {.kind = Command::Kind::destroy, .entity = entity});
    return true;
  }
  const Hold hold{world};
  return destroy_with_dependents(world, entity, true);
}

}  // namespace

void destroy_archetypes(WorldState& world, std::span<Archetype* const> archetypes,
                        bool respect_forbid) {
  const Hold hold{world};
  const bool one_by_one =
      std::any_of(archetypes.begin(), archetypes.end(), [&](const Archetype* archetype) {
        return archetype->hooked || any_in_side_storage(world, *archetype);
      });
  if (!one_by_one) {
    for (Archetype* archetype : archetypes) destroy_whole_chunks(world, *archetype);
    return;
  }
  // Listed first, since losing a grouped pair moves an entity to another archetype.
  std::vector<Entity>& listed = world.handles;
  listed.clear();
  for (const Archetype* archetype : archetypes) {
    for (const Chunk* chunk : archetype->used_chunks())
      listed.insert(listed.end(), chunk->entities, chunk->entities + chunk->count);
  }
  for (const Entity entity : listed) world.listed_indices.insert(entity.index());
  const Cleanup unmark{[&] { world.listed_indices.clear(); }};
  for (const Entity entity : listed) {
    if (world.alive(entity)) destroy_with_dependents(world, entity, respect_forbid);
  }
}

void clear_now(WorldState& world) {
  std::vector<Archetype*>& occupied = world.archetype_list;
  occupied.clear();
  world.tables.for_each_occupied([&](Archetype& archetype) { occupied.push_back(&archetype); });
  destroy_archetypes(world, occupied, false);
}

}  // namespace vitrine::detail::inline ecs

namespace vitrine {

bool World::destroy(Entity entity) {
  detail::WorldState& world = detail::state_of(*core_);
  const detail::Record record = world.entities.record_of(entity);
  detail::Chunk* chunk = world.entities.chunk_of(entity, record);
  if (chunk == nullptr || world.depth != 0 || !chunk->archetype->plain ||
      chunk->archetype->hooked ||
      (world.has_side_storage && detail::in_side_storage(world, entity.index()))) [[unlikely]] {
    return detail::destroy_checked(world, entity);
  }
  if (world.recent_destroy.key != chunk->archetype) [[unlikely]] {
    world.recent_destroy = {chunk->archetype, chunk->archetype};
  }
  world.tables.close_hole<true>(*world.recent_destroy.from, *chunk, record.row());
  world.index.give_back(entity);
  --world.entities.alive;
  return true;
}

void World::clear() {
  detail::WorldState& world = detail::state_of(*core_);
  if (world.depth != 0) return detail::enqueue(world, {.kind = detail::Command::Kind::clear});
  detail::clear_now(world);
}

bool World::revive(Entity entity) {
  detail::WorldState& world = detail::state_of(*core_);
  if (!detail::require_no_loop(world, "revive") || world.index.take_back({&entity, 1}).empty())
    return false;
  detail::spawn_now(world, detail::SignatureOf<>::value, nullptr, entity);
  return true;
}

}  // namespace vitrine
