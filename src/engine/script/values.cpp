#include "engine/script/values.hpp"

#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "engine/script/keys.hpp"
#include "engine/script/moves.hpp"
#include "engine/script/resolved.hpp"
#include "game/reflect/objects.hpp"
#include "game/value/enumerators.hpp"
#include "game/value/field_path.hpp"

#include <algorithm>
#include <cmath>

namespace vitrine::script {
namespace {

using value::Live;

// A table may contain itself.
constexpr int deepest_nesting = 100;

std::string describe_type(const TypeInfo& type) {
  if (is_scalar(type.kind)) return what_it_takes(value::LiveType(type));
  if (type.kind == Kind::string) return "a string";
  if (is_variant(type))
    return "a table with one of " + text::join(value::names_of(type.fields), ", ");
  if (value::places_by_key(type)) return "a table";
  if (type.kind == Kind::structure) return type.name.starts_with("Vec") ? "a vector" : "a table";
  return type.count != 0 ? join({"a list of at most ", std::to_string(type.count)}) : "a list";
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

// The same for a map or a variant, whose metatable lists the keys that have nil. It pops the key,
// below which is the table.
void note_nil_key(lua_State* lua) {
  if (lua_getmetatable(lua, -2) == 0) {
    lua_newtable(lua);
    lua_newtable(lua);
    set_field(lua, -2, "__nil_keys");
    lua_pushvalue(lua, -1);
    lua_setmetatable(lua, -4);
  }
  push_field(lua, -1, "__nil_keys");
  lua_pushvalue(lua, -3);
  lua_rawseti(lua, -2, static_cast<lua_Integer>(lua_rawlen(lua, -2)) + 1);
  lua_pop(lua, 3);
}

// Calls visit with each such key that still has nil, and above it that nil, on the stack.
template <class Visit>
void for_each_nil_key(lua_State* lua, int table, Visit visit) {
  const int top = lua_gettop(lua);
  if (lua_getmetatable(lua, table) != 0 && push_field(lua, -1, "__nil_keys") == LUA_TTABLE) {
    for (lua_Integer at = 1; lua_rawgeti(lua, -1, at) != LUA_TNIL; ++at, lua_pop(lua, 2)) {
      lua_pushvalue(lua, -1);
      if (lua_rawget(lua, table) == LUA_TNIL) visit();
    }
  }
  lua_settop(lua, top);
}

// The items of a tuple count from 1, as a list's do.
void push_field_key(lua_State* lua, const TypeInfo& type, const FieldInfo& field) {
  is_tuple(type) ? lua_pushinteger(lua, &field - type.fields.data() + 1)
                 : push_text(lua, field.name);
}

bool is_unseen(const TypeInfo& type) {
  return type.proxy == nullptr && (type.kind == Kind::opaque || type.kind == Kind::pointer);
}

struct Pusher {
  lua_State* lua;
  int pointers = 0;  // That lead here.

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
    if (is_variant(type)) return variant(whole);
    lua_createtable(lua, 0, static_cast<int>(type.fields.size()));
    bool has_gaps = false;
    for (const FieldInfo& field : type.fields) {
      push_field_key(lua, type, field);
      push(whole.field(field));
      has_gaps = has_gaps || (lua_isnil(lua, -1) && may_be_nil(*field.type));
      lua_rawset(lua, -3);
    }
    if (has_gaps) return mark_gaps(lua, type.fields.size());
    Context::of(lua).value_metatables.push(lua);
    push_field(lua, -1, type.name);
    lua_setmetatable(lua, -3);
    lua_pop(lua, 1);
  }

  void variant(Live whole) const {
    const TypeInfo& type = whole.type();
    const std::size_t held = type.operations.index(type, whole.record());
    if (held >= type.fields.size()) fail({"this variant has no value"});
    lua_createtable(lua, 0, 1);
    push_text(lua, type.fields[held].name);
    push(whole.child(held));
    set_pair();
  }

  void keyed(Live whole) const {
    const TypeInfo& type = whole.type();
    const auto elements = whole.elements();
    lua_newtable(lua);
    for (std::size_t first = 0, end = 1; first < elements.size(); first = end++) {
      const auto key_at = [&](std::size_t at) { return value::key_of(type, elements[at]); };
      const auto group_at = [&](std::size_t at) {
        return find_element(whole, key_at(at)).record();
      };
      while (!has_unique_keys(type.form) && end < elements.size() &&
             group_at(end) == group_at(first))
        ++end;
      key(key_at(first));
      if (type.form == Form::set) lua_pushboolean(lua, 1);
      if (type.form == Form::multiset) lua_pushinteger(lua, static_cast<lua_Integer>(end - first));
      if (type.form == Form::map) push(elements[first].child(1));
      if (type.form == Form::multimap) {
        sequence(mapped_type(type), end - first,
                 [&](std::size_t at) { return elements[first + at].child(1); });
      }
      set_pair();
    }
  }

  void key(Live value) const {
    push(value);
    if (lua_type(lua, -1) == LUA_TNUMBER && std::isnan(lua_tonumber(lua, -1)))
      fail({"NaN cannot be a key in Lua"});
    if (!lua_isnil(lua, -1)) return;
    if (!may_be_nil(value.type())) fail({"a ", value.type().name, " cannot be a key in Lua"});
    lua_pop(lua, 1);
    lua_pushlightuserdata(lua, std::bit_cast<void*>(Entity{}.bits()));
  }

  // Pops a key and its value into the table below them.
  void set_pair() const {
    if (!lua_isnil(lua, -1)) return lua_rawset(lua, -3);
    lua_pop(lua, 1);
    note_nil_key(lua);
  }

  void list(Live whole) const {
    if (value::places_by_key(whole.type())) return keyed(whole);
    const auto elements = whole.elements();
    sequence(*elements.type, elements.size(), [&](std::size_t at) { return elements[at]; });
  }

  template <class At>
  void sequence(const TypeInfo& element, std::size_t count, At element_at) const {
    lua_createtable(lua, static_cast<int>(count), 0);
    bool has_gaps = false;
    for (std::size_t at = 0; at < count; ++at) {
      push(element_at(at));
      has_gaps = has_gaps || (lua_isnil(lua, -1) && may_be_nil(element));
      lua_rawseti(lua, -2, static_cast<lua_Integer>(at) + 1);
    }
    if (has_gaps) mark_gaps(lua, count);
  }

  void string(Live value) const { push_text(lua, *value.text()); }

  void optional(Live whole) const {
    const Live held = whole.child(0);
    if (!held) return lua_pushnil(lua);
    const int deeper = pointers + (is_owning_pointer(whole.type().form) ? 1 : 0);
    if (deeper > deepest_nesting) {
      fail({"this ", short_name(held.type().name), " cannot be copied: its pointers form a cycle, ",
            "or a chain of over ", std::to_string(deepest_nesting)});
    }
    if (whole.type().form == Form::alternative && is_unseen(held.type()))
      return lua_pushboolean(lua, 1);
    Pusher{lua, deeper}.push(held);
  }

  void opaque(Live value) const {
    if (value.type().proxy != nullptr) return push(value::Proxy(value).value());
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
    const TypeInfo& type = target.type();
    if (is_variant(type)) return variant(target);
    if (!lua_istable(lua, index)) return false;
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
      if (field->type->proxy == nullptr) assign_top(target.field(*field), field->name);
    }
    for (const FieldInfo& field : type.fields) {
      // Setters run in the order of their fields. A copy also has the properties that have none.
      const bool has_proxy = field.type->proxy != nullptr;
      if (has_proxy ? field.type->operations.set == nullptr : !may_be_nil(*field.type)) continue;
      push_given(lua, index, type, field);
      if (lua_isnil(lua, -1) ? may_be_nil(*field.type) && parts_with_gaps(lua, index) != 0
                             : has_proxy)
        assign_top(target.field(field), field.name);
      lua_pop(lua, 1);
    }
    return true;
  }

