#include "game/ecs/save/stored_names.hpp"

#include "game/ecs/operations.hpp"
#include "game/ecs/type_catalog.hpp"
#include "game/reflect/signature_text.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

// One key for each type that has this name, or had it.
std::vector<const TypeKey*> types_called(const ComponentRegistry& registry, std::string_view name,
                                         Role role) {
  std::vector<const TypeKey*> keys = keys_called(registry, name, role);
  for (const TypeKey* key : TypeCatalog::all(role)) {
    if (without_number(key->options->renamed_from) == name) keys.push_back(key);
  }
  std::vector<const TypeKey*> types;
  for (const TypeKey* key : keys) {
    const auto is_same_type = [&](const TypeKey* other) {
      return other->type().name == key->type().name && !are_namesakes(*key, *other);
    };
    if (std::none_of(types.begin(), types.end(), is_same_type)) types.push_back(key);
  }
  return types;
}

}  // namespace

Result<Component*> StoredNames::find(const SchemaComponent& stored) {
  const Role role = stored.role == Role::group ? Role::relation : stored.role;
  if (own_) return find_as_spelled_here(stored.name, role);
  Family& family = family_of(stored.name, role);
  if (family.matches.empty()) return find_as_spelled_here(stored.name, role);

  const auto member = std::ranges::find(family.members, stored.name, &SchemaComponent::name);
  if (member == family.members.end()) return nullptr;
  Component* same = world_.registry.find(stored.name, role);
  if (same != nullptr && !same->origin.empty() && same->origin == (*member)->origin) return same;
  const NamesakeMatch& match =
      family.matches[static_cast<std::size_t>(member - family.members.begin())];
  if (match.key != nullptr) return &component_for(world_, *match.key);
  if (!match.suspects.empty()) return Error{explain_doubt(stored.name, (*member)->origin, match)};
  // The next save must list them too, or they would be suspects when it is loaded.
  for (const NamesakeMatch& other : family.matches) {
    if (other.key != nullptr) component_for(world_, *other.key);
  }
  return find_stand_in(**member);
}

bool StoredNames::has(const Component& component) {
  const Family& family = family_of(component.name, component.role);
  if (family.members.empty() && !own_) {
    return std::ranges::any_of(schema_->components, [&](const SchemaComponent& one) {
      return one.role == component.role && reflect::is_same_type_name(component.name, one.name);
    });
  }
  if (family.matches.empty() || component.keys.empty()) {
    return std::any_of(family.members.begin(), family.members.end(),
                       [&](const SchemaComponent* one) { return one->name == component.name; });
  }
  return std::any_of(family.matches.begin(), family.matches.end(), [&](const NamesakeMatch& match) {
    return std::count(component.keys.begin(), component.keys.end(), match.key) != 0;
  });
}

StoredNames::Family& StoredNames::family_of(std::string_view name, Role role) {
  if (families_.empty()) {
    for (const SchemaComponent& one : schema_->components)
      families_[{one.role, without_number(one.name)}].members.push_back(&one);
  }
  Family& family = families_[{role, without_number(name)}];
  if (!std::exchange(family.matched, true) && !family.members.empty()) match(family);
  return family;
}

void StoredNames::match(Family& family) {
  const SchemaComponent& first = *family.members.front();
  const std::string_view name = without_number(first.name);
  // Several pools of one type, as another ECS may have, are no namesakes.
  const bool was_alone = std::all_of(
      family.members.begin(), family.members.end(),
      [&](const SchemaComponent* one) { return one->origin.empty() && one->type == first.type; });
  const Component* known = world_.registry.find(name, first.role);
  if (was_alone && known != nullptr && !known->from_save && known->origin.empty()) return;
  const std::vector<const TypeKey*> types = types_called(world_.registry, name, first.role);
  const auto has_name = [&](const TypeKey* key) { return key->type().name == name; };
  if (was_alone && std::count_if(types.begin(), types.end(), has_name) <= 1 &&
      world_.registry.namesakes(name, first.role).size() <= 1)
    return;

  std::vector<Namesake> stored;
  for (const SchemaComponent* member : family.members)
    stored.push_back(Namesake::stored(*schema_, *member));
  std::vector<Namesake> live;
  for (const TypeKey* key : types) live.push_back(Namesake::live(*key, types));
  family.matches = match_namesakes(stored, live);
}

// std::int64_t is `long` on Linux and `long long` on Windows and macOS, so Box<std::int64_t> has
// two names. The other one counts only if the save does not use it for a component of its own.
Component* StoredNames::find_as_spelled_here(std::string_view stored, Role role) {
  if (Component* found = find_named(world_, stored, role)) return found;
  for (const char* spelling : {"long", "long long"}) {
    const std::string name = reflect::with_long_spelled(stored, spelling);
    const auto has_name = [&](const SchemaComponent& other) { return other.name == name; };
    if (name == stored) continue;
    Component* found = find_named(world_, name, role);
    if (found == nullptr || found->from_save) continue;
    if (std::none_of(schema_->components.begin(), schema_->components.end(), has_name))
      return found;
  }
  return nullptr;
}

// What holds its values since an earlier load, or a type defined at run time.
Component* StoredNames::find_stand_in(const SchemaComponent& stored) {
  Component* named = world_.registry.find(stored.name, stored.role);
  if (named != nullptr && named->keys.empty() &&
      (!named->from_save || named->origin == stored.origin))
    return named;
  if (named == nullptr) return nullptr;
  // Its name was taken, so it may have got another number.
  const Namesake wanted = Namesake::stored(*schema_, stored);
  for (Component* one : world_.registry.namesakes(stored.name, stored.role)) {
    if (one->from_save && one->origin == stored.origin &&
        Namesake::stand_in(one->name, one->origin, *one->type).fields == wanted.fields)
      return one;
  }
  return nullptr;
}

}  // namespace vitrine::detail::inline ecs
