// Gives each image and font a place in a texture. Small images share atlas pages, so that sprites
// of many kinds can lie between each other and still be one draw call.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "assets/library.hpp"
#include "render/canvas/draw_list.hpp"

namespace vitrine::canvas {

using Texels = std::array<std::uint16_t, 4>;

struct Region {
  std::uint32_t texture = 0;
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  // A frame past either end of the sheet wraps round.
  [[nodiscard]] Texels frame(int columns, int rows, int index) const {
    std::uint32_t left = x;
    std::uint32_t top = y;
    std::uint32_t wide = width;
    std::uint32_t high = height;
    if (columns > 1 || rows > 1) {
      const auto across = std::min(static_cast<std::uint32_t>(std::max(columns, 1)), width);
      const auto down = std::min(static_cast<std::uint32_t>(std::max(rows, 1)), height);
      auto place = static_cast<std::uint32_t>(index);
      if (place >= across * down) {
        const auto count = static_cast<int>(across * down);
        place = static_cast<std::uint32_t>((index % count + count) % count);
      }
      wide /= across;
      high /= down;
      left += place % across * wide;
      top += place / across * high;
    }
    return {static_cast<std::uint16_t>(left), static_cast<std::uint16_t>(top),
            static_cast<std::uint16_t>(left + wide), static_cast<std::uint16_t>(top + high)};
  }
};

class TextureSet {
 public:
  struct PlacedFont {
    const assets::Font& font;
    std::uint32_t texture;
  };

  explicit TextureSet(assets::Library& library) : library_(library) {}

  // Takes in the images that have loaded or changed.
  void refresh();

  // It is called for every sprite, so it first tries a guess that needs only a few of the letters.
  [[nodiscard]] const Region& image(std::string_view name) {
    const std::size_t size = name.size();
    const auto letter = [&](std::size_t at) { return static_cast<std::size_t>(name[at]); };
    const std::size_t hash =
        size < 6 ? size : size + letter(size - 5) * 7 + letter(size - 6) * 61 + letter(size / 2) * 19;
    const Entry*& guess = guesses_[hash % guesses_.size()];
    if (guess == nullptr || guess->name != name) guess = &find(name);
    return guess->region;
  }
  [[nodiscard]] PlacedFont font(std::string_view name);

  // Ask once the frame's text is laid out, since that may add to a font's atlas.
  [[nodiscard]] Texture texture(std::uint32_t id) const;
  [[nodiscard]] std::size_t size() const { return slots_.size(); }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct Entry {
    std::string name;
    const assets::Asset<assets::Image>* asset = nullptr;
    std::uint32_t version = 0;
    std::uint32_t own_texture = none;
    Region region;
  };
  // One of: an atlas page, a large image, or a font.
  struct Slot {
    std::vector<std::uint8_t> page;
    std::uint64_t page_version = 0;
    const assets::Asset<assets::Image>* image = nullptr;
    const assets::Asset<assets::Font>* font = nullptr;
  };
  struct Shelf {
    std::uint32_t texture = 0;
    std::uint32_t y = 0;
    std::uint32_t height = 0;
    std::uint32_t used = 0;
  };

  const Entry& find(std::string_view name);
  void place(Entry& entry);
  Region allocate(std::uint32_t width, std::uint32_t height);
  std::uint32_t add(Slot slot);

  assets::Library& library_;
  std::uint64_t library_version_ = 0;
  std::deque<Entry> entries_;
  std::unordered_map<std::string_view, const Entry*> by_name_;
  std::array<const Entry*, 512> guesses_{};
  std::vector<Slot> slots_;
  std::vector<Shelf> shelves_;
  std::vector<std::uint32_t> font_textures_;
};

}  // namespace vitrine::canvas
