#pragma once

#include <vitrine/schema.hpp>
#include <vitrine/status.hpp>

#include <cstdint>
#include <vector>

namespace vitrine::detail {

// What the records of a type hold, somewhere within them, that not every bit pattern is valid for.
struct TypeTraits {
  bool has_bools = false;
  bool has_ranges = false;
};

// A Schema that passes can be walked recursively: every index and offset is in bounds, and types
// neither contain themselves nor expand beyond the limits. The result is by TypeIndex.
Result<std::vector<TypeTraits>> check_schema(const Schema& schema);

[[nodiscard]] constexpr bool is_signed_kind(Kind kind) {
  return kind >= Kind::int8 && kind <= Kind::int64;
}
[[nodiscard]] constexpr bool is_integer_kind(Kind kind) {
  return kind >= Kind::boolean && kind <= Kind::uint64;
}
[[nodiscard]] constexpr bool is_float_kind(Kind kind) {
  return kind == Kind::float32 || kind == Kind::float64;
}
[[nodiscard]] constexpr bool is_sequence_kind(Kind kind) {
  return kind == Kind::vector || kind == Kind::optional;
}
[[nodiscard]] constexpr bool has_element(Kind kind) {
  return is_sequence_kind(kind) || kind == Kind::array || kind == Kind::enumeration;
}

// The heap bytes that one element of a vector takes. It is never 0, so that a small heap cannot
// claim billions of elements.
[[nodiscard]] inline std::size_t heap_stride(const SchemaType& element) {
  return element.size == 0 ? 1 : element.size;
}

}  // namespace vitrine::detail
