// Operations that work part by part, for arrays and for types that have no C++ code of their own.
#pragma once

#include <vitrine/type_info.hpp>

#include <cstddef>

namespace vitrine::reflect {

// Each gives the type the operations that all of its parts have, and sets `trivial`.
void derive_lifetime_from_parts(TypeInfo& structure_or_array);
void make_runtime_vector(TypeInfo& type);
void make_runtime_optional(TypeInfo& type);

void derive_clear_padding_from_parts(TypeInfo& structure_or_array);

inline std::byte* byte_at(const void* object, std::size_t offset) {
  return static_cast<std::byte*>(const_cast<void*>(object)) + offset;
}

inline void destroy(const TypeInfo& type, void* objects, std::size_t count) {
  if (type.operations.destroy && count != 0) type.operations.destroy(type, objects, count);
}

// What `bits` becomes when it is stored in the integer type. A char has a sign on every system.
inline std::int64_t as_integer(const TypeInfo& integer, std::uint64_t bits) {
  if (integer.kind == Kind::boolean) return bits != 0;
  const bool is_signed = (integer.kind >= Kind::int8 && integer.kind <= Kind::int64) ||
                         integer.kind == Kind::character;
  const std::size_t spare = integer.size < 8 ? 64 - 8 * integer.size : 0;
  if (is_signed) return static_cast<std::int64_t>(bits << spare) >> spare;
  return static_cast<std::int64_t>(bits << spare >> spare);
}

constexpr std::size_t round_up(std::size_t size, std::size_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

}  // namespace vitrine::reflect
