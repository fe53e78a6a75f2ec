#include <gmock/gmock.h>

#include "engine/render/canvas/stage.hpp"
#include "engine/render/canvas/text_block.hpp"

namespace vitrine::canvas {
namespace {

// Every letter is one em square. "AV" is kerned, and letters beyond ASCII are twice as wide.
class SquareFace : public assets::Typeface {
 public:
  [[nodiscard]] assets::FontMetrics metrics() const override { return {1, 0, 1}; }
  [[nodiscard]] std::optional<assets::GlyphField> draw(char32_t character) override {
    constexpr int em = assets::Font::pixels_per_em;
    if (character == U' ') return assets::GlyphField{.advance = 1};
    return assets::GlyphField{character < 128 ? 1.0F : 2.0F,
                              0,
                              em,
                              em,
                              em,
                              std::vector<std::uint8_t>(std::size_t{em} * em)};
  }
  [[nodiscard]] float kerning(char32_t left, char32_t right) override {
    return left == U'A' && right == U'V' ? -0.25F : 0;
  }
};

// One string for each line, with # for a letter.
std::vector<std::string> picture_of(std::string_view text, float wrap, Align align = Align::left) {
  const assets::Font font{std::make_unique<SquareFace>()};
  TextBlock block;
  block.lay_out(font, text, wrap, align);
  std::vector<Quad> quads;
  block.append_quads({{block.size() * 0.5F, 0}, {1, 0, 0}, {0, 1, 0}}, quads);
  std::vector<std::string> lines(static_cast<std::size_t>(block.size().y),
                                 std::string(static_cast<std::size_t>(block.size().x), '.'));
  for (const Quad& quad : quads) {
    lines.at(static_cast<std::size_t>(quad.center.y)).at(static_cast<std::size_t>(quad.center.x)) =
        '#';
  }
  return lines;
}

using Lines = std::vector<std::string>;

TEST(TextBlock, WrapsAtSpacesAndWithinAWordThatIsTooLong) {
  EXPECT_EQ(picture_of("ab cd  efg", 5), (Lines{"##.##", "###.."}));
  EXPECT_EQ(picture_of("a bcdefg", 4), (Lines{"#...", "####", "##.."}));
  EXPECT_EQ(picture_of("ab", 0.1F), (Lines{"#", "#"}));
  EXPECT_EQ(picture_of("a\r\n\n b", 0), (Lines{"#.", "..", ".#"}));
  EXPECT_EQ(picture_of("", 3), Lines{});
}

TEST(TextBlock, AlignsLines) {
  EXPECT_EQ(picture_of("a\nbcd", 0, Align::center), (Lines{".#.", "###"}));
  EXPECT_EQ(picture_of("a \nbcd", 0, Align::right), (Lines{"..#", "###"}));
}

TEST(TextBlock, ReadsUtf8AndSurvivesBrokenBytes) {
  EXPECT_EQ(picture_of("é€😀a", 0), Lines{"#.#.#.#"});
  EXPECT_EQ(picture_of("\xE2z\xFF\xC3", 0), Lines{"#.##.#."});
}

TEST(TextBlock, Kerns) {
  const assets::Font font{std::make_unique<SquareFace>()};
  TextBlock block;
  block.lay_out(font, "AVA", 0, Align::left);
  EXPECT_FLOAT_EQ(block.size().x, 2.75F);
}

using WorldText = Stage;

TEST_F(WorldText, StartsOrEndsAtItsPositionAndCoversSprites) {
  const Entity text = world.spawn(Text{.text = "HH", .size = 4, .align = Align::left}, at(10, 0));
  world.spawn(Sprite{}, at(10, 0));
  world.spawn(Text{.text = "far away"}, at(500, 0));
  ASSERT_EQ(drawn().size(), 3U);
  EXPECT_EQ(drawn()[1].entity, text);
  EXPECT_GT(drawn()[1].center.x, 10);
  world.get<Text>(text).align = Align::right;
  EXPECT_LT(drawn()[2].center.x, 10);
}

}  // namespace
}  // namespace vitrine::canvas
