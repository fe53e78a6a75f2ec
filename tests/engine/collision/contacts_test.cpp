#include "engine/collision/arena.hpp"

#include <cmath>
#include <limits>

namespace vitrine::collision {
namespace {

TEST(Contacts, TwoSpheresShareThePushAndBothLearnOfIt) {
  Arena arena{{.push = 0.75F, .passes = 1}};
  const Entity left = arena.add({0, 0, 0});
  const Entity right = arena.add({0.6F, 0, 0});
  arena.step();
  EXPECT_THAT(arena.position(left), is_at(-0.15F, 0, 0));
  EXPECT_THAT(arena.position(right), is_at(0.75F, 0, 0));
  ASSERT_TRUE(arena.world.related<CollidedWith>(left, right));
  EXPECT_THAT(arena.world.relation<CollidedWith>(left, right)->normal, is_at(-1, 0, 0));
  EXPECT_THAT(arena.world.relation<CollidedWith>(right, left)->normal, is_at(1, 0, 0));
  EXPECT_FLOAT_EQ(arena.world.relation<CollidedWith>(right, left)->depth, 0.4F);
}

TEST(Contacts, EachPassRemovesItsPartOfWhatIsLeft) {
  Arena arena{{.push = 0.75F, .passes = 3}};
  const Entity wall =
      arena.add({0, 0, 0}, {.shape = Shape::rectangle, .is_static = true, .size = {6000, 48, 0}});
  const Entity ball = arena.add({900, 32, 5}, {.shape = Shape::circle, .radius = 24});
  arena.step();
  EXPECT_THAT(arena.position(ball), is_at(900, 48 - 16.0F / 64, 5));
  EXPECT_THAT(arena.position(wall), is_at(0, 0, 0));
  EXPECT_THAT(arena.world.relation<CollidedWith>(ball, wall)->normal, is_at(0, 1, 0));
  EXPECT_EQ(arena.world.relation<CollidedWith>(ball, wall)->depth, 16);
}

TEST(Contacts, ABallLeavesABoxByTheNearestFaceOrAwayFromTheCorner) {
  Arena arena;
  arena.add({0, 0, 0}, {.shape = Shape::box, .is_static = true, .size = {10, 4, 10}});
  const Entity inside = arena.add({1, -1.5F, 0});
  const Entity corner = arena.add({5.15F, 2.2F, 0});
  arena.step();
  EXPECT_THAT(arena.position(inside), is_at(1, -2.5F, 0));
  EXPECT_THAT(arena.position(corner), is_at(5.3F, 2.4F, 0));
}

TEST(Contacts, BoxesTurnAndScale) {
  Arena arena;
  arena.world.spawn(Transform{.scale = {20, 2, 20}},
                    Collider{.shape = Shape::box, .is_static = true});
  const Entity crate = arena.world.spawn(
      Transform{.position = {0, 1.5F, 0}, .rotation = {0, 0, 45}}, Collider{.shape = Shape::box});
  arena.step();
  EXPECT_THAT(arena.position(crate), is_at(0, 1 + std::sqrt(0.5F), 0));
}

TEST(Contacts, CrossedEdgesAreApartThoughNoFaceShowsIt) {
  for (const float gap : {0.01F, -0.01F}) {
    Arena arena;
    const Collider beam{.shape = Shape::box};
    const Entity low = arena.world.spawn(Transform{.rotation = {45, 0, 0}}, beam);
    arena.world.spawn(Transform{{0, std::sqrt(2.0F) + gap, 0}, {0, 0, 45}}, beam);
    arena.step();
    EXPECT_EQ(arena.world.related<CollidedWith>(low), gap < 0);
  }
}

TEST(Contacts, ATriggerTellsWhenAContactBeginsAndEnds) {
  Arena arena;
  World& world = arena.world;
  const Entity door = arena.add({0, 0, 0}, {.trigger = true});
  const Entity guest = arena.add({0.5F, 0, 0});
  EventReader<ContactEnded> ended = world.reader<ContactEnded>();
  arena.step();
  EXPECT_TRUE(world.relation<CollidedWith>(door, guest)->began);
  arena.step();
  EXPECT_FALSE(world.relation<CollidedWith>(guest, door)->began);
  EXPECT_THAT(arena.position(guest), is_at(0.5F, 0, 0));
  EXPECT_TRUE(ended.empty());

  arena.position(guest).x = 3;
  arena.step();
  EXPECT_FALSE(world.related<CollidedWith>(door));
  ASSERT_EQ(ended.size(), 1U);
  EXPECT_EQ((*ended.begin()).second, guest);
}

struct Hitpoints {
  int left = 10;
};

TEST(Contacts, OnlyReportedLayersReachTheGame) {
  Arena arena;
  World& world = arena.world;
  constexpr std::uint32_t player = 1, enemy = 2, wall = 4;
  const Collider hero{.shape = Shape::circle, .layer = player, .report = enemy | wall};
  const Collider monster{.shape = Shape::circle, .layer = enemy, .report = 0};
  const Entity you = world.spawn(Transform{}, hero, Hitpoints{});
  world.spawn(Transform{.position = {0.9F, 0, 0}}, monster);
  const Entity behind = arena.add({1.5F, 0, 0}, monster);
  const auto hurt = [](Hitpoints& hitpoints, Pair<const CollidedWith> contact) {
    if (contact->began) hitpoints.left -= 1;
  };
  arena.schedule.add("hurt", hurt).in("fixed_update");
  arena.step();
  EXPECT_EQ(world.get<Hitpoints>(you).left, 9);
  EXPECT_FALSE(world.related<CollidedWith>(behind));
  EXPECT_GT(arena.position(behind).x, 1.5F);
  EXPECT_EQ(world.resource<CollisionStats>().published, 1U);
}

TEST(Contacts, CollidersBelowAColliderArePartsOfIt) {
  Arena arena;
  const Entity group = arena.world.spawn(Transform{.rotation = {0, 0, 90}, .scale = Vec3{2}});
  const Entity ship = arena.add({0, 0, 0});
  const Entity wing = arena.add({0.75F, 0, 0});
  arena.world.set_parent(ship, group);
  arena.world.set_parent(wing, ship);
  const Entity rock = arena.add({0, 2.5F, 0}, {.is_static = true});
  arena.step();
  EXPECT_FALSE(arena.world.related<CollidedWith>(ship));
  EXPECT_TRUE(arena.world.related<CollidedWith>(wing, rock));
  EXPECT_THAT(arena.position(wing), is_at(0.75F, 0, 0));
  EXPECT_THAT(arena.position(ship), is_at(-0.25F, 0, 0));
  EXPECT_THAT(arena.position(group), is_at(0, 0, 0));
}

TEST(Contacts, BodiesOnOneSpotComeApart) {
  Arena arena;
  const Entity first = arena.add({0, 0, 0});
  const Entity second = arena.add({0, 0, 0});
  arena.step();
  EXPECT_FLOAT_EQ(glm::distance(arena.position(first), arena.position(second)), 1);
}

TEST(Contacts, AHeapOnOneSpotMakesALimitedNumberOfPairs) {
  Arena arena{{.passes = 0}};
  arena.world.spawn_n(2000, Transform{}, Collider{.report = 0});
  arena.step();
  EXPECT_LE(arena.world.resource<CollisionStats>().nearby_pairs, 2000U * 300);
}

// What three steps say about triggers that lie on one spot.
std::vector<std::string> warnings_of_heap(std::size_t count, InstructionSet instruction_set) {
  std::vector<std::string> said;
  Arena arena{{}, {.instruction_set = instruction_set, .warn = [&](const std::string& text) {
                     said.push_back(text);
                   }}};
  arena.world.spawn_n(count, Transform{}, Collider{.trigger = true, .report = 0});
  for (int step = 0; step < 3; ++step) arena.step();
  const std::uint64_t found = arena.world.resource<CollisionStats>().nearby_pairs;
  EXPECT_EQ(said.empty(), found == count * (count - 1) / 2) << count;
  return said;
}

TEST(Contacts, AHeapThatLosesContactsIsReportedOnce) {
  for (const InstructionSet set : {InstructionSet::baseline, InstructionSet::avx512}) {
    EXPECT_THAT(warnings_of_heap(256, set), testing::IsEmpty());
    for (std::size_t count = 257; count < 280; ++count) warnings_of_heap(count, set);
    EXPECT_THAT(warnings_of_heap(600, set), testing::ElementsAre(testing::HasSubstr("about 256")));
  }
}

TEST(Contacts, AColliderThatIsLeftOutIsNamedOnce) {
  for (const Shape shape : {Shape::sphere, Shape::box}) {
    std::vector<std::string> said;
    Arena arena{{}, {.warn = [&](const std::string& text) { said.push_back(text); }}};
    arena.add({0, 0, 0});
    arena.step();
    EXPECT_THAT(said, testing::IsEmpty());
    const Entity lost = arena.add({2e15F, 0, 0}, {.shape = shape});
    for (int step = 0; step < 3; ++step) arena.step();
    ASSERT_EQ(said.size(), 1U);
    EXPECT_THAT(said[0], testing::HasSubstr("entity " + to_string(lost) + " "));
    EXPECT_THAT(said[0], testing::HasSubstr("1e15"));
  }
}

TEST(Contacts, OneThatDiffersFromItsCrowdIsSeenToDiffer) {
  ThreadPool pool{2};
  Arena arena{{.push = 1, .passes = 1}, {.executor = &pool}};
  std::vector<Entity> crowd;
  for (int at = 0; at < 9000; ++at) {
    crowd.push_back(arena.add(Vec3{at % 100, at / 100, 0} * 2.0F, {.report = 0}));
  }
  for (const bool odd_one : {false, true}) {
    arena.world.get<Collider>(crowd[5000]).is_static = odd_one;
    arena.position(crowd[5000]) = {0, 100, 0};
    arena.position(crowd[5001]) = {0.5F, 100, 0};
    arena.step();
    EXPECT_THAT(arena.position(crowd[5001]), is_at(odd_one ? 1 : 0.75F, 100, 0));
    EXPECT_EQ(arena.world.resource<CollisionStats>().colliders, 9000U);
  }
}

TEST(Contacts, BrokenNumbersAreLeftOutAndDoNotSpread) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  Arena arena{{.push = 1, .passes = 1, .cell_size = nan}};
  for (const float bad : {nan, std::numeric_limits<float>::infinity(), -3e38F}) {
    arena.add({0, bad, 0});
    arena.add({0, 0, 0}, {.radius = bad});
    arena.add({0, 0, 0}, {.shape = Shape::box, .size = {1, 1, bad}});
    arena.world.spawn(Transform{.scale = {1, bad, 1}}, Collider{});
  }
  arena.world.spawn(Transform{.rotation = {nan, 0, 0}}, Collider{.shape = Shape::box});
  arena.world.spawn(Transform{.position = {9, 0, 0}, .scale = Vec3{0}},
                    Collider{.shape = Shape::box});
  arena.add({-9e14F, 0, 0});
  const Entity sound = arena.add({0, 0, 0});
  arena.add({0.5F, 0, 0});
  arena.step();
  EXPECT_EQ(arena.world.resource<CollisionStats>().ignored, 13U);
  EXPECT_THAT(arena.position(sound), is_at(-0.25F, 0, 0));

