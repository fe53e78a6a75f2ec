// Giving an entity one component, and taking one away.
#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"

namespace vitrine::detail::inline ecs {
namespace {

// The cell that the next row of `target` has in the column that an edge adds.
VITRINE_INLINE void* gained_cell(const Component& component, const Chunk& target,
                                 const Edge& edge) {
  if (component.size == 0) return tag_column;
  return target.columns[edge.column] + std::size_t{target.count} * component.size;
}

// A value that the entity gains must have been constructed; one that it loses, destroyed.
void move_entity(WorldState& world, Entity entity, Chunk& target, const Edge& edge) {
  Chunk& chunk = *world.chunk_of(entity);
  const std::uint32_t row = world.entities.record(entity.index()).row();
  world.tables.move_row(chunk, row, target, edge);
  world.tables.close_hole<false>(*chunk.archetype, chunk, row);
  world.tables.commit_row(target, entity);
  world.followers.note_move(entity);
}

void remember_move(EntityStore& store, Component& component, Archetype& from, RecentMove& move) {
  const Edge edge = store.graph.toggle(from, component);
  move = {&from, &from, edge.to, edge.column};
}

// Adds plain data to a plain row, or with no `value`, removes it.
template <bool Adding>
VITRINE_INLINE void toggle_plain(WorldState& world, const Component& component, Entity entity,
                                 Chunk& chunk, std::uint32_t row, const void* value = nullptr) {
  const RecentMove move = Adding ? component.recent_add : component.recent_remove;
  world.followers.note_move(entity);
  Chunk& target = world.tables.room(*move.to);
  if (component.size == 0)
    return world.tables.transfer_plain<0>(entity, *move.from, chunk, row, target, 0);
  if constexpr (Adding)
    copy_bytes(gained_cell(component, target, {move.to, move.column}), value, component.size);
  world.tables.transfer_plain<Adding ? 1 : -1>(entity, *move.from, chunk, row, target, move.column);
}

// Returns where the new value is. If its constructor throws, nothing has changed.
template <class F>
void* attach(WorldState& world, Component& component, Entity entity, F construct) {
  const auto change = world.sections.change_rows();
  if (component.role == Role::resource) {
    construct(component.resource);
    component.has_resource = true;
    return component.resource;
  }
  if (SparseSet* set = component.sparse.get())
    return set->insert(entity.index(), set->values().make(construct));
  const Edge edge = world.graph.toggle(*world.chunk_of(entity)->archetype, component);
  Chunk& target = world.tables.room(*edge.to);
  void* value = gained_cell(component, target, edge);
  if (component.size != 0) construct(value);
  move_entity(world, entity, target, edge);
  return value;
}

// The value must have been destroyed.
void detach(WorldState& world, Component& component, Entity entity) {
  if (component.role == Role::resource) {
    component.has_resource = false;
  } else if (component.sparse) {
    component.sparse->erase(entity.index(), false);
  } else {
    const Edge edge = world.graph.toggle(*world.chunk_of(entity)->archetype, component);
    move_entity(world, entity, world.tables.room(*edge.to), edge);
  }
}

// Destroying and constructing, rather than assigning, works for every type.
template <class F>
void* put_value(WorldState& world, Component& component, Entity entity, F construct) {
  VITRINE_ASSERT(component.role == Role::resource || world.alive(entity), "a holder is alive");
  const Hold hold{world};
  void* value = value_of(world, component, entity);
  if (value == nullptr) {
    value = attach(world, component, entity, construct);
    if (component.hooked) announce_added(world, component, entity, value);
    return value;
  }
  {
    const auto change = world.sections.change_rows();
    destroy_values(*component.type, value);
    Cleanup lose_component{[&] {
      if (component.tracker) component.tracker->removed(entity);
      detach(world, component, entity);
    }};
    construct(value);
    lose_component.dismiss();
  }
  if (component.hooked) announce_changed(world, component, entity, value);
  return value;
}

// Inside a loop, an overwrite is not structural. But one whose constructor throws ends as a
// removal, so a table component that is not plain data is first built aside.
void overwrite_in_loop(WorldState& world, Component& component, Entity entity, ValueSource source) {
  const TypeInfo& type = *component.type;
  world.edits.note_command(&component);
  if (type.trivial) return set_now(world, component, entity, source);
  std::byte* aside = world.allocator.allocate(type.size, type.alignment);
  const Cleanup release{[&] { world.allocator.free(aside, type.size, type.alignment); }};
  source.construct(type, aside);
  put_value(world, component, entity, [&](void* target) { relocate(type, target, aside); });
}

// Otherwise it, or what its observers do, could overtake a command.
bool may_overwrite_now(const WorldState& world, const Component& component) {
  return !world.commands.order_matters() && world.lifecycle.takes_every_command() &&
         (component.observers.empty() || (world.commands.empty() && !world.observers.running()));
}

void set_in_loop(WorldState& world, Component& component, Entity entity, ValueSource source) {
  void* value = !world.sections.isolated() ? value_of(world, component, entity) : nullptr;
  const Command set{.kind = Command::Kind::set, .entity = entity, .component = &component};
  if (value == nullptr) {
    // A resource moves no row.
    if (component.role == Role::resource && !world.sections.isolated() &&
        may_overwrite_now(world, component)) {
      return overwrite_in_loop(world, component, entity, source);
    }
    return enqueue(world, set, *component.type, source);
  }
  if (may_overwrite_now(world, component))
    return overwrite_in_loop(world, component, entity, source);
  if (world.observers.is_leaving(value) || component.size == 0)
    return enqueue(world, set, *component.type, source);
  overwrite_ahead_of_turn(world, component, entity, value, source);
}

bool require_holder(WorldState& world, std::string_view call, const Component& component,
                    Entity entity) {
  return component.role == Role::resource || require_entity(world, call, component.name, entity);
}

VITRINE_INLINE bool require_source(WorldState& world, const Component& component,
                                   ValueSource source) {
  const TypeInfo& type = *component.type;
  // A queued value is moved once more, and a table component whenever its entity moves.
  const bool needs_move = world.depth != 0 || component.in_table;
  if (source.possible(type) && (!needs_move || can_move(type))) return true;
  report_misuse(world, {"set<", component.name, ">: the type cannot be ",
                        source.possible(type) ? "moved" : source.verb()});
  return false;
}

void remove_checked(WorldState& world, Component& component, Entity entity) {
  if (component.role != Role::resource && !exists_or_promised(world, entity)) return;
  if (world.depth == 0) return remove_now(world, component, entity);
  enqueue(world, {.kind = Command::Kind::remove, .entity = entity, .component = &component});
}

// Plain data with nobody watching runs no code of the user's.
VITRINE_INLINE bool needs_no_guard(const EntityStore& store, const Component& component) {
  return store.depth == 0 && component.plain && !component.hooked;
}

constexpr std::initializer_list<Role> holdable_roles = {Role::component, Role::tag, Role::resource};

}  // namespace

void set_now(WorldState& world, Component& component, Entity entity, ValueSource source) {
  put_value(world, component, entity,
            [&](void* target) { source.construct(*component.type, target); });
}

void remove_now(WorldState& world, Component& component, Entity entity) {
  void* value = value_of(world, component, entity);
  if (value == nullptr) return;
  const Hold hold{world};
  if (component.hooked) {
    const auto leaving = world.observers.see_off(value);
    notify_observers(world, component, Moment::removed, entity, value);
    if (component.tracker) component.tracker->removed(entity);
  }
  const auto change = world.sections.change_rows();
  destroy_values(*component.type, value);
  detach(world, component, entity);
}

void set_checked(WorldState& world, Component& component, Entity entity, ValueSource source) {
  if (!require_holder(world, "set", component, entity) || !require_source(world, component, source))
    return;
  if (world.depth != 0) return set_in_loop(world, component, entity, source);
  set_now(world, component, entity, source);
}

void set_value(Core& core, Component& component, Entity entity, void* value) {
  WorldState& world = state_of(core);
  const Record record = world.entities.record_of(entity);
  Chunk* chunk = world.entities.chunk_of(entity, record);
  if (chunk != nullptr && needs_no_guard(world, component)) [[likely]] {
    if (component.sparse) {
      return copy_bytes(component.sparse->ensure(entity.index()), value, component.size);
    }
    Archetype& archetype = *chunk->archetype;
    const bool recent = component.recent_add.key == &archetype;
    if (!recent && component.in_table && archetype.has(component)) {
      return copy_bytes(value_in(component, *chunk, record.row()), value, component.size);
    }
    if (recent || (component.in_table && archetype.plain)) {
      if (!recent) remember_move(world, component, archetype, component.recent_add);
      return toggle_plain<true>(world, component, entity, *chunk, record.row(), value);
    }
  }
  set_checked(world, component, entity, ValueSource::moved(value));
}

void remove_value(Core& core, Component& component, Entity entity) {
  WorldState& world = state_of(core);
  const Record record = world.entities.record_of(entity);
  Chunk* chunk = world.entities.chunk_of(entity, record);
  if (chunk != nullptr && needs_no_guard(world, component)) [[likely]] {
    if (SparseSet* set = component.sparse.get()) {
      if (set->contains(entity.index())) set->erase(entity.index(), false);
      return;
    }
    Archetype& archetype = *chunk->archetype;
    const bool recent = component.recent_remove.key == &archetype;
    if (recent || (component.in_table && archetype.plain)) {
      if (!recent && !archetype.has(component)) return;
      if (!recent) remember_move(world, component, archetype, component.recent_remove);
      return toggle_plain<false>(world, component, entity, *chunk, record.row());
    }
  }
  remove_checked(world, component, entity);
}

void* emplace_value(Core& core, Component& component, Entity entity, Construct construct,
                    void* context) {
  WorldState& world = state_of(core);
  if (world.depth != 0) {
    fail_misuse(world, {"emplace<", component.name, "> on entity ", to_string(entity),
                        " cannot wait for the running loop to end; use set"});
  }
  if (!world.alive(entity))
    fail_misuse(world,
                {"emplace<", component.name, ">: entity ", to_string(entity), " is not alive"});
  put_value(world, component, entity, [&](void* target) { construct(context, target); });
  // An observer may have taken it away again.
  return require_value(world, *component.keys.front(), entity, Access::write);
}

void edit_in_turn(Core& core, std::string_view call, Entity entity, EntityEdit edit,
                  const TypeInfo& type, void* value) {
  WorldState& world = state_of(core);
  if (!require_entity(world, call, type.name, entity)) return;
  if (world.depth == 0) return edit(*world.owner, entity, value);
  enqueue(world, {.kind = Command::Kind::edit, .entity = entity, .edit = edit}, type,
          ValueSource::moved(value));
}

void report_missing_instance(Core& core, const TypeKey& key, Entity entity, std::size_t index) {
  report_misuse(state_of(core), {"remove_instance: entity ", to_string(entity), " has no instance ",
                                 std::to_string(index), " in ", key.type().name});
}

}  // namespace vitrine::detail::inline ecs

