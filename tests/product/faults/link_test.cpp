// An end that stands still, a crowd of games, and a wrong token.
#include <csignal>
#include <list>

#include "game/recording/recording.hpp"
#include "product/faults/players.hpp"

namespace vitrine::test {
namespace {

using testing::HasSubstr;

class Link : public testing::Test {
 protected:
  Listening command(std::vector<std::string> words, const std::string& token = {},
                    const std::string& address = "127.0.0.1:0") {
    words.insert(words.begin(), VITRINE_PROGRAM);
    words.insert(words.end(), {"--listen", address});
    return {words, folder.path(), token};
  }

  static void expect_failure(Listening& program, const std::string& cause) {
    const Outcome outcome = program.finish();
    EXPECT_EQ(outcome.status, 1) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }

  const TempFolder folder;
  const HeldPort port;
};

TEST_F(Link, AConsoleThatStopsReadingCostsTheGameNoFramesAndLittleMemory) {
  Listening console({FAULTS_CONSOLE, port.address(), "everything"}, folder.path());
  Game game(port.address(), {.entities = 50'000, .frame_ms = 1});
  ASSERT_TRUE(console.becomes("busy", game));
  ASSERT_TRUE(game.plays_on(30));
  const Usage before = usage_of(game.pid());
  stop_process(console);
  // Their recording alone comes to over 200 MB. The recorder may queue 64 MiB.
  ASSERT_TRUE(game.plays_on(600));
  expect_no_leak(game.pid(), before, 96 * mebibyte);

  console.signal(SIGCONT);
  EXPECT_TRUE(eventually([&] { return game.ask("problem").empty(); }));
  EXPECT_TRUE(game.plays_on(30));
  EXPECT_TRUE(console.running()) << console.out();

  stop_process(console);
  game.close_input();
  EXPECT_EQ(game.wait(), 0) << "the game must be able to end";
}

TEST_F(Link, ACommandGivesUpOnAStoppedGame) {
  // These games never end a second frame, so each command is still waiting when its game stops.
  const GameOptions slow{.entities = 10, .frame_ms = 3'600'000};
  folder.write("old.vsnap", "old");
  Listening capture = command({"capture", "-o", "old.vsnap", "--timeout", "5"});
  Listening systems = command({"systems", "--timeout", "5"});
  Listening set = command({"set", "Stamp", "Stamp.value", "1", "--timeout", "5"});
  Listening watch = command({"watch", "Ticks", "--timeout", "5"});
  Listening wait = command({"break", "Ticks.count < 0", "--timeout", "5"});
  Listening record = command({"record", "-o", "run.vrec", "--timeout", "5"});

  std::list<Game> games;
  const auto stop_after = [&](Listening& program, const char* line, const GameOptions& options) {
    Game& game = games.emplace_back(program.address, options);
    ASSERT_TRUE(program.wait_for_line(line)) << program.err();
    if (&program == &record) {
      ASSERT_TRUE(eventually([&] { return !read_file(folder.file("run.vrec")).empty(); }));
    }
    stop_process(game);
  };
  for (Listening* program : {&capture, &systems, &set}) stop_after(*program, "connected to", slow);
  stop_after(watch, "frame ", {.entities = 10});
  stop_after(wait, "waiting for the breakpoint", {.entities = 10});
  stop_after(record, "recording to", {.entities = 10});

  expect_failure(capture, "sent no snapshot in time: the game does not answer");
  expect_failure(systems, "the game did not answer within 5 s");
  expect_failure(set, "sent no snapshot in time: the game does not answer");
  expect_failure(watch, "timed out: the game has been silent for over 5 s");
  expect_failure(wait, "timed out: the game has been silent for over 5 s");
  expect_failure(record, "timed out: the game fell silent");
  EXPECT_EQ(read_file(folder.file("old.vsnap")), "old");
  const auto frames = recording::Recording::open(folder.file("run.vrec"));
  ASSERT_TRUE(frames) << frames.error().message;
  EXPECT_TRUE((*frames)->cut_off()) << "the game may hold frames that it never sent";

  for (Game& game : games) game.signal(SIGCONT);
  for (Game& game : games) EXPECT_TRUE(game.plays_on());
}

TEST_F(Link, ACommandWithNoTimeoutSaysThatTheGameHasStoppedAndGoesOnWithIt) {
  Listening watch = command({"watch", "Ticks"});
  Game game(watch.address, {.entities = 10});
  ASSERT_TRUE(watch.wait_for_line("frame "));
  stop_process(game);
  ASSERT_TRUE(watch.wait_for_line("the game does not answer"));
  const std::size_t printed = watch.out().size();
  game.signal(SIGCONT);
  EXPECT_TRUE(eventually([&] { return watch.out().size() > printed; }));
  game.close_input();
  EXPECT_EQ(watch.finish().status, 0);
}

TEST_F(Link, TwoHundredGamesAtOnce) {
  constexpr int count = 200;
  // The usual limit on macOS, and a third of what they need.
  Listening console({"sh", "-c", "ulimit -Sn 256 && exec \"$0\" 127.0.0.1:0 census $1",
                     FAULTS_CONSOLE, std::to_string(count)},
                    folder.path());
  const Usage before = resting_usage_of(console.pid());
  std::list<Game> games;
  for (int number = 0; number < count; ++number) {
    games.emplace_back(console.address,
                       GameOptions{"game " + std::to_string(number), 10, /*frame_ms=*/500});
  }
  for (int number = 0; number < count; ++number) {
    const std::string name = "game " + std::to_string(number);
    ASSERT_EQ(console.wait_for_line("counted " + name + ": ", 3 * patience), name) << console.out();
  }
  ASSERT_TRUE(console.wait_for_line("the census is over"));
  EXPECT_LT(usage_of(console.pid()).memory, before.memory + count * mebibyte / 2);
  for (Game& game : games) game.signal(SIGKILL);
  expect_no_leak(console.pid(), before, count * mebibyte / 2);
  console.close_input();
  EXPECT_EQ(console.finish().status, 0);
}

TEST_F(Link, AWrongTokenIsNamedAtBothEndsAndTheRightConsoleGetsInAfterwards) {
  struct Mismatch {
    const char* of_console;
    const char* of_game;
    const char* cause;
  };
  for (const auto& [of_console, of_game, cause] :
       {Mismatch{"one", "two", "the game's token is not the console's"},
        {"one", "", "the console has a token and the game has none"},
        {"", "two", "the game has a token and the console has none"}}) {
    SCOPED_TRACE(cause);
    Game game(port.address(), {.entities = 10, .token = of_game});
    ASSERT_TRUE(game.plays_on());
    const Usage before = resting_usage_of(game.pid());
    {
      Listening wrong = command({"destroy", "*"}, of_console, port.address());
      EXPECT_TRUE(wrong.wait_for_line(cause)) << wrong.err();
      EXPECT_TRUE(game.wait_for_line(cause)) << game.err();
      EXPECT_TRUE(game.plays_on());
      EXPECT_THAT(wrong.err(), testing::Not(HasSubstr("connected to")));
      expect_no_leak(game.pid(), before, 4 * mebibyte);
    }
    const Outcome right = command({"capture", "-o", "a.vsnap"}, of_game, port.address()).finish();
    EXPECT_EQ(right.status, 0) << right.err;
    EXPECT_EQ(game.ask("check"), "");
  }
}

}  // namespace
}  // namespace vitrine::test
