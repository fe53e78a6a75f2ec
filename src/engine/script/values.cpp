#include "engine/script/values.hpp"

#include "base/text/text.hpp"
#include "engine/script/references.hpp"
#include "game/reflect/objects.hpp"
#include "game/value/enumerators.hpp"

#include <algorithm>

namespace vitrine::script {
namespace {

using value::Live;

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
  if (is_scalar(type.kind)) return what_it_takes(value::LiveType(type));
  if (type.kind == Kind::string) return "a string";
  if (type.kind == Kind::structure) return type.name.starts_with("Vec") ? "a vector" : "a table";
  return type.kind == Kind::array ? join({"a list of at most ", std::to_string(type.count)})
                                  : "a list";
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

struct Pusher {
  lua_State* lua;

  void push(Live value) const {
    if (is_plain_scalar(value.kind())) return push_scalar(lua, value.kind(), value.record());
    require_stack(lua, LUA_MINSTACK);
    visit_kind(value.kind(), *this, value);
  }

  // Only an enum or a char comes here.
  void scalar(Live value) const {
    const EnumeratorInfo* named = enumerator_with(value.typed(), value.number());
    if (named != nullptr) return push_text(lua, named->name);
    lua_pushinteger(lua, static_cast<lua_Integer>(value.number().bits()));
  }

  void structure(Live whole) const {
    const TypeInfo& type = whole.type();
    lua_createtable(lua, 0, static_cast<int>(type.fields.size()));
    bool has_gaps = false;
    for (const FieldInfo& field : type.fields) {
      push_text(lua, field.name);
      push(whole.field(field));
      has_gaps = has_gaps || (may_be_empty(*field.type) && lua_isnil(lua, -1));
      lua_rawset(lua, -3);
    }
    if (has_gaps) return mark_gaps(lua, type.fields.size());
    Context::of(lua).value_metatables.push(lua);
    push_field(lua, -1, type.name);
    lua_setmetatable(lua, -3);
    lua_pop(lua, 1);
  }

  void list(Live whole) const {
    const auto elements = whole.elements();
    lua_createtable(lua, static_cast<int>(elements.size()), 0);
    bool has_gaps = false;
    for (std::size_t at = 0; at < elements.size(); ++at) {
      push(elements[at]);
      has_gaps = has_gaps || (may_be_empty(*elements.type) && lua_isnil(lua, -1));
      lua_rawseti(lua, -2, static_cast<lua_Integer>(at) + 1);
    }
    if (has_gaps) mark_gaps(lua, elements.size());
  }

  void string(Live value) const { push_text(lua, *value.text()); }
  void optional(Live whole) const { whole.length() == 0 ? lua_pushnil(lua) : push(whole.child(0)); }
  void opaque(Live value) const {
    const auto text = value.type().operations.text;
    text == nullptr ? lua_pushnil(lua) : push_text(lua, text(value.type(), value.record()));
  }
};

// Each function is false if the Lua value is of the wrong sort.
struct Assigner {
  lua_State* lua;
  int index;
  const Path& path;

  [[nodiscard]] bool scalar(Live target) const {
    const Kind kind = number_kind(target.typed());
    if (is_plain_scalar(target.kind()) || lua_type(lua, index) != LUA_TSTRING)
      return store_scalar(lua, index, kind, target.object());
    return store_scalar(target.typed(), std::string(require_text(lua, index, "the text")),
                        target.object());
  }

  [[nodiscard]] bool string(Live target) const {
    if (lua_isstring(lua, index) == 0) return false;
    lua_pushvalue(lua, index);
    lua_tostring(lua, -1);
    *static_cast<std::string*>(target.object()) = require_text(lua, -1, "the text");
    lua_pop(lua, 1);
    return true;
  }

