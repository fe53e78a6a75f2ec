#include <QAbstractButton>
#include <QColorDialog>
#include <QDropEvent>
#include <QKeySequenceEdit>
#include <QLineEdit>
#include <QListWidget>
#include <QMimeData>

#include "editor/ui/editor_fixture.hpp"
#include "editor/ui/models/importing.hpp"
#include "editor/ui/models/object_tree.hpp"
#include "editor/ui/scene_files.hpp"
#include "project/document/text_file.hpp"

namespace vitrine::editor {
namespace {

TEST_F(Editor, EditsSeveralObjectsAndFollowsTheGamesHints) {
  open_new_project();
  write("scripts/door.lua",
        R"(component("Door", { angle = field(0.0, { min = 0, max = 90, unit = "°" }),
    secret = field(1, { hidden = true }), serial = field(7, { read_only = true }), key = no_entity }))");
  AWAIT(state().scene().catalog()->find("Door"));
  select("Ground");
  select("Cube", Qt::ControlModifier);
  AWAIT(label("Several") == "2 objects");
  EXPECT_FALSE(row_named("Properties", "Spin"));
  const auto parts = cell("Properties", "Transform/position").parts;
  ASSERT_EQ(parts.size(), 3U);
  EXPECT_EQ(parts[0].text, "0");
  EXPECT_EQ(parts[1].text, "—");
  set("Transform/position", "3", 0);
  EXPECT_EQ(value("Ground", "Transform", "position"), "(3, 0, 0)");
  EXPECT_EQ(value("Cube", "Transform", "position"), "(3, 0.5, 0)");

  add_component("Door");
  EXPECT_EQ(cell("Properties", "Door/angle").note, "°");
  EXPECT_FALSE(row_named("Properties", "Door/secret"));
  EXPECT_EQ(cell("Properties", "Door/serial").icon, app::Icon::lock);
  set("Door/angle", "120");
  EXPECT_THAT(label("Problem"), testing::HasSubstr("90"));
  enter("45");
  set("Door/key", "Sun");
  EXPECT_EQ(value("Ground", "Door", "angle"), "45");
  EXPECT_EQ(value("Ground", "Door", "key"), "@sun");
  AWAIT(text("Properties", "Door/key") == "Sun");
  choose_from_menu("Properties", "Door", 0, "Reset Door");
  EXPECT_EQ(value("Cube", "Door", "angle"), "0");
  choose_from_menu("Properties", "Door", 0, "Remove Door");
  AWAIT(!row_named("Properties", "Door"));
  while (!state().scene().undo_label().empty()) run("edit.undo");
  EXPECT_FALSE(state().scene().dirty());
}

TEST_F(Editor, CopiesSearchesPlacesAssetsAndAppliesOverrides) {
  open_new_project();
  select("Cube");
  press(Qt::Key_C, Qt::ControlModifier);
  press(Qt::Key_V, Qt::ControlModifier);
  find<QLineEdit>("Name or component")->setText("Spin");
  AWAIT(rows("Objects") == 2);
  find<QLineEdit>("Name or component")->clear();
  AWAIT(rows("Objects") == 5);

  run("object.make_prefab");
  enter("box");
  QListWidget& assets = *find<QListWidget>("Assets");
  AWAIT(assets.findItems("box.prefab", Qt::MatchExactly).size() == 1);
  const std::unique_ptr<QMimeData> dragged(assets.model()->mimeData(
      {assets.indexFromItem(assets.findItems("box.prefab", Qt::MatchExactly)[0])}));
  const QPoint point = point_in("Objects", "Sun", 0);
  QDragEnterEvent entering(point, Qt::CopyAction, dragged.get(), Qt::LeftButton, {});
  QDropEvent dropping(point, Qt::CopyAction, dragged.get(), Qt::LeftButton, {});
  QCoreApplication::sendEvent(grid("Objects").viewport(), &entering);
  QCoreApplication::sendEvent(grid("Objects").viewport(), &dropping);
  ASSERT_EQ(state().scene().children("sun").size(), 1U);

  set("Spin/speed", "10");
  choose_from_menu("Properties", "Spin/speed", 0, "Revert to the prefab");
  AWAIT(text("Properties", "Spin/speed") == "45");
  set("Spin/speed", "20");
  choose_from_menu("Properties", "Spin/speed", 0, "Apply to the prefab");
  EXPECT_THAT(test::read_file(file("prefabs/box.prefab")), testing::HasSubstr("speed = 20"));
  AWAIT(!cell("Properties", "Spin/speed", 0).marked);
}

TEST_F(Editor, CancellingAColourGivesEachObjectItsOwnAgain) {
  open_new_project();
  const std::string before = scene_text();
  select("Ground");
  select("Cube", Qt::ControlModifier);
  AWAIT(label("Several") == "2 objects");
  click("Properties", "Material/color", 1, 20);
  AWAIT(find<QColorDialog>());
  find<QColorDialog>()->setCurrentColor(Qt::red);
  EXPECT_NE(scene_text(), before);
  find<QColorDialog>()->reject();
  EXPECT_EQ(scene_text(), before);
  EXPECT_FALSE(state().scene().dirty());
}

