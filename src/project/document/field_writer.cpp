#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include "base/bytes.hpp"
#include "base/text/text.hpp"
#include "game/reflect/enumerators.hpp"
#include "game/reflect/signature_text.hpp"
#include "game/snapshot/stored_number.hpp"
#include "project/document/fields.hpp"

namespace vitrine::document {
namespace {

template <class T>
std::string shortest_text(T number) {
  if (std::isnan(number)) return "nan";
  char digits[64];
  // 100000 reads better than 1e+05.
  const bool plain = std::abs(number) >= T(1e-4) && std::abs(number) < T(1e9);
  char* const end = std::end(digits);
  return {digits, plain ? std::to_chars(digits, end, number, std::chars_format::fixed).ptr
                        : std::to_chars(digits, end, number).ptr};
}

bool has_text(const TypeInfo& type) {
  if (type.element != nullptr) return has_text(*type.element);
  return type.kind != Kind::opaque && type.kind != Kind::pointer;
}

// A vector or a colour: few numbers, with one letter for a name.
bool is_tuple(const TypeInfo& type) {
  return type.fields.size() >= 2 && type.fields.size() <= 4 &&
         std::all_of(type.fields.begin(), type.fields.end(), [](const FieldInfo& field) {
           return field.name.size() == 1 && field.type->kind >= Kind::int8 &&
                  field.type->kind <= Kind::float64;
         });
}

std::string enumerator_text(const TypeInfo& type, const std::byte* object) {
  const auto number = detail::StoredNumber::read(type.element->kind, object);
  if (const EnumeratorInfo* named = reflect::enumerator_with(type.enumerators, number.bits())) {
    // In an optional, a bare none would mean no value.
    const bool bare = named->name != "none" && reflect::is_identifier(named->name);
    return bare ? std::string(named->name) : text::quote(named->name);
  }
  std::vector<std::string> flags;
  for (const EnumeratorInfo* flag : reflect::flags_in(type.enumerators, type.size, number.bits()))
    flags.emplace_back(flag->name);
  return flags.empty() ? number.text() : text::quote(text::join(flags, " | "));
}

std::string structure_text(const TypeInfo& type, const std::byte* object, FieldContext& context) {
  const bool tuple = is_tuple(type);
  std::string text = tuple ? "(" : "{";
  for (const FieldInfo& field : type.fields) {
    if (!has_text(*field.type)) continue;
    if (text.size() > 1) text += ", ";
    if (!tuple) text.append(field.name) += " = ";
    text += value_text(*field.type, object + field.offset, context);
  }
  return text + (tuple ? ")" : "}");
}

std::string list_text(const TypeInfo& element, const void* first, std::size_t count,
                      FieldContext& context) {
  std::string text = "[";
  for (std::size_t i = 0; i < count; ++i) {
    if (i != 0) text += ", ";
    text += value_text(element, static_cast<const std::byte*>(first) + i * element.size, context);
  }
  return text + "]";
}

void append_differences(std::vector<Field>& fields, const std::string& path, const TypeInfo& type,
                        const std::byte* object, const std::byte* base, FieldContext& context) {
  if (!has_text(type) || (type.trivial && std::memcmp(object, base, type.size) == 0)) return;
  if (type.kind == Kind::structure && (path.empty() || !is_tuple(type))) {
    for (const FieldInfo& field : type.fields) {
      append_differences(fields, path + (path.empty() ? "" : ".") + std::string(field.name),
                         *field.type, object + field.offset, base + field.offset, context);
    }
    return;
  }
  std::string text = value_text(type, object, context);
  if (text != value_text(type, base, context))
    fields.push_back({path.empty() ? std::string(whole_value) : path, std::move(text)});
}

}  // namespace

std::string number_text(double number) { return shortest_text(number); }
std::string number_text(float number) { return shortest_text(number); }

std::string value_text(const TypeInfo& type, const void* object, FieldContext& context) {
  const auto* bytes = static_cast<const std::byte*>(object);
  switch (type.kind) {
    case Kind::opaque:
    case Kind::pointer:
      return "none";
    case Kind::boolean:
      return *bytes != std::byte{0} ? "true" : "false";
    case Kind::character:
      return text::quote({static_cast<const char*>(object), 1});
    case Kind::float32:
      return number_text(detail::load_bytes<float>(bytes));
    case Kind::float64:
      return number_text(detail::load_bytes<double>(bytes));
    case Kind::enumeration:
      return enumerator_text(type, bytes);
    case Kind::entity: {
      const auto entity = detail::load_bytes<Entity>(bytes);
      const std::string id = entity ? context.id_of(entity) : "";
      return id.empty() ? "none" : "@" + id;
    }
    case Kind::string:
      return text::quote(*static_cast<const std::string*>(object));
    case Kind::structure:
      return structure_text(type, bytes, context);
    case Kind::array:
      return list_text(*type.element, object, type.count, context);
    case Kind::vector:
      return list_text(*type.element, type.operations.data(type, object),
                       type.operations.size(type, object), context);
    case Kind::optional:
      if (type.operations.size(type, object) == 0) return "none";
      return value_text(*type.element, type.operations.data(type, object), context);
    default:
      return detail::StoredNumber::read(type.kind, bytes).text();
  }
}

std::vector<Field> write_fields(const TypeInfo& type, const void* object, const void* base,
                                FieldContext& context) {
  std::vector<Field> fields;
  if (type.empty) return fields;
  append_differences(fields, {}, type, static_cast<const std::byte*>(object),
                     static_cast<const std::byte*>(base), context);
  return fields;
}

}  // namespace vitrine::document
