#include "engine/assets/stroke_font.hpp"

#include <algorithm>
#include <cmath>

#include "engine/assets/built_in.hpp"

namespace vitrine::assets {

namespace {

constexpr float units_per_em = 22;
constexpr float pixels_per_unit = Font::pixels_per_em / units_per_em;
constexpr float regular_pen = 0.95F;  // radii
constexpr float bold_pen = 1.45F;
constexpr float digit_width = 8.6F;  // All alike, so that a changing number does not shake.

float squared_distance(PenPoint point, PenPoint from, PenPoint to) {
  const float run = to.x - from.x;
  const float rise = to.y - from.y;
  const float x = point.x - from.x;
  const float y = point.y - from.y;
  const float along =
      std::clamp((x * run + y * rise) / std::max(run * run + rise * rise, 1e-9F), 0.0F, 1.0F);
  return (x - along * run) * (x - along * run) + (y - along * rise) * (y - along * rise);
}

GlyphField draw_strokes(const std::vector<Stroke>& strokes, float pen, bool digit) {
  if (strokes.empty()) return {.advance = 0.27F};
  PenPoint low = strokes[0][0];
  PenPoint high = low;
  for (const Stroke& stroke : strokes) {
    for (const PenPoint point : stroke) {
      low = {std::min(low.x, point.x), std::min(low.y, point.y)};
      high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    }
  }
  const float bearing = pen + 1;
  const PenPoint origin{digit ? bearing : bearing - low.x, pen};
  const float margin = pen * pixels_per_unit + Font::spread;
  const auto pixel = [](float units, float beyond) {
    return static_cast<int>(std::lround(units * pixels_per_unit + beyond));
  };
  GlyphField field{.advance = ((digit ? digit_width : high.x - low.x) + 2 * bearing) / units_per_em,
                   .left = pixel(origin.x + low.x, -margin),
                   .top = pixel(origin.y + high.y, margin)};
  field.width = pixel(origin.x + high.x, margin) - field.left;
  field.height = field.top - pixel(origin.y + low.y, -margin);

  for (int row = 0; row < field.height; ++row) {
    for (int column = 0; column < field.width; ++column) {
      const PenPoint point{
          (static_cast<float>(field.left + column) + 0.5F) / pixels_per_unit - origin.x,
          (static_cast<float>(field.top - row) - 0.5F) / pixels_per_unit - origin.y};
      float nearest = 1e9F;
      for (const Stroke& stroke : strokes) {
        for (std::size_t end = 1; end < stroke.size(); ++end) {
          nearest = std::min(nearest, squared_distance(point, stroke[end - 1], stroke[end]));
        }
      }
      const float inside = (pen - std::sqrt(nearest)) * pixels_per_unit / Font::spread;
      field.distances.push_back(
          static_cast<std::uint8_t>(std::clamp(128.5F + 128 * inside, 0.0F, 255.0F)));
    }
  }
  return field;
}

class StrokeFace : public Typeface {
 public:
  explicit StrokeFace(float pen) : pen_(pen) {}

  [[nodiscard]] FontMetrics metrics() const override { return {0.96F, 0.24F, 1.25F}; }

  [[nodiscard]] std::optional<GlyphField> draw(char32_t character) override {
    const std::optional<std::vector<Stroke>> strokes = strokes_of(character);
    if (!strokes) return std::nullopt;
    return draw_strokes(*strokes, pen_, character >= U'0' && character <= U'9');
  }

  [[nodiscard]] float kerning(char32_t left, char32_t right) override {
    struct Pairs {
      std::u32string_view lefts;
      std::u32string_view rights;
      float ems;
    };
    static constexpr Pairs closer[] = {{U"TY", U"Aacdegmnopqrsuvwyz.,", -0.11F},
                                       {U"AL", U"TVWYvwy", -0.09F},
                                       {U"FPVW", U"A.,", -0.09F},
                                       {U"FVW", U"acdegoq", -0.05F},
                                       {U"fkrvwxy", U"acdegoq.,", -0.025F},
                                       {U"beop", U"ftvwxy", -0.025F}};
    for (const Pairs& pairs : closer) {
      if (pairs.lefts.find(left) != std::u32string_view::npos &&
          pairs.rights.find(right) != std::u32string_view::npos) {
        return pairs.ems;
      }
    }
    return 0;
  }

 private:
  float pen_;
};

}  // namespace

GlyphField draw_missing_glyph() {
  return draw_strokes({{{0, 0}, {0, 14}, {8, 14}, {8, 0}, {0, 0}}}, 0.6F, false);
}

std::optional<Font> built_in_font(std::string_view name) {
  if (name.empty() || name == "regular") return Font{std::make_unique<StrokeFace>(regular_pen)};
  if (name == "bold") return Font{std::make_unique<StrokeFace>(bold_pen)};
  return std::nullopt;
}

}  // namespace vitrine::assets
