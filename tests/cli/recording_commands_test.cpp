#include <csignal>
#include <filesystem>

#include "cli/program.hpp"

namespace vitrine::cli {
namespace {

class RecordingCommands : public testing::Test {
 protected:
  void start_game(const Listening& command, const char* mode = "") {
    game.emplace(Words{CLI_GAME, mode}, test::ProcessOptions{{{"VITRINE_CONSOLE", command.address},
                                                              {"VITRINE_TOKEN", std::nullopt}}});
  }

  nlohmann::json record(Words flags) {
    flags.insert(flags.begin(), {"record", "-o", file, "--json"});
    Listening command(flags);
    start_game(command);
    return json_of(command.finish());
  }

  [[nodiscard]] bool has_frames() const { return run({"info", file}).status == 0; }

  test::TempFolder folder;
  const std::string file = folder.file("run.vrec");
  std::optional<test::ChildProcess> game;
};

TEST_F(RecordingCommands, EveryCommandTakesAFrameOfARecording) {
  EXPECT_EQ(record({"--frames", "12"})["frames"], 12);
  const nlohmann::json history = json_of(run({"history", file, "10", "Age.frames", "--json"}));
  ASSERT_GE(history.size(), 3U);
  const nlohmann::json& change = history[history.size() - 2];
  EXPECT_EQ(change["system"], "age");
  EXPECT_EQ(change["value"], change["frame"]);
  EXPECT_EQ(json_of(run({"info", file, "--json"}))["frame"], history.back()["frame"]);

  const std::string frame = change["frame"].dump();
  EXPECT_EQ(result_of(run({"query", file, "Age.frames == " + frame, "--frame", frame, "--count"})),
            "1\n");
  EXPECT_EQ(json_of(run({"stats", file, "Age.frames", "--frame", frame, "--json"}))["max"],
            change["frame"]);
  EXPECT_EQ(json_of(run({"find", file, "Age.frames >= " + frame, "--json"}))["frame"],
            change["frame"]);
  EXPECT_EQ(json_of(run({"find", file, "Age.frames < 0", "--json"}))["frame"], nullptr);
  EXPECT_EQ(json_of(run({"diff", file, "--from", frame, "--json"}))["changed"], 1);
  const std::string snapshot = folder.file("frame.vsnap");
  result_of(run({"export", file, "--frame", frame, "-o", snapshot}));
  EXPECT_EQ(json_of(run({"diff", snapshot, file, "--frame", frame, "--json"}))["changed"], 0);
  EXPECT_EQ(json_of(run({"diff", file, file, "--json"}))["parted"], nullptr);
  EXPECT_EQ(json_of(run({"diff", file, file, "--from", frame, "--json"}))["changed"], 0);
  EXPECT_EQ(result_of(run({"history", file, "Gravity.pull", "--json"})), "[]\n");
  EXPECT_EQ(result_of(run({"doctor", file, "--json"})), "[]\n");
  EXPECT_EQ(result_of(run({"doctor", snapshot})), "no findings\n");

  const nlohmann::json always = json_of(run({"find", file, "Age", "--json"}));
  EXPECT_EQ(always["already"], "before_start");
  EXPECT_THAT(result_of(run({"find", file, "Age"})), HasSubstr("it was already so"));

  expect_failure(run({"info", file, "--frame", "999999999"}), 2,
                 "has no frame 999999999; it holds frames");
  expect_failure(run({"history", snapshot, "10", "Age.frames"}), 2, "not a recording");
  expect_failure(run({"history", file, "ten", "Age.frames"}), 2, "is not an entity");
  expect_failure(run({"history", file, "10", "Age.frame"}), 2, "did you mean frames?");
  expect_failure(run({"history", file, "77", "Age.frames"}), 1, "#77 is in none of these frames");
  expect_failure(run({"find", file, "Agee"}), 2, "did you mean Age?");
  expect_failure(run({"diff", file}), 2, "B is required");
  expect_failure(run({"doctor", file, "--ignore", "nann"}), 2, "no kind is named");
}

TEST_F(RecordingCommands, FindDoesNotDenyAMatchThatALaterSystemRepairs) {
  Listening command({"record", "-o", file, "--frames", "3"});
  start_game(command, "flickers");
  result_of(command.finish());
  const test::Outcome found = run({"find", file, "Position.y < 0", "--json"});
  EXPECT_EQ(json_of(found)["within_frame"], json_of(run({"info", file, "--json"}))["first_frame"]);
  EXPECT_THAT(found.err, HasSubstr("by sink"));
}

TEST_F(RecordingCommands, BreakSaysWhatMatchesAlready) {
  Listening command({"break", "Health.hp > 75"});
  start_game(command);
  EXPECT_TRUE(command.process.wait_for_line("matches 2 entities already"));
}

TEST_F(RecordingCommands, WithoutDetailNobodyIsBlamed) {
  record({"--frames", "3", "--no-detail"});
  EXPECT_EQ(json_of(run({"history", file, "10", "Age.frames", "--json"})).back()["system"],
            "(unknown)");
}

TEST_F(RecordingCommands, ACutOffRecordingOpensAndSaysSo) {
  record({"--frames", "20"});
  const std::string bytes = test::read_file(file);
  const test::Outcome cut =
      run({"info", folder.write("cut.vrec", bytes.substr(0, bytes.size() - 200)), "--json"});
  EXPECT_THAT(cut.err, HasSubstr("cut off after frame " + json_of(cut)["frame"].dump()));
  EXPECT_LT(json_of(cut)["frame"], json_of(run({"info", file, "--json"}))["frame"]);
  expect_failure(run({"info", folder.write("stub.vrec", bytes.substr(0, 40))}), 1, "cut off");
}

TEST_F(RecordingCommands, ADamagedFrameIsNamedAndTheOthersAreServed) {
  record({"--frames", "20"});
  const std::string last = json_of(run({"info", file, "--json"}))["frame"].dump();
  std::string bytes = test::read_file(file);
  bytes[bytes.size() - 33] ^= 1;  // The last byte before the end record.
  const std::string damaged = folder.write("damaged.vrec", bytes);
  for (const Words& words : {Words{"info", damaged}, Words{"find", damaged, "Age.frames < 0"},
                             Words{"history", damaged, "10", "Age.frames"},
                             Words{"diff", file, damaged}, Words{"doctor", damaged}}) {
    const test::Outcome outcome = run(words);
    EXPECT_EQ(outcome.status, 0) << words[0] << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("frame " + last + " is damaged")) << words[0];
  }
  expect_failure(run({"info", damaged, "--frame", last}), 1, "frame " + last + " is damaged");
}

TEST_F(RecordingCommands, CtrlCOrADyingGameLeavesAGoodFile) {
  for (const bool interrupt : {true, false}) {
    std::filesystem::remove(file);
    Listening command({"record", "-o", file});
    start_game(command);
    ASSERT_TRUE(test::eventually([&] { return has_frames(); }));
    interrupt ? command.process.signal(SIGINT) : game->signal(SIGKILL);
    if (interrupt) {
      EXPECT_THAT(result_of(command.finish()), HasSubstr("saved"));
    } else {
      expect_failure(command.finish(), 1, "is cut off: the game was killed");
    }
    const test::Outcome info = run({"info", file, "--json"});
    EXPECT_EQ(json_of(info)["entities"], 11);
    EXPECT_EQ(json_of(info)["cut_off"], !interrupt);
  }
}

TEST_F(RecordingCommands, AGameThatEndsNoFrameLeavesNoFile) {
  Listening command({"record", "-o", file});
  start_game(command, "hangs");
  ASSERT_TRUE(command.process.wait_for_line("recording to"));
  command.process.signal(SIGINT);
  expect_failure(command.finish(), 1, "nothing was recorded");
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

TEST_F(RecordingCommands, BreakNamesTheSystemAndSavesTheMoment) {
  const std::string snapshot = folder.file("hit.vsnap");
  Listening command({"break", "Frozen", "--changes", "Age.frames", "-o", snapshot, "--json"});
  start_game(command);
  const nlohmann::json hit = json_of(command.finish());
  EXPECT_EQ(hit["system"], "age");
  EXPECT_EQ(hit["entity"], "#10");
  EXPECT_EQ(result_of(run({"query", snapshot, "Age.frames == " + hit["frame"].dump(), "--count"})),
            "1\n");
}

}  // namespace
}  // namespace vitrine::cli
