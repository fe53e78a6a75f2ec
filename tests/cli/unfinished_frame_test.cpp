// The frame in which a game ends is in its recording, or is named as missing.
#include "cli/program.hpp"

namespace vitrine::cli {
namespace {

class UnfinishedFrame : public testing::TestWithParam<std::tuple<std::string, bool>> {
 protected:
  static std::string loop() { return std::get<0>(GetParam()); }
  static bool detail() { return std::get<1>(GetParam()); }

  static void play(const std::string& console, Words words) {
    words.insert(words.begin(), {QUITTING_GAME, loop()});
    test::ChildProcess(words, {{{"VITRINE_CONSOLE", console}, {"VITRINE_TOKEN", std::nullopt}}})
        .wait();
  }

  test::Outcome record(const char* how) const {
    Words words{"record", "-o", file, "--json"};
    if (!detail()) words.emplace_back("--no-detail");
    Listening command(words);
    play(command.address, {how, "0"});
    return command.finish();
  }

  void play_into_file(const char* how) const { play("off", {how, detail() ? "1" : "0", file}); }

  [[nodiscard]] nlohmann::json found() const {
    return json_of(run({"find", file, "Health.hp < 0", "--json"}));
  }

  void expect_the_fifth_frame() const {
    const char* author = loop() == "own" ? "(outside any system)" : "hurt";
    const nlohmann::json match = found();
    EXPECT_EQ(match["frame"], 5);
    EXPECT_EQ(match["system"], detail() ? author : "(unknown)");
    EXPECT_EQ(json_of(run({"history", file, "0", "Health.hp", "--json"})).back()["value"], -1);
  }

  void expect_it_missing() const {
    const nlohmann::json match = found();
    EXPECT_EQ(match["complete"], false);
    EXPECT_EQ(match["missing_frames"], 1);
    const nlohmann::json last = json_of(run({"history", file, "0", "Health.hp", "--json"})).back();
    EXPECT_EQ(last["change"], "missing");
    EXPECT_EQ(last["frame"], 5);
  }

  test::TempFolder folder;
  const std::string file = folder.file("run.vrec");
};

INSTANTIATE_TEST_SUITE_P(Loops, UnfinishedFrame,
                         testing::Combine(testing::Values("schedule", "parallel", "own"),
                                          testing::Bool()));

TEST_P(UnfinishedFrame, ArrivesAfterAnExitOrAnException) {
  for (const char* how : {"exit", "throw", "blocked"}) {
    SCOPED_TRACE(how);
    EXPECT_EQ(json_of(record(how))["cut_off"], false);
    expect_the_fifth_frame();
  }
}

TEST_P(UnfinishedFrame, IsNotAddedToAGameThatEndsBetweenFrames) {
  EXPECT_EQ(json_of(record("whole"))["frames"], 4);
  EXPECT_EQ(found()["complete"], true);
}

TEST_P(UnfinishedFrame, AndOthersCanBeSearchedWithinOnlyWithDetail) {
  play_into_file("save");
  EXPECT_THAT(run({"find", file, "Health.hp < -1", "--within-frames"}).err,
              HasSubstr(detail() ? "no frame matches" : "recorded without detail"));
  EXPECT_EQ(found()["undone"], false);
}

TEST_P(UnfinishedFrame, IsComparedWithThatOfAnotherRun) {
  play_into_file("save");
  EXPECT_EQ(json_of(run({"diff", file, file, "--json"}))["frames_compared"], 5);
}

TEST_P(UnfinishedFrame, IsInAFileThatASystemSavesOrAnExceptionLeaves) {
  for (const char* how : {"save", "uncaught"}) {
    SCOPED_TRACE(how);
    play_into_file(how);
    expect_the_fifth_frame();
    EXPECT_EQ(found()["complete"], true);
  }
}

TEST_P(UnfinishedFrame, IsMissingWhereTheWorldCannotBeRead) {
  for (const char* how : {"signal", "thread"}) {
    SCOPED_TRACE(how);
    EXPECT_EQ(record(how).status, 1);
    expect_it_missing();
  }
  play_into_file("segv");
  expect_it_missing();
}

TEST_P(UnfinishedFrame, OfACrashIsAnErrorToTheDoctor) {
  play_into_file("segv");
  const test::Outcome outcome = run({"doctor", file, "--json"});
  EXPECT_EQ(outcome.status, 1);
  const nlohmann::json first = nlohmann::json::parse(outcome.out).at(0);
  EXPECT_EQ(first["kind"], "crash");
  EXPECT_EQ(first["subject"], loop() == "own" ? "game" : "game_over");
  EXPECT_EQ(run({"doctor", file, "--frame", "3"}).status, 0);
}

}  // namespace
}  // namespace vitrine::cli
