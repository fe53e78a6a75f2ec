// A query's Condition tests ranges of keys, which suits whole columns. A game compares values, so
// each range is turned back into comparisons with its two ends.
#include "console/history/breakpoints.hpp"

#include <algorithm>
#include <array>

#include "console/query/condition.hpp"
#include "console/query/edit.hpp"
#include "console/query/names.hpp"
#include "console/query/query.hpp"

namespace vitrine::diagnosis {
namespace {

using analysis::Comparator;
using analysis::Condition;
using wire::Operation;

wire::FieldName field_name(const Schema& schema, const analysis::Field& field, bool size = false) {
  const SchemaComponent& component = schema.components[field.component];
  std::string path = edit_path(schema, field);
  const std::string any = '[' + std::to_string(analysis::any_element) + ']';
  for (std::size_t at = path.find(any); at != std::string::npos; at = path.find(any)) {
    path.replace(at, any.size(), "[*]");
  }
  if (size && schema.types[field.type].kind == Kind::string) path += ".size";
  return {{component.name, component.role == Role::group ? Role::relation : component.role}, path};
}

wire::FieldValue field_value(const Number& number) {
  if (!number.is_integer()) return number.to_double();
  if (number < Number()) return static_cast<std::int64_t>(number.bits());
  return number.bits();
}

Operation operation_of(Comparator comparator) {
  constexpr std::array in_order{
      Operation::equal,   Operation::not_equal,     Operation::less,     Operation::less_equal,
      Operation::greater, Operation::greater_equal, Operation::contains, Operation::contains};
  return in_order[static_cast<std::size_t>(comparator)];
}

class PredicateCompiler {
 public:
  explicit PredicateCompiler(const analysis::View& view) : view_(view), schema_(view.schema()) {}

  Result<wire::Predicate> compile(const Condition& condition) && {
    const auto* all = std::get_if<Condition::AllOf>(&condition.test);
    if (all == nullptr || !all->parts.empty()) emit(condition);
    if (program_.size() > wire::max_predicate_length) {
      refuse("a query of more than " + std::to_string(wire::max_predicate_length) + " operations",
             "name single fields");
    }
    if (refusal_) return *refusal_;
    return std::move(program_);
  }

  void operator()(const Condition::AllOf& all) { emit_joined(all.parts, Operation::both); }
  void operator()(const Condition::AnyOf& any) { emit_joined(any.parts, Operation::either); }
  void operator()(const Condition::NoneOf& none) {
    emit_joined(none.parts, Operation::either);
    program_.push_back({Operation::negate});
  }

  void operator()(const Condition::Has& has) {
    program_.push_back({Operation::has, field_name(schema_, view_.whole(has.component))});
  }

  void operator()(const Condition::Is& is) {
    if (is.any_generation) refuse("#Nv*", "name one generation");
    program_.push_back({Operation::is_entity, {}, is.entity});
  }

  void operator()(const Condition::Related& related) {
    const std::vector<Condition>& parts = related.other.parts;
    const auto* target = parts.size() == 1 ? std::get_if<Condition::Is>(&parts[0].test) : nullptr;
    if (related.reverse || target == nullptr || target->any_generation) {
      return refuse("a term that looks at other entities",
                    "name the target, as in " + view_.whole(related.relation).name + "(#42)");
    }
    (*this)(Condition::Has{related.relation});
    program_.back().field.component.target = target->entity;
  }

  void operator()(const Condition::InRange& test) {
    const analysis::KeyRange& range = test.range;
    const Kind kind = schema_.types[test.field.type].kind;
    const wire::FieldName field = field_name(schema_, test.field, true);
    if (kind == Kind::entity) {
      if (range.layout.width != sizeof(Entity)) refuse("#Nv*", "name one generation");
      program_.push_back({range.outside ? Operation::not_equal : Operation::equal, field,
                          Entity::from_bits(range.low)});
    } else if (range.outside) {
      emit_outside(field, range);
    } else {
      emit_inside(field, range);
    }
  }

  void operator()(const Condition::Text& test) {
    const SchemaType& type = schema_.types[test.field.type];
    const bool one_letter = test.comparator <= Comparator::unequal && test.text.size() == 1;
    if (is_numeric(type.kind) && !(type.kind == Kind::character && one_letter)) {
      return refuse("this test of " + test.field.name + " as text", "compare its number");
    }
    program_.push_back({operation_of(test.comparator), field_name(schema_, test.field), test.text});
    if (test.comparator != Comparator::lacks) return;
    if (std::count(test.field.path.begin(), test.field.path.end(), analysis::any_element) != 0) {
      refuse("!~ together with [*]", "name one element");
    }
    program_.push_back({Operation::negate});
    program_.push_back({Operation::greater_equal, field_name(schema_, test.field), std::string()});
    program_.push_back({Operation::both});
  }

