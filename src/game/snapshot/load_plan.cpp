#include "game/snapshot/load_plan.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "game/snapshot/copy_plan.hpp"
#include "game/snapshot/stored_number.hpp"
#include "game/snapshot/type_extract.hpp"

namespace vitrine::detail {
namespace {

using LoadAction = LoadStep::Action;

constexpr int max_match_depth = 512;

bool is_number_kind(Kind kind) {
  return is_integer_kind(kind) || is_float_kind(kind) || kind == Kind::enumeration;
}
bool is_list_kind(Kind kind) { return is_sequence_kind(kind) || kind == Kind::array; }
bool is_class_kind(Kind kind) { return kind == Kind::structure || kind == Kind::opaque; }

template <class Member>
const Member* find_named(std::span<const Member> members, std::string_view name) {
  const auto found = std::find_if(members.begin(), members.end(),
                                  [&](const Member& member) { return member.name == name; });
  return found == members.end() ? nullptr : &*found;
}

// The field's own name comes first: a save that has both names was made after the rename.
const SchemaField* stored_field_for(const SchemaType& stored, const FieldInfo& field) {
  const SchemaField* found = find_named<SchemaField>(stored.fields, field.name);
  if (found != nullptr || field.hints.renamed_from.empty()) return found;
  return find_named<SchemaField>(stored.fields, field.hints.renamed_from);
}

class TypeMatcher {
 public:
  explicit TypeMatcher(LoadPlan& plan) : plan_(plan) {}

  Result<const LoadStep*> match(TypeIndex stored, const TypeInfo& live, const std::string& path) {
    const auto [entry, is_new] = known_.try_emplace({stored, &live});
    if (!is_new) return entry->second;
    if (depth_ == max_match_depth) return Error{std::string(live.name) + " is nested too deeply"};
    LoadStep& step = plan_.steps.emplace_back();
    step.stored = &plan_.schema.types[stored];
    step.live = &live;
    entry->second = &step;
    ++depth_;
    const Status status = choose_action(step, path);
    --depth_;
    if (!status) return status.error();
    return &step;
  }

 private:
  static Status settle(LoadStep& step, LoadAction action, bool may_refuse = false) {
    step.action = action;
    step.may_refuse = may_refuse;
    return {};
  }

  static Error mismatch(const LoadStep& step, const std::string& path) {
    return {path + " was stored as " + step.stored->name + ", which cannot be loaded into " +
            std::string(step.live->name)};
  }

  Status choose_action(LoadStep& step, const std::string& path) {
    const Kind stored = step.stored->kind;
    const Kind live = step.live->kind;
    if (step.live->empty) return settle(step, LoadAction::keep_default);
    if (live == Kind::pointer) return settle(step, LoadAction::clear);
    if (stored == Kind::pointer || (stored == Kind::opaque && !step.stored->raw)) {
      return settle(step, LoadAction::keep_default);
    }
    if (is_number_kind(stored) && is_number_kind(live)) return match_numbers(step);
    if (is_class_kind(stored) && is_class_kind(live)) return match_classes(step, path);
    if (is_list_kind(stored) && is_list_kind(live)) return match_lists(step, path);
    if (stored != live) return mismatch(step, path);
    return settle(step, live == Kind::string ? LoadAction::string : LoadAction::copy);
  }

  Status match_numbers(LoadStep& step) {
    const SchemaType& stored = *step.stored;
    const TypeInfo& live = *step.live;
    const bool was_enum = stored.kind == Kind::enumeration;
    const bool is_enum = live.kind == Kind::enumeration;
    step.from = was_enum ? plan_.schema.types[stored.element].kind : stored.kind;
    step.to = is_enum ? live.element->kind : live.kind;
    if (was_enum && is_enum) {
      std::vector<EnumeratorInfo> names;
      for (const auto& [name, value] : stored.enumerators) names.push_back({name, value});
      if (!step.enumerators.emplace(std::move(names), step.from, live).keeps_all_numbers())
        return settle(step, LoadAction::enumerator, true);
    }
    if (step.from == step.to) return settle(step, LoadAction::copy);
    return settle(step, LoadAction::number, true);
  }

