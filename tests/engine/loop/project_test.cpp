#include <vitrine/engine.hpp>

#include <gmock/gmock.h>

#include <filesystem>
#include <thread>

#include "engine/loop/parts.hpp"
#include "support/files.hpp"

namespace vitrine {
namespace {

using testing::HasSubstr;

struct ProjectTest : testing::Test {
  ProjectTest() {
    write_project("key:Space");
    folder.write("one.scene",
                 "vitrine scene 1\nobject a \"Ship\"\n  Transform\n    position = (1, 0, 0)\n"
                 "object b \"Pilot\"\n  parent a\n  Transform\n  Persistent\n");
    folder.write("two.scene", "vitrine scene 1\nobject c \"Cave\"\n  Transform\n  Mesh\n");
  }

  void write_project(const std::string& binding) const {
    folder.write(
        "project.vitrine",
        "vitrine project 1\nname = \"Caves\"\nstart_scene = \"one.scene\"\n"
        "steps_per_second = 50\nwindow\n  width = 96\n  height = 64\nactions\n  jump = [\"" +
            binding + "\"]\n");
  }

  test::TempFolder folder;
  EngineOptions options{.display = Display::headless, .project = folder.path()};
};

TEST_F(ProjectTest, GivesItsSettingsActionsAndScene) {
  options.frames = 5;
  options.height = 48;
  Engine game{options};
  const Status ran = game.run();
  ASSERT_TRUE(ran) << ran.error().message;
  EXPECT_EQ(game.options().title, "Caves");
  EXPECT_EQ(game.world().resource<Screen>().size(), Vec2(96, 48));
  EXPECT_DOUBLE_EQ(game.world().resource<Clock>().elapsed, 0.1);
  EXPECT_THAT(game.input().bindings("jump"), testing::ElementsAre("key:Space"));
  EXPECT_TRUE(game.world().find("Ship/Pilot"));
}

TEST_F(ProjectTest, AnotherSceneReplacesAllButThePersistentAndABrokenOneNothing) {
  Engine game{options};
  World& world = game.world();
  std::vector<std::string> heard;
  game.log().print_nothing();
  game.log().listen([&](const LogMessage& message) { heard.push_back(message.text); });
  game.schedule().add("note", [&](EventReader<SceneLoaded> scenes) {
    for (const SceneLoaded& scene : scenes) heard.push_back(scene.path);
  });
  const Entity prefab = world.prefab(Transform{});
  const Entity early = world.spawn(Transform{});
  ASSERT_TRUE(game.step());
  world.resource<App>().load_scene("three.scene");
  ASSERT_TRUE(game.step());
  EXPECT_TRUE(world.find("Ship") && world.alive(early));

  world.resource<App>().load_scene("two.scene");
  ASSERT_TRUE(game.step());
  EXPECT_FALSE(world.find("Ship") || world.alive(early));
  EXPECT_TRUE(world.find("Cave") && world.alive(prefab));
  EXPECT_EQ(world.get<GlobalTransform>(world.find("Pilot")).position(), Vec3(1, 0, 0));
  EXPECT_EQ(world.resource<App>().scene, "two.scene");
  EXPECT_THAT(heard, testing::ElementsAre("one.scene", HasSubstr("three.scene"), "two.scene"));
}

TEST_F(ProjectTest, WhatObserversSpawnAsASceneGoesDoesNotReachTheNext) {
  Engine game{options};
  World& world = game.world();
  const Entity enemy = world.spawn(Sun{});
  const ObserverId loot = world.on_remove<Sun>([&](Entity, Sun&) { world.spawn(PointLight{}); });
  ASSERT_TRUE(game.step());
  ASSERT_TRUE(game.load_scene("two.scene"));
  EXPECT_FALSE(world.alive(enemy));
  EXPECT_TRUE(world.query<PointLight>().empty());
  EXPECT_TRUE(world.find("Cave") && world.find("Pilot"));
  world.remove_observer(loot);
}

TEST_F(ProjectTest, ASavedPrefabFileIsReadAgain) {
  std::filesystem::create_directory(folder.file("prefabs"));
  const auto write_prefab = [&](const std::string& x) {
    folder.write(
        "prefabs/rock.prefab",
        "vitrine prefab 1\nobject a \"Rock\"\n  Transform\n    position = (" + x + ", 0, 0)\n");
  };
  write_prefab("1");
  options.display = Display::off_screen;
  Engine game{options};
  const auto spawned_x = [&] {
    return game.world()
        .get<Transform>(*instantiate(game.world(), "prefabs/rock.prefab"))
        .position.x;
  };
  EXPECT_EQ(spawned_x(), 1);
  write_prefab("25");
  EXPECT_EQ(spawned_x(), 1);
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{30};
  while (spawned_x() == 1 && std::chrono::steady_clock::now() < deadline) {
    engine::check_prefab_files(engine::Parts::of(game));
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
  EXPECT_EQ(spawned_x(), 25);
}

TEST_F(ProjectTest, APictureShowsTheWorldAsItIsNowAndChangesNothing) {
  Engine game{options};
  World& world = game.world();
  world.spawn(Transform{.position = {0, 0, 3}}, Camera{});
  const Entity cube = world.spawn(Transform{.position = {50, 0, 0}}, Mesh{},
                                  Material{.color = {1, 0, 0, 1}, .shading = Shading::unlit});
  ASSERT_TRUE(game.step());
  world.get<Transform>(cube).position.x = 0;
  const std::uint64_t hash = world.state_hash();
  game.resize(40, 30);
  const Result<Picture> picture = game.picture();
  ASSERT_TRUE(picture) << picture.error().message;
  ASSERT_EQ(picture->pixels.size(), 40U * 30 * 4);
  const std::size_t middle = std::size_t{15 * 40 + 20} * 4;
  EXPECT_GT(picture->pixels[middle], 200);
  EXPECT_LT(picture->pixels[middle + 2], 80);
  EXPECT_EQ(game.picker().at(game.viewpoint(), {20, 15}).value_or(SpatialHit{}).entity, cube);
  EXPECT_EQ(world.state_hash(), hash);
}

TEST_F(ProjectTest, WhatKeepsItFromStartingIsNamed) {
  const auto problem = [](const EngineOptions& chosen) {
    Engine game{chosen};
    EXPECT_FALSE(game.step());
    return game.run().error().message;
  };
  constexpr Display headless = Display::headless;
  EXPECT_THAT(problem({headless, folder.file("nowhere")}), HasSubstr("nowhere"));
  EXPECT_THAT(problem({headless, folder.path(), "none.scene"}), HasSubstr("none.scene"));
  EXPECT_THAT(problem({.display = headless, .width = -1}), HasSubstr("width"));
  EXPECT_THAT(problem({.display = headless, .steps_per_second = NAN}), HasSubstr("steps_per"));
  EXPECT_THAT(problem({.display = headless, .input_script = folder.file("no.input")}),
              HasSubstr("no.input"));
  write_project("key:Spac");
  EXPECT_THAT(problem(options), HasSubstr("project.vitrine:9: the action \"jump\""));

  Engine game{{.display = headless}};
  game.schedule().add("lost", [] {}).in("fixed");
  EXPECT_THAT(game.run().error().message, HasSubstr("\"fixed\""));
}

}  // namespace
}  // namespace vitrine
