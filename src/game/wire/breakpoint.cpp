#include "game/wire/breakpoint.hpp"

namespace vitrine::wire {
namespace {

constexpr std::size_t max_breakpoint_text = 4096;

bool is_too_long(const FieldName& field) {
  return field.component.name.size() > max_breakpoint_text ||
         field.path.size() > max_breakpoint_text;
}

Status check_operands(const Instruction& instruction) {
  const auto* text = std::get_if<std::string>(&instruction.value);
  if (is_too_long(instruction.field) || is_too_long(instruction.other) ||
      (text && text->size() > max_breakpoint_text)) {
    return Error{"a name or text in the breakpoint is too long"};
  }
  if (instruction.operation == Operation::is_entity) {
    if (std::holds_alternative<Entity>(instruction.value)) return {};
    return Error{"the breakpoint's test for an entity names none"};
  }
  if (instruction.operation == Operation::contains && !text) {
    return Error{"the breakpoint's test for a text has none"};
  }
  if (instruction.field.component.name.empty()) {
    return Error{"a test in the breakpoint names no component"};
  }
  return {};
}

}  // namespace

Status validate(const Breakpoint& breakpoint) {
  if (breakpoint.trigger > Trigger::dies) return Error{"the breakpoint has an unknown trigger"};
  if (breakpoint.trigger == Trigger::changes && breakpoint.field.component.name.empty()) {
    return Error{"the breakpoint names no field to watch"};
  }
  if (is_too_long(breakpoint.field)) return Error{"the name of the breakpoint's field is too long"};
  if (breakpoint.where.size() > max_predicate_length) {
    return Error{"a breakpoint has at most " + std::to_string(max_predicate_length) + " terms"};
  }
  std::size_t depth = 0;
  for (const Instruction& instruction : breakpoint.where) {
    const Operation operation = instruction.operation;
    if (operation > Operation::negate) return Error{"the breakpoint has an unknown operation"};
    if (operation < Operation::both) {
      if (Status status = check_operands(instruction); !status) return status;
      ++depth;
      continue;
    }
    const std::size_t operands = operation == Operation::negate ? 1 : 2;
    if (depth < operands) return Error{"an operation of the breakpoint lacks an operand"};
    depth -= operands - 1;
  }
  if (depth > 1) return Error{"the tests of the breakpoint are not all joined"};
  return {};
}

}  // namespace vitrine::wire
