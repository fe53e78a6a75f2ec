// Drives the scene view against real hosts. With VITRINE_PICTURES set to a folder, each test leaves
// pictures of what it saw there.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <QApplication>
#include <QBoxLayout>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QTest>
#include <csignal>
#include <filesystem>

#include "console/ui/panels/panel.hpp"
#include "editor/model/operations.hpp"
#include "editor/scene_view/view_probe.hpp"
#include "editor/ui/scene_view/scene_panel.hpp"
#include "editor/ui/state.hpp"
#include "support/child_process.hpp"
#include "support/files.hpp"

namespace vitrine::editor {
namespace {

using editing::HostRole;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

constexpr const char* yard = R"(vitrine scene 1
object camera "Camera"
  Transform
    position = (0, 2, 7)
  Camera
object lamp "Lamp"
  Transform
    position = (-2, 3, 0)
  Sun
object red "Red"
  Transform
    position = (-2, 0.5, 0)
  Mesh
  Collider
    shape = box
    size = (1.3, 1.3, 1.3)
  Material
    color = "#ff0000"
    shading = unlit
object arm "Arm"
  Transform
    position = (2, 0.5, 2)
    rotation = (0, 90, 0)
    scale = (2, 2, 2)
object ball "Ball"
  parent arm
  Transform
    position = (1, 0, 0)
    scale = (0.5, 0.5, 0.5)
  Mesh
    model = "sphere"
)";

const Vec3 red_place{-2, 0.5F, 0};
const Vec3 ball_place{2, 0.5F, 0};

class SceneView : public testing::Test {
 protected:
  SceneView() {
    for (const char* name : {"scenes", "scripts", "prefabs"})
      std::filesystem::create_directories(folder.file(project + name));
    write("project.vitrine", "vitrine project 1\nstart_scene = 'scenes/main.scene'");
    write("scenes/main.scene", yard);
    write("prefabs/tree.prefab",
          "vitrine prefab 1\nobject tree 'Tree'\nTransform\nobject top 'Top'\nparent tree\n"
          "Transform\nposition = (0, 2, 0)\nMesh\nmodel = 'cone'\nMaterial\ncolor = '#00c000'\n");
    app::apply_theme(window, app::Theme::dark);
    workspace.activity.message.listen(
        &window, [this](app::Tone, const QString& text) { messages += text.toStdString(); });
  }

  void write(const std::string& path, std::string_view text) { folder.write(project + path, text); }

  void start(const std::string& console = "off") {
    state = *State::open(
        workspace,
        {.folder = folder.file(project), .host_program = VITRINE_HOST, .console = console});
    panel.reset(make_scene_panel(*state));
    auto* column = new QVBoxLayout(&window);
    column->addWidget(panel->tools(), 0, Qt::AlignLeft);
    column->addWidget(panel.get(), 1);
    view = panel->findChild<QWidget*>("Scene view");
    window.resize(760, 520);
    window.show();
    window.activateWindow();
    panel->set_showing(true);
    view->setFocus();
  }

  void open() {
    start();
    settle();
  }

  template <class F>
  [[nodiscard]] bool soon(F condition) {
    return test::eventually([&] { return QApplication::processEvents(), condition(); });
  }
  void settle() {
    ASSERT_TRUE(soon([&] { return view_is_settled(*view); }));
  }
  void run(const char* command) {
    workspace.commands[command]->trigger();
    settle();
  }

  QPoint at(Vec3 point) { return point_in_view(*view, point).value_or(QPoint()); }
  QPoint grip(Handle handle) { return gizmo_grip(*view, handle).value_or(QPoint()); }
  QColor color_at(QPoint pixel) { return view->grab().toImage().pixelColor(pixel); }
  bool is_red(QPoint pixel) { return color_at(pixel).red() > 200 && color_at(pixel).green() < 60; }
  Transform transform(const ObjectId& id) {
    return editing::local_transform(state->scene(), id).value_or(Transform{});
  }
  const std::vector<ObjectId>& selected() { return state->selection.ids(); }
  void select(std::vector<ObjectId> ids) {
    state->selection.select(std::move(ids));
    settle();
  }