namespace vitrine {

void World::disable(Entity entity) { set(entity, Disabled{}); }

void World::enable(Entity entity) { remove<Disabled>(entity); }

bool World::enabled(Entity entity) const { return alive(entity) && !has<Disabled>(entity); }

void World::add(Entity entity, ComponentId id) {
  detail::WorldState& world = detail::state_of(*core_);
  detail::Component* component =
      detail::require_component(world, "add", id, detail::holdable_roles);
  constexpr auto fresh = detail::ValueSource::fresh;
  if (component == nullptr || !detail::require_holder(world, "add", *component, entity) ||
      !detail::require_source(world, *component, fresh())) {
    return;
  }
  if (world.depth != 0) {
    detail::enqueue(world,
                    {.kind = detail::Command::Kind::add, .entity = entity, .component = component});
  } else if (detail::value_of(world, *component, entity) == nullptr) {
    detail::set_now(world, *component, entity, fresh());
  }
}

void World::set_raw(Entity entity, ComponentId id, void* value) {
  detail::WorldState& world = detail::state_of(*core_);
  detail::Component* component =
      detail::require_component(world, "set_raw", id, detail::holdable_roles);
  if (component == nullptr) return;
  if (component->size != 0 && value == detail::value_of(world, *component, entity)) return;
  detail::set_value(world, *component, component->role == Role::resource ? Entity{} : entity,
                    value);
}

void World::remove(Entity entity, ComponentId id) {
  detail::WorldState& world = detail::state_of(*core_);
  if (detail::Component* component =
          detail::require_component(world, "remove", id, detail::holdable_roles)) {
    detail::remove_value(world, *component, component->role == Role::resource ? Entity{} : entity);
  }
}

}  // namespace vitrine
