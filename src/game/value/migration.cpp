#include "game/value/migration.hpp"

#include <algorithm>
#include <map>

#include "base/lists.hpp"
#include "game/reflect/objects.hpp"
#include "game/reflect/signature_text.hpp"
#include "game/value/enumerators.hpp"

namespace vitrine::value {
namespace {

constexpr int max_match_depth = 512;

// Whether the old bytes begin with those of an object of this size, with its unnamed members.
bool has_object_bytes(StoredType old, std::size_t size) {
  return old->raw && old->memory_size == size;
}
bool has_object_bytes(LiveType old, std::size_t size) {
  return old->size == size && !detail::hidden_bits(*old).empty();
}

// Behind the raw bytes of a record, offsets say nothing about the object.
bool has_object_offsets(StoredType old) { return old->size <= old->memory_size; }
bool has_object_offsets(LiveType) { return true; }

bool is_tuple(std::string_view type) {
  return type.starts_with("std::pair<") || type.starts_with("std::tuple<");
}

bool is_bitset(std::string_view type) { return type.starts_with("std::bitset<"); }

template <class Old>
class TypeMatcher {
  using Step = MigrationStep<Old>;
  using Action = typename Step::Action;
  static constexpr bool from_live = std::same_as<Old, LiveType>;

 public:
  explicit TypeMatcher(std::deque<Step>& steps) : steps_(steps) {}

  bool needs_trial = false;

  Result<const Step*> match(Old old, const TypeInfo& live, const std::string& path) {
    const auto [entry, is_new] = known_.try_emplace({&*old, &live});
    if (!is_new) return entry->second;
    Step& step = steps_.emplace_back(Step{.old = old, .live = &live});
    entry->second = &step;
    const Status status = ++depth_ > max_match_depth
                              ? Error{std::string(live.name) + " is nested too deeply"}
                              : choose_action(step, path);
    --depth_;
    if (!status && !from_live) return status.error();
    return &step;
  }

 private:
  static Status settle(Step& step, Action action, bool may_refuse = false) {
    step.action = action;
    step.may_refuse = may_refuse;
    return {};
  }

  static bool has_same_name(const Step& step) {
    return reflect::is_same_type_name(step.old->name, step.live->name);
  }

  static Error mismatch(const Step& step, const std::string& path) {
    return {path + " was stored as " + std::string(step.old->name) +
            ", which cannot be loaded into " + std::string(step.live->name)};
  }

  Status choose_action(Step& step, const std::string& path) {
    const Kind old = step.old->kind;
    const Kind live = step.live->kind;
    if (step.live->empty) return settle(step, Action::keep_default);
    if constexpr (from_live) {
      const auto move = step.live->operations.move;
      const bool is_unseen = live == Kind::opaque || live == Kind::pointer;
      if (move != nullptr && (is_unseen || move == step.old->operations.move) &&
          same_layout(*step.old, *step.live))
        return settle(step, Action::move);
    } else {
      if (live == Kind::pointer) return settle(step, Action::clear);
      if (old == Kind::opaque && !step.old->raw) return settle(step, Action::keep_default);
    }
    if (old == Kind::pointer || live == Kind::pointer) return settle(step, Action::keep_default);
    if (old == Kind::opaque && (live != Kind::opaque || step.live->proxy != nullptr) &&
        step.live->trivial && has_same_name(step) && has_object_bytes(step.old, step.live->size)) {
      return settle(step, Action::bytes);
    }
    if (step.live->proxy != nullptr) return match_proxy(step, path);
    if (is_numeric(old) && is_numeric(live)) return match_numbers(step);
    if (is_class(old) && is_class(live)) return match_classes(step, path);
    if (has_elements(old) && has_elements(live)) return match_lists(step, path);
    if (old != live) return mismatch(step, path);
    return settle(step, live == Kind::string ? Action::string : Action::copy);
  }

  static Status match_numbers(Step& step) {
    if (step.old->kind == Kind::enumeration && step.live->kind == Kind::enumeration) {
      std::vector<EnumeratorInfo> names;
      for (const auto& [name, value] : step.old->enumerators) names.push_back({name, value});
      EnumMap map(std::move(names), number_kind(step.old), *step.live);
      if (!map.keeps_all_numbers()) step.enumerators = std::move(map);
    }
    if (!step.enumerators && number_kind(step.old) == number_kind(LiveType(*step.live)))
      return settle(step, Action::copy);
    return settle(step, Action::number, true);
  }

