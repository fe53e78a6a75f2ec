// The last frames of a recording arrive or are named as lost, and no answer ignores missing ones.
#include <csignal>

#include "cli/program.hpp"

namespace vitrine::cli {
namespace {

using testing::Not;

class LastFrames : public testing::Test {
 protected:
  void start_game(const std::string& console, Words how) {
    how.insert(how.begin(), ENDING_GAME);
    game.emplace(
        how, test::ProcessOptions{{{"VITRINE_CONSOLE", console}, {"VITRINE_TOKEN", std::nullopt}}});
  }

  void expect_last_frame() const {
    const nlohmann::json info = json_of(run({"info", file, "--json"}));
    EXPECT_EQ(info["last_frame"], 40);
    EXPECT_EQ(info["cut_off"], false);
    EXPECT_EQ(json_of(run({"find", file, "Health.hp < 0", "--json"}))["frame"], 40);
  }

  void expect_all_counted(Listening& command) const {
    const nlohmann::json result = json_of(command.finish());
    EXPECT_EQ(result["frames"].get<int>() + result["dropped"].get<int>(), 40);
    EXPECT_EQ(result["lost"], 0);
    expect_last_frame();
  }

  test::TempFolder folder;
  const std::string file = folder.file("run.vrec");
  const Words record{"record", "-o", file, "--json"};
  std::optional<test::ChildProcess> game;
};

TEST_F(LastFrames, ArriveFromAGameThatReturnsOrCallsExit) {
  for (const char* how : {"return", "exit"}) {
    SCOPED_TRACE(how);
    Listening command(record);
    start_game(command.address, {how});
    expect_all_counted(command);
    EXPECT_EQ(game->wait(), 0);
  }
}

TEST_F(LastFrames, ArriveAfterCtrlC) {
  Listening command(record);
  start_game(command.address, {"waits"});
  ASSERT_TRUE(game->wait_for_line("played"));
  command.process.signal(SIGINT);
  expect_all_counted(command);
}

TEST_F(LastFrames, AreInTheGamesOwnFileAndItsCrashFile) {
  for (const char* how : {"save", "abort"}) {
    SCOPED_TRACE(how);
    start_game("off", {how, file});
    game->wait();
    expect_last_frame();
  }
}

TEST_F(LastFrames, OfAKilledGameAreSaidToBeMissing) {
  Listening command(record);
  start_game(command.address, {"waits"});
  ASSERT_TRUE(test::eventually([&] { return run({"info", file}).status == 0; }));
  game->kill();
  const test::Outcome outcome = command.finish();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(nlohmann::json::parse(outcome.out)["cut_off"], true);
  const test::Outcome found = run({"find", file, "Health.hp < -5", "--json"});
  EXPECT_EQ(json_of(found)["complete"], false);
  EXPECT_THAT(found.err, HasSubstr(" on are missing"));
}

// It has frames 1, 2, 5 and 6, and the game crashed in frame 12. The hp of #0 is always 10, and
// that of #1 becomes 1 in frame 5.
const std::string& lacking() {
  static const std::string path =
      test::source_file("tests/game/recording/samples/version-2-loss.vrec");
  return path;
}
constexpr const char* all_missing = "frames 3 to 4 and 7 to 12 are missing";

TEST(MissingFrames, InfoCountsThem) {
  const nlohmann::json info = json_of(run({"info", lacking(), "--json"}));
  EXPECT_EQ(info["dropped"], 2);
  EXPECT_EQ(info["lost"], 5);
  EXPECT_EQ(info["cut_off"], true);
  EXPECT_THAT(result_of(run({"info", lacking()})), HasSubstr(all_missing));
}

TEST(MissingFrames, FindSaysNoOnlyOfFramesThatItSaw) {
  const test::Outcome unknown = run({"find", lacking(), "Health.hp < 0", "--json"});
  EXPECT_EQ(json_of(unknown)["complete"], false);
  EXPECT_EQ(json_of(unknown)["missing_frames"], 8);
  EXPECT_THAT(unknown.err, HasSubstr("cannot tell: the recorded frames do not match, but " +
                                     std::string(all_missing)));
  EXPECT_THAT(unknown.err, Not(HasSubstr("no frame matches")));

  const test::Outcome no =
      run({"find", lacking(), "Health.hp < 0", "--from", "5", "--frame", "6", "--json"});
  EXPECT_EQ(json_of(no)["complete"], true);
  EXPECT_THAT(no.err, HasSubstr("no frame matches, of frames 5 to 6"));

  const nlohmann::json late = json_of(run({"find", lacking(), "Health.hp == 1", "--json"}));
  EXPECT_EQ(late["already"], "in_gap");
  EXPECT_EQ(late["missing_frames"], 2);
}

TEST(MissingFrames, HistoryNeverSaysNever) {
  const test::Outcome same = run({"history", lacking(), "0", "Health.hp", "--json"});
  EXPECT_EQ(json_of(same).at(0)["change"], "missing");
  for (const test::Outcome& outcome :
       {same, run({"history", lacking(), "0"}), run({"history", lacking(), "9"})}) {
    EXPECT_THAT(outcome.err, HasSubstr("cannot tell"));
    EXPECT_THAT(outcome.err, HasSubstr(all_missing));
    EXPECT_THAT(outcome.err, Not(HasSubstr("never")));
  }
  EXPECT_THAT(run({"history", lacking(), "0", "Health.hp", "--frame", "2"}).err,
              HasSubstr("it never changed in frames 1 to 2"));

  const test::Outcome changed = run({"history", lacking(), "1", "Health.hp", "--json"});
  EXPECT_EQ(json_of(changed).at(0)["already"], "in_gap");
  EXPECT_EQ(json_of(changed).back()["change"], "missing");
  EXPECT_THAT(changed.err, HasSubstr("there may be more changes"));
  EXPECT_THAT(run({"history", lacking(), "1", "Health.hp"}).out, HasSubstr("up to 5"));
}

TEST(MissingFrames, TheDoctorGivesNoCleanBill) {
  const nlohmann::json findings =
      json_of(run({"doctor", lacking(), "--ignore", "crash", "--json"}));
  EXPECT_EQ(findings.at(0)["kind"], "missing_frames");
  EXPECT_THAT(findings.at(0)["message"].get<std::string>(), HasSubstr(all_missing));
  EXPECT_EQ(result_of(run({"doctor", lacking(), "--frame", "2"})), "no findings\n");
}

TEST(MissingFrames, DiffDoesNotSayThatTwoRunsAgree) {
  EXPECT_THAT(result_of(run({"diff", lacking(), lacking()})),
              HasSubstr("cannot tell whether the recordings part"));
  EXPECT_EQ(json_of(run({"diff", lacking(), lacking(), "--json"}))["complete"], false);
  const nlohmann::json seen =
      json_of(run({"diff", lacking(), lacking(), "--from", "5", "--frame", "6", "--json"}));
  EXPECT_EQ(seen["frames_compared"], 2);
  EXPECT_EQ(seen["complete"], true);
}

}  // namespace
}  // namespace vitrine::cli
