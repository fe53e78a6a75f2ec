// What is found by looking at all the parts of a value.
#pragma once

#include <vitrine/entity.hpp>

#include <cstddef>
#include <cstdint>

#include "game/value/cursor.hpp"

namespace vitrine::value {

// Each includes what comes before it.
enum class Hashed : std::uint8_t {
  state,      // What is the same in another process.
  addresses,  // Pointers, and the bytes of members without names, which may be pointers.
  // The bytes of live objects that reflection cannot see into. They may point to themselves, so
  // they say something only about an object that never moves.
  all_bytes,
};

// Of what the value holds, wherever in memory or in the heap its strings and vectors lie.
template <class Type>
[[nodiscard]] std::uint64_t hash(Cursor<Type> value, Hashed hashed, std::uint64_t seed = 0);

// The memory that a string or a vector has allocated, without what its elements own in turn.
[[nodiscard]] std::size_t allocated_bytes(Live value);

[[nodiscard]] inline bool holds_entities(const TypeInfo& type) {
  return holds(LiveType(type), [](Kind kind) { return kind == Kind::entity; });
}

// Calls visit(Entity&) for every Entity that reflection finds in the object.
template <class Visit>
void visit_entities(const TypeInfo& type, void* object, Visit visit) {
  Live(type, object).for_each_of(Kind::entity, [&](Live field) {
    Entity entity = field.entity();  // A copy: a type from a file may have it at any offset.
    visit(entity);
    detail::store_bytes(field.object(), entity);
  });
}

}  // namespace vitrine::value
