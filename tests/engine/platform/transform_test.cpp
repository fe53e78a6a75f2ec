#include <vitrine/engine/random.hpp>
#include <vitrine/engine/transform.hpp>

#include <gtest/gtest.h>

#include <glm/gtc/matrix_transform.hpp>

#include "engine/math/local_matrix.hpp"
#include "engine/platform/phases.hpp"
#include "engine/transform/transforms.hpp"

namespace vitrine::runtime {
namespace {

float gap(const Mat4& a, const Mat4& b) {
  float most = 0;
  for (int i = 0; i < 4; ++i) most = std::max(most, glm::distance(a[i], b[i]));
  return most;
}

// Some angles are 0, for the short cuts.
Transform any_transform(Random& random) {
  Transform transform{.position = random.in_sphere() * 3.0F};
  for (int i = 0; i < 3; ++i) {
    if (random.chance(0.6F)) transform.rotation[i] = random.range(-720, 720);
    transform.scale[i] = random.range(0.7F, 1.3F);
  }
  return transform;
}

TEST(Transform, SinesAreAccurateAndExactAtRightAngles) {
  for (float degrees = -1000; degrees < 1000; degrees += 0.37F) {
    ASSERT_NEAR(geometry::sine_cosine(degrees).sine, std::sin(glm::radians(double{degrees})), 2e-7);
    ASSERT_NEAR(geometry::sine_cosine(degrees).cosine, std::cos(glm::radians(double{degrees})),
                2e-7);
  }
  EXPECT_EQ(GlobalTransform::of({.rotation = {0, 90, 0}}).forward(), Vec3(-1, 0, 0));
}

TEST(Transform, AgreesWithGlmAndSurvivesEachConversion) {
  Random random{1};
  for (int i = 0; i < 500; ++i) {
    Transform t = any_transform(random);
    if (i % 10 == 0) t.rotation.x = i % 20 == 0 ? 90 : -90;
    if (i % 7 == 0) t.scale.y *= -1;
    Mat4 expected = glm::translate(Mat4{1}, t.position);
    expected = glm::rotate(expected, glm::radians(t.rotation.y), {0, 1, 0});
    expected = glm::rotate(expected, glm::radians(t.rotation.x), {1, 0, 0});
    expected = glm::scale(glm::rotate(expected, glm::radians(t.rotation.z), {0, 0, 1}), t.scale);
    ASSERT_LT(gap(t.matrix(), expected), 1e-5);
    ASSERT_LT(gap(Transform::from_matrix(expected).matrix(), expected), 1e-3);
    ASSERT_LT(
        gap(Transform{t.position, angles_from_quat(t.orientation()), t.scale}.matrix(), expected),
        1e-3);
    const Vec3 direction = random.on_sphere();
    t.look_at(t.position + direction);
    ASSERT_LT(glm::distance(t.forward(), direction), 1e-4);
  }
}

TEST(Transform, VectorsShowTheirFieldsAndCanBeSaved) {
  struct Maths {
    Quat turn{1, 2, 3, 4};
    Mat4 matrix{5};
    Color tint = Color::hex(0xFF0000);
  };
  EXPECT_EQ(type_of<Vec3>().name, "Vec3");
  EXPECT_EQ(type_of<Vec3>().fields.size(), 3U);
  World world;
  const Entity entity = world.spawn(Maths{});
  const Result<Snapshot> saved = world.save();
  ASSERT_TRUE(saved) << saved.error().message;
  world.set(entity, Maths{Quat{0, 0, 0, 0}, Mat4{0}, {}});
  ASSERT_TRUE(world.restore(*saved));
  EXPECT_EQ(world.get<Maths>(entity).turn, Maths{}.turn);
  EXPECT_EQ(world.get<Maths>(entity).matrix, Maths{}.matrix);
}

TEST(Transforms, StayRightThroughAnyEditsAndRestores) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random{seed};
    World world;
    std::vector<Snapshot> past{world.snapshot()};
    const auto any_entity = [&] {
      const std::vector<Entity> all = world.query<>().include_disabled().entities();
      return all.empty() ? world.spawn() : all[random.bits() % all.size()];
    };
    for (int turn = 0; turn < 500; ++turn) {
      const Entity entity = any_entity();
      const Entity other = any_entity();
      bool closes_cycle = false;
      for (Entity up = other; up; up = world.parent(up)) closes_cycle |= up == entity;
      const int action = random.integer(0, 15);
      if (action < 2) world.set_parent(world.spawn(any_transform(random)), entity);
      if (action == 2) world.spawn(Transform{});
      if (action == 3 || action == 4) world.set(entity, any_transform(random));
      if (action == 5) world.set(entity, Transform{});
      if (action == 6) world.remove<Transform>(entity);
      if (action == 7) world.remove<GlobalTransform>(entity);
      if (action == 8 && !closes_cycle) world.set_parent(entity, other);
      if (action == 9) world.set_parent(entity, {});
      if (action == 10) world.destroy(entity);
      if (action == 11 && world.size() < 40) world.set_parent(world.clone(entity), {});
      if (action == 12) world.enabled(entity) ? world.disable(entity) : world.enable(entity);
      if (action == 13) past.push_back(random.chance(0.5F) ? world.snapshot() : *world.save());
      if (action == 14) {
        ASSERT_TRUE(world.restore(past[past.size() - 1 - random.bits() % past.size() / 2]));
      }
      if (random.chance(0.5F)) continue;

      update_transforms(world);
      for (const Entity each : world.query<>().include_disabled().entities()) {
        const auto* global = world.try_get<const GlobalTransform>(each);
        ASSERT_EQ(global != nullptr, world.has<Transform>(each));
        if (global == nullptr) continue;
        ASSERT_LT(gap(global->matrix(), global_transform(world, each).matrix()), 1e-3)
            << "seed " << seed << ", turn " << turn;
      }
    }
  }
}

