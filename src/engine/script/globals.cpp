#include "engine/script/globals.hpp"

#include "engine/script/lua_files.hpp"
#include "engine/script/resolved.hpp"
#include "engine/script/values.hpp"
#include "game/reflect/composite_operations.hpp"

namespace vitrine::script {
namespace {

int copy_value(Context& /*context*/, lua_State* lua) {
  lua_settop(lua, 1);
  push_copy_of(lua, 1);
  return 1;
}

// The x, y and z of a reference, as far as it has them. Arithmetic needs no table of them.
int read_coordinates(Context& context, lua_State* lua) {
  const Reference* reference = to_reference(lua, 1);
  if (reference == nullptr) return 0;
  const Resolved found{context, *reference, Access::read};
  const void* value = found.object();
  for (const std::string_view name : {"x", "y", "z"}) {
    const FieldInfo* field = value::find_named(reference->type->fields, name);
    field != nullptr ? push_copy(lua, *field->type, reflect::byte_at(value, field->offset))
                     : lua_pushnil(lua);
  }
  return 3;
}

void write_log(Context& context, lua_State* lua) {
  const std::string_view text = require_text(lua, 2, "the text");
  if (context.printed != nullptr) {
    *context.printed += join({context.printed->empty() ? "" : "\n", text});
    return;
  }
  const Place place = current_place(lua);
  context.report(
      {static_cast<LogLevel>(lua_tointeger(lua, 1)), std::string{text}, place.file, place.line});
}

int read_time(Context& context, lua_State* lua) {
  const std::string_view name = require_text(lua, 2, "the name");
  if (name == "delta") return push(lua, context.time.delta);
  if (name == "elapsed") return push(lua, context.time.elapsed);
  if (name == "frame") return push(lua, context.world.frame());
  fail({"time has no field ", name, "; it has delta, elapsed, frame"});
}

int draw_bits(Context& context, lua_State* lua) { return push(lua, context.random_bits()); }

// Lua errors may pass through the next three, so they have nothing to destroy.

// watched(function, coroutine, ...) calls the function with the rest.
int call_watched(lua_State* lua) {
  lua_State* coroutine = lua_tothread(lua, 2);
  if (coroutine == nullptr) return luaL_error(lua, "expected a coroutine");
  Watchdog& watchdog = Interpreter::of(lua).watchdog();
  watchdog.switch_to(coroutine);
  const int status = lua_pcall(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0);
  watchdog.switch_to(lua);
  return status == LUA_OK ? lua_gettop(lua) : lua_error(lua);
}

int handle_unless_interrupted(lua_State* lua) {
  if (Interpreter::of(lua).watchdog().expired()) return 1;
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_insert(lua, 1);
  lua_call(lua, 1, 1);
  return 1;
}

int wrap_handler(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TFUNCTION);
  lua_pushcclosure(lua, &handle_unless_interrupted, 1);
  return 1;
}

}  // namespace

Held open_globals(Context& context) {
  lua_State* lua = context.main();
  for (const luaL_Reg& library : {luaL_Reg{LUA_GNAME, luaopen_base},
                                  {LUA_COLIBNAME, luaopen_coroutine},
                                  {LUA_TABLIBNAME, luaopen_table},
                                  {LUA_STRLIBNAME, luaopen_string},
                                  {LUA_MATHLIBNAME, luaopen_math},
                                  {LUA_UTF8LIBNAME, luaopen_utf8}}) {
    luaL_requiref(lua, library.name, library.func, 1);
    lua_pop(lua, 1);
  }
  lua_newtable(lua);
  Held inner{lua, -1};
  lua_newtable(lua);
  context.value_metatables = {lua, -1};
  set_field(lua, -2, "metatables");
  add_functions(lua, {{"copy", native<copy_value>},
                      {"coordinates", native<read_coordinates>},
                      {"log", native<write_log>},
                      {"read_time", native<read_time>},
                      {"random_bits", native<draw_bits>},
                      {"watched", call_watched},
                      {"unless_interrupted", wrap_handler}});
  open_references(context);
  open_lists(context);
  open_declarations(context);
  open_entities(context);
  open_spawning(context);
  open_store(context);
  lua_pop(lua, 1);
  for (const std::string_view text : {vectors_lua, library_lua, game_lua, store_lua}) {
    std::optional<Message> problem = context.compile(text, "=vitrine");
    if (!problem) {
      inner.push(lua);
      problem = context.call(1, 0, {});
    }
    if (problem) context.report(*problem);
  }
  return inner;
}

}  // namespace vitrine::script
