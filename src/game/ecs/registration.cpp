// How a World comes to know a type. Identity is by name, so that it holds across shared libraries.
// Two keys with one name are the same type if they come from different libraries, and different
// types (local structs, anonymous namespaces) if they come from the same: see namesakes.hpp.
#include "base/lists.hpp"
#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"
#include "game/ecs/save/snapshot_tools.hpp"
#include "game/ecs/type_catalog.hpp"

#include <algorithm>
#include <tuple>

namespace vitrine::detail::inline ecs {
namespace {

bool has_key(const Component& component, const TypeKey& key) {
  return contains(component.keys, &key);
}

bool could_be_same_type(const Component& component, const TypeKey& key) {
  return std::none_of(component.keys.begin(), component.keys.end(),
                      [&](const TypeKey* known) { return are_namesakes(key, *known); });
}

bool has_namesake(const TypeKey& key, std::span<const TypeKey* const> others) {
  return std::any_of(others.begin(), others.end(),
                     [&](const TypeKey* other) { return are_namesakes(key, *other); });
}

// Of the values that were loaded before the program had their types, those that are this key's.
Component* find_own_stand_in(const ComponentRegistry& registry, const TypeKey& key,
                             std::span<Component* const> known) {
  std::vector<const TypeKey*> keys =
      keys_called(registry, key.type().name, key.role, key.signature);
  if (!contains(keys, &key)) keys.push_back(&key);

  std::vector<Namesake> live;
  for (const TypeKey* other : keys) {
    const auto has_it = [&](const Component* one) { return has_key(*one, *other); };
    if (other == &key || (are_namesakes(key, *other) && std::ranges::none_of(known, has_it)))
      live.push_back(Namesake::live(*other, keys));
  }
  std::vector<Component*> stand_ins;
  std::vector<Namesake> stored;
  for (Component* one : known) {
    if (!one->from_save) continue;
    stand_ins.push_back(one);
    stored.push_back(Namesake::stand_in(one->name, one->origin, *one->type));
  }
  const std::vector<NamesakeMatch> matches = match_namesakes(stored, live);
  for (std::size_t at = 0; at < matches.size(); ++at) {
    if (matches[at].key == &key) return stand_ins[at];
  }
  return nullptr;
}

Component* find_counterpart(const ComponentRegistry& registry, const TypeKey& key) {
  const std::vector<Component*> known = registry.namesakes(key.type().name, key.role);
  Component* candidate = nullptr;
  bool has_stand_in = false;
  for (Component* named : known) {
    if (has_key(*named, key)) return named;
    has_stand_in = has_stand_in || named->from_save;
    if (candidate == nullptr && !named->from_save && could_be_same_type(*named, key))
      candidate = named;
  }
  return candidate == nullptr && has_stand_in ? find_own_stand_in(registry, key, known) : candidate;
}

// A library that is loaded later may bring the first namesake of a type that the World has met.
void note_origins(ComponentRegistry& registry, const TypeKey& key) {
  const std::vector<const TypeKey*> keys =
      keys_called(registry, key.type().name, key.role, key.signature);
  if (!has_namesake(key, keys)) return;
  for (Component* named : registry.namesakes(key.type().name, key.role)) {
    if (!named->keys.empty()) registry.set_origin(*named, origin_of(*named->keys.front(), keys));
  }
}

auto behaviour_of(const ComponentOptions& options) {
  return std::tuple{options.storage, options.exclusive, options.symmetric,
                    options.acyclic, options.grouped,   options.on_target_death};
}

Status check_agreement(const Component& known, const TypeInfo& type,
                       const ComponentOptions& options) {
  const bool same_bytes = same_layout(*known.type, type);
  if (same_bytes && behaviour_of(known.options) == behaviour_of(options)) return {};
  if (same_bytes)
    return Error{"the type " + known.name + " is defined twice, with different ComponentOptions"};
  return Error{"the type " + known.name + " is defined twice, with different layouts (" +
               std::to_string(known.type->size) + " and " + std::to_string(type.size) +
               " bytes); rename one, or rebuild the library that is out of date"};
}

Status check_options(std::string_view name, Role role, const ComponentOptions& options) {
  if (role == Role::relation && options.symmetric && options.acyclic) {
    return Error{"the relation " + std::string{name} + " cannot be both symmetric and acyclic"};
  }
  return {};
}

// The World holds values of this type from a save, in a stand-in. They move over by way of a
// snapshot.
Result<Component*> replace_stand_in(WorldState& world, Component& stand_in, const TypeInfo& type,
                                    const ComponentOptions& options) {
  const std::string problem =
      "the saved values of " + stand_in.name + " cannot be given to the type of that name: ";
  if (!world.idle()) return Error{problem + "it was first used inside a loop"};
  const Snapshot before = world.owner->snapshot();
  snapshot_tools(world).forget_own();
  world.registry.unlist(stand_in);
  Component& component = add_component(world, stand_in.name, type, stand_in.role, options);
  world.registry.set_origin(component, stand_in.origin);
  const Status restored = world.owner->restore(before);
  if (restored) {
    stand_in.destroy_resource();
    return &component;
  }
  world.registry.unlist(component);
  world.registry.relist(stand_in);
  return Error{problem + restored.error().message};
}

Result<Component*> meet_type(WorldState& world, Component* known, const TypeInfo& type, Role role,
                             const ComponentOptions& options) {
  if (const Status valid = check_options(type.name, role, options); !valid) return valid.error();
  if (known == nullptr) return &add_component(world, type.name, type, role, options);
  if (known->from_save) return replace_stand_in(world, *known, type, options);
  if (const Status agreed = check_agreement(*known, type, options); !agreed) return agreed.error();
  return known;
}

}  // namespace

Component& add_component(WorldState& world, std::string_view name, const TypeInfo& type, Role role,
                         const ComponentOptions& options) {
  Component& component = world.registry.add(name, type, role, options);
  const Component* twin = component.pairs ? world.registry.find(name, Role::component) : nullptr;
  if (twin != nullptr && twin->hooked && !world.sections.parallel()) warn_if_relation(world, *twin);
  return component;
}

std::vector<const TypeKey*> keys_called(const ComponentRegistry& registry, std::string_view name,
                                        Role role, std::string_view signature) {
  std::vector<const TypeKey*> keys = TypeCatalog::find(name, role, signature);
  std::erase_if(keys, [&](const TypeKey* key) { return key->type().name != name; });
  // A library with its own copy of Vitrine has its own catalog.
  for (const Component* named : registry.namesakes(name, role)) {
    for (const TypeKey* key : named->keys) {
      if (!contains(keys, key)) keys.push_back(key);
    }
  }
  return keys;
}

Component& component_for(WorldState& world, const TypeKey& key) {
  Component* known = find_counterpart(world.registry, key);
  return known != nullptr ? *known : resolve(world, key);
}

Component& register_component(Core& core, const TypeKey& key) {
  WorldState& world = state_of(core);
  const auto lock = world.sections.lock_if_parallel();
  Component* component = find_counterpart(world.registry, key);
  if (component == nullptr || !has_key(*component, key)) {
    const Result<Component*> met = meet_type(world, component, key.type(), key.role, *key.options);
    if (!met) fail_misuse(world, {met.error().message});
    component = *met;
    component->keys.push_back(&key);
    world.pins.pin(&key);
    note_origins(world.registry, key);
  }
  publish_key(world, key, component);
  if (!world.sections.parallel()) world.key_index.publish(*component);
  return *component;
}

const Component& peek_component(Core& core, const TypeKey& key) {
  static const Component nothing;
  if (void* known = core.keys.find(key).object) return *static_cast<Component*>(known);
  WorldState& world = state_of(core);
  const auto lock = world.sections.lock_if_parallel();
  return find_counterpart(world.registry, key) != nullptr ? register_component(core, key) : nothing;
}

ComponentId id_of(const Component& component) { return ComponentId{component.id}; }

Component* require_component(WorldState& world, std::string_view call, ComponentId id,
                             std::initializer_list<Role> roles) {
  Component* component = world.sections.parallel() ? world.registry.find_frozen(id) : nullptr;
  if (component == nullptr) {
    const auto lock = world.sections.lock_if_parallel();
    component = world.registry.find(id);
  }
  if (component == nullptr || component->unlisted) {
    report_misuse(world, {call, ": this World has no component with the id ",
                          std::to_string(static_cast<std::uint32_t>(id))});
    return nullptr;
  }
  if (roles.size() == 0 || contains(roles, component->role)) return component;
  report_misuse(world,
                {call, ": the id of ", component->name, " has the wrong role for this call"});
  return nullptr;
}

Component* find_named(WorldState& world, std::string_view name, Role role) {
  if (Component* known = world.registry.find(name, role)) return known;
  // Among several types of one name, only the World can know which is meant.
  const std::vector<const TypeKey*> keys = TypeCatalog::find(name, role);
  if (!keys.empty() && !has_namesake(*keys.front(), keys)) return &resolve(world, *keys.front());
  Component* renamed = nullptr;
  world.registry.for_each([&](Component& component) {
    if (component.role == role && !name.empty() && component.renamed_from == name)
      renamed = &component;
  });
  return renamed;
}

}  // namespace vitrine::detail::inline ecs