  Status match_lists(LoadStep& step, const std::string& path) {
    const TypeInfo& live = *step.live;
    if (live.kind != Kind::array && live.operations.resize == nullptr) {
      return Error{path + " cannot be loaded: " + std::string(live.element->name) +
                   " has no default constructor, or cannot be moved"};
    }
    const Result<const LoadStep*> element = match(step.stored->element, *live.element, path + "[]");
    if (!element) return element.error();
    step.element = *element;

    const Kind stored = step.stored->kind;
    if (stored == Kind::array && live.kind == Kind::array && step.stored->size == live.size &&
        step.element->action == LoadAction::copy) {
      return settle(step, LoadAction::copy);
    }
    const bool may_overflow = stored != live.kind && live.kind != Kind::vector;
    return settle(step, LoadAction::elements, may_overflow || step.element->may_refuse);
  }

  Status match_classes(LoadStep& step, const std::string& path) {
    const SchemaType& stored = *step.stored;
    const TypeInfo& live = *step.live;
    bool in_place = stored.fields.size() == live.fields.size();
    bool all_copied = true;
    bool may_refuse = false;
    for (const FieldInfo& field : live.fields) {
      const SchemaField* source = stored_field_for(stored, field);
      in_place = in_place && source != nullptr;
      if (source == nullptr || field.type->empty) continue;
      const Result<const LoadStep*> part =
          match(source->type, *field.type, path + "." + std::string(field.name));
      if (!part) return part.error();
      step.fields.push_back({&field, source->offset, *part});
      all_copied = all_copied && (*part)->action == LoadAction::copy;
      // Behind the raw bytes of a record, offsets say nothing about the object.
      in_place = in_place && (source->offset == field.offset || stored.size > stored.memory_size);
      may_refuse = may_refuse || (*part)->may_refuse;
    }

    // Bytes without names are taken only while nothing suggests that their meaning has changed.
    std::vector<std::byte> hidden = hidden_bits(live);
    const bool has_hidden = !hidden.empty();
    if (stored.raw && in_place && stored.memory_size == live.size && stored.name == live.name) {
      step.hidden_bits = std::move(hidden);
    }
    const bool takes_hidden = !step.hidden_bits.empty();
    const bool is_opaque = stored.kind == Kind::opaque || live.kind == Kind::opaque;
    if (is_opaque && !takes_hidden && stored.size != 0) {
      if (stored.name != live.name) return mismatch(step, path);
      return Error{path + " cannot be loaded: the layout of " + stored.name +
                   " has changed, and its members have no names to match"};
    }

    const bool is_copy =
        in_place && all_copied && has_hidden == takes_hidden && live.trivial &&
        live.operations.clear_padding != nullptr && stored.size == live.size &&
        std::all_of(step.fields.begin(), step.fields.end(),
                    [](const FieldLoad& load) { return load.stored_offset == load.live->offset; });
    return settle(step, is_copy ? LoadAction::copy : LoadAction::fields, may_refuse);
  }

  LoadPlan& plan_;
  std::map<std::pair<TypeIndex, const TypeInfo*>, const LoadStep*> known_;
  int depth_ = 0;
};

}  // namespace

Result<std::shared_ptr<const LoadPlan>> make_load_plan(const Schema& schema, TypeIndex stored,
                                                       const TypeInfo& live) {
  const std::string name(live.name);
  if (stored >= schema.types.size()) return Error{name + " has no stored type"};
  if (!live.trivial && live.operations.construct == nullptr) {
    return Error{name + " cannot be loaded: it has no default constructor"};
  }
  auto plan = std::make_shared<LoadPlan>();
  plan->schema = extract_type(schema, stored);
  Result<std::vector<TypeTraits>> traits = check_schema(plan->schema);
  if (!traits) return traits.error();
  plan->traits = std::move(*traits);
  if (auto root = TypeMatcher(*plan).match(0, live, name); !root) return root.error();
  return std::shared_ptr<const LoadPlan>(std::move(plan));
}

}  // namespace vitrine::detail
