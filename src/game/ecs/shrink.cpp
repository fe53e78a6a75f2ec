#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"
#include "game/ecs/query/query_data.hpp"
#include "game/ecs/save/snapshot_tools.hpp"
#include "game/ecs/schedule/task_runner.hpp"

namespace vitrine::detail::inline ecs {
namespace {

// Moves the rows into chunks of the right size, in the same order.
void repack(EntityStore& store, Archetype& archetype) {
  std::size_t rows = archetype.size();
  if (archetype.capacity <= 2 * rows + 16) return;
  for (Chunk* chunk : store.tables.detach_all(archetype)) {
    for (std::uint32_t row = 0; row < chunk->count; ++row, --rows) {
      Chunk& target = store.tables.room(archetype, rows);
      store.tables.move_row(*chunk, row, target, {&archetype, 0});
      store.tables.commit_row(target, chunk->entities[row]);
    }
    store.tables.release(*chunk);
  }
}

void forget_unused_groups(WorldState& world) {
  IndexSet used;
  for (const auto& archetype : world.graph.all()) {
    for (const Component* component : archetype->components) used.insert(component->id);
  }
  for (const QueryData* query : world.queries->all) {
    for (const ResolvedTerm& term : query->terms) {
      if (term.component != nullptr) used.insert(term.component->id);
    }
  }
  world.registry.for_each([&](Component& component) {
    if (component.role == Role::group && !used.contains(component.id))
      world.registry.forget_group(component);
  });
}

void shrink_tables(WorldState& world) {
  for (const auto& archetype : world.graph.all()) world.tables.release_spares(*archetype);
  for (Archetype* archetype : world.tables.list_occupied()) {
    repack(world, *archetype);
    world.tables.renew(*archetype);
  }
  hear_news(world);
  world.tables.drop_stale_occupancies();
  for (QueryData* query : world.queries->all) query->forget_archetypes();
  world.recipes.forget_archetypes();
  world.graph.forget_empty();
  forget_unused_groups(world);
}

}  // namespace
}  // namespace vitrine::detail::inline ecs

namespace vitrine {

void World::shrink() {
  detail::WorldState& world = detail::state_of(*core_);
  if (!detail::require_no_loop(world, "shrink")) return;
  world.index.repack();
  {
    const detail::Hold hold{world};
    const auto change = world.sections.change_rows();
    detail::shrink_tables(world);
    for (detail::Component* component : world.registry.sparse_sets) {
      component->sparse->shrink(component->options.storage == Storage::sparse &&
                                detail::can_move(*component->type));
    }
    for (detail::Component* relation : world.registry.relations) relation->pairs->shrink();
  }
  world.commands.release_memory();
  if (world.tasks) world.tasks->release_memory();
  world.queries->spare_buffers.clear();
  world.doomed = {};
  if (detail::SnapshotTools* tools = world.snapshot_tools.get()) {
    for (SnapshotWriter* writer : {&tools->for_tools, &tools->for_rows, &tools->for_saves})
      writer->release_memory();
  }
  world.allocator.trim();
}

}  // namespace vitrine
