#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

bool in_side_storage(const EntityStore& store, std::uint32_t index) {
  for (const Component* component : store.registry.sparse_sets) {
    if (component->sparse->contains(index)) return true;
  }
  for (const Component* relation : store.registry.relations) {
    const RelationStore& pairs = *relation->pairs;
    if (pairs.members(Side::source).contains(index) || pairs.members(Side::target).contains(index))
      return true;
  }
  return false;
}

bool any_in_side_storage(const EntityStore& store, const Archetype& archetype) {
  const auto& sets = store.registry.sparse_sets;
  const auto& relations = store.registry.relations;
  if (std::ranges::none_of(sets, [](const Component* set) { return set->sparse->size() != 0; }) &&
      std::ranges::none_of(
          relations, [](const Component* relation) { return relation->pairs->size() != 0; })) {
    return false;
  }
  for (const Chunk* chunk : archetype.used_chunks()) {
    for (const Entity entity : std::span{chunk->entities, chunk->count}) {
      if (in_side_storage(store, entity.index())) return true;
    }
  }
  return false;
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
  VITRINE_ASSERT(world.depth != 0 && world.alive(entity), "an entity dies once, under a Hold");
  for_each_component(world, entity, [&](Component& component, void* value) {
    if (component.hooked) notify_observers(world, component, Moment::removed, entity, value);
  });
  // Only now, since an observer of one component may have set another.
  for (const Component* component : world.registry.tracked) component->tracker->removed(entity);

  const auto change = world.sections.change_rows();
  for (std::size_t at = 0; at < world.registry.relations.size(); ++at) {
    drop_pairs_of(world, *world.registry.relations[at], entity);
  }
  Chunk& chunk = *world.chunk_of(entity);
  // To the destructors, the entity is dead already.
  const std::uint32_t row = std::exchange(world.entities.record(entity.index()), {}).row();
  --world.entities.alive;
  for (std::size_t at = 0; at < world.registry.sparse_sets.size(); ++at) {
    SparseSet& set = *world.registry.sparse_sets[at]->sparse;
    if (set.contains(entity.index())) set.erase(entity.index(), true);
  }
  destroy_cells(*chunk.archetype, chunk, row, 1);
  world.tables.close_hole<false>(*chunk.archetype, chunk, row);
  world.index.give_back(entity);
}

bool destroy_with_dependents(WorldState& world, Entity entity, bool respect_forbid) {
  world.registry.sort_side_storage();
  const std::span<const Entity> doomed = world.doomed.gather(world, entity, respect_forbid);
  // Children first, so that their observers still find their parents.
  for (std::size_t at = doomed.size(); at-- != 0;) destroy_one(world, doomed[at]);
  return !doomed.empty();
}

void destroy_whole_chunks(WorldState& world, Archetype& archetype) {
  const auto change = world.sections.change_rows();
  const std::span<Chunk* const> chunks = world.tables.detach_all(archetype);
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

// Sorts the doomed so that each comes after those that it depends on through `only`, or through
// any relation. It walks depth first, and takes the marked for those that it has yet to meet.
void DoomList::sort(const EntityStore& store, const Component* only) {
  for (const Entity entity : doomed_) path_.emplace_back(entity, false);
  auto place = doomed_.rbegin();
  while (!path_.empty()) {
    const auto [entity, met] = path_.back();
    if (met) *place++ = entity;
    if (met || !marked_.contains(entity.index())) {
      path_.pop_back();
      continue;
    }
    path_.back().second = true;
    marked_.erase(entity.index());
    for_each_dependent(store, entity, OnTargetDeath::destroy_source,
                       [&](const Component& relation, Entity source) {
                         if (only == nullptr || only == &relation)
                           path_.emplace_back(source, false);
                       });
  }
  for (const Entity entity : doomed_) marked_.insert(entity.index());
}

std::span<const Entity> DoomList::gather(WorldState& world, Entity entity, bool respect_forbid) {
  doomed_.assign(1, entity);
  marked_.insert(entity.index());
  const Cleanup unmark{[&] {
    for (const Entity marked : doomed_) marked_.erase(marked.index());
  }};
  bool is_tree = true;
  for (std::size_t next = 0; next < doomed_.size(); ++next) {
    for_each_dependent(world, doomed_[next], OnTargetDeath::destroy_source,
                       [&](const Component&, Entity source) {
                         if (marked_.contains(source.index())) {
                           is_tree = false;
                           return;
                         }
                         marked_.insert(source.index());
                         doomed_.push_back(source);
                       });
  }
  if (!is_tree) {
    sort(world, nullptr);
    // Where several relations make a cycle, the hierarchy has the last word.
    sort(world, &peek_component(world, RelationKey<ChildOf>::key));
  }
  bool allowed = true;
  for (std::size_t at = 0; respect_forbid && at < doomed_.size(); ++at) {
    for_each_dependent(
        world, doomed_[at], OnTargetDeath::forbid, [&](const Component& relation, Entity source) {
          const std::uint32_t index = source.index();
          if (!allowed || marked_.contains(index) || in_batch_.contains(index)) return;
          allowed = false;
          report_misuse(world, {"destroy: entity ", to_string(source), " still has ", relation.name,
                                "(", to_string(doomed_[at]),
                                "), and that relation forbids destroying its target"});
        });
  }
  return allowed ? doomed_ : std::span<const Entity>{};
}

std::span<const Entity> DoomList::begin_batch(std::span<Archetype* const> archetypes) {
  batch_.clear();
  for (const Archetype* archetype : archetypes)
    archetype->for_each_entity([&](Entity entity) { batch_.push_back(entity); });
  for (const Entity entity : batch_) in_batch_.insert(entity.index());
  return batch_;
}

void destroy_archetypes(WorldState& world, std::span<Archetype* const> archetypes,
                        bool respect_forbid) {
  const Hold hold{world};
  const bool one_by_one = std::ranges::any_of(archetypes, [&](const Archetype* archetype) {
    return archetype->hooked || any_in_side_storage(world, *archetype);
  });
  if (!one_by_one) {
    for (Archetype* archetype : archetypes) destroy_whole_chunks(world, *archetype);
    return;
  }
  // Listed first, since losing a grouped pair moves an entity to another archetype.
  const Cleanup end{[&] { world.doomed.end_batch(); }};
  for (const Entity entity : world.doomed.begin_batch(archetypes)) {
    if (world.alive(entity)) destroy_with_dependents(world, entity, respect_forbid);
  }
}

void clear_now(WorldState& world) {
  destroy_archetypes(world, world.tables.list_occupied(), false);
}

}  // namespace vitrine::detail::inline ecs

namespace vitrine {

bool World::destroy(Entity entity) {
  detail::WorldState& world = detail::state_of(*core_);
  const detail::Record record = world.entities.record_of(entity);
  detail::Chunk* chunk = world.entities.chunk_of(entity, record);
  if (chunk == nullptr || world.depth != 0 || !chunk->archetype->plain ||
      chunk->archetype->hooked ||
      (world.registry.has_side_storage() && detail::in_side_storage(world, entity.index())))
      [[unlikely]] {
    return detail::destroy_checked(world, entity);
  }
  world.tables.drop_plain_row(*chunk, record.row());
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
  detail::spawn_now(world, detail::recipe_for(world, detail::SignatureOf<>::value), nullptr,
                    entity);
  return true;
}

}  // namespace vitrine
