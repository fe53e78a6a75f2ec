// What the functions that scripts call have to work with.
#pragma once

#include "base/guards.hpp"
#include "engine/scene/type_names.hpp"
#include "engine/script/interpreter.hpp"
#include "project/document/document.hpp"

#include <vitrine/system_parameters.hpp>
#include <vitrine/world.hpp>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace vitrine::script {

using scene::short_name;

struct Declarations;
class Keys;
class Loader;
class Moves;
class RowLoop;

class Context : public Interpreter {
 public:
  Context(World& scripted, const ScriptOptions& options);
  ~Context();

  [[nodiscard]] static Context& of(lua_State* lua) {
    return static_cast<Context&>(Interpreter::of(lua));
  }

  // By its whole name, or without its namespace. Fails if that fits several.
  [[nodiscard]] ComponentId find(std::string_view name, Role role);
  [[nodiscard]] ComponentId require(std::string_view name, Role role = Role::component);
  void forget_names() { names_.clear(); }

  void report(const Message& message) const;
  // Fails while a file is loading, since it runs again whenever it is saved.
  void require_running(std::string_view action) const;
  // Call it before using the entity's components: a system may hold their values in locals.
  void touch(Entity entity);
  void touch_any();

  World& world;
  Time time;
  std::function<void(const Message&)> on_message;
  std::string* printed = nullptr;  // While the prompt runs.
  Loader* loader = nullptr;
  Declarations* loading = nullptr;
  RowLoop* loop = nullptr;
  std::unique_ptr<Moves> moves;
  std::unique_ptr<Keys> keys;

  Held reference_metatable;
  Held value_metatables;  // By type name: Vec2, Vec3, Color.
  std::map<std::string, const Held*, std::less<>> prefabs;
  std::vector<ComponentId> observed;
  // Entities that spawn is putting together, and the observed component that each gets last.
  std::unordered_map<Entity, ComponentId> unfinished;

  // An engine provides these.
  Engine* engine = nullptr;
  std::function<std::uint32_t()> random_bits;
  std::function<Result<std::string>()> store_file;

 private:
  std::map<Role, document::IdMap<ComponentId>> names_;
};

// While it lives, time is limited, and a misuse of the World is a Failure, not the program's end.
class Guard : detail::Immovable {
 public:
  explicit Guard(Context& context);
  ~Guard();

 private:
  Interpreter::Timed timed_;
  Context& context_;
  MisuseHandler outer_;
};

using Native = int (*)(Context& context, lua_State* lua);
int run_native(lua_State* lua, Native function);

// Makes a function that may throw into one that Lua can call. It returns the number of its results,
// or void if it has none.
template <auto Function>
int native(lua_State* lua) {
  if constexpr (std::is_same_v<decltype(Function), Native>) {
    return run_native(lua, Function);
  } else {
    return run_native(lua, [](Context& own, lua_State* state) { return Function(own, state), 0; });
  }
}

// Puts functions into the table on top of the stack.
void add_functions(lua_State* lua, std::initializer_list<luaL_Reg> functions);

// Fails if the table has a named key that is not among these.
void require_known_keys(lua_State* lua, int table, std::string_view what,
                        const std::vector<std::string_view>& keys);
// The table's named keys, sorted. They last as long as the table has them.
[[nodiscard]] std::vector<std::string_view> named_keys(lua_State* lua, int table);
// A string or a list of them; nothing for nil.
[[nodiscard]] std::vector<std::string> read_names(lua_State* lua, int index, std::string_view what);

}  // namespace vitrine::script
