#include "engine/script/context.hpp"

#include "base/text/text.hpp"
#include "engine/script/keys.hpp"
#include "engine/script/moves.hpp"
#include "engine/script/row_loop.hpp"
#include "game/reflect/enum_name.hpp"

#include <algorithm>
#include <cstdio>
#include <random>

namespace vitrine::script {
namespace {

using scene::Among;

// The number of results, or -1 with the message on the stack.
int run_guarded(Context& context, lua_State* lua, Native function) {
  const bool strict = context.set_strict(false);
  RowLoop* const loop = context.loop != nullptr && !context.loop->lent() ? context.loop : nullptr;
  int results = -1;
  try {
    context.require_memory(lua);
    results = function(context, lua);
  } catch (const std::exception& failure) {
    lua_settop(lua, 0);
    lua_pushstring(lua, failure.what());
  }
  if (loop != nullptr && loop->lent()) loop->take_back();
  context.set_strict(strict);
  return results;
}

}  // namespace

Context::Context(World& scripted, const ScriptOptions& options)
    : Interpreter(options.time_limit, options.memory_limit),
      world(scripted),
      on_message(options.on_message),
      moves(std::make_unique<Moves>()),
      keys(std::make_unique<Keys>()),
      random_bits([generator = std::mt19937{}]() mutable {
        return static_cast<std::uint32_t>(generator());
      }),
      store_file([file = options.store_file] { return Result<std::string>{file}; }) {
  before_unwinding_ = [this] {
    if (loop != nullptr) loop->rescue();
  };
}

Context::~Context() = default;

ComponentId Context::find(std::string_view name, Role role) {
  auto& names = names_[role];
  if (const auto known = names.find(name); known != names.end()) return known->second;
  const ComponentId found = or_fail(scene::match_type(world, name, role, Among::world));
  if (found != ComponentId::none) names.emplace(name, found);
  return found;
}

ComponentId Context::require(std::string_view name, Role role) {
  if (const ComponentId found = find(name, role); found != ComponentId::none) return found;
  for (const Role other : {Role::component, Role::relation, Role::resource, Role::event}) {
    if (find(name, other) != ComponentId::none)
      fail({name, " is no ", name_of(role), ", but one of the ", name_of(other), "s"});
  }
  fail({"there is no ", name_of(role), " ", name,
        loading != nullptr ? "; what scripts declare exists once they have loaded"
                           : scene::type_suggestion(world, name, role, Among::world)});
}

void Context::report(const Message& message) const {
  if (on_message) return on_message(message);
  std::fprintf(stderr, "%s\n", to_string(message).c_str());
}

void Context::require_running(std::string_view action) const {
  if (loading == nullptr) return;
  fail({action, " cannot be used while a file loads, which it does whenever it is saved; move it ",
        "into a system with phase = \"startup\""});
}

void Context::touch(Entity entity) {
  if (loop != nullptr) loop->lend(entity);
}

void Context::touch_any() {
  if (loop != nullptr) loop->lend(loop->current());
}

Guard::Guard(Context& context)
    : timed_(context),
      context_(context),
      outer_(context.world.set_misuse_handler([](std::string_view message) { fail({message}); })) {}

Guard::~Guard() {
  context_.world.set_misuse_handler(outer_);
  if (!timed_.outermost()) return;
  context_.moves->end_run(context_.main());
  context_.keys->end_run();
}

int run_native(lua_State* lua, Native function) {
  const int results = run_guarded(Context::of(lua), lua, function);
  return results >= 0 ? results : lua_error(lua);
}

void add_functions(lua_State* lua, std::initializer_list<luaL_Reg> functions) {
  for (const luaL_Reg& function : functions) {
    lua_pushcfunction(lua, function.func);
    set_field(lua, -2, function.name);
  }
}

std::vector<std::string_view> named_keys(lua_State* lua, int table) {
  table = lua_absindex(lua, table);
  std::vector<std::string_view> keys;
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
    if (lua_type(lua, -2) == LUA_TSTRING) keys.push_back(require_text(lua, -2, "a key"));
  }
  std::sort(keys.begin(), keys.end());
  return keys;
}

void require_known_keys(lua_State* lua, int table, std::string_view what,
                        const std::vector<std::string_view>& keys) {
  require_type(lua, table, LUA_TTABLE, join({"the options of ", what}));
  for (const std::string_view key : named_keys(lua, table)) {
    if (std::find(keys.begin(), keys.end(), key) == keys.end())
      fail({what, " has no option ", key,
            text::suggestion(key, std::vector<std::string>(keys.begin(), keys.end()))});
  }
}

std::vector<std::string> read_names(lua_State* lua, int index, std::string_view what) {
  std::vector<std::string> names;
  if (lua_istable(lua, index)) {
    index = lua_absindex(lua, index);
    for (lua_Integer at = 1; at <= static_cast<lua_Integer>(lua_rawlen(lua, index)); ++at) {
      lua_rawgeti(lua, index, at);
      names.emplace_back(require_text(lua, -1, what));
      lua_pop(lua, 1);
    }
  } else if (!lua_isnoneornil(lua, index)) {
    names.emplace_back(require_text(lua, index, what));
  }
  return names;
}

}  // namespace vitrine::script
