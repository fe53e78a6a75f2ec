#pragma once

#include <vitrine/schema.hpp>
#include <vitrine/status.hpp>

#include <cstdint>
#include <vector>

#include "game/reflect/kinds.hpp"

namespace vitrine::detail {

// What the records of a type hold, somewhere within them, that not every bit pattern is valid for.
struct TypeTraits {
  bool has_bools = false;
  bool has_ranges = false;  // or alternatives
};

// A Schema that passes can be walked recursively: every index and offset is in bounds, and types
// neither contain themselves nor expand beyond the limits. The result is by TypeIndex.
Result<std::vector<TypeTraits>> check_schema(const Schema& schema);

// The heap bytes that one element of a vector takes. It is never 0, so that a small heap cannot
// claim billions of elements.
[[nodiscard]] inline std::size_t heap_stride(const SchemaType& element) {
  return element.size == 0 ? 1 : element.size;
}

}  // namespace vitrine::detail