  // "Idle", or { GoTo = { speed = 2 } }
  [[nodiscard]] bool variant(Live target) const {
    const auto choose = [&](int name, int held) {
      const FieldInfo* field = field_at(lua, name, target.type());
      if (field == nullptr) fail_no_field(target.type(), require_text(lua, name, "its name"));
      const Live alternative = target.field(*field);
      held != 0 ? assign_alternative(lua, held, alternative, {field->name, &path})
                : renew(alternative, 1);
    };
    if (lua_type(lua, index) == LUA_TSTRING) return choose(index, 0), true;
    if (!lua_istable(lua, index)) return false;
    int count = 0;
    for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) ++count;
    if (count > 1) fail({path.text(), " can hold only one alternative, and the table has several"});
    if (count == 0) {
      for_each_nil_key(lua, index, [&] { choose(-2, -1), ++count; });
      return count != 0;
    }
    lua_pushnil(lua);
    lua_next(lua, index);
    choose(-2, -1);
    lua_pop(lua, 2);
    return true;
  }

  [[nodiscard]] bool keyed(Live target) const {
    if (!lua_istable(lua, index)) return false;
    require_fillable(target.type());
    renew(target, 0);
    for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) add_pair(target);
    if (target.type().form == Form::map) for_each_nil_key(lua, index, [&] { add_pair(target); });
    return true;
  }

  [[nodiscard]] bool list(Live target) const {
    if (value::places_by_key(target.type())) return keyed(target);
    if (!lua_istable(lua, index) || !named_keys(lua, index).empty()) return false;
    const auto count =
        std::max(static_cast<std::size_t>(lua_rawlen(lua, index)),
                 may_be_nil(*target.type().element) ? parts_with_gaps(lua, index) : 0);
    if (count > value::room_in(target.type())) return false;
    if (target.kind() == Kind::vector) renew(target, count);
    const auto elements = target.elements();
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

  [[nodiscard]] bool opaque(Live target) const {
    const TypeInfo& type = target.type();
    if (type.proxy == nullptr) return false;
    const value::Proxy proxy(target);
    assign(lua, index, *type.proxy, proxy.value().object(), path);
    store_proxy(proxy, path);
    if (type.operations.bind != nullptr)
      type.operations.bind(type, target.object(), &detail::core_of(Context::of(lua).world));
    return true;
  }

 private:
  // Whether the pair on top of the stack is an item of a list, as in { "a", "b" }.
  [[nodiscard]] bool is_listed(const TypeInfo& set) const {
    if (lua_isinteger(lua, -2) == 0) return false;
    if (lua_isboolean(lua, -1)) return key_type(set).kind == Kind::boolean;
    return set.form == Form::set || lua_type(lua, -1) != LUA_TNUMBER;
  }

  // The key and the value on top of the stack.
  void add_pair(Live target) const {
    const TypeInfo& type = target.type();
    const bool listed = !is_map(type.form) && is_listed(type);
    const Object made = read_key(lua, listed ? -1 : -2, type);
    const Live key{made.type(), made.get()};
    const std::string name = describe_value(lua, -2);
    const Path inner{name, &path, true};
    if (!is_map(type.form)) {
      for (std::size_t left = listed ? 1 : read_count(lua, -1, type, inner); left != 0; --left)
        insert(target, loose_element(type, key));
      return;
    }
    // Which of 1 and "1" came last would depend on the order of Lua's table.
    if (find_element(target, key)) fail({path.text(), " is given the key ", name, " twice"});
    if (type.form == Form::multimap) {
      const Object group{Context::of(lua).keys->group_type(type)};
      assign(lua, -1, group.type(), group.get(), inner);
      return write_group(target, key, {group.type(), group.get()});
    }
    const reflect::ScratchObject entry = loose_element(type, key);
    assign(lua, -1, mapped_type(type), Live(entry.type(), entry.get()).child(1).object(), inner);
    insert(target, entry);
  }

  void assign_top(Live part, std::string_view name) const {
    assign(lua, -1, part.type(), part.object(), {name, &path});
  }
  void renew(Live list, std::size_t count) const {
    if (!list.renew(count)) fail({path.text(), " cannot be resized"});
  }
};

