// The numbers here are those of the game's specification, which docs/survivors.md lists.
#include <gmock/gmock.h>

#include <algorithm>

#include "product/survivors/session.hpp"

namespace survivors {
namespace {

using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::Pointwise;

constexpr Vec2 start{2300, 1300};

// A night in which nothing happens by itself: the map has no walls, and no enemy comes.
class EmptyNight : public ::testing::Test {
 protected:
  EmptyNight() {
    game.engine.schedule().set_enabled("spawn_enemies", false);
    game.engine.schedule().set_enabled("build_walls", false);
  }

  Entity statue(Vec2 offset) {
    const Entity enemy = spawn_prefab(world, "enemy", start + offset);
    world.get<Mover>(enemy).speed = 0;
    return enemy;
  }
  void wall(Vec2 offset, Vec2 size) {
    world.spawn(
        Wall{}, Transform{.position = {start + offset, 0}},
        Collider{
            .shape = Shape::rectangle, .is_static = true, .size = {size, 1}, .layer = wall_layer});
  }
  void throw_once(Upgrades upgrades) {
    world.set_resource(upgrades);
    world.resource<Rules>().cooldown = 1000;
    world.get<Player>(player).reload = 0;
    game.steps(1);
  }
  std::vector<float> dagger_angles() {
    std::vector<float> angles;
    for (auto [mover] : world.query<const Mover, With<Dagger>>()) {
      EXPECT_NEAR(glm::length(mover.velocity), 150, 0.01);
      angles.push_back(glm::degrees(std::atan2(mover.velocity.y, mover.velocity.x)));
    }
    std::sort(angles.begin(), angles.end());
    return angles;
  }
  static auto angles(const std::vector<float>& expected) {
    return Pointwise(FloatNear(0.1F), expected);
  }
  float health(Entity entity) { return world.get<Health>(entity).points; }
  std::size_t daggers() { return world.query<const Dagger>().count(); }

