// Finds the planted bugs of examples/five_bugs with the window, in files and in the running game.
#include <QDockWidget>
#include <QLineEdit>
#include <QToolButton>
#include <csignal>
#include <filesystem>

#include "console/ui/console_fixture.hpp"
#include "console/ui/models/walk_progress.hpp"
#include "console/ui/theme.hpp"
#include "console/ui/widgets/chart.hpp"
#include "console/ui/widgets/frame_track.hpp"
#include "game/recording/record_store.hpp"

namespace vitrine::app {
namespace {

class TimeTravel : public Console {
 protected:
  std::string saved_run(const char* name, std::vector<std::string> flags = {}) {
    std::string path = folder_.file(name);
    flags.insert(flags.begin(), {FIVE_BUGS, "--save", path});
    test::run_program(flags, {.environment = {{"VITRINE_CONSOLE", "off"}}});
    return path;
  }

  void open(const std::string& path) {
    run("file.open");
    choose_file(path);
    AWAIT(workspace().subjects.current() && workspace().subjects.current()->path == to_qt(path));
  }

  // Its own recorder has kept the story's 600 frames by the time this returns.
  void play_story() {
    games_.push_back(std::make_unique<test::ChildProcess>(
        std::vector<std::string>{FIVE_BUGS, "--hurry"},
        test::ProcessOptions{.environment = {{"VITRINE_CONSOLE", address()}}}));
    AWAIT(rows("Entities") > 0);
    run("time.record");
    AWAIT(workspace().timeline.recording() && workspace().timeline.recording()->find_number(600));
  }

  void go_to_frame(int number) {
    run("time.go_to");
    enter(QString::number(number));
    AWAIT(past() == "frame " + std::to_string(number));
  }

  void choose_side(const char* button, const char* typed) {
    find<QToolButton>(button)->click();
    enter(typed);
  }

  std::string past() { return to_qt(label("Past")).section(": ", 1).toStdString(); }
  std::string selected() { return to_string(workspace().selection.entity()); }
  std::string tip(const char* command) {
    return workspace().commands[command]->toolTip().toStdString();
  }

  // With VITRINE_SCREENSHOTS set to a folder, these tests also make the manual's pictures.
  void photograph(const QString& name) {
    const QString folder = qEnvironmentVariable("VITRINE_SCREENSHOTS");
    for (const char* theme : {"dark", "light"}) {
      if (folder.isEmpty()) return;
      for (int round = 0; round < 4; ++round) {
        finish_jobs();
        AWAIT(true);
      }
      window_->grab().save(folder + '/' + name + '-' + theme + ".png");
      run("view.theme");
    }
  }
};

TEST_F(TimeTravel, ScrubsStepsAndPlaysARecordingGivenOnTheCommandLine) {
  open_window({.listen = "127.0.0.1:0", .file = saved_run("bugs.vrec")});
  AWAIT(past() == "frame 600");
  EXPECT_THAT(tip("time.rewind"), testing::HasSubstr("This is a recording"));
  auto* track = find<FrameTrack>("Frames");
  AWAIT(has(label("Timeline summary"), "600 frames"));
  QTest::mouseClick(track, Qt::LeftButton, {}, {track->x_of(199), 40});
  AWAIT(past() == "frame 200");
  inspect(1);
  EXPECT_FALSE(row_named("Inspector", "Velocity"));
  run("view.systems");
  for (const std::string system : {"summon", "kick"}) {
    run("time.next_system");
    AWAIT(past() == "frame 201, after " + system);
  }
  AWAIT(inspected("Velocity/dx") == "3" && cell("Systems", "ambush", 0).note == "runs next");
  run("time.previous_system");
  AWAIT(past() == "frame 201, after summon" && !row_named("Inspector", "Velocity"));
  run("time.previous_frame");
  AWAIT(past() == "frame 200");
  go_to_frame(595);
  run("time.play");
  AWAIT(past() == "frame 600" && !workspace().timeline.playing());
}

TEST_F(TimeTravel, DraggingScrubsAndAGapIsMarked) {
  open(saved_run("bugs.vrec"));
  auto* track = find<FrameTrack>("Frames");
  AWAIT(has(label("Timeline summary"), "600 frames"));
  QTest::mousePress(track, Qt::LeftButton, {}, {track->x_of(99), 40});
  AWAIT(past() == "frame 100");
  QTest::mouseMove(track, {track->x_of(299), 40});
  AWAIT(past() == "frame 300");
  QTest::mouseRelease(track, Qt::LeftButton, {}, {track->x_of(299), 40});
  QTest::mouseMove(track, {track->x_of(10), 40});
  EXPECT_EQ(workspace().timeline.cursor()->position, 299U);

  const auto gap_pixels = [&](bool with_gap) {
    const auto file = *recording::open_store(folder_.file("bugs.vrec"));
    detail::BufferPool pool;
    std::vector<recording::Record> records;
    for (std::size_t i = 0; i < 40; ++i) {
      if (with_gap && i == 20) continue;
      records.push_back(
          *recording::Record::make(pool, file.store->kind(i), file.store->head(i)->bytes));
    }
    track->show_frames(std::make_shared<const recording::Recording>(
                           recording::store_in_memory(records), recording::Recording::Ending::open),
                       {}, {});
    const QImage image = track->grab().toImage();
    int count = 0;
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x) count += image.pixel(x, y) == colors().danger.rgb();
    }
    return count;
  };
  EXPECT_EQ(gap_pixels(false), 0);
  EXPECT_GT(gap_pixels(true), 10);
}

