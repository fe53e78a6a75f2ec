#include <vitrine/engine/debug_draw.hpp>
#include <vitrine/engine/widgets.hpp>

#include "engine/render/stage.hpp"
#include "engine/transform/transforms.hpp"

namespace vitrine::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Picking = Stage;
using Editing = Stage;
using Frames = Stage;

TEST_F(Picking, PixelsAndPointsConvertBothWays) {
  EXPECT_LT(glm::distance(view().to_world({100, 20}).value(), Vec3{2, 3, 0}), 1e-3F);
  look_from({3, 6, 8}, {-35, 20, 0});
  const Vec3 point{1, 0, -2};
  const Vec2 pixel = view().to_screen(point).value();
  EXPECT_LT(glm::distance(view().to_world(pixel, {0, 1, 0}).value(), point), 1e-3F);
  EXPECT_FALSE(view().to_screen({3, 6, 20}));
  EXPECT_FALSE(view().to_world(pixel, {0, 1, 0}, {0, 10, 0}));
}

TEST_F(Picking, TheEnabledCameraWithTheHighestPriorityIsUsed) {
  const Entity other = world.spawn(Camera{.priority = 1}, placed({7, 0, 0}, Vec3{0}));
  EXPECT_EQ(view().position.x, 7);
  EXPECT_EQ(view().ray({80, 50}).direction.z, -1);
  world.disable(other);
  EXPECT_EQ(view().position.x, 0);
}

TEST_F(Picking, FindsSurfacesSpritesRectanglesAndBounds) {
  const Entity ball = world.spawn(Mesh{"sphere"}, placed({-4, 0, 0}, Vec3{4}));
  const Entity wall = world.spawn(Mesh{}, placed({-4, 0, -5}, {4, 4, 1}));
  const Entity coin = world.spawn(Sprite{.image = "circle", .size = {4, 4}}, placed({4, 0, 0}));
  world.spawn(Sprite{.size = {4, 4}}, placed({-4, 0, -9}), Hidden{});
  Picker picker{world, library};

  const SpatialHit front = picker.at(view(), {40.1F, 50.1F}).value();
  EXPECT_EQ(front.entity, ball);
  EXPECT_NEAR(front.point.z, 2, 0.02);
  EXPECT_GT(front.normal.z, 0.98F);
  EXPECT_EQ(picker.at(view(), {22, 32}).value().entity, wall);
  EXPECT_EQ(picker.at(view(), {120, 50}).value().entity, coin);
  EXPECT_FALSE(picker.at(view(), {102, 32}));

  EXPECT_THAT(picker.within(view(), {110, 55}, {50, 45}), ElementsAre(ball, wall, coin));
  EXPECT_THAT(picker.within(view(), {0, 0}, {23, 33}), ElementsAre(wall));
  EXPECT_THAT(picker.within(view(), {62, 0}, {98, 100}), IsEmpty());

  world.set_parent(coin, wall);
  const Box box = picker.bounds(wall).value();
  EXPECT_EQ(box.min, (Vec3{-6, -2, -5.5F}));
  EXPECT_EQ(box.max, (Vec3{6, 2, 0}));
  EXPECT_FALSE(picker.bounds(camera));
}

TEST_F(Picking, TheManualsSceneIsLitAndCanBeClicked) {
  world.clear();
  world.spawn(Transform{.position = {0, 3, 8}, .rotation = {-15, 0, 0}}, Camera{});
  world.spawn(Transform{.rotation = {-50, -30, 0}}, Sun{});
  world.spawn(Transform{.scale = {20, 1, 20}}, Mesh{"plane"});
  world.spawn(Transform{.position = {0, 0.5F, 0}}, Mesh{"sphere"},
              Material{.color = Color::hex(0xEF6461), .roughness = 0.3F});
  runtime::update_transforms(world);
  draw();
  EXPECT_GT(pixel(80, 54).r, pixel(80, 54).b + 60);
  EXPECT_GT(pixel(80, 2).b, pixel(80, 2).r + 30);

  Picker picker{world, library};
  const Viewpoint view = viewpoint(world, {160, 100});
  const Vec2 mouse{80, 54};
  if (const auto picked = picker.at(view, mouse)) world.destroy(picked->entity);
  const std::optional<Vec3> on_floor = view.to_world(mouse, {0, 1, 0});
  EXPECT_EQ(world.query<Mesh>().count(), 1U);
  EXPECT_NEAR(on_floor.value().z, -1.6, 0.3);
}

