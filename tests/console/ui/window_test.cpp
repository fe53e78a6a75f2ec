#include <QDockWidget>
#include <QLabel>
#include <QLineEdit>
#include <QTextDocument>
#include <set>

#include "console/ui/console_fixture.hpp"
#include "console/ui/panels/panel.hpp"
#include "console/ui/widgets/chart.hpp"
#include "console/ui/widgets/map_canvas.hpp"

namespace vitrine::app {

TEST_F(Console, RemembersItsLayoutAndThemeAndResetsTheLayout) {
  press(Qt::Key_8, Qt::ControlModifier);
  find<QDockWidget>("watches")->setFloating(true);
  find<QDockWidget>("map")->close();
  press(Qt::Key_K, Qt::ControlModifier);
  enter("light dark");
  EXPECT_EQ(current_theme(), Theme::light);

  apply_theme(*window_, Theme::dark);
  open_window();
  EXPECT_EQ(current_theme(), Theme::light);
  EXPECT_TRUE(find<QDockWidget>("watches")->isFloating());
  EXPECT_FALSE(find<QDockWidget>("map")->isVisible());
  run("view.reset");
  EXPECT_TRUE(find<QDockWidget>("map")->isVisible());
  EXPECT_THAT(window_->tabifiedDockWidgets(find<QDockWidget>("live")),
              testing::Contains(find<QDockWidget>("watches")));
}

TEST_F(Console, ReadsTheSettingsOfRelease1AndKeepsThoseOfLaterOnes) {
  window_.reset();
  settings_.reset();
  folder_.write("settings.ini",
                test::read_file(test::source_file("tests/release/1.0/files/console.ini")) +
                    "[later]\nkey=kept\n");
  open_window(
      {.listen = "127.0.0.1:0", .file = test::source_file("tests/release/1.0/files/arena.vsnap")});
  AWAIT(rows("Entities") == 3);
  EXPECT_EQ(current_theme(), Theme::light);
  EXPECT_TRUE(find<QDockWidget>("watches")->isFloating());
  EXPECT_FALSE(find<QDockWidget>("map")->isVisible());
  EXPECT_EQ(workspace().commands["view.reset"]->shortcut().toString(), "Ctrl+Alt+F9");
  run("table.history");
  enter("weak");
  EXPECT_EQ(find<QLineEdit>("Query")->text(), "Health.hp < 10");
  open_window();
  EXPECT_EQ(settings_->value("later/key").toString(), "kept");
}

TEST_F(Console, SurvivesDamagedSettings) {
  window_.reset();
  for (const char* key : {"window/docks", "window/geometry", "queries/saved", "theme"}) {
    settings_->setValue(key, QByteArray("\xff\0\0\0junk", 8));
  }
  open_window();
  connect();
}

TEST_F(Console, EveryShortcutIsUniqueAndEveryPanelHasOne) {
  std::set<QString> taken;
  for (const auto& entry : workspace().commands.all()) {
    for (const QKeySequence& keys : entry.action->shortcuts()) {
      EXPECT_TRUE(taken.insert(keys.toString()).second) << keys.toString().toStdString();
    }
  }
  for (const PanelKind& kind : panel_kinds()) {
    auto* dock = find<QDockWidget>(kind.id);
    dock->close();
    const QKeyCombination keys = QKeySequence(kind.keys)[0];
    press(keys.key(), keys.keyboardModifiers());
    AWAIT(static_cast<Panel*>(dock->widget())->showing());
    EXPECT_TRUE(dock->isAncestorOf(QApplication::focusWidget())) << kind.id;
  }
}

TEST_F(Console, NoLabelOrTooltipTakesTheGamesTextForMarkup) {
  connect();
  inspect(0);
  for (const QLabel* found : window_->findChildren<QLabel*>()) {
    EXPECT_EQ(found->textFormat(), Qt::PlainText) << found->text().toStdString();
  }
  QTextDocument shown;
  shown.setHtml(tooltip_text(cell("Inspector", "Shield/charge", 0).tooltip));
  EXPECT_THAT(shown.toPlainText().toStdString(), testing::HasSubstr("Drains <b>fast</b>"));
  EXPECT_EQ(menu_text("R&D\tx"), "R&&D x");
}

// With VITRINE_SCREENSHOTS set to a folder, this also makes the manual's pictures.
TEST_F(Console, DrawsEveryPanelInBothThemes) {
  const QString folder = qEnvironmentVariable("VITRINE_SCREENSHOTS");
  const bool keeping = !folder.isEmpty();
  test::ChildProcess& game = connect({}, keeping ? 60'000 : asteroids);
  run("game.live_view");
  for (const std::uint32_t index : {4, 3, 1}) {
    inspect(index);
    run("entity.watch");
  }
  inspect(3);
  for (const char* field : {"Position.x", "Position.y", "Orbit.angle"}) {
    run("entity.plot");
    enter(field);
  }
  run("view.live");
  const Series& counts = find<Chart>("Entity count")->series();
  game.write_input("hurt 1\ndestroy 4\nwarn Turret is under fire\n");
  for (std::size_t samples = 2; samples <= (keeping ? 150U : 2U); samples += 4) {
    game.write_input("spawn " + std::to_string(samples % 50 * 3) + "\n");
    AWAIT(counts.size() >= samples);
  }
  inspect(2);
  inspect(0);
  workspace().histogram_wanted.notify("Mass.tonnes");

  for (const std::string theme : {"dark", "light"}) {
    for (const PanelKind& kind : panel_kinds()) {
      run((std::string("view.") + kind.id).c_str());
      const bool needs_a_past = QStringList{"history", "diff", "doctor"}.contains(kind.id);
      AWAIT(needs_a_past || empty_state(kind.id).empty());
      AWAIT(find<MapCanvas>("Map canvas")->picture().points > 0);
      finish_jobs();
      AWAIT(true);
      const QImage picture = find<QDockWidget>(kind.id)->grab().toImage();
      const QColor corner = picture.pixelColor(picture.width() / 2, 1);
      EXPECT_EQ(corner, colors().panel) << kind.id;
      if (keeping) picture.save(folder + '/' + kind.id + '-' + to_qt(theme) + ".png");
    }
    run("view.inspector");
    run("view.systems");
    AWAIT(label("Inspected") == "#0 Flagship" && rows("Systems") == 4);
    if (keeping) window_->grab().save(folder + "/window-" + to_qt(theme) + ".png");
    run("view.theme");
  }
}

}  // namespace vitrine::app
