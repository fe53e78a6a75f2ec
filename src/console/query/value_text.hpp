#pragma once

#include <cstddef>
#include <string>

#include "game/match/value.hpp"

namespace vitrine::analysis {

inline constexpr std::size_t cell_text_limit = 256;
inline constexpr std::size_t no_text_limit = ~std::size_t{0};

// One line of valid UTF-8: `1.5`, `Red`, `#42`, `orc`, `{x: 1, name: "orc"}`, `[1, 2]`, `none`,
// `{wood: 3}`, `GoTo {x: 1}`, `hungry | tired`, `bits {3, 17}`, and nothing for an absent value.
// An optional that holds an empty one, or no entity, is `some none`.
// Past about `limit` bytes it ends with an ellipsis.
[[nodiscard]] std::string value_text(Value value, std::size_t limit = cell_text_limit);

// What an editor starts with: never cut short, and parse_edit() reads it back as the same value.
[[nodiscard]] std::string edit_text(Value value);

}  // namespace vitrine::analysis
