// What quad.glsl makes of the quads. One world unit is one pixel, and the origin is at (80, 60).
#include <gtest/gtest.h>

#include <vitrine/engine/debug_draw.hpp>
#include <vitrine/engine/graphics.hpp>
#include <vitrine/engine/loop.hpp>
#include <vitrine/engine/sprites.hpp>
#include <vitrine/engine/transform.hpp>
#include <vitrine/engine/widgets.hpp>

#include "engine/assets/image_file.hpp"
#include "support/files.hpp"

namespace vitrine {
namespace {

class CanvasPixels : public ::testing::Test {
 protected:
  CanvasPixels() {
    constexpr Color black{0, 0, 0, 1};
    world.spawn(Transform{}, Camera{.projection = Projection::orthographic, .height = 120},
                Environment{.sky = black, .horizon = black, .ground = black});
    world.resource<Interface>().design_size = {0, 0};
    // Red and green above blue and clear.
    const assets::Image image{
        2, 2, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 0}, false};
    EXPECT_TRUE(assets::write_png(quarters, image));
  }

  void draw() {
    engine_.step();
    Result<Picture> picture = engine_.picture();
    ASSERT_TRUE(picture) << picture.error().message;
    picture_ = *std::move(picture);
  }
  // As 0xRRGGBB.
  [[nodiscard]] int pixel(int x, int y) const {
    const auto at = static_cast<std::size_t>(y * 160 + x) * 4;
    return picture_.pixels.at(at) << 16 | picture_.pixels[at + 1] << 8 | picture_.pixels[at + 2];
  }
  [[nodiscard]] int count(int color) const {
    int found = 0;
    for (int at = 0; at < 160 * 120; ++at) found += pixel(at % 160, at / 160) == color ? 1 : 0;
    return found;
  }

 private:
  test::TempFolder folder_;
  Engine engine_{{.display = Display::headless, .width = 160, .height = 120}};
  Picture picture_;

 protected:
  World& world = engine_.world();
  std::string quarters = folder_.file("quarters.png");
};

TEST_F(CanvasPixels, PixelArtIsUprightSharpAndCanFlip) {
  const Entity sprite =
      world.spawn(Transform{}, Sprite{.image = quarters, .size = {40, 40}, .pixelated = true});
  draw();
  EXPECT_EQ(pixel(79, 59), 0xFF0000);
  EXPECT_EQ(pixel(80, 59), 0x00FF00);
  EXPECT_EQ(pixel(79, 60), 0x0000FF);
  EXPECT_EQ(count(0xFF0000), 400);
  EXPECT_EQ(count(0), 160 * 120 - 1200);
  world.get<Sprite>(sprite).flip_x = true;
  draw();
  EXPECT_EQ(pixel(80, 59), 0xFF0000);
  world.get<Sprite>(sprite).pixelated = false;
  draw();
  EXPECT_LT(count(0xFF0000), 200);
}

TEST_F(CanvasPixels, SpritesCoverByDepthTintFlashAndGlow) {
  world.spawn(Transform{.position = {-40, 0, 2}},
              Sprite{.size = {20, 20}, .color = Color::hex(0x336699)});
  world.spawn(Transform{.position = {0, 0, 2}},
              Sprite{.size = {20, 20}, .color = Color::hex(0x0000FF), .glow = 1});
  world.spawn(Transform{.position = {40, 0, 2}},
              Sprite{.size = {20, 20}, .color = Color::hex(0x0000FF), .flash = 1});
  world.spawn(Transform{.position = {0, 0, 1}},
              Sprite{.size = {120, 10}, .color = Color::hex(0xFF0000)});
  draw();
  EXPECT_EQ(pixel(40, 60), 0x336699);
  EXPECT_EQ(pixel(60, 60), 0xFF0000);
  EXPECT_EQ(pixel(80, 60), 0xFF00FF);
  EXPECT_EQ(pixel(120, 60), 0xFFFFFF);
}

TEST_F(CanvasPixels, TilesLeaveNoCracksAndTakeNothingFromTheirNeighboursInTheSheet) {
  world.spawn(Transform{.position = {-203.3F, -150.7F, 0}, .rotation = {0, 0, 7}},
              TileMap{.image = quarters,
                      .columns = 2,
                      .rows = 2,
                      .tile_size = {7.3F, 7.3F},
                      .width = 60,
                      .pixelated = false,
                      .tiles = std::vector<int>(3600, 1)});
  draw();
  EXPECT_EQ(count(0x00FF00), 160 * 120);
}

TEST_F(CanvasPixels, TextIsUprightAndOutlined) {
  world.spawn(Transform{},
              Text{.text = "T", .font = "bold", .size = 100, .outline = Color::hex(0xFF0000)});
  draw();
  const auto white_in_rows = [&](int first, int end) {
    int found = 0;
    for (int at = first * 160; at < end * 160; ++at)
      found += pixel(at % 160, at / 160) == 0xFFFFFF ? 1 : 0;
    return found;
  };
  EXPECT_GT(white_in_rows(60, 120), 200);
  EXPECT_GT(white_in_rows(0, 60), white_in_rows(60, 120) * 3 / 2);
  EXPECT_GT(count(0xFF0000), 300);
  EXPECT_EQ(pixel(55, 85), 0);
}

TEST_F(CanvasPixels, APanelHasRoundCornersAndABorderAndCoversTheWorld) {
  world.spawn(Transform{.position = {0, 0, 50}},
              Sprite{.size = {200, 200}, .color = Color::hex(0x00FF00)});
  world.spawn(
      Widget{Anchor::top_left, {10, 20}, {60, 40}},
      Panel{.color = Color::hex(0x0000FF), .border = Color::hex(0xFF0000), .border_width = 2});
  draw();
  EXPECT_EQ(pixel(11, 21), 0x00FF00);
  EXPECT_EQ(pixel(40, 19), 0x00FF00);
  EXPECT_EQ(pixel(40, 20), 0xFF0000);
  EXPECT_EQ(pixel(40, 22), 0x0000FF);
}

TEST_F(CanvasPixels, DebugLinesCoverSprites) {
  world.spawn(Transform{}, Sprite{.size = {200, 200}});
  world.resource<DebugDraw>().line({-50, 10.5F, 0}, {50, 10.5F, 0}, Color{0, 0, 0, 1}, 9);
  draw();
  EXPECT_LT(pixel(80, 49), 0x808080);
  EXPECT_EQ(pixel(80, 70), 0xFFFFFF);
}

}  // namespace
}  // namespace vitrine
