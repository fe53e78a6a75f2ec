#include "console/hub/world_harness.hpp"

namespace game {

struct Note {
  static constexpr vitrine::ComponentOptions vitrine_options{.storage = vitrine::Storage::sparse};
  std::string text;
};

}  // namespace game

namespace vitrine::test {
namespace {

using hub::EventKind;
using hub::WatchState;
using wire::RunCommand;

struct Live : WorldLinkTest {
  void start_ticking() {
    start([&](World& world) {
      ticking = world.spawn(game::Clock{});
      resting = world.spawn(game::Health{7});
      world.spawn_n(1000, game::Health{});
      world.set_resource(game::Gravity{});
    });
  }
  bool watch_becomes(std::size_t index, WatchState state) {
    return eventually([&] { return link->watches().at(index).state == state; });
  }
  std::pair<std::int64_t, std::int64_t> ticks() {
    const Snapshot snapshot = capture_of(*link).snapshot;
    return {number_in(snapshot, ticking, "Clock.first"),
            number_in(snapshot, ticking, "Clock.second")};
  }
  bool stands_at(std::uint64_t frame, std::string_view next_system) {
    return eventually([&] {
      const wire::RunState state = link->run_state();
      return state.paused && state.frame == frame && state.next_system == next_system;
    });
  }
  std::uint64_t pause() {
    link->run(RunCommand::pause);
    EXPECT_TRUE(eventually([&] { return link->run_state().paused; }));
    return link->run_state().frame;
  }

