#include "console/query/query_path.hpp"

#include <algorithm>

#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "console/query/names.hpp"

namespace vitrine::analysis {
namespace {

constexpr std::size_t max_name_words = 4;  // "unsigned long long int"
constexpr std::size_t max_path_steps = 256;

std::string nearest_component(const View& view, std::string_view name) {
  std::vector<std::string> spellings, meanings;
  for (ComponentIndex i = 0; i < view.schema().components.size(); ++i) {
    const SchemaComponent& component = view.schema().components[i];
    if (is_global(component.role) || view.relation_of(i) != i) continue;
    const std::string label = view.whole(i).name;
    const std::string last_part = component.name.substr(component.name.rfind(':') + 1);
    for (const std::string& spelling : {label, component.name, last_part}) {
      spellings.push_back(spelling);
      meanings.push_back(label);
    }
  }
  if (const auto nearest = text::nearest_name(name, spellings)) return meanings[*nearest];
  for (const Field& column : view.columns()) {
    if (column.member == name) return column.name;
  }
  return {};
}

[[noreturn]] void fail_on_component(const View& view, const Token& token) {
  const std::string name = text::printable(token.value);
  if (!view.names().resolve(token.value, true).empty()) {
    fail_at(token, name + " is a resource or an event, which no entity has");
  }
  fail_at(token, "no component is named " + name, nearest_component(view, token.value));
}

void read_member(const Schema& schema, TokenCursor& tokens, Operand& operand) {
  if (tokens.peek().sort != Token::Sort::name) tokens.fail_expecting("a field's name");
  const Token& token = tokens.take();
  const SchemaType& type = schema.types[operand.field.type];
  if (const std::optional<std::uint32_t> member = find_member(type, token.value)) {
    operand.field = child_field(schema, operand.field, *member);
    return;
  }
  std::vector<std::string> names = value::names_of(type.fields);
  if (type.kind == Kind::string || type.kind == Kind::vector) {
    operand.size = token.value == "size";
    if (operand.size) return;
    names.emplace_back("size");
  }
  std::string message = operand.field.name + " has no field " + text::printable(token.value);
  if (const auto nearest = text::nearest_name(token.value, names)) {
    fail_at(token, message, spell_member(names[*nearest]));
  }
  if (type.kind == Kind::vector || type.kind == Kind::array) {
    message += "; write [*] for any of its elements, or [0] for the first";
  } else if (!names.empty()) {
    std::string list = text::printable(text::join(names, ", "));
    text::shorten(list, 120);
    message += "; it has " + list;
  }
  fail_at(token, message);
}

Field read_element(const Schema& schema, TokenCursor& tokens, const Field& field) {
  const SchemaType& type = schema.types[field.type];
  if (type.kind != Kind::array && type.kind != Kind::vector) {
    fail_at(tokens.previous(), field.name + " is not an array or a vector");
  }
  if (tokens.take("*")) return any_element_of(schema, field);
  const std::optional<Number> index = text::parse_number(tokens.peek().source);
  if (!index || !index->is_integer() || index->bits() >= any_element) {
    tokens.fail_expecting("an index or *");
  }
  const Token& token = tokens.take();
  if (type.kind == Kind::array && index->bits() >= type.count) {
    fail_at(token, field.name + " has only " + std::to_string(type.count) + " elements");
  }
  return child_field(schema, field, static_cast<std::uint32_t>(index->bits()));
}

}  // namespace

ComponentIndex read_component(const View& view, TokenCursor& tokens, bool global) {
  if (tokens.peek().sort != Token::Sort::name) tokens.fail_expecting("a component");
  const Token& first = tokens.peek();
  std::vector<std::string> words{first.value};
  while (words.size() < max_name_words && tokens.peek(words.size()).is_word()) {
    words.push_back(tokens.peek(words.size()).value);
  }
  for (; !words.empty(); words.pop_back()) {
    const std::string name = text::join(words, " ");
    std::span<const ComponentIndex> found = view.names().resolve(name);
    if (found.empty() && global) found = view.names().resolve(name, true);
    if (found.empty()) continue;
    for (std::size_t i = 0; i < words.size(); ++i) tokens.take();
    // A type that is both a component and a relation is the relation where a target follows.
    const auto suits = [&](ComponentIndex index) {
      return is_relation(view.schema().components[index].role) == tokens.peek().is("(");
    };
    if (std::count_if(found.begin(), found.end(), suits) == 1) {
      return *std::find_if(found.begin(), found.end(), suits);
    }
    if (found.size() == 1) return found[0];
    std::vector<std::string> labels;
    for (const ComponentIndex index : found) labels.push_back(view.label(index));
    fail_at(first, tokens.previous(),
            text::printable(name) + " could be " + text::join(labels, " or "));
  }
  fail_on_component(view, first);
}

Operand read_members(const View& view, TokenCursor& tokens, ComponentIndex component) {
  const Schema& schema = view.schema();
  Operand operand{view.whole(component)};
  while (!operand.size && (tokens.take(".") || tokens.take("["))) {
    if (operand.field.path.size() >= max_path_steps) {
      fail_at(tokens.previous(), "a path has at most " + std::to_string(max_path_steps) + " steps");
    }
    operand.field = through_optionals(schema, std::move(operand.field));
    if (tokens.previous().is(".")) {
      read_member(schema, tokens, operand);
    } else {
      operand.field = read_element(schema, tokens, operand.field);
      tokens.expect("]");
    }
  }
  return operand;
}

Field through_optionals(const Schema& schema, Field field) {
  while (schema.types[field.type].kind == Kind::optional) field = child_field(schema, field, 0);
  return field;
}

Field single_value(const Schema& schema, Field field) {
  for (;;) {
    field = through_optionals(schema, std::move(field));
    if (schema.types[field.type].fields.size() != 1) return field;
    field = child_field(schema, field, 0);
  }
}

Field any_element_of(const Schema& schema, const Field& field) {
  Field element = child_field(schema, field, 0);
  element.path.back() = any_element;
  element.offset.reset();
  element.name = field.name + "[*]";
  return element;
}

Result<Field> View::find_field(std::string_view name) const {
  const std::optional<ComponentIndex> spelled = names().find_spelled(std::string(name));
  if (spelled) return whole(*spelled);
  try {
    const std::vector<Token> list = split_query(name);
    TokenCursor tokens(list);
    Operand operand = read_members(*this, tokens, read_component(*this, tokens, true));
    if (tokens.peek().sort != Token::Sort::end) tokens.fail_expecting("the end of the name");
    const ValuePath& path = operand.field.path;
    if (operand.size || std::find(path.begin(), path.end(), any_element) != path.end()) {
      return Error{text::printable(name) + " is not one field; leave out .size and [*]"};
    }
    return std::move(operand.field);
  } catch (const QueryError& error) {
    const std::string hint = "; did you mean " + error.suggestion + "?";
    return Error{error.message + (error.suggestion.empty() ? "" : hint)};
  }
}

}  // namespace vitrine::analysis
