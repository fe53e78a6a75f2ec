// Another system's build of travelling_game.cpp meets this machine's build, and its console.
// VITRINE_OTHER_GAME has the words that start it, one on each line; without it, the game is our
// own.
#include "support/child_process.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sys/resource.h>

#include <cstdlib>
#include <regex>
#include <sstream>

namespace vitrine::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using Words = std::vector<std::string>;

const std::string save = "größe 世界.vsnap";
const std::string recording = "größe 世界.vrec";

Words own_game(const std::string& job) { return {OWN_GAME, job}; }

Words other_game(const std::string& job) {
  const char* const lines = std::getenv("VITRINE_OTHER_GAME");
  std::istringstream text(lines ? lines : OWN_GAME);
  Words words;
  for (std::string word; std::getline(text, word);) words.push_back(word);
  words.push_back(job);
  return words;
}

class Exchange : public testing::Test {
 protected:
  // Without the carriage returns that Windows adds.
  std::string output_of(const Words& command) const {
    Outcome outcome = run_program(command, {.directory = folder.path()});
    EXPECT_EQ(outcome.status, 0) << testing::PrintToString(command) << ": " << outcome.err;
    std::erase(outcome.out, '\r');
    return outcome.out;
  }

  std::string console(Words words) const {
    words.insert(words.begin(), CONSOLE);
    return output_of(words);
  }

  // The game dials only once the command has its port. Returns what both print.
  std::pair<std::string, std::string> live(Words words) const {
    words.insert(words.begin(), CONSOLE);
    words.insert(words.begin() + 2, {"--listen", "127.0.0.1:0"});
    ProcessOptions options{{{"VITRINE_TOKEN", "clé 世界"}}, folder.path()};
    ChildProcess command(words, options);
    options.environment["VITRINE_CONSOLE"] = command.wait_for_line("listening on ").value_or("off");
    ChildProcess game(other_game("play"), options);
    EXPECT_EQ(command.wait(), 0) << command.err() << game.err();
    game.close_input();
    EXPECT_EQ(game.wait(), 0) << game.err();
    return {command.out(), game.out()};
  }

  const TempFolder folder;
};

TEST_F(Exchange, SixtyFramesEndInTheSameBits) {
  const std::string hash = output_of(own_game("write"));
  EXPECT_EQ(hash.size(), 17U);
  EXPECT_EQ(output_of(other_game("write")), hash);
}

TEST_F(Exchange, EachGameLoadsTheOthersSaveAndRecording) {
  output_of(own_game("write"));
  output_of(other_game("read"));
  output_of(other_game("write"));
  EXPECT_THAT(folder.names(), testing::ElementsAre(recording, save));
  output_of(own_game("read"));
}

TEST_F(Exchange, TheConsoleShowsTheSameNamesAndValues) {
  const auto rows = [&](const std::string& file) {
    const std::string text = console({"query", file, "*", "--format", "csv"});
    return std::regex_replace(text, std::regex("<long long>"), "<long>");
  };
  output_of(own_game("write"));
  const std::string own = rows(save);
  EXPECT_THAT(own, testing::AllOf(HasSubstr("travel::Sailor.mood"), HasSubstr("Zoë 世界"),
                                  HasSubstr("wild"), HasSubstr("-1099511627776")));
  output_of(other_game("write"));
  EXPECT_TRUE(rows(save) == own);
  EXPECT_TRUE(rows(recording) == own);
}

TEST_F(Exchange, ACrashLeavesARecordingThatNamesItsCause) {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  EXPECT_NE(run_program(other_game("crash"), {.directory = folder.path()}).status, 0);
  EXPECT_THAT(console({"info", recording, "--json"}),
              HasSubstr(R"(signal 6, an abort) in \"sink\", after frame 5)"));
}

TEST_F(Exchange, TheConsoleCapturesAndQueries) {
  EXPECT_THAT(live({"capture", "-o", "live.vsnap", "--json", "--game", "travelling_game"}).first,
              ContainsRegex("\"entities\": ?1005"));
  EXPECT_EQ(console({"query", "live.vsnap", "Cargo.weight < -1999999999", "--count"}), "1\n");
  EXPECT_EQ(console({"query", "live.vsnap", "Sailor.mood == wild", "--count"}), "1\n");
}

TEST_F(Exchange, TheConsoleRecordsWhoWroteAField) {
  live({"record", "-o", "live.vrec", "--frames", "10"});
  EXPECT_THAT(console({"history", "live.vrec", "#1003", "Age.frames"}), HasSubstr("grow older"));
}

TEST_F(Exchange, TheConsoleEditsAndBreaks) {
  EXPECT_THAT(live({"set", "Cargo", "Cargo.weight", "--", "-7"}).second, testing::StartsWith("-7"));
  live({"set", "Sailor", "Sailor.mood", "wild"});
  EXPECT_THAT(live({"break", "Sailor.mood == wild", "--changes", "Age.frames"}).first,
              HasSubstr("grow older"));
}

}  // namespace
}  // namespace vitrine::test
