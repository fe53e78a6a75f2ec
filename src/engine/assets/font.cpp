#include "engine/assets/font.hpp"

#include <algorithm>
#include <utility>

#include "engine/assets/stroke_font.hpp"

namespace vitrine::assets {

namespace {

constexpr int atlas_side = 1024;
// Every Vulkan device takes a texture of this height. It holds about 2,000 glyphs.
constexpr int tallest_atlas = 4096;

void grow_atlas(Image& atlas, int height) {
  const std::size_t old_size = atlas.pixels.size();
  atlas.height = height;
  atlas.pixels.resize(std::size_t{4} * atlas_side * static_cast<std::size_t>(height), 255);
  for (std::size_t alpha = old_size + 3; alpha < atlas.pixels.size(); alpha += 4) {
    atlas.pixels[alpha] = 0;
  }
}

}  // namespace

Font::Font(std::unique_ptr<Typeface> face)
    : face_(std::move(face)), metrics_(face_->metrics()), atlas_{atlas_side, 0, {}, false} {
  grow_atlas(atlas_, 256);
  missing_ = pack(draw_missing_glyph()).value_or(Glyph{});
}

const Glyph& Font::glyph(char32_t character) const {
  const auto [entry, added] = glyphs_.try_emplace(character, missing_);
  if (added) {
    if (const std::optional<GlyphField> field = face_->draw(character)) {
      entry->second = pack(*field).value_or(missing_);
    }
  }
  return entry->second;
}

float Font::kerning(char32_t left, char32_t right) const { return face_->kerning(left, right); }

std::optional<Glyph> Font::pack(const GlyphField& field) const {
  if (field.distances.empty()) return Glyph{.advance = field.advance};
  if (field.width >= atlas_side) return std::nullopt;
  if (shelf_x_ + field.width > atlas_side) {
    shelf_y_ += std::exchange(shelf_height_, 0);
    shelf_x_ = 0;
  }
  if (shelf_y_ + field.height > tallest_atlas) {
    if (when_full_) std::exchange(when_full_, nullptr)();
    return std::nullopt;
  }
  while (shelf_y_ + field.height > atlas_.height) grow_atlas(atlas_, 2 * atlas_.height);

  auto distance = field.distances.begin();
  for (int y = shelf_y_; y < shelf_y_ + field.height; ++y) {
    for (int x = shelf_x_; x < shelf_x_ + field.width; ++x) {
      atlas_.pixels[4 * static_cast<std::size_t>(y * atlas_side + x) + 3] = *distance++;
    }
  }
  const auto ems = [](int pixels) { return static_cast<float>(pixels) / pixels_per_em; };
  Glyph glyph{field.advance, ems(field.left), ems(field.top), ems(field.width), ems(field.height),
              shelf_x_,      shelf_y_,        field.width,    field.height};
  shelf_x_ += field.width + 1;
  shelf_height_ = std::max(shelf_height_, field.height + 1);
  ++atlas_version_;
  return glyph;
}

}  // namespace vitrine::assets
