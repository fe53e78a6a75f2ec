// What happens when user code calls back into the World, and what must not depend on its history.
#include "game/ecs/components.hpp"

namespace vitrine::test {
namespace {

struct Zowns {
  static constexpr ComponentOptions vitrine_options{.on_target_death =
                                                        OnTargetDeath::destroy_source};
};
struct Guards {
  static constexpr ComponentOptions vitrine_options{.on_target_death = OnTargetDeath::forbid};
};

TEST(History, TheOrderOfFirstUseDoesNotChangeWhichHandlesAreReused) {
  World first;
  const Entity root = first.spawn();
  first.relate<Zowns>(first.spawn(), root);
  first.set_parent(first.spawn(), root);
  first.set(root, Velocity{}, Aim{});
  World second;
  ASSERT_TRUE(succeeded(second.restore(first.snapshot())));
  for (World* world : {&first, &second}) {
    world->on_remove<Aim>([world](Entity, Aim&) { world->spawn(Health{1}); });
    world->on_remove<Velocity>([world](Entity, Velocity&) { world->spawn(Health{2}); });
    world->destroy(root);
    for (int i = 0; i < 3; ++i) world->spawn(Health{10 + i});
  }
  EXPECT_EQ(first.state_hash(), second.state_hash());
}

TEST(History, TaggingOneEntityEachFrameKeepsRunsLong) {
  World world;
  for (int frame = 0; frame < 4000; ++frame) {
    world.spawn(Health{}, Frozen{});
    world.query<Frozen>().remove_all<Frozen>();
  }
  int runs = 0;
  world.query<Health>().each_chunk([&](std::span<Health>) { ++runs; });
  EXPECT_LE(runs, 10);
}

TEST(History, AStartupSystemKeepsNoEventsAlive) {
  World world;
  Schedule schedule;
  schedule.add("once", [](EventReader<Damage>) {}).in("startup");
  schedule.run(world);
  world.send(Damage{});
  schedule.run(world);
  EXPECT_TRUE(world.reader<Damage>().empty());
}

TEST(History, ASecondSaveBringsItsOwnFieldsForAnUnknownType) {
  const auto save_with = [](const std::vector<RuntimeField>& fields) {
    World world;
    world.add(world.spawn(), *world.define(*RuntimeType::structure("Mod", fields)));
    return *world.save();
  };
  const Snapshot narrow = save_with({{"a", &type_of<int>()}});
  const Snapshot wide = save_with({{"a", &type_of<int>()}, {"b", &type_of<int>()}});
  World world;
  ASSERT_TRUE(succeeded(world.restore(narrow)));
  EXPECT_THAT(world.merge(wide).error().message, HasSubstr("with other fields"));
  Snapshot damaged = wide;
  damaged.attachments.at(0).bytes = {};
  EXPECT_FALSE(world.restore(damaged));
  EXPECT_TRUE(encode_snapshot(*world.save()) == encode_snapshot(narrow));
  ASSERT_TRUE(succeeded(world.restore(wide)));
  EXPECT_TRUE(encode_snapshot(*world.save()) == encode_snapshot(wide));
}

TEST(Reentry, WhatASystemMayDoIsTheSameOnAnyNumberOfThreads) {
  for (const unsigned threads : {1U, 2U}) {
    ThreadPool pool{threads};
    World world{{.executor = &pool, .on_misuse = throwing().on_misuse}};
    world.spawn_n(100, Health{});
    Schedule undeclared;
    undeclared.set_parallel(true);
    undeclared.add("freeze", [](Query<Health> all) { all.set_all(Frozen{}); });
    EXPECT_THAT(misuse_of([&] { undeclared.run(world); }),
                HasSubstr("must take vitrine::Commands"));
    EXPECT_THAT(
        misuse_of([&] { world.query<Health>().par_each([&](Health&) { (void)world.find("x"); }); }),
        HasSubstr("find cannot be called"));
    Schedule declared;
    declared.set_parallel(true);
    declared.add("freeze", [](Query<Health> all, Commands&) { all.set_all(Frozen{}); });
    declared.run(world);
    EXPECT_EQ(world.query<Frozen>().count(), 100);
  }
}

TEST(Reentry, ARestoreEndsALoopOverEvents) {
  World world;
  const Snapshot empty = world.snapshot();
  EventReader<Damage> reader = world.reader<Damage>();
  world.send(Damage{});
  world.send(Damage{});
  int seen = 0;
  for ([[maybe_unused]] const Damage& event : reader)
    seen += int{static_cast<bool>(world.restore(empty))};
  EXPECT_EQ(seen, 1);
}

TEST(Reentry, AnObserverMayDestroyTheEntityBetweenTwoComponentsOfOneCall) {
  World world;
  world.on_remove<Health>([&](Entity entity, Health&) { world.destroy(entity); });
  world.on_add<Frozen>([&](Entity entity, Frozen&) { world.destroy(entity); });
  world.remove<Health, Position>(world.spawn(Health{}, Position{}));
  world.set(world.spawn(), Frozen{}, Position{});
  EXPECT_EQ(world.size(), 0);
}

TEST(Reentry, ObserversThatOverwriteNeedNoStack) {
  World world;
  std::vector<Entity> chain(100'000);
  world.spawn_n(chain, Health{});
  world.on_set<Health>([&](Entity entity, Health& value) {
    if (entity != chain.back()) world.set(chain[entity.index() + 1], Health{value.hp + 1});
  });
  world.set(chain.front(), Health{1});
  EXPECT_EQ(world.get<Health>(chain.back()).hp, 100'000);
}

TEST(Reentry, InsideALoopCopiesAndStaleHandlesKeepTheirMeaning) {
  World world;
  const Entity original = world.spawn(Health{10});
  const Entity stale = world.spawn();
  world.destroy(stale);
  Entity copy;
  world.query<const Entity, const Health>().each([&](Entity, const Health&) {
    copy = world.clone(original);
    world.set(original, Health{0});
    EXPECT_EQ(copy.index(), stale.index());
    EXPECT_FALSE(world.destroy(stale));
  });
  EXPECT_EQ(world.get<Health>(copy).hp, 10);
}

TEST(Reentry, DestroyAllMayTakeBothEndsOfAForbiddingPair) {
  World world;
  const Entity target = world.spawn(Health{});
  world.relate<Guards>(world.spawn(Health{}), target);
  world.query<Health>().destroy_all();
  EXPECT_EQ(world.size(), 0);
}

struct CallsBack {
  static inline std::function<void()> call;
  ~CallsBack() {
    if (call) std::exchange(call, {})();
  }
};

TEST(Reentry, WhatAnInstancesDestructorAsksForWaitsForItsRemoval) {
  World world;
  const Entity owner = world.spawn();
  for (int i = 0; i < 3; ++i) world.append(owner, CallsBack{});
  CallsBack::call = [&] {
    world.destroy(owner);
    EXPECT_TRUE(world.alive(owner));
  };
  world.remove_instance<CallsBack>(owner, 0);
  EXPECT_FALSE(world.alive(owner));
}

TEST(Reentry, WhatADestructorSetsComesBeforeALaterSetInTheSameLoop) {
  World world;
  const Entity counter = world.spawn(Health{});
  const Entity doomed = world.spawn(CallsBack{});
  CallsBack::call = [&] { world.set(counter, Health{1}); };
  {
    const auto scope = world.defer();
    world.destroy(doomed);
    world.set(counter, Health{2});
  }
  EXPECT_EQ(world.get<Health>(counter).hp, 2);
}

TEST(ReentryDeathTest, LoopingFromADestructorOrReplacingTheWorldFromASystemIsReported) {
  World world;
  const Entity entity = world.spawn(CallsBack{}, Label{});
  const auto loop_from_destructor = [&] {
    CallsBack::call = [&] { world.query<Label>().each([](Label&) {}); };
    world.destroy(entity);
  };
  EXPECT_DEATH(loop_from_destructor(), "cannot loop over a query");
  Schedule schedule;
  schedule.add("restart", [](World& running) { running = World{}; });
  EXPECT_DEATH(schedule.run(world), "replaced by one of its own systems");
}

TEST(ReentryDeathTest, ALoopOrASystemOfAStaticWorldMayCallExit) {
  const auto quit_in_loop = [] {
    static World world;
    world.spawn(Label{});
    world.query<Label>().each([](Label&) { std::exit(7); });
  };
  EXPECT_EXIT(quit_in_loop(), testing::ExitedWithCode(7), "");
  const auto quit_in_system = [] {
    static Schedule schedule;
    static World world;
    schedule.add("quit", [](World&) { std::exit(7); });
    schedule.run(world);
  };
  EXPECT_EXIT(quit_in_system(), testing::ExitedWithCode(7), "");
}

}  // namespace
}  // namespace vitrine::test
