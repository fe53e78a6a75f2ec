// Gives each image and font a place in a texture. Small images share atlas pages, so that sprites
// of many kinds can lie between each other and still be one draw call.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/assets/library.hpp"
#include "engine/render/canvas/draw_list.hpp"

namespace vitrine::canvas {

using Texels = std::array<std::uint16_t, 4>;

struct Region {
  std::uint32_t texture = 0;
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

// A Region cut into frames.
class Sheet {
 public:
  Sheet() = default;
  Sheet(const Region& region, int columns, int rows);

  [[nodiscard]] std::uint32_t texture() const { return texture_; }
  [[nodiscard]] bool has_shape(int columns, int rows) const {
    return columns == asked_columns_ && rows == asked_rows_ && frames_ != 0;
  }
  // A frame past either end wraps round.
  [[nodiscard]] Texels frame(int index) const {
    if (index < 0 || index >= frames_) index = (index % frames_ + frames_) % frames_;
    const auto place = static_cast<std::uint64_t>(index);
    const std::uint64_t row = place * per_column_ >> fraction_bits;
    return std::bit_cast<Texels>(first_ + (place - row * columns_) * step_right_ +
                                 row * step_down_);
  }

 private:
  static constexpr int fraction_bits = 44;

  std::uint32_t texture_ = 0;
  int asked_columns_ = 0;
  int asked_rows_ = 0;
  int frames_ = 0;
  std::uint64_t columns_ = 1;
  std::uint64_t per_column_ = 0;  // 1 / columns_, so that frame() need not divide.
  std::uint64_t first_ = 0;       // These three are Texels, added as one number.
  std::uint64_t step_right_ = 0;
  std::uint64_t step_down_ = 0;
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

  // The reference lasts until the next call. It is made for every sprite, so it remembers much.
  [[nodiscard]] const Sheet& sheet(std::string_view name, int columns = 1, int rows = 1) {
    const Words words = words_of(name);
    Entry*& guess =
        guesses_[(words[0] + words[1] * 3 + words[2] * 5 + words[3] * 7) * 0x9E3779B97F4A7C15U >>
                 55];
    if (guess == nullptr || !guess->is_named(name, words)) [[unlikely]]
      guess = &find(name);
    if (!guess->sheet.has_shape(columns, rows)) guess->sheet = {guess->region, columns, rows};
    return guess->sheet;
  }
  [[nodiscard]] PlacedFont font(std::string_view name);

  // Ask once the frame's text is laid out, since that may add to a font's atlas.
  [[nodiscard]] Texture texture(std::uint32_t id) const;
  [[nodiscard]] std::size_t size() const { return slots_.size(); }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  // Overlapping pieces of a name. With its length, they tell apart all names of up to 32 bytes, in
  // a way that does not branch on each length as a comparison of strings does.
  using Words = std::array<std::uint64_t, 4>;
  static Words words_of(std::string_view name) {
    const auto read = [&]<class Word>(Word word, std::size_t at) {
      std::memcpy(&word, name.data() + at, sizeof word);
      return word;
    };
    const std::size_t size = name.size();
    if (size >= 8) {
      constexpr std::uint64_t word = 0;
      return {read(word, 0), read(word, std::min<std::size_t>(8, size - 8)),
              read(word, std::min<std::size_t>(16, size - 8)), read(word, size - 8)};
    }
    if (size >= 4) return {read(std::uint32_t{}, 0), read(std::uint32_t{}, size - 4)};
    if (size == 0) return {};
    return {read(std::uint8_t{}, 0), read(std::uint8_t{}, size / 2),
            read(std::uint8_t{}, size - 1)};
  }

  struct Entry {
    std::string name;
    Words words{};
    const assets::Asset<assets::Image>* asset = nullptr;
    std::uint32_t version = 0;
    std::uint32_t own_texture = none;
    Region region;
    Sheet sheet;  // As it was last asked for.

    [[nodiscard]] bool is_named(std::string_view other, const Words& pieces) const {
      const std::uint64_t difference = (words[0] ^ pieces[0]) | (words[1] ^ pieces[1]) |
                                       (words[2] ^ pieces[2]) | (words[3] ^ pieces[3]) |
                                       (name.size() ^ other.size());
      return difference == 0 && (other.size() <= sizeof words || name == other);
    }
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

  Entry& find(std::string_view name);
  void place(Entry& entry);
  Region allocate(std::uint32_t width, std::uint32_t height);
  std::uint32_t add(Slot slot);

  assets::Library& library_;
  std::uint64_t library_version_ = 0;
  std::deque<Entry> entries_;
  std::unordered_map<std::string_view, Entry*> by_name_;
  std::array<Entry*, 512> guesses_{};
  std::vector<Slot> slots_;
  std::vector<Shelf> shelves_;
  std::vector<std::uint32_t> font_textures_;
};

}  // namespace vitrine::canvas
