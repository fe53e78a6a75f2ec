// No work is lost: to a dead host, a dead editor, a closed window or another program.
#include <QDirIterator>
#include <csignal>

#include "editor/ui/editor_fixture.hpp"

namespace vitrine::editor {
namespace {

TEST_F(Editor, ADeadHostLosesNothing) {
  open_new_project();
  create("Cone", "Tower");
  const auto host = [&] { return state().session().status(editing::HostRole::edit).process; };
  const std::uint64_t first = host();
  ASSERT_NE(first, 0U);
  ASSERT_EQ(kill(static_cast<pid_t>(first), SIGKILL), 0);
  set("Transform/position", "7", 0);
  AWAIT(host() != first && state().session().in_step());
  std::string world;
  state().session().describe_world(editing::HostRole::edit,
                                   [&](const Result<std::string>& text) { world = *text; });
  AWAIT(!world.empty());
  EXPECT_THAT(
      world, testing::AllOf(testing::HasSubstr("\"Tower\""), testing::HasSubstr("position = (7,")));
  run("edit.undo");
  EXPECT_NE(value("Tower", "Transform", "position.x"), "7");
}

TEST_F(Editor, TheSceneIsNotEditedBehindACrashedGame) {
  open_new_project();
  select("Cube");
  run("play.toggle");
  AWAIT(workspace().subjects.view());
  const std::uint64_t game = state().session().status(editing::HostRole::play).process;
  ASSERT_NE(game, 0U);
  ASSERT_EQ(kill(static_cast<pid_t>(game), SIGKILL), 0);
  AWAIT(!state().playing());
  workspace().commands.refresh();
  for (const char* id : {"edit.cut", "edit.paste", "object.create", "object.group"})
    EXPECT_FALSE(workspace().commands[id]->isEnabled()) << id;
  run("play.toggle");
  AWAIT(workspace().commands["edit.cut"]->isEnabled());
}

TEST_F(Editor, AProjectOpensDespiteAMergeConflictInItsFirstScene) {
  open_new_project();
  const std::string path = state().scene().path();
  const std::string good = scene_text();
  const std::string broken = "<<<<<<< HEAD\n" + good;
  window_.reset();
  write(path, broken);
  open_project();
  answer("OK");
  run("view.output");
  AWAIT(output_has("a merge conflict is still marked here"));
  run("project.save");
  answer("Cancel");
  EXPECT_EQ(test::read_file(file(path)), broken);
  write(path, good);
  AWAIT(scene_text() == good);
}

// The editor that the next test kills.
TEST_F(Editor, DISABLED_EditsUntilItIsKilled) {
  project_ = qEnvironmentVariable("PROJECT_TO_EDIT").toStdString();
  open_project();
  create("Cone", "Tower");
  AWAIT(false);
}

TEST_F(Editor, ADeadEditorsEditsAreOfferedAgain) {
  open_new_project();
  const std::string saved = scene_text();
  window_.reset();
  test::ChildProcess other(
      {EDITOR_TEST, "--gtest_also_run_disabled_tests", "--gtest_filter=*EditsUntilItIsKilled"},
      {.environment = {{"PROJECT_TO_EDIT", project_}, {"TMPDIR", folder_.path()}}});
  ASSERT_TRUE(test::eventually([&] {
    for (QDirIterator at(app::to_qt(file(".vitrine/recovery")), QDir::Files); at.hasNext();) {
      if (has(test::read_file(at.next().toStdString()), "\"Tower\"")) return true;
    }
    return false;
  })) << other.out();
  other.signal(SIGKILL);
  ASSERT_EQ(other.wait(), 128 + SIGKILL);

  open_project();
  EXPECT_EQ(scene_text(), saved);
  answer("Recover");
  AWAIT(row_named("Objects", "Tower"));
  EXPECT_TRUE(state().scene().dirty());
}

TEST_F(Editor, AsksBeforeLosingEditsOrAChangedFile) {
  open_new_project();
  const std::string theirs = scene_text() + "\nobject theirs \"Theirs\"\n";
  create("Cone", "Mine");
  EXPECT_FALSE(window_->close());
  answer("Cancel");

  write("scenes/main.scene", theirs);
  answer("Keep mine");
  run("project.save");
  answer("Cancel");
  EXPECT_EQ(test::read_file(file("scenes/main.scene")), theirs);
  run("project.reload");
  AWAIT(row_named("Objects", "Theirs") && !row_named("Objects", "Mine"));
  run("edit.undo");
  AWAIT(row_named("Objects", "Mine"));

  write("scenes/main.scene", theirs + "\nobject more \"More\"\n");
  answer("Keep mine");
  EXPECT_FALSE(window_->close());
  answer("Save");
  answer("Overwrite");
  EXPECT_FALSE(window_->isVisible());
  EXPECT_THAT(test::read_file(file("scenes/main.scene")), testing::HasSubstr("\"Mine\""));
}

}  // namespace
}  // namespace vitrine::editor