  arena.world.resource<CollisionSettings>().push = nan;
  arena.step();
  EXPECT_THAT(arena.position(sound), is_at(-0.25F, 0, 0));
}

TEST(Contacts, ARestoredWorldGoesOnAsItDid) {
  Arena arena{{.push = 0.3F}};
  for (int at = 0; at < 30; ++at) arena.add(Vec3{at % 3, at % 5, at % 2} * 0.4F);
  arena.step();
  const Result<Snapshot> saved = arena.world.save();
  ASSERT_TRUE(saved);
  for (int step = 0; step < 3; ++step) arena.step();

  Arena other;
  ASSERT_TRUE(other.world.restore(*saved));
  for (int step = 0; step < 3; ++step) other.step();
  EXPECT_EQ(other.world.state_hash(), arena.world.state_hash());
  EXPECT_EQ(other.world.resource<SpatialIndex>().within({0, 0, 0}, 100).size(), 30U);
}

// A World that grew row by row has small chunks first, and a restored one need not.
TEST(Contacts, TheOutcomeDoesNotDependOnHowRowsLieInChunks) {
  const auto crowd_after_steps = [](bool reserved, std::size_t odd_one) {
    constexpr std::size_t count = 1500;
    Arena arena{{.push = 0.5F}};
    if (reserved) arena.world.reserve<Transform, Collider>(count);
    for (std::size_t at = 0; at < count; ++at) {
      arena.add(Vec3{at % 37, at % 41, 0} * 0.3F, {.is_static = at == odd_one, .report = 0});
    }
    for (int step = 0; step < 2; ++step) arena.step();
    return arena.world.state_hash();
  };
  for (const std::size_t odd_one : {0U, 3U, 701U, 1499U, 9999U}) {
    EXPECT_EQ(crowd_after_steps(true, odd_one), crowd_after_steps(false, odd_one)) << odd_one;
  }
}

TEST(Contacts, ARestoredCrowdGoesOnAsItDid) {
  Arena arena{{.push = 0.5F}};
  for (int at = 0; at < 1500; ++at) arena.add(Vec3{at % 37, at % 41, 0} * 0.3F, {.report = 0});
  Arena other;
  ASSERT_TRUE(other.world.restore(arena.world.snapshot()));
  arena.step();
  other.step();
  EXPECT_EQ(other.world.state_hash(), arena.world.state_hash());
}

TEST(Contacts, AHeapOfTwoSizesMakesALimitedNumberOfPairsToo) {
  Arena arena{{.passes = 0}};
  for (const float radius : {0.45F, 0.55F}) {
    arena.world.spawn_n(4000, Transform{}, Collider{.radius = radius, .report = 0});
  }
  arena.step();
  EXPECT_LE(arena.world.resource<CollisionStats>().nearby_pairs, 8000U * 900);
}

TEST(Contacts, OneInTheSightOfManyTouchesThemAll) {
  Arena arena;
  const Entity player = arena.add({0, 0, 0});
  arena.world.spawn_n(600, Transform{},
                      Collider{.trigger = true, .radius = 9, .layer = 2, .mask = 1});
  arena.step();
  EXPECT_EQ(arena.world.targets<CollidedWith>(player).size(), 600U);
}

TEST(Contacts, TheNormalHasLengthOneHoweverCloseTheCentresAre) {
  for (const Shape shape : {Shape::sphere, Shape::box}) {
    for (float apart = 1e-24F; apart < 1e-12F; apart *= 1.7F) {
      Arena arena{{.push = 0}};
      const Entity ball = arena.add({apart, 0, 0});
      const Entity other = arena.add({0, 0, 0}, {.shape = shape, .size = Vec3{0}});
      arena.step();
      const CollidedWith* contact = arena.world.relation<CollidedWith>(ball, other);
      ASSERT_NE(contact, nullptr);
      ASSERT_NEAR(glm::length(contact->normal), 1, 1e-5) << apart;
    }
  }
}

TEST(Contacts, AParentWithNoDepthOrATinyScaleStillLetsItsChildBePushed) {
  for (const Vec3 scale : {Vec3{2, 2, 0}, Vec3{1e-14F}}) {
    Arena arena;
    arena.add({0, 0, 0}, {.shape = Shape::circle, .is_static = true});
    const Entity group = arena.world.spawn(Transform{.scale = scale});
    const Entity child =
        arena.add({0.5F / scale.x, 0, 0}, {.shape = Shape::circle, .radius = 0.5F / scale.x});
    arena.world.set_parent(child, group);
    arena.step();
    EXPECT_THAT(global_transform(arena.world, child).position(), is_at(1, 0, 0));
  }
}

}  // namespace
}  // namespace vitrine::collision
