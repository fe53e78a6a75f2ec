#include "game/snapshot/record_layouts.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "game/reflect/objects.hpp"
#include "game/value/types.hpp"

namespace vitrine::detail {
namespace {

// Repeats the mask of one record until a long loop over whole vector registers fits it.
void set_mask(CopyPlan& plan, const std::vector<std::byte>& bits) {
  if (std::all_of(bits.begin(), bits.end(), [](std::byte b) { return b == std::byte{0xff}; })) {
    return;
  }
  const std::size_t size =
      bits.size() > 1024 ? bits.size() : round_up_to(1024, std::lcm(bits.size(), std::size_t{32}));
  plan.mask.resize(size);
  for (std::size_t at = 0; at < size; at += bits.size()) copy_bytes(&plan.mask[at], bits);
}

void make_plain(CopyPlan& plan, const TypeInfo& type, const std::vector<std::byte>& bits = {}) {
  plan.plain = true;
  plan.record_size = type.size;
  plan.record_alignment = std::min<std::size_t>(type.alignment, 8);
  set_mask(plan, bits);
}

void add_kept_bits(const CopyPlan& part, std::byte* bits) {
  for (std::size_t i = 0; i < part.record_size; ++i) {
    bits[i] |= part.mask.empty() ? std::byte{0xff} : part.mask[i];
  }
}

void add_fixed(CopyPlan& plan, const FixedCopy& step) {
  FixedCopy* last = plan.fixed.empty() ? nullptr : &plan.fixed.back();
  if (last != nullptr && last->mask == nullptr && step.mask == nullptr &&
      last->from + last->size == step.from && last->to + last->size == step.to) {
    last->size += step.size;
  } else {
    plan.fixed.push_back(step);
  }
}

void add_whole_object(CopyPlan& plan, const CopyPlan& part, std::size_t from, std::size_t to) {
  add_fixed(plan, {from, to, part.record_size, part.mask.empty() ? nullptr : part.mask.data()});
}

// Turns a plain plan into the first step of one whose record has more.
void make_extendable(CopyPlan& plan) {
  if (plan.plain) add_whole_object(plan, plan, 0, 0);
  plan.plain = false;
}

// Makes room at the end of the record, and returns where.
std::size_t extend_record(CopyPlan& plan, std::size_t size, std::size_t alignment) {
  const std::size_t offset = round_up_to(plan.record_size, alignment);
  plan.record_size = offset + size;
  plan.record_alignment = std::max(plan.record_alignment, alignment);
  return offset;
}

std::size_t append_part(CopyPlan& plan, const CopyPlan& part, std::size_t from) {
  const std::size_t to = extend_record(plan, part.record_size, part.record_alignment);
  if (part.plain) add_whole_object(plan, part, from, to);
  for (const FixedCopy& step : part.fixed) {
    add_fixed(plan, {from + step.from, to + step.to, step.size, step.mask});
  }
  for (HeapCopy step : part.heap) {
    step.from += from;
    step.to += to;
    plan.heap.push_back(step);
  }
  return to;
}

std::uint32_t append_step(CopyPlan& plan, HeapCopy step,
                          std::size_t alignment = alignof(HeapRange)) {
  make_extendable(plan);
  step.to = extend_record(plan, step.size, alignment);
  plan.heap.push_back(step);
  return static_cast<std::uint32_t>(step.to);
}

// A schema lets a type hold itself only through a vector.
bool leads_to_itself(const TypeInfo& pointer) {
  return value::holds(
      value::LiveType(*pointer.element),
      [&](value::LiveType part) {
        return part->element == pointer.element && part->name == pointer.name;
      },
      [](value::LiveType part) { return part->kind != Kind::vector; });
}

SchemaField describe_field(const TypeInfo& whole, const FieldInfo& field, TypeIndex type) {
  const FieldHints& hints = field.hints;
  return {.name = std::string(field.name),
          .type = type,
          .min = hints.min,
          .max = hints.max,
          .unit = std::string(hints.unit),
          .tooltip = std::string(hints.tooltip),
          .color = hints.color,
          .hidden = hints.hidden,
          .read_only = hints.read_only || whole.read_only || field.type->read_only};
}

}  // namespace

TypeIndex RecordLayouts::add(const TypeInfo& type) {
  const std::size_t first_new = types_.size();
  const TypeIndex index = lay_out(type);
  // The elements of vectors come last, because one may hold the very type that holds the vector.
  for (std::size_t i = first_new; i < waiting_.size(); ++i) {
    if (waiting_[i] != nullptr) lay_out(*waiting_[i]);
  }
  return index;
}

TypeIndex RecordLayouts::reserve(const TypeInfo& type) {
  const auto [entry, is_new] = indices_.try_emplace(&type);
  if (is_new) entry->second = add_empty(&type);
  return entry->second;
}

TypeIndex RecordLayouts::add_empty(const TypeInfo* waiting) {
  waiting_.push_back(waiting);
  types_.emplace_back();
  plans_.emplace_back();
  return static_cast<TypeIndex>(types_.size() - 1);
}

bool RecordLayouts::wants_text(const TypeInfo& type) const {
  if (type.operations.text == nullptr || type.empty || type.proxy != nullptr) return false;
  // Standard libraries differ in which types have a text, and a save is the same from each.
  if (is_for_saves()) return type.saves_bytes && type.fields.empty() && !is_standard(type);
  if (type.kind == Kind::opaque) return true;
  return type.kind == Kind::structure &&
         (type.fields.empty() || type.has_found_members || text_ == SnapshotText::always);
}

TypeIndex RecordLayouts::lay_out(const TypeInfo& type) {
  const TypeIndex index = reserve(type);
  if (waiting_[index] == nullptr) return index;
  waiting_[index] = nullptr;

  SchemaType stored{.name = std::string(type.name),
                    .kind = type.kind,
                    .memory_size = static_cast<std::uint32_t>(type.size),
                    .form = type.form};
  CopyPlan& plan = plans_[index];
  plan.object_size = type.size;
  switch (type.kind) {
    case Kind::boolean:
      // A bool that the game never initialised must not make the snapshot invalid.
      make_plain(plan, type, {std::byte{1}});
      break;
    case Kind::enumeration:
      stored.element = lay_out(*type.element);
      for (const auto& [name, value] : type.enumerators) {
        stored.enumerators.push_back({std::string(name), value});
      }
      make_plain(plan, type, plans_[stored.element].mask);
      break;
    case Kind::string:
      append_step(plan, {.source = HeapCopy::Source::string, .type = &type});
      break;
    case Kind::vector:
    case Kind::optional:
      lay_out_sequence(type, stored, plan);
      break;
    case Kind::opaque:
    case Kind::structure:
      if (type.proxy != nullptr) {
        lay_out_proxy(type, stored, plan);
      } else if (type.form == Form::variant) {
        lay_out_variant(type, stored, plan);
      } else {
        lay_out_structure(type, stored, plan);
      }
      break;
    case Kind::array:
      lay_out_array(type, stored, plan);
      break;
    default:
      make_plain(plan, type);
  }
  if (wants_text(type))
    stored.text_offset = append_step(plan, {.source = HeapCopy::Source::text, .type = &type});
  if (!plan.plain) plan.record_size = round_up_to(plan.record_size, plan.record_alignment);

  stored.size = static_cast<std::uint32_t>(plan.record_size);
  types_[index] = std::move(stored);
  return index;
}

void RecordLayouts::lay_out_structure(const TypeInfo& type, SchemaType& stored, CopyPlan& plan) {
  bool all_plain = true;
  std::size_t field_bytes = 0;
  for (const FieldInfo& field : type.fields) {
    stored.fields.push_back(describe_field(type, field, lay_out(*field.type)));
    const CopyPlan& part = plans_[stored.fields.back().type];
    all_plain = all_plain && (part.plain || field.type->empty);
    field_bytes += part.record_size;
  }

  // Of a class whose fields are listed, a save holds only those.
  const bool keeps_hidden = !is_for_saves() || type.fields.empty() || type.saves_bytes;
  std::vector<std::byte> bits = keeps_hidden ? hidden_bits(type) : std::vector<std::byte>{};
  stored.raw = !bits.empty();
  if (!stored.raw && !is_for_saves()) stored.count = unlisted_bytes(type);
  // Libraries differ in the order in which a tuple keeps its items.
  const bool is_only_fields =
      field_bytes == type.size && std::ranges::is_sorted(type.fields, {}, &FieldInfo::offset);
  const bool plain =
      all_plain && (field_bytes > 0 || stored.raw) && (type.trivial || is_only_fields);
  if (plain) {
    bits.resize(type.size);
  } else if (stored.raw) {
    make_plain(plan, type, bits);
    make_extendable(plan);
  }
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    const CopyPlan& part = plans_[stored.fields[i].type];
    const std::size_t from = type.fields[i].offset;
    if (plain) add_kept_bits(part, bits.data() + from);
    stored.fields[i].offset =
        static_cast<std::uint32_t>(plain ? from : append_part(plan, part, from));
  }
  if (plain) make_plain(plan, type, bits);
}