  Status match_proxy(Step& step, const std::string& path) {
    if (step.live->operations.set == nullptr) return settle(step, Action::keep_default);
    const Result<const Step*> proxy = match(step.old, *step.live->proxy, path);
    if (!proxy) return proxy.error();
    step.element = *proxy;
    needs_trial = needs_trial || step.live->may_refuse;
    return settle(step, Action::proxy, step.element->may_refuse);
  }

  Status match_lists(Step& step, const std::string& path) {
    const TypeInfo& live = *step.live;
    if (live.kind != Kind::array && live.operations.resize == nullptr) {
      return Error{path + " cannot be loaded: " + std::string(live.element->name) +
                   " has no default constructor, or cannot be moved"};
    }
    const Result<const Step*> element = match(step.old.element(), *live.element, path + "[]");
    if (!element) return element.error();
    step.element = *element;

    const Kind old = step.old->kind;
    if (old == Kind::array && live.kind == Kind::array && step.old->size == live.size &&
        step.element->action == Action::copy) {
      return settle(step, Action::copy);
    }
    const bool is_same_type = has_same_name(step) && step.old->form == live.form;
    const bool may_repeat_keys =
        has_unique_keys(live.form) && (!is_same_type || may_change_keys(step));
    needs_trial = needs_trial || may_repeat_keys ||
                  (step.old->form == Form::shared && live.form != Form::shared);
    const bool may_overflow =
        live.kind == Kind::vector ? live.count != 0 : old != live.kind || is_bitset(step.old->name);
    const bool may_be_elsewhere = step.old->form == Form::shared && needs_trial;
    return settle(step, Action::elements,
                  may_overflow || may_be_elsewhere || step.element->may_refuse);
  }

  static bool may_change_keys(const Step& container) {
    const Step* key = container.element;
    if (is_map(container.live->form) && key->action == Action::fields && !key->fields.empty())
      key = key->fields[0].step;
    return key->action != Action::copy && key->action != Action::string;
  }

  Result<const Step*> match_count(Old old, const TypeInfo& live, UnitChange unit) {
    if (!is_number(old->kind) || !is_number(live.kind))
      return Error{"a duration that counts in " + std::string(live.name) +
                   " cannot change its unit"};
    return &steps_.emplace_back(
        Step{.action = Action::number, .old = old, .live = &live, .unit = unit});
  }

  // An alternative's name depends on the others, so its type counts for more.
  static const typename Old::Field* source_of_alternative(const FieldInfo& field,
                                                          const Step& step) {
    const auto is_of_type = [&](const auto& old, const FieldInfo& live) {
      return reflect::is_same_type_name(step.old.of(old)->name, live.type->name);
    };
    const auto* namesake = find_named(step.old->fields, field.name);
    if (namesake != nullptr && is_of_type(*namesake, field)) return namesake;
    const auto earlier = std::span(step.live->fields.data(), &field);
    auto twins =
        std::ranges::count(earlier, field.type->name, [](auto& one) { return one.type->name; });
    for (const auto& old : step.old->fields) {
      if (is_of_type(old, field) && twins-- == 0) return &old;
    }
    const auto takes_namesake = [&](const FieldInfo& other) {
      return is_of_type(*namesake, other);
    };
    return namesake == nullptr || std::ranges::any_of(step.live->fields, takes_namesake) ? nullptr
                                                                                         : namesake;
  }

  static const typename Old::Field* source_of(const FieldInfo& field, const Step& step) {
    const auto& fields = step.old->fields;
    if (step.old->form == Form::variant && step.live->form == Form::variant)
      return source_of_alternative(field, step);
    if (is_tuple(step.old->name) && is_tuple(step.live->name)) {
      const auto place = static_cast<std::size_t>(&field - step.live->fields.data());
      return place < fields.size() ? &fields[place] : nullptr;
    }
    // The field's own name comes first: a save that has both names was made after the rename.
    const auto* source = find_named(fields, field.name);
    if (source != nullptr || field.hints.renamed_from.empty()) return source;
    return find_named(fields, field.hints.renamed_from);
  }

