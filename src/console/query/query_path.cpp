#include "console/query/query_path.hpp"

#include <algorithm>

#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "console/query/edit.hpp"
#include "console/query/keys.hpp"
#include "console/query/unrecorded.hpp"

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

void read_member(TokenCursor& tokens, Subject& subject) {
  if (tokens.peek().sort != Token::Sort::name) tokens.fail_expecting("a field's name");
  const Token& token = tokens.take();
  if (subject.enter_field(token.value)) return;
  const SchemaType& type = *subject.type();
  if (is_unrecorded(type))
    fail_at(token, subject.field().name + " is not recorded, so its fields are not known");
  if (type.fields.empty() && has_unexplained_bytes(type))
    fail_at(token, subject.field().name + " is recorded as bytes, so its fields are not known");
  std::vector<std::string> names = value::names_of(type.fields);
  if (type.kind == Kind::string || type.kind == Kind::vector) names.emplace_back("size");
  std::string message =
      subject.field().name + " has no " +
      (has_unlisted_members(type) || has_unexplained_bytes(type) ? "recorded " : "") + "field " +
      text::printable(token.value);
  if (const auto nearest = text::nearest_name(token.value, names)) {
    fail_at(token, message, spell_member(names[*nearest]));
  }
  if (is_map(type.form)) {
    message += "; write a key in brackets, or [*].key and [*].value for any of its elements";
  } else if (is_list(type.kind)) {
    message += "; write [*] for any of its elements, or [0] for the first";
  } else if (!names.empty()) {
    std::string list = text::printable(text::join(names, ", "));
    text::shorten(list, 120);
    message += "; it has " + list;
  }
  fail_at(token, message);
}

void read_key(TokenCursor& tokens, Subject& subject) {
  tokens.take("==");
  const Token& token = tokens.peek();
  const std::string name = subject.field().name;
  if (token.sort == Token::Sort::symbol || token.sort == Token::Sort::end ||
      token.sort == Token::Sort::fault)
    tokens.fail_expecting("a key, an index or *");
  if (!simple_key_type(subject.type()))
    fail_at(token, "the keys of " + name + " cannot be written in brackets; use [*]");
  const Result<ElementKey> key = parse_key(subject.type(), tokens.take().value);
  const Status entered = key ? subject.enter_key(*key) : key.error();
  if (!entered) fail_at(token, "as a key of " + name + ", " + entered.error().message);
  tokens.expect("]");
}

void read_element(TokenCursor& tokens, Subject& subject) {
  const std::string& name = subject.field().name;
  if (!is_list(subject.type()->kind))
    fail_at(tokens.previous(), name + " is not an array or a vector");
  if (is_keyed(subject.type()->form) && !tokens.peek().is("*") &&
      tokens.peek().sort != Token::Sort::number)
    return read_key(tokens, subject);
  const std::optional<Number> index = text::parse_number(tokens.peek().source);
  if (!tokens.peek().is("*") &&
      (!index || !index->is_integer() || index->bits() >= keyed_element)) {
    tokens.fail_expecting("an index or *");
  }
  const Token& token = tokens.take();
  if (!subject.enter_element(index ? static_cast<std::uint32_t>(index->bits()) : any_element)) {
    fail_at(token, name + " has only " + std::to_string(subject.type()->count) + " elements");
  }
  tokens.expect("]");
}

ComponentIndex read_component(const View& view, TokenCursor& tokens, Globals globals) {
  if (tokens.peek().sort != Token::Sort::name) tokens.fail_expecting("a component");
  const Token& first = tokens.peek();
  std::vector<std::string> words{first.value};
  while (words.size() < max_name_words && tokens.peek(words.size()).is_word()) {
    words.push_back(tokens.peek(words.size()).value);
  }
  for (; !words.empty(); words.pop_back()) {
    const std::string name = text::join(words, " ");
    std::span<const ComponentIndex> found = view.names().resolve(name);
    if (const auto global = view.names().resolve(name, true);
        !global.empty() && (found.empty() ? globals >= Globals::last : globals == Globals::first))
      found = global;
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
    for (const ComponentIndex index : found) {
      const SchemaComponent& one = view.schema().components[index];
      const auto is_event_of_it = [&](ComponentIndex other) {
        return view.schema().components[other].name == one.name;
      };
      if (one.role == Role::resource && std::ranges::all_of(found, is_event_of_it)) return index;
    }
    std::vector<std::string> labels;
    for (const ComponentIndex index : found) labels.push_back(view.label(index));
    fail_at(first, tokens.previous(),
            text::printable(name) + " could be " + text::join(labels, " or "));
  }
  fail_on_component(view, first);
}

}  // namespace

