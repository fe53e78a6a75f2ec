// The assets that need no file, and the placeholders.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "engine/assets/content.hpp"
#include "engine/assets/font.hpp"

namespace vitrine::assets {

// Nothing if no built-in asset has that name.
[[nodiscard]] std::optional<Image> built_in_image(std::string_view name);
[[nodiscard]] std::optional<Model> built_in_model(std::string_view name);
[[nodiscard]] std::optional<Font> built_in_font(std::string_view name);

[[nodiscard]] Image clear_image();
[[nodiscard]] Image broken_image();
[[nodiscard]] Model broken_model();

// Sets `min` and `max` from the vertices.
void measure(Model& model);

}  // namespace vitrine::assets
