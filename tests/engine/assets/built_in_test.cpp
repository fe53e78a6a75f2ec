#include <map>

#include "engine/assets/sample_files.hpp"

namespace vitrine::assets {
namespace {

// Only a closed surface whose triangles all face outwards encloses its shape's volume.
TEST_F(Assets, BuiltInShapesEncloseTheirVolumes) {
  const std::map<std::string, double> volumes = {{"cube", 1},         {"sphere", 0.524},
                                                 {"cylinder", 0.785}, {"cone", 0.262},
                                                 {"capsule", 1.309},  {"torus", 0.116}};
  for (const auto& [name, expected] : volumes) {
    const Model& model = *library.model(name).value;
    double volume = 0;
    for (std::size_t at = 0; at < model.indices.size(); at += 3) {
      const Vertex& a = model.vertices.at(model.indices[at]);
      const auto& b = model.vertices.at(model.indices[at + 1]).position;
      const auto& c = model.vertices.at(model.indices[at + 2]).position;
      double along_normal = 0;
      for (std::size_t x = 0; x < 3; ++x) {
        const std::size_t y = (x + 1) % 3;
        const std::size_t z = (x + 2) % 3;
        const double cross = (b[y] - a.position[y]) * (c[z] - a.position[z]) -
                             (b[z] - a.position[z]) * (c[y] - a.position[y]);
        volume += a.position[x] * cross / 6;
        along_normal += a.normal[x] * cross;
      }
      ASSERT_GT(along_normal, 0) << name;
    }
    EXPECT_NEAR(volume / expected, 1, 0.06) << name;
  }
  EXPECT_THAT(failures, testing::IsEmpty());
}

TEST_F(Assets, BuiltInFontHasAsciiAndAccents) {
  const Font& font = *library.font("bold").value;
  const Glyph missing = font.glyph(U'語');
  std::u32string characters = U"éÅñçü€×…";
  for (char32_t character = U'!'; character <= U'~'; ++character) characters += character;
  for (const char32_t character : characters) {
    const Glyph& glyph = font.glyph(character);
    EXPECT_TRUE(glyph.atlas_x != missing.atlas_x || glyph.atlas_y != missing.atlas_y);
    EXPECT_LE(glyph.atlas_y + glyph.atlas_height, font.atlas().height);
    EXPECT_GT(glyph.width, 0);
  }
  EXPECT_EQ(font.glyph(U'1').advance, font.glyph(U'8').advance);
  EXPECT_GT(font.glyph(U'é').top, font.glyph(U'e').top);
}

// Every character is a square, of which an atlas holds fewer than 100.
class HugeFace : public Typeface {
 public:
  [[nodiscard]] FontMetrics metrics() const override { return {}; }
  [[nodiscard]] std::optional<GlyphField> draw(char32_t /*character*/) override {
    return GlyphField{.width = 200, .height = 200, .distances = std::vector<std::uint8_t>(40'000)};
  }
  [[nodiscard]] float kerning(char32_t /*left*/, char32_t /*right*/) override { return 0; }
};

TEST(FontAtlas, SaysOnceThatItIsFullWhenTheFirstBoxShows) {
  Font font{std::make_unique<HugeFace>()};
  int calls = 0;
  font.when_full([&] { ++calls; });
  for (char32_t character = 0; character < 150; ++character) {
    const bool is_box = font.glyph(character).atlas_width != 200;
    EXPECT_EQ(calls, is_box ? 1 : 0);
  }
  EXPECT_EQ(calls, 1);
}

}  // namespace
}  // namespace vitrine::assets
