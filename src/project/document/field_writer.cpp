#include <algorithm>
#include <cstring>
#include <unordered_set>

#include "base/guards.hpp"
#include "base/text/text.hpp"
#include "game/reflect/signature_text.hpp"
#include "game/value/containers.hpp"
#include "game/value/enumerators.hpp"
#include "project/document/document.hpp"
#include "project/document/fields.hpp"

namespace vitrine::document {
namespace {

using value::Live;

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
  std::string_view fault{};  // Why the text would not bring the value back.
  std::optional<std::unordered_set<const void*>> shared{};
  int depth = 0;
  bool in_proxy = false;

  std::string write(Live field) {
    // Each level of brackets may be reached through a pointer and a proxy.
    const detail::ScopedValue deeper(depth, depth + 1);
    if (depth > 3 * max_value_nesting) fault = "it leads back to itself, or is nested too deep";
    return fault.empty() ? visit_kind(field.kind(), *this, field) : "none";
  }

  [[nodiscard]] std::string scalar(Live field) const {
    if (field.kind() == Kind::boolean) return field.number().bits() != 0 ? "true" : "false";
    if (field.kind() == Kind::character) return string(field);
    if (field.kind() == Kind::enumeration) return enumerator_text(field.type(), field.number());
    if (field.kind() != Kind::entity) return number_text(field.number());
    const std::string id = field.entity() ? context.id_of(field.entity()) : "";
    return id.empty() ? "none" : "@" + id;
  }

  std::string structure(Live whole) {
    if (whole.type().form == Form::variant) return variant(whole);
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

  std::string variant(Live whole) {
    for (const FieldInfo& field : whole.type().fields) {
      const Live held = whole.field(field).child(0);
      if (!held) continue;
      const std::string name(field.name);
      return held.type().empty || !has_text(held.type()) ? name
                                                         : "{" + name + " = " + write(held) + "}";
    }
    fault = "it is a variant with no value";
    return "{}";
  }

  std::string list(Live whole) {
    const TypeInfo& type = whole.type();
    std::string text = "[";
    whole.for_each_child([&](Live element) {
      if (is_keyed(type.form) && is_stranger(value::key_of(type, element))) return;
      if (text.size() > 1) text += ", ";
      if (!is_map(type.form)) return static_cast<void>(text += write(element));
      text.append("(").append(write(element.child(0))).append(", ");
      text.append(write(element.child(1))).append(")");
    });
    return text + "]";
  }

  static std::string string(Live field) { return text::quote(*field.text()); }

  std::string optional(Live whole) {
    const Live held = whole.child(0);
    if (!held) return "none";
    // Nobody can tell copies of a const object apart, and a proxy's may be made for this one look.
    if (whole.type().form == Form::shared && !whole.type().read_only && !in_proxy) {
      if (!shared) shared.emplace();
      if (!shared->insert(held.record()).second) fault = shared_twice;
    }
    std::string text = write(held);
    return is_none(text) ? "(" + text + ")" : text;
  }

  std::string opaque(Live field) {
    if (field.type().proxy == nullptr) return "none";
    const detail::ScopedValue inside(in_proxy, true);
    return write(value::Proxy(field).value());
  }

  void claim_shared_objects() {
    const auto claim = [&](const void* object) { return context.claim(object); };
    if (fault.empty() && shared && !std::ranges::all_of(*shared, claim)) fault = shared_twice;
  }

 private:
  static constexpr std::string_view shared_twice =
      "a scene cannot hold two pointers to one object; share it as const, or refer to an entity";

  // An entity that is no object. As keys, all of those would be the same none.
  [[nodiscard]] bool is_stranger(Live key) const {
    if (key.type().proxy != nullptr) return is_stranger(value::Proxy(key).value());
    return key.entity() && context.id_of(key.entity()).empty();
  }
};

void append_differences(std::vector<Field>& fields, const std::string& path, Live object, Live base,
                        FieldContext& context) {
  const TypeInfo& type = object.type();
  if (!has_text(type) ||
      (type.trivial && std::memcmp(object.record(), base.record(), type.size) == 0))
    return;
  if (type.form == Form::shared && object.child(0).record() == base.child(0).record()) return;
  if (has_members(type) && (path.empty() || !is_tuple(type))) {
    for (const FieldInfo& field : type.fields) {
      append_differences(fields, path + (path.empty() ? "" : ".") + std::string(field.name),
                         object.field(field), base.field(field), context);
    }
    return;
  }
  FieldWriter writer{context};
  std::string text = writer.write(object);
  writer.claim_shared_objects();
  const std::string_view name = path.empty() ? whole_value : path;
  if (!writer.fault.empty()) return context.note_loss(name, writer.fault);
  if (text != value_text(base, context)) fields.push_back({std::string(name), std::move(text)});
}

// A list may hold itself with no structure between, but not this deep.
bool has_text_within(const TypeInfo& type, int levels) {
  const auto within = [&](const TypeInfo& part) { return has_text_within(part, levels - 1); };
  if (levels == 0) return true;
  if (type.proxy != nullptr) return type.operations.set != nullptr && within(*type.proxy);
  if (is_map(type.form))
    return within(*type.element->fields[0].type) && within(*type.element->fields[1].type);
  if (type.element != nullptr) return within(*type.element);
  return type.kind != Kind::opaque && type.kind != Kind::pointer;
}

}  // namespace

bool has_text(const TypeInfo& type) { return has_text_within(type, 16); }

bool is_none(std::string_view value) {
  while (value.starts_with('(') && value.ends_with(')')) value = value.substr(1, value.size() - 2);
  return value == "none";
}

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