namespace vitrine {

ComponentId World::tag(std::uint64_t number) {
  detail::WorldState& world = detail::state_of(*core_);
  const auto lock = world.sections.lock_if_parallel();
  return detail::id_of(world.registry.tag(number));
}

ComponentId World::tag(std::string_view name) {
  detail::WorldState& world = detail::state_of(*core_);
  const auto lock = world.sections.lock_if_parallel();
  return detail::id_of(world.registry.tag(name));
}

Result<ComponentId> World::define(RuntimeType type, const ComponentOptions& options, Role role) {
  detail::WorldState& world = detail::state_of(*core_);
  const TypeInfo& info = type.info();
  if (role == Role::tag || role == Role::group)
    return Error{"a tag has no type to define; use World::tag"};
  const auto lock = world.sections.lock_if_parallel();
  const Result<detail::Component*> met =
      detail::meet_type(world, world.registry.find(info.name, role), info, role, options);
  world.types.keep(std::move(type));
  if (!met) return met.error();
  return detail::id_of(**met);
}

const TypeInfo& World::keep(RuntimeType type) {
  detail::WorldState& world = detail::state_of(*core_);
  const auto lock = world.sections.lock_if_parallel();
  return world.types.keep(std::move(type));
}

Result<ComponentId> World::redefine(RuntimeType type, const ComponentOptions& options, Role role) {
  detail::WorldState& world = detail::state_of(*core_);
  const TypeInfo& info = type.info();
  detail::Component* known = world.registry.find(info.name, role);
  if (known == nullptr || role == Role::tag) return define(std::move(type), options, role);
  const std::string problem = "the type " + known->name + " cannot be redefined: ";
  if (!known->keys.empty()) return Error{problem + "it is defined in C++"};
  if (!world.idle()) return Error{problem + "a loop is running"};
  if (const Status valid = detail::check_options(info.name, role, options); !valid)
    return valid.error();
  world.types.keep(std::move(type));
  detail::snapshot_tools(world).forget_own();
  if (!known->from_save && detail::check_agreement(*known, info, options)) {
    known->type = &info;  // Its hints and initial values may differ.
    known->options.saved = options.saved;
    known->options.rolled_back = options.rolled_back;
    return detail::id_of(*known);
  }
  world.registry.unlist(*known);
  detail::Component& fresh = detail::add_component(world, info.name, info, role, options);
  detail::migrate_values(world, *known, fresh);
  return detail::id_of(fresh);
}

ComponentId World::find_component(std::string_view name, Role role) {
  detail::WorldState& world = detail::state_of(*core_);
  const auto lock = world.sections.lock_if_parallel();
  const detail::Component* component = detail::find_named(world, name, role);
  return component != nullptr ? detail::id_of(*component) : ComponentId::none;
}

ComponentInfo World::info(ComponentId id) const {
  const detail::Component* component =
      detail::require_component(detail::state_of(*core_), "info", id, {});
  if (component == nullptr) return {};
  return {component->name, component->type, component->role, component->options};
}

std::vector<ComponentId> World::components() const {
  detail::WorldState& world = detail::state_of(*core_);
  const auto lock = world.sections.lock_if_parallel();
  std::vector<ComponentId> ids;
  world.registry.for_each([&](const detail::Component& component) {
    if (component.role != Role::group) ids.push_back(detail::id_of(component));
  });
  return ids;
}

}  // namespace vitrine
