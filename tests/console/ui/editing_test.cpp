#include <QAbstractButton>
#include <QColorDialog>
#include <QLineEdit>

#include "console/ui/console_fixture.hpp"

namespace vitrine::app {

using testing::HasSubstr;

TEST_F(Console, EditsANumberAndAStringAndUndoesBoth) {
  connect();
  inspect(0);
  edit("Health/hp");
  enter("42");
  edit("Pilot/name");
  enter("Grace");
  AWAIT(inspected("Health/hp") == "42" && inspected("Pilot/name") == "Grace");
  run("edit.undo");
  AWAIT(inspected("Pilot/name") == "Ada");
  run("edit.undo");
  AWAIT(inspected("Health/hp") == "100");
  run("edit.redo");
  AWAIT(inspected("Health/hp") == "42");
}

TEST_F(Console, NoSystemSeesHalfOfATypedValueAndTheGameRunsOn) {
  connect({"strikes-medals"});
  inspect(0);
  edit("Pilot/medals");
  enter("[5, 6, 7, 8, 9, 10]");
  AWAIT(inspected("Pilot/medals") == "[5, 6, 7, 8, 9, 10]");
  const std::uint64_t frame = workspace().live.view()->snapshot().frame;
  inspect(3);
  AWAIT(workspace().live.view()->snapshot().frame > frame + 2);
}

TEST_F(Console, EditsInTheTable) {
  connect();
  click("Entities", "#4", *column_named("Entities", "Health.hp"));
  press(Qt::Key_F2);
  press(Qt::Key_Up, Qt::ShiftModifier);
  press(Qt::Key_Down);
  press(Qt::Key_Return);
  AWAIT(table_text("#4", "Health.hp") == "17");
}

TEST_F(Console, EachKindOfValueHasItsOwnEditor) {
  connect();
  inspect(0);
  edit("Shield/raised");
  AWAIT(inspected("Shield/raised") == "false");
  edit("Team");
  EXPECT_EQ(rows("Choices"), 3U);
  enter("neu");
  AWAIT(inspected("Team") == "Neutral");
  edit("Aim/at");
  enter("3");
  AWAIT(cell("Inspector", "Aim/at").link == Entity(3, 0));
  edit("Pilot/medals");
  enter("[1, 2, 8]");
  AWAIT(inspected("Pilot/medals") == "[1, 2, 8]");

  edit("Tint");
  find<QColorDialog>()->setCurrentColor(0xff8000);
  find<QColorDialog>()->accept();
  AWAIT(inspected("Tint") == "#ff8000");
  edit("Tint");
  find<QColorDialog>()->setCurrentColor(0x00ff00);
  AWAIT(inspected("Tint") == "#00ff00");
  find<QColorDialog>()->reject();
  AWAIT(inspected("Tint") == "#ff8000");
}

TEST_F(Console, ADragStaysInRangeAndUndoesAsOne) {
  connect();
  inspect(0);
  QWidget* viewport = grid("Inspector").viewport();
  const QPoint start = point_in("Inspector", "Shield/charge", 1, 20);
  QTest::mousePress(viewport, Qt::LeftButton, {}, start);
  QTest::mouseMove(viewport, start + QPoint(40, 0));
  AWAIT(inspected("Shield/charge") == "70");
  QTest::mouseRelease(viewport, Qt::LeftButton, {}, start + QPoint(150, 0));
  AWAIT(inspected("Shield/charge") == "100");
  run("edit.undo");
  AWAIT(inspected("Shield/charge") == "50");
}

TEST_F(Console, RefusesAValueOutOfRangeAndAReadOnlyField) {
  connect();
  inspect(0);
  edit("Shield/level");
  enter("300");
  EXPECT_THAT(label("Problem"), HasSubstr("255"));
  ASSERT_NE(grid("Inspector").findChild<QLineEdit*>(), nullptr);
  EXPECT_TRUE(grid("Inspector").findChild<QLineEdit*>()->isVisible())
      << "it waits for a better value";
  press(Qt::Key_Escape);
  edit("Shield/serial");
  EXPECT_EQ(label("Status"), "Shield.serial is read-only.");
  EXPECT_EQ(inspected("Shield/level"), "3");
  EXPECT_FALSE(workspace().commands["edit.undo"]->isEnabled());
}

TEST_F(Console, RefusesAnEditToAnEntityThatHasSinceDied) {
  test::ChildProcess& game = connect();
  inspect(4);
  edit("Health/hp");
  game.write_input("destroy 4\n");
  AWAIT(has(label("Inspected"), "destroyed"));
  enter("1");
  AWAIT(has(label("Problem"), "#4"));
}

TEST_F(Console, AddsAndRemovesComponentsAndPairs) {
  connect();
  inspect(2);
  press(Qt::Key_A, Qt::ControlModifier | Qt::ShiftModifier);
  enter("Health");
  AWAIT(inspected("Health/hp") == "0");
  run("edit.add_component");
  enter("Escorts");
  enter("4");
  AWAIT(row_named("Inspector", "Escorts/#4 Raider"));

  choose_from_menu("Inspector", "Position", 0, "Remove Position");
  AWAIT(!row_named("Inspector", "Position"));
  click("Inspector", "Escorts/#4 Raider", 1);
  press(Qt::Key_Delete);
  AWAIT(!row_named("Inspector", "Escorts"));
  run("edit.undo");
  run("edit.undo");
  AWAIT(inspected("Position/x") == "2" && row_named("Inspector", "Escorts"));
}

TEST_F(Console, SpawnsClonesAndDestroys) {
  connect();
  press(Qt::Key_N, Qt::ControlModifier);
  AWAIT(rows("Entities") == ships + asteroids + 1 && label("Inspected") == "#1006");
  EXPECT_EQ(grid("Entities").current()->row, row_named("Entities", "#1006"));
  inspect(4);
  press(Qt::Key_D, Qt::ControlModifier);
  AWAIT(rows("Entities") == ships + asteroids + 2 && label("Inspected") == "#1007 Raider");

  query("Frozen");
  press(Qt::Key_3, Qt::ControlModifier);
  press(Qt::Key_A, Qt::ControlModifier);
  press(Qt::Key_Delete);
  AWAIT(rows("Entities") == 0 && label("Status") == "Destroyed 100 entities");
  run("edit.undo");
  AWAIT(rows("Entities") == 100);
}

TEST_F(Console, SetsAFieldOnAllThatAQueryMatches) {
  connect({}, 10'000);
  query("Mass, !Frozen");
  run("edit.set_all");
  enter("Mass.grade");
  enter("256");
  EXPECT_THAT(label("Form problem"), HasSubstr("255"));
  enter("77");
  AWAIT(label("Status") == "Set Mass.grade on 9,000 entities");
  query("Mass.grade == 77");
  AWAIT(rows("Entities") == 9000);
  run("edit.undo");
  AWAIT(rows("Entities") == 0);
}

TEST_F(Console, SettingAllRowsMatchesAgainstTheGameAsItIsNow) {
  connect();
  query("Mass, !Frozen");
  const auto shown = workspace().filter.shown();
  const std::vector<Entity> entities = shown->view->entities(shown->rows);
  workspace().subjects.game()->edit(wire::Clone{{entities.front()}});
  AWAIT(!workspace().subjects.game()->history().undo.empty());
  run("edit.set_all");
  enter("Mass.grade");
  enter("77");
  AWAIT(label("Status") == "Set Mass.grade on 901 entities");
}

TEST_F(Console, ADialogDoesNotEditTheNextRun) {
  connect();
  const auto first = workspace().subjects.game();
  press(Qt::Key_3, Qt::ControlModifier);
  press(Qt::Key_A, Qt::ControlModifier);
  press(Qt::Key_Delete);
  games_.clear();
  AWAIT(!first->online());
  launch();
  AWAIT(workspace().subjects.game() != first && rows("Entities") > 0);
  press(Qt::Key_Return);
  EXPECT_THAT(label("Form problem"), HasSubstr("another run"));
}

TEST_F(Console, RepeatedSnapshotsWaitWhileSeveralRowsAreSelected) {
  connect();
  workspace().subjects.keep_fresh(true);
  // A snapshot that is already under way still undoes the selection.
  auto since = hub::Clock::now();
  ASSERT_TRUE(run_until([&] {
    if (workspace().selection.group().count > 1)
      return hub::Clock::now() - since > std::chrono::milliseconds(1200);
    grid("Entities").select_all();
    since = hub::Clock::now();
    return false;
  }));
  const ViewPtr held = workspace().subjects.view();
  workspace().selection.reset();
  AWAIT(workspace().subjects.view() != held);
}

TEST_F(Console, ClosingWaitsForAFileAndStaysIfItFails) {
  for (const bool written : {false, true}) {
    Activity& activity = workspace().activity;
    activity.start_writing(
        "Saving",
        [written](const std::stop_token&) {
          return written ? Result<bool>(true) : Error{"the disk is full"};
        },
        [](bool) {});
    EXPECT_FALSE(window_->close());
    AWAIT(!activity.writing());
    QApplication::processEvents();
    AWAIT(window_->isVisible() != written);
  }
}

TEST_F(Console, AsksBeforeDestroyingVeryMany) {
  connect();
  press(Qt::Key_3, Qt::ControlModifier);
  press(Qt::Key_A, Qt::ControlModifier);
  press(Qt::Key_Delete);
  ASSERT_NE(QApplication::activeModalWidget(), nullptr);
  press(Qt::Key_Escape);
  EXPECT_FALSE(workspace().commands["edit.undo"]->isEnabled());
  run("edit.destroy");
  static_cast<QDialog*>(QApplication::activeModalWidget())
      ->findChildren<QAbstractButton*>()
      .back()
      ->click();
  AWAIT(rows("Entities") == 0);
}

TEST_F(Console, ResourcesAreLiveAndEditable) {
  connect();
  press(Qt::Key_5, Qt::ControlModifier);
  AWAIT(text("Resources", "Rules/sector") == "Orion");
  const std::string frames = text("Resources", "Score/frames");
  AWAIT(text("Resources", "Score/frames") != frames);
  click("Resources", "Rules/gravity", 1);
  press(Qt::Key_Return);
  enter("1.62");
  AWAIT(text("Resources", "Rules/gravity") == "1.62");
}

}  // namespace vitrine::app
