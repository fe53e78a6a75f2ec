#include "engine/script/keys.hpp"

#include "engine/script/values.hpp"
#include "game/reflect/composite_operations.hpp"
#include "game/value/walks.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace vitrine::script {

using value::Live;

std::size_t Keys::number_of(Live key) {
  const TypeInfo& type = key.type();
  std::size_t number = 0;
  if (is_scalar(type.kind)) {
    std::memcpy(&number, key.record(), type.size);
    return number;
  }
  number = value::hash(key, value::Hashed::addresses);
  if (type.operations.copy != nullptr && !known_.contains({&type, number}))
    known_.emplace(std::pair{&type, number}, Object{type, key.record()});
  return number;
}

Live Keys::key_with(const std::size_t& number, Live container) {
  const TypeInfo& type = key_type(container.type());
  if (is_scalar(type.kind)) return {type, &number};
  if (const auto known = known_.find({&type, number}); known != known_.end())
    return {type, known->second.get()};
  const auto elements = container.elements();
  for (std::size_t at = 0; at < elements.size(); ++at) {
    const Live key = value::key_of(container.type(), elements[at]);
    if (value::hash(key, value::Hashed::addresses) != number) continue;
    const auto known = known_.find({&type, number_of(key)});
    return known != known_.end() ? Live{type, known->second.get()} : key;
  }
  return {};
}

// Made anew each time, since another type may have come to that address.
const TypeInfo& Keys::group_type(const TypeInfo& multimap) {
  const TypeInfo& element = mapped_type(multimap);
  if (element.operations.construct == nullptr || element.operations.move == nullptr)
    fail({"a script cannot make a ", element.name, ", and so cannot use a ", multimap.name});
  TypeInfo& group = groups_[&multimap];
  group = {.name = multimap.name, .kind = Kind::vector, .element = &element};
  reflect::make_runtime_vector(group);
  return group;
}

void Keys::read_in_order(Live multimap, Live key, std::size_t number, Live group) const {
  read_group(multimap, key, group);
  const auto order = orders_.find({multimap.record(), number});
  if (order == orders_.end() || order->second.size() != group.length()) return;
  const Object sorted{group.type(), group.record()};
  const auto values = Live{sorted.type(), sorted.get()}.elements();
  for (std::size_t at = 0; at < values.size(); ++at)
    move_over(*values.type, group.child(order->second[at]).object(), values[at].object());
}

void Keys::write_in_order(Live multimap, Live key, std::size_t number, Live group) {
  if (multimap.type().unordered) {
    std::vector<std::size_t>& order = orders_[{multimap.record(), number}];
    order.resize(group.length());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
      return std::is_lt(value::compare(group.child(a), group.child(b)));
    });
  }
  write_group(multimap, key, group);
}

Live find_element(Live container, Live key) {
  const TypeInfo& type = container.type();
  const void* found = key ? type.operations.find(type, container.record(), key.record()) : nullptr;
  return found != nullptr ? Live{*type.element, found} : Live{};
}

void require_fillable(const TypeInfo& container) {
  if (container.operations.insert == nullptr)
    fail({"a script cannot add to a ", container.name, ", or remove from it"});
}

reflect::ScratchObject loose_element(const TypeInfo& container, Live key) {
  require_fillable(container);
  reflect::ScratchObject element{*container.element};
  Object{key.type(), key.record()}.move_to(
      value::key_of(container, {element.type(), element.get()}).object());
  return element;
}

bool insert(Live container, const reflect::ScratchObject& element) {
  return container.type().operations.insert(container.type(), container.object(), element.get());
}

void erase_all(Live container, Live key) {
  const TypeInfo& type = container.type();
  require_fillable(type);
  while (const Live element = find_element(container, key)) {
    const reflect::ScratchObject taken(*type.element, [&](void* raw) {
      type.operations.take(type, container.object(), element.record(), raw);
    });
  }
}

void read_group(Live multimap, Live key, Live group) {
  const std::vector<Live> entries = value::find_elements(multimap, key);
  const TypeInfo& type = *group.type().element;
  if (!entries.empty() && type.operations.copy == nullptr)
    fail({"a ", type.name, " cannot be copied, so use a copy() of the whole multimap"});
  static_cast<void>(group.resize(entries.size()));
  for (std::size_t at = 0; at < entries.size(); ++at)
    Object{type, entries[at].child(1).record()}.move_to(group.child(at).object());
}

void write_group(Live multimap, Live key, Live group) {
  erase_all(multimap, key);
  group.for_each_child([&](Live item) {
    const reflect::ScratchObject entry = loose_element(multimap.type(), key);
    move_over(item.type(), Live{entry.type(), entry.get()}.child(1).object(), item.object());
    insert(multimap, entry);
  });
}

}  // namespace vitrine::script
