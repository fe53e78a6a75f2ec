#include "engine/scene/type_names.hpp"

#include <vitrine/detail/engine_access.hpp>
#include <vitrine/engine/scene.hpp>

#include <algorithm>

#include "base/text/text.hpp"
#include "project/document/fields.hpp"

namespace vitrine::scene {
namespace {

constexpr std::string_view own_namespace = "vitrine::";

}  // namespace

std::vector<std::string> type_names(World& world, Role role) {
  std::vector<std::string> names = detail::program_type_names(role);
  for (const ComponentId id : world.components()) {
    if (const ComponentInfo info = world.info(id); info.role == role) names.emplace_back(info.name);
  }
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

Result<ComponentId> unless_ambiguous(World& world, ComponentId id) {
  const ComponentInfo info = world.info(id);
  if (info.role == Role::tag) return id;
  for (const ComponentId other : world.components()) {
    const ComponentInfo theirs = world.info(other);
    if (other != id && theirs.role == info.role && theirs.type->name == info.type->name) {
      return Error{"the game uses several types called " + std::string(info.type->name) +
                   "; give each a name of its own"};
    }
  }
  return id;
}

Result<ComponentId> find_type(World& world, std::string_view written, Role role) {
  const std::string name(written);
  for (const std::string& full : {name, std::string(own_namespace) + name}) {
    if (const ComponentId id = world.find_component(full, role); id != ComponentId::none)
      return unless_ambiguous(world, id);
  }
  std::vector<std::string> meant;
  std::vector<std::string> short_names;
  for (const std::string& full : type_names(world, role)) {
    if (document::can_name(written, full)) meant.push_back(full);
    short_names.push_back(full.substr(full.rfind(':') + 1));
  }
  if (meant.size() > 1) return Error{name + " could be " + text::join(meant, " or ")};
  const ComponentId id =
      meant.empty() ? world.find_component(name, Role::tag) : world.find_component(meant[0], role);
  if (id != ComponentId::none && (role == Role::component || !meant.empty()))
    return unless_ambiguous(world, id);
  const char* what = role == Role::relation   ? "relation "
                     : role == Role::resource ? "resource "
                                              : "component ";
  return Error{"the game has no " + (what + name) + document::suggestion(name, short_names)};
}

std::string written_name(World& world, ComponentId id) {
  const ComponentInfo info = world.info(id);
  for (const std::string_view prefix : {own_namespace, std::string_view("(anonymous)::")}) {
    if (!info.name.starts_with(prefix)) continue;
    const std::string_view bare = info.name.substr(prefix.size());
    const Result<ComponentId> meant = find_type(world, bare, info.role);
    if (meant && *meant == id) return std::string(bare);
  }
  return std::string(info.name);
}

bool belongs_in_files(const ComponentInfo& info) {
  for (const TypeInfo* own : {&type_of<EntityName>(), &type_of<ChildOf>(), &type_of<SceneObject>(),
                              &type_of<UnknownComponents>()}) {
    if (info.name == own->name) return false;
  }
  return info.options.saved && (info.type->empty || info.type->operations.construct != nullptr) &&
         (info.type->trivial || info.type->operations.move != nullptr);
}

}  // namespace vitrine::scene