TEST_F(Editing, OutlinesSurroundMeshesAndTheShapeOfSprites) {
  const Entity cube = world.spawn(Mesh{}, unlit(pure_red), placed({-4, 0, 0}, Vec3{2}));
  world.spawn(Mesh{}, unlit(pure_red), placed({0, 0, 0}, Vec3{2}));
  const Entity coin =
      world.spawn(Sprite{.image = "circle", .size = {4, 4}, .color = pure_blue}, placed({4, 0, 0}));
  const Entity gone = world.spawn(Mesh{});
  world.destroy(gone);
  const std::array chosen{coin, cube, gone, camera};
  frame.outlined = chosen;
  frame.outline_color = pure_green;
  for (const Quality quality : {Quality::low, Quality::medium, Quality::high}) {
    frame.quality = quality;
    draw();
    EXPECT_EQ(pixel(29, 50), green);
    EXPECT_EQ(pixel(32, 50), red);
    EXPECT_EQ(pixel(68, 50), black);
    EXPECT_EQ(pixel(120, 50), blue);
    EXPECT_GT(pixel(140, 50).g, 200);
    EXPECT_EQ(pixel(140, 32), black);
  }
}

TEST_F(Editing, ModesGridOverlayAndAnOutsideCamera) {
  world.spawn(Mesh{"quad"}, Material{.color = pure_red}, placed({22, 2, 1}, Vec3{3}));
  world.spawn(Sun{.intensity = 0}, placed({0, 0, 0}));
  world.get<Environment>(air).ambient = pure_black;
  frame.view = Viewpoint{.camera = {.projection = Projection::orthographic},
                         .position = {20, 0, 0},
                         .size = {160, 100}};
  const Vec3 inside{22.8F, 2, 1};
  draw();
  EXPECT_THAT(seen_at(inside), about(black));
  frame.mode = geometry::ViewMode::meshes_only;
  draw();
  EXPECT_GT(seen_at(inside).r, 200);
  const Rgb backdrop = pixel(0, 0);
  frame.mode = geometry::ViewMode::wireframe;
  draw();
  EXPECT_EQ(seen_at(inside), backdrop);
  EXPECT_NEAR(count_pixels([](Rgb c) { return c.r > 200; }), 5 * 30, 10);

  frame.mode = geometry::ViewMode::meshes_only;
  frame.grid = geometry::Grid::xy;
  const std::array lines{render::OverlayLine{{20, 3, -5}, {25, 3, -5}, pure_green, 4}};
  frame.overlay = lines;
  draw();
  EXPECT_GT(pixel(15, 50).r, pixel(15, 50).b + 60) << "the x axis is red";
  EXPECT_EQ(pixel(15, 45), backdrop);
  EXPECT_EQ(seen_at({22, 3, 0}), green);
}

TEST_F(Editing, ALineThatPassesTheCameraIsCutThere) {
  look_from({0, 1, 0}, {0, 0, 0});
  const std::array lines{render::OverlayLine{{0, 0, 5}, {0, 0, -20}, pure_green, 4},
                         render::OverlayLine{{-1, 1, 2}, {1, 1, 3}, pure_red, 4}};
  frame.overlay = lines;
  draw();
  EXPECT_EQ(pixel(80, 98), green);
  EXPECT_EQ(pixel(84, 98), black);
  EXPECT_EQ(count_pixels([](Rgb c) { return c.r > 0; }), 0);
  EXPECT_EQ(pixel(80, 20), black);
}

