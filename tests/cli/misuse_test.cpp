// A misuse stops a connected game in place, and the commands show it.
#include <csignal>

#include "cli/program.hpp"
#include "game/wire/handshake.hpp"
#include "game/wire/loopback.hpp"

namespace vitrine::cli {
namespace {

using testing::AllOf;

constexpr int aborted = 128 + SIGABRT;
constexpr const char* no_health = "get<Health>: entity #0 has no Health";

class Misuse : public testing::Test {
 protected:
  void start_game(const std::string& console, Words words) {
    words.insert(words.begin(), MISUSING_GAME);
    game.emplace(words, test::ProcessOptions{
                            {{"VITRINE_CONSOLE", console}, {"VITRINE_TOKEN", std::nullopt}}});
  }

  test::Outcome command_for(const Words& words, const Words& game_words) {
    Listening command(words);
    address = command.address;
    start_game(address, game_words);
    return command.finish();
  }

  test::TempFolder folder;
  std::string address;
  std::optional<test::ChildProcess> game;
};

TEST_F(Misuse, AnEditThatLeadsToOneFailsAndTheWorldCanStillBeSeen) {
  const std::string crash = folder.file("crash.vrec");
  const test::Outcome outcome = command_for({"remove", "#0", "Health"}, {"system", "600", crash});
  expect_failure(outcome, 1, no_health);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("system     heal"),
                                 HasSubstr("last edit  Remove Health from #0, after frame"),
                                 HasSubstr("World      3 entities; #0 has Healer")));

  const std::string file = folder.file("stopped.vsnap");
  const nlohmann::json captured =
      json_of(Listening({"capture", "-o", file, "--json"}, address).finish());
  EXPECT_EQ(captured["misuse"]["system"], "heal");
  EXPECT_EQ(result_of(run({"query", file, "Healer, !Health", "--count"})), "3\n");
  expect_failure(Listening({"add", "#0", "Health"}, address).finish(), 1, no_health);
  // It may print the entity before it hears why the game stands still.
  const test::Outcome watched = Listening({"watch", "#0"}, address).finish();
  EXPECT_EQ(watched.status, 1);
  EXPECT_THAT(watched.err, HasSubstr(no_health));

  // The crash file does not wait for the game's end.
  ASSERT_TRUE(game->running());
  const nlohmann::json info = json_of(run({"info", crash, "--json"}));
  EXPECT_EQ(info["crash"]["system"], "heal");
  EXPECT_THAT(info["crash"]["cause"].get<std::string>(),
              AllOf(HasSubstr(no_health), HasSubstr("Remove Health from #0")));
}

TEST_F(Misuse, TheGameEndsOnceNoConsoleHoldsIt) {
  const test::Outcome outcome = command_for({"remove", "#0", "Health", "--json"}, {"system", "1"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(nlohmann::json::parse(outcome.out)["misuse"]["message"].get<std::string>(),
              HasSubstr(no_health));
  EXPECT_EQ(game->wait(), aborted);
  EXPECT_THAT(game->err(), AllOf(HasSubstr(no_health), HasSubstr("\"heal\""),
                                 HasSubstr("last edit: Remove Health from #0")));
}

TEST_F(Misuse, OnWorkerThreadsInAScopeAndThroughAnEmptyRef) {
  for (const char* where : {"worker", "scope", "ref"}) {
    SCOPED_TRACE(where);
    const test::Outcome outcome =
        command_for({"remove", "#0", "Health"}, {where, "600", folder.file("crash.vrec")});
    expect_failure(outcome, 1, "system     heal");
    EXPECT_THAT(outcome.err, HasSubstr("World      "));
    EXPECT_TRUE(game->running());
  }
}

TEST_F(Misuse, InAnObserverOfTheEditItself) {
  const test::Outcome outcome =
      command_for({"set", "#1", "Healer.healed", "5"}, {"observer", "600"});
  expect_failure(outcome, 1, "entity #1 has no Health");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("last edit  Set Healer.healed of #1 to 5"),
                                 HasSubstr("#1 has Healer {healed: 5}")));
}

TEST_F(Misuse, AWorldWhoseRowsAreHalfDestroyedIsNotRead) {
  const test::Outcome outcome = command_for({"destroy", "Grave"}, {"destructor", "600"});
  expect_failure(outcome, 1, "has no resource Healer");
  EXPECT_THAT(outcome.err, HasSubstr("the World cannot be shown"));
}

TEST_F(Misuse, AnUnattendedRecordingEndsWithIt) {
  for (const char* where : {"recorded", "read-only"}) {
    SCOPED_TRACE(where);
    const std::string file = folder.file("run.vrec");
    // A read-only game never waits.
    const char* seconds = where == std::string("recorded") ? "1" : "600";
    expect_failure(command_for({"record", "-o", file}, {where, seconds}), 1, no_health);
    EXPECT_EQ(game->wait(), aborted);
    const nlohmann::json info = json_of(run({"info", file, "--json"}));
    EXPECT_EQ(info["cut_off"], false);
    EXPECT_EQ(info["crash"]["system"], "heal");
    EXPECT_EQ(json_of(run({"history", file, "0", "Health", "--json"})).back()["frame"], 6);
  }
}

// It skips the kind of message that it does not know, and never holds the game.
TEST_F(Misuse, AConsoleOfRelease1SeesItAndCannotMakeTheGameHang) {
  wire::Socket listener = test::listen_on_free_port();
  start_game(to_string(listener.local().address()), {"system", "1"});
  wire::Channel console(test::accept_one(listener));
  wire::Waker waker;
  const std::atomic<bool> stop{false};
  ASSERT_TRUE(wire::greet_game({console, waker, stop}));
  const wire::RemoveComponent edit{{Entity{0, 0}}, {"Health"}};
  test::send_now(console, pack(wire::ToGame{wire::EditRequest{true, edit}}));
  EXPECT_THAT((test::next_message<wire::Failure, wire::ToConsole>(console)->reason),
              AllOf(HasSubstr(no_health), HasSubstr("heal"), HasSubstr("Remove Health from #0")));
  EXPECT_TRUE((test::next_message<wire::RunState, wire::ToConsole>(console)->paused));
  EXPECT_FALSE((test::next_message<wire::Goodbye, wire::ToConsole>(console))) << "as after a crash";
  EXPECT_EQ(game->wait(), aborted);
}

}  // namespace
}  // namespace vitrine::cli
