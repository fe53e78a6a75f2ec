// A designer's hour, step for step as docs/tutorial-editor.md tells it.
#include <QAbstractButton>
#include <QColorDialog>
#include <QDir>
#include <QLineEdit>

#include "editor/scene_view/view_probe.hpp"
#include "editor/ui/editor_fixture.hpp"
#include "editor/ui/start_screen.hpp"

namespace vitrine::editor {
namespace {

class DesignersHour : public Editor {
 protected:
  void start_a_project() {
    StartScreen start(*settings_, kit_, [this](const QString& folder) {
      project_ = folder.toStdString();
      return Status();
    });
    start.show();
    start.findChild<QLineEdit*>("Project name")->setText("Coins");
    take_picture("start", &start);
    start.findChild<QLineEdit*>("Project place")
        ->setText(app::to_qt(folder_.file("Mes jeux d'été")));
    start.findChild<QAbstractButton*>("Create project")->click();
    ASSERT_FALSE(start.isVisible());
    open_project();
  }

  void write_the_rules() {
    run("project.new_script");
    enter("coins");
    ASSERT_TRUE(has(test::read_file(file("scripts/coins.lua")), "system(\"coins\""));
    write("scripts/coins.lua", test::read_file(test::source_file("tests/editor/ui/coins.lua")));
    AWAIT(state().scene().catalog()->find("Coin"));
  }

  void make_the_player() {
    select("Cube");
    press(Qt::Key_Delete);
    AWAIT(!row_named("Objects", "Cube"));
    create("Sphere", "Player");
    place("0", "0.5", "0");
    add_component("Player");
    set("Player/speed", "6.5");
    create("Cone", "Hat");  // F2 must rename although the Inspector has the keyboard.
    place("0", "1.2", "0");
    for (const std::size_t axis : {0, 1, 2}) set("Transform/scale", "0.5", axis);
    drag(*grid("Objects").viewport(), point_in("Objects", "Hat", 0, 60),
         point_in("Objects", "Player", 0, 60));
    AWAIT(state().scene().children(id_of("Player")) == std::vector{id_of("Hat")});
    EXPECT_FLOAT_EQ(editing::world_matrix(state().scene(), id_of("Hat"))[3].y, 1.2F);
    select("Player");
    take_picture("player");
  }

  void make_the_coins() {
    create("Cylinder", "Coin");
    place("-2", "0.5", "0");
    set("Transform/rotation", "90", 0);
    set("Transform/scale", "0.1", 1);
    add_component("Coin");
    choose_color("#ffc83d");
    run("object.make_prefab");
    enter("coin");
    ASSERT_TRUE(has(test::read_file(file("prefabs/coin.prefab")), "  Coin\n"));

    press(Qt::Key_D, Qt::ControlModifier);
    const ObjectId copy = state().selection.current();
    ASSERT_NE(copy, id_of("Coin"));
    QWidget& view = *find<QWidget>("Scene view");
    run("scene.move");
    AWAIT(view_is_settled(view) && gizmo_grip(view, Handle::x));
    const QPoint grip = gizmo_grip(view, Handle::x).value_or(QPoint());
    drag(view, grip,
         grip + point_in_view(view, {2, 0.5F, 0}).value_or(QPoint()) -
             point_in_view(view, {-2, 0.5F, 0}).value_or(QPoint()));
    const Vec3 moved(editing::world_matrix(state().scene(), copy)[3]);
    EXPECT_GT(moved.x, 1);
    EXPECT_FLOAT_EQ(moved.y, 0.5F);

    set("Coin/worth", "5");
    AWAIT(cell("Properties", "Coin/worth", 0).marked);
    EXPECT_FALSE(cell("Properties", "Mesh/model", 0).marked);
    take_picture("prefab");
    create("Label", "Score");
    set("Widget/anchor", "top");
    set("Widget/offset", "24", 1);
    set("Label/text", "Score 0");
  }

