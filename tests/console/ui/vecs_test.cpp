#include "console/formats/vecs_text.hpp"
#include "console/hub/vecs_game.hpp"
#include "console/ui/console_fixture.hpp"

namespace vitrine::app {

TEST_F(Console, ShowsAVecsGameAndGreysOutWhatItsProtocolCannotDo) {
  test::VecsGame game(*workspace().subjects.hub().address(),
                      test::vecs_snapshot(2, {{{"f", "i"}, {{3, "1.500000,3"}, {6, "nan,100"}}}}));
  AWAIT(has(empty_state("entities"), "No snapshot"));
  EXPECT_EQ(game.snapshots, 0) << "a snapshot stops a VECS game for seconds, so the user must ask";
  press(Qt::Key_F5);
  AWAIT(table_text("#6", "int") == "100");
  query("isnan(float)");
  EXPECT_EQ(rows("Entities"), 1U);

  click("Entities", "#6");
  for (const char* id :
       {"edit.destroy", "edit.undo", "game.pause", "game.step_system", "game.live"}) {
    const QAction* action = workspace().commands[id];
    EXPECT_FALSE(action->isEnabled()) << id;
    EXPECT_THAT(action->toolTip().toStdString(), testing::HasSubstr("VECS protocol")) << id;
  }
  run("view.systems");
  AWAIT(has(empty_state("systems"), "VECS protocol"));
  run("view.log");
  AWAIT(has(empty_state("log"), "VECS protocol"));

  run("entity.watch");
  run("view.watches");
  AWAIT(game.live && game.watch_list() == "6");
  game.say(R"({"cmd":"liveview","watched":[{"entity":6,"values":)" + test::vecs_values("nan,99") +
           "}]}");
  AWAIT(text("Watches", "#6/int", 2) == "99");
  EXPECT_EQ(game.dropped, 0);
}

}  // namespace vitrine::app
