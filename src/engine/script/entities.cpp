#include "engine/script/entities.hpp"

#include "engine/script/declarations.hpp"
#include "engine/script/globals.hpp"
#include "engine/script/moves.hpp"
#include "engine/script/references.hpp"
#include "engine/script/values.hpp"

namespace vitrine::script {
namespace {

// A new value with the table's fields. nil and true give the defaults.
Object object_from(Context& context, lua_State* lua, ComponentId component, int index) {
  const ComponentInfo info = context.world.info(component);
  Object value{*info.type};
  if (!lua_isnoneornil(lua, index) &&
      !(lua_isboolean(lua, index) && lua_toboolean(lua, index) != 0))
    assign(lua, index, *info.type, value.get(), {info.name});
  return value;
}

bool holds(const Context& context, Entity entity, ComponentId component) {
  return std::as_const(context.world).try_get(entity, component) != nullptr;
}

int push_held(Context& context, lua_State* lua, Entity entity, ComponentId component) {
  if (!holds(context, entity, component)) return 0;
  push_reference(lua, {component, 0, context.world.info(component).type, entity});
  return 1;
}

void set_or_remove(Context& context, lua_State* lua, Entity entity, ComponentId component) {
  context.touch_any();  // An observer in C++ may read any entity.
  World& world = context.world;
  const Spot spot{{component, 0, world.info(component).type, entity}};
  const void* present = std::as_const(world).try_get(entity, component);
  if (lua_toboolean(lua, 3) == 0) {
    context.moves->before_replacing(lua, spot, present, nullptr);
    return world.remove(entity, component);
  }
  const Reference* source = context.moves->take_source(lua, spot);
  const Object value = object_from(context, lua, component, 3);
  context.moves->before_replacing(lua, spot, present, source);
  world.set_raw(entity, component, value.get());
}

Entity require_living(Context& context, lua_State* lua) {
  const Entity entity = require_entity(lua, 1);
  require_alive(context, entity);
  return entity;
}

ComponentId require_relation(Context& context, lua_State* lua) {
  return context.require(require_text(lua, 2, "the relation's name"), Role::relation);
}

Entity optional_target(lua_State* lua) { return read_or(lua, 3, "the target", Entity{}); }

int read_member(Context& context, lua_State* lua) {
  lua_pushvalue(lua, 2);
  if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) return 1;
  const std::string_view key = require_text(lua, 2, "a component's name");
  const Entity entity = require_living(context, lua);
  if (key == "parent") return push(lua, context.world.parent(entity));
  if (key == "name") return push(lua, std::string{context.world.name(entity)});
  return push_held(context, lua, entity, context.require(key));
}

void write_member(Context& context, lua_State* lua) {
  const Entity entity = require_changeable(context, lua, 1);
  const std::string_view key = require_text(lua, 2, "a component's name");
  if (!entity) return;
  if (key == "parent") {
    const Entity parent = lua_isnil(lua, 3) ? Entity{} : require_changeable(context, lua, 3);
    if (parent || lua_isnil(lua, 3)) context.world.set_parent(entity, parent);
  } else if (key == "name") {
    context.world.set_name(entity, read<std::string>(lua, 3, "the name"));
  } else {
    set_or_remove(context, lua, entity, context.require(key));
  }
}

int entity_text(Context& /*context*/, lua_State* lua) {
  return push(lua, to_string(to_entity(lua, 1)));
}

int entity_less(Context& /*context*/, lua_State* lua) {
  return push(lua, require_entity(lua, 1) < require_entity(lua, 2));
}

int entity_alive(Context& context, lua_State* lua) {
  return push(lua, context.world.alive(lua_isnil(lua, 1) ? Entity{} : require_entity(lua, 1)));
}

void entity_destroy(Context& context, lua_State* lua) {
  context.require_running("destroy");
  context.world.destroy(require_entity(lua, 1));
}

int entity_has(Context& context, lua_State* lua) {
  const Entity entity = require_entity(lua, 1);
  bool all = true;
  for (int at = 2; at <= std::max(lua_gettop(lua), 2); ++at)
    all =
        holds(context, entity, context.require(require_text(lua, at, "a component's name"))) && all;
  return push(lua, all);
}

int entity_clone(Context& context, lua_State* lua) {
  context.require_running("clone");
  const Entity original = require_entity(lua, 1);
  const bool restoring = context.world.restoring();
  if (!restoring && !context.world.exists(original)) require_alive(context, original);
  push_spawned(lua, restoring ? Entity{} : context.world.clone(original));
  return 1;
}

int entity_children(Context& context, lua_State* lua) {
  return push(lua, context.world.children(require_living(context, lua)).to_vector());
}

int entity_find(Context& context, lua_State* lua) {
  return push(lua,
              context.world.find(require_text(lua, 2, "the path"), require_living(context, lua)));
}

int entity_components(Context& context, lua_State* lua) {
  std::vector<std::string> names;
  for (const ComponentId id : context.world.components(require_living(context, lua)))
    names.emplace_back(short_name(context.world.info(id).name));
  return push(lua, names);
}

void entity_relate(Context& context, lua_State* lua) {
  const ComponentId relation = require_relation(context, lua);
  const Entity source = require_changeable(context, lua, 1);
  const Entity target = require_changeable(context, lua, 3);
  const Object value = object_from(context, lua, relation, 4);
  if (source && target) context.world.relate(source, relation, target, value.get());
}

void entity_unrelate(Context& context, lua_State* lua) {
  if (const Entity source = require_changeable(context, lua, 1))
    context.world.unrelate(source, require_relation(context, lua), optional_target(lua));
}

std::vector<Entity> targets_of(Context& context, lua_State* lua) {
  return context.world.targets(require_living(context, lua), require_relation(context, lua))
      .to_vector();
}

int entity_targets(Context& context, lua_State* lua) { return push(lua, targets_of(context, lua)); }

int entity_target(Context& context, lua_State* lua) {
  const std::vector<Entity> targets = targets_of(context, lua);
  return push(lua, targets.empty() ? Entity{} : targets.front());
}

int entity_sources(Context& context, lua_State* lua) {
  return push(lua,
              context.world.sources(require_living(context, lua), require_relation(context, lua))
                  .to_vector());
}

int entity_relation(Context& context, lua_State* lua) {
  const Entity target = optional_target(lua);
  for (const Entity one : targets_of(context, lua)) {
    if (target && one != target) continue;
    const ComponentId relation = require_relation(context, lua);
    push_reference(lua, {relation, 0, context.world.info(relation).type, to_entity(lua, 1), one});
    return 1;
  }
  lua_pushnil(lua);
  return 1;
}

ComponentId require_resource(Context& context, lua_State* lua) {
  return context.require(require_text(lua, 2, "a resource's name"), Role::resource);
}

int read_resource(Context& context, lua_State* lua) {
  return push_held(context, lua, {}, require_resource(context, lua));
}

void write_resource(Context& context, lua_State* lua) {
  require_type(lua, 3, lua_isuserdata(lua, 3) != 0 ? LUA_TUSERDATA : LUA_TTABLE, "a resource");
  const ComponentId resource = require_resource(context, lua);
  // What cannot be copied, such as Input, is more than its fields.
  if (context.world.info(resource).type->operations.copy == nullptr)
    fail({lua_tostring(lua, 2), " cannot be replaced; set its fields one by one"});
  set_or_remove(context, lua, {}, resource);
}

int is_restoring(Context& context, lua_State* lua) { return push(lua, context.world.restoring()); }

int find_entity(Context& context, lua_State* lua) {
  return push(lua, context.world.find(require_text(lua, 1, "the path")));
}

void send_event(Context& context, lua_State* lua) {
  context.require_running("send");
  const ComponentId event = context.require(require_text(lua, 1, "the event's name"), Role::event);
  context.world.send_raw(event, object_from(context, lua, event, 2).get());
}

// From query("A", "B") or query { "A", "B", without = "C" }.
Filter filter_from_arguments(lua_State* lua) {
  if (!lua_istable(lua, 1)) {
    const int count = lua_gettop(lua);
    lua_createtable(lua, count, 0);
    lua_insert(lua, 1);
    for (int at = count; at >= 1; --at) lua_rawseti(lua, 1, at);
  }
  for (const std::string_view key : named_keys(lua, 1)) {
    if (key == "added" || key == "changed" || key == "removed")
      fail({"a query is made anew each time, so it cannot know what was ", key,
            " since the last; give the option ", key, " to a system"});
  }
  require_known_keys(lua, 1, "a query", {"with", "without"});
  Filter filter = Filter::read(lua, 1);
  if (filter.terms.empty()) fail({"a query needs the name of a component"});
  return filter;
}

int count_matches(Context& context, lua_State* lua) {
  return push(lua, context.world.query(filter_from_arguments(lua).resolve(context), {}).count());
}

// Its upvalues are the entities, how many it has passed, and the terms that give arguments.
int next_match(Context& context, lua_State* lua) {
  const std::span terms{static_cast<const QueryTerm*>(lua_touserdata(lua, lua_upvalueindex(3))),
                        lua_rawlen(lua, lua_upvalueindex(3)) / sizeof(QueryTerm)};
  require_stack(lua, static_cast<int>(terms.size()) + LUA_MINSTACK);
  lua_Integer at = lua_tointeger(lua, lua_upvalueindex(2));
  for (lua_settop(lua, 0); lua_rawgeti(lua, lua_upvalueindex(1), ++at) != LUA_TNIL;
       lua_settop(lua, 0)) {
    const Entity entity = to_entity(lua, 1);
    bool matches = context.world.alive(entity);
    for (const QueryTerm& term : terms) {
      if (push_held(context, lua, entity, term.component) != 0) continue;
      lua_pushnil(lua);
      matches = matches && term.use == QueryTerm::Use::read_optional;
    }
    if (!matches) continue;
    lua_pushinteger(lua, at);
    lua_replace(lua, lua_upvalueindex(2));
    return lua_gettop(lua);
  }
  lua_pushnil(lua);
  return 1;
}

// It lists the entities first, so that the loop may change anything, or be left at any point.
int open_query(Context& context, lua_State* lua) {
  const Filter filter = filter_from_arguments(lua);
  const std::vector<QueryTerm> terms = filter.resolve(context);
  push(lua, context.world.query(terms, {}).entities());
  lua_pushinteger(lua, 0);
  void* kept = lua_newuserdatauv(lua, filter.arguments * sizeof(QueryTerm), 0);
  std::uninitialized_copy_n(terms.begin(), filter.arguments, static_cast<QueryTerm*>(kept));
  lua_pushcclosure(lua, native<next_match>, 3);
  return 1;
}

void open_entity_metatable(lua_State* lua) {
  lua_pushlightuserdata(lua, std::bit_cast<void*>(Entity{}.bits()));
  lua_newtable(lua);
  lua_newtable(lua);
  add_functions(lua, {{"alive", native<entity_alive>},
                      {"destroy", native<entity_destroy>},
                      {"has", native<entity_has>},
                      {"clone", native<entity_clone>},
                      {"children", native<entity_children>},
                      {"find", native<entity_find>},
                      {"components", native<entity_components>},
                      {"relate", native<entity_relate>},
                      {"unrelate", native<entity_unrelate>},
                      {"relation", native<entity_relation>},
                      {"target", native<entity_target>},
                      {"targets", native<entity_targets>},
                      {"sources", native<entity_sources>}});
  lua_pushvalue(lua, -1);
  set_field(lua, -5, "Entity");
  lua_pushcclosure(lua, native<read_member>, 1);
  set_field(lua, -2, "__index");
  add_functions(lua, {{"__newindex", native<write_member>},
                      {"__tostring", native<entity_text>},
                      {"__lt", native<entity_less>}});
  push_text(lua, "Entity");
  set_field(lua, -2, "__metatable");
  lua_setmetatable(lua, -2);
  set_field(lua, -2, "no_entity");
}

}  // namespace

Entity require_entity(lua_State* lua, int index) {
  if (lua_islightuserdata(lua, index)) return to_entity(lua, index);
  fail({"expected an entity, not ",
        lua_isnoneornil(lua, index) ? "nil" : join({"a ", luaL_typename(lua, index)}),
        index == 1 ? "; call its functions with a colon, as in entity:destroy()" : ""});
}

Entity require_changeable(Context& context, lua_State* lua, int index) {
  const Entity entity = require_entity(lua, index);
  if (!entity && !context.world.restoring()) require_alive(context, entity);
  return context.world.exists(entity) ? entity : Entity{};
}

void push_spawned(lua_State* lua, Entity entity) {
  lua_pushlightuserdata(lua, std::bit_cast<void*>(entity.bits()));
}

void open_entities(Context& context) {
  lua_State* lua = context.main();
  open_entity_metatable(lua);
  add_functions(lua, {{"alive", native<entity_alive>},
                      {"find", native<find_entity>},
                      {"restoring", native<is_restoring>},
                      {"send", native<send_event>},
                      {"query", native<open_query>},
                      {"count", native<count_matches>},
                      {"read_resource", native<read_resource>},
                      {"write_resource", native<write_resource>}});
}

}  // namespace vitrine::script