TEST_F(TimeTravel, NoAnswerIgnoresMissingFrames) {
  open(test::source_file("tests/game/recording/samples/version-2-loss.vrec"));
  const std::string missing = "frames 3 to 4 and 7 to 12 are missing";
  AWAIT(has(label("Timeline summary"), "5 later frames were lost"));
  run("time.find");
  enter("Health.hp < 0");
  AWAIT(has(label("Problem"), "Cannot tell") && has(label("Problem"), missing));
  workspace().history_wanted.notify(Entity{1, 0}, "Health.hp");
  AWAIT(has(label("History caution"), missing));
  EXPECT_EQ(grid("History").model().cell(0, 0).text, "up to 5");
}

TEST_F(TimeTravel, AMisuseStopsTheGameInPlaceUntilItIsEnded) {
  test::ChildProcess& game = connect({"repairs"});
  run("time.record");
  AWAIT(workspace().timeline.recording());
  workspace().subjects.game()->edit(wire::RemoveComponent{{Entity{1, 0}}, {"space::Health"}});
  AWAIT(has(label("Misuse"), "entity #1 has no space::Health"));
  EXPECT_THAT(label("Misuse title"), testing::HasSubstr("Stopped at a misuse in “repair”"));
  EXPECT_THAT(label("Last edit"), testing::HasSubstr("Remove space::Health from #1"));
  AWAIT(selected() == "#1" && row_named("Inspector", "Position") &&
        !row_named("Inspector", "Health"));
  EXPECT_THAT(tip("game.pause"), testing::HasSubstr("misuse"));
  photograph("misuse");

  // Longer than the game waits for a console that does not hold it.
  const auto since = hub::Clock::now();
  AWAIT(hub::Clock::now() > since + std::chrono::milliseconds(2500));
  ASSERT_TRUE(game.running());
  run("game.end");
  AWAIT(has(label("Misuse title"), "Ended at a misuse"));
  EXPECT_EQ(game.wait(), 128 + SIGABRT);
  EXPECT_GT(rows("Entities"), 0U);
}

TEST_F(TimeTravel, ChartsShowTheChosenFrame) {
  open(saved_run("bugs.vrec"));
  go_to_frame(421);
  inspect(0);
  choose_from_menu("Inspector", "Health/hp", 1, "Plot Health.hp over time");
  const auto figure = [&](const char* title) {
    return find<Chart>(title) ? find<Chart>(title)->figure().toStdString() : "";
  };
  AWAIT(figure("#0  Health.hp") == inspected("Health/hp") &&
        find<Chart>("#0  Health.hp")->series().size() > 100);
  const std::string later = figure("#0  Health.hp");
  photograph("plot");
  go_to_frame(420);
  AWAIT(figure("#0  Health.hp") == inspected("Health/hp") && inspected("Health/hp") != later);
  run("view.live");
  for (const int frame : {5, 500}) {
    go_to_frame(frame);
    AWAIT(figure("Entity count") ==
          std::to_string(workspace().subjects.past()->at.frame().entities));
  }
}

