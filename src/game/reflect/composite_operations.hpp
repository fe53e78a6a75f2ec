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

}  // namespace vitrine::reflect
