#include <algorithm>
#include <cstring>

#include "base/text/text.hpp"
#include "game/reflect/signature_text.hpp"
#include "game/value/enumerators.hpp"
#include "project/document/fields.hpp"

namespace vitrine::document {
namespace {

using value::Live;

bool has_text(const TypeInfo& type) {
  if (type.element != nullptr) return has_text(*type.element);
  return type.kind != Kind::opaque && type.kind != Kind::pointer;
}

// A vector or a colour: few numbers, with one letter for a name.
bool is_tuple(const TypeInfo& type) {
  return type.fields.size() >= 2 && type.fields.size() <= 4 &&
         std::all_of(type.fields.begin(), type.fields.end(), [](const FieldInfo& field) {
           return field.name.size() == 1 && is_number(field.type->kind);
         });
}

std::string enumerator_text(const TypeInfo& type, Number number) {
  if (const EnumeratorInfo* named = enumerator_with(value::LiveType(type), number)) {
    // In an optional, a bare none would mean no value.
    const bool bare = named->name != "none" && reflect::is_identifier(named->name);
    return bare ? std::string(named->name) : text::quote(named->name);
  }
  std::vector<std::string> flags;
  for (const EnumeratorInfo* flag : value::flags_in(type.enumerators, type.size, number.bits()))
    flags.emplace_back(flag->name);
  return flags.empty() ? number_text(number) : text::quote(text::join(flags, " | "));
}

struct FieldWriter {
  FieldContext& context;

  std::string write(Live field) { return visit_kind(field.kind(), *this, field); }

  [[nodiscard]] std::string scalar(Live field) const {
    if (field.kind() == Kind::boolean) return field.number().bits() != 0 ? "true" : "false";
    if (field.kind() == Kind::character) return string(field);
    if (field.kind() == Kind::enumeration) return enumerator_text(field.type(), field.number());
    if (field.kind() != Kind::entity) return number_text(field.number());
    const std::string id = field.entity() ? context.id_of(field.entity()) : "";
    return id.empty() ? "none" : "@" + id;
  }

  std::string structure(Live whole) {
    const bool tuple = is_tuple(whole.type());
    std::string text = tuple ? "(" : "{";
    for (const FieldInfo& field : whole.type().fields) {
      if (!has_text(*field.type)) continue;
      if (text.size() > 1) text += ", ";
      if (!tuple) text.append(field.name) += " = ";
      text += write(whole.field(field));
    }
    return text + (tuple ? ")" : "}");
  }

  std::string list(Live whole) {
    std::string text = "[";
    whole.for_each_child(
        [&](Live element) { text.append(text.size() > 1 ? ", " : "") += write(element); });
    return text + "]";
  }

  static std::string string(Live field) { return text::quote(*field.text()); }
  std::string optional(Live whole) { return whole.length() == 0 ? "none" : write(whole.child(0)); }
  static std::string opaque(Live) { return "none"; }
};

void append_differences(std::vector<Field>& fields, const std::string& path, Live object, Live base,
                        FieldContext& context) {
  const TypeInfo& type = object.type();
  if (!has_text(type) ||
      (type.trivial && std::memcmp(object.record(), base.record(), type.size) == 0))
    return;
  if (type.kind == Kind::structure && (path.empty() || !is_tuple(type))) {
    for (const FieldInfo& field : type.fields) {
      append_differences(fields, path + (path.empty() ? "" : ".") + std::string(field.name),
                         object.field(field), base.field(field), context);
    }
    return;
  }
  std::string text = value_text(object, context);
  if (text != value_text(base, context))
    fields.push_back({path.empty() ? std::string(whole_value) : path, std::move(text)});
}

}  // namespace

std::string value_text(Live value, FieldContext& context) {
  return FieldWriter{context}.write(value);
}

std::vector<Field> write_fields(const TypeInfo& type, const void* object, const void* base,
                                FieldContext& context) {
  std::vector<Field> fields;
  if (!type.empty) append_differences(fields, {}, {type, object}, {type, base}, context);
  return fields;
}

}  // namespace vitrine::document
