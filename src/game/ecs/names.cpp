#include "game/ecs/names.hpp"

#include "game/ecs/operations.hpp"
#include "game/ecs/query/run_builder.hpp"

namespace vitrine::detail::inline ecs {
namespace {

// Prefabs and disabled entities have names too.
QueryHandle name_changes(World& world, QueryTerm::Use use) {
  const QueryTerm terms[] = {{world.id<EntityName>(), use},
                             {world.id<Prefab>(), QueryTerm::Use::read_optional}};
  return QueryHandle{core_of(world), terms}
      .refined(TermKind::include_disabled, nullptr)
      .refined(TermKind::hears_restores, nullptr);
}

Entity find_among_children(const World& world, Entity parent, std::string_view name) {
  for (const Entity child : world.children(parent)) {
    if (world.name(child) == name) return child;
  }
  return {};
}

// The index hears of what a loop writes only when that loop ends.
Entity find_while_names_may_change(const World& world, WorldState& state, Entity parent,
                                   std::string_view name) {
  const Component& names = resolve(state, ComponentKey<EntityName>::key);
  if (state.depth == 0 || !names.written_by_loops) return {};
  if (parent) return find_among_children(world, parent, name);
  Entity found;
  for_each_holder(state, names, [&](Entity entity, const void* value) {
    if (static_cast<const EntityName*>(value)->text == name && !world.parent(entity) &&
        entity.index() < found.index()) {
      found = entity;
    }
  });
  return found;
}

// A path names an entity that has no name by its handle.
Entity find_by_handle(const World& world, const EntityStore& state, Entity parent,
                      std::string_view text) {
  std::uint32_t index = 0;
  for (const char digit : text.substr(1, text.find('v') - 1))
    index = index * 10 + static_cast<unsigned char>(digit - '0');
  if (index >= state.entities.capacity) return {};
  const Entity entity = state.index.at(index);
  return world.alive(entity) && to_string(entity) == text && world.parent(entity) == parent
             ? entity
             : Entity{};
}

}  // namespace

NameIndex::NameIndex(World& world)
    : renamed_(name_changes(world, QueryTerm::Use::changed)),
      unnamed_(name_changes(world, QueryTerm::Use::removed)) {}

void NameIndex::forget(Entity entity) {
  const auto entry = entries_.find(entity);
  if (entry == entries_.end()) return;
  const auto namesakes = by_hash_.find(entry->second.hash);
  std::vector<Entity>& list = namesakes->second;
  list[entry->second.position] = list.back();
  entries_[list.back()].position = entry->second.position;
  list.pop_back();
  if (list.empty()) by_hash_.erase(namesakes);
  entries_.erase(entry);
}

void NameIndex::forget_removed() {
  for_each_match(unnamed_.data(), RunBuilder::Changes::consume,
                 [&](std::span<const Entity> entities) {
                   for (const Entity entity : entities) forget(entity);
                 });
}

void NameIndex::catch_up(const World& world, bool thoroughly) {
  forget_removed();
  renamed_.data().changes->sweep_allowance = thoroughly ? 16 : 0;
  for_each_match(renamed_.data(), RunBuilder::Changes::consume,
                 [&](std::span<const Entity> entities) {
                   for (const Entity entity : entities) {
                     forget(entity);
                     const std::size_t hash = std::hash<std::string_view>{}(world.name(entity));
                     std::vector<Entity>& list = by_hash_[hash];
                     entries_[entity] = {hash, list.size()};
                     list.push_back(entity);
                   }
                 });
}

Entity NameIndex::find(const World& world, Entity parent, std::string_view name) const {
  const auto namesakes = by_hash_.find(std::hash<std::string_view>{}(name));
  if (namesakes == by_hash_.end()) return {};
  if (parent && world.children(parent).size() <= namesakes->second.size())
    return find_among_children(world, parent, name);
  Entity found;
  for (const Entity entity : namesakes->second) {
    if (world.parent(entity) != parent || world.name(entity) != name) continue;
    if (found && parent) return find_among_children(world, parent, name);
    if (entity.index() < found.index()) found = entity;
  }
  return found;
}

}  // namespace vitrine::detail::inline ecs

namespace vitrine {

std::string_view World::name(Entity entity) const {
  const EntityName* name = try_get<EntityName>(entity);
  return name != nullptr ? name->text : std::string_view{};
}

std::string World::path(Entity entity) const {
  std::vector<Entity> line;
  for (; alive(entity); entity = parent(entity)) line.push_back(entity);
  std::string path;
  for (auto step = line.rbegin(); step != line.rend(); ++step) {
    if (step != line.rbegin()) path += '/';
    if (name(*step).empty()) path += to_string(*step);
    for (const char letter : name(*step)) {
      if (letter == '/' || letter == '\\') path += '\\';
      path += letter;
    }
  }
  return path;
}

void World::set_name(Entity entity, std::string name) { set(entity, EntityName{std::move(name)}); }

Entity World::parent(Entity child) const { return target<ChildOf>(child); }

Relatives World::children(Entity parent) const { return sources<ChildOf>(parent); }

Entity World::find(std::string_view path, Entity from) {
  detail::WorldState& world = detail::state_of(*core_);
  if (world.sections.moving_rows()) {
    detail::report_misuse(world, {"a component's constructor or destructor cannot call find; use "
                                  "an observer"});
    return {};
  }
  if (world.sections.threaded()) {
    detail::report_misuse(world, {"find cannot be called from par_each or a parallel system; "
                                  " look the entity up before"});
    return {};
  }
  if (!world.names) world.names = std::make_unique<detail::NameIndex>(*this);
  world.names->catch_up(*this, false);

  Entity found = from;
  std::string name;
  for (std::size_t at = 0; at <= path.size(); ++at) {
    if (at < path.size() && path[at] != '/') {
      if (path[at] == '\\' && at + 1 < path.size()) ++at;
      name += path[at];
      continue;
    }
    const Entity parent = found;
    if (name.empty()) return {};
    found = world.names->find(*this, parent, name);
    if (!found) {
      world.names->catch_up(*this, true);
      found = world.names->find(*this, parent, name);
    }
    if (!found) found = detail::find_while_names_may_change(*this, world, parent, name);
    if (!found && name.starts_with('#')) found = detail::find_by_handle(*this, world, parent, name);
    if (!found) break;
    name.clear();
  }
  return found;
}

}  // namespace vitrine
