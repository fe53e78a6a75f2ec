// Ordinary code that must give the right result with no option set.
#include "game/ecs/components.hpp"

#include <vitrine/scope.hpp>

#include <cmath>
#include <optional>

namespace vitrine::test {
namespace {

struct Warnings : WorldListener {
  explicit Warnings(World& world) : world_(world) { world.set_listener(this); }
  ~Warnings() override { world_.set_listener(nullptr); }
  void frame_ended(World&) override {}
  void warned(World&, std::string_view message) override { heard.emplace_back(message); }

  std::vector<std::string> heard;
  World& world_;
};

TEST(Defaults, AChangeToAnEntityThatTheLastSystemDestroyedIsDropped) {
  World world{throwing()};
  const Entity orc = world.spawn(Health{});
  const Entity archer = world.spawn(Aim{orc});
  Schedule schedule;
  schedule.add("die",
               [](Entity entity, With<Health>, Commands commands) { commands.destroy(entity); });
  schedule.add("shoot", [](Entity entity, const Aim& aim, Commands commands) {
    commands.set(aim.at, Burning{}, Label{});
    commands.remove<Health>(aim.at);
    commands.append(aim.at, Damage{});
    commands.relate<Likes>(entity, aim.at);
    commands.unrelate<Likes>(aim.at);
    commands.set_parent(entity, aim.at);
    commands.clone(aim.at);
  });
  schedule.run(world);
  world.remove<Health, Burning>(orc);
  world.unrelate<Likes>(orc);
  world.remove_instance<Damage>(orc, 0);
  world.enable(orc);
  EXPECT_THAT(world.query<>().entities(), ElementsAre(archer));
  EXPECT_EQ(world.stats().pairs, 0);

  World plain;
  const Entity dead = plain.spawn();
  plain.destroy(dead);
  testing::internal::CaptureStderr();
  plain.set(dead, Health{});
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("#0 is not alive"));
}

TEST(Defaults, AnOverwriteIsReadableAtOnceThoughItWaitsForItsTurn) {
  World world;
  const Entity player = world.spawn(Score{}, Label{});
  world.spawn_n(3, Health{});
  world.on_remove<Health>([](Entity, Health&) {});
  world.query<Health>().each([&](Entity entity, Health&) {
    world.destroy(entity);
    world.set(player, Label{world.get<Label>(player).text + std::string(20, 'x')});
    world.get<Label>(player).text += 'y';
  });
  EXPECT_EQ(world.get<Label>(player).text.size(), 63);

  world.on_remove<Frozen>([&](Entity, Frozen&) {
    world.set(player, Score{world.get<Score>(player).points + 1});
    world.spawn();
  });
  world.spawn_n(3, Frozen{});
  world.query<Frozen>().destroy_all();
  EXPECT_EQ(world.get<Score>(player).points, 3);
}

TEST(Defaults, AnExceptionLosesNoQueuedChangeAndASecondOneEndsNothing) {
  SKIP_WITHOUT_EXCEPTIONS();
  World world;
  const Warnings warnings{world};
  world.spawn(Health{});
  world.on_add<Frozen>([](Entity, Frozen&) { throw_exception(std::logic_error{"observer"}); });
  const auto loop = [&](bool throws) {
    for ([[maybe_unused]] auto row : world.query<Health>()) {
      world.spawn(Frozen{});
      world.spawn(Position{});
      if (throws) throw_exception(std::runtime_error{"body"});
    }
  };
  EXPECT_THROW(loop(false), std::logic_error);
  EXPECT_THAT(warnings.heard, IsEmpty());
  EXPECT_THROW(loop(true), std::runtime_error);
  EXPECT_THAT(warnings.heard, ElementsAre(HasSubstr("dropped: observer")));
  EXPECT_EQ(world.query<Position>().count(), 2);
  EXPECT_TRUE(succeeded(world.validate()));
}

TEST(Defaults, SetParentInParEachSaysWhetherItClosesACycle) {
  for (const unsigned count : {1U, 4U}) {
    ThreadPool threads{count};
    World world{{.executor = &threads, .on_misuse = [](std::string_view) {}}};
    std::vector<Entity> ring(2000);
    world.spawn_n(ring, Health{});
    world.query<Health>().par_each([&](Entity entity, Health& held) {
      held.hp = world.set_parent(entity, ring[(entity.index() + 1) % ring.size()]) ? 1 : 0;
    });
    for (const Entity entity : ring) {
      ASSERT_EQ(world.get<Health>(entity).hp == 1, entity != ring.back());
      ASSERT_EQ(static_cast<bool>(world.parent(entity)), entity != ring.back());
    }
  }
}

TEST(Defaults, AReaderThatIsOffLosesTheOldestEventsPastTheBoundAndIsNamed) {
  struct Big {
    int number = 0;
    char rest[(64 << 10) - 4] = {};
  };
  World world;
  const Warnings warnings{world};
  std::vector<int> seen;
  int sent = 0;
  Schedule schedule;
  schedule.add("hud", [&](EventReader<Big> events) {
    for (const Big& event : events) seen.push_back(event.number);
  });
  const auto frames = [&](int count, int events) {
    for (; count != 0; --count) {
      for (int i = 0; i < events; ++i) world.send(Big{sent++});
      schedule.run(world);
    }
  };
  schedule.set_enabled("hud", false);
  frames(8, 128);
  EXPECT_THAT(warnings.heard, IsEmpty());
  frames(8, 128);
  EXPECT_THAT(warnings.heard, ElementsAre(AllOf(HasSubstr("\"hud\""), HasSubstr("Big"))));
  EXPECT_LT(world.stats().reserved_bytes, 90U << 20);
  schedule.set_enabled("hud", true);
  frames(1, 0);
  EXPECT_EQ(seen.size(), 1024);
  EXPECT_EQ(seen.back(), sent - 1);

  schedule.set_enabled("hud", false);
  frames(1, 1100);
  schedule.set_enabled("hud", true);
  frames(1, 0);
  EXPECT_EQ(seen.size(), 1024 + 1100) << "the events of one frame all stay";
}

TEST(Defaults, EventsThatHaveBeenReadGoEvenIfNoFrameEnds) {
  World world;
  EventReader<Damage> reader = world.reader<Damage>();
  int next = 0;
  for (int sent = 0; sent < 5'000'000;) {
    for (int i = 0; i < 1000; ++i) world.send(Damage{sent++});
    for (const Damage& event : reader) next += event.amount == next ? 1 : 0;
  }
  EXPECT_EQ(next, 5'000'000);
  EXPECT_LT(world.stats().reserved_bytes, 16U << 20);
}

TEST(Defaults, WatchingARelationAsIfItWereAComponentIsPointedOut) {
  World world;
  const Warnings warnings{world};
  world.on_add<Health>([](Entity, Health&) {});
  static_cast<void>(world.query<>().changed<ChildOf>());
  world.on_add<Likes>([](Entity, Likes&) {});
  world.relate<Likes>(world.spawn(), world.spawn());
  EXPECT_THAT(warnings.heard,
              ElementsAre(HasSubstr("ChildOf is a relation"), HasSubstr("Likes is a relation")));
}

TEST(Defaults, EachPhaseHasItsOwnBlendAndClock) {
  World world;
  Schedule schedule;
  schedule.add_phase("fixed_update", {.step = 1});
  schedule.add_phase("ai", {.after = "pre_update", .step = 4});
  Time step, thought, frame, late, late_step;
  schedule.add("step", [&](Time time) { step = time; }).in("fixed_update");
  schedule.add("think", [&](Time time) { thought = time; }).in("ai");
  schedule.add("draw", [&](Time time) { frame = time; });
  schedule.run(world, 5.5);
  EXPECT_EQ(std::tuple(step.blend, thought.blend, frame.blend), std::tuple(0.5F, 0.375F, 0.5F));
  EXPECT_EQ(std::tuple(step.elapsed, thought.elapsed, frame.elapsed), std::tuple(5, 4, 5.5));
  EXPECT_EQ(schedule.blend("ai"), 0.375F);

  schedule.add_phase("slow", {.step = 2});
  schedule.add("late", [&](Time time) { late = time; }).in("post_update");
  schedule.add("late step", [&](Time time) { late_step = time; }).in("slow");
  schedule.run(world, 0.75);
  EXPECT_EQ(std::tuple(late.elapsed, late.blend, late_step.elapsed), std::tuple(6.25, 0.25F, 6));
}

TEST(Defaults, AVariantOverridesEachChildOnce) {
  World world;
  const auto child = [&](Entity parent, Entity made) { return world.set_parent(made, parent); };
  const Entity turret = world.prefab(EntityName{"turret"}, Damage{1}, Health{1});
  child(turret, world.prefab(Frozen{}));
  const Entity tank = world.prefab();
  child(tank, world.variant(turret, Health{2}));
  child(tank, world.prefab(EntityName{"wheel"}, Damage{2}));
  child(tank, world.prefab(EntityName{"wheel"}, Damage{3}));
  const Entity heavy = world.variant(tank);
  for (const int amount : {20, 30, 40})
    child(heavy, world.prefab(EntityName{"wheel"}, Damage{amount}));
  child(heavy, world.variant(turret, Damage{10}));

  const std::vector<Entity> parts = world.children(world.instantiate(heavy)).to_vector();
  std::vector<int> amounts;
  for (const Entity part : parts) amounts.push_back(world.get<Damage>(part).amount);
  EXPECT_THAT(amounts, ElementsAre(10, 20, 30, 40));
  EXPECT_EQ(world.get<Health>(parts[0]).hp, 2);
  EXPECT_EQ(world.children(parts[0]).size(), 1);
}

struct OwnedBy {
  static constexpr ComponentOptions vitrine_options{.on_target_death =
                                                        OnTargetDeath::destroy_source};
};

TEST(Defaults, ChildrenGoBeforeTheirParentsWhateverElseTiesThem) {
  for (unsigned ties = 0; ties < 1U << 8; ++ties) {
    World world;
    std::vector<Entity> line(4);
    world.spawn_n(line, Frozen{});
    for (std::size_t at = 1; at < line.size(); ++at) world.set_parent(line[at], line[at - 1]);
    world.relate<OwnedBy>(line[ties & 3], line[ties >> 2 & 3]);
    world.relate<OwnedBy>(line[ties >> 4 & 3], line[ties >> 6]);
    std::vector<Entity> order;
    world.on_remove<Frozen>([&](Entity entity, Frozen&) { order.insert(order.begin(), entity); });
    world.destroy(line[0]);
    ASSERT_EQ(order, line) << ties;
  }
}

TEST(Defaults, AKeyWithANanIsSortedLast) {
  World world;
  for (const float x : {3.0F, NAN, 1.0F, NAN, 2.0F}) world.spawn(Position{x, 0});
  const auto sorted_by = [&](auto key) {
    std::string order;
    world.query<const Position>().each_sorted(key, [&](const Position& p) {
      order += std::isnan(p.x) ? "-" : std::to_string(static_cast<int>(p.x));
    });
    return order;
  };
  EXPECT_EQ(sorted_by([](const Position& p) { return p.x; }), "123--");
  EXPECT_EQ(sorted_by([](const Position& p) { return std::pair{p.y, -p.x}; }), "321--");
}

TEST(Defaults, InlineReadersBesideASlowOneRepeatNothing) {
  World world;
  world.spawn_n(3, Health{});
  const EventReader<Damage> slow = world.reader<Damage>();
  for (int frame = 0; frame < 10; ++frame) {
    world.send(Damage{1});
    EXPECT_EQ(world.reader<Damage>().size(), frame == 0 ? slow.size() : 1);
    world.query<Health>().each([&](Health& health) {
      for (const Damage& hit : world.reader<Damage>()) health.hp += hit.amount;
    });
    world.end_frame();
  }
  world.query<Health>().each([](const Health& health) { EXPECT_EQ(health.hp, 10); });
}

TEST(Defaults, AnInlineReaderThatStaysAwayKeepsNoEventsAndIsTold) {
  World world;
  const Warnings warnings{world};
  const auto unread = [&] { return world.reader<Damage>().size(); };
  const auto stay_away = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      world.send(Damage{});
      world.end_frame();
    }
  };
  EXPECT_EQ(unread(), 0);
  stay_away(600);
  EXPECT_EQ(unread(), 600);
  stay_away(601);
  EXPECT_TRUE(world.snapshot().pools.empty());
  EXPECT_TRUE(warnings.heard.empty());
  EXPECT_EQ(unread(), 0);
  world.end_frame();
  EXPECT_THAT(warnings.heard, ElementsAre(testing::HasSubstr("has missed events of Damage")));
}