TEST_F(Editor, OutputForgetsWhatAnEarlierHostFoundWrongWithTheScene) {
  open_new_project();
  run("view.output");
  write("scenes/main.scene", "vitrine scene 1\nobject door\n  Door\n  house::Lock\n");
  AWAIT(output_has("no component Door"));
  state().selection.select({"door"});
  AWAIT(row_named("Properties", "Lock"));
  write("scripts/door.lua", "component('Door', { open = false })");
  run("scene.restart");
  AWAIT(state().scene().catalog()->find("Door") && !output_has("no component Door"));
}

TEST_F(Editor, ImportsModelsWithTheFilesThatTheyName) {
  open_new_project();
  const auto outside = [&](const std::string& name, const std::string& text) {
    EXPECT_TRUE(document::write_text_file(folder_.file("from/" + name), text));
    return app::to_qt(folder_.file("from/" + name));
  };
  const QStringList models{
      outside("ship.gltf", R"({"buffers": [{"uri": "ship.bin"}, {"uri": "../far.bin"}],
                               "images": [{"uri": "maps/red%20hull.png"}]})"),
      outside("rock.obj", "mtllib old rock.mtl\r\nv 0 0 0\r\n"),
      app::to_qt(folder_.file("from/sounds/"))};
  outside("old rock.mtl", "newmtl stone\n  map_Kd -s 2 2 maps\\stone.png\n");
  for (const char* name :
       {"ship.bin", "../far.bin", "maps/red hull.png", "maps/stone.png", "sounds/a/b.wav", "x.png"})
    outside(name, name);
  const QDir assets(app::to_qt(file("assets")));
  EXPECT_EQ(*copy_assets(models, assets, {}), 7U);
  for (const std::string name : {"maps/red hull.png", "maps/stone.png", "sounds/a/b.wav"})
    EXPECT_EQ(test::read_file(file("assets/" + name)), name);
  EXPECT_EQ(*copy_assets(models, assets, {}), 0U);
  outside("ship.bin", "another");
  EXPECT_THAT(copy_assets(models, assets, {}).error().message,
              testing::HasSubstr("assets/ship.bin exists already"));
}

TEST_F(Editor, PastesBesideTheSelectionAndComesBackFromAPrefab) {
  open_new_project();
  select("Cube");
  run("object.group");
  state().selection.select({id_of("Cube")});
  run("edit.copy");
  run("edit.paste");
  EXPECT_EQ(state().scene().children(id_of("Group")).size(), 2U);
  EXPECT_EQ(find_objects(state().scene(), "spin").size(), 2U);
  run("object.make_prefab");
  enter("box");
  run("object.open_prefab");
  answer("Save");
  AWAIT(find<QAbstractButton>("Back to the scene")->isVisible());
  find<QAbstractButton>("Back to the scene")->click();
  AWAIT(state().scene().path() == "scenes/main.scene");
}

TEST_F(Editor, ChoosingTheFirstSceneKeepsTheProjectsComments) {
  open_new_project();
  write("project.vitrine", "vitrine project 1\n# Mine\nstart_scene = 'a.scene'  # for now\n");
  make_start_scene(state(), "scenes/été.scene");
  EXPECT_EQ(test::read_file(file("project.vitrine")),
            "vitrine project 1\n# Mine\nstart_scene = \"scenes/été.scene\"  # for now\n");
}

TEST_F(Editor, OutputFiltersLinesAndOpensTheirFiles) {
  open_new_project();
  // This "text editor" leaves a link to the file, named by the line.
  settings_->setValue("text_editor",
                      "ln -s {file} \"" + app::to_qt(folder_.file("line-{line}")) + '"');
  run("view.output");
  const std::string broken = "local fine = 1\nthis is not Lua\n";
  write("scripts/a $(b); c.lua", broken);
  AWAIT(row_named("Output", "Lua"));
  click("Output", "Lua", 0);
  AWAIT(test::read_file(folder_.file("line-2")) == broken);
  find<QAbstractButton>("Show errors")->click();
  AWAIT(!row_named("Output", "Lua"));
}

TEST_F(Editor, ItsOwnCommandsHaveTheKeysThatTheConsoleUsesToo) {
  open_new_project();
  for (const auto& [id, keys] : {std::pair{"object.find", "Ctrl+E"},
                                 {"object.group", "Ctrl+Shift+G"},
                                 {"play.toggle", "Ctrl+P"},
                                 {"play.build", "Ctrl+B"},
                                 {"project.open_scene", "Ctrl+O"},
                                 {"project.save", "Ctrl+S"},
                                 {"project.close", "Ctrl+Shift+O"}}) {
    EXPECT_EQ(workspace().commands[id]->shortcut(), QKeySequence(keys)) << id;
  }
}

TEST_F(Editor, KeepsChosenShortcutsAndLayouts) {
  open_new_project();
  run("view.shortcuts");
  type("duplicate");
  find<QKeySequenceEdit>("Shortcut keys")->setFocus();
  press(Qt::Key_M, Qt::ControlModifier);
  AWAIT(has(label("Shortcut note"), "Make a prefab"));
  press(Qt::Key_Escape);
  run("view.save_layout");
  enter("Mine");

  open_project();
  select("Cube");
  press(Qt::Key_M, Qt::ControlModifier);
  AWAIT(rows("Objects") == 5);
  find<QWidget>("hierarchy")->close();
  run("view.layouts");
  enter("Mine");
  AWAIT(grid("Objects").isVisible());
}

}  // namespace
}  // namespace vitrine::editor
