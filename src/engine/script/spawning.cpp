// spawn. An entity is made from layers of tables: its prefab's base, its prefab, and the overrides.
// A later layer changes only the fields that it names. Its n-th child of some name changes the n-th
// child of that name that is there, or replaces it if it has a prefab of its own.
#include "base/file_names.hpp"
#include "base/text/text.hpp"
#include "engine/scene/scene_loader.hpp"
#include "engine/script/entities.hpp"
#include "engine/script/globals.hpp"
#include "engine/script/values.hpp"
#include "game/value/walks.hpp"

#include <vitrine/detail/engine_access.hpp>

#include <algorithm>
#include <list>
#include <memory>

namespace vitrine::script {
namespace {

bool is_prefab_file(std::string_view name) { return detail::has_ending(name, ".prefab"); }

bool is_setting(std::string_view key) {
  return key == "name" || key == "parent" || key == "children" || key == "prefab";
}

// In a value from a prefab file, this generation marks an Entity as the number of one of its parts.
constexpr std::uint32_t part_mark = 0xFFFF'FFFE;

reflect::ScratchObject take_value(const scene::Blueprint::Value& value, bool reusable) {
  const TypeInfo& type = *value.type;
  if (reusable || value.object == nullptr) return Object{type, value.object};
  return {type, [&](void* raw) { type.operations.move(type, raw, value.object); }};
}

// All of it is read and checked before the first entity is spawned.
class Blueprint {
 public:
  enum class Files : bool { skip, read };

  Blueprint(Context& context, lua_State* lua, Files files)
      : context_(context), lua_(lua), files_(files) {}