  void play_and_stop() {
    const std::string before = scene_text();
    select("Player");
    press(Qt::Key_P, Qt::ControlModifier);
    AWAIT(has(label("Inspected"), "Player") && inspected("Player/speed") == "6.5");
    run("play.prompt");
    enter("find('Player').Transform.position = find('Coin').Transform.position");
    AWAIT(inspected("Transform/position").find("-2") != std::string::npos);
    enter("'points: ' .. resources.Score.points");
    AWAIT(output_has("points: 1"));
    run("game.pause");
    AWAIT(workspace().subjects.current()->paused);
    run("game.step_frame");
    run("view.timeline");
    run("time.previous_frame");
    AWAIT(has(label("Past"), "The past"));
    take_picture("play");
    run("play.toggle");
    AWAIT(!state().playing() && grid("Objects").isVisible());
    EXPECT_EQ(scene_text(), before);
  }

  void undo_save_and_reopen() {
    const std::string before = scene_text();
    select("Player");
    press(Qt::Key_Delete);
    ASSERT_NE(scene_text(), before);
    press(Qt::Key_Z, Qt::ControlModifier);
    ASSERT_EQ(scene_text(), before);
    press(Qt::Key_S, Qt::ControlModifier);
    EXPECT_EQ(test::read_file(file("scenes/main.scene")), before);
    const document::Document saved = state().scene().document();
    ASSERT_TRUE(window_->close());
    open_project();
    EXPECT_TRUE(state().scene().document() == saved);
    EXPECT_EQ(value("Player", "Player", "speed"), "6.5");
    EXPECT_EQ(label("Question"), "");
  }

  void package_and_run() {
    run("view.theme");
    select("Coin");
    take_picture("light");
    run("view.theme");
    run("play.package");
    AWAIT(has(label("Question"), "packaged"));
    const QFileInfoList packages =
        QDir(app::to_qt(file("dist"))).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot);
    ASSERT_EQ(packages.size(), 1);
    const QFileInfoList programs =
        QDir(packages[0].filePath()).entryInfoList(QDir::Files | QDir::Executable);
    ASSERT_EQ(programs.size(), 1);
    const test::Outcome played =
        test::run_program({programs[0].filePath().toStdString(), "--headless", "--frames", "5"},
                          {.environment = {{"VITRINE_CONSOLE", "off"}}});
    EXPECT_EQ(played.status, 0) << played.err;
  }

 private:
  void place(const QString& x, const QString& y, const QString& z) {
    set("Transform/position", x, 0);
    set("Transform/position", y, 1);
    set("Transform/position", z, 2);
  }

  void choose_color(const QColor& color) {
    click("Properties", "Material/color", 1, 40);
    AWAIT(find<QColorDialog>());
    find<QColorDialog>()->setCurrentColor(color);
    find<QColorDialog>()->accept();
    AWAIT(text("Properties", "Material/color") == color.name().toStdString());
  }
};

TEST_F(DesignersHour, TheStartScreenAsksBeforeItRunsAProjectThatIsNewToIt) {
  const QString folder = QFileInfo(app::to_qt(folder_.write("project.vitrine", ""))).path();
  int opened = 0;
  const auto offer = [&](const QString& button) {
    StartScreen start(*settings_, kit_, [&](const QString&) { return ++opened, Status(); });
    start.show();
    start.offer_project(folder);
    if (!button.isEmpty()) start.findChild<QAbstractButton*>(button)->click();
    return opened;
  };
  EXPECT_EQ(offer({}), 0);
  EXPECT_EQ(offer("Cancel"), 0);
  EXPECT_EQ(offer("Open and run it"), 1);
  remember_project(*settings_, folder);
  EXPECT_EQ(offer({}), 2);
}

TEST_F(DesignersHour, GoesFromANewProjectToAPackagedGame) {
  ASSERT_NO_FATAL_FAILURE(start_a_project());
  ASSERT_NO_FATAL_FAILURE(write_the_rules());
  ASSERT_NO_FATAL_FAILURE(make_the_player());
  ASSERT_NO_FATAL_FAILURE(make_the_coins());
  ASSERT_NO_FATAL_FAILURE(play_and_stop());
  ASSERT_NO_FATAL_FAILURE(undo_save_and_reopen());
  ASSERT_NO_FATAL_FAILURE(package_and_run());
}

}  // namespace
}  // namespace vitrine::editor
