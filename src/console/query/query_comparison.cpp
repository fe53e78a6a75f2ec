#include "console/query/query_comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "console/query/unrecorded.hpp"

namespace vitrine::analysis {
namespace {

[[noreturn]] void fail_on(const Subject& subject, const std::string& why,
                          const std::string& suggestion = {}) {
  const std::string name = subject.field().name + (subject.is_size() ? ".size" : "");
  fail_at(*subject.first, *subject.last, name + " " + why, suggestion);
}

bool is_equality(Operation comparator) {
  return comparator == Operation::equal || comparator == Operation::not_equal;
}

bool is_number(const Subject& subject) {
  return subject.is_size() || NumberLayout::of(subject.type().schema(), subject.type().index());
}

bool is_text(const Subject& subject) { return !subject.is_size() && has_text(subject.type()); }

void require_none(const Subject& subject, const Unrecorded& unrecorded) {
  if (unrecorded) fail_at(*subject.first, *subject.last, "cannot tell: " + unrecorded.text());
}

void require_recorded(const Subject& subject) {
  Unrecorded unrecorded;
  unrecorded.add(subject.type().schema(), subject.field(), OwnText::will_do);
  require_none(subject, unrecorded);
}

void require_searchable(const Subject& subject, OwnText text) {
  Unrecorded unrecorded;
  unrecorded.add_unsearchable(subject.type().schema(), subject.field(), text);
  require_none(subject, unrecorded);
}

// Says what the subject is, for a comparison that does not suit it.
[[noreturn]] void fail_on_type(const Subject& subject, const std::string& wanted) {
  const SchemaType& type = *subject.type();
  if (is_number(subject)) fail_on(subject, "is a number, not " + wanted);
  if (type.kind == Kind::entity) fail_on(subject, "is an entity, not " + wanted);
  if (type.kind == Kind::opaque) require_searchable(subject, OwnText::will_do);
  if (type.form == Form::variant && !type.fields.empty())
    fail_on(subject, "is a variant; name an alternative", subject.child(0).field().name);
  if (!type.fields.empty()) {
    fail_on(subject, "has several fields; name one", subject.child(0).field().name);
  }
  if (is_list(type.kind) && !is_letter_array(subject.type())) {
    fail_on(subject, "has several elements; name one, or any with [*]",
            subject.field().name + "[*]");
  }
  fail_on(subject, has_text(subject.type()) ? "is text, not " + wanted : "has no value to compare");
}

Condition compare_with_number(const Subject& subject, Operation comparator, const Number& number) {
  const double real = number.to_double();
  if (std::isnan(real) && comparator == Operation::equal)
    return {Operation::is_nan, subject.operand()};
  if (std::isnan(real) && comparator == Operation::not_equal) {
    return {Operation::greater_equal, subject.operand(), -std::numeric_limits<double>::infinity()};
  }
  return {comparator, subject.operand(),
          is_floating(subject.type()->kind) ? real : value::scalar_of(number)};
}

Condition compare_with_entity(Subject subject, Operation comparator, const Token& literal) {
  if (!is_equality(comparator)) fail_at(literal, "only == and != compare with " + literal.value);
  const bool none = literal.is_word("none");
  while (subject.type()->fields.size() == 1) subject = subject.child(0);
  if (none && holds_one_or_none(*subject.type()))
    return compare_with_number(subject, comparator, Number());
  subject = subject.single_value();
  if (subject.type()->kind != Kind::entity) {
    fail_on_type(subject, none ? "an entity or an optional" : "an entity");
  }
  return {comparator, subject.operand(), none ? Entity{} : read_entity(literal)};
}

Number literal_number(value::StoredType stored, const Token& literal) {
  const SchemaType& type = *stored;
  if (type.kind == Kind::enumeration && literal.sort != Token::Sort::number) {
    if (const auto named = number_named(stored, literal.value)) return *named;
    const std::vector<std::string> names = value::names_of(type.enumerators);
    const auto nearest = text::nearest_name(literal.value, names);
    std::string message =
        text::printable(type.name) + " has no value " + text::printable(literal.value);
    if (!nearest && !names.empty())
      message += "; it has " + text::printable(text::join(names, ", "));
    text::shorten(message, 200);
    fail_at(literal, message, nearest ? spell_member(names[*nearest]) : "");
  }
  if (literal.is_word("true")) return Number(std::uint64_t{1});
  if (literal.is_word("false") || literal.is_word("null")) return {};
  if (const std::optional<Number> number = text::parse_number(literal.value)) return *number;
  fail_at(literal, text::printable(literal.source) + " is not a number that a field can hold");
}

bool ends_with_key(const Subject& subject) {
  const Field& field = subject.field();
  // A set's element is the last step, and a map's value one more.
  return !field.keys.empty() && field.name.ends_with(']') &&
         (field.path.back() == keyed_element || field.path[field.path.size() - 2] == keyed_element);
}

// A test for each part of a field that is `wanted`, with [*] for the elements of lists. A type that
// holds itself is followed only until it comes round again. Where it gives up goes into `too_deep`.
class PartTests {
 public:
  PartTests(const Schema& schema, Condition test, bool (*wanted)(value::StoredType),
            std::vector<Field>& too_deep)
      : test_(std::move(test)), wanted_(wanted), too_deep_(too_deep) {
    for (TypeIndex type = 0; type < schema.types.size(); ++type)
      holds_wanted_.push_back(wanted({schema, type}));
    mark_holders(schema, holds_wanted_);
  }

