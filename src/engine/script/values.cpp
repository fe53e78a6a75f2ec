#include "engine/script/values.hpp"

#include "engine/script/references.hpp"
#include "game/reflect/composite_operations.hpp"
#include "game/reflect/enumerators.hpp"
#include "game/snapshot/stored_number.hpp"

#include <algorithm>
#include <new>

namespace vitrine::script {
namespace {

using reflect::byte_at;

// A table may contain itself.
constexpr int deepest_nesting = 100;

std::string describe_value(lua_State* lua, int index) {
  if (lua_isnoneornil(lua, index)) return "nil";
  if (lua_islightuserdata(lua, index)) return "an entity";
  if (lua_isuserdata(lua, index) != 0) return "a table";
  if (lua_isstring(lua, index) == 0) return join({"a ", luaL_typename(lua, index)});
  const std::string_view quote = lua_type(lua, index) == LUA_TSTRING ? "\"" : "";
  lua_pushvalue(lua, index);
  std::string text = join({quote, std::string_view{lua_tostring(lua, -1)}.substr(0, 60), quote});
  lua_pop(lua, 1);
  return text;
}

std::string describe_type(const TypeInfo& type) {
  switch (type.kind) {
    case Kind::boolean:
      return "true or false";
    case Kind::float32:
    case Kind::float64:
      return "a number";
    case Kind::entity:
      return "an entity";
    case Kind::string:
      return "a string";
    case Kind::structure:
      return type.name.starts_with("Vec") ? "a vector" : "a table";
    case Kind::array:
      return join({"a list of at most ", std::to_string(type.count)});
    case Kind::vector:
      return "a list";
    case Kind::enumeration: {
      std::string names;
      for (const EnumeratorInfo& one : type.enumerators)
        names += join({names.empty() ? "one of \"" : ", \"", one.name, "\""});
      return names;
    }
    default:
      return join({"a whole number (", type.name, ")"});
  }
}

void push_enumerator(lua_State* lua, const TypeInfo& type, const void* source) {
  const Kind integer = type.element->kind;
  const auto number = detail::StoredNumber::read(integer, static_cast<const std::byte*>(source));
  if (const EnumeratorInfo* named = reflect::enumerator_with(type.enumerators, number.bits()))
    return push_text(lua, named->name);
  lua_pushinteger(lua, load_integer(integer, source));
}

bool assign_enumerator(lua_State* lua, int index, const TypeInfo& type, void* target) {
  if (lua_type(lua, index) != LUA_TSTRING)
    return store_scalar(lua, index, type.element->kind, target);
  const auto bits = reflect::value_named(type.enumerators, lua_tostring(lua, index));
  auto* const bytes = static_cast<std::byte*>(target);
  const Kind integer = type.element->kind;
  return bits && detail::StoredNumber::from_bits(integer, *bits).write(integer, bytes);
}

// A table cannot hold the nil that an empty entity or optional reads as. A copy that has such gaps
// says so by a metatable, with the number of its parts, so that storing it empties them again.
void mark_gaps(lua_State* lua, std::size_t parts) {
  const auto count = static_cast<lua_Integer>(parts);
  Context::of(lua).value_metatables.push(lua);
  if (lua_rawgeti(lua, -1, count) == LUA_TNIL) {
    lua_pop(lua, 1);
    lua_createtable(lua, 0, 1);
    lua_pushinteger(lua, count);
    set_field(lua, -2, "__parts");
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, count);
  }
  lua_setmetatable(lua, -3);
  lua_pop(lua, 1);
}

// 0 unless the table is a copy with gaps.
std::size_t parts_with_gaps(lua_State* lua, int table) {
  if (lua_getmetatable(lua, table) == 0) return 0;
  push_field(lua, -1, "__parts");
  const lua_Integer count = lua_tointeger(lua, -1);
  Context::of(lua).value_metatables.push(lua);
  lua_rawgeti(lua, -1, count);
  const bool is_ours = lua_rawequal(lua, -1, -4) != 0;
  lua_pop(lua, 4);
  return is_ours ? static_cast<std::size_t>(count) : 0;
}

bool may_be_empty(const TypeInfo& type) {
  return type.kind == Kind::entity || type.kind == Kind::optional;
}

void push_structure(lua_State* lua, const TypeInfo& type, const void* source) {
  lua_createtable(lua, 0, static_cast<int>(type.fields.size()));
  bool has_gaps = false;
  for (const FieldInfo& field : type.fields) {
    push_text(lua, field.name);
    push_copy(lua, *field.type, byte_at(source, field.offset));
    has_gaps = has_gaps || (may_be_empty(*field.type) && lua_isnil(lua, -1));
    lua_rawset(lua, -3);
  }
  if (has_gaps) return mark_gaps(lua, type.fields.size());
  Context::of(lua).value_metatables.push(lua);
  push_field(lua, -1, type.name);
  lua_setmetatable(lua, -3);
  lua_pop(lua, 1);
}

void push_elements(lua_State* lua, const TypeInfo& element, const void* first, std::size_t count) {
  lua_createtable(lua, static_cast<int>(count), 0);
  bool has_gaps = false;
  for (std::size_t at = 0; at < count; ++at) {
    push_copy(lua, element, byte_at(first, at * element.size));
    has_gaps = has_gaps || (may_be_empty(element) && lua_isnil(lua, -1));
    lua_rawseti(lua, -2, static_cast<lua_Integer>(at) + 1);
  }
  if (has_gaps) mark_gaps(lua, count);
}

void assign_fields(lua_State* lua, int table, const TypeInfo& type, void* target,
                   const Path& path) {
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
    const FieldInfo* field = nullptr;
    if (lua_isinteger(lua, -2) != 0) {
      const auto position = static_cast<std::size_t>(lua_tointeger(lua, -2)) - 1;
      if (position >= type.fields.size())
        fail({path.text(), " has only ", std::to_string(type.fields.size()), " fields"});
      field = &type.fields[position];
    } else {
      const std::string_view name = require_text(lua, -2, "a field's name");
      field = find_field(type, name);
      if (field == nullptr) fail_no_field(type, name);
    }
    assign(lua, -1, *field->type, byte_at(target, field->offset), {field->name, &path});
  }
  for (const FieldInfo& field : type.fields) {
    if (!may_be_empty(*field.type)) continue;
    if (push_field(lua, table, field.name) == LUA_TNIL && parts_with_gaps(lua, table) != 0)
      assign(lua, -1, *field.type, byte_at(target, field.offset), {field.name, &path});
    lua_pop(lua, 1);
  }
}

