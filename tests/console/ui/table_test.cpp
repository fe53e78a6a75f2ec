#include <QClipboard>
#include <QScrollBar>
#include <QToolButton>
#include <algorithm>

#include "console/ui/console_fixture.hpp"
#include "console/ui/widgets/map_canvas.hpp"
#include "console/ui/widgets/query_box.hpp"

namespace vitrine::app {

using testing::HasSubstr;

TEST_F(Console, TableHasARowForEachEntityAndAColumnForEachField) {
  connect();
  EXPECT_EQ(table_text("#0", "Health.hp"), "100");
  EXPECT_EQ(table_text("#4", "Team"), "Red");
  EXPECT_EQ(table_text("#5", "Pilot.name"), "=1+1 <b>bold</b> & %n");
  EXPECT_EQ(table_text("#2", "Health.hp"), "");
  click("Entities", "#4");
  AWAIT(label("Inspected") == "#4 Raider" && inspected("Health/hp") == "8");
}

TEST_F(Console, AQueryGoesRoundACycleOfSharedPointers) {
  workspace().subjects.open_file(
      to_qt(test::source_file("tests/console/formats/samples/camp-2.json")));
  AWAIT(rows("Entities") == 2);
  query("Camp.ring.next.number == 0");
  AWAIT(rows("Entities") == 1 && label("Query doubt").empty());
}

TEST_F(Console, SaysWhatAQueryOrASortCannotSee) {
  workspace().subjects.open_file(to_qt(folder_.write("alarm.json", R"json({
    "format": "vitrine-snapshot", "version": 1, "name": "", "frame": 0,
    "types": [
      {"name": "Alarm", "kind": "struct", "size": 4, "memory_size": 40, "fields": [
        {"name": "ring", "type": "Callback", "offset": 0},
        {"name": "delay", "type": "float", "offset": 0}]},
      {"name": "Callback", "kind": "opaque", "size": 0, "memory_size": 32},
      {"name": "float", "kind": "float32", "size": 4}],
    "components": [{"name": "Alarm", "role": "component", "type": "Alarm"}],
    "tables": [{"components": ["Alarm"],
                "rows": [{"entity": "#0", "Alarm": {"ring": {}, "delay": 1}}]}],
    "notes": [], "pools": [], "attachments": []})json")));
  AWAIT(rows("Entities") == 1 && table_text("#0", "Alarm.ring") == "not recorded");
  grid("Entities").cycle_sort(*column_named("Entities", "Alarm.ring"));
  EXPECT_FALSE(grid("Entities").sort());
  EXPECT_FALSE(workspace().filter.settings().order);
  query("\"bell\"");
  AWAIT(label("Query doubt") == "There may be more matches: Alarm.ring is not recorded.");
}

TEST_F(Console, RowsOnScreenAreLiveWithoutANewSnapshot) {
  test::ChildProcess& game = connect();
  const ViewPtr snapshot = workspace().subjects.view();
  click("Entities", "#0");
  game.write_input("hurt 0\n");
  AWAIT(table_text("#0", "Health.hp") == "99");

  click("Entities", "#1005");
  const std::string angle = table_text("#1005", "Orbit.angle");
  AWAIT(table_text("#1005", "Orbit.angle") != angle);
  game.write_input("destroy 1005\n");
  AWAIT(cell("Entities", "#1005", 0).icon == Icon::error);
  EXPECT_EQ(grid("Entities").model().row_tone(*row_named("Entities", "#1005")), Tone::danger);
  EXPECT_LT(workspace().live.view()->row_count(), 100U) << "only rows near the screen are sent";
  EXPECT_EQ(workspace().subjects.view(), snapshot);

  click("Entities", "#0");
  run("game.live");
  EXPECT_EQ(table_text("#0", "Health.hp"), "100");
}

TEST_F(Console, LeavesOutPrefabsUntilAskedAndMarksDisabledRows) {
  connect({"prefabs"});
  const std::string prefab = "#" + std::to_string(ships + asteroids);
  auto* left_out = find<QToolButton>("Prefabs left out");
  EXPECT_EQ(rows("Entities"), ships + asteroids);
  AWAIT(left_out->isVisible() && left_out->text() == "1 prefab left out");
  EXPECT_EQ(cell("Entities", "#4", 0).note, "Raider (disabled)");
  EXPECT_EQ(cell("Entities", "#4", 0).icon, Icon::pause);
  inspect(4);
  AWAIT(label("Inspected") == "#4 Raider (disabled)");
  run("view.hierarchy");
  AWAIT(cell("Hierarchy", "Drone", 0).note == to_qt(prefab + " (prefab)"));

  query("Health, !Orbit");
  AWAIT(rows("Entities") == 3 && find<MapCanvas>("Map canvas")->picture().points == 3);
  run("edit.set_all");
  enter("Health.hp");
  enter("6");
  AWAIT(table_text("#4", "Health.hp") == "6");
  left_out->click();
  AWAIT(rows("Entities") == 1 && table_text(to_qt(prefab), "Health.hp") == "1");
  EXPECT_EQ(find<QueryBox>("Query")->text(), "Health, !Orbit, Prefab");
  EXPECT_FALSE(left_out->isVisible());
  click("Entities", to_qt(prefab), *column_named("Entities", "Health.hp"));
  press(Qt::Key_F2);
  enter("25");
  AWAIT(table_text(to_qt(prefab), "Health.hp") == "25");
}

TEST_F(Console, QueryMarksItsErrorInPlaceAndKeepsTheRows) {
  connect();
  query("Health.hp < 50");
  EXPECT_EQ(rows("Entities"), 3U);
  query("Frozen, Helth");
  EXPECT_THAT(label("Query error"), HasSubstr("column 9"));
  EXPECT_EQ(rows("Entities"), 3U);
  const auto* box = find<QueryBox>("Query");
  EXPECT_NEAR(box->error_rect().width(), box->fontMetrics().horizontalAdvance("Helth"), 2);

  press(Qt::Key_Tab);
  EXPECT_EQ(box->text(), "Frozen, Health");
  AWAIT(rows("Entities") == 50 && label("Query error").empty());
}

TEST_F(Console, SaysThatAQuerysRowsAreOlderThanTheirLiveCells) {
  connect();
  EXPECT_EQ(label("Query age"), "");
  query("Frozen");
  AWAIT(label("Query age") == "Matched live");
  run("game.live");
  AWAIT(label("Query age").starts_with("Matched in frame "));
  run("table.clear");
  AWAIT(label("Query age").empty());
}

TEST_F(Console, TheRowsOfAQueryAreThoseThatMatchNow) {
  test::ChildProcess& game = connect();
  query("Health.hp == 8 || Health.hp == 24 || tag(47)");
  AWAIT(rows("Entities") == 11 && row_named("Entities", "#4"));
  game.write_input("hurt 4\n");
  AWAIT(rows("Entities") == 10 && !row_named("Entities", "#4"));
  game.write_input("hurt 3\n");
  AWAIT(rows("Entities") == 11 && row_named("Entities", "#3"));
  game.write_input("spawn 1\n");
  AWAIT(rows("Entities") == 12);

  grid("Entities").select_all();
  game.write_input("destroy 3\n");
  AWAIT(workspace().subjects.game()->matches() &&
        workspace().subjects.game()->matches()->entities.size() == 11);
  EXPECT_EQ(rows("Entities"), 12U);
  inspect(0);
  AWAIT(rows("Entities") == 11);
}

TEST_F(Console, LiveRowsStayUnderAnOpenEditor) {
  test::ChildProcess& game = connect();
  query("Health.hp == 8 || Health.hp == 24 || tag(47)");
  AWAIT(rows("Entities") == 11 && label("Query age") == "Matched live");
  click("Entities", "#4", *column_named("Entities", "Health.hp"));
  press(Qt::Key_F2);
  game.write_input("hurt 4\n");
  AWAIT(workspace().subjects.game()->matches() &&
        workspace().subjects.game()->matches()->entities.size() == 10);
  EXPECT_EQ(rows("Entities"), 11U);
  press(Qt::Key_Escape);
  AWAIT(rows("Entities") == 10);
}

TEST_F(Console, QueryCompletesTypesAndFields) {
  connect();
  press(Qt::Key_F, Qt::ControlModifier);
  type("Shi");
  press(Qt::Key_Tab);
  type(".le");
  press(Qt::Key_Down);
  press(Qt::Key_Return);
  type(" == 3");
  EXPECT_EQ(find<QueryBox>("Query")->text(), "Shield.level == 3");
  AWAIT(rows("Entities") == 1);
}

TEST_F(Console, QueriesAreRememberedFromOneRunToTheNext) {
  connect();
  query("tag(47)");
  query("Frozen");
  run("table.save_query");
  enter("Ice");
  open_window({.listen = address()});
  AWAIT(rows("Entities") == ships + asteroids);

  press(Qt::Key_R, Qt::ControlModifier);
  enter("Ice");
  AWAIT(rows("Entities") == 100);
  press(Qt::Key_R, Qt::ControlModifier);
  enter("tag");
  AWAIT(rows("Entities") == 10);
}

TEST_F(Console, PickListsCombineWithEachOtherAndWithTheQuery) {
  connect();
  const auto pick = [&](const char* command, const QString& choice) {
    run(command);
    enter(choice);
    press(Qt::Key_Escape);
  };
  pick("table.filter_component", "Health");
  AWAIT(rows("Entities") == 254);
  pick("table.filter_tag", "Frozen");
  AWAIT(rows("Entities") == 50);
  pick("table.filter_archetype", "tag(47)");
  AWAIT(rows("Entities") == 10);
  query("Health.hp < 1500");
  EXPECT_EQ(rows("Entities"), 5U);
  pick("table.filter_entity", "106");
  AWAIT(rows("Entities") == 1 && row_named("Entities", "#106"));
  run("table.clear");
  AWAIT(rows("Entities") == ships + asteroids);
}

TEST_F(Console, LongFormHasARowForEachComponent) {
  connect();
  query("#6");
  run("table.long_form");
  AWAIT(column_named("Entities", "Tags") == 4U && rows("Entities") == 5);
  std::map<std::string, std::string> values;
  const GridModel& model = grid("Entities").model();
  for (std::size_t row = 0; row < 5; ++row) {
    EXPECT_EQ(model.cell(row, 1).text, "#6");
    EXPECT_EQ(model.cell(row, 4).text, "47");
    values[model.cell(row, 2).text.toStdString()] = model.cell(row, 3).text.toStdString();
  }
  EXPECT_EQ(values["Health"], "{hp: 1000, max: 1000000}");
}

TEST_F(Console, SortsByAnyColumnAndKeepsTheSelection) {
  connect();
  click("Entities", "#1");
  Grid& table = grid("Entities");
  const std::size_t hp = *column_named("Entities", "Health.hp");
  const auto sort_and_expect = [&](const char* first) {
    table.set_current_column(hp);
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.header_rect(hp).center());
    AWAIT(table.model().cell(0, 0).text == first);
    EXPECT_EQ(table.current()->row, row_named("Entities", "#1"));
  };
  sort_and_expect("#4");
  sort_and_expect("#1002");
}

TEST_F(Console, ChosenColumnsAreCopiedAndExported) {
  connect();
  query("Pilot");
  run("table.columns");
  enter("Pilot.medals");
  enter("Archetype");
  press(Qt::Key_Escape);
  EXPECT_FALSE(column_named("Entities", "Pilot.medals"));
  EXPECT_EQ(table_text("#5", "Archetype"), "Pilot");

  click("Entities", "#5");
  press(Qt::Key_A, Qt::ControlModifier);
  press(Qt::Key_C, Qt::ControlModifier);
  AWAIT(label("Status") == "Copied 2 rows");
  press(Qt::Key_E, Qt::ControlModifier);
  choose_file(folder_.file("rows.csv"));
  AWAIT(label("Status") == "Exported 2 rows to rows.csv");
  for (const std::string& output : {QApplication::clipboard()->text().toStdString(),
                                    test::read_file(folder_.file("rows.csv"))}) {
    EXPECT_EQ(std::count(output.begin(), output.end(), '\n'), 3);
    EXPECT_THAT(output, HasSubstr("Ada"));
    EXPECT_THAT(output, HasSubstr("'=1+1"));
    EXPECT_THAT(output, testing::Not(HasSubstr("medals")));
  }
}

TEST_F(Console, KeysMoveAndSelectInTheTable) {
  connect();
  press(Qt::Key_3, Qt::ControlModifier);
  press(Qt::Key_End);
  Grid& table = grid("Entities");
  EXPECT_EQ(table.visible_rows().end, ships + asteroids);
  press(Qt::Key_Up, Qt::ShiftModifier);
  press(Qt::Key_Up, Qt::ShiftModifier);
  EXPECT_EQ(workspace().selection.group().list().size(), 3U);
  press(Qt::Key_Up, Qt::ControlModifier);
  press(Qt::Key_Up, Qt::ControlModifier);
  press(Qt::Key_Space, Qt::ControlModifier);
  EXPECT_EQ(table.selection().ranges().size(), 2U);
  press(Qt::Key_Home);
  EXPECT_EQ(table.verticalScrollBar()->value(), 0);
  EXPECT_EQ(workspace().selection.group().count, 1U);
}

}  // namespace vitrine::app
