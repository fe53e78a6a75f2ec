#include <QLineEdit>
#include <QToolButton>
#include <csignal>

#include "console/ui/console_fixture.hpp"
#include "console/ui/widgets/bar_chart.hpp"
#include "console/ui/widgets/chart.hpp"
#include "console/ui/widgets/map_canvas.hpp"
#include "console/ui/widgets/thread_timeline.hpp"

namespace vitrine::app {

using testing::HasSubstr;

TEST_F(Console, WatchShowsTheValueWhenAddedBesideTheValueNow) {
  test::ChildProcess& game = connect();
  run("view.watches");
  choose_from_menu("Entities", "#4", 0, "Watch");
  const QString hp = "#4 Raider/Health.hp";
  const auto tone = [&](const QString& path) {
    return grid("Watches").model().row_tone(*row_named("Watches", path));
  };
  AWAIT(text("Watches", hp, 2) == "8" && cell("Entities", "#4", 0).icon == Icon::watch);
  EXPECT_EQ(tone(hp), Tone::normal);

  game.write_input("hurt 4\n");
  AWAIT(text("Watches", hp, 2) == "7");
  EXPECT_EQ(text("Watches", hp, 1), "8");
  EXPECT_EQ(tone(hp), Tone::warning);
  EXPECT_EQ(cell("Watches", hp, 0).icon, Icon::changed);
  EXPECT_EQ(tone("#4 Raider/Health.max"), Tone::normal);

  game.write_input("destroy 4\n");
  AWAIT(tone("#4 Raider") == Tone::danger);
  EXPECT_EQ(cell("Watches", "#4 Raider", 0).icon, Icon::error);
  choose_from_menu("Watches", "#4 Raider", 0, "Stop watching");
  AWAIT(has(empty_state("watches"), "No watches"));
}

TEST_F(Console, WatchesAndPlotsSurviveARestartOfTheGame) {
  test::ChildProcess& game = connect();
  inspect(4);
  choose_from_menu("Inspector", "Health/hp", 1, "Plot Health.hp over time");
  const auto figure = [&] {
    const Chart* chart = find<Chart>("#4  Health.hp");
    return chart ? chart->figure() : QString();
  };
  AWAIT(figure() == "8");
  game.write_input("hurt 4\n");
  AWAIT(figure() == "7");
  game.signal(SIGKILL);
  AWAIT(label("Run state") == "The game has gone");

  launch().write_input("hurt 4\nhurt 4\n");
  AWAIT(figure() == "6");
  EXPECT_EQ(find<Chart>("#4  Health.hp")->series().front().value, 8);
  find<QToolButton>("Stop plotting #4  Health.hp")->click();
  AWAIT(has(empty_state("plot"), "Nothing is plotted"));
  run("view.watches");
  AWAIT(text("Watches", "#4 Raider/Health.hp", 2) == "6");
}

TEST_F(Console, LiveViewChartsTheCountUntilItIsStopped) {
  test::ChildProcess& game = connect();
  AWAIT(has(empty_state("live"), "stopped"));
  press(Qt::Key_F9);
  const Chart* count = find<Chart>("Entity count");
  AWAIT(count->isVisible() && count->figure() == "1,006");
  EXPECT_EQ(find<Chart>("Components per entity")->figure(), "3.35");
  EXPECT_GT(find<Chart>("Memory")->series().back().value, 1006 * 32);
  game.write_input("spawn 500\n");
  AWAIT(count->figure() == "1,506");

  press(Qt::Key_F9);
  press(Qt::Key_F5);
  AWAIT(rows("Entities") == 1506);
  game.write_input("spawn 1\n");
  run("game.keep_fresh");
  AWAIT(rows("Entities") == 1507);
  EXPECT_EQ(count->figure(), "1,506");
}

TEST_F(Console, PausesAndStepsByFrameAndBySystem) {
  connect();
  run("view.resources");
  run("view.systems");
  const auto state = [&] { return workspace().subjects.game()->run_state(); };
  press(Qt::Key_F6);
  AWAIT(state().paused);
  const std::uint64_t frame = state().frame;
  AWAIT(label("Run state") == "Paused at frame " + count_text(frame).toStdString());
  press(Qt::Key_F7);
  AWAIT(state().paused && state().frame == frame + 1);
  AWAIT(text("Resources", "Score/frames") == std::to_string(frame + 1));
  AWAIT(workspace().subjects.view()->snapshot().frame == frame + 1);

  press(Qt::Key_F8);
  AWAIT(has(label("Run state"), ", before "));
  const QString next = to_qt(state().next_system);
  AWAIT(cell("Systems", next, 0).note == "runs next");
  press(Qt::Key_F6);
  AWAIT(label("Run state") == "Running");
}

TEST_F(Console, SystemsShowTheirCostAndCanBeSwitchedOff) {
  connect();
  run("view.systems");
  AWAIT(text("Systems", "place", 3) == "901");
  EXPECT_THAT(text("Systems", "place", 4), HasSubstr("Orbit"));
  EXPECT_THAT(text("Systems", "place", 5), HasSubstr("Position"));
  AWAIT(cell("Systems", "place", 2).rank > 0 && find<ThreadTimeline>()->bars().size() >= 4);

  click("Systems", "place", 0, 12);
  AWAIT(cell("Systems", "place", 0).note == "off");
  inspect(3);
  const auto let_frames_pass = [&] {
    for (int i = 0; i < 3; ++i) {
      const std::string angle = inspected("Orbit/angle");
      AWAIT(inspected("Orbit/angle") != angle);
    }
  };
  let_frames_pass();
  const std::string x = inspected("Position/x");
  let_frames_pass();
  EXPECT_EQ(inspected("Position/x"), x);
  click("Systems", "place");
  press(Qt::Key_Space);
  AWAIT(inspected("Position/x") != x);
}

TEST_F(Console, ArchetypesShowBytesAndPaddingAndLeadToTheirEntities) {
  connect();
  run("view.archetypes");
  const QString plain = "Mass, Orbit, Position";
  AWAIT(text("Archetypes", plain) == "700");
  EXPECT_EQ(cell("Archetypes", plain, 2).rank, 700 * 32);
  EXPECT_EQ(cell("Archetypes", plain, 5).rank, 700 * 7);
  click("Archetypes", plain);
  press(Qt::Key_Return);
  AWAIT(rows("Entities") == 700);
  find<QToolButton>("List components")->click();
  AWAIT(text("Archetypes", "Health") == "254");
}

TEST_F(Console, HierarchyOpensAndFollowsTheSelection) {
  connect();
  AWAIT(rows("Hierarchy") == 3);
  click("Hierarchy", "Flagship");
  AWAIT(label("Inspected") == "#0 Flagship");
  press(Qt::Key_Right);
  AWAIT(cell("Hierarchy", "Turret", 0).depth == 1);
  press(Qt::Key_Left);
  AWAIT(rows("Hierarchy") == 3);

  inspect(2);
  AWAIT(rows("Hierarchy") == 5);
  EXPECT_EQ(grid("Hierarchy").current()->row, row_named("Hierarchy", "Flagship/Turret/Barrel"));
}

TEST_F(Console, LinksLeadToEntitiesAndBack) {
  connect();
  inspect(3);
  click("Inspector", "Escorts/#0 Flagship", 0, 50);
  AWAIT(label("Inspected") == "#0 Flagship" && row_named("Inspector", "← Escorts/#3 Scout"));
  click("Inspector", "Aim/at", 0);
  press(Qt::Key_Return, Qt::ControlModifier);
  AWAIT(label("Inspected") == "#4 Raider");
  EXPECT_EQ(grid("Entities").current()->row, row_named("Entities", "#4"));
  press(Qt::Key_Left, Qt::AltModifier);
  press(Qt::Key_Left, Qt::AltModifier);
  AWAIT(label("Inspected") == "#3 Scout");
  press(Qt::Key_Right, Qt::AltModifier);
  AWAIT(label("Inspected") == "#0 Flagship");
}

TEST_F(Console, HistogramSummarisesAColumnAndNarrowsTheTable) {
  connect();
  query("Mass");
  choose_from_menu("Entities", "#7", *column_named("Entities", "Mass.grade"),
                   "Histogram of Mass.grade");
  AWAIT(text("Summary", "Mean") == "2" && text("Summary", "Maximum") == "4");
  ASSERT_EQ(find<BarChart>()->bins().size(), 5U);
  find<BarChart>()->setFocus();
  press(Qt::Key_Right);
  press(Qt::Key_Right);
  press(Qt::Key_Return);
  AWAIT(rows("Entities") == 200 && text("Summary", "Mean") == "1");
}

TEST_F(Console, MapZoomsAndSelectsByClickAndByDrag) {
  connect();
  query("Health, !Orbit");
  auto* map = find<MapCanvas>("Map canvas");
  AWAIT(map->picture().points == 3);
  QTest::mouseClick(map, Qt::LeftButton, {}, map->to_screen(-400, 250).toPoint());
  AWAIT(label("Inspected") == "#4 Raider");

  const QPoint origin = map->to_screen(0, 0).toPoint();
  QTest::mousePress(map, Qt::LeftButton, {}, origin - QPoint(30, 30));
  QTest::mouseMove(map, origin + QPoint(4, 4));
  QTest::mouseRelease(map, Qt::LeftButton, {}, origin + QPoint(4, 4));
  AWAIT(rows("Entities") == 2);
  EXPECT_THAT(workspace().selection.group().list(),
              testing::UnorderedElementsAre(Entity(0, 0), Entity(1, 0)));
  press(Qt::Key_Escape);
  AWAIT(rows("Entities") == 3);

  press(Qt::Key_Plus);
  AWAIT(map->picture().points == 0);
  press(Qt::Key_Home);
  AWAIT(map->picture().points == 3);
  find<QToolButton>("Colour")->click();
  enter("Health.hp");
  AWAIT(map->picture().color_min == 8 && map->picture().color_max == 100);
}

TEST_F(Console, LogShowsLinesAsTextAndFiltersThem) {
  test::ChildProcess& game = connect();
  run("view.log");
  game.write_input("warn <b>low</b> fuel %n\n");
  AWAIT(rows("Log") == 4);
  EXPECT_EQ(grid("Log").model().cell(3, 2).text, "<b>low</b> fuel %n");
  EXPECT_EQ(grid("Log").model().cell(3, 1).text, "Warning");
  find<QToolButton>("Show debug lines")->click();
  AWAIT(rows("Log") == 3);
  QTest::keyClicks(find<QLineEdit>("Log search"), "ORION");
  AWAIT(rows("Log") == 1);
  find<QToolButton>("Clear the log")->click();
  AWAIT(has(empty_state("log"), "Nothing logged"));
}

}  // namespace vitrine::app
