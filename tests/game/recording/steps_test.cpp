#include "game/recording/recorded.hpp"
#include "support/exceptions.hpp"

#include <filesystem>

#if defined(__linux__)
#include <sched.h>
#endif

#include <cstring>

namespace vitrine::test {
namespace {

using testing::ElementsAre;

struct Steps : testing::Test {
  RecordingPointer run_frames(int count) {
    for (int frame = 0; frame < count; ++frame) schedule.run(world, 0.01);
    return saved_recording(probe, folder);
  }

  TempFolder folder;
  World world;
  Entity orc = world.spawn(past::Position{}, past::Health{});
  Schedule schedule;
  Probe probe{world, recording_only()};
};

TEST_F(Steps, NameTheSystemThatReallyChangedAValue) {
  schedule.add("could", [](past::Health& health) { health.hp = std::min(health.hp, 100); });
  schedule.add("does", [](past::Health& health) { health.hp -= 30; });
  schedule.add("undoes", [](past::Health& health) { health.hp += 30; });
  const RecordingPointer recorded = run_frames(2);

  EXPECT_THAT(authors_of(*recorded, 1), ElementsAre("does", "undoes"));
  ASSERT_EQ(recorded->detail(1)->steps.size(), 3U);
  recording::Player player(recorded);
  EXPECT_EQ(component_in<past::Health>(*player.after_step(1, 1), orc).hp, 70);
  EXPECT_EQ(component_in<past::Health>(*player.after_step(1, 0), orc).hp, 100);
  EXPECT_EQ(component_in<past::Health>(*player.frame(1), orc).hp, 100);
  EXPECT_FALSE(player.after_step(1, 3));
  EXPECT_FALSE(player.frame(2));
}

TEST_F(Steps, CommandsBelongToTheSystemThatGaveThem) {
  schedule.add("late", [](Commands commands) { commands.spawn(past::Frozen{}); }).late_commands();
  schedule.add("idle", [](Commands) {}).late_commands();
  schedule.add("bystander", [](past::Position&) {});
  schedule
      .add("reap",
           [](Entity entity, const past::Health&, Commands commands) { commands.destroy(entity); })
      .in("post_update");
  const RecordingPointer recorded = run_frames(1);

  recording::Player player(recorded);
  std::size_t entities = player.before_frame(0)->entity_count();
  std::vector<std::string> authors;
  const recording::FrameDetail detail = *recorded->detail(0);
  for (std::size_t step = 0; step < detail.steps.size(); ++step) {
    const std::size_t now = player.after_step(0, step)->entity_count();
    if (std::exchange(entities, now) != now) authors.push_back(detail.steps[step].name);
  }
  EXPECT_THAT(authors, ElementsAre("late", "reap"));
}

TEST_F(Steps, TheInnermostScopeIsTheAuthor) {
  world.get<past::Health>(orc).hp = 1;
  {
    const Scope outer{world, "outer"};
    world.get<past::Health>(orc).hp = 2;
    {
      const Scope inner{world, "inner"};
      world.query<past::Health>().each([&](past::Health& health) {
        const Scope ignored{world, "in a loop"};
        health.hp = 3;
      });
    }
    const Scope quiet{world, "quiet"};
  }
  world.get<past::Health>(orc).hp = 4;
  world.end_frame();
  EXPECT_THAT(authors_of(*saved_recording(probe, folder), 0),
              ElementsAre("(outside any system)", "outer", "inner", "(outside any system)"));
}

TEST_F(Steps, ASystemThatThrowsIsNotBlamedForWhatFollows) {
  SKIP_WITHOUT_EXCEPTIONS();
  schedule.add("throws", [](past::Health&) { vitrine::test::throw_exception(1); });
  EXPECT_ANY_THROW(schedule.run(world, 0.01));
  world.get<past::Position>(orc).x = 5;
  world.end_frame();
  const RecordingPointer recorded = saved_recording(probe, folder);
  EXPECT_THAT(authors_of(*recorded, 0), testing::Not(testing::Contains("throws")));
  EXPECT_EQ(component_in<past::Position>(*recording::Player(recorded).frame(0), orc).x, 5);
}

TEST_F(Steps, NorForWhatItsHandlerWritesBeforeTheNextRun) {
  SKIP_WITHOUT_EXCEPTIONS();
  schedule.add("first", [](past::Health&) {});
  schedule.add("throws", [](past::Health&) { vitrine::test::throw_exception(1); });
  EXPECT_ANY_THROW(schedule.run(world, 0.01));
  world.get<past::Position>(orc).x = 5;
  schedule.set_enabled("throws", false);
  schedule.run(world, 0.01);
  EXPECT_THAT(authors_of(*saved_recording(probe, folder), 0),
              testing::Not(testing::Contains("throws")));
}

TEST_F(Steps, DescribeTheSystems) {
  world.spawn(past::Position{}, past::Frozen{});
  world.spawn(past::Position{});
  schedule.add("second", [](World&) {}).after("first");
  schedule.add("first", [](past::Position&, const past::Health*, Without<past::Frozen>) {});
  const RecordingPointer recorded = run_frames(2);

  const recording::FrameDetail detail = *recorded->detail(1);
  EXPECT_EQ(detail.systems, recorded->detail(0)->systems);
  const recording::SystemList expected{
      {.name = "first",
       .phase = "update",
       .has_query = true,
       .reads = {"past::Health"},
       .writes = {"past::Position"},
       .required = {"past::Position"},
       .excluded = {"past::Frozen"}},
      {.name = "second", .phase = "update", .exclusive = true, .after = {"first"}}};
  EXPECT_EQ(*detail.systems, expected);
  EXPECT_EQ(detail.matches[0].entities, 2U);
  EXPECT_THAT(detail.matches[0].tables, ElementsAre(0, 2));
  EXPECT_GT(recorded->frames()[1].duration_ns, 0U);
}

TEST_F(Steps, FrameNumbersMayGoBack) {
  const Snapshot start = world.snapshot();
  run_frames(3);
  ASSERT_TRUE(world.restore(start));
  const RecordingPointer recorded = run_frames(2);
  EXPECT_EQ(recorded->frames().size(), 5U);
  EXPECT_EQ(recorded->find_number(1), 3U);
  EXPECT_EQ(recorded->find_number(3), 2U);
  EXPECT_EQ(recorded->find_serial(5), 4U);
  EXPECT_THAT(recorded->notes(), testing::IsEmpty());
}

TEST_F(Steps, EachRecordedFrameReplaysWithItsClocksAndFilters) {
  world.spawn_n(3, past::Position{}, past::Health{});
  schedule.set_parallel(true);
  schedule.add("react", [](past::Position& p, Changed<past::Health>, Time time) {
    p.x += static_cast<float>(time.elapsed);
  });
  schedule.add("hurt", [](Entity entity, past::Health& health, Time time) {
    health.hp -= entity.index() == time.frame % 5 ? 1 : 0;
  });
  const RecordingPointer recorded = run_frames(12);
  const std::uint64_t hash = world.state_hash();
  for (std::size_t frame = 0; frame < 11; ++frame) {
    ASSERT_TRUE(world.restore(*recording::Player(recorded).frame(frame)));
    run_frames(static_cast<int>(11 - frame));
    EXPECT_EQ(world.state_hash(), hash) << frame;
  }
}

TEST_F(Steps, UnchangedColumnsCostNoBytesAndKeepTheirAddress) {
  world.spawn_n(5000, past::Position{}, past::Health{});
  schedule.add("could", [](past::Position&, past::Health&) {});
  schedule.add("one",
               [](Entity entity, past::Health& health) { health.hp -= entity.index() == 9; });
  run_frames(3);
  const auto size_before = std::filesystem::file_size(folder.file("game.vrec"));
  const RecordingPointer recorded = run_frames(50);
  EXPECT_LT(std::filesystem::file_size(folder.file("game.vrec")) - size_before, 50U * 150);

  recording::Player player(recorded);
  const Snapshot first = *player.frame(10);
  const Snapshot second = *player.frame(11);
  const auto address = [](const Snapshot& snapshot, std::size_t column) {
    return snapshot.tables[0].blocks[0].columns[column].records.data();
  };
  EXPECT_NE(address(first, 0), address(second, 0));
  EXPECT_EQ(address(first, 1), address(second, 1));
}

TEST(Recorder, KeepsWithinItsMemory) {
  World world;
  world.spawn_n(500, past::Position{});
  ProbeOptions options = recording_only(false);
  options.recorder.memory = 100'000;
  Probe probe{world, options};
  for (int frame = 0; frame < 200; ++frame) {
    world.query<past::Position>().each([](past::Position& at) { at.x += 1; });
    world.end_frame();
  }
  const TempFolder folder;
  const RecordingPointer recorded = saved_recording(probe, folder);
  EXPECT_LE(std::filesystem::file_size(folder.file("game.vrec")), 100'000U);
  EXPECT_GT(recorded->frames().size(), 10U);
  EXPECT_EQ(recorded->frames().back().number, 200U);
  EXPECT_THAT(authors_of(*recorded, 0), ElementsAre("(unknown)"));
}

// Scattered changes take far longer to encode than to make, so this game outruns the recorder.
// Threads that start meanwhile share the caller's core, so other load slows them all alike.
#if defined(__linux__)
class OneCore {
 public:
  OneCore() {
    sched_getaffinity(0, sizeof before_, &before_);
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
  }
  ~OneCore() { sched_setaffinity(0, sizeof before_, &before_); }

 private:
  cpu_set_t before_{};
};
#endif

// The game only copies, while the recorder must pick out every other row, and so falls behind.
TEST(Recorder, MarksAGapAndInventsNoFrame) {
#if defined(__linux__)
  const OneCore one_core;
#endif
  std::vector<past::Position> patterns[2];
  for (auto& pattern : patterns) pattern.resize(200'000);
  for (std::size_t row = 0; row < patterns[1].size(); row += 2) patterns[1][row].x = 1;
  World world;
  const Entity counter = world.spawn(past::Health{});
  world.spawn_n(200'000, past::Position{});
  ProbeOptions options = recording_only();
  options.recorder.lossless = false;
  options.recorder.memory = std::size_t{32} << 20;
  Probe probe{world, options};
  const auto play_frame = [&] {
    world.query<past::Position>().each_chunk([&](std::span<past::Position> all) {
      std::memcpy(all.data(), patterns[world.frame() % 2].data(), all.size_bytes());
    });
    world.get<past::Health>(counter).hp = static_cast<int>(world.frame() + 1);
    world.end_frame();
  };
  const TempFolder folder;
  RecordingPointer recorded;
  for (int round = 0; round < 50 && (!recorded || recorded->notes().empty()); ++round) {
    for (int frame = 0; frame < 200; ++frame) play_frame();
    recorded = saved_recording(probe, folder);
    ASSERT_EQ(recorded->frames().back().number, world.frame());
  }
  ASSERT_THAT(recorded->notes(), ElementsAre(testing::HasSubstr("could not keep up")));

  const auto frames = recorded->frames();
  const auto after_gap = std::find_if(frames.begin(), frames.end(),
                                      [](const auto& frame) { return frame.dropped_before != 0; });
  const auto position = static_cast<std::size_t>(after_gap - frames.begin());
  EXPECT_EQ(after_gap->number, frames[position - 1].number + after_gap->dropped_before + 1);
  EXPECT_THAT(authors_of(*recorded, position), ElementsAre("(unknown)"));
  EXPECT_EQ(component_in<past::Health>(*recording::Player(recorded).frame(position), counter).hp,
            after_gap->number);
}

TEST(Recorder, SaysWhenThereIsNothingToSave) {
  World world;
  Probe probe{world, {.address = "off"}};
  const TempFolder folder;
  EXPECT_THAT(probe.save_recording(folder.file("a.vrec")).error().message,
              testing::HasSubstr("the recorder is off"));
  EXPECT_FALSE(probe.wait_for_recording(100));
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

}  // namespace
}  // namespace vitrine::test
