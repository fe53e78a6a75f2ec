#include "engine/scene/type_names.hpp"

#include <vitrine/detail/engine_access.hpp>
#include <vitrine/engine/scene.hpp>

#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "game/reflect/enum_name.hpp"
#include "game/reflect/objects.hpp"
#include "project/document/body.hpp"

namespace vitrine::scene {
namespace {

constexpr std::string_view own_namespace = "vitrine::";

// Refuses one of several types of one name: which is "State (2)" can differ in the next run.
Result<ComponentId> unless_ambiguous(World& world, ComponentId id) {
  if (id == ComponentId::none) return id;
  const ComponentInfo info = world.info(id);
  for (const ComponentId other : world.components()) {
    const ComponentInfo theirs = world.info(other);
    if (other != id && theirs.role == info.role && theirs.type->name == info.type->name) {
      return Error{"the game uses several types called " + std::string(info.type->name) +
                   "; give each a name of its own"};
    }
  }
  return id;
}

template <class Test>
std::vector<std::string> names_that(World& world, Role role, Among among, Test fits) {
  std::vector<std::string> names;
  if (among == Among::program) names = detail::program_type_names(role);
  std::erase_if(names, std::not_fn(fits));
  for (const ComponentId id : world.components()) {
    const ComponentInfo info = world.info(id);
    if (info.role == role && fits(info.name)) names.emplace_back(info.name);
  }
  sort_unique(names);
  return names;
}

}  // namespace

std::vector<std::string> type_names(World& world, Role role, Among among) {
  return names_that(world, role, among, [](std::string_view) { return true; });
}

Result<ComponentId> match_type(World& world, std::string_view written, Role role, Among among) {
  const std::string name(written);
  ComponentId id = world.find_component(name, role);
  if (id == ComponentId::none) id = world.find_component(std::string(own_namespace) + name, role);
  if (id != ComponentId::none) return unless_ambiguous(world, id);
  const std::vector<std::string> meant = names_that(
      world, role, among, [&](std::string_view full) { return document::can_name(name, full); });
  if (meant.size() > 1)
    return Error{name + " could be " + text::join(meant, " or ") + "; give it in full"};
  if (!meant.empty()) return unless_ambiguous(world, world.find_component(meant[0], role));
  return role == Role::component ? world.find_component(name, Role::tag) : ComponentId::none;
}

Result<ComponentId> find_type(World& world, std::string_view written, Role role) {
  Result<ComponentId> id = match_type(world, written, role, Among::program);
  if (!id || *id != ComponentId::none) return id;
  return Error{"the game has no " + std::string(name_of(role)) + " " + std::string(written) +
               type_suggestion(world, written, role, Among::program)};
}

std::string type_suggestion(World& world, std::string_view written, Role role, Among among) {
  std::vector<std::string> names = type_names(world, role, among);
  for (std::string& name : names) name = std::string(short_name(name));
  return text::suggestion(written, names);
}

std::string_view short_name(std::string_view type_name) {
  const std::size_t colons = type_name.substr(0, type_name.find('<')).rfind("::");
  return colons != std::string_view::npos ? type_name.substr(colons + 2) : type_name;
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
         detail::can_move(*info.type);
}

}  // namespace vitrine::scene
