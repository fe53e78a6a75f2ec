// Values that are colours: three or four channels as a structure or an array, or one 32-bit number.
#pragma once

#include <QColor>
#include <string>

#include "game/match/value.hpp"

namespace vitrine::app {

// Invalid unless the field is marked as a colour, or is a structure of r, g, b and perhaps a.
[[nodiscard]] QColor color_of(analysis::Value value, const SchemaField* hints);
[[nodiscard]] bool has_alpha(analysis::Value color);
// What to type to give a colour value, of the same type as `like`, this colour.
[[nodiscard]] std::string color_edit_text(analysis::Value like, const QColor& color);

}  // namespace vitrine::app
