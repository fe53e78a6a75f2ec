#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_MODULE_H
#include FT_OUTLINE_H

#include "base/guards.hpp"
#include "engine/assets/decoders.hpp"

namespace vitrine::assets {

namespace {

// Has a FreeType of its own, since it is opened on one thread and used on another.
class FileFace : public Typeface, detail::Immovable {
 public:
  explicit FileFace(std::span<const std::byte> bytes) : bytes_(bytes.begin(), bytes.end()) {}
  ~FileFace() override { FT_Done_FreeType(library_); }

  Status open() {
    if (FT_Init_FreeType(&library_) != 0) return Error{"FreeType did not start"};
    const FT_Int spread = Font::spread;
    FT_Property_Set(library_, "bsdf", "spread", &spread);
    if (FT_New_Memory_Face(library_, reinterpret_cast<const FT_Byte*>(bytes_.data()),
                           static_cast<FT_Long>(bytes_.size()), 0, &face_) != 0) {
      return Error{"it is not a TrueType or OpenType font, or is damaged"};
    }
    if (!FT_IS_SCALABLE(face_) || face_->units_per_EM == 0 ||
        FT_Set_Pixel_Sizes(face_, 0, Font::pixels_per_em) != 0) {
      return Error{"the font has no outlines"};
    }
    return {};
  }

  [[nodiscard]] FontMetrics metrics() const override {
    return {ems(face_->ascender), -ems(face_->descender), ems(face_->height)};
  }

  [[nodiscard]] std::optional<GlyphField> draw(char32_t character) override {
    const FT_UInt index = FT_Get_Char_Index(face_, character);
    if (index == 0 || FT_Load_Glyph(face_, index, FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) != 0) {
      return std::nullopt;
    }
    FT_GlyphSlot slot = face_->glyph;
    GlyphField field{.advance = static_cast<float>(slot->advance.x) / (64 * Font::pixels_per_em)};
    if (slot->metrics.width == 0 || slot->metrics.height == 0) return field;
    constexpr FT_Pos largest = FT_Pos{8} * 64 * Font::pixels_per_em;
    // By way of a bitmap, because the field of an outline is wrong where its contours overlap.
    if (slot->metrics.width > largest || slot->metrics.height > largest ||
        FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL) != 0 ||
        FT_Render_Glyph(slot, FT_RENDER_MODE_SDF) != 0) {
      return std::nullopt;
    }
    field.left = slot->bitmap_left;
    field.top = slot->bitmap_top;
    field.width = static_cast<int>(slot->bitmap.width);
    field.height = static_cast<int>(slot->bitmap.rows);
    for (std::ptrdiff_t row = 0; row < field.height; ++row) {
      const unsigned char* start = slot->bitmap.buffer + row * slot->bitmap.pitch;
      field.distances.insert(field.distances.end(), start, start + field.width);
    }
    return field;
  }

  [[nodiscard]] float kerning(char32_t left, char32_t right) override {
    FT_Vector shift{};
    if (FT_HAS_KERNING(face_)) {
      FT_Get_Kerning(face_, FT_Get_Char_Index(face_, left), FT_Get_Char_Index(face_, right),
                     FT_KERNING_UNSCALED, &shift);
    }
    return ems(shift.x);
  }

 private:
  [[nodiscard]] float ems(FT_Pos units) const {
    return static_cast<float>(units) / static_cast<float>(face_->units_per_EM);
  }

  std::vector<std::byte> bytes_;
  FT_Library library_ = nullptr;
  FT_Face face_ = nullptr;
};

}  // namespace

Result<Font> decode_font(std::span<const std::byte> bytes) {
  auto face = std::make_unique<FileFace>(bytes);
  if (const Status opened = face->open(); !opened) return opened.error();
  return Font{std::move(face)};
}

}  // namespace vitrine::assets