  Entity ticking;
  Entity resting;
};

TEST_F(Live, OnlyTheFollowedRowsComeAndKeepComing) {
  start_ticking();
  link->follow_rows({resting, ticking, Entity{5000, 3}, Entity{}});
  ASSERT_TRUE(eventually([&] { return link->rows() != nullptr; }));
  const Snapshot first = link->rows()->snapshot;
  EXPECT_EQ(first.entity_count(), 2U);
  EXPECT_EQ(first.pools.size(), 1U);
  EXPECT_TRUE(eventually([&] {
    return console.messages(EventKind::rows).size() > 3 &&
           number_in(link->rows()->snapshot, ticking, "Clock.first") >
               number_in(first, ticking, "Clock.first");
  }));
}

TEST_F(Live, TheGameSaysWhichEntitiesMatchWheneverTheyAreOthers) {
  start_ticking();
  const auto matches_become = [&](const std::vector<Entity>& entities, bool complete = true) {
    return eventually([&] {
      const auto matches = link->matches();
      return matches && matches->complete == complete && matches->entities == entities;
    });
  };
  link->follow_matches({{{wire::Operation::equal, {{"game::Health"}, "hp"}, 7.0}}});
  ASSERT_TRUE(matches_become({resting}));
  link->follow_statistics(true);
  ASSERT_TRUE(eventually([&] { return link->statistics().size() > 3; }));
  EXPECT_EQ(console.messages(EventKind::matches).size(), 1U);

  const Entity later = in_game([&](World& world) {
    world.get<game::Health>(resting).hp = 8;
    return world.spawn(game::Health{7});
  });
  EXPECT_TRUE(matches_become({later}));
  in_game([](World& world) { world.spawn_n(wire::max_listed_matches, game::Health{7}); });
  EXPECT_TRUE(matches_become({}, false));
  link->follow_matches(std::nullopt);
  EXPECT_EQ(link->matches(), nullptr);
}

TEST_F(Live, RowsThatDoNotChangeAreSentOnce) {
  start_ticking();
  link->follow_rows({resting});
  link->follow_statistics(true);
  ASSERT_TRUE(eventually([&] { return link->statistics().size() > 3; }));
  EXPECT_EQ(console.messages(EventKind::rows).size(), 1U);
}

TEST_F(Live, RowsAsDeltasFollowAChangingList) {
  console.hub.reset();
  const Console far_away({.compression = hub::Compression::always});
  running.emplace(ProbeOptions{.address = far_away.address()}, [](World& world) {
    world.spawn_n(100, [](std::size_t i) { return game::Health{static_cast<int>(i)}; });
  });
  link = far_away.game();
  for (std::uint32_t i = 0; i < 100; ++i) {
    if (i % 7 == 0) link->stop_following_rows();
    link->follow_rows({Entity{i, 0}});
    if (i % 10 != 0) continue;
    ASSERT_TRUE(eventually([&] { return link->rows() && link->rows()->entities[0].index() == i; }));
    EXPECT_EQ(number_in(link->rows()->snapshot, Entity{i, 0}, "Health.hp"), i);
  }
}

TEST_F(Live, AWatchKeepsItsFirstValueThroughChangeAndDeath) {
  start_ticking();
  ASSERT_TRUE(link->watch({&resting, 1}));
  ASSERT_TRUE(watch_becomes(0, WatchState::unchanged));
  in_game([&](World& world) { world.get<game::Health>(resting).hp = 8; });
  ASSERT_TRUE(watch_becomes(0, WatchState::changed));
  in_game([&](World& world) { world.destroy(resting); });
  ASSERT_TRUE(watch_becomes(0, WatchState::destroyed));
  EXPECT_EQ(number_in(*link->watches()[0].added, resting, "Health.hp"), 7);
  EXPECT_EQ(number_in(*link->watches()[0].now, resting, "Health.hp"), 8);
  link->unwatch({&resting, 1});
  EXPECT_TRUE(link->watches().empty());
}

TEST_F(Live, WatchesPassToTheNextRunOfTheGame) {
  start_ticking();
  ASSERT_TRUE(link->watch({&resting, 1}));
  ASSERT_TRUE(watch_becomes(0, WatchState::unchanged));
  running.reset();
  ASSERT_TRUE(eventually([&] { return !link->online(); }));
  start([](World& world) { world.spawn_n(2, game::Health{9}); });
  ASSERT_TRUE(watch_becomes(0, WatchState::changed));
  EXPECT_EQ(number_in(*link->watches()[0].added, resting, "Health.hp"), 7);
}

TEST_F(Live, TooManyWatchesAreRefusedWhole) {
  start_ticking();
  std::vector<Entity> many;
  for (std::uint32_t i = 0; i <= hub::max_followed_entities; ++i) many.emplace_back(i, 0);
  EXPECT_THAT(link->watch(many).error().message, testing::HasSubstr("at most 4096"));
  EXPECT_TRUE(link->watches().empty());
}

TEST_F(Live, StatisticsCountTheHeapOfTablesAndSparseSets) {
  const std::string text(1000, 'x');
  start([&](World& world) {
    world.spawn_n(20'000, text);
    world.spawn_n(5'000, game::Note{text}, game::Health{});
  });
  ASSERT_TRUE(eventually([&] { return !link->statistics().empty(); }));
  const wire::Statistics statistics = link->statistics().back().statistics;
  EXPECT_EQ(statistics.entities, 25'000U);
  EXPECT_EQ(statistics.components, 30'000U);
  EXPECT_NEAR(static_cast<double>(statistics.heap_bytes), 25'000 * 1001, 1000);
  EXPECT_GT(statistics.bytes, statistics.heap_bytes + 25'000 * sizeof text);
}

TEST_F(Live, SystemsComeWithTheirAccessMatchesAndTimes) {
  start_ticking();
  link->follow_systems(true);
  ASSERT_TRUE(
      eventually([&] { return link->systems() && link->systems()->systems.at(1).duration_ns; }));
  const SystemInfo system = link->systems()->systems.at(1);
  EXPECT_EQ(system.name, "second");
  EXPECT_EQ(system.matches, 1U);
  EXPECT_THAT(system.writes, testing::ElementsAre("game::Clock"));
  EXPECT_FALSE(system.spans.empty());
}

TEST_F(Live, APausedGameStepsByFrameAndBySystemAndCanBeEdited) {
  start_ticking();
  const std::uint64_t frame = pause();
  const std::int64_t n = ticks().first;
  link->run(RunCommand::step_frame);
  link->run(RunCommand::step_frame);
  ASSERT_TRUE(stands_at(frame + 2, ""));
  EXPECT_EQ(ticks(), std::pair(n + 2, n + 2));

  link->run(RunCommand::step_system);
  ASSERT_TRUE(stands_at(frame + 2, "second"));
  EXPECT_EQ(ticks(), std::pair(n + 3, n + 2));
  EXPECT_TRUE(edit(wire::SetField{{ticking}, {"game::Clock"}, "second", {-10.0}}).applied);
  const wire::EditResult spawned = edit(wire::Spawn{{{"game::Health"}}});
  EXPECT_EQ(number_in(capture_of(*link).snapshot, spawned.created.at(0), "Health.hp"), 100);
  link->run(RunCommand::step_system);
  ASSERT_TRUE(stands_at(frame + 3, ""));
  EXPECT_EQ(ticks().second, -9);

  link->run(RunCommand::resume);
  EXPECT_TRUE(eventually([&] { return !link->run_state().paused; }));
  EXPECT_TRUE(running->thread->keeps_running());
}

TEST_F(Live, ASystemSwitchedOffRestsUntilSwitchedOn) {
  start_ticking();
  const std::uint64_t frame = pause();
  const std::int64_t n = ticks().first;
  link->switch_system("first", false);
  link->run(RunCommand::step_frame);
  ASSERT_TRUE(stands_at(frame + 1, ""));
  EXPECT_EQ(link->run_state().systems_off, std::vector<std::string>{"first"});
  EXPECT_EQ(ticks(), std::pair(n, n + 1));
  link->switch_system("first", true);
  link->run(RunCommand::step_frame);
  ASSERT_TRUE(stands_at(frame + 2, ""));
  EXPECT_EQ(ticks(), std::pair(n + 1, n + 2));
}

TEST_F(Live, WhenTheConsoleDiesTheGameResumesWithAllItsSystems) {
  start_ticking();
  const std::uint64_t frame = pause();
  link->run(RunCommand::step_system);
  ASSERT_TRUE(stands_at(frame, "second"));
  link->switch_system("first", false);
  const std::int64_t n = ticks().first;
  console.hub.reset();
  ASSERT_TRUE(running->thread->keeps_running());
  EXPECT_GT(in_game([&](World& world) { return world.get<game::Clock>(ticking).first; }), n);
}

TEST_F(Live, TheLogHasLinesFromBeforeAndAfterConnecting) {
  log(LogLevel::warning, "before %n <b>");
  start_ticking();
  ASSERT_TRUE(eventually([&] { return link->log().next > 0; }));
  const hub::LogLines before = link->log();
  EXPECT_EQ(before.lines.back().text, "before %n <b>");
  EXPECT_EQ(before.lines.back().level, LogLevel::warning);
  log("after");
  ASSERT_TRUE(eventually([&] { return link->log().next > before.next; }));
  ASSERT_EQ(link->log(before.next).lines.size(), 1U);
  EXPECT_EQ(link->log(before.next).lines[0].text, "after");
}

TEST_F(Live, AProbeFollowsItsWorldsMoveAndSurvivesItsEnd) {
  auto world = std::make_unique<World>();
  world->spawn(game::Health{});
  const Probe probe(*world, {.address = console.address()});
  link = console.game();
  world = std::make_unique<World>(std::move(*world));
  {
    const GameThread frames([&] { world->end_frame(); });
    EXPECT_EQ(capture_of(*link).snapshot.entity_count(), 1U);
  }
  world.reset();
  EXPECT_FALSE(probe.connected());
  EXPECT_EQ(console.await(EventKind::disconnected), "the game closed this World");
}

}  // namespace
}  // namespace vitrine::test
