// The real program, on a game that was built with -g.
#include <filesystem>

#include "cli/program.hpp"
#include "console/symbols/fixture.hpp"

namespace vitrine::cli {
namespace {

class Shop : public testing::Test {
 protected:
  Shop() { EXPECT_EQ(play("record", recording_).status, 0); }

  [[nodiscard]] test::Outcome play(const std::string& mode, const std::string& file) const {
    return test::run_program({SHOP_GAME, library_, mode, file}, {{{"VITRINE_CONSOLE", "off"}}});
  }

  [[nodiscard]] test::Outcome live(const Words& words) const {
    Listening command(words);
    const test::ChildProcess game({SHOP_GAME, library_, "run"},
                                  {{{"VITRINE_CONSOLE", command.address}}});
    return command.finish();
  }

  static std::string count(const std::string& file, const std::string& query) {
    return result_of(run({"query", file, query, "--count"}));
  }

  const test::TempFolder folder_;
  std::string library_ = symbols::library_named("shop_library");
  const std::string recording_ = folder_.file("shop.vrec");
};

TEST_F(Shop, RecordingsShowTheClassesOfTheProgramAndOfItsLibraries) {
  EXPECT_EQ(count(recording_, "Till.coins_ == 35, Till.sales_ == 5, Awning.stripes_ == 11"), "1\n");
  const auto changes = json_of(run({"history", recording_, "#0", "Till.sales_", "--json"}));
  EXPECT_EQ(changes.back()["value"], 5);
  EXPECT_EQ(changes.back()["before"], 4);
  EXPECT_EQ(changes.back()["system"], "sell");
  EXPECT_EQ(json_of(run({"find", recording_, "Till.coins_ > 20", "--json"}))["frame"], 3);
  EXPECT_THAT(result_of(run({"diff", recording_, "--from", "4"})), HasSubstr("Till.coins_"));
}

TEST_F(Shop, ACrashFileNamesItsProgram) {
  const std::string crash = folder_.file("crash.vrec");
  EXPECT_NE(play("crash", crash).status, 0);
  EXPECT_EQ(count(crash, "Till.coins_ == 35"), "1\n");
}

TEST_F(Shop, NamesakesAreToldApartByTheirOriginOrNotAtAll) {
  const test::Outcome rows = run({"query", recording_, "*", "--json"});
  const auto row = [&](int index) { return json_of(rows)[index].dump(); };
  const auto with = [&](const char* entity) {
    for (int i = 0; i < 4; ++i) {
      if (json_of(rows)[i]["entity"] == entity) return row(i);
    }
    return std::string();
  };
  EXPECT_THAT(with("#0"), HasSubstr("letters_\":5"));
  EXPECT_THAT(with("#1"), HasSubstr("width_\":2.5"));
  EXPECT_THAT(with("#2"), HasSubstr("rounds_\":3"));
  EXPECT_THAT(with("#3"), HasSubstr("wage_\":4.5"));
  EXPECT_THAT(rows.out, testing::Not(testing::AnyOf(HasSubstr("height_"), HasSubstr("load_"))));
  EXPECT_THAT(rows.err, HasSubstr("Hook shows as bytes, because the program has several classes"));
}

TEST_F(Shop, ALibraryThatHasMovedIsFoundWithAnOption) {
  const std::string original = std::exchange(library_, folder_.file("game.so"));
  std::filesystem::copy_file(original, library_);
  ASSERT_EQ(play("record", recording_).status, 0);
  std::filesystem::remove(library_);
  Words query{"query", recording_, "Awning.stripes_ == 11", "--count"};
  expect_failure(run(query), 2, "game.so is missing");
  query.insert(query.begin() + 1, {"--program", original});
  EXPECT_EQ(result_of(run(query)), "1\n");
  query[2] = library_;
  expect_failure(run(query), 2, "--program");
}

TEST_F(Shop, AnExportShowsFieldsAndLoadsAsTheGameStoredIt) {
  const std::string saved = folder_.file("saved.vsnap");
  const std::string hash = result_of(play("snapshot", saved));
  EXPECT_EQ(detail::find_program(*read_snapshot(saved)), nullptr);
  for (const char* name : {"shop.csv", "shop.json"}) {
    result_of(run({"export", recording_, "-o", folder_.file(name)}));
    EXPECT_THAT(test::read_file(folder_.file(name)), HasSubstr("sales_"));
  }
  for (const std::string& source : {recording_, folder_.file("shop.json")}) {
    const std::string exported = folder_.file("shop.vsnap");
    result_of(run({"export", source, "-o", exported}));
    EXPECT_THAT(test::read_file(exported), testing::Not(HasSubstr("sales_")));
    EXPECT_EQ(count(exported, "Till.sales_ == 5"), "1\n");
    EXPECT_EQ(result_of(play("load", exported)), hash);
  }
}

TEST_F(Shop, InfoListsTheRealMembersInTheLineThatASaveNeeds) {
  EXPECT_THAT(result_of(run({"info", recording_})),
              HasSubstr("by the debug information: friend VITRINE_FIELDS(Till, coins_, sales_);"));
}

TEST_F(Shop, ARunningGameIsLookedAtButNotEditedByTheseFields) {
  const std::string captured = folder_.file("now.vsnap");
  result_of(live({"capture", "-o", captured}));
  EXPECT_EQ(count(captured, "Awning.stripes_ == 11"), "1\n");
  EXPECT_THAT(result_of(live({"watch", "Till.sales_ >= 0", "--limit", "2"})),
              HasSubstr("Till.coins_"));
  const char* line = "VITRINE_FIELDS(Till, coins_, sales_)";
  expect_failure(live({"set", "Till", "Till.coins_", "0"}), 2, line);
  expect_failure(live({"break", "Till.coins_ > 99"}), 2, line);
  EXPECT_THAT(result_of(live({"break", "Till", "--changes", "Till"})), HasSubstr("sell"));
}

}  // namespace
}  // namespace vitrine::cli