Operand Subject::operand() const {
  // A path that ends at a vector means its length already.
  const bool of_string = is_size() && type()->kind == Kind::string;
  return {field_.component, path_, edit_path(type().schema(), field_) + (of_string ? ".size" : "")};
}

Status Subject::enter_field(std::string_view name) {
  const SchemaField* const fields = type()->fields.data();
  if (Status entered = path_.enter_field(name); !entered || is_size()) return entered;
  field_ = child_field(type().schema(), field_, static_cast<std::uint32_t>(path_.field() - fields));
  return {};
}

Status Subject::enter_element(std::uint32_t index) {
  Status entered =
      path_.enter_element(index == any_element ? std::nullopt : std::optional<std::size_t>(index));
  if (entered) field_ = child_field(type().schema(), field_, index);
  return entered;
}

Status Subject::enter_key(const ElementKey& key) {
  const bool has_values = is_map(type()->form);
  Status entered = path_.enter_key(key.text);
  if (entered && has_values) entered = path_.enter_field(type()->fields[1].name);
  if (entered) field_ = value_by_key(type().schema(), field_, key);
  return entered;
}

Subject Subject::child(std::uint32_t step) const {
  Subject part = *this;
  (void)(has_elements(type()->kind) ? part.enter_element(step)
                                    : part.enter_field(type()->fields[step].name));
  return part;
}

Subject Subject::through_optionals() const {
  return type()->kind == Kind::optional ? child(0).through_optionals() : *this;
}

Subject Subject::single_value() const {
  const Subject held = through_optionals();
  return held.type()->fields.size() == 1 ? held.child(0).single_value() : held;
}

Subject read_path(const View& view, TokenCursor& tokens, Globals globals) {
  const Token& first = tokens.peek();
  const bool says_resource = globals != Globals::left_out && first.is_word("resource") &&
                             tokens.peek(1).is("(") && tokens.peek(2).sort == Token::Sort::name;
  if (says_resource) {
    tokens.take();
    tokens.take();
  }
  Subject subject(view, read_component(view, tokens, says_resource ? Globals::first : globals));
  if (says_resource) {
    if (!is_global(view.schema().components[subject.field().component].role))
      fail_at(tokens.previous(), subject.field().name + " is not a resource");
    tokens.expect(")");
  }
  while (!subject.is_size() && (tokens.take(".") || tokens.take("["))) {
    if (subject.field().path.size() >= max_path_steps) {
      fail_at(tokens.previous(), "a path has at most " + std::to_string(max_path_steps) + " steps");
    }
    subject = subject.through_optionals();
    if (is_owning_pointer(subject.type()->form)) subject = subject.child(0).through_optionals();
    (tokens.previous().is(".") ? read_member : read_element)(tokens, subject);
  }
  subject.first = &first;
  subject.last = &tokens.previous();
  return subject;
}

Result<Field> View::find_field(std::string_view name, Globals globals) const {
  const std::optional<ComponentIndex> spelled = names().find_spelled(std::string(name));
  if (spelled && (is_global(schema().components[*spelled].role) ? globals >= Globals::last
                                                                : globals != Globals::first))
    return whole(*spelled);
  try {
    const std::vector<Token> list = split_query(name);
    TokenCursor tokens(list);
    const Subject subject = read_path(*this, tokens, globals);
    if (tokens.peek().sort != Token::Sort::end) tokens.fail_expecting("the end of the name");
    if (subject.is_size() || std::ranges::count(subject.field().path, any_element) != 0) {
      return Error{text::printable(name) + " is not one field; leave out .size and [*]"};
    }
    return subject.field();
  } catch (const QueryError& error) {
    const std::string hint = "; did you mean " + error.suggestion + "?";
    return Error{error.message + (error.suggestion.empty() ? "" : hint)};
  }
}

Result<Field> View::find_entity_field(std::string_view name) const {
  Result<Field> field = find_field(name);
  if (!field || !is_global(schema().components[field->component].role)) return field;
  const bool is_event = schema().components[field->component].role == Role::event;
  return Error{field->name + " belongs to " + (is_event ? "an event" : "a resource") +
               ", and no entity has it"};
}

}  // namespace vitrine::analysis
