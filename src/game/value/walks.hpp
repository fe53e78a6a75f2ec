// What is found by looking at all the parts of a value.
#pragma once

#include <vitrine/entity.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <unordered_set>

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

// The memory that a string, a container or a unique pointer has allocated, without what its
// elements own in turn. For a container of nodes it is an estimate.
[[nodiscard]] std::size_t allocated_bytes(Live value);

// Whether its elements are its own, and may have allocated memory in turn.
[[nodiscard]] bool has_allocating_elements(const TypeInfo& type);

[[nodiscard]] bool holds_entities(const TypeInfo& type);
// A part that cannot be seen into and has room for an Entity, or null.
[[nodiscard]] const TypeInfo* part_that_may_hide_entities(const TypeInfo& type);
[[nodiscard]] bool holds_refs(const TypeInfo& type);

// The objects behind shared pointers that a walk has been to.
using Visited = std::unordered_set<const void*>;

// Lets `visit` change every Entity that reflection finds in the object, keys too. Of two keys that
// become equal, one stays; it returns how many went. Shared objects are left alone, unless `shared`
// is given.
std::size_t visit_entities(const TypeInfo& type, void* object,
                           const std::function<void(Entity&)>& visit, Visited* shared = nullptr);

// Makes each Ref in the object look for its entity in the World that has this core.
void bind_refs(const TypeInfo& type, void* object, void* core, Visited& shared);

}  // namespace vitrine::value
