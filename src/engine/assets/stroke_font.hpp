// The built-in font. Each glyph is a few strokes of a round pen, whose distance field is exact.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/assets/font.hpp"

namespace vitrine::assets {

// Capitals are 14 high, small letters 10, and tails reach down to -4.
struct PenPoint {
  float x = 0;
  float y = 0;
};
using Stroke = std::vector<PenPoint>;

// Nothing if the font lacks the character.
[[nodiscard]] std::optional<std::vector<Stroke>> strokes_of(char32_t character);

[[nodiscard]] GlyphField draw_missing_glyph();

}  // namespace vitrine::assets
