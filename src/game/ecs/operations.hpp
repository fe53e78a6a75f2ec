// The structural changes, as they happen at once. Public calls check their arguments and come here,
// or queue a command that does later. Entities must be alive unless it says otherwise.
#pragma once

#include "game/ecs/storage/values.hpp"
#include "game/ecs/world_state.hpp"

#include <span>

namespace vitrine::detail::inline ecs {

// ---- spawn.cpp

SpawnRecipe& recipe_for(WorldState& world, const Signature& signature);
// `entity` is a promised handle, or the default for a new one.
Entity spawn_now(WorldState& world, SpawnRecipe& recipe, void* const* values, Entity entity);
// Brings handles that have been taken to life. It runs no observer, and needs a Hold.
void place_copies(WorldState& world, std::span<const Prototype> prototypes,
                  std::span<const Entity> handles);
void announce_copies(WorldState& world, std::span<const Prototype> prototypes,
                     std::span<const Entity> handles);
// Gives back those of the taken handles that did not come to life.
void give_back_unplaced(EntityStore& store, std::span<const Entity> handles);

// ---- engine_access.cpp

// Makes each Ref within the values look for its entity in this World.
void bind_refs(WorldState& world, const Component& component, void* values, std::size_t count = 1);

// ---- component_edits.cpp

// For a resource, the entity is ignored.
void set_now(WorldState& world, Component& component, Entity entity, ValueSource source);
void remove_now(WorldState& world, Component& component, Entity entity);
// Checks the arguments, then sets at once or queues.
void set_checked(WorldState& world, Component& component, Entity entity, ValueSource source);

// ---- bulk.cpp

void apply_bulk_change(const Command& command);

// ---- destroy.cpp

void destroy_archetypes(WorldState& world, std::span<Archetype* const> archetypes,
                        bool respect_forbid);
void clear_now(WorldState& world);

// ---- relations.cpp

bool relate_now(WorldState& world, Component& relation, Entity source, Entity target,
                ValueSource data);
void unrelate_now(WorldState& world, Component& relation, Entity source, Entity target);
void unrelate_all_now(WorldState& world, Component& relation);
// Removes the pairs that the entity is in, on either side. Needs a Hold.
void drop_pairs_of(WorldState& world, Component& relation, Entity entity);
// Empties the store and leaves the archetypes as they are.
void drop_all_pairs(Component& relation);
bool set_parent_now(WorldState& world, Entity child, Entity parent, std::size_t position);

// ---- prefabs.cpp

// For a component whose values are copied to new entities. It warns only once.
void warn_if_entities_hide(const WorldState& world, const Component& component);
// `roots` have been taken.
bool instantiate_now(WorldState& world, Entity prefab, const SpawnRecipe& overrides,
                     const void* const* values, std::span<const Entity> roots);
void clone_now(WorldState& world, Entity original, Entity root);

// ---- observers.cpp. The announcements need a Hold.

void announce_added(WorldState& world, Component& component, Entity entity, void* value);
void announce_changed(WorldState& world, Component& component, Entity entity, void* value);
// Without telling the tracker.
void notify_observers(WorldState& world, Component& component, Moment moment, Entity entity,
                      void* value);
// For a component that is being observed or tracked, and may have been meant as a relation.
void warn_if_relation(const WorldState& world, const Component& component);
ChangeTracker& track_changes(WorldState& world, Component& component);

// ---- migration.cpp

// Gives all that has `from` a `to` in its place, with what fits of its value. No observer hears.
void migrate_values(WorldState& world, Component& from, Component& to);

// ---- registration.cpp

// Reports an id that this World did not give out, or whose role is not among `roles`.
Component* require_component(WorldState& world, std::string_view call, ComponentId id,
                             std::initializer_list<Role> roles);
// Also looks among the types that the program has but this World has not met, and at old names.
Component* find_named(WorldState& world, std::string_view name, Role role);
// Of the program's C++ types with this name, from every library.
std::vector<const TypeKey*> keys_called(const ComponentRegistry& registry, std::string_view name,
                                        Role role, std::string_view signature = {});
// The key's component, or the stand-in that it will replace.
Component& component_for(WorldState& world, const TypeKey& key);
Component& add_component(WorldState& world, std::string_view name, const TypeInfo& type, Role role,
                         const ComponentOptions& options);

}  // namespace vitrine::detail::inline ecs