  Status match_classes(Step& step, const std::string& path) {
    const Old old = step.old;
    const TypeInfo& live = *step.live;
    bool in_place = old->fields.size() == live.fields.size();
    bool all_copied = true;
    bool may_refuse = false;
    const std::optional<UnitChange> unit = UnitChange::between(old->name, live.name);
    std::vector<const typename Old::Field*> sources;
    for (const FieldInfo& field : live.fields) {
      const auto* source = sources.emplace_back(source_of(field, step));
      in_place = in_place && source != nullptr;
      if (source == nullptr || field.type->empty) continue;
      const Result<const Step*> part =
          unit ? match_count(old.of(*source), *field.type, *unit)
               : match(old.of(*source), *field.type, path + "." + std::string(field.name));
      if (!part) return part.error();
      step.fields.push_back({&field, source->offset, *part});
      all_copied = all_copied && (*part)->action == Action::copy && source->offset == field.offset;
      in_place = in_place && (source->offset == field.offset || !has_object_offsets(old));
      may_refuse = may_refuse || (*part)->may_refuse;
    }

    for (const auto& source : old->fields) {
      if (old->form != Form::variant || contains(sources, &source)) continue;
      step.lost_alternatives.push_back(&source);
      may_refuse = true;
    }

    // Bytes without names are taken only while nothing suggests that their meaning has changed.
    std::vector<std::byte> hidden = detail::hidden_bits(live);
    const bool has_hidden = !hidden.empty();
    if (in_place && has_same_name(step) && has_object_bytes(old, live.size))
      step.hidden_bits = std::move(hidden);
    const bool takes_hidden = !step.hidden_bits.empty();
    const bool is_opaque = old->kind == Kind::opaque || live.kind == Kind::opaque;
    const bool needs_same_layout = live.saves_bytes && !has_hidden &&
                                   (!in_place || old->size != live.size || !has_same_name(step));
    if ((is_opaque && !takes_hidden && old->size != 0) || needs_same_layout) {
      if (!has_same_name(step)) return mismatch(step, path);
      return Error{path + " cannot be loaded: the layout of " + std::string(old->name) +
                   " has changed, and its members have no names to match"};
    }

    const bool is_copy = in_place && all_copied && has_hidden == takes_hidden && live.trivial &&
                         live.operations.clear_padding != nullptr && old->size == live.size;
    return settle(step, is_copy ? Action::copy : Action::fields, may_refuse);
  }

  std::deque<Step>& steps_;
  std::map<std::pair<const void*, const TypeInfo*>, const Step*> known_;
  int depth_ = 0;
};

// Carries out the steps on the values of one column.
template <class Old>
struct Carrier {
  using Step = MigrationStep<Old>;
  using Action = typename Step::Action;

  typename Old::Heap heap;
  SharedObjects& shared;
  std::optional<std::string> refusal{};  // The first that only assigning has shown.

  // Shared objects whose values are with another holder. They wait, since a chain of them may be
  // longer than the stack allows.
  struct Waiting {
    const Step* step;
    Cursor<Old> value;
    std::byte* object;
  };
  std::vector<Waiting> waiting{};

  [[nodiscard]] std::optional<std::string> misfit_in_waiting() {
    for (std::size_t next = 0; next < waiting.size(); ++next) {  // NOLINT(modernize-loop-convert)
      const Waiting one = waiting[next];
      heap = one.value.heap();
      if (auto why = misfit(*one.step, one.value.record()))
        return " shares a " + std::string(one.step->live->name) + *why;
    }
    return std::nullopt;
  }

  void assign_all(const Step& root, const std::byte* record, void* object) {
    assign(root, record, static_cast<std::byte*>(object));
    for (std::size_t next = 0; next < waiting.size(); ++next) {  // NOLINT(modernize-loop-convert)
      const Waiting one = waiting[next];
      heap = one.value.heap();
      assign(*one.step, one.value.record(), one.object);
    }
  }

