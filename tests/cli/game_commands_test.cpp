#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <memory>

#include "cli/program.hpp"

namespace vitrine::cli {
namespace {

class GameCommands : public testing::Test {
 protected:
  void start_game(const Listening& command, const char* mode = "") {
    address_ = command.address;
    game = std::make_unique<test::ChildProcess>(
        Words{CLI_GAME, mode},
        test::ProcessOptions{{{"VITRINE_CONSOLE", address_}, {"VITRINE_TOKEN", std::nullopt}}});
  }

  // The first command of a test starts the game, which dials each later one on the same port.
  test::Outcome live(const Words& words, const char* mode = "") {
    Listening command(words, address_);
    if (!game) start_game(command, mode);
    return command.finish();
  }

  std::string now(const char* query, const char* columns) {
    result_of(live({"capture", "-o", file}));
    const std::string csv = result_of(
        run({"query", file, query, "--format", "csv", "--columns", columns, "--sort", "entity"}));
    return csv.substr(csv.find('\n') + 1);
  }

  test::TempFolder folder;
  const std::string file = folder.file("world.vsnap");
  std::unique_ptr<test::ChildProcess> game;

 private:
  std::string address_ = "127.0.0.1:0";
};

TEST_F(GameCommands, CaptureSavesASnapshotAndTheGameRunsOn) {
  const test::Outcome outcome = live({"capture", "-o", file, "--json"});
  const nlohmann::json result = json_of(outcome);
  EXPECT_EQ(result["entities"], 11);
  EXPECT_GT(result["bytes"], 11 * 8);
  EXPECT_GT(result["pause_ms"], 0);
  EXPECT_GE(result["total_ms"], result["pause_ms"]);
  EXPECT_THAT(outcome.err, HasSubstr("connected to arena"));
  EXPECT_EQ(result_of(run({"query", file, "Health.hp >= 50", "--count"})), "5\n");

  const std::string later = folder.file("later.json");
  EXPECT_THAT(result_of(live({"capture", "-o", later})), HasSubstr("saved 11 entities"));
  EXPECT_THAT(result_of(run({"diff", file, later})), HasSubstr("#10  Age.frames: "));
}

TEST_F(GameCommands, WithNoGameCaptureTimesOutAndKeepsTheOldFile) {
  folder.write("world.vsnap", "old");
  expect_failure(Listening({"capture", "-o", file, "--timeout", "0.05"}).finish(), 1,
                 "no game connected");
  EXPECT_EQ(test::read_file(file), "old");
  EXPECT_THAT(folder.names(), testing::ElementsAre("world.vsnap"));
}

TEST_F(GameCommands, AWrongPathFailsBeforeTheWait) {
  expect_failure(Listening({"capture", "-o", folder.file("absent/a.vsnap")}).finish(), 1,
                 "absent/a.vsnap");
}

TEST_F(GameCommands, APortInUseIsNamed) {
  const Listening first({"capture", "-o", file});
  const test::Outcome second = Listening({"capture", "-o", file}, first.address).finish();
  expect_failure(second, 1, first.address);
  EXPECT_THAT(second.err, HasSubstr("in use"));
}

TEST_F(GameCommands, AGameKilledDuringTheSnapshotLeavesNoFile) {
  expect_failure(live({"capture", "-o", file}, "dies"), 1, "snapshot");
  EXPECT_EQ(game->wait(), 128 + SIGKILL);
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

TEST_F(GameCommands, AGameThatEndsNoFrameIsExplained) {
  Listening capture({"capture", "-o", file});
  start_game(capture, "hangs");
  EXPECT_TRUE(capture.process.wait_for_line("end_frame()")) << capture.process.err();
}

TEST_F(GameCommands, AStrangersJunkIsReportedAndTheWaitGoesOn) {
  Listening capture({"capture", "-o", file});
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  address.sin_port = htons(static_cast<std::uint16_t>(std::stoi(capture.address.substr(10))));
  const int stranger = ::socket(AF_INET, SOCK_STREAM, 0);
  ASSERT_EQ(::connect(stranger, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  const std::string junk = "\x1B[2J junk that is no greeting of any game at all\r\n";
  ASSERT_EQ(::write(stranger, junk.data(), junk.size()), std::ssize(junk));
  EXPECT_TRUE(capture.process.wait_for_line("does not speak")) << capture.process.err();
  ::close(stranger);
  start_game(capture);
  const test::Outcome outcome = capture.finish();
  EXPECT_THAT(result_of(outcome), HasSubstr("11 entities"));
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("\x1B")));
}

TEST_F(GameCommands, SetChangesFieldsAndResources) {
  EXPECT_EQ(result_of(live({"set", "Health.hp < 20", "Position", "{x: -1.5, y: 7}"})),
            "changed 2 entities\n");
  result_of(live({"set", "Bag", "Bag.coins", "[4, 5]"}));
  result_of(live({"set", "", "Gravity.pull", "-2"}));
  EXPECT_EQ(now("Position.y > 0 || Bag", "Position.x,Bag"),
            "#0,-1.5,\n#1,-1.5,\n#10,,\"[4, 5]\"\n");
  EXPECT_THAT(result_of(run({"info", file})), HasSubstr("{pull: -2}"));
}

TEST_F(GameCommands, AResourceIsToldFromAComponentOfItsType) {
  result_of(live({"set", "", "Gravity.pull", "-2"}, "floats"));
  EXPECT_EQ(now("Gravity", "Gravity.pull"), "#11,1\n");
  EXPECT_THAT(result_of(run({"info", file})), HasSubstr("{pull: -2}"));
  result_of(live({"set", "Gravity", "Gravity.pull", "3"}));
  const std::string frames = folder.file("frames.vrec");
  result_of(live({"record", "-o", frames, "--frames", "4"}));
  for (const char* field : {"Gravity.pull", "resource(Gravity).pull"})
    EXPECT_THAT(result_of(run({"history", frames, field})), HasSubstr("strengthen")) << field;
  EXPECT_EQ(result_of(run({"history", frames, "#11", "Gravity.pull"})), "");
  expect_failure(run({"history", frames, "Gravity.pul"}), 2, "did you mean pull");
  const char* const field = "resource(Gravity).pull";
  for (const Words& words : {Words{"history", frames, "#11", field}, Words{"stats", file, field},
                             Words{"query", file, "", "--columns", field}})
    expect_failure(run(words), 2, "belongs to a resource");
}

TEST_F(GameCommands, AWrongEditChangesNothing) {
  expect_failure(live({"set", "#1", "Health.hp", "256"}), 2, "from 0 to 255");
  expect_failure(live({"destroy", ""}), 2, "the query is empty");
  expect_failure(live({"set", "#1", "Gravity.pull", "1"}), 2, "belongs to a resource");
  expect_failure(live({"break", "#1", "--changes", "Gravity.pull"}), 2, "belongs to a resource");
  expect_failure(live({"destroy", "#99"}), 1, "no entity matches");
  EXPECT_EQ(now("#1", "Health"), "#1,10\n");
}

TEST_F(GameCommands, AWrongCallFailsBeforeTheWait) {
  const auto refused = [](Words words, const char* cause) {
    words.insert(words.end(), {"--timeout", "0.05"});
    expect_failure(Listening(std::move(words)).finish(), 2, cause);
  };
  refused({"destroy", ""}, "the query is empty");
  refused({"clone", "Health.hp <"}, "column 12: expected a name or a value");
  refused({"watch", "(Health"}, "expected )");
  refused({"remove", "Health)", "Health"}, "expected the end");
  refused({"set", "Health | Bag", "Health.hp", "1"}, "write ||");
  refused({"capture", "-o", folder.file("a.vrec")}, "vitrine record");
}

TEST_F(GameCommands, AValueThatLooksLikeAFlagGoesAfterTwoDashes) {
  test::ChildProcess set(
      call_of({"set", "--listen", "127.0.0.1:0", "#1", "Position.x", "--", "-inf"}),
      without_display());
  const std::string address = set.wait_for_line("listening on ").value_or("off");
  const test::ChildProcess arena(
      Words{CLI_GAME, ""},
      test::ProcessOptions{{{"VITRINE_CONSOLE", address}, {"VITRINE_TOKEN", std::nullopt}}});
  EXPECT_EQ(set.wait(), 0) << set.err();
}

TEST_F(GameCommands, AnEditRefusesToChooseBetweenTwoGames) {
  Listening first({"systems"});
  start_game(first);
  const auto other = std::move(game);
  start_game(first);
  result_of(first.finish());
  // On a loaded machine, one of them may dial too late.
  test::Outcome outcome;
  EXPECT_TRUE(test::eventually([&] { return (outcome = live({"destroy", "#99"})).status == 2; }));
  const std::string pid = std::to_string(other->pid());
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("--game"), HasSubstr("(pid " + pid + ")")));
  EXPECT_EQ(result_of(live({"destroy", "#1", "--game", pid})), "destroyed 1 entity\n");
}

TEST_F(GameCommands, AReadOnlyGameRefusesEdits) {
  expect_failure(live({"destroy", "*"}, "read-only"), 1, "read-only");
}

TEST_F(GameCommands, StructuralEditsReachTheGame) {
  EXPECT_EQ(result_of(live({"spawn", "Health"})), "#11\n");
  EXPECT_EQ(json_of(live({"clone", "#9", "--json"}))["created"], nlohmann::json({"#12"}));
  result_of(live({"add", "#12", "Frozen", "ChildOf(#11)"}));
  result_of(live({"remove", "#9", "Health"}));
  EXPECT_EQ(result_of(live({"destroy", "Position.x < 9"})), "destroyed 9 entities\n");
  EXPECT_EQ(now("*", "Health,Frozen,ChildOf"), "#9,,,\n#10,,true,\n#11,0,,\n#12,90,true,#11\n");
}

TEST_F(GameCommands, WatchPrintsTheValuesAndThenTheChanges) {
  EXPECT_THAT(result_of(live({"watch", "Age || #1", "--limit", "4"})),
              testing::AllOf(HasSubstr("Position {x: 1, y: 0}"),
                             testing::ContainsRegex("#10  Age.frames: [0-9]+ -> [0-9]+\n$")));
}

TEST_F(GameCommands, WatchEndsWithTheGame) {
  Listening watch({"watch", "#1", "--json"});
  start_game(watch);
  ASSERT_TRUE(watch.process.wait_for_line("#1"));
  game->signal(SIGKILL);
  EXPECT_EQ(json_of(watch.finish())["state"], "first");
}

TEST_F(GameCommands, SystemsListsWhatEachWrites) {
  const nlohmann::json system =
      json_of(live({"systems", "--json", "--game", "arena"}))["systems"].at(0);
  EXPECT_EQ(system["name"], "age");
  EXPECT_EQ(system["matches"], 1);
  EXPECT_EQ(system["writes"], nlohmann::json({"Age"}));
}

TEST_F(GameCommands, QueriesPassOverPrefabsAndMarkDisabledRows) {
  result_of(live({"capture", "-o", file}, "prefabs"));
  const test::Outcome count = run({"query", file, "Health", "--count"});
  EXPECT_EQ(result_of(count), "11\n");
  EXPECT_EQ(count.err,
            "note: passed over 1 prefab, which this finds: Health, Prefab\n"
            "note: 1 match is disabled\n");
  EXPECT_EQ(run({"query", file, "Age", "--count"}).err, "");
  EXPECT_EQ(json_of(run({"stats", file, "Health.hp", "--json"}))["count"], 11);

  Words rows{"query", file, "Health.hp > 80 || #11", "--columns", "Health", "--sort", "entity"};
  EXPECT_EQ(result_of(run(rows)),
            "entity          Health.hp\n"
            "#9                     90\n"
            "#11 (prefab)          200\n"
            "#12 (disabled)        200\n");
  rows.emplace_back("--json");
  EXPECT_EQ(json_of(run(rows)), nlohmann::json::parse(R"([
    {"entity": "#9", "Health.hp": 90},
    {"entity": "#11", "Health.hp": 200, "vitrine::Prefab": true},
    {"entity": "#12", "Health.hp": 200, "vitrine::Disabled": true}])"));

  // A conversion keeps the whole World.
  result_of(run({"export", file, "-o", folder.file("all.json")}));
  const nlohmann::json info = json_of(run({"info", folder.file("all.json"), "--json"}));
  EXPECT_EQ(info["entities"], 13);
  EXPECT_EQ(info["prefabs"], 1);
  EXPECT_EQ(info["disabled"], 1);
}

TEST_F(GameCommands, EditsLeaveAPrefabAloneUnlessTheyNameIt) {
  const auto changed = [&](Words words) {
    words.emplace_back("--json");
    return json_of(live(words, "prefabs"))["changed"];
  };
  EXPECT_EQ(changed({"set", "Health", "Health.hp", "1"}), 11);
  EXPECT_EQ(changed({"remove", "*", "Position"}), 11);
  EXPECT_EQ(changed({"destroy", "Health"}), 11);
  EXPECT_EQ(now("Health || Prefab", "Position.x,Health.hp"), "#11,0,200\n");
  expect_failure(live({"destroy", "Health"}), 1, "passed over 1 prefab");
  EXPECT_EQ(changed({"set", "Health, Prefab", "Health.hp", "7"}), 1);
  EXPECT_EQ(changed({"set", "#11", "Position.x", "3"}), 1);
  EXPECT_EQ(now("#11", "Position.x,Health.hp"), "#11,3,7\n");
}

TEST_F(GameCommands, BreakpointsAndSearchesPassOverPrefabs) {
  EXPECT_EQ(json_of(live({"break", "Bag", "--json"}, "prefabs"))["system"], "raid");
  EXPECT_EQ(json_of(live({"break", "Bag", "--dies", "--json"}))["system"], "retreat");
  EXPECT_EQ(json_of(live({"break", "Bag, Prefab", "--json"}))["system"], "draft");
  const std::string frames = folder.file("run.vrec");
  result_of(live({"record", "-o", frames, "--frames", "3"}));
  const auto finder = [&](const char* query) {
    return json_of(run({"find", frames, query, "--within-frames", "--json"}))["system"];
  };
  EXPECT_EQ(finder("Bag, !Age"), "raid");
  EXPECT_EQ(finder("Bag, Prefab"), "draft");
}

TEST_F(GameCommands, NoSystemSeesHalfOfAValue) {
  result_of(live({"set", "#1", "Position", "{x: 4, y: 4}"}, "aims"));
  EXPECT_EQ(now("#1", "Position"), "#1,4,4\n");
}

TEST_F(GameCommands, AnObserverHearsOfAValueOnceAndWhole) {
  result_of(live({"set", "#1", "Position", "{x: 4, y: 4}"}, "corrects"));
  EXPECT_EQ(now("#1", "Position,Health"), "#1,4,4,11\n");
}

}  // namespace
}  // namespace vitrine::cli
