// Values of any described type, copied between memory and Lua.
#pragma once

#include "engine/script/context.hpp"
#include "engine/script/scalars.hpp"
#include "game/reflect/scratch_object.hpp"
#include "game/value/containers.hpp"

#include <vitrine/reflect.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace vitrine::script {

// One object of a type that is known only at run time.
class Object : public reflect::ScratchObject {
 public:
  // A copy of `original`, or by default a new one. What C++ cannot copy is copied part by part.
  explicit Object(const TypeInfo& type, const void* original = nullptr);

  // Replaces the living object at `target`.
  void move_to(void* target) const;
};

// Whether an Object can be a copy of one.
[[nodiscard]] inline bool can_be_copied(const TypeInfo& type) {
  return type.operations.copy != nullptr || type.operations.construct != nullptr;
}

// Replaces the living object at `target`, and leaves `source` moved from.
void move_over(const TypeInfo& type, void* target, void* source);

// Names a value in a failure: "Transform.position.x".
struct Path {
  std::string_view name;
  const Path* outer = nullptr;
  bool is_key = false;

  [[nodiscard]] std::string text() const;
};

// One that was rebuilt from a save has only the form, and is a plain structure.
[[nodiscard]] inline bool is_variant(const TypeInfo& type) {
  return type.operations.index != nullptr;
}
[[nodiscard]] inline bool is_tuple(const TypeInfo& type) {
  return !type.fields.empty() && type.fields[0].name == "_0" && type.name.starts_with("std::tuple");
}
[[nodiscard]] bool may_be_nil(const TypeInfo& type);
// By the name at `index`, or in a tuple by its place. Null if there is none.
[[nodiscard]] const FieldInfo* field_at(lua_State* lua, int index, const TypeInfo& type);

[[nodiscard]] std::string describe_value(lua_State* lua, int index);
[[noreturn]] void fail_no_field(const TypeInfo& type, std::string_view name);
[[noreturn]] void fail_to_store(lua_State* lua, int index, const TypeInfo& type, const Path& path);

// Structures and containers become tables.
void push_copy(lua_State* lua, const TypeInfo& type, const void* source);
// The same for a Lua value: tables and references are copied all the way down.
// With kept_references, a reference becomes one to its present value, which has what no table does.
enum class Copying : bool { tables_only, kept_references };
void push_copy_of(lua_State* lua, int index, Copying copying = Copying::tables_only);
// Of a copy in which an empty entity or optional left a gap, the number of its parts; else 0.
[[nodiscard]] std::size_t parts_with_gaps(lua_State* lua, int table);
// Pushes what the table gives for a field, by its name or else by its place.
void push_given(lua_State* lua, int table, const TypeInfo& type, const FieldInfo& field);
// Fields that a table does not name keep their values.
void assign(lua_State* lua, int index, const TypeInfo& type, void* target, const Path& path);
// Makes the variant hold this alternative.
void assign_alternative(lua_State* lua, int index, value::Live alternative, const Path& path);
void store_proxy(const value::Proxy& proxy, const Path& path);

// A key of a set or a map. An empty entity is no_entity, since nil can be no key.
void push_key(lua_State* lua, value::Live key);
[[nodiscard]] Object read_key(lua_State* lua, int index, const TypeInfo& container);
// How often a set or a multiset is to have a key: true, false or nil, or for a multiset a number.
[[nodiscard]] std::size_t read_count(lua_State* lua, int index, const TypeInfo& set,
                                     const Path& path);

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
