#include <csignal>
#include <filesystem>

#include "cli/program.hpp"
#include "support/sample_snapshots.hpp"
#include "support/snapshot_builder.hpp"

namespace vitrine::cli {
namespace {

class FileCommands : public testing::Test {
 protected:
  std::string saved(const char* name, const Snapshot& snapshot) {
    EXPECT_TRUE(write_snapshot(snapshot, folder.file(name)));
    return folder.file(name);
  }

  test::TempFolder folder;
  const std::string village = saved("village.vsnap", test::village_snapshot());
};

TEST_F(FileCommands, InfoCounts) {
  const nlohmann::json info = json_of(run({"info", village, "--json"}));
  EXPECT_EQ(info["entities"], 8);
  EXPECT_EQ(info["components"], 30);
  EXPECT_EQ(info["archetypes"], 5);
  EXPECT_THAT(info["types"].get<Words>(), testing::IsSupersetOf({"village::Position", "int"}));
  EXPECT_THAT(result_of(run({"info", village})),
              testing::AllOf(HasSubstr("entities    8\n"), HasSubstr("{time: 12.5}"),
                             HasSubstr("Frozen, Position, tag(47), Velocity")));
}

TEST_F(FileCommands, QueryPrintsInEachFormat) {
  EXPECT_EQ(result_of(run({"query", village, "Position, !Frozen", "--count"})), "3\n");
  EXPECT_EQ(result_of(run({"query", village, "int > 999", "--format", "csv"})), "entity,int\n");
  const test::Outcome table = run({"query", village, "Health", "--columns", "Health.hp,Position",
                                   "--sort", "Position.x", "--descending", "--limit", "2"});
  EXPECT_EQ(result_of(table),
            "entity  Health.hp  Position.x  Position.y\n"
            "#2             40          20           5\n"
            "#1              5          10           5\n");
  EXPECT_EQ(table.err, "the first 2 of 3 entities\n");
}

TEST_F(FileCommands, TheEntityOfAJsonRowIsAQueryForIt) {
  const nlohmann::json rows = json_of(run({"query", village, "Frozen", "--format", "json"}));
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(json_of(run({"query", village, rows[0]["entity"], "--format", "json"})).at(0), rows[0]);
}

TEST_F(FileCommands, HardValuesGiveValidJson) {
  const std::string odd = saved("odd.vsnap", test::odd_snapshot());
  const test::Outcome outcome = run({"query", odd, "", "--format", "json"});
  EXPECT_EQ(json_of(outcome).at(8)["odd::Id.value"], UINT64_MAX);
  EXPECT_EQ(outcome.err, "note: one row was dropped\n");
  EXPECT_EQ(json_of(run({"info", odd, "--json"}))["name"], "odd \\xFF");
  EXPECT_EQ(json_of(run({"diff", village, odd, "--json"}))["spawned"], 17);
  EXPECT_EQ(json_of(run({"stats", odd, "double", "--json"}))["infinite"], 2);
}

TEST_F(FileCommands, AWrongQueryIsPointedAt) {
  expect_failure(run({"query", village, "Frozen, Positon.x > 1"}), 2,
                 "vitrine: in the query, column 9: no component is named Positon; did you mean "
                 "Position?\n  Frozen, Positon.x > 1\n          ^^^^^^^\n");
  expect_failure(run({"query", village, "", "--sort", "Health.hq"}), 2, "did you mean hp?");
}

TEST_F(FileCommands, StatsSummarisesTheMatches) {
  const nlohmann::json stats =
      json_of(run({"stats", village, "Health.hp", "Team == Red", "--json"}));
  EXPECT_EQ(stats["count"], 2);
  EXPECT_EQ(stats["mean"], 22.5);
  EXPECT_THAT(result_of(run({"stats", village, "Team"})),
              HasSubstr("Blue  1  ####################\n"));
}

TEST_F(FileCommands, ExportToJsonAndBackLosesNothing) {
  const std::string odd = saved("odd.vsnap", test::odd_snapshot());
  EXPECT_EQ(result_of(run({"export", odd, "-o", folder.file("odd.json")})), "");
  result_of(run({"export", folder.file("odd.json"), "-o", folder.file("again.vsnap")}));
  EXPECT_TRUE(test::read_file(folder.file("again.vsnap")) == test::read_file(odd));
  result_of(run({"export", odd, "-o", folder.file("odd.csv")}));
  EXPECT_THAT(test::read_file(folder.file("odd.csv")), HasSubstr(",'=1+1,"));
}

TEST_F(FileCommands, DiffCountsAndLists) {
  const std::string a = saved("a.vsnap", test::snapshot_of<float>({1, 2, 3}));
  const std::string b = saved(
      "b.vsnap",
      test::SnapshotBuilder().table<float>(test::entity_range(1, 4), {2.25, 4, 5, 6}).finish());
  const nlohmann::json counts = json_of(run({"diff", a, b, "--json"}));
  EXPECT_EQ(nlohmann::json({counts["spawned"], counts["destroyed"], counts["changed"]}),
            nlohmann::json({2, 1, 2}));
  EXPECT_EQ(result_of(run({"diff", a, b, "--tolerance", "0.5", "--limit", "1"})),
            "2 spawned, 1 destroyed, 1 changed\n\n"
            "spawned\n  #3  float 5\n  and 1 more; --limit shows them\n\n"
            "destroyed\n  #0  float 1\n\n"
            "changed\n  #2  float: 3 -> 4\n");
}

TEST_F(FileCommands, ABadFileIsNamedWithItsFault) {
  const std::string whole = test::read_file(village);
  std::string flipped = whole;
  flipped[flipped.size() / 2] ^= 1;
  const std::string kept = folder.write("kept.json", "what was there");
  const std::vector<std::pair<std::string, const char*>> cases{
      {folder.write("cut.vsnap", whole.substr(0, whole.size() - 9)), "cut off"},
      {folder.write("flipped.vsnap", flipped), "checksum"},
      {folder.write("empty.vsnap", ""), "empty"},
      {folder.write("foreign.vsnap", "GIF89a and so on"), "not a snapshot"},
      {folder.write("cut.json", R"({"format": "vitrine-snapshot", "ver)"), "cut off"},
      {folder.file("absent.vsnap"), "No such file"}};
  for (const auto& [path, cause] : cases) {
    const test::Outcome outcome = run({"info", path});
    expect_failure(outcome, 1, "vitrine: " + path + ": ");
    EXPECT_THAT(outcome.err.substr(path.size()), HasSubstr(cause));
    expect_failure(run({"export", path, "-o", kept}), 1, cause);
  }
  EXPECT_EQ(test::read_file(kept), "what was there");
}

TEST_F(FileCommands, AnInterruptedExportLeavesNoPartOfAFile) {
  const std::string large = saved("large.vsnap", test::snapshot_of(std::vector<float>(500'000)));
  test::ChildProcess exporter(call_of({"export", large, "-o", folder.file("large.csv")}),
                              without_display());
  ASSERT_TRUE(test::eventually([&] { return folder.names().size() > 2 || !exporter.running(); }));
  exporter.signal(SIGTERM);
  exporter.wait();
  // It may have been quick enough to finish.
  if (std::filesystem::exists(folder.file("large.csv"))) {
    EXPECT_THAT(test::read_file(folder.file("large.csv")), testing::EndsWith("#499999,0\n"));
    std::filesystem::remove(folder.file("large.csv"));
  }
  EXPECT_THAT(folder.names(), testing::ElementsAre("large.vsnap", "village.vsnap"));
}

TEST_F(FileCommands, ReadsFromAPipe) {
  test::ChildProcess count(call_of({"query", "/dev/stdin", "", "--count"}), without_display());
  count.write_input(test::read_file(village));
  count.close_input();
  EXPECT_EQ(count.wait(), 0) << count.err();
  EXPECT_EQ(count.out(), "8\n");
}

TEST_F(FileCommands, AResultThatCannotBeWrittenIsAFailure) {
  expect_failure(run({"export", village, "-o", folder.file("absent/a.csv")}), 1, "absent/a.csv");
  if (!std::filesystem::exists("/dev/full")) GTEST_SKIP() << "this system has no /dev/full";
  expect_failure(
      test::run_program({"sh", "-c", R"("$0" info "$1" >/dev/full)", VITRINE_PROGRAM, village}), 1,
      "No space left");
}

}  // namespace
}  // namespace vitrine::cli