  void add(const Subject& whole) {
    budget_ = 4096;
    descend(whole);
    if (budget_ == 0) give_up(whole);
  }

  std::vector<Condition> tests;

 private:
  void give_up(const Subject& part) {
    constexpr std::size_t most_kept = 256;
    if (too_deep_.size() < most_kept) too_deep_.push_back(part.field());
  }

  void descend(const Subject& part) {
    if (budget_ == 0 || !holds_wanted_[part.type().index()]) return;
    if (std::ranges::count(open_, part.type().index()) != 0) return give_up(part);
    --budget_;
    const SchemaType& type = *part.type();
    if (wanted_(part.type())) tests.emplace_back(test_).field = part.operand();
    open_.push_back(part.type().index());
    if (has_elements(type.kind)) descend(part.child(is_list(type.kind) ? any_element : 0));
    for (std::uint32_t step = 0; step < type.fields.size() && budget_ != 0; ++step)
      descend(part.child(step));
    open_.pop_back();
  }

  Condition test_;
  bool (*wanted_)(value::StoredType);
  std::vector<bool> holds_wanted_;  // by TypeIndex
  std::vector<Field>& too_deep_;
  std::vector<TypeIndex> open_;
  std::size_t budget_ = 0;
};

}  // namespace

Condition has_component(const Schema& schema, ComponentIndex component) {
  return {Operation::has,
          Operand{component, value::StoredPath({schema, schema.components[component].type})}};
}

std::optional<Operation> comparator_of(const Token& token) {
  using enum Operation;
  constexpr std::array<std::pair<std::string_view, Operation>, 8> comparators{
      {{"==", equal},
       {"!=", not_equal},
       {"<", less},
       {"<=", less_equal},
       {">", greater},
       {">=", greater_equal},
       {"~", contains},
       {"!~", lacks}}};
  for (const auto& [symbol, comparator] : comparators) {
    if (token.is(symbol)) return comparator;
  }
  return std::nullopt;
}

Operation mirrored(Operation comparator) {
  switch (comparator) {
    case Operation::less:
      return Operation::greater;
    case Operation::less_equal:
      return Operation::greater_equal;
    case Operation::greater:
      return Operation::less;
    case Operation::greater_equal:
      return Operation::less_equal;
    default:
      return comparator;
  }
}

bool is_literal(const Token& token) {
  return token.sort == Token::Sort::number || token.sort == Token::Sort::text ||
         token.sort == Token::Sort::entity || (token.is_word() && is_value_word(token.value));
}

bool is_enumerator(const View& view, const Subject& subject, const Token& token) {
  const value::StoredType type = subject.single_value().type();
  if (type->kind != Kind::enumeration || token.sort != Token::Sort::name) return false;
  return number_named(type, token.value) || view.names().resolve(token.value).empty();
}

value::Scalar read_entity(const Token& token) {
  const bool any_generation = token.source.ends_with("v*");
  const std::string_view text = token.source.substr(0, token.source.size() - 2 * any_generation);
  const std::optional<Entity> entity = text::parse_entity(text);
  if (!entity)
    fail_at(token, text::printable(token.source) + " is not an entity, such as #42 or #42v3");
  return any_generation ? value::Scalar(std::uint64_t{entity->index()}) : *entity;
}

Condition compare_with_literal(Subject subject, Operation comparator, const Token& literal) {
  const Subject single = subject.single_value();
  if (literal.sort == Token::Sort::entity ||
      (literal.is_word("none") && !number_named(single.type(), literal.value))) {
    return compare_with_entity(std::move(subject), comparator, literal);
  }
  const bool quoted = literal.sort == Token::Sort::text;
  if (!quoted || !subject.type()->text_offset) subject = single;
  if (quoted && is_text(subject)) return {comparator, subject.operand(), literal.value};
  const SchemaType& type = *subject.type();
  if (!is_number(subject) && has_text(subject.type()) && type.fields.empty() && !quoted) {
    fail_at(literal, subject.field().name + " is text, so its value needs quotes",
            text::quote(literal.value));
  }
  if (!is_number(subject)) fail_on_type(subject, quoted ? "text" : "a number");
  if (is_containment(comparator) || (quoted && type.kind != Kind::enumeration))
    fail_on_type(subject, "text");
  Condition test =
      compare_with_number(subject, comparator, literal_number(subject.type(), literal));
  if (type.kind == Kind::enumeration && literal.sort != Token::Sort::number)
    test.enumerator = literal.value;
  return test;
}

Condition compare_fields(Subject left, Operation comparator, Subject right) {
  left = left.single_value();
  right = right.single_value();
  const bool alike = left.field().type == right.field().type && left.is_size() == right.is_size();
  if ((is_text(left) && is_text(right)) ||
      (is_number(left) && is_number(right) && !is_containment(comparator))) {
    return {comparator, left.operand(), {}, right.operand()};
  }
  if (alike && is_equality(comparator)) {
    require_recorded(left);
    const Operation as_wholes =
        comparator == Operation::equal ? Operation::same : Operation::differs;
    return {left.type()->kind == Kind::entity ? comparator : as_wholes,
            left.operand(),
            {},
            right.operand()};
  }
  if (is_containment(comparator)) fail_on_type(is_text(left) ? right : left, "text");
  if (is_number(left)) fail_on_type(right, "a number");
  if (is_text(left)) fail_on_type(right, "text");
  fail_on_type(left, "a number or text");
}

Condition test_alone(Subject subject) {
  const Kind kind = subject.type()->kind;
  if (!subject.is_size() && kind != Kind::boolean && ends_with_key(subject))
    return {Operation::has, subject.operand()};
  if (kind == Kind::opaque) require_recorded(subject);
  if (kind == Kind::entity) return {Operation::not_equal, subject.operand(), Entity{}};
  if (kind == Kind::string) {
    (void)subject.enter_field("size");
  } else if (!is_sequence(kind) && kind != Kind::boolean && kind != Kind::pointer) {
    fail_on(subject, "needs something to be compared with, such as == 0 or > 10");
  }
  return compare_with_number(subject, Operation::not_equal, Number());
}

Condition classify(const Subject& subject, std::string_view function,
                   std::vector<Field>& too_deep) {
  const Operation operation = function == "isnan"   ? Operation::is_nan
                              : function == "isinf" ? Operation::is_infinite
                                                    : Operation::is_not_finite;
  PartTests parts(
      subject.type().schema(), {operation},
      [](value::StoredType type) { return is_floating(type->kind); }, too_deep);
  if (!subject.is_size()) parts.add(subject);
  if (parts.tests.empty()) require_searchable(subject, OwnText::is_too_little);
  if (parts.tests.empty()) fail_on(subject, "holds no floating-point number");
  if (function != "isfinite") return joined(Operation::either, std::move(parts.tests));
  return joined(Operation::both, {has_component(subject.type().schema(), subject.field().component),
                                  joined(Operation::negate, std::move(parts.tests))});
}

Condition search_text(const View& view, std::string_view text, std::vector<Field>& too_deep) {
  PartTests parts(
      view.schema(), {.operation = Operation::contains, .value = std::string(text)},
      [](value::StoredType type) { return has_text(type) && type->kind != Kind::character; },
      too_deep);
  for (ComponentIndex i = 0; i < view.schema().components.size(); ++i) {
    if (view.schema().components[i].role == Role::component) parts.add(Subject(view, i));
  }
  return joined(Operation::either, std::move(parts.tests));
}

}  // namespace vitrine::analysis
