#include "console/query/query_comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "console/query/names.hpp"
#include "console/query/query_path.hpp"

namespace vitrine::analysis {
namespace {

constexpr NumberLayout entity_layout{NumberLayout::Form::natural, 8};

[[noreturn]] void fail_on(const Subject& subject, const std::string& why,
                          const std::string& suggestion = {}) {
  const std::string name = subject.operand.field.name + (subject.operand.size ? ".size" : "");
  fail_at(*subject.first, *subject.last, name + " " + why, suggestion);
}

bool is_equality(Comparator comparator) {
  return comparator == Comparator::equal || comparator == Comparator::unequal;
}

bool searches(Comparator comparator) { return comparator >= Comparator::contains; }

bool has_text(const SchemaType& type) {
  return type.kind == Kind::string || type.kind == Kind::character || type.text_offset;
}

std::optional<NumberLayout> layout_of(const Schema& schema, const Subject& subject) {
  if (subject.operand.size) return NumberLayout::of_size();
  return NumberLayout::of(schema, subject.operand.field.type);
}

// Says what the subject is, for a comparison that does not suit it.
[[noreturn]] void fail_on_type(const Schema& schema, const Subject& subject,
                               const std::string& wanted) {
  const Field& field = subject.operand.field;
  const SchemaType& type = schema.types[field.type];
  if (layout_of(schema, subject)) fail_on(subject, "is a number, not " + wanted);
  if (type.kind == Kind::entity) fail_on(subject, "is an entity, not " + wanted);
  if (!type.fields.empty()) {
    fail_on(subject, "has several fields; name one", child_field(schema, field, 0).name);
  }
  if (type.kind == Kind::vector || type.kind == Kind::array) {
    fail_on(subject, "has several elements; name one, or any with [*]", field.name + "[*]");
  }
  fail_on(subject, has_text(type) ? "is text, not " + wanted : "has no value to compare");
}

KeyRange all_numbers(NumberLayout layout) {
  return {layout, layout.lowest_key(), layout.highest_key()};
}

KeyRange no_key(NumberLayout layout) { return {layout, 0, layout.all_bits(), true}; }

// The lowest key whose number passes a test that all higher numbers pass as well.
template <class Test>
std::optional<std::uint64_t> first_key(NumberLayout layout, const Test& test) {
  std::uint64_t low = layout.lowest_key();
  std::uint64_t high = layout.highest_key();
  if (!test(layout.number_of_key(high))) return std::nullopt;
  while (low < high) {
    const std::uint64_t middle = low + (high - low) / 2;
    if (test(layout.number_of_key(middle))) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

// As in C++, `x == 0.1` finds the float nearest to 0.1; but a literal that would round to zero or
// to infinity stays as it is.
Number rounded_for(NumberLayout layout, const Number& literal) {
  if (layout.form != NumberLayout::Form::real) return literal;
  const double wide = literal.to_double();
  if (layout.width == 8 || !(std::abs(wide) < 0x1.ffffffp127)) return Number(wide);
  const double narrow = static_cast<float>(wide);
  return Number(narrow == 0 ? wide : narrow);
}

// Searching the keys, rather than converting the literal, is exact for every mix of types.
KeyRange range_for(NumberLayout layout, Comparator comparator, const Number& written) {
  const Number literal = rounded_for(layout, written);
  KeyRange range = all_numbers(layout);
  if (std::isnan(literal.to_double())) {
    range.outside = comparator == Comparator::equal;
    return is_equality(comparator) ? range : no_key(layout);
  }
  const auto reaching = first_key(layout, [&](const Number& n) { return n >= literal; });
  const auto passing = first_key(layout, [&](const Number& n) { return n > literal; });
  const std::optional<std::uint64_t> lowest = range.low;
  const auto from = comparator == Comparator::greater ? passing
                    : comparator == Comparator::less || comparator == Comparator::at_most
                        ? lowest
                        : reaching;
  const auto until = comparator == Comparator::less ? reaching
                     : comparator == Comparator::greater || comparator == Comparator::at_least
                         ? std::nullopt
                         : passing;
  if (!from || from == until) {
    range = no_key(layout);
  } else {
    range = {layout, *from, until ? *until - 1 : range.high};
  }
  range.outside ^= comparator == Comparator::unequal;
  return range;
}

Condition in_range(const Field& field, NumberLayout layout, Comparator comparator,
                   const Number& literal) {
  return {Condition::InRange{field, range_for(layout, comparator, literal)}};
}

Condition compare_with_entity(const Schema& schema, Subject subject, Comparator comparator,
                              const Token& literal) {
  if (!is_equality(comparator)) fail_at(literal, "only == and != compare with " + literal.value);
  Field& field = subject.operand.field;
  const bool none = literal.is_word("none");
  while (schema.types[field.type].fields.size() == 1) field = child_field(schema, field, 0);
  if (none && schema.types[field.type].kind == Kind::optional) {
    return in_range(field, NumberLayout::of_size(), comparator, Number());
  }
  field = single_value(schema, field);
  if (schema.types[field.type].kind != Kind::entity) {
    fail_on_type(schema, subject, none ? "an entity or an optional" : "an entity");
  }
  const Condition::Is other = none ? Condition::Is{} : read_entity(literal);
  const NumberLayout layout = other.any_generation ? NumberLayout{} : entity_layout;
  return in_range(field, layout, comparator, Number(other.entity.bits() & layout.all_bits()));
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

// Calls `visit` for the parts of a field, with [*] for the elements of lists. A type that holds
// itself is followed only until it comes round again.
template <class Visit>
void for_each_part(const Schema& schema, const Field& field, std::vector<TypeIndex>& open,
                   std::size_t& budget, const Visit& visit) {
  if (budget == 0 || std::find(open.begin(), open.end(), field.type) != open.end()) return;
  --budget;
  const SchemaType& type = schema.types[field.type];
  visit(field, type);
  open.push_back(field.type);
  if (type.kind == Kind::array || type.kind == Kind::vector) {
    for_each_part(schema, any_element_of(schema, field), open, budget, visit);
  }
  const std::size_t parts = type.kind == Kind::optional ? 1 : type.fields.size();
  for (std::uint32_t step = 0; step < parts && budget != 0; ++step) {
    for_each_part(schema, child_field(schema, field, step), open, budget, visit);
  }
  open.pop_back();
}

template <class Visit>
void for_each_part(const Schema& schema, const Field& field, const Visit& visit) {
  std::vector<TypeIndex> open;
  std::size_t budget = 4096;
  for_each_part(schema, field, open, budget, visit);
}

}  // namespace

std::optional<Comparator> comparator_of(const Token& token) {
  constexpr std::array<std::string_view, 8> in_order{"==", "!=", "<", "<=", ">", ">=", "~", "!~"};
  for (std::size_t i = 0; i < in_order.size(); ++i) {
    if (token.is(in_order[i])) return static_cast<Comparator>(i);
  }
  return std::nullopt;
}

Comparator mirrored(Comparator comparator) {
  switch (comparator) {
    case Comparator::less:
      return Comparator::greater;
    case Comparator::at_most:
      return Comparator::at_least;
    case Comparator::greater:
      return Comparator::less;
    case Comparator::at_least:
      return Comparator::at_most;
    default:
      return comparator;
  }
}

bool is_literal(const Token& token) {
  return token.sort == Token::Sort::number || token.sort == Token::Sort::text ||
         token.sort == Token::Sort::entity || (token.is_word() && is_value_word(token.value));
}

bool is_enumerator(const View& view, const Subject& subject, const Token& token) {
  const Schema& schema = view.schema();
  const value::StoredType type(schema, single_value(schema, subject.operand.field).type);
  if (type->kind != Kind::enumeration || token.sort != Token::Sort::name) return false;
  return number_named(type, token.value) || view.names().resolve(token.value).empty();
}

Condition::Is read_entity(const Token& token) {
  const bool any_generation = token.source.ends_with("v*");
  const std::string_view text = token.source.substr(0, token.source.size() - 2 * any_generation);
  const std::optional<Entity> entity = text::parse_entity(text);
  if (!entity)
    fail_at(token, text::printable(token.source) + " is not an entity, such as #42 or #42v3");
  return {*entity, any_generation};
}

Condition compare_with_literal(const Schema& schema, Subject subject, Comparator comparator,
                               const Token& literal) {
  Field& field = subject.operand.field;
  const Field single = single_value(schema, field);
  const bool names_value =
      number_named(value::StoredType(schema, single.type), literal.value).has_value();
  if (literal.sort == Token::Sort::entity || (literal.is_word("none") && !names_value)) {
    return compare_with_entity(schema, std::move(subject), comparator, literal);
  }
  const bool quoted = literal.sort == Token::Sort::text;
  if (!quoted || !schema.types[field.type].text_offset) field = single;
  const SchemaType& type = schema.types[field.type];
  if (quoted && has_text(type) && !subject.operand.size) {
    return {Condition::Text{
        field, comparator, searches(comparator) ? text::lower_case(literal.value) : literal.value}};
  }
  const std::optional<NumberLayout> layout = layout_of(schema, subject);
  if (!layout && has_text(type) && type.fields.empty() && !quoted) {
    fail_at(literal, field.name + " is text, so its value needs quotes",
            text::quote(literal.value));
  }
  if (!layout) fail_on_type(schema, subject, quoted ? "text" : "a number");
  if (searches(comparator) || (quoted && type.kind != Kind::enumeration)) {
    fail_on_type(schema, subject, "text");
  }
  return in_range(field, *layout, comparator, literal_number({schema, field.type}, literal));
}

Condition compare_fields(const Schema& schema, Subject left, Comparator comparator, Subject right) {
  left.operand.field = single_value(schema, left.operand.field);
  right.operand.field = single_value(schema, right.operand.field);
  const auto is_text = [&](const Subject& side) {
    return !side.operand.size && has_text(schema.types[side.operand.field.type]);
  };
  const bool numbers = layout_of(schema, left) && layout_of(schema, right);
  const bool alike = left.operand.field.type == right.operand.field.type &&
                     left.operand.size == right.operand.size;
  if ((is_text(left) && is_text(right)) || (numbers && !searches(comparator)) ||
      (alike && is_equality(comparator))) {
    return {Condition::Fields{left.operand, comparator, right.operand}};
  }
  if (searches(comparator)) fail_on_type(schema, is_text(left) ? right : left, "text");
  if (layout_of(schema, left)) fail_on_type(schema, right, "a number");
  if (is_text(left)) fail_on_type(schema, right, "text");
  fail_on_type(schema, left, "a number or text");
}

Condition test_alone(const Schema& schema, Subject subject) {
  const Field& field = subject.operand.field;
  const Kind kind = schema.types[field.type].kind;
  if (kind == Kind::optional || kind == Kind::vector || kind == Kind::string) {
    return in_range(field, NumberLayout::of_size(), Comparator::unequal, Number());
  }
  if (kind == Kind::entity) {
    return in_range(field, entity_layout, Comparator::unequal, Number(Entity{}.bits()));
  }
  if (kind != Kind::boolean && kind != Kind::pointer) {
    fail_on(subject, "needs something to be compared with, such as == 0 or > 10");
  }
  return in_range(field, *layout_of(schema, subject), Comparator::unequal, Number());
}

Condition classify(const Schema& schema, const Subject& subject, std::string_view function) {
  Condition::AnyOf found;
  for_each_part(schema, subject.operand.field, [&](const Field& field, const SchemaType& type) {
    if (!is_floating(type.kind) || subject.operand.size) return;
    const KeyRange all = all_numbers(*NumberLayout::of(schema, field.type));
    const auto add = [&](std::uint64_t low, std::uint64_t high, bool outside) {
      found.parts.push_back({Condition::InRange{field, {all.layout, low, high, outside}}});
    };
    if (function == "isnan") return add(all.low, all.high, true);
    if (function == "isfinite") return add(all.low + 1, all.high - 1, true);
    add(all.low, all.low, false);
    add(all.high, all.high, false);
  });
  if (found.parts.empty()) fail_on(subject, "holds no floating-point number");
  if (function != "isfinite") return {std::move(found)};
  const Condition present{Condition::Has{subject.operand.field.component}};
  return {Condition::AllOf{{present, {Condition::NoneOf{std::move(found.parts)}}}}};
}

Condition search_text(const View& view, std::string_view text) {
  Condition::AnyOf found;
  const Schema& schema = view.schema();
  for (ComponentIndex i = 0; i < schema.components.size(); ++i) {
    if (schema.components[i].role != Role::component || view.count(i) == 0) continue;
    for_each_part(schema, view.whole(i), [&](const Field& field, const SchemaType& type) {
      if (type.kind != Kind::string && !type.text_offset) return;
      found.parts.push_back({Condition::Text{field, Comparator::contains, text::lower_case(text)}});
    });
  }
  return {std::move(found)};
}

}  // namespace vitrine::analysis
