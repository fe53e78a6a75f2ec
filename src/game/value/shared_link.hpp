// A large shared object, or one in a cycle, is stored with only one of its holders. In a snapshot
// that is made ready for reading, each other holder has a link to that one.
//
// A link is an empty range whose offset lies past the end of the heap, where a SharedLink has been
// put. Validation refuses such an offset, so no file can hold one. A link has no elements, so a
// walk that does not ask for resolved() never meets a cycle.
#pragma once

#include "game/value/cursor.hpp"

namespace vitrine::value {

// Where the holder that has the value lies.
struct SharedLink {
  const std::byte* record;
  const std::byte* heap;
  std::size_t heap_size;
};

[[nodiscard]] inline bool is_link(Stored value) {
  return value && value.type().form == Form::shared &&
         detail::load_bytes<HeapRange>(value.record()).offset > value.heap().size();
}

// For a link, the same pointer with its value. Anything else stays as it is.
[[nodiscard]] inline Stored resolved(Stored value) {
  if (!is_link(value)) return value;
  const auto link =
      detail::load_bytes<SharedLink>(StoredType::range_at(value.record(), value.heap()).first);
  return {value.typed(), link.record, {link.heap, link.heap_size}};
}

}  // namespace vitrine::value