  Session game{{.scene = "scenes/night.scene"}};
  World& world = game.world;
  Entity player = find_player(world);
};

TEST_F(EmptyNight, ThePlayerGathersSpeedAndIsNoFasterOnADiagonal) {
  EXPECT_EQ(position_of(world, player), start);
  ASSERT_TRUE(game.engine.input().inject("key:D", 1));
  game.steps(1);
  EXPECT_FLOAT_EQ(world.get<Mover>(player).velocity.x, 0.24F * 300);
  EXPECT_FLOAT_EQ(position_of(world, player).x, 2300 + 0.24F * 300 * 0.016F);
  ASSERT_TRUE(game.engine.input().inject("key:Up", 1));
  game.steps(60);
  EXPECT_NEAR(world.get<Mover>(player).velocity.x, 212.13, 0.01);
  EXPECT_NEAR(world.get<Mover>(player).velocity.y, 212.13, 0.01);
  game.engine.input().release_all();
  game.steps(60);
  EXPECT_EQ(world.get<Mover>(player).velocity, Vec2(0));
}

TEST_F(EmptyNight, TheCameraClosesTwiceTheFrameTimeOfItsGap) {
  world.get<Transform>(player).position.x += 1000;
  game.steps(1);
  EXPECT_FLOAT_EQ(position_of(world, world.find("Camera rig")).x, 2332);
}

TEST_F(EmptyNight, EnemiesSteerToThePlayerUnlessVeryNear) {
  const Entity far = spawn_prefab(world, "enemy", start + Vec2{0, 500});
  const Entity near = spawn_prefab(world, "enemy", start + Vec2{15, 0});
  game.steps(1);
  EXPECT_EQ(world.get<Mover>(far).velocity, Vec2(0, -25 * 0.08F));
  EXPECT_EQ(world.get<Mover>(near).desired, Vec2(0));
}

TEST_F(EmptyNight, ThreePassesPushEnemiesApartWithoutTellingTheGame) {
  const Entity left = statue({500, 0});
  const Entity right = statue({516, 0});
  game.steps(1);
  EXPECT_NEAR(position_of(world, right).x - position_of(world, left).x, 48 - 32.0 / 64, 0.01);
  EXPECT_FALSE(world.related<CollidedWith>(left));
}

TEST_F(EmptyNight, EachTouchingEnemyTakesOnePointAStepAndOneComesBackEachSecond) {
  world.get<Player>(player).reload = 1000;
  const std::array enemies{statue({40, 0}), statue({-40, 0})};
  game.steps(1);
  EXPECT_NEAR(health(player), 148.016, 0.001);
  ASSERT_EQ(world.query<>().related<ChildOf>(player).count(), 2U) << "a lantern and a health bar";
  for (const Entity enemy : enemies) world.destroy(enemy);
  game.steps(62);
  EXPECT_NEAR(health(player), 149.008, 0.002);
  game.steps(70);
  EXPECT_EQ(health(player), 150);
  EXPECT_EQ(world.query<>().related<ChildOf>(player).count(), 1U);
}

TEST_F(EmptyNight, ADaggerIsHeldUntilAnEnemyIsInRangeAndLastsFifteenSeconds) {
  statue({0, 1001});
  game.steps(100);
  EXPECT_EQ(daggers(), 0U);
  const Entity target = statue({999, 0});
  throw_once({});
  EXPECT_THAT(dagger_angles(), angles({0}));
  world.destroy(target);
  game.steps(935);
  EXPECT_EQ(daggers(), 1U);
  game.steps(3);
  EXPECT_EQ(daggers(), 0U);
}

TEST_F(EmptyNight, FiveDaggersASecondApartKillForTwoExperience) {
  const Entity enemy = statue({60, 0});
  game.steps(245);
  EXPECT_EQ(health(enemy), 2);
  game.steps(15);
  EXPECT_FALSE(world.alive(enemy));
  EXPECT_EQ(game.run().experience, 2);
  EXPECT_EQ(daggers(), 0U);
}

TEST_F(EmptyNight, APlainDaggerHurtsOnlyOneOfTwoThatItMeetsAtOnce) {
  const Entity target = statue({60, 0});
  throw_once({});
  world.destroy(target);
  const std::array pair{statue({150, 25}), statue({150, -25})};
  game.steps(100);
  EXPECT_EQ(health(pair[0]) + health(pair[1]), 18);
}

TEST_F(EmptyNight, PierceTwoHurtsThreeOnceEach) {
  const std::array row{statue({100, 0}), statue({150, 0}), statue({200, 0}), statue({250, 0})};
  throw_once({.pierce = 2});
  game.steps(150);
  EXPECT_THAT((std::array{health(row[0]), health(row[1]), health(row[2]), health(row[3])}),
              ElementsAre(8, 8, 8, 10));
}

TEST_F(EmptyNight, ChainTurnsToTheNearestThatItHasNotHit) {
  const std::array enemies{statue({100, 0}), statue({60, 200}), statue({320, 0})};
  throw_once({.chain = 1});
  game.steps(30);
  EXPECT_THAT(dagger_angles(), angles({90}));
  game.steps(200);
  EXPECT_THAT((std::array{health(enemies[0]), health(enemies[1]), health(enemies[2])}),
              ElementsAre(8, 8, 10));
  EXPECT_EQ(daggers(), 0U);
}

TEST_F(EmptyNight, ExtraDaggersFanOutToAtMost150Degrees) {
  statue({900, 0});
  throw_once({.extra = 1});
  EXPECT_THAT(dagger_angles(), angles({-7.5, 7.5}));
  world.query<Dagger>().destroy_all();
  throw_once({.extra = 2});
  EXPECT_THAT(dagger_angles(), angles({-15, 0, 15}));
  world.query<Dagger>().destroy_all();
  throw_once({.extra = 14});
  ASSERT_EQ(daggers(), 15U);
  EXPECT_NEAR(dagger_angles().back(), 70, 0.1);
}

TEST_F(EmptyNight, BounceReflectsAsOftenAsItsRankAndThenAWallStopsIt) {
  statue({600, 600});
  wall({0, 100}, {2000, 48});
  wall({0, -100}, {2000, 48});
  throw_once({.bounce = 1});
  game.steps(50);
  EXPECT_THAT(dagger_angles(), angles({-45}));
  game.steps(70);
  EXPECT_EQ(daggers(), 0U);
}

TEST_F(EmptyNight, SplitReleasesTwoPlainDaggersThatSpareTheirSource) {
  const Entity source = statue({100, 0});
  const Entity above = statue({100, 200});
  throw_once({.split = 1});
  game.steps(40);
  EXPECT_THAT(dagger_angles(), angles({-90, 90}));
  game.steps(80);
  EXPECT_EQ(health(source), 8);
  EXPECT_EQ(health(above), 8);
  EXPECT_THAT(dagger_angles(), angles({-90}));
}

TEST_F(EmptyNight, LevelsNeedAFifthMoreEachAndQuickenTheHorde) {
  std::vector<int> thresholds;
  for (int level = 1; level < 8; ++level) {
    thresholds.push_back(game.run().needed);
    gain_experience(world, game.run().needed);
  }
  EXPECT_THAT(thresholds, ElementsAre(10, 12, 14, 16, 19, 22, 26));
  EXPECT_FLOAT_EQ(world.resource<Horde>().interval, 0.17F);
  gain_experience(world, 1000);
  EXPECT_FLOAT_EQ(world.resource<Horde>().interval, 0.0167F);
}

TEST_F(EmptyNight, ALevelHealsPausesAndOffersOnePickAndTheSurplusCarriesOver) {
  world.get<Health>(player).points = 3;
  gain_experience(world, 10 + 12 + 14 + 16 + 5);
  EXPECT_EQ(game.run().experience, 5);
  EXPECT_EQ(health(player), 150);
  game.steps(5);
  EXPECT_EQ(game.run().seconds, 0);

  const auto& upgrades = world.resource<Upgrades>();
  game.tap({"key:5", "key:5", "key:Right", "key:Enter", "key:2"});
  EXPECT_EQ(upgrades.split, 1);
  EXPECT_EQ(upgrades.pierce, 2);
  EXPECT_EQ(game.run().picks, 1);
  game.tap({"key:3"});
  EXPECT_EQ(upgrades.pierce, 0);
  EXPECT_EQ(upgrades.chain, 1);
  EXPECT_GT(game.run().seconds, 0);
}

TEST_F(EmptyNight, EnemiesComeOnAlternateEdgesOfTheGrownViewAndNeverInWalls) {
  game.engine.schedule().set_enabled("spawn_enemies", true);
  game.engine.schedule().set_enabled("move", false);
  world.resource<CollisionSettings>().push = 0;
  auto& tiles = std::get<0>(world.query<TileMap>().single()).tiles;
  std::fill(tiles.begin(), tiles.end(), 0);
  game.steps(209);
  ASSERT_EQ(world.query<const Enemy>().count(), 10U);
  bool horizontal = true;
  for (auto [transform] : world.query<const Transform, With<Enemy>>()) {
    const Vec2 offset = glm::abs(Vec2{transform.position} - start);
    EXPECT_EQ(offset, glm::min(glm::round(offset), Vec2{740, 460}));
    EXPECT_EQ(horizontal ? offset.y : offset.x, horizontal ? 460 : 740);
    horizontal = !horizontal;
  }
  std::fill(tiles.begin(), tiles.end(), 32);
  game.steps(100);
  EXPECT_EQ(world.query<const Enemy>().count(), 10U);
}

TEST_F(EmptyNight, BoxesCoverEachSolidTileOfTheMapOnce) {
  const auto [map, solid] = world.query<const TileMap, const SolidTiles>().single();
  EXPECT_EQ(map.width, 128);
  EXPECT_EQ(map.height(), 64);
  EXPECT_EQ(map.tile_size, Vec2(48));
  TileMap covers{.width = 128, .tiles = std::vector<int>(map.tiles.size())};
  const std::vector<TileBox> boxes = merge_solid_tiles(map, solid.first);
  for (const TileBox& box : boxes) {
    for (int y = box.y; y < box.y + box.height; ++y) {
      for (int x = box.x; x < box.x + box.width; ++x) covers.set(x, y, covers.at(x, y) + 1);
    }
  }
  for (std::size_t tile = 0; tile < map.tiles.size(); ++tile) {
    ASSERT_EQ(covers.tiles[tile], map.tiles[tile] >= solid.first ? 1 : 0) << tile;
  }
  EXPECT_EQ(boxes.front().width * boxes.front().height, 128 * 5);

  game.engine.schedule().set_enabled("build_walls", true);
  world.get<Transform>(player).position = {300, 1300, 3};
  ASSERT_TRUE(game.engine.input().inject("key:A", 1));
  game.steps(60);
  EXPECT_NEAR(position_of(world, player).x, 5 * 48 + 24, 0.5);
}

}  // namespace
}  // namespace survivors