TEST_F(Frames, MeshesHideSpritesAndDebugLinesButNotWidgets) {
  world.spawn(Mesh{}, unlit(pure_red), placed({0, 0, 0}, Vec3{4}));
  world.spawn(Sprite{.size = {8, 2}, .color = pure_blue}, placed({0, 1, -3}));
  world.spawn(Sprite{.color = {0, 1, 0, 0.5F}}, placed({-1, 1, 3}));
  world.spawn(Widget{.size = {60, 60}}, Panel{.color = pure_green, .radius = 0});
  DebugDraw debug;
  debug.line({-6, -1.05F, -3}, {6, -1.05F, -3}, pure_green);
  world.set_resource(debug);
  for (const Quality quality : {Quality::low, Quality::medium, Quality::high}) {
    frame.quality = quality;
    draw();
    EXPECT_EQ(seen_at({3, 1, 0}), blue);
    EXPECT_THAT(seen_at({-1, 1, 0}), about({127, 128, 0}));
    EXPECT_THAT(seen_at({4, -1.05F, 0}), about(green));
    EXPECT_EQ(seen_at({0, 0, 0}), green);
  }
  frame.screen_ui = false;
  draw();
  EXPECT_EQ(seen_at({0, 0, 0}), red);
  EXPECT_EQ(seen_at({1, -1.05F, 0}), red);
}

TEST_F(Frames, ChangeSizeWhileOthersAreStillBeingDrawn) {
  world.spawn(Mesh{}, unlit(pure_red), placed({0, 0, 0}));
  draw();
  for (const std::uint32_t side : {1U, 333U, 0U, 17U, 64U}) {
    ASSERT_TRUE(renderer->draw({.width = side, .height = side * 2, .quality = Quality::low}));
  }
  std::vector<std::uint8_t> bgra(std::size_t{64} * 128 * 4);
  ASSERT_TRUE(renderer->read(bgra, render::PixelOrder::bgra));
  EXPECT_THAT(std::span{bgra}.subspan(std::size_t{64 * 64 + 32} * 4, 4),
              ElementsAre(0, 0, 255, 255));

  EXPECT_THAT(renderer->read(pixels).error().message, HasSubstr("takes 32768 bytes"));
  EXPECT_THAT(renderer->draw({.width = 1'000'000}).error().message, HasSubstr("1000000 x 720"));
  draw();
  EXPECT_EQ(pixel(80, 50), red);
}

TEST_F(Frames, NonsenseInComponentsIsSurvived) {
  frame.grid = geometry::Grid::xz;
  const std::array chosen{world.spawn(Mesh{}, placed({0, 0, 0}))};
  frame.outlined = chosen;
  for (const float bad : {0.0F, -1.0F, INFINITY, NAN, 1e30F}) {
    const Color color{bad, bad, bad, bad};
    const GlobalTransform nowhere = placed(Vec3{bad}, Vec3{bad});
    world.set(chosen[0], nowhere, Material{color, "", Vec2{bad}, color, bad, bad, bad});
    world.spawn(Sun{color, bad, bad, bad}, PointLight{color, bad, bad},
                SpotLight{color, bad, bad, bad, bad}, placed({0, 0, 0}));
    for (const Projection projection : {Projection::perspective, Projection::orthographic}) {
      world.set(camera, Camera{projection, bad, bad, bad, bad});
      draw();
    }
  }
  frame = {.width = 160, .height = 100, .quality = Quality::low};
  look_from({0, 0, 5}, {0, 0, 0});
  world.set(chosen[0], placed({0, 0, 0}), unlit(pure_red));
  draw();
  EXPECT_EQ(pixel(80, 50), red);
}

#ifndef _WIN32
// The message that opening a Renderer gives in a process with that variable set.
void expect_refusal(const char* variable, const char* value, const char* pattern) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto attempt = [&] {
    setenv(variable, value, 1);
    World world;
    assets::Library library{{.background = false, .watch = false}};
    const auto made = render::Renderer::create(world, library);
    std::fputs(made.error().message.c_str(), stderr);
    std::_Exit(made ? 0 : 1);
  };
  EXPECT_EXIT(attempt(), testing::ExitedWithCode(1), pattern);
}

TEST(OpeningARenderer, SaysWhatIsMissingAndWhatToDo) {
  expect_refusal("VK_DRIVER_FILES", "no-such-driver.json", "no Vulkan driver.*install.*headless");
  expect_refusal("VITRINE_GPU", "Abacus", "does not match VITRINE_GPU=Abacus");
  expect_refusal("VITRINE_QUALITY", "ultra", "low, medium or high");
}
#endif

}  // namespace
}  // namespace vitrine::test
