#include "console/ui/console_fixture.hpp"
#include "game/snapshot/program_files.hpp"

namespace vitrine::app {

TEST_F(Console, ShowsAClassByItsMembersLiveAndInThePastAndRewindsIt) {
  games_.push_back(std::make_unique<test::ChildProcess>(
      std::vector<std::string>{SHOP_GAME, SHOP_LIBRARY, "run"},
      test::ProcessOptions{.environment = {{"VITRINE_CONSOLE", address()}}}));
  AWAIT(rows("Entities") == 4 && has(label("Problem"), "Hook shows as bytes"));
  inspect(0);
  AWAIT(inspected("Awning/stripes_") == "11");
  const std::string coins = inspected("Till/coins_");
  AWAIT(inspected("Till/coins_") != coins);
  edit("Till/coins_");
  EXPECT_THAT(label("Status"), testing::HasSubstr("VITRINE_FIELDS(Till, coins_, sales_)"));
  query("Awning.stripes_ == 11");
  AWAIT(rows("Entities") == 1);
  EXPECT_FALSE(workspace().filter.matches_live());

  run("time.record");
  AWAIT(workspace().timeline.frame_named("3").has_value());
  workspace().timeline.go_to(*workspace().timeline.frame_named("3"));
  AWAIT(inspected("Till/sales_") == "3");
  run("time.rewind");
  AWAIT(label("Run state") == "Paused at frame 3" && !workspace().subjects.past() &&
        inspected("Till/coins_") == "21");

  run("file.save");
  choose_file(folder_.file("shop.vsnap"));
  AWAIT(has(label("Status"), "Saved"));
  const Snapshot saved = *read_snapshot(folder_.file("shop.vsnap"));
  EXPECT_NE(detail::find_program(saved), nullptr);
  EXPECT_EQ(first_with(saved.schema->types, &SchemaType::name, "Till")->kind, Kind::opaque);
}

}  // namespace vitrine::app
