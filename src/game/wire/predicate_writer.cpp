#include "game/wire/predicate.hpp"

#include <utility>

namespace vitrine::wire {
namespace {

constexpr std::size_t max_length_in_version_1 = 256;

bool is_char(const std::optional<analysis::Operand>& operand) {
  return operand && number_kind(operand->path.type()) == Kind::character;
}

// What a game of release 1.0 would refuse or get wrong in this test, or null.
const char* beyond_version_1(const analysis::Condition& test) {
  using enum Operation;
  if (test.operation >= source_of)
    return "a term that looks at other entities; name the target, as in ChildOf(#42)";
  if (test.operation >= same)
    return "a comparison of whole structures or lists; compare single fields";
  const Kind kind = test.field ? test.field->path.type()->kind : Kind::opaque;
  if ((test.operation == is_entity || kind == Kind::entity) &&
      std::holds_alternative<std::uint64_t>(test.value)) {
    return "#Nv*; name one generation";
  }
  const bool is_equality = test.operation == equal || test.operation == not_equal;
  if (test.other) {
    if (is_containment(test.operation)) return "~ between two fields; put text after it";
    if (is_char(test.field) || is_char(test.other)) {
      return is_equality && is_char(test.field) && is_char(test.other)
                 ? nullptr
                 : "this test of a char; compare two with ==";
    }
    const bool both_numbers = test.field->layout() && test.other->layout();
    const bool both_strings = kind == Kind::string && test.other->path.type()->kind == kind;
    return both_numbers || both_strings ? nullptr
                                        : "a comparison of these two fields; compare with a value";
  }
  if (is_char(test.field) && test.operation > not_equal) {
    const Number bound = value::number_in(test.value).value_or(Number(-1));
    const bool is_ascii = bound >= Number() && bound.to<std::int8_t>();
    if (test.operation > greater_equal || !is_ascii || !test.field->path.is_one_value())
      return "this test of a char; use == or !=";
  }
  if (const auto* text = std::get_if<std::string>(&test.value)) {
    if (kind == Kind::array) return "an array of char as text; compare its elements";
    if (is_numeric(kind) && (kind != Kind::character || text->size() != 1))
      return "this test of a number as text; compare the number";
    if (test.operation == lacks && !test.field->path.is_one_value())
      return "!~ together with [*]; name one element";
  }
  const auto* real = std::get_if<double>(&test.value);
  const bool is_lost =
      real && kind == Kind::float32 && *real != 0 && Number(*real).to<float>() == 0.0F;
  return is_lost ? "a number too small for a float; compare with 0" : nullptr;
}

class PredicateWriter {
 public:
  explicit PredicateWriter(std::uint32_t version) : version_(version) {}

  void write(const analysis::Condition& condition) {
    const Operation operation = condition.operation;
    if (operation == Operation::both || operation == Operation::either)
      return write_joined(condition.parts, operation);
    if (operation == Operation::negate) {
      write_joined(condition.parts, Operation::either);
      return program.push_back({operation});
    }
    for (const analysis::Condition& part : condition.parts) write(part);
    Instruction test;
    test.operation = operation;
    test.value = condition.value;
    if (condition.other) test.other = name_of(*condition.other);
    if (condition.field) {
      test.field = name_of(*condition.field);
    } else if (operation == Operation::has) {
      test.field.component = {number_text(*value::number_in(condition.value)), Role::tag};
    }
    if (version_ == 1) return write_for_version_1(condition, std::move(test));
    if (!condition.enumerator.empty()) test.value = condition.enumerator;
    program.push_back(std::move(test));
  }

  Predicate program;
  const char* beyond = nullptr;  // the first thing that the version lacks

 private:
  void write_joined(const std::vector<analysis::Condition>& parts, Operation joint) {
    if (parts.empty()) program.push_back({Operation::is_entity, {}, Entity()});  // never
    if (parts.empty() && joint == Operation::both) program.push_back({Operation::negate});
    for (std::size_t i = 0; i < parts.size(); ++i) {
      write(parts[i]);
      if (i != 0) program.push_back({joint});
    }
  }

  void write_for_version_1(const analysis::Condition& condition, Instruction test) {
    using enum Operation;
    if (beyond == nullptr) beyond = beyond_version_1(condition);
    // That release reads a char as 0 to 255, and no char is 256.
    if (const auto number = value::number_in(test.value); number && is_char(condition.field)) {
      const std::optional<std::int8_t> letter = number->to<std::int8_t>();
      test.value = letter ? std::uint64_t{static_cast<std::uint8_t>(*letter)} : 256U;
    }
    if (test.operation == lacks) {
      program.insert(program.end(),
                     {{contains, test.field, test.value}, {negate}, {has, test.field}, {both}});
    } else if (test.operation == is_not_finite) {
      program.insert(program.end(), {{is_nan, test.field}, {is_infinite, test.field}, {either}});
    } else if (is_char(condition.field) && test.operation >= less) {
      const bool is_below = test.operation <= less_equal;  // as the chars from 128 on are
      program.insert(program.end(),
                     {test,
                      {is_below ? greater : less_equal, test.field, std::uint64_t{127}},
                      {is_below ? either : both}});
    } else {
      program.push_back(std::move(test));
    }
  }

  std::uint32_t version_;
};

}  // namespace

FieldName name_of(const analysis::Operand& operand) {
  const SchemaComponent& component = operand.path.type().schema().components[operand.component];
  const Role role = component.role == Role::group ? Role::relation : component.role;
  return {{component.name, role, operand.target}, operand.text};
}

Result<Predicate> predicate_of(const analysis::Condition& condition, std::uint32_t version) {
  PredicateWriter writer(version);
  if (condition.operation != Operation::both || !condition.parts.empty()) writer.write(condition);
  if (version == 1 && writer.program.size() > max_length_in_version_1) {
    writer.beyond = "more than 256 operations; name single fields";
  }
  if (writer.beyond != nullptr) {
    return Error{std::string("the game was built with Vitrine 1.0, which cannot evaluate ") +
                 writer.beyond};
  }
  if (const Status valid = validate(writer.program); !valid) return valid.error();
  return std::move(writer.program);
}

}  // namespace vitrine::wire
