// spawn. An entity is made from layers of tables: its prefab's base, its prefab, and the overrides.
// A later layer changes only the fields that it names.
#include "script/entities.hpp"
#include "script/references.hpp"
#include "script/values.hpp"

#include <algorithm>
#include <list>

namespace vitrine::script {
namespace {

bool is_prefab_file(std::string_view name) { return name.ends_with(".prefab"); }

bool is_setting(std::string_view key) {
  return key == "name" || key == "parent" || key == "children" || key == "prefab";
}

// All of it is read and checked before the first entity is spawned.
class Blueprint {
 public:
  Blueprint(Context& context, lua_State* lua) : context_(context), lua_(lua) {}

  void add_prefab(std::string_view name, int depth) {
    if (is_prefab_file(name)) {
      if (!context_.instantiate_file) fail({"prefab files need the engine"});
      file_ = name;
      return;
    }
    const auto found = context_.prefabs.find(name);
    if (found == context_.prefabs.end()) {
      std::vector<std::string_view> names;
      for (const auto& entry : context_.prefabs) names.push_back(entry.first);
      fail({"there is no prefab ", name, suggestion(name, names)});
    }
    found->second->push(lua_);
    add_layer(lua_gettop(lua_), depth + 1);
    lua_pop(lua_, 1);
  }

  void add_layer(int table, int depth) {
    constexpr int deepest = 32;
    if (depth > deepest) fail({"a prefab cannot contain itself"});
    require_type(lua_, table, LUA_TTABLE, "an entity's components");
    require_stack(lua_, LUA_MINSTACK);
    if (lua_rawlen(lua_, table) != 0) fail({"components go by name, as in { Player = {} }"});
    const auto base = read_option<std::string>(lua_, table, "prefab");
    if (!base.empty()) add_prefab(base, depth);
    name_ = read_option(lua_, table, "name", name_);
    if (push_field(lua_, table, "parent") != LUA_TNIL)
      parent_ = require_existing(context_, lua_, -1);
    lua_pop(lua_, 1);
    add_children(table, depth);
    for (const std::string_view key : named_keys(lua_, table)) {
      if (is_setting(key)) continue;
      push_field(lua_, table, key);
      add_component(context_.require(key), key);
      lua_pop(lua_, 1);
    }
    if (file_.empty()) return;
    push_copy_of(lua_, table);
    patches_.emplace_back(lua_, -1);
    lua_pop(lua_, 1);
  }

  Entity spawn(Entity parent = {}) {
    World& world = context_.world;
    const Entity entity = file_.empty() ? world.spawn() : from_file();
    if (!name_.empty()) world.set_name(entity, name_);
    if (parent || parent_) world.set_parent(entity, parent ? parent : parent_);
    if (file_.empty()) set_values(entity);
    for (Blueprint& child : children_) child.spawn(entity);
    return entity;
  }

 private:
  // Observers should find the entity whole, so they wait for the last component, which they hear
  // of.
  void set_values(Entity entity) {
    const auto observed = [&](const Value& value) {
      return std::ranges::count(context_.observed, value.first) != 0;
    };
    values_.sort([&](const Value& a, const Value& b) { return !observed(a) && observed(b); });
    if (std::ranges::count_if(values_, observed) > 1)
      context_.unfinished[entity] = values_.back().first;
    for (const auto& [component, value] : values_)
      context_.world.set_raw(entity, component, value.data());
  }

  void add_children(int table, int depth) {
    if (push_field(lua_, table, "children") != LUA_TNIL) {
      require_type(lua_, -1, LUA_TTABLE, "children");
      for (lua_Integer at = 1; lua_rawgeti(lua_, -1, at) != LUA_TNIL; ++at, lua_pop(lua_, 1))
        children_.emplace_back(context_, lua_).add_layer(lua_gettop(lua_), depth + 1);
      lua_pop(lua_, 1);
    }
    lua_pop(lua_, 1);
  }

  // From the value on top of the stack: true for the defaults, and false for none.
  void add_component(ComponentId component, std::string_view name) {
    auto known = std::ranges::find(values_, component, &Value::first);
    if (lua_toboolean(lua_, -1) == 0) {
      if (known != values_.end()) values_.erase(known);
      return;
    }
    const TypeInfo& type = *context_.world.info(component).type;
    if (known == values_.end()) known = values_.emplace(known, component, Object{type});
    if (!lua_isboolean(lua_, -1)) assign(lua_, -1, type, known->second.data(), {name});
  }

  Entity from_file() {
    const Result<Entity> root = context_.instantiate_file(file_);
    if (!root) fail({root.error().message});
    for (Held& patch : patches_) context_.patches.emplace_back(*root, std::move(patch));
    return *root;
  }

  using Value = std::pair<ComponentId, Object>;

  Context& context_;
  lua_State* lua_;
  std::string file_;
  std::string name_;
  Entity parent_;
  std::list<Value> values_;
  std::vector<Held> patches_;
  std::list<Blueprint> children_;
};

// From the table on top of the stack.
void patch_entity(Context& context, lua_State* lua, Entity entity) {
  World& world = context.world;
  for (const std::string_view key : named_keys(lua, -1)) {
    if (is_setting(key) || !world.alive(entity)) continue;
    const ComponentId component = context.require(key);
    const TypeInfo& type = *world.info(component).type;
    const void* present = std::as_const(world).try_get(entity, component);
    const Object value{type, type.operations.copy != nullptr ? present : nullptr};
    if (push_field(lua, -1, key) != LUA_TBOOLEAN) assign(lua, -1, type, value.data(), {key});
    const bool wanted = lua_toboolean(lua, -1) != 0;
    lua_pop(lua, 1);
    wanted ? world.set_raw(entity, component, value.data()) : world.remove(entity, component);
  }
}

int spawn_entity(Context& context, lua_State* lua) {
  context.require_running("spawn");
  Blueprint blueprint{context, lua};
  const bool from_prefab = lua_type(lua, 1) == LUA_TSTRING;
  if (from_prefab) blueprint.add_prefab(require_text(lua, 1, "the prefab"), 0);
  const int overrides = from_prefab ? 2 : 1;
  if (!lua_isnoneornil(lua, overrides)) blueprint.add_layer(overrides, 0);
  Entity entity;
  {
    const auto whole = context.world.defer();
    entity = blueprint.spawn();
  }
  if (context.world.alive(entity)) apply_patches(context);
  return push(lua, entity);
}

}  // namespace

void open_spawning(Context& context) {
  add_functions(context.main(), {{"spawn", native<spawn_entity>}});
}

void apply_patches(Context& context) {
  if (context.patches.empty()) return;
  lua_State* lua = context.main();
  require_stack(lua, LUA_MINSTACK);
  for (auto& [entity, patch] : std::exchange(context.patches, {})) {
    if (context.world.alive(entity)) {
      patch.push(lua);
      patch_entity(context, lua, entity);
      lua_pop(lua, 1);
    } else if (context.world.exists(entity)) {
      context.patches.emplace_back(entity, std::move(patch));
    }
  }
}

void check_prefab(Context& context, const Held& contents) {
  lua_State* lua = context.main();
  contents.push(lua);
  Blueprint{context, lua}.add_layer(lua_gettop(lua), 0);
  lua_pop(lua, 1);
}

}  // namespace vitrine::script
