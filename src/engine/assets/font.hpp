// A font whose glyphs are distance fields, so that one atlas serves every size of text.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engine/assets/content.hpp"

namespace vitrine::assets {

// Lengths are in ems, from the pen on the baseline, with y up.
struct Glyph {
  float advance = 0;
  float left = 0;  // The quad to draw, with the field's margin. It is empty for a space.
  float top = 0;
  float width = 0;
  float height = 0;
  int atlas_x = 0;  // The same quad in the atlas, in pixels from its top left.
  int atlas_y = 0;
  int atlas_width = 0;
  int atlas_height = 0;
};

// One glyph as a Typeface draws it, at Font::pixels_per_em.
struct GlyphField {
  float advance = 0;  // in ems
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> distances;
};

struct FontMetrics {
  float ascent = 0;
  float descent = 0;  // positive
  float line_height = 0;
};

class Typeface {
 public:
  virtual ~Typeface() = default;
  [[nodiscard]] virtual FontMetrics metrics() const = 0;
  // None if it lacks the character.
  [[nodiscard]] virtual std::optional<GlyphField> draw(char32_t character) = 0;
  [[nodiscard]] virtual float kerning(char32_t left, char32_t right) = 0;
};

// Glyphs are drawn when they are first asked for, so use a Font from one thread.
class Font {
 public:
  static constexpr int pixels_per_em = 48;
  // The atlas's alpha is 128 on the outline, 255 this many pixels inside, and 0 as far outside.
  static constexpr int spread = 6;

  explicit Font(std::unique_ptr<Typeface> face);

  // Called once, for the first glyph that has no room in the atlas and so shows as a box.
  void when_full(std::function<void()> call) { when_full_ = std::move(call); }

  [[nodiscard]] const FontMetrics& metrics() const { return metrics_; }
  // An empty box for a character that the font lacks. The reference lasts as long as the Font.
  [[nodiscard]] const Glyph& glyph(char32_t character) const;
  // Added to the advance of `left`, in ems.
  [[nodiscard]] float kerning(char32_t left, char32_t right) const;

  // White, with the distance in alpha. It grows downwards, and glyphs keep their places.
  [[nodiscard]] const Image& atlas() const { return atlas_; }
  [[nodiscard]] std::uint32_t atlas_version() const { return atlas_version_; }

 private:
  [[nodiscard]] std::optional<Glyph> pack(const GlyphField& field) const;

  std::unique_ptr<Typeface> face_;
  FontMetrics metrics_;
  Glyph missing_;
  mutable std::unordered_map<char32_t, Glyph> glyphs_;
  mutable std::function<void()> when_full_;
  mutable Image atlas_;
  mutable std::uint32_t atlas_version_ = 0;
  mutable int shelf_x_ = 0;
  mutable int shelf_y_ = 0;
  mutable int shelf_height_ = 0;
};

}  // namespace vitrine::assets
