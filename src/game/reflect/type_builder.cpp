#include <vitrine/reflect.hpp>

#include "base/bytes.hpp"
#include "base/lists.hpp"
#include "game/reflect/composite_operations.hpp"
#include "game/reflect/inline_namespaces.hpp"
#include "game/reflect/kinds.hpp"
#include "game/reflect/signature_text.hpp"
#include "game/reflect/type_record.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <locale>
#include <mutex>
#include <sstream>
#include <unordered_set>
#include <utility>

namespace vitrine::detail {
namespace {

struct DescribedTypes {
  std::recursive_mutex mutex;
  std::forward_list<TypeRecord> records;
};

// Never destroyed: the destructor of a global World still needs its types.
DescribedTypes& described_types() {
  static auto* const types = new DescribedTypes;
  return *types;
}

FieldInfo* find_field(TypeRecord& record, std::size_t offset, const TypeInfo& type) {
  return first_where(record.fields,
                     [&](auto& one) { return one.offset == offset && one.type == &type; });
}

void keep_access(TypeRecord& record, const ProxyAccess& access) {
  record.callables.resize(access.callables_size / sizeof(std::max_align_t) + 1);
  std::memcpy(record.callables.data(), access.callables, access.callables_size);
  TypeInfo& info = record.info;
  info.callables = record.callables.data();
  info.operations.get = access.get;
  info.operations.set = access.set;
  info.may_refuse = access.may_refuse;
  info.read_only = access.set == nullptr;
}

// All that `to` says of its contents becomes what `from` says. It keeps its name and its lifetime.
void take_contents(TypeInfo& to, const TypeInfo& from) {
  const TypeInfo own = std::exchange(to, from);
  to.name = own.name;
  to.size = own.size;
  to.alignment = own.alignment;
  to.empty = own.empty;
  to.trivial = own.trivial;
  to.polymorphic = own.polymorphic;
  to.operations.construct = own.operations.construct;
  to.operations.copy = own.operations.copy;
  to.operations.move = own.operations.move;
  to.operations.destroy = own.operations.destroy;
  if (own.operations.text != nullptr) to.operations.text = own.operations.text;
}

// Such a set or map is in the order of addresses, which differ in the next process.
bool has_pointers_for_keys(const TypeInfo& container) {
  const TypeInfo* key = container.element;
  if (is_map(container.form)) key = key->fields.empty() ? nullptr : key->fields[0].type;
  return key != nullptr && is_owning_pointer(key->form);
}

// In order of value, before other names for the same.
void insert_enumerator(TypeRecord& record, std::string_view name, std::uint64_t bits) {
  const auto value = static_cast<std::int64_t>(truncated(record.info.element->kind, bits).bits());
  std::vector<EnumeratorInfo>& known = record.enumerators;
  known.insert(std::ranges::lower_bound(known, value, {}, &EnumeratorInfo::value),
               {record.keep(name), value});
}

// A value beyond the enum's range may show a name again; the first is the true one.
template <class F>
void add_found(TypeRecord& record, const char* signature, std::size_t count, F value_at) {
  const std::vector<std::string_view> names = reflect::enumerators_in_signature(signature);
  if (names.size() != count) return;
  std::unordered_set<std::string_view> known;
  for (const EnumeratorInfo& one : record.enumerators) known.insert(one.name);
  for (std::size_t at = 0; at < count; ++at) {
    if (!names[at].empty() && known.insert(names[at]).second)
      insert_enumerator(record, names[at], value_at(at));
  }
}

}  // namespace

const TypeInfo& resolve(TypeSlot& slot) {
  DescribedTypes& types = described_types();
  const std::lock_guard lock(types.mutex);
  if (slot.info) return *slot.info;
  TypeRecord& record = types.records.emplace_front();
  slot.info = &record.info;  // First, because a type may contain itself.
  TypeBuilder builder(record);
  slot.describe(builder);
  record.sample = std::vector<std::byte>();
  record.is_finished = true;
  record.publish();
  return record.info;
}

const TypeRecord* record_of(const TypeInfo& type) {
  return first_where(described_types().records, [&](auto& one) { return &one.info == &type; });
}

const TypeInfo& TypeRecord::add_property_type(const TypeInfo& proxy, const ProxyAccess& access) {
  TypeRecord& property = properties.emplace_front();
  keep_access(property, access);
  property.info.proxy = &proxy;
  property.info.name = proxy.name;
  property.info.size = info.size;
  property.info.alignment = info.alignment;
  return property.info;
}

std::string portable_type_name(std::string_view spelled) {
  return reflect::normalize_type_name(spelled);
}

void TypeBuilder::note_defaults(const char* signature, std::size_t before, const char* values,
                                std::size_t needed) {
  reflect::add_default_arguments(record_.defaults, reflect::type_in_signature(signature), before,
                                 reflect::values_in_signature(values), needed);
}

void TypeBuilder::note_linker_name(const char* mangled) {
  reflect::add_full_names(record_.full_names, mangled);
}

TypeInfo& TypeBuilder::begin(const char* signature, std::size_t size, std::size_t alignment,
                             Kind kind) {
  set_name(reflect::with_inline_namespaces(
      reflect::normalize_type_name(reflect::type_in_signature(signature), record_.defaults),
      std::exchange(record_.full_names, {})));
  record_.info.size = size;
  record_.info.alignment = alignment;
  record_.info.kind = kind;
  return record_.info;
}

void TypeBuilder::begin_scalar(const char* signature, std::size_t size, std::size_t alignment,
                               Kind kind) {
  TypeInfo& info = begin(signature, size, alignment, kind);
  info.trivial = true;
  info.operations = {.construct = &construct_zeroed, .copy = &copy_bytes, .move = &move_bytes};
  if (kind != Kind::pointer) info.operations.clear_padding = &clear_no_padding;
}

TypeInfo& TypeBuilder::info() { return record_.info; }

void TypeBuilder::set_name(std::string_view name) {
  if (!name.empty()) record_.info.name = record_.keep(name);
}

void TypeBuilder::set_element(TypeSlot& element) {
  TypeInfo& info = record_.info;
  info.element = &resolve(element);
  if (!is_keyed(info.form) || !has_pointers_for_keys(info)) return;
  info.unordered = true;
  info.operations.element = nullptr;
}

void TypeBuilder::set_array(TypeSlot& element, std::size_t count) {
  TypeInfo& info = record_.info;
  const bool is_c_array = info.kind == Kind::array;
  info.kind = Kind::array;
  info.count = count;
  set_element(element);
  if (is_c_array) reflect::derive_lifetime_from_parts(info);
  reflect::derive_clear_padding_from_parts(info);
}

void TypeBuilder::set_enumerators(TypeSlot& underlying, const char* signature) {
  set_element(underlying);
  record_.info.may_hide_names = true;
  add_found(record_, signature, enum_candidate_count(record_.info.size), enum_candidate);
}

void TypeBuilder::add_enumerator_run(const char* signature, std::uint64_t first) {
  add_found(record_, signature, enum_run_length, [&](std::size_t at) { return first + at; });
}

void TypeBuilder::add_enumerator(std::string_view name, std::int64_t value) {
  std::erase_if(record_.enumerators, [&](const EnumeratorInfo& one) { return one.name == name; });
  insert_enumerator(record_, name, static_cast<std::uint64_t>(value));
}

void* TypeBuilder::sample() {
  const TypeInfo& info = record_.info;
  record_.sample.resize(info.size + info.alignment);
  const auto address = reinterpret_cast<std::uintptr_t>(record_.sample.data());
  return record_.sample.data() + (detail::round_up_to(address, info.alignment) - address);
}

std::size_t TypeBuilder::offset_in_sample(const volatile void* member) {
  return reinterpret_cast<std::uintptr_t>(member) - reinterpret_cast<std::uintptr_t>(sample());
}

void TypeBuilder::set_fields(const char* signature, const volatile void* const* addresses,
                             TypeSlot* const* types, std::size_t count) {
  const std::vector<std::string_view> names = reflect::fields_in_signature(signature);
  record_.info.kind = Kind::structure;
  for (std::size_t i = 0; i < count; ++i) {
    const bool named = names.size() == count && reflect::is_identifier(names[i]);
    record_.fields.push_back(
        {.name = named ? record_.keep(names[i]) : record_.keep("field" + std::to_string(i)),
         .offset = offset_in_sample(addresses[i]),
         .type = &resolve(*types[i])});
  }
  record_.declared_fields = record_.fields;
  record_.publish();
  reflect::derive_clear_padding_from_parts(record_.info);
}

void TypeBuilder::add_field(std::string_view name, std::size_t offset, TypeSlot& type,
                            const FieldHints& hints) {
  drop_guesses();
  const TypeInfo& field_type = resolve(type);
  FieldInfo* field = find_field(record_, offset, field_type);
  if (!field) field = &record_.fields.emplace_back();
  *field = {record_.keep(name), offset, &field_type, record_.keep(hints)};
  record_.info.kind = Kind::structure;
}

void TypeBuilder::add_property(std::string_view name, const ProxyAccess& access,
                               const FieldHints& hints) {
  drop_guesses();
  const TypeInfo& property = record_.add_property_type(resolve(*access.type), access);
  FieldInfo* field = first_with(record_.fields, &FieldInfo::name, name);
  if (!field) field = &record_.fields.emplace_back();
  *field = {record_.keep(name), 0, &property, record_.keep(hints)};
  record_.info.kind = Kind::structure;
}

void TypeBuilder::set_proxy(const ProxyAccess& access) {
  if (!record_.is_guessed)
    mark_as_guessed(record_.fields.empty() ? record_.info.operations.clear_padding : nullptr);
  drop_guesses();
  keep_access(record_, access);
  record_.info.proxy = &resolve(*access.type);
}

// Members that only some compilers find are dropped, so that all of them write the same save.
void TypeBuilder::save_bytes() {
  if (record_.info.has_found_members) drop_guesses();
  TypeInfo& info = record_.info;
  info.saves_bytes = true;
  if (!info.operations.clear_padding) info.operations.clear_padding = &clear_no_padding;
}

void TypeBuilder::add_tuple_item(const volatile void* address_in_sample, TypeSlot& type) {
  record_.info.kind = Kind::structure;
  record_.fields.push_back(
      {.name = record_.keep(std::string("_") += std::to_string(record_.fields.size())),
       .offset = offset_in_sample(address_in_sample),
       .type = &resolve(type)});
}

void TypeBuilder::add_alternative(TypeSlot& alternative) {
  const TypeInfo& type = resolve(alternative);
  record_.fields.push_back({.type = &type});
  // A name must mean the same type however the alternatives are ordered.
  const std::string plain = reflect::name_as_identifier(type.name);
  std::vector<FieldInfo*> namesakes;
  bool types_differ = false;
  for (FieldInfo& field : record_.fields) {
    if (reflect::name_as_identifier(field.type->name) != plain) continue;
    namesakes.push_back(&field);
    types_differ = types_differ || field.type->name != type.name;
    field.name = {};
  }
  for (FieldInfo* field : namesakes) {
    const std::string wanted =
        types_differ ? reflect::whole_name_as_identifier(field->type->name) : plain;
    std::string name = wanted;
    for (int copy = 2; first_with(record_.fields, &FieldInfo::name, name) != nullptr; ++copy)
      name = wanted + "_" + std::to_string(copy);
    field->name = record_.keep(name);
  }
}

void TypeBuilder::look_like(TypeSlot& content) {
  const TypeInfo& type = resolve(content);
  const TypeRecord* known = record_of(type);
  if (!known->is_finished) return;  // It holds this very type.
  take_contents(record_.info, type);
  record_.fields = known->fields;
  record_.enumerators = known->enumerators;
}

void TypeBuilder::derive_padding() {
  record_.publish();
  reflect::derive_clear_padding_from_parts(record_.info);
}

void TypeBuilder::mark_as_guessed(decltype(TypeOperations::clear_padding) clear_own_padding) {
  record_.is_guessed = true;
  record_.clear_own_padding = clear_own_padding;
}

void TypeBuilder::drop_guesses() {
  if (!std::exchange(record_.is_guessed, false)) return;
  take_contents(record_.info, {.operations = {.clear_padding = record_.clear_own_padding}});
  record_.info.may_hide_members = true;
  record_.fields.clear();
  record_.enumerators.clear();
}

void TypeBuilder::set_hints(std::size_t offset, TypeSlot& type, const FieldHints& hints) {
  const TypeInfo& field_type = resolve(type);
  for (const TypeRecord& stand_in : record_.stand_ins) {
    FieldInfo* field = find_field(record_, offset, stand_in.info);
    if (field != nullptr && stand_in.info.empty == field_type.empty) field->type = &field_type;
  }
  if (FieldInfo* field = find_field(record_, offset, field_type)) {
    field->hints = record_.keep(hints);
    return;
  }
  std::fprintf(stderr,
               "vitrine: the hints for a member of %s are ignored, because its fields cannot be "
               "found; describe it with field(name, member, hints)\n",
               std::string(record_.info.name).c_str());
}

// In both the Itanium and the Microsoft ABI, a pointer to a data member starts with its offset.
std::size_t TypeBuilder::offset_of(const void* member) {
#if defined(_MSC_VER)
  std::int32_t offset = 0;
#else
  std::ptrdiff_t offset = 0;
#endif
  std::memcpy(&offset, member, sizeof(offset));
  return static_cast<std::size_t>(offset);
}

std::string stream_text(void (*write)(std::ostream&, const void*), const void* object) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  write(out, object);
  return std::move(out).str();
}

std::string long_double_text(const TypeInfo&, const void* object) {
  const auto write = [](std::ostream& out, const void* value) {
    out.precision(std::numeric_limits<long double>::digits10);
    out << *static_cast<const long double*>(value);
  };
  return stream_text(write, object);
}

void describe_string(TypeBuilder& builder) {
  using T = std::string;
  set_lifetime<T>(builder.begin(type_signature<T>(), sizeof(T), alignof(T), Kind::string));
}

void describe_entity(TypeBuilder& builder) {
  using T = Entity;
  TypeInfo& info = builder.begin(type_signature<T>(), sizeof(T), alignof(T), Kind::entity);
  set_lifetime<T>(info);
  info.operations.clear_padding = &clear_no_padding;
}

}  // namespace vitrine::detail
