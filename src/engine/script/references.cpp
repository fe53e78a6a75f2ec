#include "engine/script/references.hpp"

#include "engine/script/globals.hpp"
#include "engine/script/moves.hpp"
#include "engine/script/values.hpp"
#include "game/reflect/composite_operations.hpp"

#include <algorithm>
#include <new>
#include <utility>

namespace vitrine::script {
namespace {

bool has_parts(Kind kind) { return kind == Kind::structure || is_list(kind); }

Reference& new_reference(lua_State* lua, const Reference& like, std::uint32_t steps) {
  void* memory = lua_newuserdatauv(lua, sizeof(Reference) + steps * sizeof(Reference::Step), 0);
  Reference& reference = *new (memory) Reference{like};
  reference.steps = steps;
  std::ranges::uninitialized_copy(
      steps_of(like), std::span{reinterpret_cast<Reference::Step*>(&reference + 1), steps});
  const Context& context = Context::of(lua);
  if (reference.detached == 0) context.moves->mark(reference);
  context.reference_metatable.push(lua);
  lua_setmetatable(lua, -2);
  return reference;
}

void* find_whole(World& world, const Reference& reference, Access access) {
  try {
    if (reference.target)
      return world.relation(reference.entity, reference.component, reference.target);
    if (access == Access::write) return world.try_get(reference.entity, reference.component);
    return const_cast<void*>(std::as_const(world).try_get(reference.entity, reference.component));
  } catch (const Failure&) {
    fail({"this reference is from before its component's fields were changed; get it anew"});
  }
}

void* require_whole(Context& context, const Reference& reference, Access access) {
  context.touch(reference.entity);
  if (void* value = find_whole(context.world, reference, access)) return value;
  const std::string_view name = short_name(context.world.info(reference.component).name);
  if (!reference.entity) fail({"the resource ", name, " has been removed"});
  require_alive(context, reference.entity);
  fail({"entity ", to_string(reference.entity), " no longer has this ", name});
}

// A reference that is not yet a userdata.
struct Part {
  const TypeInfo* type;
  void* value;
  std::size_t offset;
  std::optional<Reference::Step> step = {};
};

void push_part(lua_State* lua, const Reference& whole, Part part) {
  const Kind kind = part.type->kind;
  const bool present = kind == Kind::optional && value::Live(*part.type, part.value).length() != 0;
  const Kind inner = present ? part.type->element->kind : kind;
  if (!has_parts(inner)) return push_copy(lua, *part.type, part.value);
  Reference& reference =
      new_reference(lua, whole, whole.steps + (part.step ? 1 : 0) + (present ? 1 : 0));
  auto* step = reinterpret_cast<Reference::Step*>(&reference + 1) + whole.steps;
  if (part.step) new (step++) Reference::Step{*part.step};
  if (present) new (step) Reference::Step{part.offset, part.type, 0};
  reference.type = present ? part.type->element : part.type;
  reference.offset = present ? 0 : part.offset;
}

// Scripts cannot get at the metatable, so the first argument is always a reference.
const Reference& own_reference(lua_State* lua) {
  return *static_cast<const Reference*>(lua_touserdata(lua, 1));
}

std::size_t element_count(const TypeInfo& type, const void* value) {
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

Spot spot_of(const Reference& whole, const Part& part) {
  Spot spot{whole};
  if (part.step) spot.steps.push_back(*part.step);
  spot.way.type = part.type;
  spot.way.offset = part.offset;
  return spot;
}

// Built aside, so that a failure changes nothing and the value may refer to what it replaces.
void replace_value(lua_State* lua, const Reference& whole, const Part& part, const Path& path) {
  const TypeInfo& type = *part.type;
  if (is_plain_scalar(type.kind) || type.operations.copy == nullptr)
    return assign(lua, 3, type, part.value, path);
  Moves& moves = *Context::of(lua).moves;
  const Spot spot = spot_of(whole, part);
  const Reference* source = to_reference(lua, 3);
  const void* earlier = moves.swapped_out(source, spot);
  const Object aside{type, earlier != nullptr ? earlier : part.value};
  if (earlier == nullptr) assign(lua, 3, type, aside.get(), path);
  moves.before_replacing(lua, spot, part.value, source);
  aside.move_to(part.value);
}

int read_part(Context& context, lua_State* lua) {
  const Reference& whole = own_reference(lua);
  const TypeInfo& type = *whole.type;
  void* value = resolve(context, whole, Access::read);
  if (type.kind != Kind::structure) {
    const std::size_t at = read_position(lua);
    if (at >= element_count(type, value)) return 0;
    push_part(lua, whole, element_of(whole, value, at));
    return 1;
  }
  const std::string_view name = require_text(lua, 2, "a field's name");
  if (const FieldInfo* field = value::find_named(type.fields, name)) {
    push_part(lua, whole, field_of(whole, value, *field));
    return 1;
  }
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

void write_part(Context& context, lua_State* lua) {
  const Reference& whole = own_reference(lua);
  void* value = resolve(context, whole, Access::write);
  if (whole.type->kind != Kind::structure) return write_element(lua, whole, value);
  const std::string_view name = require_text(lua, 2, "a field's name");
  const FieldInfo* field = value::find_named(whole.type->fields, name);
  if (field == nullptr) fail_no_field(*whole.type, name);
  const Path outer{whole.type->name};
  replace_value(lua, whole, field_of(whole, value, *field), {name, &outer});
}

int count_elements(Context& context, lua_State* lua) {
  const Reference& list = own_reference(lua);
  return push(lua, element_count(*list.type, resolve(context, list, Access::read)));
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
}

void push_reference(lua_State* lua, const Reference& whole) {
  // A component may be a bare number or string, which has nothing to refer into.
  if (has_parts(whole.type->kind)) {
    new_reference(lua, whole, 0);
  } else {
    push_copy(lua, *whole.type, resolve(Context::of(lua), whole, Access::read));
  }
}

Reference& push_duplicate(lua_State* lua, const Reference& original) {
  return new_reference(lua, original, original.steps);
}

void append_element(lua_State* lua, const Reference& list, void* value) {
  const TypeInfo& type = *list.type;
  const Object added{*type.element};
  assign(lua, -1, *type.element, added.get(), {"the element"});
  const std::size_t count = element_count(type, value);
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

void* resolve(Context& context, const Reference& reference, Access access) {
  context.moves->catch_up(reference);
  Moves::Start start = reference.detached != 0
                           ? context.moves->start_of(reference)
                           : Moves::Start{require_whole(context, reference, access)};
  for (const auto& [offset, container, index] : steps_of(reference).subspan(start.steps)) {
    const auto elements =
        value::Live(*container, reflect::byte_at(start.value, offset - start.offset)).elements();
    if (index >= elements.size())
      fail({"element ", std::to_string(index + 1), " is no longer in its list"});
    start = {elements[index].object()};
  }
  return reflect::byte_at(start.value, reference.offset - start.offset);
}

}  // namespace vitrine::script