// The values share the start of the record. A flag for each alternative follows the largest.
void RecordLayouts::lay_out_variant(const TypeInfo& type, SchemaType& stored, CopyPlan& plan) {
  std::size_t size = 0;
  std::size_t alignment = alignof(HeapRange);
  for (const FieldInfo& field : type.fields) {
    const CopyPlan& value = plans_[lay_out(*field.type->element)];
    size = std::max(size, value.record_size);
    alignment = std::max(alignment, value.record_alignment);
  }
  CopyPlan& each = alternatives_.emplace_back();
  for (const FieldInfo& field : type.fields) {
    const TypeIndex element = lay_out(*field.type->element);
    each.heap.push_back({.source = HeapCopy::Source::sequence,
                         .from = field.offset,
                         .to = size++,
                         .type = field.type,
                         .element = &plans_[element]});
    const TypeIndex alternative = add_empty(nullptr);
    types_[alternative] = {.name = std::string(field.type->name),
                           .kind = Kind::optional,
                           .size = static_cast<std::uint32_t>(size),
                           .memory_size = static_cast<std::uint32_t>(field.type->size),
                           .element = element,
                           .form = Form::alternative};
    stored.fields.push_back(describe_field(type, field, alternative));
  }
  HeapCopy step{.source = HeapCopy::Source::variant,
                .size = round_up_to(size, alignment),
                .type = &type,
                .element = &each};
  if (std::optional<PlainAlternatives> plain = PlainAlternatives::of(step))
    step.plain = &plain_alternatives_.emplace_back(*std::move(plain));
  append_step(plan, step, alignment);
}