TEST(Transforms, OnlyWhatLiesBelowAChangeIsWorkedOutAgain) {
  World world;
  const Entity root = world.spawn(Transform{});
  const Entity left = world.spawn(Transform{}), right = world.spawn(Transform{});
  world.set_parent(left, root);
  world.set_parent(right, root);
  update_transforms(world);
  world.get<GlobalTransform>(right).x.w = 99;  // It would be overwritten.
  world.get<Transform>(left).position.x = 1;
  update_transforms(world);
  EXPECT_EQ(world.get<GlobalTransform>(left).position().x, 1);
  EXPECT_EQ(world.get<GlobalTransform>(right).position().x, 99);
  world.get<Transform>(root).position.x = 2;
  update_transforms(world);
  EXPECT_EQ(world.get<GlobalTransform>(right).position().x, 2);
}

TEST(Transforms, AChainMayBeVeryDeep) {
  World world;
  const Entity tip = world.spawn(Transform{});
  Entity root = tip;
  for (int i = 0; i < 50'000; ++i) {
    const Entity above = world.spawn(Transform{.position = {1, 0, 0}});
    world.set_parent(std::exchange(root, above), above);
  }
  update_transforms(world);
  EXPECT_EQ(world.get<GlobalTransform>(tip).position().x, 50'000);
}

TEST(Transforms, AChildCanKeepItsPlaceUnderANewParent) {
  World world;
  const Entity parent = world.spawn(Transform{{1, 2, 3}, {10, 20, 30}, Vec3{2}});
  const Transform place{{4, 5, 6}, {0, 45, 0}, {1, 2, 3}};
  const Entity child = world.spawn(place);
  ASSERT_TRUE(set_parent_in_place(world, child, parent));
  EXPECT_LT(gap(global_transform(world, child).matrix(), place.matrix()), 1e-4);
}

TEST(Transforms, InterpolateBetweenStepsTheShortWayRoundButNotAcrossATeleport) {
  World world;
  Schedule schedule;
  add_phases(schedule, 1);
  install_transforms(world, schedule);
  const Entity ship = world.spawn(Transform{.rotation = {0, 0, 350}}, Interpolated{});
  const Entity flag = world.spawn(Transform{});
  world.set_parent(flag, ship);
  const auto fly = [](Transform& transform, With<Interpolated>) {
    transform.position.x += 8;
    transform.rotation.z = 30;
  };
  schedule.add("fly", fly).in("fixed_update");
  schedule.run(world, 1.25);
  EXPECT_EQ(world.get<GlobalTransform>(flag), GlobalTransform::of({.position = {2, 0, 0}}));
  schedule.run(world, 0.5);
  EXPECT_EQ(world.get<GlobalTransform>(flag).position().x, 6);
  teleport(world, ship, {100, 0, 0});
  schedule.run(world, 0.125);
  EXPECT_EQ(world.get<GlobalTransform>(flag).position().x, 100);
}

struct Drawn {
  Drawn() {
    add_phases(schedule, 1);
    install_transforms(world, schedule);
  }
  float x_after(double seconds, Entity entity) {
    schedule.run(world, seconds);
    return world.get<GlobalTransform>(entity).position().x;
  }

  World world;
  Schedule schedule;
};

TEST(Transforms, EachEntityIsInterpolatedByThePhaseThatMovesIt) {
  Drawn game;
  game.schedule.add_phase("ai", {.after = "update", .step = 4});
  const Entity quick = game.world.spawn(Transform{}, Interpolated{});
  const Entity slow = game.world.spawn(Transform{}, Interpolated{});
  game.schedule.add("run", [&] { game.world.get<Transform>(quick).position.x += 1; })
      .in("fixed_update");
  game.schedule.add("plod", [&] { game.world.get<Transform>(slow).position.x += 4; }).in("ai");
  game.schedule.run(game.world, 4);
  for (int frame = 1; frame < 40; ++frame) {
    const float time = 0.25F * static_cast<float>(frame);
    ASSERT_EQ(game.x_after(0.25, quick), 3 + time);
    ASSERT_EQ(game.world.get<GlobalTransform>(slow).position().x, time);
  }
}

TEST(Transforms, AnyRateIsDrawnEvenlyAlsoWhileFixedUpdateTurnsTheEntity) {
  for (const double step : {0.6, 1.2, 6.0}) {
    for (const char* after : {"pre_update", "update"}) {
      Drawn game;
      game.schedule.add_phase("own", {.after = after, .step = step});
      const Entity ball = game.world.spawn(Transform{}, Interpolated{});
      game.schedule
          .add("roll", [](Transform& ball_at, Time time) { ball_at.position.x += time.delta; })
          .in("own");
      game.schedule.add("turn", [](Transform& ball_at) { ball_at.rotation.y += 1; })
          .in("fixed_update");
      for (int frame = 0; frame < 30; ++frame) game.schedule.run(game.world, 0.25);
      float last = game.x_after(0.25, ball);
      for (int frame = 0; frame < 60; ++frame) {
        const float x = game.x_after(0.25, ball);
        ASSERT_NEAR(x - std::exchange(last, x), 0.25, 1e-3) << step << ' ' << after << ' ' << frame;
      }
    }
  }
}

TEST(Transforms, AnInterpolatedEntityMovesOnEvenlyWhenItChangesParent) {
  Drawn game;
  World& world = game.world;
  const Entity lift =
      world.spawn(Transform{.position = {100, 0, 0}, .scale = Vec3{2}}, Interpolated{});
  const Entity crate = world.spawn(Transform{.position = {50, 0, 0}}, Interpolated{});
  int steps = 0;
  const auto move = [&] {
    world.get<Transform>(lift).position.x += 1;
    if (!world.parent(crate)) world.get<Transform>(crate).position.x += 1;
    if (++steps == 3) set_parent_in_place(world, crate, lift);
  };
  game.schedule.add("move", move).in("fixed_update");
  game.schedule.run(world, 1);
  for (int frame = 1; frame < 30; ++frame) {
    if (frame == 18) set_parent_in_place(world, crate, {});
    ASSERT_NEAR(game.x_after(0.25, crate), 50 + 0.25 * frame, 1e-4) << frame;
  }
}

TEST(Transforms, SetParentInPlaceDoesTheSameInsideALoop) {
  World world{{.on_misuse = [](std::string_view) {}}};
  const Entity crate = world.spawn(Transform{.position = {11, 0, 0}});
  Entity last;
  {
    const auto loop = world.defer();
    for (const float x : {100.0F, 20.0F}) {
      last = world.spawn(Transform{.position = {x, 0, 0}});
      EXPECT_TRUE(set_parent_in_place(world, crate, last));
    }
    EXPECT_FALSE(set_parent_in_place(world, last, crate));
  }
  EXPECT_EQ(world.parent(crate), last);
  EXPECT_EQ(global_transform(world, crate).position().x, 11);
  EXPECT_EQ(global_transform(world, last).position().x, 20);
}

}  // namespace
}  // namespace vitrine::runtime
