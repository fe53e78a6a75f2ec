// What can be done with objects whose type is known only as a TypeInfo.
#pragma once

#include <vitrine/type_info.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace vitrine::detail {

// The bytes that one object takes in a column: none for a tag.
inline std::size_t stored_size(const TypeInfo& type) {
  return type.empty && type.trivial && type.size <= 1 ? 0 : type.size;
}

inline bool can_copy(const TypeInfo& type) {
  return type.operations.copy != nullptr || stored_size(type) == 0;
}
inline bool can_move(const TypeInfo& type) {
  return type.trivial || type.operations.move != nullptr;
}
inline bool can_construct(const TypeInfo& type) {
  return type.operations.construct != nullptr || stored_size(type) == 0;
}

// Of a field that functions read and write, and that has no bytes of its own.
inline bool is_property(const TypeInfo& type) { return type.proxy != nullptr && !can_move(type); }

// An object to load into. A type with no default constructor must be trivial.
inline void construct_blank(const TypeInfo& type, void* raw) {
  if (type.operations.construct != nullptr) return type.operations.construct(type, raw);
  std::memset(raw, 0, type.size);
}

inline void destroy_values(const TypeInfo& type, void* objects, std::size_t count = 1) {
  if (type.operations.destroy != nullptr) type.operations.destroy(type, objects, count);
}

// The bits of an opaque type or a structure that are neither padding nor in a field. Empty if there
// are none, or if they cannot be stored: the type is not trivially copyable, or its padding
// unknown.
[[nodiscard]] std::vector<std::byte> hidden_bits(const TypeInfo& type);

// Of a class that was described by hand and is not stored as bytes: at least how many of its bytes
// are neither a field's nor padding. A property with a setter is taken to stand for as many as its
// value has.
[[nodiscard]] std::uint32_t unlisted_bytes(const TypeInfo& type);

[[nodiscard]] inline bool is_standard(const TypeInfo& type) {
  return type.name.starts_with("std::");
}

}  // namespace vitrine::detail
