#include "engine/script/objects.hpp"

#include "engine/script/values.hpp"

#include <algorithm>

namespace vitrine::script {
namespace {

// The types that a search has entered, since a type may contain itself.
struct Entered {
  const TypeInfo* type;
  const Entered* outer;
};

template <class Test>
bool any_part(const TypeInfo& type, Test test, const Entered* outer = nullptr) {
  if (is_scalar(type.kind)) return false;
  if (test(type)) return true;
  for (const Entered* one = outer; one != nullptr; one = one->outer) {
    if (one->type == &type) return false;
  }
  const Entered here{&type, outer};
  if (const TypeInfo* inner = type.proxy != nullptr ? type.proxy : type.element)
    return any_part(*inner, test, &here);
  return std::ranges::any_of(
      type.fields, [&](const FieldInfo& field) { return any_part(*field.type, test, &here); });
}

bool may_have_objects(const TypeInfo& type) {
  return any_part(type, [](const TypeInfo& part) {
    return is_variant(part) || (part.kind == Kind::optional && wraps_parts(part));
  });
}

void add_named_parts(lua_State* lua, int index, Extent target, std::vector<Extent>& out) {
  const TypeInfo& type = *target.type;
  if (!may_have_objects(type)) return;
  const bool is_merged =
      type.kind == Kind::array || (type.kind == Kind::structure && !is_variant(type));
  if (!is_merged || !lua_istable(lua, index)) return out.push_back(target);
  require_stack(lua, LUA_MINSTACK);
  const bool has_gaps = parts_with_gaps(lua, index) != 0;
  const auto add_top = [&](const TypeInfo& part, std::size_t offset, bool is_given) {
    if (is_given || !lua_isnil(lua, -1) || (has_gaps && may_be_nil(part)))
      add_named_parts(lua, lua_gettop(lua), {&part, target.offset + offset}, out);
    lua_pop(lua, 1);
  };
  for (const FieldInfo& field : type.fields) {
    push_given(lua, index, type, field);
    add_top(*field.type, field.offset, false);
  }
  if (type.kind != Kind::array) return;
  const auto length = static_cast<std::size_t>(lua_rawlen(lua, index));
  for (std::size_t at = 0; at < type.count; ++at) {
    lua_rawgeti(lua, index, static_cast<lua_Integer>(at) + 1);
    add_top(*type.element, at * type.element->size, at < length);
  }
}

}  // namespace

bool wraps_parts(const TypeInfo& type) {
  const TypeInfo* inner = type.kind == Kind::optional ? type.element : type.proxy;
  return inner != nullptr && (has_parts(inner->kind) || wraps_parts(*inner));
}

bool has_owning_pointer(const TypeInfo& type) {
  return any_part(type, [](const TypeInfo& part) { return is_owning_pointer(part.form); });
}

bool leads_to_object(const Reference& reference, std::size_t steps) {
  return is_variant(*reference.type) ||
         std::ranges::any_of(steps_of(reference).subspan(steps), [](const Reference::Step& step) {
           return step.container->kind == Kind::optional;
         });
}

std::vector<Extent> replaced_objects(lua_State* lua, int index, Extent target, Replaced replaced) {
  std::vector<Extent> parts;
  if (replaced == Replaced::named_parts) {
    add_named_parts(lua, index, target, parts);
  } else if (replaced == Replaced::alternative) {
    for (const FieldInfo& field : target.type->fields)
      parts.push_back({field.type, target.offset + field.offset});
  } else if (may_have_objects(*target.type)) {
    parts.push_back(target);
  }
  return parts;
}

}  // namespace vitrine::script