// For what C++ cannot copy as a whole.
void copy_parts(Live target, Live source, int depth = 0) {
  const TypeInfo& type = target.type();
  if (type.operations.copy != nullptr && type.operations.move != nullptr)
    return Object{type, source.record()}.move_to(target.object());
  if (is_unseen(type) && !type.empty)
    fail({"a script cannot copy or swap a ", type.name, ", which can be neither seen nor copied"});
  if (depth > 2 * deepest_nesting)
    fail({"this ", short_name(type.name), " is nested too deep to be copied"});
  const auto copy_part = [&](Live to, Live from) { copy_parts(to, from, depth + 1); };
  if (type.proxy != nullptr) {
    if (type.operations.set == nullptr) return;
    const value::Proxy proxy(target);
    copy_part(proxy.value(), value::Proxy(source).value());
    return store_proxy(proxy, {type.name});
  }
  for (const FieldInfo& field : type.fields) {
    if (!is_variant(type) || source.field(field).length() != 0)
      copy_part(target.field(field), source.field(field));
  }
  if (!has_elements(type.kind)) return;
  const auto elements = source.elements();
  if (value::places_by_key(type)) {
    return or_fail(value::fill(target, elements.size(), [&](std::size_t at, Live element) {
      copy_part(element, elements[at]);
      return Status{};
    }));
  }
  or_fail(value::set_length(target, elements.size()));
  const auto places = target.elements();
  for (std::size_t at = 0; at < elements.size(); ++at) copy_part(places[at], elements[at]);
}