  void operator()(const Condition::Fields& test) {
    if (test.comparator >= Comparator::contains)
      refuse("~ between two fields", "put text after it");
    for (const analysis::Operand* side : {&test.left, &test.right}) {
      const Kind kind = schema_.types[side->field.type].kind;
      if (!side->size && !is_numeric(kind) && kind != Kind::string && kind != Kind::entity) {
        refuse("a comparison of all of " + side->field.name, "compare single fields");
      }
    }
    program_.push_back({operation_of(test.comparator),
                        field_name(schema_, test.left.field, test.left.size),
                        {},
                        field_name(schema_, test.right.field, test.right.size)});
  }

 private:
  void emit(const Condition& condition) { std::visit(*this, condition.test); }

  void emit_constant(bool value) {
    program_.push_back({Operation::is_entity, {}, Entity()});
    if (value) program_.push_back({Operation::negate});
  }

  void emit_joined(const std::vector<Condition>& parts, Operation joint) {
    if (parts.empty()) emit_constant(joint == Operation::both);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      emit(parts[i]);
      if (i != 0) program_.push_back({joint});
    }
  }

  void emit_joined(const wire::Predicate& tests, Operation joint) {
    if (tests.empty()) emit_constant(false);
    for (std::size_t i = 0; i < tests.size(); ++i) {
      program_.push_back(tests[i]);
      if (i != 0) program_.push_back({joint});
    }
  }

  // `x > 0` stays so, and does not become `x >= 1e-45`: games often flush such numbers to zero.
  void emit_inside(const wire::FieldName& field, const analysis::KeyRange& range) {
    const analysis::NumberLayout& layout = range.layout;
    const auto at = [&](std::uint64_t key) { return layout.number_of_key(key); };
    const auto test = [&](Operation operation, std::uint64_t key) {
      return wire::Instruction{operation, field, field_value(at(key))};
    };
    if (range.low < layout.lowest_key()) {
      return emit_joined(
          {test(Operation::greater_equal, layout.lowest_key()), {Operation::is_nan, field}},
          Operation::either);
    }
    if (at(range.low) == at(range.high))
      return program_.push_back(test(Operation::equal, range.low));
    wire::Predicate tests;
    if (range.low > layout.lowest_key()) {
      tests.push_back(at(range.low) == Number() ? test(Operation::greater_equal, range.low)
                                                : test(Operation::greater, range.low - 1));
    }
    if (range.high < layout.highest_key()) {
      tests.push_back(at(range.high) == Number() ? test(Operation::less_equal, range.high)
                                                 : test(Operation::less, range.high + 1));
    }
    if (tests.empty()) tests.push_back(test(Operation::greater_equal, range.low));
    emit_joined(tests, Operation::both);
  }

  void emit_outside(const wire::FieldName& field, const analysis::KeyRange& range) {
    const analysis::NumberLayout& layout = range.layout;
    wire::Predicate tests;
    if (range.low > layout.lowest_key()) {
      tests.push_back({Operation::less, field, field_value(layout.number_of_key(range.low))});
    }
    if (range.high < layout.highest_key()) {
      tests.push_back({Operation::greater, field, field_value(layout.number_of_key(range.high))});
    }
    if (layout.form == analysis::NumberLayout::Form::real && range.low >= layout.lowest_key()) {
      tests.push_back({Operation::is_nan, field});
    }
    emit_joined(tests, Operation::either);
  }

  void refuse(const std::string& what, const std::string& instead) {
    if (!refusal_) refusal_ = Error{"a game cannot evaluate " + what + "; " + instead};
  }

  const analysis::View& view_;
  const Schema& schema_;
  wire::Predicate program_;
  std::optional<Error> refusal_;
};

Result<wire::Breakpoint> breakpoint_on(wire::Trigger trigger, const analysis::View& view,
                                       std::string_view text) {
  const analysis::Query query(view, text);
  if (query.error()) return Error{query.error()->describe()};
  Result<wire::Predicate> where = PredicateCompiler(view).compile(query.condition());
  if (!where) return where.error();
  return wire::Breakpoint{.trigger = trigger, .where = std::move(*where)};
}

}  // namespace

Result<wire::Breakpoint> break_on_match(const analysis::View& view, std::string_view query) {
  return breakpoint_on(wire::Trigger::matches, view, query);
}

Result<wire::Breakpoint> break_on_change(const analysis::View& view, std::string_view field,
                                         std::string_view query) {
  const Result<analysis::Field> named = view.find_field(field);
  if (!named) return named.error();
  const SchemaComponent& component = view.schema().components[named->component];
  if (component.role != Role::component && component.role != Role::resource) {
    return Error{named->name + " is not part of a component or a resource"};
  }
  if (view.schema().types[named->type].size == 0) {
    return Error{named->name + " holds no value that could change; break when it starts to match"};
  }
  Result<wire::Breakpoint> breakpoint = wire::Breakpoint{.trigger = wire::Trigger::changes};
  if (component.role == Role::component) {
    breakpoint = breakpoint_on(wire::Trigger::changes, view, query);
  }
  if (breakpoint) breakpoint->field = field_name(view.schema(), *named);
  return breakpoint;
}

Result<wire::Breakpoint> break_on_death(const analysis::View& view, std::string_view query) {
  return breakpoint_on(wire::Trigger::dies, view, query);
}

}  // namespace vitrine::diagnosis
