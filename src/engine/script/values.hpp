// Values of any described type, copied between memory and Lua.
#pragma once

#include "engine/script/context.hpp"
#include "engine/script/scalars.hpp"
#include "game/reflect/scratch_object.hpp"
#include "game/value/cursor.hpp"

#include <vitrine/reflect.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace vitrine::script {

// One object of a type that is known only at run time.
class Object : public reflect::ScratchObject {
 public:
  // A copy of `original`, or by default a new one.
  explicit Object(const TypeInfo& type, const void* original = nullptr);

  // Replaces the living object at `target`.
  void move_to(void* target) const;
};

// Names a value in a failure: "Transform.position.x".
struct Path {
  std::string_view name;
  const Path* outer = nullptr;

  [[nodiscard]] std::string text() const;
};

[[noreturn]] void fail_no_field(const TypeInfo& type, std::string_view name);
[[noreturn]] void fail_to_store(lua_State* lua, int index, const TypeInfo& type, const Path& path);

// Structures and lists become tables.
void push_copy(lua_State* lua, const TypeInfo& type, const void* source);
// The same for a Lua value: tables and references are copied all the way down.
void push_copy_of(lua_State* lua, int index);
// Fields that a table does not name keep their values.
void assign(lua_State* lua, int index, const TypeInfo& type, void* target, const Path& path);

template <class T>
[[nodiscard]] T read(lua_State* lua, int index, std::string_view what, T value = {}) {
  assign(lua, index, type_of<T>(), &value, {what});
  return value;
}

template <class T>
[[nodiscard]] T read_or(lua_State* lua, int index, std::string_view what, T fallback) {
  return lua_isnoneornil(lua, index) ? fallback : read(lua, index, what, fallback);
}

// table[key], if the table is there and has it.
template <class T>
[[nodiscard]] T read_option(lua_State* lua, int table, std::string_view key, T fallback = {}) {
  if (!lua_istable(lua, table)) return fallback;
  push_field(lua, table, key);
  T value = read_or(lua, -1, key, std::move(fallback));
  lua_pop(lua, 1);
  return value;
}

template <class T>
int push(lua_State* lua, const T& value) {
  push_copy(lua, type_of<T>(), &value);
  return 1;
}

[[nodiscard]] std::vector<std::string> read_option_names(lua_State* lua, int table,
                                                         std::string_view key);

}  // namespace vitrine::script
