// A full disk under the editor's core and under a game's scripts.
#include <vitrine/ecs.hpp>

#include "editor/model/prefab_edits.hpp"
#include "editor/model/session.hpp"
#include "engine/script/scripts.hpp"
#include "product/faults/full_disk.hpp"
#include "project/build/create.hpp"
#include "project/document/project.hpp"
#include "support/child_process.hpp"

namespace vitrine::test {
namespace {

class EditorDisk : public testing::Test {
 protected:
  EditorDisk() {
    for (const char* name : {"scenes", "prefabs", ".vitrine"}) {
      std::filesystem::create_directory(folder.file(name));
    }
    folder.write("project.vitrine", "vitrine project 1\nstart_scene = 'scenes/main.scene'");
    folder.write("scenes/main.scene", "vitrine scene 1\nobject wheat 'Wheat'\nTransform\n");
  }

  std::unique_ptr<editing::Session> open() {
    std::unique_ptr<editing::Session> session = *editing::Session::open(
        {.folder = folder.path(),
         .host_program = VITRINE_HOST,
         .draws = false,
         .autosave_interval = std::chrono::milliseconds(20),
         .on_log = [this](const editing::LogLine& line) { log += line.text; }});
    EXPECT_TRUE(eventually([&] { return session->poll(), session->in_step(); })) << log;
    return session;
  }

  const TempFolder folder;
  std::string log;
};

TEST_F(EditorDisk, AScenesEditsStayUnsavedAndCanBeSavedLater) {
  const auto session = open();
  ASSERT_TRUE(rename(session->scene(), "wheat", "Barley"));
  for (const char* path : {"", "scenes/copy.scene"}) {
    expect_harmless_failure(folder.file("scenes"),
                            [&] { return session->save({.path = path}).error().message; });
    EXPECT_TRUE(session->scene().dirty());
    EXPECT_EQ(session->scene().path(), "scenes/main.scene");
  }
  ASSERT_TRUE(session->save());
  EXPECT_THAT(read_file(folder.file("scenes/main.scene")), testing::HasSubstr("Barley"));
}

TEST_F(EditorDisk, APrefabsEditHappensWholeOrNotAtAllAndSoDoUndoAndRedo) {
  const auto session = open();
  editing::Scene& scene = session->scene();
  const auto expect_nothing_happens = [&](const std::function<Status()>& change) {
    const std::string text = to_text(scene.document());
    expect_harmless_failure(folder.file("prefabs"), [&] { return change().error().message; });
    EXPECT_EQ(to_text(scene.document()), text);
    ASSERT_TRUE(change());
  };
  const std::vector<editing::ObjectId> wheat{"wheat"};
  expect_nothing_happens([&] {
    const auto made = make_prefab(scene, wheat, "prefabs/wheat.prefab");
    return made ? Status{} : made.error();
  });
  const auto prefab = [&] { return read_file(folder.file("prefabs/wheat.prefab")); };
  const std::string plain = prefab();
  ASSERT_TRUE(set_field(scene, wheat, {"Transform"}, "scale.x", "7"));
  expect_nothing_happens(
      [&] { return apply_overrides(scene, "wheat", overrides(scene, "wheat")); });
  const std::string scaled = prefab();
  EXPECT_NE(scaled, plain);
  expect_nothing_happens([&] { return scene.undo(); });
  EXPECT_EQ(prefab(), plain);
  expect_nothing_happens([&] { return scene.redo(); });
  EXPECT_EQ(prefab(), scaled);
}

TEST_F(EditorDisk, ARecoveryCopyThatFailsIsReportedAndTriedAgainWithNoFurtherEdit) {
  const auto session = open();
  const auto copies_hold = [&](const std::string& text) {
    session->poll();
    std::error_code not_yet;
    for (const auto& file :
         std::filesystem::directory_iterator(folder.file(".vitrine/recovery"), not_yet)) {
      if (file.path().extension() != ".unsaved") continue;
      if (read_file(file.path().string()).find(text) != std::string::npos) return true;
    }
    return false;
  };
  ASSERT_TRUE(rename(session->scene(), "wheat", "Barley"));
  ASSERT_TRUE(eventually([&] { return copies_hold("Barley"); }));
  {
    const FullDisk full(folder.file(".vitrine"), "write");
    ASSERT_TRUE(rename(session->scene(), "wheat", "Oats"));
    ASSERT_TRUE(eventually([&] { return session->poll(), log.find(no_space_text) != log.npos; }));
    EXPECT_THAT(log, testing::HasSubstr("unsaved edits cannot be kept safe"));
    EXPECT_TRUE(copies_hold("Barley"));
  }
  EXPECT_TRUE(eventually([&] { return copies_hold("Oats"); }));
}

TEST_F(EditorDisk, AProjectFile) {
  const document::Project project = *document::read_project(folder.path());
  expect_harmless_failure(folder.path(),
                          [&] { return write_project(project, folder.path()).error().message; });
}

TEST_F(EditorDisk, ANewSourceFileGoesIfTheGameCannotBeMadeToIncludeIt) {
  std::filesystem::create_directory(folder.file("src"));
  folder.write("src/game.cpp", std::string(10'000, '\n') + "VITRINE_GAME(engine) {}\n");
  const auto add = [&] {
    const project::Kit kit{.templates = source_file("templates")};
    return create_source(kit, {.folder = folder.path(), .name = "Scythe"}).error().message;
  };
  expect_harmless_failure(folder.path(), add);
  {
    const FullDisk room_for_the_new_file(folder.path(), "write", 5000);
    EXPECT_THAT(add(), testing::HasSubstr("game.cpp: cannot write"));
  }
  EXPECT_EQ(add(), "");
}

TEST_F(EditorDisk, ALuaStoreKeepsItsFileAndItsValues) {
  World world;
  Schedule schedule;
  const auto start = [&] {
    return std::make_unique<script::Scripts>(
        world, schedule,
        script::ScriptOptions{.folder = folder.path(), .store_file = folder.file("store.lua")});
  };
  ASSERT_EQ(*start()->evaluate("store.set('best', 1)"), "true");
  expect_harmless_failure(folder.path(), [&] {
    std::string said = *start()->evaluate("store.set('best', 2), store.get('best')");
    EXPECT_THAT(said, testing::EndsWith("false, 2"));
    return said;
  });
  expect_harmless_failure(folder.path(),
                          [&] { return start()->write_annotations().error().message; });
}

}  // namespace
}  // namespace vitrine::test