// Makes a shared pointer lead to the very object that `source` means, if one such does already.
bool share(lua_State* lua, const Reference& source, const TypeInfo& type, void* target) {
  if (type.form != Form::shared) return false;
  const Resolved found{Context::of(lua), source, Access::read};
  const Live pointer = found.shared_by();
  if (!pointer || &pointer.type() != &type) return false;
  Object{type, pointer.record()}.move_to(target);
  return true;
}

void copy_lua_value(lua_State* lua, int index, Copying copying, int depth) {
  if (const Reference* reference = to_reference(lua, index)) {
    Context& context = Context::of(lua);
    if (copying == Copying::kept_references && can_be_copied(*reference->type))
      return context.moves->push_detached(lua, *reference);
    return push_copy(lua, *reference->type, Resolved{context, *reference, Access::read}.object());
  }
  if (!lua_istable(lua, index)) return lua_pushvalue(lua, index);
  if (depth == deepest_nesting) fail({"a table that contains itself cannot be copied"});
  require_stack(lua, LUA_MINSTACK);
  index = lua_absindex(lua, index);
  lua_newtable(lua);
  for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
    lua_pushvalue(lua, -2);
    copy_lua_value(lua, -2, copying, depth + 1);
    lua_rawset(lua, -5);
  }
  if (lua_getmetatable(lua, index) != 0) lua_setmetatable(lua, -2);
}

}  // namespace

Object::Object(const TypeInfo& type, const void* original)
    : ScratchObject(type, [&](void* raw) {
        if (original != nullptr && type.operations.copy != nullptr)
          return type.operations.copy(type, raw, original);
        if (type.operations.construct != nullptr) return type.operations.construct(type, raw);
        if (!type.empty)
          fail({"a script cannot make a ", type.name, ": it has no default constructor"});
      }) {
  if (original != nullptr && type.operations.copy == nullptr)
    copy_parts({type, get()}, {type, original});
}

void Object::move_to(void* target) const { move_over(type(), target, get()); }

void move_over(const TypeInfo& type, void* target, void* source) {
  if (type.operations.move == nullptr) fail({"a ", type.name, " cannot be replaced"});
  detail::destroy_values(type, target);
  type.operations.move(type, target, source);
}

std::string Path::text() const {
  if (outer == nullptr) return std::string{short_name(name)};
  const bool is_position = is_key || text::is_digit(name.front());
  return outer->text() + (is_position ? join({"[", name, "]"}) : join({".", name}));
}

bool may_be_nil(const TypeInfo& type) {
  if (type.proxy != nullptr) return may_be_nil(*type.proxy);
  return type.kind == Kind::entity || type.kind == Kind::optional;
}

const FieldInfo* field_at(lua_State* lua, int index, const TypeInfo& type) {
  const int sort = lua_type(lua, index);
  if (sort == LUA_TSTRING) {
    std::size_t size = 0;
    const char* name = lua_tolstring(lua, index, &size);
    // Most fields differ in their first letter, which saves a call for each.
    return first_where(type.fields, [&](const FieldInfo& field) {
      return field.name.starts_with(*name) && field.name == std::string_view(name, size);
    });
  }
  if (sort == LUA_TNUMBER && is_tuple(type)) {
    const auto place = static_cast<std::size_t>(lua_tointeger(lua, index)) - 1;
    return place < type.fields.size() ? &type.fields[place] : nullptr;
  }
  return value::find_named(type.fields, require_text(lua, index, "a field's name"));
}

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

