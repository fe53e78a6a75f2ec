// Data breakpoints, as a game evaluates them on its columns after each system and scope.
#pragma once

#include "game/match/operation.hpp"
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

using analysis::Operation;

// A node of a Condition, with names in place of indices. `both` and `either` pop two truths;
// `negate`, `source_of` and `target_of` pop one. Each pushes one.
struct Instruction {
  Operation operation = Operation::has;
  FieldName field;
  FieldValue value;  // An enumeration takes a number, or since version 2 a name.
  FieldName other;   // If it names a component, a comparison is with this field instead of `value`.
};

// A test of one entity, in postfix order. An empty one holds for every entity.
using Predicate = std::vector<Instruction>;

// The numbers are part of the protocol.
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
inline constexpr std::size_t max_predicate_length = 4096;

// Whether it is well formed. Names are looked up in the game: one that it lacks matches nothing.
Status validate(const Predicate& predicate);
Status validate(const Breakpoint& breakpoint);

}  // namespace vitrine::wire
