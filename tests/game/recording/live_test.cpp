// A running World and a console, over a real socket.
#include "console/hub/world_harness.hpp"
#include "game/recording/record.hpp"
#include "game/recording/recorded.hpp"
#include "game/wire/handshake.hpp"
#include "game/wire/loopback.hpp"
#include "support/child_process.hpp"

#include <sys/wait.h>
#include <csignal>

#if defined(__linux__)
#include <sys/ptrace.h>
#endif

namespace vitrine::test {
namespace {

using hub::EventKind;
using testing::HasSubstr;
using wire::RunCommand;

struct LivePast : WorldLinkTest {
  void begin(bool read_only = false) {
    start([&](World& world) { clock = world.spawn(game::Clock{}, game::Health{}); }, read_only);
  }
  hub::TimeTravel& travel() { return link->time_travel(); }

  RecordingPointer past_of(std::size_t frames) {
    EXPECT_TRUE(eventually([&] { return travel().past()->frames().size() >= frames; }));
    return travel().past();
  }

  // Waits for the stop after `action`.
  template <class Action>
  wire::BreakpointHit hit_after(Action action) {
    const std::size_t hits = console.messages(EventKind::breakpoint_hit).size();
    action();
    EXPECT_TRUE(eventually([&] {
      return console.messages(EventKind::breakpoint_hit).size() > hits && link->run_state().paused;
    }));
    return travel().hit().value_or(wire::BreakpointHit{});
  }

  void pause() {
    link->run(RunCommand::pause);
    ASSERT_TRUE(eventually([&] { return link->run_state().paused; }));
  }
  std::int64_t now(std::string_view field) {
    return number_in(capture_of(*link).snapshot, clock, field);
  }
  wire::BreakpointHit stop_in_first(std::int64_t frames_ahead) {
    pause();
    const wire::Instruction test{wire::Operation::greater_equal,
                                 {{"game::Clock"}, "first"},
                                 now("game::Clock.first") + frames_ahead};
    return hit_after([&] {
      EXPECT_TRUE(travel().add_breakpoint({.where = {test}}, "later"));
      link->run(RunCommand::resume);
    });
  }

