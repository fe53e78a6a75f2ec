#include "game/value/enumerators.hpp"
#include "game/wire/messages.hpp"
#include "game/wire/predicate.hpp"

#include <algorithm>

namespace vitrine::wire {
namespace {

using analysis::Condition;

constexpr std::size_t max_predicate_text = 4096;
constexpr std::size_t max_predicate_depth = 300;  // A query's 64 levels take up to four each.

bool is_too_long(const FieldName& field) {
  return field.component.name.size() > max_predicate_text || field.path.size() > max_predicate_text;
}

bool is_joint(Operation operation) {
  return operation == Operation::both || operation == Operation::either;
}

bool compares_wholes(Operation operation) {
  return operation == Operation::same || operation == Operation::differs;
}

bool compares_fields(const Instruction& test) {
  const Operation operation = test.operation;
  return !test.other.component.name.empty() &&
         ((operation >= Operation::equal && operation <= Operation::greater_equal) ||
          is_containment(operation) || compares_wholes(operation));
}

Status check_operands(const Instruction& test) {
  const auto* text = std::get_if<std::string>(&test.value);
  if (test.operation > Operation::target_of) return Error{"the query has an unknown operation"};
  if (is_too_long(test.field) || is_too_long(test.other) ||
      (text && text->size() > max_predicate_text)) {
    return Error{"a name or text in the query is too long"};
  }
  if (is_joint(test.operation) || test.operation == Operation::negate) return {};
  if (test.operation == Operation::is_entity) {
    if (std::holds_alternative<Entity>(test.value) ||
        std::holds_alternative<std::uint64_t>(test.value))
      return {};
    return Error{"the query's test for an entity names none"};
  }
  if (!compares_fields(test) &&
      (compares_wholes(test.operation) || (is_containment(test.operation) && !text))) {
    return Error{"a test in the query has nothing to compare with"};
  }
  if (test.field.component.name.empty()) return Error{"a test in the query names no component"};
  return {};
}

Condition node_of(const Instruction& instruction, const Schema& schema, std::uint32_t version) {
  const auto find = [&](const FieldName& field) {
    std::optional<analysis::Operand> operand = operand_of(field, schema);
    if (operand) operand->unsigned_char = version == 1;
    return operand;
  };
  Condition node{.operation = instruction.operation, .value = instruction.value};
  if (is_joint(node.operation) || node.operation == Operation::negate ||
      node.operation == Operation::is_entity)
    return node;
  if (compares_fields(instruction)) node.other = find(instruction.other);
  if (node.other || !compares_fields(instruction)) node.field = find(instruction.field);
  const auto* name = std::get_if<std::string>(&instruction.value);
  if (name && node.field && node.field->path.type()->kind == Kind::enumeration &&
      node.operation >= Operation::equal && node.operation <= Operation::greater_equal) {
    if (const std::optional<Number> number = number_named(node.field->path.type(), *name)) {
      node.value = value::scalar_of(*number);
    } else if (node.operation == Operation::not_equal) {
      node.operation = Operation::has;  // Every value differs from a name that has gone.
    } else {
      node.field.reset();
    }
  }
  return node;
}

}  // namespace

std::optional<analysis::Operand> operand_of(const FieldName& field, const Schema& schema) {
  const auto named = [&](Role role) {
    return std::ranges::find_if(schema.components, [&](const SchemaComponent& component) {
      return component.role == role && component.name == field.component.name;
    });
  };
  const bool is_relation = analysis::is_relation(field.component.role);
  auto found = named(is_relation ? Role::relation : field.component.role);
  if (is_relation && found == schema.components.end()) found = named(Role::group);
  if (found == schema.components.end()) return std::nullopt;
  analysis::Operand operand{static_cast<ComponentIndex>(found - schema.components.begin()),
                            value::StoredPath({schema, found->type}), field.path,
                            is_relation ? field.component.target : Entity{}};
  // The length of a component that is a string comes as ".size".
  if (!operand.path.follow(field.path == ".size" ? "size" : field.path)) return std::nullopt;
  return operand;
}

Result<Condition> condition_of(const Predicate& predicate, const Schema& schema,
                               std::uint32_t version) {
  if (predicate.size() > max_predicate_length) {
    return Error{"a game evaluates at most " + std::to_string(max_predicate_length) +
                 " operations of a query; name single fields"};
  }
  struct Subtree {
    Condition root;
    std::size_t depth = 1;
  };
  std::vector<Subtree> stack;
  for (const Instruction& instruction : predicate) {
    if (Status status = check_operands(instruction); !status) return status.error();
    const Operation operation = instruction.operation;
    const bool pops_one = operation == Operation::negate || operation >= Operation::source_of;
    const std::ptrdiff_t popped = is_joint(operation) ? 2 : pops_one ? 1 : 0;
    if (std::ssize(stack) < popped) return Error{"an operation of the query lacks an operand"};
    auto part = stack.end() - popped;
    // A chain such as `a || b || c` is one node.
    Subtree whole = is_joint(operation) && part->root.operation == operation
                        ? std::move(*part++)
                        : Subtree{node_of(instruction, schema, version)};
    for (; part != stack.end(); ++part) {
      whole.depth = std::max(whole.depth, part->depth + 1);
      whole.root.parts.push_back(std::move(part->root));
    }
    if (whole.depth > max_predicate_depth) return Error{"the query nests too deep"};
    stack.erase(stack.end() - popped, stack.end());
    stack.push_back(std::move(whole));
  }
  if (stack.size() > 1) return Error{"the tests of the query are not all joined"};
  return stack.empty() ? Condition{} : std::move(stack[0].root);
}

Status validate(const Predicate& predicate) {
  const Result<Condition> condition = condition_of(predicate, {}, protocol_version);
  return condition ? Status{} : condition.error();
}

Status validate(const Breakpoint& breakpoint) {
  if (breakpoint.trigger > Trigger::dies) return Error{"the breakpoint has an unknown trigger"};
  if (breakpoint.trigger == Trigger::changes && breakpoint.field.component.name.empty()) {
    return Error{"the breakpoint names no field to watch"};
  }
  if (is_too_long(breakpoint.field)) return Error{"the name of the breakpoint's field is too long"};
  return validate(breakpoint.where);
}

}  // namespace vitrine::wire