TEST_F(TimeTravel, TheLogEndsAtTheChosenFrame) {
  test::ChildProcess& game = connect();
  run("time.record");
  run("view.log");
  AWAIT(workspace().timeline.recording() && rows("Log") == 3);
  const SharedRecording before = workspace().timeline.recording();
  game.write_input("warn later\n");
  AWAIT(rows("Log") == 4);
  workspace().timeline.go_to({before, 0});
  AWAIT(rows("Log") == 3);
  run("time.live");
  AWAIT(rows("Log") == 4);
}

TEST_F(TimeTravel, AWalkReportsItsProgress) {
  QString shown;
  WalkProgress progress([&] { shown = progress.text(); });
  const auto advance = progress.begin(600);
  advance(120, 600);
  AWAIT(shown == "120 of 600 frames");
}

TEST_F(TimeTravel, ComparesTwoFiles) {
  open(saved_run("fixed.vrec", {"--fixed"}));
  const std::size_t fixed = workspace().subjects.view()->row_count();
  open(saved_run("bugs.vrec"));
  run("view.diff");
  choose_side("Compare from", "fixed.vrec");
  AWAIT(find<QToolButton>("Compare from")->text().contains("fixed.vrec"));
  const auto grown = [&] {
    const QStringList words = to_qt(label("Diff summary")).simplified().split(' ');
    return words.size() > 3 ? words[0].toLong() - words[3].toLong() : 0;
  };
  const auto expected = static_cast<long>(workspace().subjects.view()->row_count() - fixed);
  ASSERT_GT(expected, 5);
  AWAIT(grown() == expected);
}

TEST_F(TimeTravel, FindsTheFirstFrameWhereAQueryMatches) {
  open(saved_run("bugs.vrec"));
  run("time.find");
  enter("Health.hp > Health.max");
  AWAIT(past() == "frame 421, after drink");
  EXPECT_EQ(selected(), "#0");
  enter("Health");
  AWAIT(has(label("Problem"), "it was already so"));
  enter("Health.max < 0");
  AWAIT(has(label("Problem"), "matches in no recorded frame"));
  enter("Helth");
  AWAIT(has(label("Timeline summary"), "did you mean Health"));
}

TEST_F(TimeTravel, SaysThatARecordingIsCutOffOrHoldsNoFrame) {
  const std::string path = saved_run("cut.vrec");
  std::filesystem::resize_file(path, std::filesystem::file_size(path) / 2);
  open(path);
  AWAIT(has(label("Problem"), "cut off") && has(label("Timeline summary"), "cut off"));
  EXPECT_LT(workspace().timeline.recording()->frames().size(), 600U);
  const std::string stub = folder_.file("stub.vrec");
  std::filesystem::copy_file(path, stub);
  std::filesystem::resize_file(stub, 64);
  workspace().subjects.open_file(to_qt(stub));
  AWAIT(has(label("Problem"), "no whole frame"));
}

TEST_F(TimeTravel, TellsWhoWroteAValueOfARunningGameAndGoesThere) {
  play_story();
  inspect(0);
  choose_from_menu("Inspector", "Health/hp", 1, "Who wrote this?");
  const QString second = "421/421";  // Two systems changed it in that frame.
  AWAIT(text("History", "421") == "regenerate" && text("History", second) == "drink");
  EXPECT_EQ(label("History title"), "Health.hp of #0");
  const std::string after = text("History", second, 4);
  EXPECT_EQ(std::stoi(after), std::stoi(text("History", second, 3)) + 25);
  click("History", second);
  AWAIT(past() == "frame 421, after drink" && inspected("Health/hp") == after &&
        table_text("#0", "Health.hp") == after);
  EXPECT_FALSE(workspace().commands["edit.destroy"]->isEnabled());
  EXPECT_THAT(tip("edit.destroy"), testing::HasSubstr("shows the past"));
  photograph("history");

  run("time.live");
  AWAIT(past().empty() && workspace().commands["edit.destroy"]->isEnabled());
  const std::string x = inspected("Position/x");
  AWAIT(inspected("Position/x") != x);
  inspect(1);
  AWAIT(text("History", "201") == "kick" && cell("History", "201", 2).note == "added");
  EXPECT_EQ(text("History", "201", 2), "Velocity");
}

