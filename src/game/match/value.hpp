// The values of a snapshot, and whether two are the same.
#pragma once

#include <vitrine/snapshot.hpp>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "game/value/cursor.hpp"
#include "game/value/enumerators.hpp"

namespace vitrine::analysis {

using Value = value::Stored;

// The way from a value down to a part of it. Each step is the index of a structure's field, or of
// an element of an array or vector, or 0 for what an optional holds.
using ValuePath = std::vector<std::uint32_t>;

// A structure with no state.
[[nodiscard]] inline bool is_marker(const SchemaType& type) {
  return type.kind == Kind::structure && type.fields.empty() && !type.text_offset;
}

[[nodiscard]] inline bool has_text(const SchemaType& type) {
  return type.kind == Kind::string || type.kind == Kind::character || type.text_offset;
}

// The name of an enum's value. Null if it has none, or if it is no enum.
[[nodiscard]] inline const SchemaEnumerator* enumerator_of(Value value) {
  return enumerator_with(value.typed(), value.number());
}
[[nodiscard]] std::optional<std::uint32_t> find_member(const SchemaType& type,
                                                       std::string_view name);

// Whether two values, perhaps of different schemas, hold the same. Fields pair up by name.
// Floating-point numbers may differ by `tolerance`, and NaN equals NaN.
[[nodiscard]] bool same_value(Value a, Value b, double tolerance = 0);

}  // namespace vitrine::analysis
