#include "engine/script/references.hpp"

#include "engine/script/globals.hpp"
#include "engine/script/keys.hpp"
#include "engine/script/moves.hpp"
#include "engine/script/objects.hpp"
#include "engine/script/resolved.hpp"
#include "engine/script/values.hpp"
#include "game/reflect/composite_operations.hpp"

#include <algorithm>
#include <new>
#include <utility>

namespace vitrine::script {
namespace {

using value::Live;

Reference& new_reference(lua_State* lua, const Reference& like, std::uint32_t steps) {
  void* memory = lua_newuserdatauv(lua, sizeof(Reference) + steps * sizeof(Reference::Step), 0);
  Reference& reference = *new (memory) Reference{like};
  reference.steps = steps;
  std::ranges::uninitialized_copy(
      steps_of(like), std::span{reinterpret_cast<Reference::Step*>(&reference + 1), steps});
  const Context& context = Context::of(lua);
  context.moves->mark(reference);
  context.reference_metatable.push(lua);
  lua_setmetatable(lua, -2);
  return reference;
}

// The reference is on top of the stack.
void watch_if_in_object(lua_State* lua, Reference& reference) {
  if (!leads_to_object(reference, 0)) return;
  reference.is_in_object = 1;
  Context::of(lua).moves->watch(lua);
}

// A reference that is not yet a userdata.
struct Part {
  const TypeInfo* type;
  void* value;
  std::size_t offset;
  std::optional<Reference::Step> step = {};
};

const Reference& push_way_to(lua_State* lua, const Reference& whole, const Part& part) {
  Reference& reference = new_reference(lua, whole, whole.steps + (part.step ? 1 : 0));
  if (part.step) new (&steps_of(reference).back()) Reference::Step{*part.step};
  reference.type = part.type;
  reference.offset = part.offset;
  if (whole.type->read_only) reference.read_only = 1;
  watch_if_in_object(lua, reference);
  return reference;
}

// Another way may lead to the same shared pointer, and replace its object unnoticed. But a property
// may make a new object each time.
Part inside(const Reference& wrapper, Live held) {
  const auto is_proxy = [](const Reference::Step& step) {
    return step.container->proxy != nullptr;
  };
  const bool has_identity =
      wrapper.type->form == Form::shared && std::ranges::none_of(steps_of(wrapper), is_proxy);
  const std::size_t index = has_identity ? reinterpret_cast<std::uintptr_t>(held.record()) : 0;
  return {&held.type(), held.object(), 0, Reference::Step{wrapper.offset, wrapper.type, index}};
}

void push_part(lua_State* lua, const Reference& whole, const Part& part) {
  const TypeInfo& type = *part.type;
  if (has_parts(type.kind)) return static_cast<void>(push_way_to(lua, whole, part));
  const Live value{type, part.value};
  if (!wraps_parts(type) || (type.proxy == nullptr && value.length() == 0))
    return push_copy(lua, type, part.value);
  require_stack(lua, LUA_MINSTACK);
  const Reference& wrapper = push_way_to(lua, whole, part);
  push_part(lua, wrapper,
            inside(wrapper, type.proxy != nullptr ? value::Proxy(value).value() : value.child(0)));
  lua_remove(lua, -2);
}

// Scripts cannot get at the metatable, so the first argument is always a reference.
const Reference& own_reference(lua_State* lua) {
  return *static_cast<const Reference*>(lua_touserdata(lua, 1));
}

std::size_t element_count(const TypeInfo& type, const void* value) {
  if (is_tuple(type)) return type.fields.size();
  if (type.kind == Kind::structure) fail({short_name(type.name), " is no list"});
  return value::Live(type, value).length();
}

std::size_t read_position(lua_State* lua) {
  return static_cast<std::size_t>(read<std::int64_t>(lua, 2, "a place in a list")) - 1;
}

Part field_of(const Reference& whole, void* value, const FieldInfo& field) {
  return {field.type, reflect::byte_at(value, field.offset), whole.offset + field.offset};
}

Part element_of(const Reference& list, void* value, std::size_t at) {
  const TypeInfo& type = *list.type;
  void* const element = value::Live(type, value).elements()[at].object();
  if (type.kind == Kind::array)
    return {type.element, element, list.offset + at * type.element->size};
  return {type.element, element, 0, Reference::Step{list.offset, &type, at}};
}

// The value of a map's entry.
Part value_of(Keys& keys, const Reference& map, Live entry) {
  const Live held = entry.child(1);
  return {&held.type(), held.object(), 0,
          Reference::Step{map.offset, map.type, keys.number_of(entry.child(0))}};
}

Spot spot_of(const Reference& whole, const Part& part) {
  Spot spot{whole};
  if (part.step) spot.steps.push_back(*part.step);
  spot.way.type = part.type;
  spot.way.offset = part.offset;
  return spot;
}

// Built aside, so that a failure changes nothing and the value may refer to what it replaces.
// `change` writes the value at index 3 into an object of the part's type.
template <class Change>
void replace_by(lua_State* lua, const Reference& whole, const Part& part, Replaced replaced,
                Change change) {
  const TypeInfo& type = *part.type;
  Moves& moves = *Context::of(lua).moves;
  const Spot spot = spot_of(whole, part);
  const Reference* source = moves.take_source(lua, spot);
  if (type.operations.copy == nullptr || type.operations.move == nullptr) {
    // It is changed in place, to keep what no copy has. So it is the new value that is set aside.
    push_copy_of(lua, 3, Copying::kept_references);
    lua_replace(lua, 3);
    if (type.operations.construct != nullptr) change(Object{type}.get());
    moves.before_replacing(lua, spot, part.value, source, replaced);
    return change(part.value);
  }
  const Object aside{type, part.value};
  change(aside.get());
  moves.before_replacing(lua, spot, part.value, source, replaced);
  aside.move_to(part.value);
}

void replace_value(lua_State* lua, const Reference& whole, const Part& part, const Path& path) {
  const TypeInfo& type = *part.type;
  if (is_plain_scalar(type.kind) || (type.proxy != nullptr && !wraps_parts(type)))
    return assign(lua, 3, type, part.value, path);
  if (type.proxy == nullptr) {
    return replace_by(lua, whole, part, Replaced::named_parts,
                      [&](void* target) { assign(lua, 3, type, target, path); });
  }
  require_stack(lua, LUA_MINSTACK);
  const Reference& wrapper = push_way_to(lua, whole, part);
  const value::Proxy proxy({type, part.value});
  replace_value(lua, wrapper, inside(wrapper, proxy.value()), path);
  store_proxy(proxy, path);
}

// An alternative is no object of its own, so the whole variant is replaced.
void write_alternative(lua_State* lua, const Reference& variant, void* value,
                       const FieldInfo& field) {
  const TypeInfo& type = *variant.type;
  if (lua_isnil(lua, 3) && !may_be_nil(*field.type->element)) {
    if (Live(type, value).field(field).length() == 0) return;
    fail({"a variant always has a value; rather than clear ", field.name, ", set another"});
  }
  const Path path{field.name};
  replace_by(
      lua, variant, {&type, value, variant.offset}, Replaced::alternative,
      [&](void* target) { assign_alternative(lua, 3, Live(type, target).field(field), path); });
}

// A set gives true for what it has, a multiset how many, and a multimap a list.
int read_by_key(Context& context, lua_State* lua, const Reference& whole, Live container) {
  if (lua_isnil(lua, 2)) return 0;
  const TypeInfo& type = container.type();
  const Object made = read_key(lua, 2, type);
  const Live key{made.type(), made.get()};
  const Live element = find_element(container, key);
  if (type.form == Form::multimap) {
    const std::size_t number = context.keys->number_of(key);
    push_way_to(lua, whole,
                {&context.keys->group_type(type), nullptr, 0,
                 Reference::Step{whole.offset, &type, number}});
    return 1;
  }
  if (!element) return 0;
  if (type.form == Form::set) return push(lua, true);
  if (type.form == Form::multiset) return push(lua, value::find_elements(container, key).size());
  push_part(lua, whole, value_of(*context.keys, whole, element));
  return 1;
}

void before_erasing(Context& context, lua_State* lua, const Reference& map, const Part& value) {
  const Spot spot = spot_of(map, value);
  context.moves->before_replacing(lua, spot, value.value, nullptr);
  context.moves->before_removing(spot, value.value);
}

void write_by_key(Context& context, lua_State* lua, const Reference& whole, Live container) {
  const TypeInfo& type = container.type();
  const Object made = read_key(lua, 2, type);
  const Live key{made.type(), made.get()};
  const std::string name = describe_value(lua, 2);
  const Path outer{"the value"};
  const Path path{name, &outer, true};
  if (!is_map(type.form)) {
    const std::size_t count = read_count(lua, 3, type, path);
    erase_all(container, key);
    for (std::size_t at = 0; at < count; ++at) insert(container, loose_element(type, key));
    return;
  }
  if (type.form == Form::multimap) {
    const Object list{context.keys->group_type(type)};
    const Live group{list.type(), list.get()};
    const std::size_t number = context.keys->number_of(key);
    const Part part{&list.type(), list.get(), 0, Reference::Step{whole.offset, &type, number}};
    const bool can_be_read = mapped_type(type).operations.copy != nullptr;
    if (can_be_read) context.keys->read_in_order(container, key, number, group);
    if (lua_isnil(lua, 3)) {
      if (group.length() != 0) before_erasing(context, lua, whole, part);
      return erase_all(container, key);
    }
    replace_value(lua, whole, part, path);
    return context.keys->write_in_order(container, key, number, group);
  }
  const Live entry = find_element(container, key);
  if (entry) {
    const Part part = value_of(*context.keys, whole, entry);
    if (!lua_isnil(lua, 3)) return replace_value(lua, whole, part, path);
    require_fillable(type);
    before_erasing(context, lua, whole, part);
    erase_all(container, key);
  } else if (!lua_isnil(lua, 3)) {
    const reflect::ScratchObject added = loose_element(type, key);
    const Part part = value_of(*context.keys, whole, {added.type(), added.get()});
    context.moves->take_source(lua, spot_of(whole, part));
    assign(lua, 3, *part.type, part.value, path);
    insert(container, added);
  }
}

int read_part(Context& context, lua_State* lua) {
  const Reference& whole = own_reference(lua);
  const TypeInfo& type = *whole.type;
  const Resolved found{context, whole, Access::read};
  void* value = found.object();
  if (type.kind != Kind::structure) {
    if (value::places_by_key(type)) return read_by_key(context, lua, whole, {type, value});
    const std::size_t at = read_position(lua);
    if (at >= element_count(type, value)) return 0;
    push_part(lua, whole, element_of(whole, value, at));
    return 1;
  }
  if (const FieldInfo* field = field_at(lua, 2, type)) {
    const Part part = field_of(whole, value, *field);
    if (is_plain_scalar(part.type->kind)) {
      push_scalar(lua, part.type->kind, part.value);
    } else {
      push_part(lua, whole, part);
    }
    return 1;
  }
  if (lua_type(lua, 2) == LUA_TNUMBER && is_tuple(type)) return 0;
  const std::string_view name = require_text(lua, 2, "a field's name");
  context.value_metatables.push(lua);
  if (push_field(lua, -1, type.name) != LUA_TTABLE || push_field(lua, -1, name) != LUA_TFUNCTION)
    fail_no_field(type, name);
  return 1;
}

// As with a table, setting the place after the last adds an element, and nil in the last drops it.
void write_element(lua_State* lua, const Reference& list, void* value) {
  const TypeInfo& type = *list.type;
  const std::size_t count = element_count(type, value);
  const std::size_t at = read_position(lua);
  const bool resizable = type.operations.resize != nullptr;
  if (resizable && lua_isnil(lua, 3) && (at + 1 == count || at == count)) {
    if (at >= count) return;  // An empty one pops place 0.
    const Part last = element_of(list, value, at);
    Context::of(lua).moves->before_removing(spot_of(list, last), last.value);
    return type.operations.resize(type, value, at);
  }
  if (at < count) return replace_value(lua, list, element_of(list, value, at), {"the element"});
  if (at != count || !resizable)
    fail({"the list has ", std::to_string(count), " elements, so it has no place ",
          std::to_string(static_cast<std::int64_t>(at + 1))});
  append_element(lua, list, value);
}

void write_field(lua_State* lua, const Reference& whole, void* value) {
  const TypeInfo& type = *whole.type;
  const FieldInfo* field = field_at(lua, 2, type);
  if (field == nullptr && lua_type(lua, 2) == LUA_TNUMBER && is_tuple(type))
    fail({"the tuple has only ", std::to_string(type.fields.size()), " items"});
  if (field == nullptr) fail_no_field(type, require_text(lua, 2, "a field's name"));
  if (is_variant(type)) return write_alternative(lua, whole, value, *field);
  const Part part = field_of(whole, value, *field);
  if (is_plain_scalar(part.type->kind) && store_scalar(lua, 3, part.type->kind, part.value)) return;
  const Path outer{type.name};
  replace_value(lua, whole, part, {field->name, &outer});
}

void write_part(Context& context, lua_State* lua) {
  const Reference& whole = own_reference(lua);
  const Resolved found{context, whole, Access::write};
  if (whole.type->kind == Kind::structure) {
    write_field(lua, whole, found.object());
  } else if (value::places_by_key(*whole.type)) {
    write_by_key(context, lua, whole, {*whole.type, found.object()});
  } else {
    write_element(lua, whole, found.object());
  }
  found.store();
}

int count_elements(Context& context, lua_State* lua) {
  const Reference& list = own_reference(lua);
  return push(lua, element_count(*list.type, Resolved{context, list, Access::read}.object()));
}

// keys(reference) lists what it can be indexed with, in the order of `pairs`.
int list_keys(Context& context, lua_State* lua) {
  const Reference* whole = to_reference(lua, 1);
  if (whole == nullptr) fail({"expected a reference"});
  const TypeInfo& type = *whole->type;
  const Resolved found{context, *whole, Access::read};
  const Live value{type, found.object()};
  lua_newtable(lua);
  lua_Integer count = 0;
  if (type.kind == Kind::structure) {
    std::vector<std::string> names = value::names_of(type.fields);
    std::ranges::sort(names);
    if (!is_tuple(type)) return push(lua, names);
  }
  const void* last = nullptr;
  value.for_each_child([&](Live element) {
    if (!value::places_by_key(type)) {
      lua_pushinteger(lua, count + 1);
    } else {
      const Live key = value::key_of(type, element);
      const void* group = has_unique_keys(type.form) ? nullptr : find_element(value, key).record();
      if (group != nullptr && std::exchange(last, group) == group) return;
      push_key(lua, key);
    }
    lua_rawseti(lua, -2, ++count);
  });
  return 1;
}

// same_shared(a, b) is nil unless both are the objects of shared pointers.
int compare_shared(Context& context, lua_State* lua) {
  const Reference* first = to_reference(lua, 1);
  const Reference* second = to_reference(lua, 2);
  if (first == nullptr || second == nullptr || first->is_in_object == 0) return 0;
  const Resolved a{context, *first, Access::read};
  const Resolved b{context, *second, Access::read};
  return a.shared_by() && b.shared_by() ? push(lua, a.object() == b.object()) : 0;
}

}  // namespace

void open_references(Context& context) {
  lua_State* lua = context.main();
  lua_newtable(lua);
  add_functions(lua, {{"__index", native<read_part>},
                      {"__newindex", native<write_part>},
                      {"__len", native<count_elements>}});
  lua_pushboolean(lua, 0);
  set_field(lua, -2, "__metatable");
  context.reference_metatable = {lua, -1};
  set_field(lua, -2, "Reference");
  add_functions(lua, {{"keys", native<list_keys>}, {"same_shared", native<compare_shared>}});
}

void push_reference(lua_State* lua, const Reference& whole) {
  // A component may be a bare number or string, which has nothing to refer into.
  if (has_parts(whole.type->kind)) {
    watch_if_in_object(lua, new_reference(lua, whole, 0));
  } else {
    push_part(lua, whole,
              {whole.type, Resolved{Context::of(lua), whole, Access::read}.object(), 0});
  }
}

Reference& push_duplicate(lua_State* lua, const Reference& original) {
  return new_reference(lua, original, original.steps);
}

void append_element(lua_State* lua, const Reference& list, void* value) {
  const TypeInfo& type = *list.type;
  const std::size_t count = element_count(type, value);
  if (count >= value::room_in(type))
    fail({"the list has room for only ", std::to_string(count), " elements"});
  const Object added{*type.element};
  assign(lua, -1, *type.element, added.get(), {"the element"});
  type.operations.resize(type, value, count + 1);
  added.move_to(element_of(list, value, count).value);
}

// Scripts can make no other userdata.
const Reference* to_reference(lua_State* lua, int index) {
  if (lua_type(lua, index) != LUA_TUSERDATA) return nullptr;
  return static_cast<const Reference*>(lua_touserdata(lua, index));
}

void require_alive(Context& context, Entity entity) {
  if (context.world.alive(entity)) return;
  if (!entity) fail({"no_entity is no entity"});
  fail({"entity ", to_string(entity),
        context.world.exists(entity)
            ? " is not alive until this system or observer ends; give its values to spawn"
            : " has been destroyed"});
}

}  // namespace vitrine::script
