// What a node of a Condition does.
#pragma once

#include <cstdint>

namespace vitrine::analysis {

// The numbers are part of the protocol. A test passes if any value of its field does.
enum class Operation : std::uint8_t {
  has = 0,
  is_entity = 1,  // `value` is the entity; or a number, for any generation in that slot
  // `field` against `other`, or else `value`. Numbers compare exactly, whatever their types, but
  // `value` is first rounded to a float field's type. A number stands for an entity's slot.
  equal = 2,
  not_equal = 3,
  less = 4,
  less_equal = 5,
  greater = 6,
  greater_equal = 7,
  contains = 8,  // in upper or lower case
  is_nan = 9,    // `field`, or any number within it
  is_infinite = 10,
  both = 11,    // all of the parts
  either = 12,  // any of them
  negate = 13,  // none of them
  // Since version 2
  lacks = 14,  // the opposite of `contains`
  is_not_finite = 15,
  same = 16,  // `field` and `other`, as whole values
  differs = 17,
  source_of = 18,  // of a pair of the relation `field`, whose other end meets the one part
  target_of = 19,
};

[[nodiscard]] constexpr bool is_containment(Operation operation) {
  return operation == Operation::contains || operation == Operation::lacks;
}

}  // namespace vitrine::analysis