TEST(Defaults, WhatIsPutUnderAPrefabIsAPartOfIt) {
  World world;
  const Entity tank = world.prefab();
  const Entity gun = world.spawn(Health{5});
  world.set_parent(world.spawn(Health{5}), gun);
  world.set_parent(gun, tank);
  world.relate<ChildOf>(world.spawn(Health{5}), gun);
  world.spawn(Frozen{});
  world.query<Frozen>().each([&](Frozen&) { world.set_parent(world.spawn(Health{5}), tank, 0); });
  EXPECT_EQ(world.query<Health>().count(), 0);
  world.instantiate(world.variant(tank));
  EXPECT_EQ(world.query<Health>().count(), 4);
  EXPECT_TRUE(succeeded(world.validate()));
}

TEST(Defaults, AFilterThatIsRemadeEveryFewFramesIsToldOnce) {
  for (const int period : {1, 3, 700}) {
    World world;
    const Warnings warnings{world};
    world.spawn(Health{});
    std::optional<Query<>> hurt;
    for (int frame = 0; frame < 5 * period; ++frame) {
      if (frame % period == 0) hurt = world.query<>().changed<Health>();
      hurt->each([] {});
      world.end_frame();
    }
    EXPECT_EQ(warnings.heard.size(), period == 3 ? 1 : 0) << period;
    EXPECT_THAT(warnings.heard, testing::Each(testing::HasSubstr("changes of Health is kept")));
  }
}

