#include <vitrine/reflect.hpp>
#include <vitrine/runtime_type.hpp>

#include "base/bytes.hpp"
#include "game/reflect/composite_operations.hpp"
#include "game/reflect/kinds.hpp"
#include "game/reflect/objects.hpp"
#include "game/reflect/signature_text.hpp"
#include "game/reflect/type_record.hpp"

#include <algorithm>
#include <new>
#include <set>

namespace vitrine {
namespace {

Error definition_error(std::string_view type, const std::string& problem) {
  return {"cannot define the type \"" + std::string(type) + "\": " + problem};
}

Error too_large(std::string_view type) {
  return definition_error(
      type, "it would be larger than " + std::to_string(RuntimeType::max_size) + " bytes");
}

Status check_type_name(std::string_view name) {
  if (name.empty()) return definition_error(name, "its name is empty");
  const auto is_control = [](unsigned char c) { return c < ' '; };
  if (std::any_of(name.begin(), name.end(), is_control)) {
    return Error{"cannot define a type whose name has a control character"};
  }
  return {};
}

// Queries and edits address fields and enumerators by these names.
template <class Member>
Status check_member_names(std::string_view type, const std::vector<Member>& members,
                          const std::string& what) {
  if (Status status = check_type_name(type); !status) return status;
  std::set<std::string_view> seen;
  for (const Member& member : members) {
    const std::string subject = "the " + what + " name \"" + std::string(member.name) + "\"";
    if (!reflect::is_identifier(member.name)) {
      return definition_error(type, subject + " is not an identifier");
    }
    if (!seen.insert(member.name).second) return definition_error(type, subject + " is used twice");
  }
  return {};
}

Status check_part(std::string_view type, const std::string& what, const TypeInfo* part) {
  if (!part) return definition_error(type, what + " has no type");
  const std::string subject = what + " is a " + std::string(part->name) + ", which ";
  if (part->size == 0 || part->alignment == 0 || part->size % part->alignment != 0) {
    return definition_error(type, subject + "has no valid size and alignment");
  }
  if (!part->operations.construct) {
    return definition_error(type, subject + "has no default constructor");
  }
  if (!part->operations.move) return definition_error(type, subject + "cannot be moved");
  if (part->size > RuntimeType::max_size) return too_large(type);
  return {};
}

const TypeInfo* integer_type(Kind kind) {
  for (const TypeInfo* type :
       {&type_of<std::int8_t>(), &type_of<std::int16_t>(), &type_of<std::int32_t>(),
        &type_of<std::int64_t>(), &type_of<std::uint8_t>(), &type_of<std::uint16_t>(),
        &type_of<std::uint32_t>(), &type_of<std::uint64_t>()}) {
    if (type->kind == kind) return type;
  }
  return nullptr;
}

std::string instance_name(std::string_view outer, const TypeInfo& element, std::string_view rest) {
  return std::string(outer).append("<").append(element.name).append(rest).append(">");
}

void construct_initial(const TypeInfo& type, void* target) {
  static_assert(std::is_standard_layout_v<detail::TypeRecord>, "its first member leads to it");
  type.operations.copy(type, target, reinterpret_cast<const detail::TypeRecord&>(type).initial);
}

Status keep_initial_values(detail::TypeRecord& record, const std::vector<RuntimeField>& fields) {
  const auto has_initial = [](const RuntimeField& field) { return field.initial != nullptr; };
  if (std::none_of(fields.begin(), fields.end(), has_initial)) return {};
  TypeInfo& info = record.info;
  if (!info.operations.copy)
    return definition_error(info.name, "it has initial values, but cannot be copied");
  record.initial = ::operator new(info.size, std::align_val_t{info.alignment});
  info.operations.construct(info, record.initial);
  for (std::size_t at = 0; at < fields.size(); ++at) {
    if (!has_initial(fields[at])) continue;
    const TypeInfo& part = *fields[at].type;
    void* place = reflect::byte_at(record.initial, record.fields[at].offset);
    detail::destroy_values(part, place);
    part.operations.copy(part, place, fields[at].initial);
  }
  info.operations.construct = &construct_initial;
  return {};
}

}  // namespace

Result<RuntimeType> RuntimeType::structure(std::string_view name,
                                           const std::vector<RuntimeField>& fields) {
  if (Status status = check_member_names(name, fields, "field"); !status) return status.error();
  RuntimeType type(name, Kind::structure);
  detail::TypeRecord& record = *type.record_;
  TypeInfo& info = record.info;
  for (const RuntimeField& field : fields) {
    const std::string what = "the field \"" + std::string(field.name) + "\"";
    if (Status status = check_part(name, what, field.type); !status) return status.error();
    if (!(field.hints.min <= field.hints.max)) {
      return definition_error(name, what + " has a minimum above its maximum");
    }
    const std::size_t offset = detail::round_up_to(info.size, field.type->alignment);
    record.fields.push_back(
        {record.keep(field.name), offset, field.type, record.keep(field.hints)});
    info.size = offset + field.type->size;
    info.alignment = std::max(info.alignment, field.type->alignment);
    if (info.size > max_size) return too_large(name);
  }
  info.empty = fields.empty();
  info.size = info.empty ? 1 : detail::round_up_to(info.size, info.alignment);
  record.publish();
  reflect::derive_lifetime_from_parts(info);
  reflect::derive_clear_padding_from_parts(info);
  if (Status status = keep_initial_values(record, fields); !status) return status.error();
  return type;
}

Result<RuntimeType> RuntimeType::enumeration(std::string_view name,
                                             const std::vector<EnumeratorInfo>& enumerators,
                                             Kind underlying) {
  if (Status status = check_member_names(name, enumerators, "enumerator"); !status) {
    return status.error();
  }
  const TypeInfo* integer = integer_type(underlying);
  if (!integer) return definition_error(name, "its underlying kind is not an integer");
  RuntimeType type(name, Kind::enumeration);
  detail::TypeRecord& record = *type.record_;
  for (const auto& [label, value] : enumerators) {
    if (static_cast<std::int64_t>(
            truncated(integer->kind, static_cast<std::uint64_t>(value)).bits()) != value) {
      return definition_error(name, std::string(label) + " = " + std::to_string(value) +
                                        " does not fit in " + std::string(integer->name));
    }
    record.enumerators.push_back({record.keep(label), value});
  }
  record.info.size = integer->size;
  record.info.alignment = integer->alignment;
  record.info.trivial = true;
  record.info.element = integer;
  record.info.operations = integer->operations;
  record.publish();
  return type;
}

Result<RuntimeType> RuntimeType::array(const TypeInfo& element, std::size_t count) {
  const std::string name = instance_name("std::array", element, ", " + std::to_string(count));
  if (Status status = check_part(name, "its element", &element); !status) return status.error();
  if (count == 0) return definition_error(name, "it has no elements");
  if (count > max_size / element.size) return too_large(name);
  RuntimeType type(name, Kind::array);
  TypeInfo& info = type.record_->info;
  info.size = count * element.size;
  info.alignment = element.alignment;
  info.element = &element;
  info.count = count;
  reflect::derive_lifetime_from_parts(info);
  reflect::derive_clear_padding_from_parts(info);
  return type;
}

Result<RuntimeType> RuntimeType::vector(const TypeInfo& element) {
  const std::string name = instance_name("std::vector", element, "");
  if (Status status = check_part(name, "its element", &element); !status) return status.error();
  RuntimeType type(name, Kind::vector);
  type.record_->info.element = &element;
  reflect::make_runtime_vector(type.record_->info);
  return type;
}

Result<RuntimeType> RuntimeType::optional(const TypeInfo& element) {
  const std::string name = instance_name("std::optional", element, "");
  if (Status status = check_part(name, "its element", &element); !status) return status.error();
  RuntimeType type(name, Kind::optional);
  type.record_->info.element = &element;
  reflect::make_runtime_optional(type.record_->info);
  return type;
}

RuntimeType::RuntimeType(std::string_view name, Kind kind) : record_(new detail::TypeRecord) {
  record_->info.name = record_->keep(name);
  record_->info.kind = kind;
}

RuntimeType::RuntimeType(RuntimeType&& other) noexcept
    : record_(std::exchange(other.record_, nullptr)) {}

RuntimeType& RuntimeType::operator=(RuntimeType&& other) noexcept {
  std::swap(record_, other.record_);
  return *this;
}

RuntimeType::~RuntimeType() {
  if (record_ != nullptr && record_->initial != nullptr) {
    detail::destroy_values(record_->info, record_->initial);
    ::operator delete(record_->initial, std::align_val_t{record_->info.alignment});
  }
  delete record_;
}

const TypeInfo& RuntimeType::info() const { return record_->info; }

}  // namespace vitrine
