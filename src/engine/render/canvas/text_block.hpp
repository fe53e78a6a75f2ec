// Breaks UTF-8 text into lines and places its glyphs.
#pragma once

#include <vitrine/engine/sprites.hpp>

#include <string_view>
#include <vector>

#include "engine/assets/font.hpp"
#include "engine/render/canvas/draw_list.hpp"

namespace vitrine::canvas {

// Where a block's centre goes, and how long and which way one em is.
struct TextPlacement {
  Vec3 center;
  Vec3 across;
  Vec3 down;
  Color color;
  Color outline;
  Entity entity;
};

// Lengths are in ems, from the block's top left, with y down. Reuse one, and it stops allocating.
class TextBlock {
 public:
  // Lines break at spaces, or within a word that is wider than `wrap`. 0 is no limit.
  void lay_out(const assets::Font& font, std::string_view text, float wrap, Align align);

  [[nodiscard]] Vec2 size() const { return size_; }
  void append_quads(const TextPlacement& placement, std::vector<Quad>& quads) const;

 private:
  struct Letter {
    char32_t character = 0;
    const assets::Glyph* glyph = nullptr;
    Vec2 pen{0};
  };
  struct Line {
    std::size_t first = 0;
    std::size_t end = 0;
    float width = 0;
  };

  // Returns where the next line starts.
  std::size_t add_line(const assets::Font& font, std::size_t first, float wrap);

  std::vector<Letter> letters_;
  std::vector<Line> lines_;
  Vec2 size_{0};
};

}  // namespace vitrine::canvas
