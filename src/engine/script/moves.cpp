#include "engine/script/moves.hpp"

#include <algorithm>
#include <string_view>

namespace vitrine::script {
namespace {

using Steps = std::span<const Reference::Step>;

// Enough for the swaps and rotations that anyone writes out by hand.
constexpr std::size_t remembered_assignments = 32;

bool same_owner(const Reference& a, const Reference& b) {
  return a.entity == b.entity && a.component == b.component && a.target == b.target;
}

bool is_at(const Reference& way, Steps steps, const Spot& spot) {
  return same_owner(way, spot.way) && way.type == spot.way.type && way.offset == spot.way.offset &&
         std::ranges::equal(steps, spot.steps);
}

bool is_element(const Spot& spot) {
  return !spot.steps.empty() && spot.steps.back().container->kind == Kind::vector &&
         spot.steps.back().container->element == spot.way.type;
}

// The reference's step into the list that has this element, or null.
Reference::Step* step_into_list(const Reference& reference, const Spot& element) {
  const std::size_t last = element.steps.size() - 1;
  const std::span steps = steps_of(reference);
  const bool enters = steps.size() > last && same_owner(reference, element.way) &&
                      std::equal(element.steps.begin(), element.steps.end() - 1, steps.begin()) &&
                      steps[last].offset == element.steps[last].offset &&
                      steps[last].container == element.steps[last].container;
  return enters ? &steps[last] : nullptr;
}

bool has_part(const TypeInfo& type, std::size_t offset, const TypeInfo& part) {
  if (offset >= type.size) return false;
  if (offset == 0 && &type == &part) return true;
  if (type.kind == Kind::array) return has_part(*type.element, offset % type.element->size, part);
  return std::ranges::any_of(type.fields, [&](const FieldInfo& field) {
    return offset >= field.offset && has_part(*field.type, offset - field.offset, part);
  });
}

bool lies_within(const Reference& reference, Steps steps, const Spot& spot) {
  const std::size_t depth = spot.steps.size();
  if (!same_owner(reference, spot.way) || steps.size() < depth ||
      !std::ranges::equal(steps.first(depth), spot.steps))
    return false;
  const bool goes_on = steps.size() > depth;
  const std::size_t offset = goes_on ? steps[depth].offset : reference.offset;
  return offset >= spot.way.offset && has_part(*spot.way.type, offset - spot.way.offset,
                                               goes_on ? *steps[depth].container : *reference.type);
}

// Whether it is all of an element of that list, if only seen through a pointer or an optional.
bool is_whole_element(const Reference& reference, const Spot& element) {
  const TypeInfo* type = element.way.type;
  for (const Reference::Step& step : steps_of(reference).subspan(element.steps.size())) {
    if (step.container != type || type->kind != Kind::optional) return false;
    type = type->element;
  }
  return reference.type == type;
}

bool has_references_into(const Spot& spot) {
  const TypeInfo& type = *spot.way.type;
  return spot.way.detached == 0 &&
         (type.kind == Kind::structure || has_elements(type.kind) || type.proxy != nullptr);
}

bool can_be_kept(const Spot& spot) {
  return has_references_into(spot) && can_be_copied(*spot.way.type);
}

// Nothing if a part cannot be copied. That is a mistake only once a reference asks for the value.
std::optional<Object> copy_to_keep(const Spot& spot, const void* value) {
  try {
    return Object{*spot.way.type, value};
  } catch (const Failure&) {
    return std::nullopt;
  }
}

Spot element_spot(const Reference& list, std::size_t index) {
  Spot spot{list};
  spot.steps.push_back({list.offset, list.type, index});
  return spot;
}

void detach(const Reference& reference, std::uint64_t change) {
  reference.seen = change & (~std::uint64_t{0} >> 2);
  reference.detached = 1;
}

// What can be neither copied nor made is kept as a table. A register may also hold a reference that
// nothing waits for, and that leads nowhere.
bool push_table_for(lua_State* lua, int reference) {
  const int top = lua_gettop(lua);
  try {
    push_copy_of(lua, reference);
    return true;
  } catch (const Failure&) {
    lua_settop(lua, top);
    return false;
  }
}

}  // namespace

void Moves::follow_changes(const Reference& reference) const {
  const std::uint64_t seen = reference.seen;
  mark(reference);
  if (reference.steps == 0) return;
  const auto found = list_changes_.find({reference.entity, reference.component});
  if (found == list_changes_.end()) return;
  const auto first = std::ranges::upper_bound(found->second, seen, {}, &Change::number);
  for (const Change* change : std::span{first, found->second.end()}) {
    Reference::Step* const step = step_into_list(reference, change->spot);
    if (step == nullptr) continue;
    std::size_t& at = step->index;
    const std::size_t from = change->spot.steps.back().index;
    if (change->kind == Change::Kind::reorder) {
      if (at < change->new_places.size()) at = change->new_places[at];
    } else if (at == from) {
      if (change->kind == Change::Kind::detach) return detach(reference, change->number);
      at = change->to;
    } else if (change->kind == Change::Kind::shift && at >= std::min(from, change->to) &&
               at <= std::max(from, change->to)) {
      at = from < change->to ? at - 1 : at + 1;
    }
  }
}

Moves::Start Moves::start_of(const Reference& detached) const {
  const std::uint64_t number = detached.seen;
  const auto kept = std::ranges::lower_bound(changes_, number, {}, &Change::number);
  if (kept == changes_.end() || kept->number != number || !kept->old)
    fail({"this value has been replaced, or is no longer in its list; keep a copy() of it"});
  return {kept->old->get(), kept->spot.steps.size(), kept->spot.way.offset};
}

// The source's place was overwritten with another's value, and the target's value went elsewhere.
const Reference* Moves::take_source(lua_State* lua, const Spot& target) {
  const Reference* source = to_reference(lua, 3);
  if (source == nullptr) return nullptr;
  lua_pushvalue(lua, 3);
  if (source->detached != 0) return source;
  const auto lost = std::ranges::find_if(recent_, [&](const Assignment& one) {
    return one.number > source->seen && lies_within(*source, steps_of(*source), one.target);
  });
  const bool vacated = std::any_of(lost, recent_.end(), [&](const Assignment& one) {
    return one.source ? lies_within(one.source->way, one.source->steps, target)
                      : one.target.way.type == target.way.type;
  });
  if (!vacated) return source;
  Change& kept = add(Change::Kind::detach, lost->target);
  if (lost->old) kept.old = copy_to_keep(lost->target, lost->old->get());
  detach(push_duplicate(lua, *source), kept.number);
  lua_replace(lua, 3);
  return source;
}

void Moves::before_replacing(lua_State* lua, const Spot& target, const void* value,
                             const Reference* source) {
  if (value == nullptr || !has_references_into(target)) return;
  if (!can_be_kept(target)) return detach_waiting(lua, target, value);
  Reference::Step* const step =
      source != nullptr && is_element(target) ? step_into_list(*source, target) : nullptr;
  if (step == nullptr || !is_whole_element(*source, target)) {
    detach_waiting(lua, target, value);
    if (source != nullptr ? source->detached != 0 : !lua_isnil(lua, 3)) return;
    if (recent_.size() == remembered_assignments) recent_.pop_front();
    return recent_.push_back({++count_, target,
                              source != nullptr ? std::optional(Spot{*source}) : std::nullopt,
                              copy_to_keep(target, value)});
  }
  const std::size_t index = target.steps.back().index;
  if (source->detached == 0) {
    if (step->index != index) displace(target, value).copied_from = step->index;
    return;
  }
  // The element is back in its list.
  displace(target, value);
  step->index = index;
  source->detached = 0;
  mark(*source);
}

void Moves::before_removing(const Spot& element, const void* value) {
  if (can_be_kept(element)) displace(element, value);
}

// An element that has just been copied to another place lives on there.
Moves::Change& Moves::displace(const Spot& element, const void* value) {
  const std::vector<const Change*>& earlier =
      list_changes_[{element.way.entity, element.way.component}];
  if (!earlier.empty() && earlier.back()->copied_from == element.steps.back().index) {
    Spot copy = earlier.back()->spot;
    const std::size_t to = std::exchange(copy.steps.back().index, element.steps.back().index);
    if (is_at(element.way, element.steps, copy)) {
      Change& change = add_to_list(Change::Kind::forward, element);
      change.to = to;
      return change;
    }
  }
  std::optional<Object> old = copy_to_keep(element, value);
  Change& change = add_to_list(Change::Kind::detach, element);
  change.old = std::move(old);
  return change;
}

// The values of a multiple assignment wait in the registers that its function has no names for.
void Moves::detach_waiting(lua_State* lua, const Spot& target, const void* value) {
  lua_Debug caller;
  if (lua_getstack(lua, 1, &caller) == 0) return;
  std::uint64_t kept = 0;
  for (int at = 1; const char* name = lua_getlocal(lua, &caller, at); ++at, lua_pop(lua, 1)) {
    const Reference* waiting = name[0] == '(' ? to_reference(lua, -1) : nullptr;
    if (waiting == nullptr || std::string_view{name} != "(temporary)") continue;
    if (waiting->steps != 0 && !list_changes_.empty()) catch_up(*waiting);
    if (waiting->detached != 0 || !lies_within(*waiting, steps_of(*waiting), target)) continue;
    if (!can_be_kept(target)) {
      if (push_table_for(lua, -1)) lua_setlocal(lua, &caller, at);
      continue;
    }
    if (kept == 0) {
      add(Change::Kind::detach, target).old = copy_to_keep(target, value);
      kept = count_;
    }
    // A variable may hold the same reference, and goes on meaning the place.
    detach(push_duplicate(lua, *waiting), kept);
    lua_setlocal(lua, &caller, at);
  }
}

void Moves::note_shift(const Reference& list, std::size_t from, std::size_t to) {
  if (list.detached == 0 && from != to)
    add_to_list(Change::Kind::shift, element_spot(list, from)).to = to;
}

void Moves::note_order(const Reference& list, std::vector<std::size_t> new_places) {
  if (list.detached == 0)
    add_to_list(Change::Kind::reorder, element_spot(list, 0)).new_places = std::move(new_places);
}

void Moves::push_detached(lua_State* lua, const Reference& reference, const void* value) {
  add(Change::Kind::detach, Spot{reference}).old.emplace(*reference.type, value);
  detach(push_duplicate(lua, reference), count_);
}

Moves::Change& Moves::add(Change::Kind kind, Spot spot) {
  return changes_.emplace_back(Change{++count_, kind, std::move(spot)});
}

Moves::Change& Moves::add_to_list(Change::Kind kind, Spot element) {
  Change& change = add(kind, std::move(element));
  list_changes_[{change.spot.way.entity, change.spot.way.component}].push_back(&change);
  return change;
}

void Moves::end_run() {
  if (changes_.empty() && recent_.empty()) return;
  changes_.clear();
  list_changes_.clear();
  recent_.clear();
}

}  // namespace vitrine::script
