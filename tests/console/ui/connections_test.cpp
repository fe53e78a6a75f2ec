#include <QDropEvent>
#include <QLineEdit>
#include <QMimeData>
#include <QTcpSocket>
#include <QUrl>
#include <csignal>

#include "console/ui/console_fixture.hpp"
#include "console/ui/widgets/pick_list.hpp"

namespace vitrine::app {

using testing::HasSubstr;

TEST_F(Console, SaysWhereItListensUntilAGameComes) {
  AWAIT(has(empty_state("entities"), "Waiting for a game on " + address()));
  EXPECT_EQ(label("Address"), "Listening on " + address());
  EXPECT_FALSE(workspace().commands["game.snapshot"]->isEnabled());

  const int pid = connect().pid();
  EXPECT_EQ(text("Connections", "space"), std::to_string(pid));
  EXPECT_EQ(label("Counts"), "1,006 entities  ·  3,374 components  ·  1,006 rows shown");
  for (const char* phase : {"gather", "send", "decode", "index", "filter"}) {
    EXPECT_THAT(label("Timings"), HasSubstr(phase));
  }
}

TEST_F(Console, SwitchesAmongGamesAndTheirWorlds) {
  connect();
  launch({"two-worlds"}, 20);
  AWAIT(rows("Connections") == 3);
  EXPECT_EQ(rows("Entities"), ships + asteroids) << "a new game must not take the window over";

  std::map<std::string, std::size_t> sizes;
  press(Qt::Key_1, Qt::ControlModifier);
  for (std::size_t row = 1; row < 3; ++row) {
    press(Qt::Key_Down);
    AWAIT(rows("Entities") > 0);
    sizes[grid("Connections").model().cell(row, 0).note.toStdString()] = rows("Entities");
  }
  EXPECT_EQ(sizes, (std::map<std::string, std::size_t>{{"Galaxy", ships + 20}, {"Menu", 1}}));
  run("game.next");
  AWAIT(rows("Entities") == ships + asteroids);
}

TEST_F(Console, AGameThatHasGoneStaysReadableAndItsNextRunTakesOver) {
  connect().signal(SIGKILL);
  AWAIT(text("Connections", "space") == "gone");
  EXPECT_EQ(label("Run state"), "The game has gone");
  EXPECT_FALSE(workspace().commands["game.pause"]->isEnabled());
  query("Frozen");
  EXPECT_EQ(rows("Entities"), 100U);

  launch({}, 200);
  AWAIT(rows("Entities") == 20);
  EXPECT_EQ(label("Run state"), "Running");
}

TEST_F(Console, KeepsItsSnapshotWhenTheGameIsKilledDuringTheNext) {
  test::ChildProcess& game = connect();
  game.signal(SIGSTOP);
  AWAIT(has(test::read_file("/proc/" + std::to_string(game.pid()) + "/status"), "stopped"));
  press(Qt::Key_F5);
  AWAIT(workspace().commands["game.cancel"]->isEnabled());
  query("Frozen");
  EXPECT_EQ(rows("Entities"), 100U);
  game.signal(SIGKILL);
  AWAIT(has(label("Problem"), "space: "));
  EXPECT_EQ(rows("Entities"), 100U);
}

TEST_F(Console, CancelsASnapshotThatIsUnderWay) {
  test::ChildProcess& game = connect();
  game.signal(SIGSTOP);
  AWAIT(has(test::read_file("/proc/" + std::to_string(game.pid()) + "/status"), "stopped"));
  press(Qt::Key_F5);
  run("game.cancel");
  AWAIT(!workspace().commands["game.cancel"]->isEnabled());
  game.signal(SIGCONT);
  game.write_input("spawn 4\n");
  run("game.keep_fresh");
  AWAIT(rows("Entities") == ships + asteroids + 4);
}

TEST_F(Console, TheGameRunsOnWhenTheConsoleCloses) {
  test::ChildProcess& game = connect();
  run("game.pause");
  AWAIT(has(label("Run state"), "Paused"));
  open_window({.listen = address()});
  AWAIT(rows("Entities") == ships + asteroids);
  EXPECT_EQ(label("Run state"), "Running");
  EXPECT_TRUE(game.running());
}

TEST_F(Console, NamesAPortInUseAndMovesToAnother) {
  hub::Hub other;
  ASSERT_TRUE(other.listen("127.0.0.1:0"));
  const std::string taken = to_string(*other.address());
  open_window({.listen = taken});
  AWAIT(has(label("Problem"), "in use") && label("Address") == "Not listening");

  run("file.listen");
  enter(to_qt(taken));
  EXPECT_THAT(label("Form problem"), HasSubstr("in use"));
  enter("127.0.0.1:0");
  AWAIT(has(label("Address"), "Listening on"));
  connect();
}

TEST_F(Console, ReportsJunkOnItsPortAndCarriesOn) {
  connect();
  QTcpSocket stranger;
  stranger.connectToHost("127.0.0.1", workspace().subjects.hub().address()->port);
  stranger.write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n");
  AWAIT(has(label("Problem"), "127.0.0.1"));
  EXPECT_EQ(rows("Connections"), 1U);
  EXPECT_EQ(rows("Entities"), ships + asteroids);
}

TEST_F(Console, SavesAndOpensBothFormats) {
  connect();
  for (const std::string name : {"world.vsnap", "world.json"}) {
    press(Qt::Key_S, Qt::ControlModifier);
    choose_file(folder_.file(name));
    AWAIT(label("Status") == "Saved " + name);
  }
  games_.clear();

  open_window({.listen = "127.0.0.1:0", .file = folder_.file("world.vsnap")});
  AWAIT(table_text("#0", "Pilot.name") == "Ada");
  press(Qt::Key_O, Qt::ControlModifier);
  choose_file(folder_.file("world.json"));
  AWAIT(rows("Connections") == 2 && table_text("#0", "Pilot.name") == "Ada");
  EXPECT_EQ(rows("Entities"), ships + asteroids);
  EXPECT_THAT(workspace().commands["edit.spawn"]->toolTip().toStdString(),
              HasSubstr("saved snapshot"));

  run("file.close");
  run("file.close");
  AWAIT(rows("Connections") == 0 && rows("Entities") == 0);
  run("file.recent");
  enter("vsnap");
  AWAIT(rows("Entities") == ships + asteroids);
}

TEST_F(Console, NamesWhatIsWrongWithADroppedFileAndKeepsWhatItHad) {
  connect();
  const std::vector<std::byte> bytes = encode_snapshot(workspace().subjects.view()->snapshot());
  const std::string whole(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  std::string corrupt = whole;
  corrupt[corrupt.size() / 2] ^= 1;
  const auto drop = [&](const std::string& name, const std::string& content) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(to_qt(folder_.write(name, content)))});
    QDragEnterEvent entering({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent dropping({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(window_.get(), &entering);
    QCoreApplication::sendEvent(window_.get(), &dropping);
  };
  for (const auto& [name, content] :
       std::map<std::string, std::string>{{"cut.vsnap", whole.substr(0, whole.size() / 2)},
                                          {"corrupt.vsnap", corrupt},
                                          {"empty.vsnap", ""},
                                          {"foreign.vsnap", "\x89PNG\r\n"}}) {
    drop(name, content);
    ASSERT_TRUE(run_until([&, file = name] { return has(label("Problem"), file + ": "); })) << name;
    EXPECT_EQ(rows("Entities"), ships + asteroids);
  }
  drop("whole.vsnap", whole);
  AWAIT(row_named("Connections", "whole.vsnap"));
}

TEST_F(Console, GreysOutWhatAReadOnlyGameCannotDoAndSaysWhy) {
  connect({"read-only"});
  inspect(0);
  for (const char* id :
       {"edit.spawn", "edit.destroy", "edit.set_all", "game.pause", "game.step_system"}) {
    EXPECT_FALSE(workspace().commands[id]->isEnabled()) << id;
    EXPECT_THAT(workspace().commands[id]->toolTip().toStdString(), HasSubstr("read-only")) << id;
  }
  EXPECT_TRUE(workspace().commands["entity.watch"]->isEnabled());
  edit("Health/hp");
  EXPECT_EQ(find<QLineEdit>("Value editor")->isVisible(), false);
  EXPECT_THAT(label("Status"), HasSubstr("read-only"));

  press(Qt::Key_K, Qt::ControlModifier);
  enter("Spawn");
  EXPECT_THAT(text("Choices", "Spawn an entity"), HasSubstr("read-only"));
  EXPECT_NE(find<PickList>(), nullptr) << "the palette must not run it";
}

}  // namespace vitrine::app