TEST_F(TimeTravel, RewindsTheGameAndStopsItRightAfterTheGuiltySystem) {
  play_story();
  go_to_frame(290);
  run("time.rewind");
  AWAIT(past().empty() && label("Run state") == "Paused at frame 290");
  run("time.break");
  enter("isnan(Velocity.dx)");
  AWAIT(rows("Breakpoints") == 1);
  run("game.pause");
  AWAIT(has(label("Breakpoint hit"), "frame 301, right after chase"));
  EXPECT_EQ(text("Breakpoints", "isnan(Velocity.dx)", 4), selected());
  AWAIT(to_qt(inspected("Velocity/dx")).contains("nan", Qt::CaseInsensitive));
  EXPECT_EQ(label("Run state"), "Stopped in frame 301, after chase");
  const std::string orc = selected();
  run("time.break_on_death");
  AWAIT(row_named("Breakpoints", to_qt(orc) + " dies"));
  photograph("breakpoints");
  grid("Breakpoints").select_all();
  grid("Breakpoints").setFocus();
  press(Qt::Key_Delete);
  AWAIT(rows("Breakpoints") == 0);

  inspect(0);
  choose_from_menu("Inspector", "Velocity/dx", 1, "Break when this changes");
  run("game.pause");
  AWAIT(text("Breakpoints", "Velocity.dx of #0 changes", 3) == "patrol");

  click("Breakpoints", "Velocity.dx of #0 changes");
  press(Qt::Key_Space);
  go_to_frame(100);
  run("time.rewind");
  AWAIT(label("Run state") == "Paused at frame 100" && label("Breakpoint hit").empty() &&
        row_named("Entities", "#10"));
  choose_from_menu("Entities", "#10", 0, "Break when this entity dies");
  run("game.pause");
  AWAIT(has(label("Breakpoint hit"), "frame 115, right after bury"));
  EXPECT_EQ(text("Breakpoints", "#10 dies", 4), "#10");
}

TEST_F(TimeTravel, RecordsARunningGameToAFile) {
  connect();
  EXPECT_THAT(tip("time.play"), testing::HasSubstr("The recorder is off"));
  run("time.file");
  choose_file(folder_.file("run.vrec"));
  AWAIT(workspace().timeline.recorder().frames >= 3);
  run("time.file");
  AWAIT(has(label("Status"), "frames to run.vrec"));
  open(folder_.file("run.vrec"));
  AWAIT(!past().empty() && rows("Entities") == ships + asteroids);
  EXPECT_EQ(label("Problem"), "");
}

TEST_F(TimeTravel, ComparesFramesAndFindsWhereTwoRecordingsPart) {
  open(saved_run("fixed.vrec", {"--fixed"}));
  EXPECT_THAT(tip("time.part"), testing::HasSubstr("two open recordings"));
  open(saved_run("bugs.vrec"));
  run("view.diff");
  go_to_frame(2);
  AWAIT(text("Diff", "#0") == "Position.x" && has(label("Diff summary"), "0 spawned"));
  find<QLineEdit>("Tolerance")->setText("1");
  AWAIT(!row_named("Diff", "#0"));
  choose_side("Compare from", "200");
  choose_side("Compare to", "201");
  AWAIT(text("Diff", "#1") == "Velocity" && cell("Diff", "#1").note == "added");

  run("time.part");
  AWAIT(has(label("Parting"), "They part in frame 13, by fade"));
  AWAIT(past() == "frame 13, after fade" && cell("Diff", to_qt(selected())).note == "destroyed");
  photograph("diff");
}

TEST_F(TimeTravel, TheDoctorLeadsToTheFrameAndTheEntity) {
  open(saved_run("bugs.vrec"));
  run("view.doctor");
  AWAIT(text("Findings", "NaN") == "301" && text("Findings", "NaN", 3) == "chase");
  EXPECT_EQ(text("Findings", "NaN", 4), "Error");
  EXPECT_EQ(text("Findings", "Accidental match", 4), "Advice");
  EXPECT_THAT(label("Doctor summary"), testing::HasSubstr("2 errors and 2 pieces of advice"));
  click("Findings", "Accidental match");
  AWAIT(past() == "frame 201" && selected() == "#1");
  EXPECT_THAT(label("Evidence"), testing::HasSubstr("chase"));
  EXPECT_NE(label("Cure"), "");
  photograph("doctor");
  open(saved_run("fixed.vrec", {"--fixed"}));
  AWAIT(has(empty_state("doctor"), "No findings"));
}

}  // namespace
}  // namespace vitrine::app