  TempFolder folder;
  Entity clock;
};

TEST_F(LivePast, FollowsTheGameAndNamesTheConsole) {
  begin();
  ASSERT_TRUE(travel().follow(true, true));
  past_of(3);
  ASSERT_TRUE(edit(wire::SetField{{clock}, {"game::Health"}, "hp", {std::int64_t{5}}}).applied);
  const RecordingPointer past = past_of(in_game([](World& world) { return world.frame(); }) + 3);
  std::vector<std::string> authors;
  for (std::size_t at = 0; at < past->frames().size(); ++at) {
    for (const std::string& name : authors_of(*past, at)) authors.push_back(name);
  }
  EXPECT_THAT(authors, testing::Contains("(console)").Times(1));
  EXPECT_THAT(authors_of(*past, 1), testing::ElementsAre("first", "second"));

  ASSERT_TRUE(travel().follow(false, false));
  EXPECT_TRUE(
      eventually([&] { return in_game([&](World&) { return !running->probe->wanted(); }); }));
  EXPECT_GE(travel().past()->frames().size(), past->frames().size());
}

#if defined(__linux__)
TEST(Breakpoint, TrapsIntoTheDebuggerOnlyIfAsked) {
  const Console console;
  const TempFolder folder;
  const ChildProcess game({CRASHING_GAME, folder.file("none"), "debugged"},
                          {{{"VITRINE_CONSOLE", console.address()}}});
  int status = 0;
  const auto stopped = [&] { return waitpid(game.pid(), &status, WNOHANG) == game.pid(); };
  ASSERT_TRUE(
      eventually([&] { return stopped() || !console.messages(EventKind::connected).empty(); }));
  if (WIFEXITED(status) && WEXITSTATUS(status) == 77)
    GTEST_SKIP() << "debugging is not allowed here";
  const auto link = console.game();
  wire::Breakpoint burning{.trigger = wire::Trigger::changes, .field = {{"Fuse"}, "burnt"}};
  const auto quiet = link->time_travel().add_breakpoint(burning, "quiet");
  ASSERT_TRUE(quiet) << quiet.error().message;
  ASSERT_TRUE(eventually([&] { return link->run_state().paused; }));
  EXPECT_FALSE(stopped());

  burning.trap = true;
  ASSERT_TRUE(link->time_travel().add_breakpoint(burning, "trap"));
  link->run(RunCommand::resume);
  ASSERT_TRUE(eventually(stopped));
  EXPECT_TRUE(WIFSTOPPED(status) && WSTOPSIG(status) == SIGTRAP);

  // Even if the debugger passes the signal on, it is no crash.
  ASSERT_EQ(ptrace(PTRACE_CONT, game.pid(), nullptr, SIGTRAP), 0);
  capture_of(*link);
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}
#endif

TEST_F(LivePast, WritesAFileOfSoManyFrames) {
  begin();
  ASSERT_TRUE(travel().follow(true, false));
  past_of(5);
  const std::string path = folder.write("game.vrec", "an older file");
  ASSERT_TRUE(travel().start_file({.path = path, .frames = 20}));
  ASSERT_TRUE(eventually([&] { return !travel().state().writing; }));
  EXPECT_EQ(travel().state().problem, "");
  EXPECT_EQ(travel().state().bytes, read_file(path).size());

  const RecordingPointer recorded = *recording::Recording::open(path);
  ASSERT_EQ(recorded->frames().size(), 20U);
  EXPECT_FALSE(recorded->cut_off());
  EXPECT_THAT(authors_of(*recorded, 0), testing::ElementsAre("first", "second"));
  const Snapshot last = *recording::Player(recorded).frame(19);
  EXPECT_EQ(number_in(last, clock, "game::Clock.second"), last.frame);
}

TEST_F(LivePast, AFileCanStartInThePast) {
  begin();
  ASSERT_TRUE(travel().follow(true, false));
  const std::uint64_t first = past_of(5)->frames().front().serial;
  ASSERT_TRUE(travel().start_file({.path = folder.file("game.vrec"), .past = true}));
  EXPECT_THAT(travel().start_file({folder.file("b.vrec")}).error().message, HasSubstr("already"));
  travel().stop_file();
  EXPECT_EQ((*recording::Recording::open(folder.file("game.vrec")))->frames().front().serial,
            first);
}

TEST_F(LivePast, ReportsAWrongPathAndAFullDisk) {
  begin();
  EXPECT_THAT(travel().start_file({folder.file("no/a.vrec")}).error().message,
              HasSubstr("no/a.vrec"));
#if defined(__linux__)
  ASSERT_TRUE(travel().start_file({"/dev/full"}));
  ASSERT_TRUE(eventually([&] { return !travel().state().writing; }));
  EXPECT_THAT(travel().state().problem, HasSubstr("No space"));
  EXPECT_TRUE(running->thread->keeps_running());
#endif
}

TEST_F(LivePast, AShortRunIsRecordedFromItsFirstFrameToItsLast) {
  std::thread game([address = console.address()] {
    World world;
    Probe probe{world, {.address = address, .recorder = {.lossless = true}}};
    ASSERT_TRUE(probe.wait_for_recording(60));
    for (int frame = 0; frame < 300; ++frame) {
      world.spawn_n(100, past::Position{});
      world.end_frame();
    }
  });
  link = console.game();
  EXPECT_TRUE(travel().start_file({folder.file("game.vrec")}));
  game.join();
  ASSERT_TRUE(eventually([&] { return !travel().state().writing; }));
  const RecordingPointer recorded = *recording::Recording::open(folder.file("game.vrec"));
  EXPECT_EQ(recorded->frames().size(), 300U);
  EXPECT_THAT(recorded->notes(), testing::IsEmpty());
  EXPECT_EQ(travel().past()->frames().size(), 300U);
}

// A game that has played nine frames, and sent four when it goes.
TEST_F(LivePast, CountsTheFramesThatNeverArrived) {
  const std::string sample = read_file(source_file("tests/game/recording/samples/unpacked.vrec"));
  const auto records = detail::text_bytes(sample).subspan(sizeof(recording::FileHeader));
  for (const bool says_goodbye : {true, false}) {
    std::optional<wire::Channel> game(dial(*console.hub->address()));
    wire::Waker waker;
    const std::atomic<bool> stop{false};
    ASSERT_TRUE(wire::greet_console({*game, waker, stop}, {.name = "by hand", .frames = true}));
    link = console.game();
    ASSERT_TRUE(travel().start_file({.path = folder.file("game.vrec"), .past = true}));
    const std::uint64_t stream = next_message<wire::Record, wire::ToGame>(*game)->stream;
    send_now(*game, pack(wire::ToConsole{wire::LastFrame{stream, 0, 9}}));
    send_now(*game, pack(wire::ToConsole{
                        wire::RecordingBytes{stream, true, {records.begin(), records.end()}}}));
    if (says_goodbye) send_now(*game, pack(wire::ToConsole{wire::Goodbye{"bye"}}));
    game.reset();
    ASSERT_TRUE(eventually([&] { return !travel().state().writing; }));

    const recording::Loss loss{5, !says_goodbye};
    EXPECT_THAT(travel().state().problem, HasSubstr("5 later frames were lost"));
    EXPECT_EQ(travel().past()->loss(), loss);
    EXPECT_EQ((*recording::Recording::open(folder.file("game.vrec")))->loss(), loss);
  }
}

TEST_F(LivePast, StopsRightAfterTheGuiltySystem) {
  begin();
  ASSERT_TRUE(travel().follow(true, false));
  const wire::BreakpointHit hit = stop_in_first(5);
  EXPECT_EQ(hit.system, "first");
  EXPECT_EQ(hit.entity, clock);
  EXPECT_EQ(now("game::Clock.first"), hit.frame);
  EXPECT_EQ(now("game::Clock.second"), hit.frame - 1);
  ASSERT_TRUE(eventually([&] { return past_of(1)->frames().back().interrupted; }));
  EXPECT_THAT(authors_of(*travel().past(), *travel().past()->find_number(hit.frame)),
              testing::ElementsAre("first"));

  link->run(RunCommand::step_frame);
  ASSERT_TRUE(eventually([&] { return link->run_state().frame == hit.frame; }));
  EXPECT_EQ(now("game::Clock.second"), hit.frame);
  link->run(RunCommand::resume);
  EXPECT_TRUE(running->thread->keeps_running());
  EXPECT_EQ(travel().breakpoints().front().hits, 1U);
  EXPECT_THAT(travel().past()->notes(), testing::IsEmpty());
}

TEST_F(LivePast, StopsWhenAFieldChangesButNotForTheConsolesEdit) {
  begin();
  const wire::Breakpoint watch{
      .trigger = wire::Trigger::changes, .field = {{"game::Health"}, "hp"}, .trap = true};
  ASSERT_TRUE(travel().add_breakpoint(watch, "hp"));
  ASSERT_TRUE(edit(wire::SetField{{clock}, {"game::Health"}, "hp", {std::int64_t{5}}}).applied);
  ASSERT_TRUE(running->thread->keeps_running());
  const wire::BreakpointHit hit =
      hit_after([&] { in_game([&](World& world) { world.get<game::Health>(clock).hp = 6; }); });
  EXPECT_EQ(hit.system, "(outside any system)");
  EXPECT_EQ(hit.entity, clock);

  console.hub.reset();
  EXPECT_TRUE(running->thread->keeps_running());
}

struct Chart {
  std::vector<int> depths = std::vector<int>(500);
};
struct Library {
  std::shared_ptr<Chart> chart;
};
struct Cabin {
  std::shared_ptr<Library> library;
};

TEST_F(LivePast, StopsWhenASharedObjectChangesThatAnotherComponentStores) {
  const auto chart = std::make_shared<Chart>();
  Entity cabin;
  start([&](World& world) {
    world.spawn(Library{chart});
    cabin = world.spawn(Cabin{std::make_shared<Library>(Library{chart})});
  });
  const std::string name(type_of<Cabin>().name);
  ASSERT_TRUE(travel().add_breakpoint({.trigger = wire::Trigger::changes, .field = {{name}}}, ""));
  capture_of(*link);
  EXPECT_EQ(hit_after([&] { in_game([&](World&) { chart->depths[9] = 1; }); }).entity, cabin);
}

TEST_F(LivePast, StopsWhenAnEntityDies) {
  begin();
  const wire::Instruction is_clock{.operation = wire::Operation::is_entity, .value = clock};
  ASSERT_TRUE(travel().add_breakpoint({.trigger = wire::Trigger::dies, .where = {is_clock}}, ""));
  capture_of(*link);
  const Entity other = in_game([](World& world) { return world.spawn(game::Clock{}); });
  in_game([&](World& world) { world.destroy(other); });
  const wire::BreakpointHit hit = hit_after([&] {
    in_game([&](World&) {
      running->schedule.add("reap", [](Entity entity, const game::Clock&, Commands commands) {
        commands.destroy(entity);
      });
    });
  });
  EXPECT_EQ(hit.system, "reap");
  EXPECT_EQ(hit.entity, clock);
}

TEST_F(LivePast, RewindsFromABreakpointAndGoesOn) {
  begin();
  ASSERT_TRUE(travel().follow(true, true));
  const RecordingPointer before = past_of(3);
  const recording::FrameSummary target = before->frames()[1];
  const wire::BreakpointHit first_hit = stop_in_first(10);

  ASSERT_TRUE(travel().rewind(target.serial));
  ASSERT_EQ(console.await(EventKind::rewound), "");
  EXPECT_TRUE(bytes_of(capture_of(*link).snapshot) ==
              bytes_of(*recording::Player(before).frame(1)));
  EXPECT_TRUE(eventually([&] { return link->run_state().frame == target.number; }));
  ASSERT_TRUE(eventually([&] { return travel().past()->frames().back().rewound; }));
  EXPECT_THAT(authors_of(*travel().past(), travel().past()->frames().size() - 1),
              testing::ElementsAre("(rewind)"));
  EXPECT_EQ(hit_after([&] { link->run(RunCommand::resume); }).frame, first_hit.frame);
}

TEST_F(LivePast, SaysWhyItCannotRewind) {
  begin();
  ASSERT_TRUE(travel().rewind(1));
  EXPECT_THAT(console.await(EventKind::rewound), HasSubstr("no longer remembers"));
}

TEST_F(LivePast, AReadOnlyGameIsRecordedButNeverStopped) {
  begin(true);
  EXPECT_THAT(travel().rewind(1).error().message, HasSubstr("read-only"));
  EXPECT_THAT(travel().add_breakpoint({}, "").error().message, HasSubstr("read-only"));
  ASSERT_TRUE(travel().follow(true, true));
  past_of(2);
}

}  // namespace
}  // namespace vitrine::test