  void add_prefab(std::string_view name, int depth) {
    if (is_prefab_file(name)) return add_file(name);
    const auto found = context_.prefabs.find(name);
    if (found == context_.prefabs.end()) {
      std::vector<std::string> names;
      for (const auto& entry : context_.prefabs) names.push_back(entry.first);
      fail({"there is no prefab ", name, text::suggestion(name, names)});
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
      parent_ = require_changeable(context_, lua_, -1);
    lua_pop(lua_, 1);
    add_children(table, depth);
    for (const std::string_view key : named_keys(lua_, table)) {
      if (is_setting(key)) continue;
      push_field(lua_, table, key);
      add_component(context_.require(key), key);
      lua_pop(lua_, 1);
    }
  }

  // All handles come first, since the parts of a file may refer to each other.
  Entity spawn() {
    const Entity entity = make_entities({});
    fill_entities();
    return entity;
  }

 private:
  struct Value {
    ComponentId component;
    reflect::ScratchObject object;
    std::optional<Entity> target{};  // Of a relation in a prefab file.
  };

  void add_file(std::string_view path) {
    if (context_.engine == nullptr) fail({"prefab files need the engine"});
    if (files_ == Files::skip) return;
    const scene::OpenPrefab file = or_fail(scene::open_prefab(context_.world, path));
    const scene::Plan& plan = *file.plan;
    values_.clear();
    children_.clear();
    const auto siblings = std::make_shared<std::vector<Entity>>(plan.nodes.size());
    const auto mark = [&](Entity& entity) {
      if (entity.generation() != scene::Blueprint::reference_mark) return;
      const std::size_t part = plan.referred[entity.index()];
      entity =
          part < siblings->size() ? Entity{static_cast<std::uint32_t>(part), part_mark} : Entity{};
    };
    std::vector<Blueprint*> made;
    for (const std::size_t parent : plan.parents) {
      Blueprint& part =
          made.empty() ? *this : made[parent]->children_.emplace_back(context_, lua_, files_);
      part.name_ = plan.nodes[made.size()].name;
      part.parts_ = siblings;
      part.place_ = made.size();
      made.push_back(&part);
      for (const scene::Blueprint::Value& value : plan.blueprint->values(part.place_)) {
        Value& own = part.values_.emplace_back(Value{value.id, take_value(value, plan.reusable)});
        value::Visited shared;
        if (value.holds_entities)
          value::visit_entities(*value.type, own.object.get(), mark, &shared);
        if (value.target) mark(own.target.emplace(value.target));
      }
    }
  }

  Entity make_entities(Entity parent) {
    World& world = context_.world;
    entity_ = world.spawn();
    if (parts_) (*parts_)[place_] = entity_;
    if (!name_.empty()) world.set_name(entity_, name_);
    if (parent || parent_) world.set_parent(entity_, parent ? parent : parent_);
    for (Blueprint& child : children_) child.make_entities(entity_);
    return entity_;
  }

  void fill_entities() {
    const auto find_part = [&](Entity& entity) {
      if (entity.generation() == part_mark) entity = (*parts_)[entity.index()];
    };
    for (auto& [component, object, target] : values_) {
      if (parts_) {
        value::Visited shared;
        value::visit_entities(object.type(), object.get(), find_part, &shared);
        detail::bind_refs(context_.world, component, object.get());
      }
      if (!target) continue;
      find_part(*target);
      if (*target) context_.world.relate(entity_, component, *target, object.get());
    }
    set_values(entity_);
    for (Blueprint& child : children_) child.fill_entities();
  }

  // Observers should find the entity whole, so they wait for the last component, which they hear
  // of.
  void set_values(Entity entity) {
    const auto observed = [&](const Value& value) {
      return std::ranges::count(context_.observed, value.component) != 0;
    };
    values_.sort([&](const Value& a, const Value& b) { return !observed(a) && observed(b); });
    if (std::ranges::count_if(values_, observed) > 1)
      context_.unfinished[entity] = values_.back().component;
    for (const auto& [component, object, target] : values_) {
      if (!target) context_.world.set_raw(entity, component, object.get());
    }
  }

  void add_children(int table, int depth) {
    if (push_field(lua_, table, "children") != LUA_TNIL) {
      require_type(lua_, -1, LUA_TTABLE, "children");
      std::vector<std::list<Blueprint>::iterator> inherited;
      for (auto at = children_.begin(); at != children_.end(); ++at) inherited.push_back(at);
      for (lua_Integer at = 1; lua_rawgeti(lua_, -1, at) != LUA_TNIL; ++at, lua_pop(lua_, 1))
        claim_child(inherited).add_layer(lua_gettop(lua_), depth + 1);
      lua_pop(lua_, 1);
    }
    lua_pop(lua_, 1);
  }

  // The child that the table on top of the stack describes. Each inherited one is given out once.
  Blueprint& claim_child(std::vector<std::list<Blueprint>::iterator>& inherited) {
    const auto name = inherited.empty() ? "" : read_option<std::string>(lua_, -1, "name");
    const auto meant = std::ranges::find_if(
        inherited, [&](const auto& child) { return !name.empty() && child->name_ == name; });
    if (meant == inherited.end()) return children_.emplace_back(context_, lua_, files_);
    const auto child = *meant;
    inherited.erase(meant);
    if (read_option<std::string>(lua_, -1, "prefab").empty()) return *child;
    return *children_.emplace(children_.erase(child), context_, lua_, files_);
  }

  // From the value on top of the stack: true for the defaults, and false for none.
  void add_component(ComponentId component, std::string_view name) {
    auto known = std::ranges::find(values_, component, &Value::component);
    if (lua_toboolean(lua_, -1) == 0) {
      if (known != values_.end()) values_.erase(known);
      return;
    }
    const TypeInfo& type = *context_.world.info(component).type;
    if (known == values_.end()) known = values_.insert(known, {component, Object{type}});
    if (!lua_isboolean(lua_, -1)) assign(lua_, -1, type, known->object.get(), {name});
  }

  Context& context_;
  lua_State* lua_;
  Files files_;
  std::string name_;
  Entity parent_;
  std::list<Value> values_;
  std::list<Blueprint> children_;
  Entity entity_;

  // For a part of a prefab file: the entities of all the file's parts.
  std::shared_ptr<std::vector<Entity>> parts_;
  std::size_t place_ = 0;
};

int spawn_entity(Context& context, lua_State* lua) {
  context.require_running("spawn");
  Blueprint blueprint{context, lua, Blueprint::Files::read};
  const bool from_prefab = lua_type(lua, 1) == LUA_TSTRING;
  if (from_prefab) blueprint.add_prefab(require_text(lua, 1, "the prefab"), 0);
  const int overrides = from_prefab ? 2 : 1;
  if (!lua_isnoneornil(lua, overrides)) blueprint.add_layer(overrides, 0);
  Entity entity;
  if (!context.world.restoring()) {
    const auto whole = context.world.defer();
    entity = blueprint.spawn();
  }
  push_spawned(lua, entity);
  return 1;
}

}  // namespace

void open_spawning(Context& context) {
  add_functions(context.main(), {{"spawn", native<spawn_entity>}});
}

void check_prefab(Context& context, const Held& contents) {
  lua_State* lua = context.main();
  contents.push(lua);
  Blueprint{context, lua, Blueprint::Files::skip}.add_layer(lua_gettop(lua), 0);
  lua_pop(lua, 1);
}

}  // namespace vitrine::script
