#include <gmock/gmock.h>

#include "engine/loop/frame_timer.hpp"
#include "engine/loop/swarm.hpp"
#include "support/files.hpp"

namespace vitrine {
namespace {

constexpr double one_step = 1.0 / 60;

// Each phase adds a letter to `trace`.
struct LoopTest : testing::Test {
  LoopTest() {
    for (const std::string phase : {"startup", "fixed_update", "physics", "update", "render"}) {
      game.schedule().add(phase, [this, letter = phase[0]] { trace += letter; }).in(phase);
    }
  }

  std::string frame(double steps) {
    EXPECT_TRUE(game.step(steps * one_step));
    return std::exchange(trace, {});
  }
  App& app() { return game.world().resource<App>(); }

  Engine game{{.display = Display::headless}};
  std::string trace;
};

TEST_F(LoopTest, EachFixedStepIsTheGameAndThenPhysics) {
  EXPECT_EQ(frame(0.5), "sur");
  EXPECT_EQ(frame(2.5), "fpfpfpur");
}

TEST_F(LoopTest, PauseAndTimeScaleGovernTheSteps) {
  frame(1);
  app().paused = true;
  EXPECT_EQ(frame(1), "ur");
  EXPECT_EQ(game.world().resource<Clock>().elapsed, one_step);
  EXPECT_EQ(game.world().resource<Clock>().real_delta, one_step);
  app() = {.time_scale = 2};
  EXPECT_EQ(frame(1), "fpfpur");
  app().time_scale = NAN;
  EXPECT_EQ(frame(1), "ur");
  app().quit();
  EXPECT_FALSE(game.step());
  EXPECT_TRUE(game.run());
  EXPECT_EQ(trace, "");
}

TEST_F(LoopTest, EditingOnlyPlacesAndDrawsAndStartupWaitsForPlay) {
  game.set_editing(true);
  const Entity box = game.world().spawn(Transform{.position = {1, 2, 3}});
  EXPECT_EQ(frame(1), "r");
  EXPECT_EQ(game.world().get<GlobalTransform>(box).position(), Vec3(1, 2, 3));
  EXPECT_EQ(game.world().frame(), 1U);
  game.set_editing(false);
  EXPECT_EQ(frame(1), "sfpur");
}

TEST_F(LoopTest, AfterADayEachFrameIsStillOneStep) {
  frame(1);
  game.world().resource<Clock>().elapsed = 86'400;
  for (int i = 0; i < 3000; ++i) ASSERT_EQ(frame(1), "fpur") << i;
}

TEST_F(LoopTest, APressIsSeenOnceByStepsAndOnceByFramesAtAnyFrameRate) {
  int by_steps = 0, by_frames = 0;
  const auto counter = [](int& count) {
    return [&count](Res<const Input> input) { count += input->pressed("key:A"); };
  };
  game.schedule().add("steps", counter(by_steps)).in("fixed_update");
  game.schedule().add("frames", counter(by_frames));
  const auto tap = [&] {
    EXPECT_TRUE(game.input().inject("key:A", 1) && game.input().inject("key:A", 0));
  };
  int taps = 0;
  for (const double steps : {0.1, 0.4, 1.0, 3.5}) {
    tap();
    ++taps;
    for (int i = 0; i < 12; ++i) frame(steps);
    EXPECT_EQ(by_steps, taps);
    EXPECT_EQ(by_frames, taps);
  }
  app().paused = true;
  tap();
  frame(1);
  app().paused = false;
  frame(1);
  EXPECT_EQ(by_steps, taps);
  EXPECT_EQ(by_frames, taps + 1);
}

TEST(FrameTimer, SteadiesJitterAndCutsLongPauses) {
  EXPECT_EQ(engine::steadied(0.0168, one_step), one_step);
  EXPECT_EQ(engine::steadied(0.007, one_step), 0.007);
  EXPECT_EQ(engine::steadied(30, one_step), 0.125);
}

struct ReplayTest : testing::Test {
  EngineOptions options(std::uint64_t seed = 7, Executor* executor = nullptr) {
    return {.display = Display::headless,
            .seed = seed,
            .input_script = script,
            .world = {.executor = executor}};
  }

