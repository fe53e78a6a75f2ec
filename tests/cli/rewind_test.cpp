#include "cli/program.hpp"

namespace vitrine::cli {
namespace {

class Rewind : public testing::Test {
 protected:
  test::Outcome command_for(const Words& words, Words game_words = {}) {
    Listening command(words);
    address = command.address;
    game_words.insert(game_words.begin(), REWINDING_GAME);
    game.emplace(game_words, test::ProcessOptions{
                                 {{"VITRINE_CONSOLE", address}, {"VITRINE_TOKEN", std::nullopt}}});
    return command.finish();
  }

  test::TempFolder folder;
  std::string address;
  std::optional<test::ChildProcess> game;
};

TEST_F(Rewind, BringsBackACallbackAndAPointer) {
  expect_failure(command_for({"rewind", "--frame", "99999999"}), 1, "does not remember frame");
  const std::string file = folder.file("then.vsnap");
  const nlohmann::json result =
      json_of(Listening({"rewind", "--frame", "7", "-o", file, "--json"}, address).finish());
  EXPECT_EQ(result["complete"], true);
  EXPECT_EQ(game->wait(), 0);
  EXPECT_EQ(game->out(), "7 onward\n");
  EXPECT_EQ(result_of(run({"query", file, "Script", "--count"})), "1\n");
}

TEST_F(Rewind, FailsAndNamesWhatCouldNotComeBack) {
  expect_failure(command_for({"rewind", "--frame", "7"}, {"brain"}), 1,
                 "rewound, but could not bring back Brain, because Brain.plan");
  EXPECT_EQ(game->wait(), 0);
  EXPECT_EQ(game->out(), "7 onward\n");
}

}  // namespace
}  // namespace vitrine::cli
