#include "engine/render/canvas/text_block.hpp"

#include <algorithm>

#include "base/text/encoding.hpp"
#include "engine/render/canvas/packing.hpp"

namespace vitrine::canvas {

void TextBlock::lay_out(const assets::Font& font, std::string_view text, float wrap, Align align) {
  letters_.clear();
  lines_.clear();
  while (!text.empty()) {
    const char32_t character = text::take_character(text);
    if (character == U'\t') {
      letters_.insert(letters_.end(), 4, {U' ', &font.glyph(U' ')});
    } else if (character == U'\n') {
      letters_.push_back({character});
    } else if (character >= U' ') {
      letters_.push_back({character, &font.glyph(character)});
    }
  }
  for (std::size_t next = 0; next < letters_.size();) next = add_line(font, next, wrap);

  const assets::FontMetrics& metrics = font.metrics();
  size_ = {0, metrics.line_height * static_cast<float>(lines_.size())};
  for (const Line& line : lines_) size_.x = std::max(size_.x, line.width);
  float baseline = (metrics.line_height + metrics.ascent - metrics.descent) / 2;
  for (const Line& line : lines_) {
    const float indent = (size_.x - line.width) * static_cast<float>(align) / 2;
    for (std::size_t at = line.first; at < line.end; ++at) {
      letters_[at].pen = {letters_[at].pen.x + indent, baseline};
    }
    baseline += metrics.line_height;
  }
}

std::size_t TextBlock::add_line(const assets::Font& font, std::size_t first, float wrap) {
  constexpr float slack = 1e-3F;  // Text must fit the width that it was measured to have.
  Line line{first, first};
  Line whole_words = line;
  float pen = 0;
  for (std::size_t at = first; at < letters_.size(); ++at) {
    Letter& letter = letters_[at];
    if (letter.character == U'\n') {
      lines_.push_back(line);
      return at + 1;
    }
    if (at > first) pen += font.kerning(letters_[at - 1].character, letter.character);
    letter.pen.x = pen;
    pen += letter.glyph->advance;
    if (letter.character == U' ') {
      whole_words = line;
    } else if (wrap > 0 && pen > wrap + slack && line.end > first) {
      lines_.push_back(whole_words.end > first ? whole_words : line);
      std::size_t next = lines_.back().end;
      while (letters_[next].character == U' ') ++next;
      return next;
    } else {
      line = {first, at + 1, pen};
    }
  }
  lines_.push_back(line);
  return letters_.size();
}

void TextBlock::append_quads(const TextPlacement& placement, std::vector<Quad>& quads) const {
  const std::uint32_t color = pack(placement.color);
  Color outline = placement.outline;
  outline.a *= placement.color.a;
  const std::uint32_t accent = pack(outline);
  const std::uint32_t style = pack_style(Shading::glyph, 0.5F / assets::Font::spread);
  const auto texel = [](int value) { return static_cast<std::uint16_t>(value); };
  for (const Line& line : lines_) {
    for (std::size_t at = line.first; at < line.end; ++at) {
      const assets::Glyph& glyph = *letters_[at].glyph;
      if (glyph.atlas_width == 0) continue;
      const Vec2 middle = letters_[at].pen - size_ * 0.5F +
                          Vec2{glyph.left + glyph.width / 2, glyph.height / 2 - glyph.top};
      quads.push_back(
          {placement.center + placement.across * middle.x + placement.down * middle.y,
           color,
           placement.across * glyph.width,
           accent,
           placement.down * glyph.height,
           style,
           {texel(glyph.atlas_x), texel(glyph.atlas_y), texel(glyph.atlas_x + glyph.atlas_width),
            texel(glyph.atlas_y + glyph.atlas_height)},
           placement.entity});
    }
  }
}

}  // namespace vitrine::canvas
