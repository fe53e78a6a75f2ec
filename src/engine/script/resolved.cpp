#include "engine/script/resolved.hpp"

#include "engine/script/keys.hpp"
#include "engine/script/moves.hpp"
#include "game/reflect/composite_operations.hpp"

#include <memory>
#include <utility>

namespace vitrine::script {
namespace {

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

}  // namespace

Resolved::Resolved(Context& context, const Reference& reference, Access access) {
  if (access == Access::write && (reference.read_only != 0 || reference.type->read_only))
    fail({"this ", short_name(reference.type->name), " is read-only"});
  context.moves->catch_up(reference);
  Moves::Start start = reference.detached != 0
                           ? context.moves->start_of(reference)
                           : Moves::Start{require_whole(context, reference, access)};
  for (const auto& [offset, container, index] : steps_of(reference).subspan(start.steps)) {
    holder_ = {*container, reflect::byte_at(start.value, offset - start.offset)};
    start = {enter(context, holder_, index)};
  }
  object_ = reflect::byte_at(start.value, reference.offset - start.offset);
  if (holder_ && (holder_.type().form != Form::shared || holder_.type().element != reference.type))
    holder_ = {};
}

void* Resolved::enter(Context& context, value::Live container, const std::size_t& index) {
  const TypeInfo& type = container.type();
  if (type.proxy != nullptr) {
    const auto proxy = std::make_shared<value::Proxy>(container);
    stores_.emplace_back([proxy, &type] { store_proxy(*proxy, {type.name}); });
    return proxy->value().object();
  }
  if (value::places_by_key(type)) {
    const value::Live key = context.keys->key_with(index, container);
    if (key && type.form == Form::multimap) {
      const auto list = std::make_shared<Object>(context.keys->group_type(type));
      const value::Live group{list->type(), list->get()};
      Keys& keys = *context.keys;
      keys.read_in_order(container, key, index, group);
      stores_.emplace_back([&keys, list, container, key, index, group] {
        keys.write_in_order(container, key, index, group);
      });
      return list->get();
    }
    const value::Live entry = find_element(container, key);
    if (!entry) fail({"this value's key is no longer in its map"});
    return entry.child(1).object();
  }
  const auto elements = container.elements();
  if (type.form == Form::shared && elements.size() != 0) {
    void* const object = elements[0].object();
    if (index == 0 || index == reinterpret_cast<std::uintptr_t>(object)) return object;
    fail({"the pointer to this ", short_name(type.element->name),
          " now leads to another; read it again"});
  }
  if (index < elements.size()) return elements[index].object();
  if (type.form == Form::alternative)
    fail({"the variant no longer holds this ", short_name(type.element->name)});
  if (type.kind == Kind::optional && type.form != Form::plain)
    fail({"the pointer to this ", short_name(type.element->name), " is now empty"});
  fail({"element ", std::to_string(index + 1), " is no longer in its list"});
}

}  // namespace vitrine::script