  // The rest of a sentence that starts with the value's path.
  [[nodiscard]] std::optional<std::string> misfit(const Step& step, const std::byte* record) {
    if (!step.may_refuse) return std::nullopt;
    if (step.action == Action::number) return number_misfit(step, record);
    if (step.action == Action::proxy) return misfit(*step.element, record);
    const Cursor<Old> old(step.old, record, heap);
    for (const auto* lost : step.lost_alternatives) {
      if (has_elements(old.field(*lost).kind()) && old.field(*lost).length() != 0)
        return " holds a " + std::string(lost->name) +
               ", which is no longer one of its alternatives";
    }
    for (const auto& [live, offset, part] : step.fields) {
      if (auto why = misfit(*part, record + offset)) return "." + std::string(live->name) + *why;
    }
    if (step.action != Action::elements) return std::nullopt;

    const auto elements = old.elements();
    const std::size_t count = elements.size();
    if constexpr (std::same_as<Old, StoredType>) {
      if (old.identity() != 0 && count == 0) {
        if (const Stored value = shared.value_to_check(old, *step.element->live))
          waiting.push_back({step.element, value, nullptr});
      }
    }
    // An array that has become shorter loses its last elements.
    const bool were_arrays = step.old->kind == Kind::array && step.live->kind == Kind::array;
    if (count > room_in(*step.live) && !were_arrays) {
      return " has " + std::to_string(count) + " elements, too many for " +
             std::string(step.live->name);
    }
    for (std::size_t i = room_in(*step.live); i < count && is_bitset(step.old->name); ++i) {
      if (elements[i].number() != Number(0))
        return " has bit " + std::to_string(i) + " set, for which it has no room now";
    }
    for (std::size_t i = 0; i < std::min(count, room_in(*step.live)); ++i) {
      if (auto why = misfit(*step.element, elements[i].record()))
        return "[" + std::to_string(i) + "]" + *why;
    }
    return std::nullopt;
  }

  void assign(const Step& step, const std::byte* record, std::byte* object) {
    const TypeInfo& live = *step.live;
    switch (step.action) {
      case Action::keep_default:
        break;
      case Action::copy:
      case Action::bytes:
        std::memcpy(object, record, live.size);
        break;
      case Action::move:
        detail::destroy_values(live, object);
        live.operations.move(live, object, const_cast<std::byte*>(record));
        break;
      case Action::clear:
        std::memset(object, 0, live.size);
        break;
      case Action::number:
        assign_number(step, record, object);
        break;
      case Action::string:
        reinterpret_cast<std::string*>(object)->assign(*Cursor<Old>(step.old, record, heap).text());
        break;
      case Action::fields:
        for (std::size_t i = 0; i < step.hidden_bits.size(); ++i)
          object[i] = (object[i] & ~step.hidden_bits[i]) | (record[i] & step.hidden_bits[i]);
        for (const auto& [field, offset, part] : step.fields) {
          const bool was_refused = refusal.has_value();
          assign(*part, record + offset, object + field->offset);
          if (refusal && !was_refused) refusal = "." + std::string(field->name) + *refusal;
        }
        break;
      case Action::elements:
        assign_elements(step, {step.old, record, heap}, Live(live, object));
        break;
      case Action::proxy: {
        const Proxy proxy(Live(live, object));
        assign(*step.element, record, static_cast<std::byte*>(proxy.value().object()));
        note(step, proxy.store());
        break;
      }
    }
  }

 private:
  void note(const Step& step, const Status& status) {
    if (!status && !refusal)
      refusal = " has a " + std::string(step.live->name) +
                " that does not fit: " + status.error().message;
  }

  static bool assign_number(const Step& step, const std::byte* record, void* object) {
    std::optional<Number> number = load_number(number_kind(step.old), record);
    if (step.unit) number = step.unit->of(*number);
    if (step.enumerators) number = step.enumerators->live_value(*number);
    return number && store_number(number_kind(LiveType(*step.live)), *number, object);
  }

  static std::optional<std::string> number_misfit(const Step& step, const std::byte* record) {
    if (std::uint64_t scratch = 0; assign_number(step, record, &scratch)) return std::nullopt;
    const Number old = load_number(number_kind(step.old), record);
    if (step.enumerators && !step.enumerators->live_value(old))
      return step.enumerators->why_lost(old);
    if (step.unit) {
      return " is " + number_text(step.unit->of(old)) + " in its new unit, which does not fit in " +
             std::string(step.live->name);
    }
    const auto* named = enumerator_with(step.old, old);
    return " is " + (named != nullptr ? std::string(named->name) : number_text(old)) +
           ", which does not fit in " + std::string(step.live->name);
  }

