// Data breakpoints, as a game evaluates them on its columns after each system and scope.
#pragma once

#include "game/wire/edit.hpp"

#include <vitrine/status.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace vitrine::wire {

struct FieldName {
  ComponentName component;  // With a relation, no target stands for any.
  // As in SetField: one that ends at a vector or an optional is its length, and "[0]" is an
  // optional's value. Besides, "[*]" stands for any element, and ".size" is a string's length.
  std::string path;
};

// The numbers of these enums are part of the protocol.
enum class Operation : std::uint8_t {
  // Each of these pushes one truth. A test of a field that the entity lacks is false.
  has = 0,        // field.component
  is_entity = 1,  // `value`, an Entity
  equal = 2,      // `field` against `value`. Numbers compare exactly, whatever their types.
  not_equal = 3,
  less = 4,
  less_equal = 5,
  greater = 6,
  greater_equal = 7,
  contains = 8,  // The text of `field` has `value` in it, in upper or lower case.
  is_nan = 9,    // `field`, or any number within it
  is_infinite = 10,
  // These pop two truths, two, and one, and push one.
  both = 11,
  either = 12,
  negate = 13,
};

struct Instruction {
  Operation operation = Operation::has;
  FieldName field;
  // An enumeration takes a number. Against a float field, a double is rounded to float first.
  FieldValue value;
  FieldName other;  // If it names a component, a comparison is with this field instead of `value`.
};

// A test of one entity, in postfix order. An empty one holds for every entity.
using Predicate = std::vector<Instruction>;

enum class Trigger : std::uint8_t {
  matches = 0,  // An entity satisfies `where` that did not before, or did not exist.
  changes = 1,  // `field` changes, in an entity that satisfies `where` or in a resource.
  dies = 2,     // An entity that satisfied `where` is destroyed.
};

struct Breakpoint {
  std::uint64_t id = 0;  // The hub gives it.
  Trigger trigger = Trigger::matches;
  Predicate where;
  FieldName field;    // An empty path is the whole component.
  bool trap = false;  // It also stops in the native debugger, if one is attached to the game.
};

struct BreakpointHit {
  std::uint64_t id = 0;
  std::uint64_t frame = 0;     // The number that the frame has in a recording, once it has ended.
  Entity entity;               // The first; none for a resource.
  std::uint64_t entities = 0;  // that set it off at once
  std::string system;          // as recording::author() gives it
};

inline constexpr std::size_t max_breakpoints = 64;
inline constexpr std::size_t max_predicate_length = 256;

// Whether it is well formed. Names are looked up in the game: one that it lacks matches nothing.
Status validate(const Breakpoint& breakpoint);

}  // namespace vitrine::wire