  void click(QPoint pixel, Qt::KeyboardModifiers keys = {}) {
    QTest::mouseClick(view, Qt::LeftButton, keys, pixel);
    settle();
  }
  void hold_and_move(QPoint from, QPoint to, Qt::KeyboardModifiers keys = {},
                     Qt::MouseButton button = Qt::LeftButton) {
    QTest::mousePress(view, button, keys, from);
    for (const QPointF pixel : {QPointF(from + to) / 2, QPointF(to)}) {
      QMouseEvent move(QEvent::MouseMove, pixel, pixel, Qt::NoButton, button, keys);
      QApplication::sendEvent(view, &move);
    }
  }
  void drag(QPoint from, QPoint to, Qt::KeyboardModifiers keys = {}) {
    hold_and_move(from, to, keys);
    photograph();
    QTest::mouseRelease(view, Qt::LeftButton, keys, to);
    settle();
  }
  void drop(const char* assets, QPoint pixel) {
    QMimeData data;
    data.setData(asset_mime_type, assets);
    QDragEnterEvent enter(pixel, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(view, &enter);
    QDropEvent let_go(pixel, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(view, &let_go);
    settle();
  }

  std::string lua(const std::string& line) {
    auto answer = std::make_shared<std::optional<std::string>>();
    state->session().evaluate(line, [answer](const Result<std::string>& result) {
      *answer = result ? *result : result.error().message;
    });
    EXPECT_TRUE(soon([&] { return answer->has_value(); }));
    return answer->value_or("");
  }
  QString empty_state() {
    const auto* title = panel->findChild<QLabel*>("Empty title");
    return title->isVisible() ? title->text() : "";
  }

  void photograph() {
    const QString pictures = qEnvironmentVariable("VITRINE_PICTURES");
    if (pictures.isEmpty()) return;
    QTest::qWait(700);
    const char* name = testing::UnitTest::GetInstance()->current_test_info()->name();
    window.grab().save(QString("%1/%2-%3.png").arg(pictures, name).arg(++photographs));
  }
  void TearDown() override { photograph(); }

  const std::string project = "mön jeu/";
  test::TempFolder folder;
  QSettings settings{QString::fromStdString(folder.file("settings.ini")), QSettings::IniFormat};
  QWidget window;
  app::Workspace workspace{window, settings, ""};
  std::unique_ptr<State> state;
  std::unique_ptr<app::Panel> panel;
  QWidget* view = nullptr;
  std::string messages;
  int photographs = 0;
};

TEST_F(SceneView, ClicksAndBoxesSelectShapesAndIcons) {
  open();
  EXPECT_TRUE(is_red(at(red_place)));
  run("scene.select");
  click(at(red_place));
  EXPECT_THAT(selected(), ElementsAre("red"));
  click(at(ball_place), Qt::ShiftModifier);
  click(at({-2, 3, 0}), Qt::ShiftModifier);
  EXPECT_THAT(selected(), ElementsAre("red", "ball", "lamp"));
  photograph();
  click(at(red_place), Qt::ControlModifier);
  EXPECT_THAT(selected(), ElementsAre("ball", "lamp"));
  click({5, 5});
  EXPECT_THAT(selected(), ElementsAre());
  drag(at({-2, 3, 0}) - QPoint(40, 30), at(red_place));
  EXPECT_THAT(selected(), UnorderedElementsAre("red", "lamp"));

  select({"ball"});
  QTest::keyClick(view, Qt::Key_F);
  settle();
  EXPECT_LT((at(ball_place) - view->rect().center()).manhattanLength(), 4);
  EXPECT_FALSE(state->scene().dirty());
}

TEST_F(SceneView, ADragIsOneStepAndEscapeTakesItBack) {
  open();
  select({"red", "ball"});
  const QPoint two_along_x = at({2, 0.5F, 0}) - at({0, 0.5F, 0});
  drag(grip(Handle::x), grip(Handle::x) + two_along_x * 0.92, Qt::ControlModifier);
  const float moved = transform("red").position.x - red_place.x;
  EXPECT_THAT(moved, testing::AnyOf(1.5F, 2.0F));
  // Its parent is turned by a quarter and doubled.
  EXPECT_EQ(transform("ball").position, (Vec3{1, 0, moved / 2}));
  EXPECT_EQ(state->scene().undo_label(), "Move");
  state->done(state->scene().undo());
  EXPECT_FALSE(state->scene().dirty());

  select({"red"});
  hold_and_move(grip(Handle::y), grip(Handle::y) - QPoint(0, 50));
  EXPECT_GT(transform("red").position.y, 1);
  QTest::keyClick(view, Qt::Key_Escape);
  QTest::mouseRelease(view, Qt::LeftButton);
  EXPECT_EQ(transform("red").position, red_place);
  EXPECT_FALSE(state->scene().dirty());

  QTest::keyClick(view, Qt::Key_E);
  settle();
  photograph();
  drag(grip(Handle::y), grip(Handle::y) + QPoint(70, -10));
  EXPECT_GT(transform("red").rotation.y, 20);
  EXPECT_EQ(transform("red").rotation * Vec3(1, 0, 1), Vec3{0});

  run("scene.snap_steps");
  auto* dialog = view->findChild<QDialog*>();
  ASSERT_NE(dialog, nullptr);
  QLineEdit* scale_step = dialog->findChildren<QLineEdit*>().at(2);
  scale_step->setText("0");
  QTest::keyClick(scale_step, Qt::Key_Return);
  EXPECT_EQ(dialog->findChild<QLabel*>("Form problem")->text(),
            "Scale must be a number from 0.001 to 10.");
  scale_step->setText("0,75");
  QTest::keyClick(scale_step, Qt::Key_Return);
  run("scene.snap");
  run("scene.scale");
  drag(grip(Handle::center), grip(Handle::center) + QPoint(65, -65));
  EXPECT_EQ(transform("red").scale, Vec3{1.75F});
}

TEST_F(SceneView, TheMouseAndKeysMoveTheCameraAndNothingElse) {
  open();
  const QPoint before = at(red_place);
  drag({50, 300}, {150, 300}, Qt::AltModifier);
  const QPoint orbited = at(red_place);
  EXPECT_NE(orbited, before);
  EXPECT_TRUE(is_red(orbited));
  QTest::mousePress(view, Qt::RightButton);
  QTest::keyPress(view, Qt::Key_E);
  EXPECT_TRUE(soon([&] { return at(red_place).y() > orbited.y() + 20; }));
  QTest::keyRelease(view, Qt::Key_E);
  QTest::mouseRelease(view, Qt::RightButton);
  EXPECT_TRUE(workspace.commands["scene.move"]->isChecked());
  run("scene.top");
  EXPECT_LT((at({1, 0, 1}) - at({1, 5, 1})).manhattanLength(), 2);
  EXPECT_TRUE(is_red(at(red_place + Vec3{0.2F, 0, -0.35F})));
  run("scene.wireframe");
  EXPECT_FALSE(is_red(at(red_place + Vec3{0.1F, 0, -0.3F})));
  EXPECT_FALSE(state->scene().dirty());
}

TEST_F(SceneView, ADroppedAssetRestsOnWhatIsUnderThePointer) {
  open();
  drop("cube", at({0, 0, 2}));
  EXPECT_LT(glm::distance(transform(selected().at(0)).position, {0, 0.5F, 2}), 0.08F);
  drop("sphere", at({-2, 1, 0}));
  EXPECT_EQ(transform(selected().at(0)).position.y, 1.5F);

  drop("prefabs/tree.prefab", at({1, 0, -3}));
  const ObjectId tree = selected().at(0);
  const QPoint top = at(transform(tree).position + Vec3{0, 2, 0});
  run("scene.select");
  select({});
  click(top);
  EXPECT_THAT(selected(), ElementsAre(tree));
  click(top);
  EXPECT_THAT(selected(), ElementsAre(tree + "/top"));

  drop("cube\nnotes.txt", {100, 400});
  EXPECT_THAT(messages, testing::HasSubstr("notes.txt cannot be placed"));
  EXPECT_EQ(state->scene().children({}).size(), 7U);

  std::map<std::string, QImage> thumbnails;
  state->thumbnail_ready.listen(
      view, [&](const std::string& asset, const QImage& image) { thumbnails[asset] = image; });
  for (const char* asset : {"prefabs/none.prefab", "torus", "prefabs/tree.prefab"})
    state->thumbnail_wanted.notify(asset);
  ASSERT_TRUE(soon([&] { return thumbnails.contains("prefabs/tree.prefab"); }));
  EXPECT_EQ(thumbnails.size(), 2U);
  const QColor middle = thumbnails["prefabs/tree.prefab"].pixelColor(96, 96);
  EXPECT_GT(middle.green(), middle.red() + 50);
}

TEST_F(SceneView, ASceneWithAnOrthographicCameraOpensIn2D) {
  write("scenes/main.scene",
        "vitrine scene 1\nobject camera\nTransform\nposition = (500, 300, 0)\nCamera\n"
        "projection = orthographic\nheight = 720\n"
        "object hero\nTransform\nposition = (700, 400, 1)\nSprite\nsize = (64, 64)\n"
        "color = '#ff0000'\nobject menu\nWidget\nanchor = top_left\nsize = (300, 200)\nPanel\n"
        "color = '#ff0000'\n");
  open();
  EXPECT_TRUE(workspace.commands["scene.front"]->isChecked());
  click(at({700, 400, 1}));
  ASSERT_THAT(selected(), ElementsAre("hero"));
  EXPECT_FALSE(gizmo_grip(*view, Handle::z));
  drag(grip(Handle::center), at({300, 200, 1}));
  EXPECT_LT(glm::distance(transform("hero").position, {300, 200, 1}), 4);
  EXPECT_EQ(transform("hero").position.z, 1);
  drop("quad", at({600, 100, 0}));
  EXPECT_EQ(transform(selected().at(0)).position.z, 0);
  EXPECT_FALSE(is_red({40, 40}));
  run("scene.screen_ui");
  EXPECT_TRUE(is_red({40, 40}));
  select({"camera"});
}

TEST_F(SceneView, AGameTakesInputAndIsShownWhilePausedAndRewound) {
  write("scripts/game.lua", R"(system("slide", function()
    if input.held("key:W") then find("Red").Transform.position = vec3(0, 2, 0) end
  end))");
  ASSERT_TRUE(workspace.subjects.listen("127.0.0.1:0"));
  start(to_string(workspace.subjects.hub().address().value_or(wire::Address{})));
  settle();
  run("scene.select");
  state->done(state->session().play());
  std::shared_ptr<hub::Connection> game;
  ASSERT_TRUE(soon([&] {
    for (const auto& subject : workspace.subjects.all()) {
      if (subject->game->info().pid == state->session().status(HostRole::play).process)
        game = subject->game;
    }
    return game && view_is_settled(*view);
  }));
  const QPoint center = view->rect().center();
  EXPECT_FALSE(is_red(center));
  hub::TimeTravel& travel = game->time_travel();
  ASSERT_TRUE(travel.follow(true, false));
  ASSERT_TRUE(soon([&] { return !travel.past()->frames().empty(); }));

  QTest::keyPress(view, Qt::Key_W);
  EXPECT_TRUE(soon([&] { return is_red(center); }));
  EXPECT_TRUE(workspace.commands["scene.select"]->isChecked());
  const auto expect_held = [&](const std::string& control) {
    EXPECT_TRUE(soon([&] { return lua("input.held('" + control + "')") == "true"; })) << control;
  };
  QTest::keyPress(view, Qt::Key_Space);
  expect_held("key:Space");
  QTest::keyPress(view, Qt::Key_Return);
  expect_held("key:Enter");
  QTest::keyPress(view, Qt::Key_5, Qt::KeypadModifier);
  expect_held("key:Keypad5");
  QTest::keyPress(view, Qt::Key_Slash, Qt::KeypadModifier);
  expect_held("key:KeypadDivide");
  QTest::mousePress(view, Qt::LeftButton, {}, {30, 40});
  expect_held("mouse:left");
  view->clearFocus();
  EXPECT_TRUE(
      soon([&] { return lua("input.held('key:W') or input.held('mouse:left')") == "false"; }));
  QTest::mouseRelease(view, Qt::LeftButton);
  photograph();

  game->run(wire::RunCommand::pause);
  ASSERT_TRUE(soon([&] { return game->run_state().paused; }));
  window.resize(700, 520);
  settle();
  EXPECT_TRUE(is_red(view->rect().center()));
  ASSERT_TRUE(travel.rewind(travel.past()->frames().front().serial));
  EXPECT_TRUE(soon([&] { return !is_red(view->rect().center()); }));
  EXPECT_TRUE(is_red(view->rect().center() + QPoint(-140, 105)));

  state->session().stop();
  settle();
  EXPECT_TRUE(soon([&] { return is_red(at(red_place)); }));
}

TEST_F(SceneView, AFrozenOrDeadHostNeverStopsTheWork) {
  open();
  select({"red"});
  const auto host = static_cast<pid_t>(state->session().status(HostRole::edit).process);
  ASSERT_EQ(::kill(host, SIGSTOP), 0);
  const QPoint to = grip(Handle::y) - QPoint(0, 60);
  hold_and_move(grip(Handle::y), to);
  QTest::mouseRelease(view, Qt::LeftButton, {}, to);
  EXPECT_GT(transform("red").position.y, 1);
  ASSERT_EQ(::kill(host, SIGKILL), 0);
  EXPECT_TRUE(soon([&] { return is_red(at(transform("red").position) + QPoint(-12, 8)); }));
}

TEST_F(SceneView, AHostThatKeepsFailingIsReportedAndCanBeRestarted) {
  open();
  write("project.vitrine", "vitrine project 99");
  workspace.commands["scene.restart"]->trigger();
  EXPECT_TRUE(soon([&] { return empty_state() == "The engine has stopped"; }));
  photograph();
  write("project.vitrine", "vitrine project 1");
  workspace.commands["scene.restart"]->trigger();
  EXPECT_TRUE(soon([&] { return empty_state().isEmpty() && view_is_settled(*view); }));
}

TEST_F(SceneView, WithNoGraphicsDeviceItSaysSoAndTheHostGoesOn) {
  qputenv("VITRINE_GPU", "no such card");
  start();
  qunsetenv("VITRINE_GPU");
  EXPECT_TRUE(soon([&] { return empty_state() == "The scene cannot be drawn"; }));
  EXPECT_EQ(lua("find('Red') ~= nil"), "true");
  photograph();
  run("scene.restart");
  EXPECT_TRUE(soon([&] { return empty_state().isEmpty() && is_red(at(red_place)); }));
}

}  // namespace
}  // namespace vitrine::editor
