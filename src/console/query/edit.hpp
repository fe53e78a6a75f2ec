// Turns what a user types for a field into the values to send to a game.
#pragma once

#include <vitrine/status.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "console/query/field.hpp"

namespace vitrine::analysis {

// The path and the value of one wire::SetField.
struct Assignment {
  std::string path;
  value::Scalar value;  // For a vector or an optional, its new length.

  bool operator==(const Assignment&) const = default;
};

// A game adds a key that a path names. The editor's scene does not.
enum class MissingKeys : std::uint8_t { are_added, are_refused };

// Reads what edit_text() writes, and gives the assignments to make, in order: one for a number, a
// name or a string, and several for `{x: 1, y: 2}`, `[1, 2, 3]` or `{wood: 3}`. A string is taken
// as typed unless all of it is in double quotes, where escapes apply. A value that does not fit the
// field's type or its range is refused, never wrapped; so is a read-only field.
Result<std::vector<Assignment>> parse_edit(const Schema& schema, const Field& field,
                                           std::string_view text,
                                           MissingKeys keys = MissingKeys::are_added);

// Field::member, with "[0]" for the value of each optional on the way.
[[nodiscard]] std::string edit_path(const Schema& schema, const Field& field);

// The numbers that parse_edit() accepts for a numeric field, for sliders and drags.
struct NumberRange {
  double min = 0;
  double max = 0;
};
[[nodiscard]] NumberRange number_range(const Schema& schema, const Field& field);

}  // namespace vitrine::analysis