  static std::uint64_t hash_after(Engine& game, int frames) {
    for (int i = 0; i < frames; ++i) EXPECT_TRUE(game.step());
    return game.world().state_hash();
  }

  static std::uint64_t hash_of(const EngineOptions& chosen) {
    Engine game{chosen};
    test::add_swarm(game, 1000);
    return hash_after(game, 30);
  }

  test::TempFolder folder;
  std::string script = folder.write("play é.input", test::swarm_script);
};

TEST_F(ReplayTest, TheSeedAndTheInputDecideTheResultAndTheThreadsDoNot) {
  ThreadPool one{1}, four{4};
  const std::uint64_t hash = hash_of(options(7, &one));
  EXPECT_EQ(hash_of(options(7, &four)), hash);
  EXPECT_NE(hash_of(options(8, &one)), hash);
  script.clear();
  EXPECT_NE(hash_of(options(7, &one)), hash);
}

TEST_F(ReplayTest, ARewindPlaysOutTheSame) {
  Engine game{options()};
  test::add_swarm(game, 300);
  const std::uint64_t middle = hash_after(game, 10);
  const Snapshot then = game.world().snapshot();
  const std::uint64_t end = hash_after(game, 20);
  const Status restored = game.world().restore(then);
  ASSERT_TRUE(restored) << restored.error().message;
  EXPECT_EQ(game.world().state_hash(), middle);
  EXPECT_EQ(hash_after(game, 20), end);
}

TEST_F(ReplayTest, AnotherEngineResumesASaveWithoutStartingUpAgain) {
  Engine first{options()}, second{options(99)};
  test::add_swarm(first, 300);
  test::add_swarm(second, 300);
  hash_after(first, 10);
  const Status saved = first.world().save(folder.file("game.vsnap"));
  ASSERT_TRUE(saved) << saved.error().message;
  ASSERT_TRUE(second.resume(folder.file("game.vsnap")));
  EXPECT_EQ(hash_after(second, 20), hash_after(first, 20));
}

TEST_F(ReplayTest, AResumedGameReadsEachEventOnceAndKeepsItsOrder) {
  struct Ping {};
  struct Rank {
    int place = 0;
  };
  const auto set_up = [](Engine& game) {
    game.schedule().add("early", [](EventReader<Ping>) {}).in("pre_update");
    game.schedule().add("spawn", [](Commands commands, EventWriter<Ping> pings, Time time) {
      pings.send({});
      time.frame % 2 == 0 ? commands.spawn(Rank{}, Transform{}) : commands.spawn(Rank{});
    });
    game.schedule().add("rank", [](EventReader<Ping> pings, Query<Rank> ranks) {
      int place = 0;
      for ([[maybe_unused]] const Ping& ping : pings) ++place;
      ranks.each([&](Rank& rank) { rank.place = rank.place / 2 + place++; });
    });
  };
  Engine first{{.display = Display::headless}}, second{{.display = Display::headless}};
  set_up(first);
  set_up(second);
  hash_after(first, 6);
  ASSERT_TRUE(first.world().save(folder.file("game.vsnap")));
  ASSERT_TRUE(second.resume(folder.file("game.vsnap")));
  EXPECT_EQ(hash_after(second, 3), hash_after(first, 3));
}

TEST_F(ReplayTest, AGameSavedByASystemFinishesThatFrame) {
  struct Counts {
    int frames = 0, steps = 0;
  };
  const std::string file = folder.file("game.vsnap");
  for (const char* phase : {"pre_update", "fixed_update", "update", "render"}) {
    Engine first{{.display = Display::headless}}, second{{.display = Display::headless}};
    for (Engine* game : {&first, &second}) {
      game->world().set_resource(Counts{});
      game->schedule().add("frame", [](Res<Counts> counts) { ++counts->frames; });
      game->schedule().add("step", [](Res<Counts> counts) { ++counts->steps; }).in("fixed_update");
      const auto save = [&file](World& world) {
        if (world.frame() == 5) static_cast<void>(world.save(file));
      };
      game->schedule().add("save", save).in(phase);
    }
    const std::uint64_t expected = hash_after(first, 10);
    ASSERT_TRUE(second.resume(file));
    EXPECT_EQ(hash_after(second, 5), expected) << phase;
    EXPECT_EQ(second.world().resource<Counts>().frames, 10) << phase;
  }
}

TEST_F(ReplayTest, APressThatNoStepHasSeenIsSavedAndRolledBack) {
  struct Presses {
    int in_steps = 0, in_frames = 0, held = 0;
  };
  const std::string file = folder.file("game.vsnap");
  script = folder.write("tap.input", "vitrine input 1\n5 key:A down\n6 key:A up\n");
  for (const char* phase : {"", "pre_update", "fixed_update"}) {
    for (std::uint64_t frame = 4; frame < 9; ++frame) {
      SCOPED_TRACE(testing::Message() << phase << " in frame " << frame);
      Engine first{options()}, second{options()};
      std::optional<Snapshot> then;
      const auto save = [&](World& world) {
        if (world.frame() < frame || then) return;
        then = world.snapshot();
        ASSERT_TRUE(world.save(file));
      };
      for (Engine* game : {&first, &second}) {
        game->world().set_resource(Presses{});
        Schedule& schedule = game->schedule();
        if (*phase != '\0') schedule.add("save", save).in(phase);
        const auto step = [](Res<Presses> seen, Res<const Input> input) {
          seen->in_steps += input->pressed("key:A") ? 1 : 0;
        };
        schedule.add("step", step).in("fixed_update");
        schedule.add("frame", [](Res<Presses> seen, Res<const Input> input) {
          seen->in_frames += input->pressed("key:A") ? 1 : 0;
          seen->held += input->held("key:A") ? 1 : 0;
        });
      }
      const auto play = [&](Engine& game) {
        while (game.world().frame() < 16) {
          if (*phase == '\0') save(game.world());
          game.step(one_step / 4);
        }
        const auto [in_steps, in_frames, held] = game.world().resource<Presses>();
        return std::tuple(in_steps, in_frames, held);
      };
      EXPECT_EQ(play(first), std::tuple(1, 1, 1));
      ASSERT_TRUE(then && first.world().restore(*then) && second.resume(file));
      EXPECT_EQ(play(first), std::tuple(1, 1, 1));
      EXPECT_EQ(play(second), std::tuple(1, 1, 1));
    }
  }
}

TEST_F(ReplayTest, ALoadByASystemBringsBackTheUnseenPressAndTheMouse) {
  struct Seen {
    int presses = 0;
    float motion = 0;
  };
  script =
      folder.write("tap.input", "vitrine input 1\n5 key:A tap\n10 mouse 100 0\n11 mouse 300 0\n");
  Engine game{options()};
  game.world().set_resource(Seen{});
  game.schedule().add_phase("slow", {.after = "update", .step = 2 * one_step});
  const auto count = [](Res<Seen> seen, Res<const Input> input) {
    seen->presses += input->pressed("key:A") ? 1 : 0;
    seen->motion += input->mouse_motion().x;
  };
  game.schedule().add("count", count).in("slow");
  std::optional<Snapshot> then;
  bool has_loaded = false;
  const auto quickload = [&](World& world) {
    if (world.frame() == 5 && !then) then = *world.save();
    EXPECT_TRUE(world.frame() != 20 || std::exchange(has_loaded, true) || world.restore(*then));
  };
  game.schedule().add("quickload", quickload).in("post_update");
  while (game.world().frame() < 30) game.step(one_step / 4);
  const Seen seen = game.world().resource<Seen>();
  EXPECT_EQ(std::tuple(has_loaded, seen.presses, seen.motion), std::tuple(true, 1, 200.0F));
}

TEST_F(ReplayTest, ItCarriesOnAfterRestoringAWorldThatNoEngineMade) {
  Engine game{{.display = Display::headless}};
  hash_after(game, 2);
  World other;
  const Entity box = other.spawn(Transform{.position = {1, 0, 0}});
  ASSERT_TRUE(game.world().restore(other.snapshot()));
  hash_after(game, 2);
  EXPECT_EQ(game.world().get<GlobalTransform>(box).position().x, 1);
}

}  // namespace
}  // namespace vitrine
