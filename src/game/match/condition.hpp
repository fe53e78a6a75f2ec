// The one evaluator of queries, for the console's filters and for a game's breakpoints.
//
// A Condition is a query with every name looked up. `Health.hp < 10, !Frozen` is the tree
// both(less(Health.hp, 10), negate(has(Frozen))), and each node narrows a set of rows.
#pragma once

#include <optional>
#include <vector>

#include "game/match/operand.hpp"
#include "game/match/operation.hpp"

namespace vitrine::analysis {

// The default one always holds.
struct Condition {
  Operation operation = Operation::both;
  // A test that lacks its field never passes. `has` then keeps the number of a tag that the game
  // has yet to make, in `value`.
  std::optional<Operand> field;
  value::Scalar value;
  std::optional<Operand> other;
  std::vector<Condition> parts;
  std::string enumerator;  // The name of `value`, which a reload of the game may renumber.
};

[[nodiscard]] inline Condition joined(Operation joint, std::vector<Condition> parts = {}) {
  return {.operation = joint, .parts = std::move(parts)};
}

// Removes the rows that do not meet the condition. If stopped, what is left means nothing.
void narrow(const RowIndex& index, const Condition& condition, RowMask& rows,
            const Stop& stop = {});

}  // namespace vitrine::analysis
