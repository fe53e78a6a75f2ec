#include "engine/script/moves.hpp"

#include "engine/script/resolved.hpp"

#include <algorithm>
#include <string_view>

namespace vitrine::script {
namespace {

using Steps = std::span<const Reference::Step>;

// Enough for the swaps and rotations that anyone writes out by hand.
constexpr std::size_t remembered_assignments = 32;
// Telling every watched reference takes a while, so it is done for many replacements at once.
constexpr std::size_t least_to_settle = 1024;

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

// Whether its way leads through this part of the spot, even if one of the two is detached.
bool passes_through(const Reference& reference, Steps steps, const Spot& spot, Extent part) {
  const std::size_t depth = spot.steps.size();
  if (!same_owner(reference, spot.way) || steps.size() < depth ||
      !std::ranges::equal(steps.first(depth), spot.steps))
    return false;
  const bool goes_on = steps.size() > depth;
  const std::size_t offset = goes_on ? steps[depth].offset : reference.offset;
  return offset >= part.offset && has_part(*part.type, offset - part.offset,
                                           goes_on ? *steps[depth].container : *reference.type);
}

Extent extent_of(const Spot& spot) { return {spot.way.type, spot.way.offset}; }

bool lies_within(const Reference& reference, Steps steps, const Spot& spot) {
  return reference.detached == spot.way.detached &&
         passes_through(reference, steps, spot, extent_of(spot));
}

// Whether it is all of a value like the spot's, if only seen through a pointer or an optional.
bool is_whole(const Reference& reference, const Spot& spot) {
  const TypeInfo* type = spot.way.type;
  for (const Reference::Step& step : steps_of(reference).subspan(spot.steps.size())) {
    if (!is_variant(*type) && (step.container != type || type->kind != Kind::optional))
      return false;
    type = step.container->element;
  }
  return reference.type == type;
}

bool has_references_into(const Spot& spot) {
  const TypeInfo& type = *spot.way.type;
  return type.kind == Kind::structure || has_elements(type.kind) || type.proxy != nullptr;
}

bool can_be_kept(const Spot& spot) {
  return has_references_into(spot) && can_be_copied(*spot.way.type);
}

// Null if a part cannot be copied. That is a mistake only once a reference asks for the value.
std::shared_ptr<Object> copy_to_keep(const Spot& spot, const void* value) {
  if (!can_be_kept(spot)) return nullptr;
  try {
    return std::make_shared<Object>(*spot.way.type, value);
  } catch (const Failure&) {
    return nullptr;
  }
}

Spot element_spot(const Reference& list, std::size_t index) {
  Spot spot{list};
  spot.steps.push_back({list.offset, list.type, index});
  return spot;
}

void detach(const Reference& reference, std::uint64_t change) {
  reference.seen = change & (~std::uint64_t{0} >> 2);
  reference.detached = change;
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

bool Moves::replaces(const Change& change, const Reference& reference) {
  const auto holds_it = [&](Extent part) {
    return passes_through(reference, steps_of(reference), change.spot, part);
  };
  return std::ranges::any_of(change.objects, holds_it) &&
         leads_to_object(reference, change.spot.steps.size());
}

void Moves::follow_changes(const Reference& reference) const {
  if (reference.steps != 0 || reference.is_in_object != 0) {
    while (follow_until_detached(reference)) continue;
  }
  mark(reference);
}

bool Moves::follow_until_detached(const Reference& reference) const {
  const std::uint64_t seen = reference.seen;
  if (const auto earlier = replaced_earlier_.find(home_of(reference));
      earlier != replaced_earlier_.end()) {
    const auto first = std::ranges::upper_bound(earlier->second, seen, {}, &Change::number);
    for (const Change& change : std::span{first, earlier->second.end()}) {
      if (replaces(change, reference)) return detach(reference, change.number), true;
    }
  }
  const auto found = to_follow_.find(home_of(reference));
  if (found == to_follow_.end()) return false;
  const auto first = std::ranges::upper_bound(found->second, seen, {}, &Change::number);
  for (const Change* change : std::span{first, found->second.end()}) {
    if (change->kind == Change::Kind::replace) {
      if (replaces(*change, reference)) return detach(reference, change->number), true;
      continue;
    }
    Reference::Step* const step = step_into_list(reference, change->spot);
    if (step == nullptr) continue;
    std::size_t& at = step->index;
    const std::size_t from = change->spot.steps.back().index;
    if (change->kind == Change::Kind::reorder) {
      if (at < change->new_places.size()) at = change->new_places[at];
    } else if (at == from) {
      if (change->kind == Change::Kind::detach) return detach(reference, change->number), true;
      at = change->to;
    } else if (change->kind == Change::Kind::shift && at >= std::min(from, change->to) &&
               at <= std::max(from, change->to)) {
      at = from < change->to ? at - 1 : at + 1;
    }
  }
  return false;
}

// They are the weak keys of a table in the registry.
void Moves::watch(lua_State* lua) {
  require_stack(lua, LUA_MINSTACK);
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, this) == LUA_TNIL) {
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_newtable(lua);
    push_text(lua, "k");
    set_field(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, this);
  }
  lua_pushvalue(lua, -2);
  lua_pushboolean(lua, 1);
  lua_rawset(lua, -3);
  lua_pop(lua, 1);
}

Moves::Start Moves::start_of(const Reference& detached) const {
  const std::uint64_t number = detached.detached;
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
  if (source->is_in_object != 0 && source->seen != count_) {
    // Tried on a duplicate, since one that has caught up completes no swap.
    const Reference& trial = push_duplicate(lua, *source);
    trial.seen = source->seen;
    catch_up(trial);
    if (trial.detached != source->detached) catch_up(*source);
    lua_pop(lua, 1);
  }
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
                             const Reference* source, Replaced replaced) {
  if (value == nullptr || !has_references_into(target)) return;
  Reference::Step* const step = source != nullptr && is_element(target) && can_be_kept(target)
                                    ? step_into_list(*source, target)
                                    : nullptr;
  const bool is_from_elsewhere = source != nullptr && source->detached != target.way.detached;
  if (step == nullptr || !is_whole(*source, target) || replaced == Replaced::alternative) {
    // What cannot be kept is read into tables, while its references still lead to it.
    if (!can_be_kept(target)) detach_waiting(lua, target, value, nullptr);
    const Change* kept = replace_objects(lua, target, value, source, replaced);
    if (!can_be_kept(target)) return;
    detach_waiting(lua, target, value, kept);
    if (source != nullptr ? is_from_elsewhere && source->detached != 0 : !lua_isnil(lua, 3)) return;
    if (recent_.size() == remembered_assignments) recent_.pop_front();
    return recent_.push_back({++count_, target,
                              source != nullptr ? std::optional(Spot{*source}) : std::nullopt,
                              kept != nullptr ? kept->old : copy_to_keep(target, value)});
  }
  const std::size_t index = target.steps.back().index;
  if (!is_from_elsewhere) {
    if (step->index != index) displace(target, value).copied_from = step->index;
    return;
  }
  displace(target, value);
  if (source->detached == 0) return;
  // The element is back in its list.
  step->index = index;
  source->detached = target.way.detached;
  mark(*source);
}

// Null if no object is replaced.
const Moves::Change* Moves::replace_objects(lua_State* lua, const Spot& target, const void* value,
                                            const Reference* source, Replaced replaced) {
  std::vector<Extent> objects = replaced_objects(lua, 3, extent_of(target), replaced);
  if (objects.empty()) return nullptr;
  const bool came_from_here =
      source != nullptr && passes_through(*source, steps_of(*source), target, extent_of(target)) &&
      is_whole(*source, target);
  if (came_from_here && source->detached == target.way.detached) return nullptr;
  std::shared_ptr<Object> old = copy_to_keep(target, value);
  Change& change = add_to_follow(Change::Kind::replace, target);
  change.old = std::move(old);
  change.objects = std::move(objects);
  if (came_from_here && source->detached != 0 && source->is_in_object != 0) {
    source->detached = target.way.detached;
    mark(*source);
  }
  return &change;
}

void Moves::before_removing(const Spot& element, const void* value) {
  if (can_be_kept(element)) displace(element, value);
}

// An element that has just been copied to another place lives on there.
Moves::Change& Moves::displace(const Spot& element, const void* value) {
  const std::vector<const Change*>& earlier = to_follow_[home_of(element.way)];
  if (!earlier.empty() && earlier.back()->copied_from == element.steps.back().index) {
    Spot copy = earlier.back()->spot;
    const std::size_t to = std::exchange(copy.steps.back().index, element.steps.back().index);
    if (is_at(element.way, element.steps, copy)) {
      Change& change = add_to_follow(Change::Kind::forward, element);
      change.to = to;
      return change;
    }
  }
  std::shared_ptr<Object> old = copy_to_keep(element, value);
  Change& change = add_to_follow(Change::Kind::detach, element);
  change.old = std::move(old);
  return change;
}

// The values of a multiple assignment wait in the registers that its function has no names for.
void Moves::detach_waiting(lua_State* lua, const Spot& target, const void* value,
                           const Change* kept) {
  lua_Debug caller;
  if (lua_getstack(lua, 1, &caller) == 0) return;
  for (int at = 1; const char* name = lua_getlocal(lua, &caller, at); ++at, lua_pop(lua, 1)) {
    const Reference* waiting = name[0] == '(' ? to_reference(lua, -1) : nullptr;
    if (waiting == nullptr || std::string_view{name} != "(temporary)") continue;
    if (waiting->steps != 0 && !to_follow_.empty()) catch_up(*waiting);
    if (!lies_within(*waiting, steps_of(*waiting), target)) continue;
    if (!can_be_kept(target)) {
      if (push_table_for(lua, -1)) lua_setlocal(lua, &caller, at);
      continue;
    }
    if (kept == nullptr) {
      std::shared_ptr<Object> old = copy_to_keep(target, value);
      Change& change = add(Change::Kind::detach, target);
      change.old = std::move(old);
      kept = &change;
    }
    // A variable may hold the same reference, and goes on meaning the place.
    detach(push_duplicate(lua, *waiting), kept->number);
    lua_setlocal(lua, &caller, at);
  }
}

void Moves::note_shift(const Reference& list, std::size_t from, std::size_t to) {
  if (from != to) add_to_follow(Change::Kind::shift, element_spot(list, from)).to = to;
}

void Moves::note_order(const Reference& list, std::vector<std::size_t> new_places) {
  add_to_follow(Change::Kind::reorder, element_spot(list, 0)).new_places = std::move(new_places);
}

void Moves::push_detached(lua_State* lua, const Reference& reference) {
  const Resolved found{Context::of(lua), reference, Access::read};
  Spot spot{reference};
  const void* value = found.object();
  if (const value::Live pointer = found.shared_by()) {
    spot.way.type = &pointer.type();
    spot.way.offset = spot.steps.back().offset;
    spot.steps.pop_back();
    value = pointer.record();
  }
  auto copy = std::make_shared<Object>(*spot.way.type, value);
  add(Change::Kind::detach, std::move(spot)).old = std::move(copy);
  detach(push_duplicate(lua, reference), count_);
}

Moves::Change& Moves::add(Change::Kind kind, Spot spot) {
  return changes_.emplace_back(Change{++count_, kind, std::move(spot)});
}

Moves::Change& Moves::add_to_follow(Change::Kind kind, Spot spot) {
  Change& change = add(kind, std::move(spot));
  to_follow_[home_of(change.spot.way)].push_back(&change);
  return change;
}

void Moves::end_run(lua_State* lua) {
  if (changes_.empty() && recent_.empty()) return;
  for (Change& change : changes_) {
    if (change.kind != Change::Kind::replace || change.spot.way.detached != 0) continue;
    change.old = nullptr;
    replaced_earlier_[home_of(change.spot.way)].push_back(std::move(change));
    ++earlier_count_;
  }
  changes_.clear();
  to_follow_.clear();
  recent_.clear();
  if (earlier_count_ >= least_to_settle + watched_count_ / 4) settle_watched(lua);
}

void Moves::settle_watched(lua_State* lua) {
  if (lua_checkstack(lua, 3) == 0) return;
  watched_count_ = 0;
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, this) == LUA_TTABLE) {
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1), ++watched_count_)
      catch_up(*to_reference(lua, -2));
  }
  lua_pop(lua, 1);
  replaced_earlier_.clear();
  earlier_count_ = 0;
}

}  // namespace vitrine::script