TEST(Defaults, AnInlineFilterThatHasBeenForgottenIsTold) {
  World world;
  const Warnings warnings{world};
  for (int visit = 0; visit < 2; ++visit) {
    world.query<>().changed<Health>().each([] {});
    for (int frame = 0; frame < (visit == 0 ? 216'000 : 1); ++frame) world.end_frame();
  }
  EXPECT_THAT(warnings.heard, ElementsAre(testing::HasSubstr("has started afresh")));
}

TEST(Defaults, ALateWriteThroughAKeptReferenceIsFoundWithinTheStatedRuns) {
  for (const std::size_t written : {0, 700, 1279}) {
    World world;
    std::vector<Entity> entities(1280);
    world.spawn_n(std::span{entities}, Health{});
    auto hurt = world.query<>().changed<Health>();
    std::vector<Health*> kept;
    for (const Entity entity : entities) kept.push_back(&world.get<Health>(entity));
    for (int run = 0; run < 20; ++run) hurt.each([] {});
    kept[written]->hp = 1;
    int seen = 0;
    for (int run = 0; run < 1280 / 128; ++run) hurt.each([&] { ++seen; });
    EXPECT_EQ(seen, 1) << written;
  }
}

TEST(Defaults, ARedefinitionSaysWhatItHasLost) {
  World world;
  const Warnings warnings{world};
  const auto stats = [](const TypeInfo& speed) {
    return *RuntimeType::structure("Stats", {{"speed", &speed}});
  };
  const ComponentId component = *world.define(stats(type_of<int>()));
  const ComponentId event = *world.define(stats(type_of<int>()), {}, Role::event);
  const ComponentId relation = *world.define(stats(type_of<int>()), {}, Role::relation);
  const Entity source = world.spawn();
  for (int speed : {1, 1000, 2000}) {
    world.set_raw(world.spawn(), component, &speed);
    world.send_raw(event, &speed);
    world.relate(source, relation, world.spawn(), &speed);
  }
  ASSERT_TRUE(world.redefine(stats(type_of<std::int64_t>())));
  EXPECT_TRUE(warnings.heard.empty());
  ASSERT_TRUE(world.redefine(stats(type_of<std::uint8_t>())));
  ASSERT_TRUE(world.redefine(stats(type_of<std::string>())));
  ASSERT_TRUE(world.redefine(stats(type_of<double>()), {}, Role::event));
  ASSERT_TRUE(world.redefine(stats(type_of<int>()), {.exclusive = true}, Role::relation));
  using testing::HasSubstr;
  EXPECT_THAT(warnings.heard, ElementsAre(HasSubstr("in 2 of its values (Stats.speed"),
                                          HasSubstr("in 3 of its values"),
                                          "redefining Stats dropped 3 of its events",
                                          "redefining Stats dropped 2 of its pairs"));
}

TEST(Defaults, ASaveThatMergesTablesSaysSoOnce) {
  World world;
  const Warnings warnings{world};
  const auto unsaved = [&](const char* name, bool blank) {
    return *world.define(*RuntimeType::structure(name, {{"strength", &type_of<int>()}}),
                         {.saved = false, .blank_on_load = blank});
  };
  world.add(world.spawn(Health{}), unsaved("Highlight", false));
  world.add(world.spawn(Label{}), unsaved("Outline", true));
  world.spawn(Label{});
  ASSERT_TRUE(world.save());
  EXPECT_TRUE(warnings.heard.empty());
  world.spawn(Health{});
  ASSERT_TRUE(world.save());
  ASSERT_TRUE(world.save());
  EXPECT_THAT(warnings.heard, ElementsAre(testing::HasSubstr("Highlight is not saved")));
}

TEST(Defaults, AMisuseNamesTheOpenScope) {
  World world{throwing()};
  const auto misuse = [&] { return misuse_of([&] { (void)world.get<Health>(world.spawn()); }); };
  {
    const Scope outer{world, "update"};
    {
      const Scope inner{world, std::string{"healing of the wounded"}};
      EXPECT_THAT(misuse(), testing::EndsWith("(in the scope \"healing of the wounded\")"));
    }
    EXPECT_THAT(misuse(), testing::EndsWith("(in the scope \"update\")"));
  }
  EXPECT_THAT(misuse(), testing::Not(testing::HasSubstr("scope")));
}

struct Fragile {
  explicit Fragile(int start) : value(start) {}
  Fragile(const Fragile& other) : value(other.value) {
    if (value < 0) throw_exception(std::runtime_error{"copy"});
  }
  Fragile(Fragile&&) noexcept = default;
  int value;
};

TEST(Defaults, ASetWhoseCopyThrowsKeepsTheOldValue) {
  SKIP_WITHOUT_EXCEPTIONS();
  World world;
  const Entity entity = world.spawn(Fragile{1});
  const Fragile bad{-1};
  EXPECT_THROW(world.set(entity, bad), std::runtime_error);
  EXPECT_THROW(world.query<Fragile>().set_all(Fragile{-1}), std::runtime_error);
  EXPECT_THROW(world.query<Fragile>().each([&](Fragile&) { world.set(entity, bad); }),
               std::runtime_error);
  ASSERT_TRUE(world.has<Fragile>(entity));
  EXPECT_EQ(world.get<Fragile>(entity).value, 1);
}

TEST(Defaults, EachEntityOfASystemSeesEachEventOnce) {
  World world;
  world.spawn_n(3, Health{100});
  const Entity last = world.spawn(Health{100}, Frozen{});
  Schedule schedule;
  schedule.add("blast", [](Health& health, const Frozen* frozen, EventReader<Damage> blasts) {
    if (frozen != nullptr) return;
    for (const Damage& blast : blasts) health.hp -= blast.amount;
    health.hp -= static_cast<int>(blasts.size());
  });
  for (const int amount : {10, 5}) {
    world.send(Damage{amount});
    world.send(Damage{1});
    schedule.run(world);
    schedule.run(world);
  }
  world.query<Entity, const Health>().each([&](Entity entity, const Health& health) {
    EXPECT_EQ(health.hp, entity == last ? 100 : 83);
  });
}

TEST(Defaults, AnInlineReaderGoesOnAfterANewEventUnlessItIsInALoop) {
  World world;
  int total = 0;
  const auto read = [&] {
    for (const Damage& hit : world.reader<Damage>()) total += hit.amount;
  };
  for (int card = 0; card < 3; ++card) {
    world.send(Damage{1});
    read();
  }
  EXPECT_EQ(total, 3);

  world.end_frame();
  total = 0;
  world.spawn_n(2, Health{});
  world.send(Damage{10});
  world.query<Health>().each([&](Health&) {
    read();
    world.send(Damage{0});
  });
  EXPECT_EQ(total, 20);
}

TEST(Defaults, AnInlineReaderInAFixedPhaseGetsTheEventsOfStartup) {
  for (const double delta : {1.0 / 60, 1.0 / 144}) {
    World world;
    Schedule schedule;
    int total = 0;
    const auto read = [&] {
      for (const Damage& hit : world.reader<Damage>()) total += hit.amount;
    };
    schedule.add("start", [&] { world.send(Damage{1}); }).in("startup");
    schedule.add("read", read).in("fixed_update");
    for (int frame = 0; frame < 10; ++frame) schedule.run(world, delta);
    EXPECT_EQ(total, 1) << delta;
    EXPECT_TRUE(world.reader<Damage>().empty());
  }
}

TEST(Defaults, ALoadFindsAScheduleThatHasYetToGetTheLevelsSystems) {
  const auto add_base = [](Schedule& schedule) {
    schedule.add("start", [](World& world) { world.spawn(Position{}); }).in("startup");
    schedule.add("clock", [](Position& position, Time time) {
      position.x = static_cast<float>(time.elapsed);
    });
  };
  World world;
  Schedule schedule;
  add_base(schedule);
  for (const char* name : {"a", "b", "c", "d", "e"}) schedule.add(name, [] {});
  schedule.run(world, 10);

  World later;
  Schedule base;
  add_base(base);
  ASSERT_TRUE(later.restore(*world.save()));
  base.run(later, 1);
  ASSERT_EQ(later.query<Position>().count(), 1U);
  later.query<Position>().each([](const Position& position) { EXPECT_EQ(position.x, 11); });
}

TEST(Defaults, ARestoreRemovesChildrenFirstAndAddsParentsFirst) {
  World world;
  const Snapshot empty = world.snapshot();
  const Entity middle = world.spawn(Health{2});
  world.set_parent(middle, world.spawn(Health{1}));
  world.set_parent(world.spawn(Health{3}), middle);
  const Snapshot full = world.snapshot();
  std::vector<int> heard;
  world.on_remove<Health>([&](Entity, const Health& health) { heard.push_back(-health.hp); });
  world.on_add<Health>([&](Entity, const Health& health) { heard.push_back(health.hp); });
  ASSERT_TRUE(world.restore(empty));
  ASSERT_TRUE(world.restore(full));
  EXPECT_EQ(heard, (std::vector{-3, -2, -1, 1, 2, 3}));
}

}  // namespace
}  // namespace vitrine::test