void resize_anew(const TypeInfo& type, void* target, std::size_t count, const Path& path) {
  if (type.operations.resize == nullptr) fail({path.text(), " cannot be resized"});
  type.operations.resize(type, target, 0);
  type.operations.resize(type, target, count);
}

void assign_elements(lua_State* lua, int table, const TypeInfo& type, void* target,
                     const Path& path) {
  const auto count = std::max(static_cast<std::size_t>(lua_rawlen(lua, table)),
                              may_be_empty(*type.element) ? parts_with_gaps(lua, table) : 0);
  if ((type.kind == Kind::array && count > type.count) || !named_keys(lua, table).empty())
    fail_to_store(lua, table, type, path);
  if (type.kind == Kind::vector) {
    resize_anew(type, target, count, path);
    target = type.operations.data(type, target);
  }
  for (std::size_t at = 0; at < count; ++at) {
    lua_rawgeti(lua, table, static_cast<lua_Integer>(at) + 1);
    const std::string position = std::to_string(at + 1);
    assign(lua, -1, *type.element, byte_at(target, at * type.element->size), {position, &path});
    lua_pop(lua, 1);
  }
}

void copy_lua_value(lua_State* lua, int index, int depth) {
  if (const Reference* reference = to_reference(lua, index))
    return push_copy(lua, *reference->type, resolve(Context::of(lua), *reference, Access::read));
  if (!lua_istable(lua, index)) return lua_pushvalue(lua, index);
  if (depth == deepest_nesting) fail({"a table that contains itself cannot be copied"});
  require_stack(lua, LUA_MINSTACK);
  index = lua_absindex(lua, index);
  lua_newtable(lua);
  for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
    lua_pushvalue(lua, -2);
    copy_lua_value(lua, -2, depth + 1);
    lua_rawset(lua, -5);
  }
  if (lua_getmetatable(lua, index) != 0) lua_setmetatable(lua, -2);
}

}  // namespace

Object::Object(const TypeInfo& type, const void* original) : type_(&type) {
  if (original == nullptr && type.operations.construct == nullptr && !type.empty)
    fail({"a script cannot make a ", type.name, ": it has no default constructor"});
  const auto release = [&](void* data) {
    ::operator delete(data, std::align_val_t{type.alignment});
  };
  std::unique_ptr<void, decltype(release)> room{
      ::operator new(type.size, std::align_val_t{type.alignment}), release};
  if (original != nullptr) {
    type.operations.copy(type, room.get(), original);
  } else if (type.operations.construct != nullptr) {
    type.operations.construct(type, room.get());
  }
  data_ = room.release();
}

Object::~Object() {
  if (data_ == nullptr) return;
  reflect::destroy(*type_, data_, 1);
  ::operator delete(data_, std::align_val_t{type_->alignment});
}

void Object::move_to(void* target) const {
  if (type_->operations.move == nullptr) fail({"a ", type_->name, " cannot be replaced"});
  reflect::destroy(*type_, target, 1);
  type_->operations.move(*type_, target, data_);
}

