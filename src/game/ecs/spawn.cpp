#include "base/lists.hpp"
#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

Chunk* const never_open = &full_chunk;

Archetype& archetype_of(EntityStore& store, SpawnRecipe& recipe) {
  if (recipe.archetype != nullptr) return *recipe.archetype;
  Archetype& archetype =
      store.graph.find([&](auto add) { std::ranges::for_each(recipe.components, add); });
  for (std::size_t i = 0; i < recipe.components.size(); ++i) {
    recipe.column_numbers[i] = archetype.column_of(*recipe.components[i]);
  }
  if (archetype.components.size() == recipe.components.size()) recipe.open_chunk = &archetype.open;
  recipe.archetype = &archetype;
  return archetype;
}

void construct_spawned(SpawnRecipe& recipe, const Chunk& chunk, void* const* values) {
  std::size_t made = 0;
  Cleanup undo{[&] {
    for (std::size_t i = 0; i <= made; ++i) {
      Component& component = *recipe.components[i];
      if (i < made) destroy_values(*component.type, recipe.targets[i]);
      if (component.sparse) component.sparse->values().give_back(recipe.targets[i]);
    }
  }};
  for (; made < recipe.components.size(); ++made) {
    Component& component = *recipe.components[made];
    void*& target = recipe.targets[made];
    if (component.sparse) {
      target = component.sparse->values().take();
    } else {
      target =
          component.size != 0 ? cell(chunk, recipe.column_numbers[made], chunk.count) : tag_column;
    }
    move_construct(*component.type, target, values[made]);
  }
  undo.dismiss();
}

void fill_rows(const Chunk& chunk, std::span<const Prototype> prototypes, std::size_t rows) {
  const auto first_cell = [&](const Prototype& prototype) {
    const Component& component = *prototype.component;
    if (!component.in_table || component.size == 0) return static_cast<std::byte*>(nullptr);
    return cell(chunk, chunk.archetype->column_of(component), chunk.count);
  };
  std::size_t filled = 0;
  Cleanup undo{[&] {
    for (const Prototype& prototype : prototypes.first(filled)) {
      if (std::byte* cells = first_cell(prototype))
        destroy_values(*prototype.component->type, cells, rows);
    }
  }};
  for (const Prototype& prototype : prototypes) {
    if (std::byte* cells = first_cell(prototype))
      fill_copies(*prototype.component->type, cells, prototype.value, rows);
    ++filled;
  }
  undo.dismiss();
}

void fill_sparse(const Prototype& prototype, std::span<const Entity> handles) {
  SparseSet& set = *prototype.component->sparse;
  const auto copy = [&](void* slot) {
    copy_construct(*prototype.component->type, slot, prototype.value);
  };
  for (const Entity entity : handles) set.insert(entity.index(), set.values().make(copy));
}

// name_rows(handles, first) fills in the handles of rows `first` and on of the `count`.
template <class F>
void place_rows(WorldState& world, Archetype& archetype, std::span<const Prototype> prototypes,
                std::size_t count, bool announce, F name_rows) {
  const auto isolation = world.sections.isolate();
  for (std::size_t done = 0; done < count;) {
    Chunk& chunk = world.tables.room(archetype, count - done);
    const auto rows = static_cast<std::uint32_t>(
        std::min<std::size_t>(count - done, chunk.capacity - chunk.count));
    fill_rows(chunk, prototypes, rows);
    const std::span<Entity> handles{chunk.entities + chunk.count, rows};
    name_rows(handles, done);
    world.index.cover();
    world.tables.write_records(chunk, chunk.count, rows);
    world.tables.commit(chunk, rows);
    world.entities.alive += rows;
    for (const Prototype& prototype : prototypes) {
      if (prototype.component->sparse) fill_sparse(prototype, handles);
    }
    if (announce) announce_copies(world, prototypes, handles);
    done += rows;
  }
}

template <class F>
Entity queue_spawn(WorldState& world, SpawnRecipe& recipe, F source_of) {
  CommandBuilder builder{
      world, {.kind = Command::Kind::spawn, .recipe = &recipe}, recipe.components.size()};
  for (std::size_t i = 0; i < recipe.components.size(); ++i)
    builder.add_value(*recipe.components[i]->type, source_of(i));
  const Entity entity = builder.promise_entity();
  builder.queue();
  return entity;
}

// No component may have an observer. Trackers hear of the rows chunk by chunk.
void spawn_copies_now(WorldState& world, SpawnRecipe& recipe, const void* const* values,
                      std::size_t count, Entity* handles) {
  recipe.prototypes.clear();
  for (Component* component : recipe.components)
    recipe.prototypes.push_back({component, *values++});
  const Hold hold{world};
  place_rows(world, archetype_of(world, recipe), recipe.prototypes, count, true,
             [&](std::span<Entity> rows, std::size_t first) {
               world.index.take(rows);
               if (handles != nullptr) std::copy(rows.begin(), rows.end(), handles + first);
             });
}

}  // namespace

SpawnRecipe& recipe_for(WorldState& world, const Signature& signature) {
  if (void* known = world.keys.find(signature).object) {
    return static_cast<SpawnRecipe&>(*static_cast<SpawnPlan*>(known));
  }
  const auto lock = world.sections.lock_if_parallel();
  SpawnRecipe& recipe = world.recipes.find_or_add(world, signature);
  publish_key(world, signature, static_cast<SpawnPlan*>(&recipe));
  return recipe;
}