  [[nodiscard]] bool structure(Live target) const {
    if (!lua_istable(lua, index)) return false;
    const TypeInfo& type = target.type();
    for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
      const FieldInfo* field = nullptr;
      if (lua_isinteger(lua, -2) != 0) {
        const auto position = static_cast<std::size_t>(lua_tointeger(lua, -2)) - 1;
        if (position >= type.fields.size())
          fail({path.text(), " has only ", std::to_string(type.fields.size()), " fields"});
        field = &type.fields[position];
      } else {
        const std::string_view name = require_text(lua, -2, "a field's name");
        field = value::find_named(type.fields, name);
        if (field == nullptr) fail_no_field(type, name);
      }
      assign_top(target.field(*field), field->name);
    }
    for (const FieldInfo& field : type.fields) {
      if (!may_be_empty(*field.type)) continue;
      if (push_field(lua, index, field.name) == LUA_TNIL && parts_with_gaps(lua, index) != 0)
        assign_top(target.field(field), field.name);
      lua_pop(lua, 1);
    }
    return true;
  }

  [[nodiscard]] bool list(Live target) const {
    if (!lua_istable(lua, index) || !named_keys(lua, index).empty()) return false;
    const auto count =
        std::max(static_cast<std::size_t>(lua_rawlen(lua, index)),
                 may_be_empty(*target.type().element) ? parts_with_gaps(lua, index) : 0);
    if (target.kind() == Kind::vector) renew(target, count);
    const auto elements = target.elements();
    if (count > elements.size()) return false;
    for (std::size_t at = 0; at < count; ++at) {
      lua_rawgeti(lua, index, static_cast<lua_Integer>(at) + 1);
      assign_top(elements[at], std::to_string(at + 1));
      lua_pop(lua, 1);
    }
    return true;
  }

  [[nodiscard]] bool optional(Live target) const {
    renew(target, lua_isnil(lua, index) ? 0 : 1);
    if (const Live held = target.child(0)) assign(lua, index, held.type(), held.object(), path);
    return true;
  }

  static bool opaque(Live) { return false; }

 private:
  void assign_top(Live part, std::string_view name) const {
    assign(lua, -1, part.type(), part.object(), {name, &path});
  }
  void renew(Live list, std::size_t count) const {
    if (!list.renew(count)) fail({path.text(), " cannot be resized"});
  }
};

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

Object::Object(const TypeInfo& type, const void* original)
    : ScratchObject(type, [&](void* raw) {
        if (original != nullptr) return type.operations.copy(type, raw, original);
        if (type.operations.construct != nullptr) return type.operations.construct(type, raw);
        if (!type.empty)
          fail({"a script cannot make a ", type.name, ": it has no default constructor"});
      }) {}

void Object::move_to(void* target) const {
  if (type().operations.move == nullptr) fail({"a ", type().name, " cannot be replaced"});
  detail::destroy_values(type(), target);
  type().operations.move(type(), target, get());
}

std::string Path::text() const {
  if (outer == nullptr) return std::string{short_name(name)};
  const bool is_position = text::is_digit(name.front());
  return outer->text() + (is_position ? join({"[", name, "]"}) : join({".", name}));
}

void fail_no_field(const TypeInfo& type, std::string_view name) {
  const std::vector<std::string> names = value::names_of(type.fields);
  std::string advice = text::suggestion(name, names);
  if (advice.empty() && !names.empty()) advice = "; it has " + text::join(names, ", ");
  fail({short_name(type.name), " has no field ", name, advice});
}

void fail_to_store(lua_State* lua, int index, const TypeInfo& type, const Path& path) {
  if (type.kind == Kind::opaque || type.kind == Kind::pointer)
    fail({path.text(), " is a ", type.name, ", which scripts cannot set"});
  const bool fraction = type.kind == Kind::int64 && lua_type(lua, index) == LUA_TNUMBER;
  fail({path.text(), " must be ", describe_type(type), ", not ", describe_value(lua, index),
        fraction ? "; for fractions, write its default as 1.0 rather than 1" : ""});
}

void push_copy(lua_State* lua, const TypeInfo& type, const void* source) {
  Pusher{lua}.push({type, source});
}

void push_copy_of(lua_State* lua, int index) { copy_lua_value(lua, index, 0); }

void assign(lua_State* lua, int index, const TypeInfo& type, void* target, const Path& path) {
  if (is_plain_scalar(type.kind) && store_scalar(lua, index, type.kind, target)) return;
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
  } else if (const Assigner assigner{lua, index, path};
             !visit_kind(type.kind, assigner, Live(type, target))) {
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
