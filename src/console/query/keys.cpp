#include "console/query/keys.hpp"

#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "console/query/names.hpp"
#include "console/query/value_text.hpp"
#include "game/value/keys.hpp"

namespace vitrine::analysis {
namespace {

Value innermost_key(Value key) {
  while (key.type().fields.size() == 1) key = key.child(0);
  return key;
}

// A name outlasts a reload that renumbers the enum.
std::string key_text_for_game(Value key) {
  if (key.kind() == Kind::string) return std::string(*key.text());
  if (key.kind() == Kind::entity) return std::to_string(key.entity().bits());
  const SchemaEnumerator* named = enumerator_of(key);
  return named != nullptr ? named->name : number_text(key.number());
}

}  // namespace

Value key_in(const SchemaType& container, Value element) {
  return is_map(container.form) ? element.child(0) : element;
}

std::string key_suffix(Value key) {
  key = innermost_key(key);
  if (key.kind() == Kind::string || key.kind() == Kind::character)
    return '[' + text::quote(*key.text()) + ']';
  if (const SchemaEnumerator* named = enumerator_of(key))
    return '[' + spell_member(named->name) + ']';
  return is_numeric(key.kind()) ? "[=" + number_text(key.number()) + ']'
                                : '[' + value_text(key) + ']';
}

Result<ElementKey> parse_key(value::StoredType container, std::string_view text) {
  const value::StoredType type = simple_key_type(container);
  std::string plain(text);
  if (type->kind == Kind::entity) {
    const std::optional<Entity> entity = text::parse_entity(text);
    plain = entity ? std::to_string(entity->bits()) : "";
  } else if (type->kind == Kind::character && text.size() == 1) {
    plain = std::to_string(static_cast<unsigned char>(text[0]));
  } else if (type->kind == Kind::boolean && (text == "true" || text == "false")) {
    plain = std::to_string(text == "true" ? 1 : 0);
  } else if (const auto number = text::parse_number(text); number && type->kind != Kind::string) {
    if (!number_named(type, text)) plain = number_text(*number);
  }
  std::optional<std::string> bytes = key_bytes(type, plain);
  if (!bytes) return Error{text::quote(text) + " is not " + text::printable(what_it_takes(type))};
  return ElementKey{std::move(plain), std::move(*bytes)};
}

std::optional<ElementKey> unique_key_of(Value container, Value element) {
  const value::StoredType type = simple_key_type(container.typed());
  if (!type || !has_unique_keys(container.type().form)) return std::nullopt;
  std::string text = key_text_for_game(innermost_key(key_in(container.type(), element)));
  std::optional<std::string> bytes = key_bytes(type, text);
  if (!bytes) return std::nullopt;
  return ElementKey{std::move(text), std::move(*bytes)};
}

Field element_by_key(const Schema& schema, const Field& container, const ElementKey& key) {
  const value::StoredType type = simple_key_type(value::StoredType(schema, container.type));
  const std::string suffix =
      type->kind == Kind::string
          ? '[' + text::quote(key.bytes) + ']'
          : key_suffix({type, reinterpret_cast<const std::byte*>(key.bytes.data())});
  Field field = child_field(schema, container, keyed_element);
  field.keys.push_back(key);
  field.name = container.name + suffix;
  field.key = container.key + suffix;
  field.member = container.member + suffix;
  return field;
}

Field value_by_key(const Schema& schema, const Field& container, const ElementKey& key) {
  Field element = element_by_key(schema, container, key);
  if (!is_map(schema.types[container.type].form)) return element;
  Field field = child_field(schema, element, 1);
  field.name = std::move(element.name);
  field.key = std::move(element.key);
  field.member = std::move(element.member);
  return field;
}

}  // namespace vitrine::analysis