SpawnRecipe& SpawnRecipes::find_or_add(EntityStore& store, const Signature& signature) {
  // A task may have made it, whose key is not in the table yet.
  for (const auto& recipe : recipes_) {
    if (recipe->signature == &signature) return *recipe;
  }
  SpawnRecipe& made = add(mapped(std::span{signature.keys, signature.count},
                                 [&](const TypeKey* key) { return &resolve(store, *key); }));
  made.signature = &signature;
  store.pins.pin(&signature);
  return made;
}

SpawnRecipe& SpawnRecipes::find_or_add(std::vector<Component*> components) {
  for (const auto& recipe : recipes_) {
    if (recipe->components == components) return *recipe;
  }
  return add(std::move(components));
}

SpawnRecipe& SpawnRecipes::add(std::vector<Component*> components) {
  auto made = std::make_unique<SpawnRecipe>();
  made->column_numbers.resize(components.size());
  made->targets.resize(components.size());
  made->components = std::move(components);
  made->columns = made->column_numbers.data();
  made->open_chunk = &never_open;
  return *recipes_.emplace_back(std::move(made));
}

void SpawnRecipes::forget_archetypes() {
  for (const auto& recipe : recipes_) {
    recipe->archetype = nullptr;
    recipe->open_chunk = &never_open;
  }
}

Entity spawn_now(WorldState& world, SpawnRecipe& recipe, void* const* values, Entity entity) {
  VITRINE_ASSERT(!world.alive(entity), "a handle comes to life once");
  Chunk& chunk = world.tables.room(archetype_of(world, recipe));
  const Hold hold{world};
  {
    const auto isolation = world.sections.isolate();
    construct_spawned(recipe, chunk, values);
  }
  if (!entity) entity = world.index.take();
  world.index.cover();
  world.tables.commit_row(chunk, entity);
  ++world.entities.alive;
  for (std::size_t i = 0; i < recipe.components.size(); ++i) {
    if (recipe.components[i]->sparse)
      recipe.targets[i] = recipe.components[i]->sparse->insert(entity.index(), recipe.targets[i]);
  }
  for (std::size_t i = 0; i < recipe.components.size(); ++i) {
    if (recipe.components[i]->hooked)
      announce_added(world, *recipe.components[i], entity, recipe.targets[i]);
  }
  return entity;
}

Entity spawn_values(Core& core, const Signature& signature, void* const* values) {
  WorldState& world = state_of(core);
  SpawnRecipe& recipe = recipe_for(world, signature);
  if (world.depth != 0)
    return queue_spawn(world, recipe, [&](std::size_t i) { return ValueSource::moved(values[i]); });
  const Entity entity = spawn_now(world, recipe, values, {});
  tidy_if_idle(world);
  return entity;
}

void spawn_copies(Core& core, const Signature& signature, const void* const* values,
                  std::size_t count, Entity* handles) {
  WorldState& world = state_of(core);
  SpawnRecipe& recipe = recipe_for(world, signature);
  const auto is_observed = [](const Component* component) { return !component->observers.empty(); };
  if (world.depth == 0 && std::ranges::none_of(recipe.components, is_observed)) {
    spawn_copies_now(world, recipe, values, count, handles);
    return tidy_if_idle(world);
  }
  // Through the queue, what the observers of one entity change comes before the next.
  const Hold hold{world};
  for (std::size_t made = 0; made < count; ++made) {
    const Entity entity =
        queue_spawn(world, recipe, [&](std::size_t i) { return ValueSource::copied(values[i]); });
    if (handles != nullptr) handles[made] = entity;
  }
}

void reserve_rows(Core& core, const Signature& signature, std::size_t count, bool keep) {
  WorldState& world = state_of(core);
  if (world.depth != 0) return;
  Archetype& archetype = archetype_of(world, recipe_for(world, signature));
  world.tables.reserve(archetype, count);
  if (!keep) return;
  archetype.reserved = archetype.capacity;
  world.index.reserve(world.entities.alive + count);
}

void place_copies(WorldState& world, std::span<const Prototype> prototypes,
                  std::span<const Entity> handles) {
  Archetype& archetype = world.graph.find(
      [&](auto add) { std::ranges::for_each(prototypes, add, &Prototype::component); });
  place_rows(world, archetype, prototypes, handles.size(), false,
             [&](std::span<Entity> rows, std::size_t first) {
               std::copy_n(handles.begin() + static_cast<std::ptrdiff_t>(first), rows.size(),
                           rows.begin());
             });
}

void announce_copies(WorldState& world, std::span<const Prototype> prototypes,
                     std::span<const Entity> handles) {
  for (const Prototype& prototype : prototypes) {
    Component& component = *prototype.component;
    if (!component.hooked) continue;
    for (const Entity entity : handles)
      announce_added(world, component, entity, value_of(world, component, entity));
  }
}

void give_back_unplaced(EntityStore& store, std::span<const Entity> handles) {
  store.index.cover();
  for (const Entity entity : handles) {
    if (!store.alive(entity)) store.index.give_back(entity);
  }
}

}  // namespace vitrine::detail::inline ecs
