#include <vitrine/engine/log.hpp>

#include <random>

#include "engine/assets/image_file.hpp"
#include "engine/render/stage.hpp"
#include "support/child_process.hpp"

namespace vitrine::test {
namespace {

using Meshes = Stage;
using Light = Stage;

TEST_F(Meshes, AppearInTheirPlacesAndColoursWithTheNearestInFront) {
  world.spawn(Mesh{}, unlit(Color::hex(0x3C78C8)), placed({-4, 3, 0}, Vec3{2}));
  world.spawn(Mesh{"sphere"}, unlit(pure_red), placed({3, -2, 3}, Vec3{2}));
  world.spawn(Mesh{}, unlit(pure_green), placed({3, -2, 0}, Vec3{4}));
  draw();
  EXPECT_THAT(pixel(40, 20), about({0x3C, 0x78, 0xC8}, 1));
  EXPECT_EQ(pixel(110, 70), red);
  EXPECT_EQ(pixel(119, 79), green);
  EXPECT_EQ(pixel(80, 50), black);
  EXPECT_EQ(count_pixels([](Rgb c) { return c.b > 0; }), 20 * 20);
}

TEST_F(Meshes, FollowEveryKindOfChangeAndLeaveTheWorldAlone) {
  const Entity cube = world.spawn(Mesh{}, unlit(pure_red), placed({0, 0, 0}, Vec3{4}));
  const Snapshot start = world.snapshot();
  const std::uint64_t hash = world.state_hash();
  const auto corner = [&] {
    draw();
    return seen_at({1.8F, 1.8F, 0});
  };
  EXPECT_EQ(corner(), red);
  EXPECT_EQ(world.state_hash(), hash);

  world.get<Material>(cube).color = pure_green;
  EXPECT_EQ(corner(), green);
  world.query<Mesh>().each([](Mesh& mesh) { mesh.model = "sphere"; });
  EXPECT_EQ(corner(), black);
  ASSERT_TRUE(world.restore(start));
  EXPECT_EQ(corner(), red);

  world.set(cube, Hidden{});
  world.get<Material>(cube).color = pure_blue;
  EXPECT_EQ(corner(), black);
  world.remove<Hidden>(cube);
  EXPECT_EQ(corner(), blue);
  world.disable(cube);
  world.get<Material>(cube).color = pure_green;
  EXPECT_EQ(corner(), black);
  world.enable(cube);
  EXPECT_EQ(corner(), green);

  world.remove<Material>(cube);
  EXPECT_GT(corner().r, 150);
  world.destroy(cube);
  world.spawn(Mesh{}, unlit(pure_blue), placed({0, 0, 0}, Vec3{4}));
  EXPECT_EQ(corner(), blue);
}

TEST_F(Meshes, ThousandsTakeOneCallAndThoseOutOfViewAreCulled) {
  world.spawn(Sun{.shadow_strength = 0}, placed({0, 0, 0}));
  for (int index = 0; index < 3000; ++index) {
    const Vec3 at{index % 3 * 100 - 100, index % 7 - 3, 0};
    world.spawn(Mesh{}, unlit({1, static_cast<float>(index % 256) / 255, 0, 1}), placed(at));
  }
  world.spawn(Mesh{}, unlit(pure_blue), placed({50, 4.5F, 0}, {90, 1, 1}));  // reaches into view
  world.spawn(Mesh{}, unlit(pure_blue), placed({NAN, 0, 0}));
  draw();
  EXPECT_EQ(renderer->stats().draw_calls, 1U);
  EXPECT_EQ(renderer->stats().meshes, 1001U);
  EXPECT_EQ(renderer->stats().culled, 2001U);
  EXPECT_EQ(seen_at({7, 4.5F, 0}), blue);
}

TEST_F(Meshes, AMirroredOneShowsItsOutsideAndIsLitTheSame) {
  world.spawn(Sun{.shadow_strength = 0}, placed({0, 0, 0}, Vec3{1}, {-50, 30, 0}));
  world.spawn(Mesh{"sphere"}, placed({-4, 0, 0}, {6, 6, 6}));
  world.spawn(Mesh{"sphere"}, placed({4, 0, 0}, {-6, 6, 6}));
  draw();
  EXPECT_THAT(seen_at({5, 1, 0}), about(seen_at({-3, 1, 0}), 4));
  EXPECT_GT(seen_at({5, 1, 0}).sum(), seen_at({3, -2, 0}).sum() + 100);
}

TEST_F(Meshes, SeeThroughOnesBlendFromBackToFront) {
  world.spawn(Mesh{"quad"}, unlit({1, 0, 0, 0.5F}), placed({0, 0, 2}));
  world.spawn(Mesh{"quad"}, unlit(pure_blue), placed({0, 0, 0}));
  world.spawn(Mesh{}, unlit({0, 1, 0, 0.5F}), placed({0, 0, 1}));
  world.spawn(Mesh{}, unlit({1, 1, 1, 0.5F}), placed({0, 0, -2}));
  draw();
  EXPECT_THAT(seen_at({0, 0, 0}), about({128, 64, 64}));
}

TEST_F(Meshes, TexturesAreUprightCutOutAndAveragedAsLight) {
  ASSERT_TRUE(assets::write_png(
      folder.file("four.png"),
      {2, 2, {255, 0, 0, 255, 0, 255, 0, 255, 40, 90, 200, 255, 255, 255, 255, 0}, false}));
  ASSERT_TRUE(
      assets::write_png(folder.file("stripes.png"), {2, 1, {0, 0, 0, 255, 255, 255, 255, 255}}));
  world.spawn(Mesh{"quad"}, placed({-4, 0, 0}, Vec3{4}),
              Material{.texture = "four.png", .shading = Shading::unlit, .pixelated = true});
  world.spawn(Mesh{"quad"}, placed({4, 0, 0}, Vec3{4}),
              Material{.texture = "stripes.png", .tiling = {500, 500}, .shading = Shading::unlit});
  draw();
  EXPECT_EQ(seen_at({-5, 1, 0}), red);
  EXPECT_EQ(seen_at({-3, 1, 0}), green);
  EXPECT_THAT(seen_at({-5, -1, 0}), about({40, 90, 200}, 1));
  EXPECT_EQ(seen_at({-3, -1, 0}), black);
  EXPECT_THAT(seen_at({4, 0, 0}), about({188, 188, 188}));
}

TEST_F(Meshes, HundredsOfTexturesShareAFewBlocksOfMemory) {
  const auto place = [](int index) {
    return (Vec3{index % 30, index / 30, 0} - Vec3{14.5F, 4.5F, 0}) * 0.5F;
  };
  const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
  for (int index = 0; index < 300; ++index) {
    const std::string name = std::to_string(index) + ".png";
    ASSERT_TRUE(assets::write_png(folder.file(name),
                                  {1, 1, {byte(index % 30 * 8), byte(index / 30 * 25), 0, 255}}));
    world.spawn(Mesh{"quad"}, placed(place(index), Vec3{0.5F}),
                Material{.texture = name, .shading = Shading::unlit});
  }
  for (const std::uint32_t width : {160U, 200U, 180U, 160U}) {  // Memory is given back and reused.
    frame.width = width;
    draw();
  }
  for (int index = 0; index < 300; ++index) {
    EXPECT_THAT(seen_at(place(index)), about({index % 30 * 8, index / 30 * 25, 0}));
  }
  EXPECT_THAT(renderer->stats().memory_blocks, testing::AllOf(testing::Gt(2U), testing::Lt(20U)));
}

TEST_F(Meshes, AnImageMayChangeSizeWhileFramesThatShowItAreBeingDrawn) {
  const auto paint = [&](int side, Rgb color) {
    assets::Image image{side, side};
    for (int pixel = 0; pixel < side * side; ++pixel) {
      for (const int byte : {color.r, color.g, color.b, 255}) {
        image.pixels.push_back(static_cast<std::uint8_t>(byte));
      }
    }
    ASSERT_TRUE(assets::write_png(folder.file("a.png"), image));
  };
  paint(2, red);
  assets::Library watching{{.folder = folder.path(), .background = false}};
  world.spawn(Mesh{"quad"}, placed({-4, 0, 0}, Vec3{4}),
              Material{.texture = "a.png", .shading = Shading::unlit});
  world.spawn(Sprite{.image = "a.png"}, placed({4, 0, 0}, Vec3{4}));
  renderer = *render::Renderer::create(world, watching, checked());
  draw();
  for (const auto& [side, color] : {std::pair{600, green}, std::pair{5, blue}}) {
    paint(side, color);
    const int wanted = side;
    EXPECT_TRUE(eventually([&] {
      EXPECT_TRUE(renderer->draw(frame));
      watching.poll();
      return watching.image("a.png").value->width == wanted;
    }));
    draw();
    EXPECT_EQ(seen_at({-4, 0, 0}), color);
    EXPECT_EQ(seen_at({4, 0, 0}), color);
  }
  renderer.reset();
}

TEST_F(Meshes, AFileShowsOnceLoadedAndAMissingOneIsMarked) {
  folder.write("wide.mtl", "newmtl paint\nKd 0 1 0\n");
  folder.write("wide.obj",
               "mtllib wide.mtl\nusemtl paint\nv 90 -2 0\nv 100 -2 0\nv 100 4 0\nf 1 2 3\n");
  assets::Library slow{{.folder = folder.path(), .watch = false}};
  world.spawn(Mesh{"wide.obj"}, unlit({}), placed({-95, 0, 0}));
  world.spawn(Mesh{"missing.glb"}, unlit({}), placed({-5, 3, 0}, Vec3{3}));
  renderer = *render::Renderer::create(world, slow, checked());
  draw();
  EXPECT_EQ(seen_at({4, 0, 0}), black);
  slow.finish();
  draw();
  EXPECT_EQ(seen_at({4, 0, 0}), green);
  EXPECT_GT(count_pixels([](Rgb c) { return c.r > 200 && c.b > 150 && c.g < 100; }), 100);
  renderer.reset();
}

TEST_F(Meshes, BetterQualitiesSmoothEdges) {
  world.spawn(Mesh{"quad"}, unlit({}), placed({0, 0, 0}, Vec3{6}, {0, 0, 12}));
  const auto greys = [&](Quality quality) {
    frame.quality = quality;
    draw();
    return count_pixels([](Rgb c) { return c.r > 30 && c.r < 225; });
  };
  EXPECT_EQ(greys(Quality::low), 0);
  EXPECT_GT(greys(Quality::medium), 100);
  EXPECT_GT(greys(Quality::high), 100);
  EXPECT_EQ(greys(Quality::low), 0);
}

TEST_F(Light, TheSunCastsShadowsEvenFromOutOfViewAndSurfacesDoNotShadeThemselves) {
  look_from({0, 8, 0}, {-90, 0, 0});
  world.spawn(Sun{}, placed({0, 0, 0}, Vec3{1}, {-45, 90, 0}));  // shines towards -X
  world.spawn(Mesh{"plane"}, Material{.color = Color::hex(0xB0B0B0), .roughness = 1},
              placed({0, 0, 0}, Vec3{100}));
  const Entity cloud = world.spawn(Mesh{}, placed({17, 20, 0}, Vec3{1.5F}));
  for (const Quality quality : {Quality::low, Quality::medium, Quality::high}) {
    frame.quality = quality;
    draw();
    EXPECT_EQ(renderer->stats().culled, 1U);
    const Rgb open = seen_at({3, 0, 0});
    EXPECT_LT(seen_at({-3, 0, 0}).sum(), open.sum() - 150);
    for (int x = 85; x < 160; ++x) ASSERT_THAT(pixel(x, x - 70), about(open, 3));
  }
  world.set(cloud, Material{.casts_shadow = false});
  draw();
  EXPECT_THAT(seen_at({-3, 0, 0}), about(seen_at({3, 0, 0}), 3));
}

TEST_F(Light, ShadowsHoldStillWhileTheCameraMoves) {
  world.spawn(Mesh{"plane"}, placed({0, 0, 0}, Vec3{100}));
  world.spawn(Mesh{}, placed({-4, 8, 4}, Vec3{3}, {20, 30, 0}));
  frame.view = Viewpoint{.position = {0, 5, 0}, .rotation = quat_from_angles({-90, 0, 0})};
  draw();
  const std::vector<std::uint8_t> before = pixels;
  ASSERT_GT(count_pixels([](Rgb c) { return c.r < 180; }), 500);

  const float metres_a_pixel = 2 * 5 * std::tan(glm::radians(25.0F)) / 100;
  frame.view->position.x += metres_a_pixel;
  draw();
  for (std::size_t at = 0; at + 4 < pixels.size(); at += 4) {
    if (at / 4 % 160 != 159) {
      ASSERT_NEAR(pixels[at], before[at + 4], 5) << "pixel " << at / 4;
    }
  }
}

TEST_F(Light, LampsReachAsFarAsTheirRangeAndCone) {
  world.get<Environment>(air).ambient = pure_black;
  world.spawn(Mesh{"quad"}, Material{.roughness = 1}, placed({0, 0, 0}, Vec3{30}));
  world.spawn(PointLight{.color = pure_red, .range = 3}, placed({-4, 0, 1}));
  world.spawn(SpotLight{.color = pure_green, .angle = 40}, placed({4, 0, 4}));
  world.spawn(PointLight{}, placed({0, 0, 1}), Hidden{});
  world.spawn(PointLight{}, placed({100, 0, 1}));
  draw();
  EXPECT_EQ(renderer->stats().lights, 2U);
  EXPECT_GT(seen_at({-4, 0, 0}).r, seen_at({-2.5F, 0, 0}).r + 40);
  EXPECT_GT(seen_at({-2.5F, 0, 0}).r, 40);
  EXPECT_THAT(seen_at({-0.5F, 0, 0}), about(black));
  EXPECT_GT(seen_at({4.8F, 0, 0}).g, 200);
  EXPECT_THAT(seen_at({6, 0, 0}), about(black));
}

TEST_F(Light, TheNearestSixtyFourLampsShine) {
  world.get<Environment>(air).ambient = pure_black;
  world.spawn(Mesh{"quad"}, placed({0, 0, 0}, Vec3{30}));
  const auto spot = [](int index) { return Vec3{index % 8 - 4, index / 8 - 4, 0}; };
  world.spawn(PointLight{.range = 0.5F}, placed({7, 4, 0.2F}));
  for (int index = 0; index < 64; ++index) {
    world.spawn(PointLight{.range = 0.5F}, placed(spot(index) + Vec3{0, 0, 0.2F}));
  }
  draw();
  for (int index = 0; index < 64; ++index) EXPECT_GT(seen_at(spot(index)).r, 100) << index;
  EXPECT_THAT(seen_at({7, 4, 0}), about(black));
}

TEST_F(Light, TheLogSaysOnceThatLampsStayDark) {
  std::vector<std::string> said;
  Log log;
  log.print_nothing();
  log.listen([&](const LogMessage& message) { said.push_back(message.text); });
  world.set_resource(log);
  world.spawn_n(64, PointLight{}, placed({0, 0, 1}));
  world.spawn(PointLight{}, placed({100, 0, 1}));
  draw();
  EXPECT_THAT(said, testing::IsEmpty());
  for (int more = 0; more < 2; ++more) {
    world.spawn(SpotLight{}, placed({0, 0, 1}));
    draw();
    EXPECT_THAT(said, testing::ElementsAre(testing::HasSubstr("more than 64")));
  }
}

TEST_F(Light, TheSkyIsGradedAndFogTakesTheHorizonsColour) {
  look_from({0, 0, 0}, {0, 0, 0});
  world.get<Camera>(camera).field_of_view = 120;
  world.set(air,
            Environment{.sky = pure_blue, .horizon = pure_green, .ground = pure_red, .fog = 0.05F});
  world.spawn(Sun{.intensity = 0}, placed({0, 0, 0}));
  world.spawn(Mesh{}, unlit({}), placed({-1, 0.5F, -1}, Vec3{0.2F}));
  world.spawn(Mesh{}, unlit({}), placed({100, 50, -100}, Vec3{20}));
  draw();
  EXPECT_THAT(pixel(80, 0), about(blue, 30));
  EXPECT_THAT(pixel(80, 50), about(green, 10));
  EXPECT_THAT(pixel(80, 99), about(red, 30));
  EXPECT_THAT(seen_at({-1, 0.5F, -1}), about({255, 255, 255}, 3));
  EXPECT_THAT(seen_at({100, 50, -100}), about(green));
}

TEST_F(Light, BrightColoursStayApartInsteadOfClipping) {
  world.get<Environment>(air).ambient = pure_black;
  world.spawn(Sun{.intensity = 0}, placed({0, 0, 0}));
  for (const float glow : {1.0F, 2.0F, 8.0F}) {
    world.spawn(Mesh{}, Material{.emissive = pure_red, .glow = glow}, placed({glow - 4, 0, 0}));
  }
  draw();
  EXPECT_LT(seen_at({-3, 0, 0}).r + 5, seen_at({-2, 0, 0}).r);
  EXPECT_LT(seen_at({-2, 0, 0}).g + 40, seen_at({4, 0, 0}).g);
}

TEST_F(Meshes, WhatIsPickedIsWhatIsDrawn) {
  look_from({1, 2, 9}, {-10, 5, 0});
  std::mt19937 random{7};
  const auto any = [&](float low, float high) {
    std::uniform_real_distribution<float> spread{low, high};
    return Vec3{spread(random), spread(random), spread(random)};
  };
  std::vector<Entity> by_shade{Entity{}};
  for (const char* model : {"cube", "sphere", "cone", "torus", "quad", "capsule", "cylinder"}) {
    for (const float mirror : {1.0F, -1.0F, 1.0F}) {
      const auto shade = static_cast<std::uint32_t>(by_shade.size() * 10);
      const Vec3 position = any(-4, 4);
      const Vec3 scale = any(0.5F, 3) * mirror;
      by_shade.push_back(
          world.spawn(Mesh{model}, unlit(Color::hex(shade)), placed(position, scale, any(0, 360))));
    }
  }
  draw();
  Picker picker{world, library};
  int hits = 0;
  int disagreements = 0;
  for (int y = 3; y < 100; y += 9) {
    for (int x = 30; x < 130; x += 9) {
      const auto picked = picker.at(view(), Vec2{x, y} + 0.5F);
      const Entity drawn = by_shade.at(static_cast<std::size_t>(pixel(x, y).b + 5) / 10);
      hits += picked ? 1 : 0;
      disagreements += drawn != (picked ? picked->entity : Entity{}) ? 1 : 0;
    }
  }
  EXPECT_GT(hits, 30);
  EXPECT_LE(disagreements, 1);  // A pixel's centre may lie on an edge.
}

}  // namespace
}  // namespace vitrine::test
