#include <algorithm>
#include <cmath>

#include "engine/assets/built_in.hpp"

namespace vitrine::assets {

namespace {

using Rgba = std::array<std::uint8_t, 4>;

template <class Painter>
Image paint(int side, Painter color_at) {
  Image image{side, side};
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const Rgba color = color_at(x, y);
      image.pixels.insert(image.pixels.end(), color.begin(), color.end());
      image.opaque = image.opaque && color[3] == 255;
    }
  }
  return image;
}

constexpr int mask_side = 128;

// White, as opaque as `coverage` says. Its x and y run from -1 to 1, with y up.
template <class Coverage>
Image mask(Coverage coverage) {
  return paint(mask_side, [&](int column, int row) {
    const auto centre = [](int at) { return static_cast<float>(2 * at + 1) / mask_side - 1; };
    const float alpha = std::clamp(coverage(centre(column), -centre(row)), 0.0F, 1.0F);
    return Rgba{255, 255, 255, static_cast<std::uint8_t>(std::lround(alpha * 255))};
  });
}

// An edge that is one pixel soft.
float inside_by(float depth) { return depth * mask_side / 2; }

Image chequer(int side, int square, Rgba first, Rgba second) {
  return paint(side, [&](int x, int y) { return (x / square + y / square) % 2 ? second : first; });
}

}  // namespace

std::optional<Image> built_in_image(std::string_view name) {
  if (name.empty() || name == "square") return Image{1, 1, {255, 255, 255, 255}};
  if (name == "checker") return chequer(128, 64, {255, 255, 255, 255}, {205, 205, 205, 255});
  if (name == "circle") {
    return mask([](float x, float y) { return inside_by(1 - std::hypot(x, y)); });
  }
  if (name == "ring") {
    return mask(
        [](float x, float y) { return inside_by(0.09F - std::abs(std::hypot(x, y) - 0.91F)); });
  }
  if (name == "glow") {
    return mask([](float x, float y) { return std::pow(std::max(0.0F, 1 - x * x - y * y), 4.0F); });
  }
  if (name == "triangle") {
    return mask([](float x, float y) {
      return inside_by(std::min(y + 1, (1 - y - 2 * std::abs(x)) / std::sqrt(5.0F)));
    });
  }
  return std::nullopt;
}

Image clear_image() { return {1, 1, {255, 255, 255, 0}, false}; }

Image broken_image() { return chequer(64, 16, {255, 0, 255, 255}, {24, 24, 24, 255}); }

}  // namespace vitrine::assets