void RecordLayouts::lay_out_sequence(const TypeInfo& type, SchemaType& stored, CopyPlan& plan) {
  stored.element = reserve(*type.element);
  if (type.form == Form::alternative) stored.form = Form::plain;  // It is apart from its variant.
  if (is_owning_pointer(type.form) && leads_to_itself(type)) stored.kind = Kind::vector;
  const bool is_shared = type.form == Form::shared;
  append_step(plan, {.source = is_shared ? HeapCopy::Source::shared : HeapCopy::Source::sequence,
                     .size = is_shared ? sizeof(SharedRecord) : sizeof(HeapRange),
                     .type = &type,
                     .element = &plans_[stored.element],
                     .shared = shared_.get()});
}

// It is stored as its proxy is, under its own name.
void RecordLayouts::lay_out_proxy(const TypeInfo& type, SchemaType& stored, CopyPlan& plan) {
  const TypeIndex proxy = lay_out(*type.proxy);
  // It is unfinished if it holds this very type, as a property that returns its own class does.
  if (types_[proxy].size == 0) return;
  const SchemaType own = std::exchange(stored, types_[proxy]);
  if (!stored.raw) {
    stored.name = own.name;
    stored.memory_size = own.memory_size;
  }
  const CopyPlan& part = plans_[proxy];
  append_step(plan,
              {.source = HeapCopy::Source::proxy,
               .size = part.record_size,
               .type = &type,
               .element = &part},
              part.record_alignment);
}

void RecordLayouts::lay_out_array(const TypeInfo& type, SchemaType& stored, CopyPlan& plan) {
  stored.element = lay_out(*type.element);
  stored.count = static_cast<std::uint32_t>(type.count);
  const CopyPlan& part = plans_[stored.element];
  if (part.plain && type.count * part.object_size == type.size) {
    std::vector<std::byte> bits(part.mask.empty() ? 0 : type.size);
    for (std::size_t at = 0; at < bits.size(); at += part.object_size)
      add_kept_bits(part, &bits[at]);
    return make_plain(plan, type, bits);
  }
  for (std::size_t i = 0; i < type.count; ++i) append_part(plan, part, i * part.object_size);
}

}  // namespace vitrine::detail