std::string Path::text() const {
  if (outer == nullptr) return std::string{short_name(name)};
  const bool is_position = name.front() >= '0' && name.front() <= '9';
  return outer->text() + (is_position ? join({"[", name, "]"}) : join({".", name}));
}

const FieldInfo* find_field(const TypeInfo& type, std::string_view name) {
  for (const FieldInfo& field : type.fields) {
    if (field.name == name) return &field;
  }
  return nullptr;
}

void fail_no_field(const TypeInfo& type, std::string_view name) {
  std::vector<std::string_view> names;
  std::string list;
  for (const FieldInfo& field : type.fields) {
    names.push_back(field.name);
    list += join({list.empty() ? "; it has " : ", ", field.name});
  }
  const std::string close = suggestion(name, names);
  fail({short_name(type.name), " has no field ", name, close.empty() ? list : close});
}

void fail_to_store(lua_State* lua, int index, const TypeInfo& type, const Path& path) {
  if (type.kind == Kind::opaque || type.kind == Kind::pointer)
    fail({path.text(), " is a ", type.name, ", which scripts cannot set"});
  const bool fraction = type.kind == Kind::int64 && lua_type(lua, index) == LUA_TNUMBER;
  fail({path.text(), " must be ", describe_type(type), ", not ", describe_value(lua, index),
        fraction ? "; for fractions, write its default as 1.0 rather than 1" : ""});
}

void push_copy(lua_State* lua, const TypeInfo& type, const void* source) {
  if (is_scalar(type.kind)) return push_scalar(lua, type.kind, source);
  require_stack(lua, LUA_MINSTACK);
  const TypeOperations& operations = type.operations;
  switch (type.kind) {
    case Kind::string:
      return push_text(lua, *static_cast<const std::string*>(source));
    case Kind::enumeration:
      return push_enumerator(lua, type, source);
    case Kind::structure:
      return push_structure(lua, type, source);
    case Kind::array:
      return push_elements(lua, *type.element, source, type.count);
    case Kind::vector:
      return push_elements(lua, *type.element, operations.data(type, source),
                           operations.size(type, source));
    case Kind::optional:
      if (operations.size(type, source) == 0) return lua_pushnil(lua);
      return push_copy(lua, *type.element, operations.data(type, source));
    default:
      if (operations.text == nullptr) return lua_pushnil(lua);
      push_text(lua, operations.text(type, source));
  }
}

void push_copy_of(lua_State* lua, int index) { copy_lua_value(lua, index, 0); }

void assign(lua_State* lua, int index, const TypeInfo& type, void* target, const Path& path) {
  if (is_scalar(type.kind)) {
    if (!store_scalar(lua, index, type.kind, target)) fail_to_store(lua, index, type, path);
    return;
  }
  int depth = 0;
  for (const Path* step = &path; step != nullptr; step = step->outer) ++depth;
  if (depth > deepest_nesting) fail({"a table that contains itself cannot be stored"});
  require_stack(lua, LUA_MINSTACK);
  index = lua_absindex(lua, index);
  const Reference* source = to_reference(lua, index);
  const bool copies = type.operations.copy != nullptr && type.operations.move != nullptr;
  if (source != nullptr && source->type == &type && copies) {
    // It may have members that no table would show.
    Object{type, resolve(Context::of(lua), *source, Access::read)}.move_to(target);
  } else if (source != nullptr && !(copies && type.kind == Kind::optional)) {
    push_copy_of(lua, index);
    assign(lua, -1, type, target, path);
    lua_pop(lua, 1);
  } else if (type.kind == Kind::optional) {
    const bool present = !lua_isnil(lua, index);
    resize_anew(type, target, present ? 1 : 0, path);
    if (present) assign(lua, index, *type.element, type.operations.data(type, target), path);
  } else if (type.kind == Kind::string && lua_isstring(lua, index) != 0) {
    lua_pushvalue(lua, index);
    lua_tostring(lua, -1);
    *static_cast<std::string*>(target) = require_text(lua, -1, "the text");
    lua_pop(lua, 1);
  } else if (type.kind == Kind::structure && lua_istable(lua, index)) {
    assign_fields(lua, index, type, target, path);
  } else if ((type.kind == Kind::array || type.kind == Kind::vector) && lua_istable(lua, index)) {
    assign_elements(lua, index, type, target, path);
  } else if (type.kind != Kind::enumeration || !assign_enumerator(lua, index, type, target)) {
    fail_to_store(lua, index, type, path);
  }
}

std::vector<std::string> read_option_names(lua_State* lua, int table, std::string_view key) {
  if (!lua_istable(lua, table)) return {};
  push_field(lua, table, key);
  std::vector<std::string> names = read_names(lua, -1, join({"each name in ", key}));
  lua_pop(lua, 1);
  return names;
}

}  // namespace vitrine::script