  void assign_elements(const Step& step, Cursor<Old> value, Live list) {
    const auto old = value.elements();
    const Step& element = *step.element;
    const auto assign_one = [&](std::size_t index, Live target) {
      return assign(element, old[index].record(), static_cast<std::byte*>(target.object())),
             Status{};
    };
    if constexpr (std::same_as<Old, StoredType>) {
      if (const std::uint64_t identity = value.identity();
          identity != 0 && list.type().form == Form::shared) {
        if (shared.share(list, identity, old.size() != 0)) {
          static_cast<void>(assign_one(0, list.child(0)));
        } else if (const Stored elsewhere = shared.value_to_set(value, list.type())) {
          waiting.push_back({&element, elsewhere, static_cast<std::byte*>(list.child(0).object())});
        }
        return;
      } else if (identity != 0 && old.size() == 0) {
        return note(step, Error{"its value was shared, and is stored with another holder"});
      }
    }
    const std::size_t count = std::min(old.size(), room_in(list.type()));
    if (element.action != Action::copy || list.type().operations.addresses != nullptr ||
        !old.are_contiguous())
      return note(step, fill(list, count, std::ref(assign_one)));
    if ((list.kind() == Kind::array || list.renew(count)) && count != 0)
      detail::copy_bytes(list.elements()[0].object(),
                         {old.items.first, count * element.live->size});
  }
};

}  // namespace

void SharedObjects::adopt(Live pointer) {
  const TypeInfo& type = pointer.type();
  const auto copy = [&](void* raw) { type.operations.copy(type, raw, pointer.record()); };
  objects_.emplace(Key{reinterpret_cast<std::uintptr_t>(pointer.child(0).record()), type.element},
                   Object{.pointer = {type, copy}, .is_adopted = true});
}

bool SharedObjects::share(Live pointer, std::uint64_t identity, bool has_value) {
  const TypeInfo& type = pointer.type();
  const std::pair key{identity, type.element};
  auto known = objects_.find(key);
  if (known == objects_.end()) {
    // In a rollback, the pointer may still lead to that very object.
    const bool is_original =
        reinterpret_cast<std::uintptr_t>(pointer.child(0).record()) == identity;
    if (!is_original && !pointer.renew(1)) return false;
    const auto copy = [&](void* raw) { type.operations.copy(type, raw, pointer.record()); };
    known = objects_.emplace(key, Object{{type, copy}}).first;
  } else {
    // The two pointers differ at most in whether the object is const.
    detail::destroy_values(type, pointer.object());
    type.operations.copy(type, pointer.object(), known->second.pointer.get());
  }
  if (!has_value || !known->second.awaits_value(type)) return false;
  known->second.has_value = true;
  return true;
}

Stored SharedObjects::value_to_check(Stored pointer, const TypeInfo& live) {
  return find_ && checked_.emplace(pointer.identity(), &live).second ? find_(pointer) : Stored();
}

Stored SharedObjects::value_to_set(Stored pointer, const TypeInfo& live_pointer) {
  const auto known = objects_.find({pointer.identity(), live_pointer.element});
  if (!find_ || known == objects_.end() || !known->second.awaits_value(live_pointer)) return {};
  const Stored value = find_(pointer);
  known->second.has_value = static_cast<bool>(value);
  return value;
}

template <class Old>
Status Migration<Old>::match(Old old, const TypeInfo& live) {
  TypeMatcher<Old> matcher(steps_);
  const auto root = matcher.match(old, live, std::string(live.name));
  needs_trial_ = matcher.needs_trial && std::same_as<Old, StoredType>;
  return root ? Status{} : root.error();
}

template <class Old>
std::optional<std::string> Migration<Old>::misfit(Cursor<Old> value, SharedObjects& shared) const {
  const TypeInfo& live = *root().live;
  Carrier<Old> checker{value.heap(), shared};
  std::optional<std::string> why = checker.misfit(root(), value.record());
  if (!why) why = checker.misfit_in_waiting();
  if (!why && needs_trial_) {
    // A large shared object is tried with one of its holders, and not with each.
    SharedObjects tried = checker.waiting.empty() ? SharedObjects() : shared.afresh();
    const reflect::ScratchObject trial(live,
                                       [&](void* raw) { detail::construct_blank(live, raw); });
    Carrier<Old> carrier{value.heap(), tried};
    carrier.assign_all(root(), value.record(), trial.get());
    why = carrier.refusal;
  }
  return why ? std::optional(std::string(live.name) + *why) : std::nullopt;
}

template <class Old>
void Migration<Old>::assign(Cursor<Old> value, void* object, SharedObjects& shared) const {
  Carrier<Old>{value.heap(), shared}.assign_all(root(), value.record(), object);
}

template class Migration<LiveType>;
template class Migration<StoredType>;

}  // namespace vitrine::value
