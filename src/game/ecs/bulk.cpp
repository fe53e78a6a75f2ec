// Changing all that a query matches. Where a whole archetype matches, its chunks change hands as
// they are: records name a chunk and not an archetype, so tagging a million entities touches none.
#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"
#include "game/ecs/query/query_data.hpp"
#include "game/ecs/query/run_builder.hpp"

namespace vitrine::detail::inline ecs {
namespace {

constexpr std::uint32_t fewest_rows_to_take_over = 512;

// A change to all matches, as it waits in the queue. Any value that it has waits beside it.
struct BulkChange {
  using Apply = void (*)(const BulkChange& change, const void* value);

  BulkChange(const QueryHandle& matches, Apply action, Component* changed = nullptr,
             QueryHandle::SetCopy copy = nullptr)
      : query(matches), apply(action), component(changed), set(copy) {}

  QueryHandle query;
  Apply apply;
  Component* component;
  QueryHandle::SetCopy set;
};

// Inside a loop it waits as a whole, since the changes before it bear on what matches. Values that
// can be overwritten at once, with nothing queued, are.
void apply_in_turn(BulkChange change, void* value = nullptr) {
  QueryData& query = change.query.data();
  WorldState& world = *query.world;
  if (query.follows && !world.sections.parallel()) {
    const bool unsaved = change.component != nullptr && !change.component->options.saved;
    query.changes->note_use(unsaved ? Use::builds_unsaved : Use::edits);
  }
  if (world.depth == 0 || (value != nullptr && !world.sections.isolated() &&
                           !world.observers.running() && world.commands.empty())) {
    return change.apply(change, value);
  }
  CommandBuilder builder{world, {.kind = Command::Kind::bulk, .component = change.component}, 2};
  builder.add_value(type_of<BulkChange>(), ValueSource::moved(&change));
  if (value != nullptr) builder.add_value(*change.component->type, ValueSource::moved(value));
  builder.queue();
}

bool can_take_whole_archetypes(const QueryData& query) {
  return query.world->depth == 0 && !query.filtered;
}

// The changes are queued under a Hold, so that they cannot disturb the matching.
template <class F>
void change_one_by_one(QueryData& query, F change) {
  WorldState& world = *query.world;
  const Hold hold{world};
  for_each_match(query, RunBuilder::Changes::consume, [&](std::span<const Entity> entities) {
    for (const Entity entity : entities) {
      if (world.alive(entity)) change(entity);
    }
  });
}

std::span<Archetype*> list_matched(QueryData& query) {
  std::vector<Archetype*>& list = query.world->queries->matched;
  list.clear();
  for (const Occupancy& entry : query.archetypes()) list.push_back(entry.archetype);
  return list;
}

// `value` is that of the component which the edge adds, if it has any.
void copy_chunk_rows(EntityStore& store, Chunk& chunk, const Edge& edge, const Component& component,
                     const void* value) {
  for (std::uint32_t row = 0; row < chunk.count; ++row) {
    Chunk& target = store.tables.room(*edge.to, chunk.count - row);
    if (value != nullptr)
      copy_bytes(cell(target, edge.column, target.count), value, component.size);
    store.tables.move_row(chunk, row, target, edge);
    store.tables.commit_row(target, chunk.entities[row]);
  }
  store.tables.release(chunk);
}

// Gives every entity of `from` the component, which must be plain, or takes it away.
void move_archetype(WorldState& world, Archetype& from, Component& component, const void* value) {
  const bool adding = !from.has(component);
  if (!adding || component.size == 0) value = nullptr;
  const Edge edge = world.graph.toggle(from, component);
  for (Chunk* chunk : world.tables.detach_all(from)) {
    for (std::uint32_t row = 0; world.followers.has_resting() && row < chunk->count; ++row)
      world.followers.note_move(chunk->entities[row]);
    if (!adding && component.size != 0)
      destroy_values(*component.type, chunk->columns[edge.column], chunk->count);
    // Taking a chunk over strands the room in the last one, and small ones make for short runs.
    const Chunk& last = *edge.to->last;
    if (last.count != 0 &&
        chunk->count <= std::max(last.capacity - last.count, fewest_rows_to_take_over)) {
      copy_chunk_rows(world, *chunk, edge, component, value);
      continue;
    }
    std::byte* gained = nullptr;
    if (value != nullptr) {
      gained = world.tables.allocate_column(component, chunk->capacity);
      fill_copies(*component.type, gained, value, chunk->count);
    }
    world.tables.adopt(*chunk, edge, gained);
  }
}

void set_on_all(QueryData& query, Component& component, const void* value) {
  WorldState& world = *query.world;
  if (!can_take_whole_archetypes(query) || !component.in_table || component.hooked) {
    return change_one_by_one(query, [&](Entity entity) {
      set_checked(world, component, entity, ValueSource::copied(value));
    });
  }
  const Hold hold{world};
  const auto change = world.sections.change_rows();
  for (Archetype* archetype : list_matched(query)) {
    if (!archetype->has(component)) {
      move_archetype(world, *archetype, component, value);
    } else if (component.size != 0) {
      for (Chunk* chunk : archetype->used_chunks())
        fill_copies(*component.type, component.bases[chunk->id], value, chunk->count);
    }
  }
}

void remove_from_all(QueryData& query, Component& component) {
  WorldState& world = *query.world;
  if (!can_take_whole_archetypes(query) || !component.in_table || component.hooked) {
    return change_one_by_one(query, [&](Entity entity) {
      if (value_of(world, component, entity) != nullptr) remove_value(world, component, entity);
    });
  }
  const Hold hold{world};
  const auto change = world.sections.change_rows();
  for (Archetype* archetype : list_matched(query)) {
    if (archetype->has(component)) move_archetype(world, *archetype, component, nullptr);
  }
}

void set_plain(const BulkChange& change, const void* value) {
  set_on_all(change.query.data(), *change.component, value);
}

void set_copies(const BulkChange& change, const void* value) {
  QueryData& query = change.query.data();
  change_one_by_one(query, [&](Entity entity) { change.set(*query.world, entity, value); });
}

void add_to_matches(const BulkChange& change, const void*) {
  QueryData& query = change.query.data();
  if (change.component->size == 0) return set_on_all(query, *change.component, tag_column);
  change_one_by_one(
      query, [&](Entity entity) { query.world->owner->add(entity, id_of(*change.component)); });
}

void remove_from_matches(const BulkChange& change, const void*) {
  remove_from_all(change.query.data(), *change.component);
}

void destroy_matches(const BulkChange& change, const void*) {
  QueryData& query = change.query.data();
  WorldState& world = *query.world;
  if (can_take_whole_archetypes(query)) return destroy_archetypes(world, list_matched(query), true);
  change_one_by_one(query, [&](Entity entity) { world.owner->destroy(entity); });
}

}  // namespace

void apply_bulk_change(const Command& command) {
  const auto& change = *static_cast<const BulkChange*>(command.values[0]);
  change.apply(change, command.value_count > 1 ? command.values[1] : nullptr);
}

void QueryHandle::set_all(const TypeKey& key, void* value, SetCopy set) const {
  apply_in_turn({*this, set != nullptr ? set_copies : set_plain, &resolve(*data_->world, key), set},
                value);
}

void QueryHandle::add_all(ComponentId id) const {
  if (Component* component =
          require_component(*data_->world, "add_all", id, {Role::component, Role::tag})) {
    apply_in_turn({*this, add_to_matches, component});
  }
}

void QueryHandle::remove_all(const TypeKey& key) const {
  apply_in_turn({*this, remove_from_matches, &resolve(*data_->world, key)});
}

void QueryHandle::remove_all(ComponentId id) const {
  if (Component* component =
          require_component(*data_->world, "remove_all", id, {Role::component, Role::tag})) {
    apply_in_turn({*this, remove_from_matches, component});
  }
}

void QueryHandle::destroy_all() const { apply_in_turn({*this, destroy_matches}); }

}  // namespace vitrine::detail::inline ecs
