// Values as text, and typed text as values.
#pragma once

#include <vitrine/status.hpp>

#include <cstddef>
#include <string>
#include <string_view>

#include "analysis/value.hpp"

namespace vitrine::analysis {

inline constexpr std::size_t cell_text_limit = 256;
inline constexpr std::size_t no_text_limit = ~std::size_t{0};

// One line of valid UTF-8: `1.5`, `Red`, `#42`, `orc`, `{x: 1, name: "orc"}`, `[1, 2]`, `none`, and
// nothing for an absent value. Past about `limit` bytes it ends with an ellipsis.
[[nodiscard]] std::string value_text(Value value, std::size_t limit = cell_text_limit);

// What an editor starts with: never cut short, and parse_value() reads it back as the same value.
[[nodiscard]] std::string edit_text(Value value);

struct ParseOptions {
  const SchemaField* hints = nullptr;  // Its min and max bound the value.
  Value current;                       // Supplies the fields that the text leaves out; else zero.
};

// Reads what edit_text() writes. A string is taken as typed unless the whole of it is in double
// quotes, where escapes apply. What does not fit the type or its hints is refused, never wrapped.
Result<StoredValue> parse_value(const Schema& schema, TypeIndex type, std::string_view text,
                                const ParseOptions& options = {});

// The numbers that parse_value() accepts for a numeric type, for sliders and drags.
struct NumberRange {
  double min = 0;
  double max = 0;
};
[[nodiscard]] NumberRange number_range(const Schema& schema, TypeIndex type,
                                       const SchemaField* hints = nullptr);

}  // namespace vitrine::analysis
