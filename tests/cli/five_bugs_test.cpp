// The tools name the right frame, entity and system for each bug of examples/five_bugs.
#include <filesystem>
#include <sstream>

#include "cli/program.hpp"

namespace vitrine::cli {
namespace {

class FiveBugs : public testing::Test {
 protected:
  std::string saved(const char* name, Words flags = {}) const {
    flags.insert(flags.begin(), {FIVE_BUGS, "--save", folder.file(name)});
    result_of(test::run_program(flags, {{{"VITRINE_CONSOLE", "off"}}}));
    return folder.file(name);
  }

  std::string recorded(const Words& game_call, Words flags) const {
    flags.insert(flags.begin(), {"record", "-o", folder.file("live.vrec")});
    Listening command(flags);
    const test::ChildProcess game(
        game_call, {{{"VITRINE_CONSOLE", command.address}, {"VITRINE_TOKEN", std::nullopt}}});
    result_of(command.finish());
    return folder.file("live.vrec");
  }

  test::TempFolder folder;
};

// "301 #57 chase"
std::string whereabouts(const nlohmann::json& result) {
  return result["frame"].dump() + ' ' + result.value("entity", "") + ' ' +
         result.value("system", "");
}

TEST_F(FiveBugs, TheToolsFindEachInARecordingOfTheRunningGame) {
  const std::string file = recorded({FIVE_BUGS, "--hurry"}, {"--past", "--frames", "600"});
  const test::Outcome doctor = run({"doctor", file, "--json"});
  EXPECT_EQ(doctor.status, 1);
  std::vector<std::string> findings;
  for (const nlohmann::json& finding : nlohmann::json::parse(doctor.out)) {
    findings.push_back(finding.value("severity", "") + ' ' + finding.value("kind", "") + ' ' +
                       whereabouts(finding));
  }
  EXPECT_THAT(findings, testing::ElementsAre("error nan 301 #61 chase",
                                             "error growing_population 1 #11 shoot",
                                             "advice dead_reference 115 #2 bury",
                                             "advice accidental_match 201 #1 chase"));
  Words advice_only{"doctor", file, "--ignore", "nan", "--ignore", "growing_population"};
  const test::Outcome lenient = run(advice_only);
  EXPECT_THAT(result_of(lenient), testing::StartsWith("[advice] dead_reference: Turret\n"));
  EXPECT_THAT(lenient.err, HasSubstr("no errors and 2 pieces of advice"));
  advice_only.emplace_back("--strict");
  EXPECT_EQ(run(advice_only).status, 1);
  EXPECT_EQ(whereabouts(json_of(run({"find", file, "Health.hp > Health.max", "--json"}))),
            "421 #0 drink");
  const nlohmann::json history =
      json_of(run({"history", file, "#0", "Health.hp", "--frame", "421", "--json"}));
  EXPECT_EQ(history.back()["system"], "drink");
  EXPECT_EQ(history.back()["value"], history.back()["before"].get<int>() + 25);
  EXPECT_EQ(json_of(run({"diff", file, saved("again.vrec"), "--json"}))["parted"], nullptr);
}

TEST_F(FiveBugs, HealthyGamesGiveNoFinding) {
  const std::string fixed = saved("fixed.vrec", {"--fixed"});
  EXPECT_EQ(result_of(run({"doctor", fixed, "--strict"})), "no findings\n");
  EXPECT_EQ(json_of(run({"find", fixed, "Health.hp > Health.max", "--json"}))["frame"], nullptr);
  EXPECT_EQ(result_of(run({"doctor", recorded({STRESS, "-c", "-n", "2000"}, {"--frames", "60"})})),
            "no findings\n");
  EXPECT_EQ(result_of(run({"doctor", recorded({QUICKSTART}, {"--frames", "3"})})), "no findings\n");
}

// Runs each line after a "$ " in the tutorial's console blocks, and expects the lines below it.
TEST_F(FiveBugs, TheTutorialShowsWhatItsCommandsPrint) {
  std::istringstream tutorial(test::read_file(test::source_file("docs/tutorial-five-bugs.md")));
  std::vector<std::pair<std::string, std::string>> commands;
  bool in_console = false;
  for (std::string line; std::getline(tutorial, line);) {
    if (line.starts_with("```")) {
      in_console = line == "```console";
    } else if (in_console && line.starts_with("$ ")) {
      commands.emplace_back(line.substr(2), "");
    } else if (in_console) {
      commands.back().second += line + '\n';
    }
  }
  ASSERT_GT(commands.size(), 5U);
  const std::string programs = std::filesystem::path(FIVE_BUGS).parent_path().string();
  const test::ProcessOptions options{
      {{"PATH", programs + ":/usr/bin:/bin"}, {"VITRINE_CONSOLE", "off"}}, folder.path()};
  for (const auto& [command, shown] : commands) {
    EXPECT_EQ(test::run_program({"/bin/sh", "-c", "exec 2>&1; " + command}, options).out, shown)
        << command;
  }
}

}  // namespace
}  // namespace vitrine::cli
