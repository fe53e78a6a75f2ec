#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <glm/ext/matrix_transform.hpp>
#include <random>

#include "engine/assets/image_file.hpp"
#include "engine/render/canvas/stage.hpp"

namespace vitrine::canvas {
namespace {

using ::testing::ElementsAre;

class Sprites : public Stage {
 protected:
  void write_image(const std::string& name, int width, int height, std::uint8_t shade) {
    assets::Image image{width, height};
    image.pixels.assign(static_cast<std::size_t>(width) * static_cast<std::size_t>(height) * 4,
                        shade);
    ASSERT_TRUE(assets::write_png(folder.file(name), image));
  }

  std::vector<int> frames_of(SpriteAnimation animation, int count) {
    const Entity entity = world.spawn(Sprite{}, animation);
    std::vector<int> frames;
    for (int frame = 0; frame < count; ++frame) {
      run_frame(frame == 0 ? 0.05 : 0.1);
      frames.push_back(world.get<Sprite>(entity).frame);
    }
    return frames;
  }
};

TEST_F(Sprites, FollowTheirTransformPivotFlipAndTint) {
  const Entity entity =
      world.spawn(Sprite{.size = {4, 2}, .color = {1, 0, 7, 0.2F}, .pivot = {0, 0}, .flip_x = true},
                  GlobalTransform::of({.position = {10, 5, 1}, .scale = {2, 1, 1}}));
  const Quad quad = drawn().at(0);
  EXPECT_EQ(quad.center, Vec3(6, 6, 1));
  EXPECT_EQ(quad.across, Vec3(-8, 0, 0));
  EXPECT_EQ(quad.down, Vec3(0, -2, 0));
  EXPECT_EQ(quad.color, 0x33FF00FFU);
  EXPECT_EQ(quad.entity, entity);
}

TEST_F(Sprites, OfManyImagesAndDepthsAreOneSortedBatch) {
  const std::vector<std::string> images{"circle", "ring", "", "triangle"};
  std::mt19937 random{7};
  for (std::size_t index = 0; index < 5000; ++index) {
    const float depth = static_cast<float>(random() % 4000) / 7 - 300;
    world.spawn(Sprite{.image = images[random() % images.size()]}, at(0, 0, depth));
  }
  EXPECT_EQ(prepare().world.size(), 1U);
  const std::vector<Quad> quads = drawn();
  ASSERT_EQ(quads.size(), 5000U);
  EXPECT_TRUE(std::is_sorted(quads.begin(), quads.end(), [](const Quad& a, const Quad& b) {
    return std::pair{a.center.z, a.entity} < std::pair{b.center.z, b.entity};
  }));
}

TEST_F(Sprites, WithLargeImagesAtOneDepthTakeABatchForEachImage) {
  write_image("a.png", 600, 8, 100);
  write_image("b.png", 8, 600, 200);
  for (int index = 0; index < 100; ++index) {
    world.spawn(Sprite{.image = index % 2 == 0 ? "a.png" : "b.png"}, at(0, 0));
  }
  const DrawList& list = prepare();
  ASSERT_EQ(list.world.size(), 2U);
  EXPECT_EQ(list.world[0].texture.width, 600);
  EXPECT_EQ(list.world[1].texture.height, 600);
}

TEST_F(Sprites, EachFindTheirOwnPixelsOnSeveralPages) {
  for (int index = 1; index <= 30; ++index) {
    const std::string name = "image " + std::to_string(index) + " of thirty.png";
    write_image(name, 17 * index, 500 - 16 * index, static_cast<std::uint8_t>(index));
    world.spawn(Sprite{.image = name}, at(static_cast<float>(index), 0));
  }
  const DrawList& list = prepare();
  EXPECT_GT(list.world.size(), 1U);
  for (const Batch& batch : list.world) {
    for (std::uint32_t at = batch.first; at < batch.first + batch.count; ++at) {
      const Quad& quad = list.quads[list.order[at]];
      const auto shade = [&](int x, int y) {
        return batch.texture.pixels[(std::ptrdiff_t{y} * batch.texture.width + x) * 4];
      };
      EXPECT_EQ(shade(quad.texels[0], quad.texels[1]), quad.center.x);
      EXPECT_EQ(shade(quad.texels[2] - 1, quad.texels[3] - 1), quad.center.x);
    }
  }
}

TEST_F(Sprites, ShowAnImageThatArrivesLater) {
  write_image("late.png", 40, 20, 255);
  assets::Library slow{{.folder = folder.path(), .watch = false}};
  Canvas waiting{slow};
  world.spawn(Sprite{.image = "late.png"}, at(0, 0));
  const std::uint64_t before = waiting.prepare(world, viewpoint).world.at(0).texture.version;
  slow.finish();
  const DrawList& list = waiting.prepare(world, viewpoint);
  EXPECT_NE(list.world.at(0).texture.version, before);
  EXPECT_EQ(list.quads[0].texels[2] - list.quads[0].texels[0], 40);
}

TEST_F(Sprites, CutFramesFromASheetAndWrapRound) {
  write_image("sheet.png", 64, 16, 255);
  const Entity entity =
      world.spawn(Sprite{.image = "sheet.png", .columns = 4, .rows = 2}, at(0, 0));
  for (const int frame : {6, 14, -2}) {
    world.get<Sprite>(entity).frame = frame;
    EXPECT_THAT(drawn().at(0).texels, ElementsAre(32, 8, 48, 16)) << frame;
  }
  world.get<Sprite>(entity).columns = 0;
  EXPECT_THAT(drawn().at(0).texels, ElementsAre(0, 0, 64, 8));
}

TEST_F(Sprites, AreLeftOutWhenHiddenOutOfViewOrNowhere) {
  const Entity reaching_in = world.spawn(Sprite{.size = {10, 10}}, at(68, 0));
  world.spawn(Sprite{}, at(68, 0));
  world.spawn(Sprite{}, at(0, -40));
  world.spawn(Sprite{}, at(NAN, 0));
  world.spawn(Sprite{}, at(0, 0), Hidden{});
  const std::vector<Quad> quads = drawn();
  ASSERT_EQ(quads.size(), 1U);
  EXPECT_EQ(quads[0].entity, reaching_in);
}

TEST_F(Sprites, AsBillboardsFaceTheCameraAndSortAlongItsView) {
  viewpoint.view = glm::lookAt(Vec3{10, 0, 0}, Vec3{0}, Vec3{0, 1, 0});
  const Entity close = world.spawn(Sprite{.billboard = true}, at(5, 0, -1));
  world.spawn(Sprite{.billboard = true}, at(-5, 0, 1));
  const Quad front = drawn().at(1);
  EXPECT_EQ(front.entity, close);
  EXPECT_EQ(front.across, Vec3(0, 0, -1));
}

TEST_F(Sprites, Animate) {
  EXPECT_THAT(frames_of({.first = 2, .last = 4}, 5), ElementsAre(2, 3, 4, 2, 3));
  EXPECT_THAT(frames_of({.first = 4, .last = 2}, 4), ElementsAre(4, 3, 2, 4));
  EXPECT_THAT(frames_of({.last = 2, .playback = Playback::once}, 5), ElementsAre(0, 1, 2, 2, 2));
  EXPECT_THAT(frames_of({.last = 2, .playback = Playback::back_and_forth}, 6),
              ElementsAre(0, 1, 2, 1, 0, 1));
}

TEST_F(Sprites, AHugeTileMapCostsOnlyWhatIsInViewAndLiesBehind) {
  const Entity hero = world.spawn(Sprite{}, at(0, 0));
  TileMap map{.tile_size = {4, 4}, .width = 1000, .tiles = std::vector<int>(1000000)};
  map.set(500, 500, TileMap::empty);
  world.spawn(map, at(-2002, -2002));
  const std::vector<Quad> quads = drawn();
  EXPECT_EQ(quads.size(), 33U * 19);
  EXPECT_EQ(quads.front().center, Vec3(-64, -36, 0));
  EXPECT_EQ(quads.back().entity, hero);
}

TEST_F(Sprites, ATurnedTileMapLosesNoTileInView) {
  const GlobalTransform place =
      GlobalTransform::of({.position = {0, -150, 0}, .rotation = {0, 0, 40}});
  world.spawn(TileMap{.tile_size = {4, 4}, .width = 60, .tiles = std::vector<int>(3600)}, place);
  const auto in_view = [](Vec3 point) { return std::abs(point.x) < 64 && std::abs(point.y) < 36; };
  int expected = 0;
  for (int tile = 0; tile < 3600; ++tile) {
    expected += in_view(place.point({glm::ivec2{tile % 60, tile / 60} * 4 + 2, 0})) ? 1 : 0;
  }
  const std::vector<Quad> quads = drawn();
  EXPECT_EQ(std::count_if(quads.begin(), quads.end(),
                          [&](const Quad& quad) { return in_view(quad.center); }),
            expected);
  EXPECT_LT(quads.size(), 1800U);
}

TEST_F(Sprites, DebugLinesLastAFrameOrTheirTime) {
  auto& debug = world.resource<DebugDraw>();
  debug.box({0, 0, 0}, {1, 1, 1});
  debug.line({0, 0, 0}, {1, 2, 3}, Color::hex(0xFF0000), 0.15F);
  debug.text({32, 18, 0}, "I");
  EXPECT_EQ(prepare().lines.size(), 13U);
  EXPECT_LT(glm::distance(drawn().at(0).center, Vec3{960, 180, 0}), 3);
  run_frame();
  ASSERT_EQ(prepare().lines.size(), 1U);
  EXPECT_EQ(prepare().lines[0].to, Vec3(1, 2, 3));
  EXPECT_TRUE(drawn().empty());
  run_frame();
  EXPECT_TRUE(prepare().lines.empty());
}

TEST_F(Sprites, DebugLinesOfAStepLastUntilTheNextStep) {
  const auto draw = [](Res<DebugDraw> debug) {
    debug->line({0, 0, 0}, {1, 0, 0});
    debug->text({0, 0, 0}, "I");
  };
  for (const char* phase : {"pre_update", "fixed_update", "update"}) {
    schedule.add(phase, draw).in(phase);
  }
  for (const double delta : {0.1, 1 / 240.0, 0.0, 1 / 60.0, 1 / 25.0}) {
    for (int frame = 0; frame < 9; ++frame) {
      run_frame(delta);
      EXPECT_EQ(prepare().lines.size(), 3U) << delta;
      EXPECT_EQ(world.resource<DebugDraw>().notes.size(), 3U) << delta;
    }
  }
  schedule.add("idle", [] {}).in("fixed_update");  // An empty phase takes no steps.
  schedule.remove("fixed_update");
  run_frame(1 / 30.0);
  EXPECT_EQ(prepare().lines.size(), 2U);
}

TEST_F(Sprites, DebugLinesOfAStepKeepTheTimeThatTheyWereGiven) {
  const auto draw = [](Res<DebugDraw> debug) { debug->line({0, 0, 0}, {1, 0, 0}, {}, 0.15F); };
  schedule.add("draw", draw).in("fixed_update");
  run_frame(0.02);
  schedule.remove("draw");
  run_frame(0.1);
  EXPECT_EQ(prepare().lines.size(), 1U);
  run_frame(0.1);
  EXPECT_TRUE(prepare().lines.empty());
}

}  // namespace
}  // namespace vitrine::canvas
