// The real window, with a stopped game, a crowd of games and a full disk.
#include <QToolButton>
#include <csignal>
#include <list>

#include "console/ui/console_fixture.hpp"
#include "product/faults/full_disk.hpp"
#include "product/faults/players.hpp"
#ifdef VITRINE_HOST
#include <QDir>

#include "editor/ui/models/importing.hpp"
#endif

namespace vitrine::app {
namespace {

class WindowFaults : public Console {
 protected:
  // The message in the banner, which is then dismissed.
  std::string next_problem() {
    EXPECT_TRUE(run_until([&] { return !label("Problem").empty(); })) << report();
    std::string problem = label("Problem");
    run("view.dismiss");
    return problem;
  }

  void choose_new_file(const char* command, const std::string& name) {
    run(command);
    choose_file(files_.file(name));
  }

  const test::TempFolder files_;
};

TEST_F(WindowFaults, SaysThatAGameHasStoppedStaysUsableAndGoesOnWithIt) {
  test::Game game(address(), {.entities = 1000});
  AWAIT(rows("Entities") > 1000);
  run("game.live");  // Now the window asks nothing of the game.
  test::stop_process(game);
  AWAIT(label("Run state") == "The game does not answer");
  AWAIT(has(label("Notice"), "debugger"));
  query("Position");
  EXPECT_EQ(rows("Entities"), 1000U);
  choose_new_file("file.save", "stopped.vsnap");
  AWAIT(label("Status") == "Saved stopped.vsnap");

  run("game.pause");
  game.signal(SIGCONT);
  AWAIT(has(label("Run state"), "Paused") && label("Notice").empty());
  run("game.pause");
  AWAIT(label("Run state") == "Running");
  EXPECT_TRUE(game.plays_on());
}

TEST_F(WindowFaults, ListsTwoHundredGamesAndShowsAnyOfThem) {
  constexpr std::size_t count = 200;
  std::list<test::Game> games;
  for (std::size_t number = 0; number < count; ++number) {
    games.emplace_back(address(), test::GameOptions{"shard " + std::to_string(number), number + 1,
                                                    /*frame_ms=*/500});
    QCoreApplication::processEvents();
  }
  AWAIT(rows("Connections") == count && rows("Entities") > 0);
  query("Position");
  EXPECT_EQ(find<QToolButton>("Finder")->text(), " Find among 200…");
  find<QToolButton>("Finder")->click();
  enter("shard 199");
  AWAIT(rows("Entities") == count);
  Grid& list = grid("Connections");
  AWAIT(list.viewport()->rect().contains(
      list.cell_rect({*row_named("Connections", "shard 199"), 0}).center()));
  click("Connections", "shard 0");
  AWAIT(rows("Entities") == 1);
  for (test::Game& game : games) game.signal(SIGKILL);
  AWAIT(rows("Connections") == 32);
  AWAIT(label("Run state") == "The game has gone");
  EXPECT_EQ(rows("Entities"), 1U) << "the game that is shown must stay";
}

TEST_F(WindowFaults, AFullDiskIsNamedAndTheSnapshotCanBeSavedLater) {
  test::Game game(address(), {.entities = 1000});
  AWAIT(rows("Entities") > 1000);
  for (const auto& [command, name] : {std::pair{"file.save", "world.vsnap"},
                                      {"table.export", "rows.csv"},
                                      {"time.file", "run.vrec"}}) {
    SCOPED_TRACE(name);
    test::expect_harmless_failure(files_.path(), [&, id = command, file = name] {
      choose_new_file(id, file);
      return next_problem();
    });
  }
  game.signal(SIGKILL);
  choose_new_file("file.save", "world.vsnap");
  AWAIT(label("Status") == "Saved world.vsnap");
}

TEST_F(WindowFaults, AFullDiskIsNamedForTheRecordingOfAGameThatIsNotShown) {
  const test::Game recorded(address(), {.name = "recorded", .entities = 10});
  AWAIT(rows("Entities") > 0);
  const test::Game other(address(), {.name = "other", .entities = 10});
  choose_new_file("time.file", "run.vrec");
  AWAIT(workspace().timeline.recorder().frames > 0);
  click("Connections", "other");
  const test::FullDisk full(files_.path(), "write");
  EXPECT_THAT(next_problem(), testing::HasSubstr(test::no_space_text));
}

TEST_F(WindowFaults, ALayoutThatCannotBeWrittenIsReportedAndWrittenLater) {
  const auto save_layout = [&](const QString& name) {
    run("view.save_layout");
    enter(name);
  };
  const auto layouts_on_disk = [&] {
    const QSettings copy(
        to_qt(files_.write("copy.ini", test::read_file(folder_.file("settings.ini")))),
        QSettings::IniFormat);
    return copy.value("window/layouts").toMap().size();
  };
  save_layout("first");
  AWAIT(layouts_on_disk() == 1);
  const auto before = test::files_below(folder_.path());
  {
    const test::FullDisk full(folder_.path(), "write");
    save_layout("second");
    EXPECT_THAT(next_problem(), testing::AllOf(testing::HasSubstr("settings.ini"),
                                               testing::HasSubstr(test::no_space_text)));
    EXPECT_EQ(test::files_below(folder_.path()), before);
  }
  window_->close();
  EXPECT_EQ(layouts_on_disk(), 2);
}

#ifdef VITRINE_HOST
TEST_F(WindowFaults, AFullDiskLeavesNoHalfOfAnImportedFile) {
  const QString source = to_qt(folder_.write("notes.txt", std::string(100, 'a')));
  test::expect_harmless_failure(files_.path(), [&] {
    return editor::copy_assets({source}, QDir(to_qt(files_.path())), {}).error().message;
  });
}
#endif

}  // namespace
}  // namespace vitrine::app
