// What Lua's table library needs to rearrange the lists in components, whole elements at a time.
#include "engine/script/globals.hpp"
#include "game/reflect/objects.hpp"

#include "engine/script/keys.hpp"
#include "engine/script/moves.hpp"
#include "engine/script/objects.hpp"
#include "engine/script/resolved.hpp"
#include "game/reflect/scratch_object.hpp"

#include <utility>
#include <vector>

namespace vitrine::script {
namespace {

// The list that the first argument refers to.
class List {
 public:
  List(Context& context, lua_State* lua)
      : reference(require_list(lua)),
        type(*reference.type),
        found(context, reference, Access::write),
        value(found.object()) {}

  [[nodiscard]] std::size_t size() const { return value::Live(type, value).length(); }

  // Takes out the element at `first`, fills each hole from next(hole), and puts it in the last.
  template <class F>
  void rotate(std::size_t first, F next) const {
    const TypeInfo& element = *type.element;
    const auto elements = value::Live(type, value).elements();
    const auto at = [&](std::size_t index) { return elements[index].object(); };
    const auto move = [&](void* to, void* from) { element.operations.move(element, to, from); };
    const reflect::ScratchObject held(element, [&](void* raw) { move(raw, at(first)); });
    for (std::size_t hole = first;;) {
      const std::size_t from = next(hole);
      detail::destroy_values(element, at(hole));
      move(at(hole), from == first ? held.get() : at(from));
      if ((hole = from) == first) return;
    }
  }

  void shift(Context& context, std::size_t from, std::size_t to) const {
    rotate(from, [&](std::size_t hole) {
      return hole == to ? from : from < to ? hole + 1 : hole - 1;
    });
    found.store();
    if (type.kind == Kind::vector) context.moves->note_shift(reference, from, to);
  }

  const Reference& reference;
  const TypeInfo& type;
  Resolved found;
  void* value;

 private:
  static const Reference& require_list(lua_State* lua) {
    const Reference* list = to_reference(lua, 1);
    if (list == nullptr || list->type->element == nullptr) fail({"expected a list"});
    if (value::places_by_key(*list->type))
      fail({"a set or a map has no places; add with items[key] = ..., and remove with nil"});
    if (list->type->element->operations.move == nullptr)
      fail({"a ", list->type->element->name, " cannot be moved"});
    return *list;
  }
};

std::size_t require_place(lua_State* lua, int index, std::size_t places) {
  const auto place = read<std::int64_t>(lua, index, "a place in a list");
  if (place >= 1 && static_cast<std::size_t>(place) <= places)
    return static_cast<std::size_t>(place) - 1;
  fail({"position out of bounds: the list has no place ", std::to_string(place)});
}

// The new element is made before the others move, from its defaults and not from its neighbour.
void insert_element(Context& context, lua_State* lua) {
  const List list{context, lua};
  const std::size_t count = list.size();
  if (list.type.operations.resize == nullptr) fail({"this list cannot be made longer"});
  const std::size_t place = require_place(lua, 2, count + 1);
  append_element(lua, list.reference, list.value);
  list.shift(context, count, place);
}

void add_to_set(Context& context, lua_State* lua) {
  const Reference& set = *to_reference(lua, 1);
  const Resolved found{context, set, Access::write};
  require_fillable(*set.type);
  insert({*set.type, found.object()}, read_key(lua, 2, *set.type));
  found.store();
}

// Its upvalue is Lua's own, which is right for all else.
int insert_anywhere(lua_State* lua) {
  if (const Reference* list = to_reference(lua, 1)) {
    const bool is_keyed = value::places_by_key(*list->type);
    if (is_keyed && !is_map(list->type->form) && lua_gettop(lua) == 2)
      return native<add_to_set>(lua);
    if (is_keyed || lua_gettop(lua) == 3) return native<insert_element>(lua);
  }
  return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

// shift(list, from) moves that element to the end, to be removed there, and returns a copy of it.
// A copy would not have the same objects as one with pointers, so for that it returns nil and true.
int shift_to_end(Context& context, lua_State* lua) {
  const List list{context, lua};
  if (list.type.operations.resize == nullptr && !may_be_nil(*list.type.element))
    fail({"this list cannot be made shorter"});
  const std::size_t place = require_place(lua, 2, list.size());
  const TypeInfo& element = *list.type.element;
  const bool has_pointers = has_owning_pointer(element);
  has_pointers ? lua_pushnil(lua)
               : push_copy(lua, element, value::Live(list.type, list.value).child(place).record());
  list.shift(context, place, list.size() - 1);
  return 1 + push(lua, has_pointers);
}

// reorder(list, order): order[n] is the present place of what is to come n-th.
int reorder_elements(Context& context, lua_State* lua) {
  const List list{context, lua};
  const std::size_t count = list.size();
  if (lua_rawlen(lua, 2) != count) fail({"the list changed while it was being sorted"});
  std::vector<std::size_t> order(count);
  std::vector<std::size_t> new_places(count);
  for (std::size_t at = 0; at < count; ++at, lua_pop(lua, 1)) {
    lua_rawgeti(lua, 2, static_cast<lua_Integer>(at) + 1);
    order[at] = require_place(lua, -1, count);
    new_places[order[at]] = at;
  }
  for (std::size_t at = 0; at < count; ++at) {
    if (order[at] != at)
      list.rotate(at, [&](std::size_t hole) { return std::exchange(order[hole], hole); });
  }
  list.found.store();
  if (list.type.kind == Kind::vector)
    context.moves->note_order(list.reference, std::move(new_places));
  return 0;
}

void check_list(Context& context, lua_State* lua) { const List list{context, lua}; }

// keep(value) is the value as it is now, whatever happens to the place that it refers to.
int keep_value(Context& context, lua_State* lua) {
  lua_settop(lua, 1);
  const Reference* reference = to_reference(lua, 1);
  if (reference != nullptr && can_be_copied(*reference->type))
    context.moves->push_detached(lua, *reference);
  return 1;
}

}  // namespace

void open_lists(Context& context) {
  lua_State* lua = context.main();
  add_functions(lua, {{"shift", native<shift_to_end>},
                      {"reorder", native<reorder_elements>},
                      {"require_list", native<check_list>},
                      {"keep", native<keep_value>}});
  lua_pushglobaltable(lua);
  push_field(lua, -1, LUA_TABLIBNAME);
  push_field(lua, -1, "insert");
  lua_pushcclosure(lua, &insert_anywhere, 1);
  set_field(lua, -2, "insert");
  lua_pop(lua, 2);
}

}  // namespace vitrine::script
