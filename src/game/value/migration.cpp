#include "game/value/migration.hpp"

#include <algorithm>
#include <map>

#include "game/reflect/objects.hpp"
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

template <class Old>
class TypeMatcher {
  using Step = MigrationStep<Old>;
  using Action = typename Step::Action;
  static constexpr bool from_live = std::same_as<Old, LiveType>;

 public:
  explicit TypeMatcher(std::deque<Step>& steps) : steps_(steps) {}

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

  static Error mismatch(const Step& step, const std::string& path) {
    return {path + " was stored as " + std::string(step.old->name) +
            ", which cannot be loaded into " + std::string(step.live->name)};
  }

  Status choose_action(Step& step, const std::string& path) {
    const Kind old = step.old->kind;
    const Kind live = step.live->kind;
    if (step.live->empty) return settle(step, Action::keep_default);
    if constexpr (from_live) {
      const bool is_unseen = live == Kind::opaque || live == Kind::pointer;
      if (is_unseen && step.live->operations.move != nullptr && same_layout(*step.old, *step.live))
        return settle(step, Action::move);
    } else {
      if (live == Kind::pointer) return settle(step, Action::clear);
      if (old == Kind::opaque && !step.old->raw) return settle(step, Action::keep_default);
    }
    if (old == Kind::pointer || live == Kind::pointer) return settle(step, Action::keep_default);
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
    const bool may_overflow = old != live.kind && live.kind != Kind::vector;
    return settle(step, Action::elements, may_overflow || step.element->may_refuse);
  }

  Status match_classes(Step& step, const std::string& path) {
    const Old old = step.old;
    const TypeInfo& live = *step.live;
    bool in_place = old->fields.size() == live.fields.size();
    bool all_copied = true;
    bool may_refuse = false;
    for (const FieldInfo& field : live.fields) {
      // The field's own name comes first: a save that has both names was made after the rename.
      const auto* source = find_named(old->fields, field.name);
      if (source == nullptr && !field.hints.renamed_from.empty())
        source = find_named(old->fields, field.hints.renamed_from);
      in_place = in_place && source != nullptr;
      if (source == nullptr || field.type->empty) continue;
      const Result<const Step*> part =
          match(old.of(*source), *field.type, path + "." + std::string(field.name));
      if (!part) return part.error();
      step.fields.push_back({&field, source->offset, *part});
      all_copied = all_copied && (*part)->action == Action::copy && source->offset == field.offset;
      in_place = in_place && (source->offset == field.offset || !has_object_offsets(old));
      may_refuse = may_refuse || (*part)->may_refuse;
    }

    // Bytes without names are taken only while nothing suggests that their meaning has changed.
    std::vector<std::byte> hidden = detail::hidden_bits(live);
    const bool has_hidden = !hidden.empty();
    if (in_place && old->name == live.name && has_object_bytes(old, live.size))
      step.hidden_bits = std::move(hidden);
    const bool takes_hidden = !step.hidden_bits.empty();
    const bool is_opaque = old->kind == Kind::opaque || live.kind == Kind::opaque;
    if (is_opaque && !takes_hidden && old->size != 0) {
      if (old->name != live.name) return mismatch(step, path);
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

  // The rest of a sentence that starts with the value's path.
  [[nodiscard]] std::optional<std::string> misfit(const Step& step, const std::byte* record) const {
    if (!step.may_refuse) return std::nullopt;
    if (step.action == Action::number) return number_misfit(step, record);
    for (const auto& [live, offset, part] : step.fields) {
      if (auto why = misfit(*part, record + offset)) return "." + std::string(live->name) + *why;
    }
    if (step.action != Action::elements) return std::nullopt;

    const auto [first, count] = step.old.items(record, heap);
    // An array that has become shorter loses its last elements.
    const bool were_arrays = step.old->kind == Kind::array && step.live->kind == Kind::array;
    if (count > room_in(*step.live) && !were_arrays) {
      return " has " + std::to_string(count) + " elements, too many for " +
             std::string(step.live->name);
    }
    for (std::size_t i = 0; i < std::min(count, room_in(*step.live)); ++i) {
      if (auto why = misfit(*step.element, first + i * step.element->old->size))
        return "[" + std::to_string(i) + "]" + *why;
    }
    return std::nullopt;
  }

  void assign(const Step& step, const std::byte* record, std::byte* object) const {
    const TypeInfo& live = *step.live;
    switch (step.action) {
      case Action::keep_default:
        break;
      case Action::copy:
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
        for (const auto& [field, offset, part] : step.fields)
          assign(*part, record + offset, object + field->offset);
        break;
      case Action::elements:
        assign_elements(step, step.old.items(record, heap), Live(live, object));
        break;
    }
  }

 private:
  static std::size_t room_in(const TypeInfo& list) {
    return list.kind == Kind::vector ? SIZE_MAX : list.kind == Kind::array ? list.count : 1;
  }

  static bool assign_number(const Step& step, const std::byte* record, void* object) {
    std::optional<Number> number = load_number(number_kind(step.old), record);
    if (step.enumerators) number = step.enumerators->live_value(*number);
    return number && store_number(number_kind(LiveType(*step.live)), *number, object);
  }

  static std::optional<std::string> number_misfit(const Step& step, const std::byte* record) {
    if (std::uint64_t scratch = 0; assign_number(step, record, &scratch)) return std::nullopt;
    const Number old = load_number(number_kind(step.old), record);
    if (step.enumerators && !step.enumerators->live_value(old))
      return step.enumerators->why_lost(old);
    const auto* named = enumerator_with(step.old, old);
    return " is " + (named != nullptr ? std::string(named->name) : number_text(old)) +
           ", which does not fit in " + std::string(step.live->name);
  }

  void assign_elements(const Step& step, Items old, Live list) const {
    const std::size_t count = std::min(old.count, room_in(list.type()));
    if ((list.kind() != Kind::array && !list.renew(count)) || count == 0) return;
    auto* const first = static_cast<std::byte*>(list.elements()[0].object());
    const Step& element = *step.element;
    if (element.action == Action::copy)
      return detail::copy_bytes(first, {old.first, count * element.live->size});
    for (std::size_t i = 0; i < count; ++i)
      assign(element, old.first + i * element.old->size, first + i * element.live->size);
  }
};

}  // namespace

template <class Old>
Status Migration<Old>::match(Old old, const TypeInfo& live) {
  const auto root = TypeMatcher<Old>(steps_).match(old, live, std::string(live.name));
  return root ? Status{} : root.error();
}

template <class Old>
std::optional<std::string> Migration<Old>::misfit(Cursor<Old> value) const {
  const std::optional<std::string> why = Carrier<Old>{value.heap()}.misfit(root(), value.record());
  return why ? std::optional(std::string(root().live->name) + *why) : std::nullopt;
}

template <class Old>
void Migration<Old>::assign(Cursor<Old> value, void* object) const {
  Carrier<Old>{value.heap()}.assign(root(), value.record(), static_cast<std::byte*>(object));
}

template class Migration<LiveType>;
template class Migration<StoredType>;

}  // namespace vitrine::value
