// Flat things in the world. Each needs a Transform, and lies in that Transform's XY plane. They are
// drawn from back to front, so in a 2D game a larger z covers a smaller one.
#pragma once

#include <vitrine/engine/math.hpp>
#include <vitrine/reflect.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace vitrine {

struct Sprite {
  std::string image{};  // Empty for a plain rectangle.
  Vec2 size{1, 1};
  Color color{1, 1, 1, 1};
  Vec2 pivot{0.5F, 0.5F};
  // The image as a sheet. Frames count from 0 at the top left, row by row.
  int columns = 1;
  int rows = 1;
  int frame = 0;
  float flash = 0;
  float glow = 0;
  bool flip_x = false;
  bool flip_y = false;
  bool pixelated = false;
  bool billboard = false;
};

inline void vitrine_describe(Description<Sprite>& type) {
  type.hints(&Sprite::image, {.tooltip = "A PNG or JPEG file, or a built-in image"});
  type.hints(&Sprite::color, {.tooltip = "Multiplies the image"});
  type.hints(&Sprite::pivot, {.tooltip = "The point at the position: 0, 0 is the bottom left"});
  type.hints(&Sprite::columns, {.min = 1, .max = 4096});
  type.hints(&Sprite::rows, {.min = 1, .max = 4096});
  type.hints(&Sprite::flash, {.min = 0, .max = 1, .tooltip = "Blends towards white"});
  type.hints(&Sprite::glow,
             {.min = 0, .max = 1, .tooltip = "At 1 it adds light and hides nothing"});
  type.hints(&Sprite::pixelated, {.tooltip = "Keeps the image's pixels square and sharp"});
  type.hints(&Sprite::billboard, {.tooltip = "Always faces the camera"});
}

enum class Playback : std::uint8_t { loop, once, back_and_forth };

// Steps the entity's Sprite::frame from `first` to `last`.
struct SpriteAnimation {
  int first = 0;
  int last = 0;
  float rate = 10;
  float time = 0;
  Playback playback = Playback::loop;
  bool playing = true;  // Turns false at the end of Playback::once.
};

inline void vitrine_describe(Description<SpriteAnimation>& type) {
  type.hints(&SpriteAnimation::rate, {.min = 0, .max = 240, .unit = "frames/s"});
  type.hints(&SpriteAnimation::time, {.unit = "s", .tooltip = "Since the first frame"});
}

// A grid of frames from one sheet. Tile (0, 0) has its bottom left corner at the position, and y
// goes up. Only the tiles in view cost anything.
struct TileMap {
  static constexpr int empty = -1;

  std::string image{};
  int columns = 1;  // Of the sheet.
  int rows = 1;
  Vec2 tile_size{1, 1};
  Color color{1, 1, 1, 1};
  int width = 0;
  bool pixelated = true;
  std::vector<int> tiles{};  // Row by row, from the bottom.

  [[nodiscard]] int height() const {
    return width > 0 && !tiles.empty() ? static_cast<int>(tiles.size() - 1) / width + 1 : 0;
  }
  // `empty` outside the map.
  [[nodiscard]] int at(int x, int y) const { return contains(x, y) ? tiles[index(x, y)] : empty; }
  // Does nothing outside the map.
  void set(int x, int y, int tile) {
    if (contains(x, y)) tiles[index(x, y)] = tile;
  }
  [[nodiscard]] bool contains(int x, int y) const {
    return x >= 0 && y >= 0 && x < width && index(x, y) < tiles.size();
  }

 private:
  [[nodiscard]] std::size_t index(int x, int y) const {
    return static_cast<std::size_t>(y) * static_cast<std::size_t>(width) +
           static_cast<std::size_t>(x);
  }
};

inline void vitrine_describe(Description<TileMap>& type) {
  type.hints(&TileMap::columns, {.min = 1, .max = 4096, .tooltip = "Of the sheet"});
  type.hints(&TileMap::rows, {.min = 1, .max = 4096, .tooltip = "Of the sheet"});
  type.hints(&TileMap::width, {.min = 0, .max = 65536, .unit = "tiles"});
  type.hints(&TileMap::tiles, {.tooltip = "Frames, row by row from the bottom; -1 is empty"});
}

enum class Align : std::uint8_t { left, center, right };

// UTF-8 text in the world. For text on the screen, see Label.
struct Text {
  std::string text{};
  std::string font{};  // Empty for the built-in one.
  float size = 1;
  Color color{1, 1, 1, 1};
  Color outline{0, 0, 0, 0};
  float wrap = 0;
  Align align = Align::center;
  bool billboard = false;
};

inline void vitrine_describe(Description<Text>& type) {
  type.hints(&Text::font, {.tooltip = "A TTF file; empty for the built-in font"});
  type.hints(&Text::size, {.tooltip = "The height of the font, in world units"});
  type.hints(&Text::wrap, {.tooltip = "The widest that a line may be; 0 for no limit"});
  type.hints(&Text::billboard, {.tooltip = "Always faces the camera"});
}

}  // namespace vitrine