void fail_no_field(const TypeInfo& type, std::string_view name) {
  const std::vector<std::string> names = value::names_of(type.fields);
  std::string advice = text::suggestion(name, names);
  if (advice.empty() && !names.empty()) advice = "; it has " + text::join(names, ", ");
  if (is_variant(type)) fail({"the variant has no alternative ", name, advice});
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

void push_copy_of(lua_State* lua, int index, Copying copying) {
  copy_lua_value(lua, index, copying, 0);
}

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

void push_given(lua_State* lua, int table, const TypeInfo& type, const FieldInfo& field) {
  if (push_field(lua, table, field.name) != LUA_TNIL) return;
  lua_pop(lua, 1);
  lua_rawgeti(lua, table, &field - type.fields.data() + 1);
}

void assign(lua_State* lua, int index, const TypeInfo& type, void* target, const Path& path) {
  if (is_plain_scalar(type.kind) && store_scalar(lua, index, type.kind, target)) return;
  int depth = 0;
  for (const Path* step = &path; step != nullptr; step = step->outer) ++depth;
  if (depth > deepest_nesting) fail({"a table that contains itself cannot be stored"});
  require_stack(lua, LUA_MINSTACK);
  index = lua_absindex(lua, index);
  const Reference* source = to_reference(lua, index);
  const bool copies = type.operations.copy != nullptr && type.operations.move != nullptr;
  if (source != nullptr && source->type == &type && can_be_copied(type)) {
    // It may have members that no table would show.
    const Object copy{type, Resolved{Context::of(lua), *source, Access::read}.object()};
    copies ? copy.move_to(target) : copy_parts({type, target}, {type, copy.get()});
  } else if (source != nullptr && !copies && type.kind == Kind::optional &&
             source->type == type.element && can_be_copied(*type.element)) {
    const Object copy{*type.element, Resolved{Context::of(lua), *source, Access::read}.object()};
    const Live holder{type, target};
    or_fail(value::set_length(holder, 1));
    copy_parts(holder.child(0), {copy.type(), copy.get()});
  } else if (source != nullptr && share(lua, *source, type, target)) {
    return;
  } else if (source != nullptr && !(copies && type.kind == Kind::optional)) {
    push_copy_of(lua, index);
    assign(lua, -1, type, target, path);
    lua_pop(lua, 1);
  } else if (const Assigner assigner{lua, index, path};
             !visit_kind(type.kind, assigner, Live(type, target))) {
    fail_to_store(lua, index, type, path);
  }
}

void assign_alternative(lua_State* lua, int index, Live alternative, const Path& path) {
  const TypeInfo& type = *alternative.type().element;
  const bool is_default = lua_isboolean(lua, index) && lua_toboolean(lua, index) != 0 &&
                          (type.kind == Kind::structure || is_unseen(type));
  // That is all that a copy says of it.
  if (is_default && is_unseen(type) && alternative.length() != 0) return;
  if (!alternative.resize(1))
    fail({"a script cannot make a ", type.name, ": it has no default constructor"});
  if (is_default || (is_unseen(type) && type.empty && lua_istable(lua, index))) return;
  assign(lua, index, type, alternative.child(0).object(), path);
}

void store_proxy(const value::Proxy& proxy, const Path& path) {
  if (const Status stored = proxy.store(); !stored)
    fail({path.text(), " cannot be set: ", stored.error().message});
}

void push_key(lua_State* lua, Live key) { Pusher{lua}.key(key); }

Object read_key(lua_State* lua, int index, const TypeInfo& container) {
  if (lua_isnil(lua, index)) fail({"a key cannot be nil"});
  if (lua_type(lua, index) == LUA_TNUMBER && std::isnan(lua_tonumber(lua, index)))
    fail({"a key cannot be NaN"});
  Object key{key_type(container)};
  if (!lua_islightuserdata(lua, index) || to_entity(lua, index) || !may_be_nil(key.type()))
    assign(lua, index, key.type(), key.get(), {"the key"});
  return key;
}

std::size_t read_count(lua_State* lua, int index, const TypeInfo& set, const Path& path) {
  if (lua_isnil(lua, index) || lua_isboolean(lua, index))
    return lua_toboolean(lua, index) != 0 ? 1 : 0;
  if (set.form == Form::set)
    fail({path.text(), " must be true, false or nil, not ", describe_value(lua, index)});
  return or_fail(
      value::length_for(set, std::uint64_t{read<std::uint32_t>(lua, index, path.text())}));
}

std::vector<std::string> read_option_names(lua_State* lua, int table, std::string_view key) {
  if (!lua_istable(lua, table)) return {};
  push_field(lua, table, key);
  std::vector<std::string> names = read_names(lua, -1, join({"each name in ", key}));
  lua_pop(lua, 1);
  return names;
}

}  // namespace vitrine::script
