#include "editor/model/session.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "console/hub/hub.hpp"
#include "editor/model/field_value.hpp"
#include "editor/model/prefab_edits.hpp"
#include "support/child_process.hpp"
#include "support/files.hpp"

namespace vitrine::editing {
namespace {

using testing::HasSubstr;
using State = HostStatus::State;

class EditorSession : public testing::Test {
 protected:
  EditorSession() {
    for (const char* name : {"scenes", "scripts", "prefabs"})
      std::filesystem::create_directories(folder.file(project + name));
    write("project.vitrine", "vitrine project 1\nstart_scene = 'scenes/main.scene'");
    write("scenes/main.scene", "vitrine scene 1\nobject wheat 'Wheat'\nCrop\nage = 5\nTransform\n");
    options = {.folder = folder.file(project),
               .host_program = VITRINE_HOST,
               .library = GAME_LIBRARY,
               .draws = false,
               .on_event = [this](SessionEvent event) { events.push_back(event); },
               .on_log =
                   [this](const LogLine& line) {
                     log += line.file + ":" + std::to_string(line.line) + ": " + line.text + "\n";
                   }};
  }

  void write(const std::string& path, std::string_view text) { folder.write(project + path, text); }
  std::string on_disk() { return test::read_file(folder.file(project + "scenes/main.scene")); }
  void open() {
    session.reset();
    session = *Session::open(options);
    settle();
  }
  template <class F>
  void wait_until(F condition) {
    ASSERT_TRUE(test::eventually([&] { return session->poll(), condition(); })) << log;
  }
  void settle() {
    wait_until([&] { return session->in_step(); });
  }
  void wait_for_log(const std::string& text) {
    wait_until([&] { return log.find(text) != log.npos; });
  }
  template <class F>
  std::string answer(F ask) {
    std::optional<std::string> text;
    ask([&](const Result<std::string>& result) {
      text = result ? *result : result.error().message;
    });
    wait_until([&] { return text.has_value(); });
    return text.value_or("");
  }
  std::string world(HostRole role = HostRole::edit) {
    return answer([&](Session::Reply reply) { session->describe_world(role, std::move(reply)); });
  }
  std::string lua(const std::string& line) {
    return answer([&](Session::Reply reply) { session->evaluate(line, std::move(reply)); });
  }
  void set_age(int age) {
    ASSERT_TRUE(set_field(session->scene(), wheat, {"Crop"}, "age", std::to_string(age)));
  }
  pid_t process(HostRole role = HostRole::edit) {
    return static_cast<pid_t>(session->status(role).process);
  }

  const std::string project = "mön jeu/";
  const std::vector<ObjectId> wheat{"wheat"};
  test::TempFolder folder;
  SessionOptions options;
  std::vector<SessionEvent> events;
  std::string log;
  std::unique_ptr<Session> session;
};

TEST_F(EditorSession, TheConsoleSeesTheSceneAndTheCatalogHasTheGamesTypes) {
  write("scripts/game.lua", "component('Scarecrow', { reach = field(6.0, { max = 20 }) })");
  hub::Hub hub;
  ASSERT_TRUE(hub.listen("127.0.0.1:0"));
  options.console = to_string(hub.address().value_or(wire::Address{}));
  open();
  const Catalog& catalog = *session->scene().catalog();
  ASSERT_NE(catalog.find("Crop"), nullptr);
  EXPECT_EQ(catalog.find("Crop")->type->fields[1].hints.unit, "l");
  EXPECT_EQ(catalog.find("GlobalTransform"), nullptr);
  ASSERT_TRUE(add_component(session->scene(), wheat, {"Scarecrow"}));
  EXPECT_EQ(*field_value(session->scene(), "wheat", {"Scarecrow"}, "reach"), "6");
  write("wide.png", std::string_view("\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\1\0\0\0\0\x80", 24));
  write("tall.jpg", std::string_view("\xFF\xD8\xFF\xE0\0\3x\xFF\xC0\0\x11\x08\1\0\0\x40", 16));
  for (const char* asset : {"cone", "wide.png", "tall.jpg", "assets/wind.wav"})
    ASSERT_TRUE(place_asset(session->scene(), asset));
  settle();
  EXPECT_THAT(world(), HasSubstr("  Mesh\n    model = \"cone\"\n"));
  EXPECT_THAT(world(), HasSubstr("  Scarecrow\n  Transform\n  farm::Crop\n    age = 5\n"));
  EXPECT_EQ(session->entities().id(session->entities().entity("wheat")), "wheat");

  const auto game = hub.wait_for_game(test::patience);
  ASSERT_NE(game, nullptr);
  EXPECT_EQ(game->info().pid, session->status(HostRole::edit).process);
  EXPECT_EQ(game->take_snapshot(test::patience)->snapshot.entity_count(), 5U);
  EXPECT_THAT(world(), HasSubstr("wide.png\"\n    size = (2, 1)"));
  EXPECT_THAT(world(), HasSubstr("tall.jpg\"\n    size = (0.25, 1)"));

  write("scripts/game.lua", "component('Scarecrow', { reach = 9.0, hat = true })");
  wait_until(
      [&] { return field_value(session->scene(), "wheat", {"Scarecrow"}, "hat").operator bool(); });
  ASSERT_TRUE(set_field(session->scene(), wheat, {"Scarecrow"}, "hat", "false"));
  EXPECT_THAT(world(), HasSubstr("  Scarecrow\n    hat = false\n  Transform"));
}

TEST_F(EditorSession, AValueThatTheGameRefusesNeverEntersTheScene) {
  write("prefabs/barrel.prefab", "vitrine prefab 1\nobject root\nBarrel\n");
  open();
  Scene& scene = session->scene();
  const std::vector<ObjectId> barrel{*create(scene, {.prefab = "prefabs/barrel.prefab"})};
  ASSERT_TRUE(add_component(scene, wheat, {"Fence"}));
  ASSERT_TRUE(set_field(scene, wheat, {"Fence"}, "rails", "7"));
  ASSERT_TRUE(set_field(scene, barrel, {"Barrel"}, "capacity", "20"));
  ASSERT_TRUE(set_field(scene, barrel, {"Barrel"}, "level", "15"));
  const std::string before = to_text(scene.document());
  const auto expect_refusal = [&](const Status& done, const std::string& why) {
    ASSERT_FALSE(done) << why;
    EXPECT_THAT(done.error().message, HasSubstr(why));
    EXPECT_EQ(to_text(scene.document()), before);
    EXPECT_THAT(scene.undo_label(), HasSubstr("Barrel.level"));
  };
  expect_refusal(set_field(scene, wheat, {"Fence"}, "rails", "8"), "Fence.rails: it does not take");
  expect_refusal(set_field(scene, barrel, {"Barrel"}, "level", "21"), "Barrel.level: it does not");
  expect_refusal(set_field(scene, barrel, {"Barrel"}, "capacity", "14"), "Barrel.level");
  for (const Override& change : overrides(scene, barrel[0])) {
    if (change.path == "capacity") expect_refusal(revert_overrides(scene, {&change, 1}), ".level");
    if (change.path == "level")
      expect_refusal(apply_overrides(scene, barrel[0], {&change, 1}), ".level");
  }
  EXPECT_THAT(test::read_file(folder.file(project + "prefabs/barrel.prefab")),
              testing::Not(HasSubstr("level")));
  expect_refusal(set_field(scene, barrel, {"Barrel"}, "capacity", "-1"), "crashed");
  wait_for_log("starting another");
  settle();
  EXPECT_THAT(world(), HasSubstr("capacity = 20\n    level = 15"));
}

TEST_F(EditorSession, AMistakeFromTheFileDoesNotBlockOtherEdits) {
  write("scenes/main.scene", "vitrine scene 1\nobject wheat\nSwitches\nlayer = 9\n");
  open();
  EXPECT_TRUE(set_field(session->scene(), wheat, {"Switches"}, "mode", "3"));
  EXPECT_FALSE(set_field(session->scene(), wheat, {"Switches"}, "layer", "8"));
  EXPECT_TRUE(set_field(session->scene(), wheat, {"Switches"}, "layer", "1"));
}

TEST_F(EditorSession, AHostThatIsKilledOrHangsLosesNothing) {
  options.patience = std::chrono::seconds(1);
  open();
  for (const int signal : {SIGKILL, SIGSTOP}) {
    const pid_t first = process();
    ASSERT_GT(first, 0);
    set_age(signal);
    session->poll();
    kill(first, signal);
    ASSERT_TRUE(create(session->scene(), {.name = "After " + std::to_string(signal)}));
    wait_until([&] { return process() != first && session->in_step(); });
    EXPECT_THAT(world(), HasSubstr("age = " + std::to_string(signal)));
    EXPECT_THAT(world(), HasSubstr("After " + std::to_string(signal)));
  }
  while (session->scene().dirty()) ASSERT_TRUE(session->scene().undo());
  EXPECT_THAT(world(), HasSubstr("age = 5"));
  settle();
  EXPECT_EQ(session->entities().size(), 1U);
}

TEST_F(EditorSession, CodeThatKeepsCrashingIsLeftOut) {
  open();
  ASSERT_TRUE(add_component(session->scene(), wheat, {"Blight"}));
  wait_for_log("going on without the game's C++");
  settle();
  EXPECT_THAT(world(), HasSubstr("farm::Blight"));
  ASSERT_TRUE(session->scene().undo());
  ASSERT_TRUE(session->set_library(GAME_LIBRARY));
  wait_until([&] { return session->scene().catalog()->find("Crop") != nullptr; });

  const pid_t good = process();
  ASSERT_TRUE(session->set_library(folder.write("broken.so", "no library")));
  wait_for_log("the last good code runs on");
  EXPECT_EQ(process(), good);
}

TEST_F(EditorSession, PlayStartsFromTheUnsavedSceneTakesNewCodeAndLeavesNoTrace) {
  open();
  set_age(1000);
  const std::string before = world();
  ASSERT_TRUE(session->play());
  wait_until([&] { return session->status(HostRole::play).state == State::running; });
  EXPECT_THAT(lua("find('Wheat').Crop.age > 1000"), HasSubstr("true"));
  lua("find('Wheat').Crop.thirst = 2");

  const pid_t first = process(HostRole::play);
  ASSERT_TRUE(session->set_library(GAME_LIBRARY));
  wait_until([&] { return process(HostRole::play) != first; });
  EXPECT_THAT(world(HostRole::play), HasSubstr("thirst = 2"));
  session->stop();
  EXPECT_EQ(session->status(HostRole::play).state, State::stopped);
  settle();
  EXPECT_EQ(world(), before);

  ASSERT_TRUE(add_component(session->scene(), wheat, {"Blight"}));
  ASSERT_TRUE(session->play());
  wait_until([&] { return session->status(HostRole::play).state == State::failed; });
  EXPECT_THAT(session->status(HostRole::play).problem, HasSubstr("the game crashed"));
}

TEST_F(EditorSession, NewCodeThatCrashesOrHangsLaterGoesBackToTheCodeAndStateBefore) {
  options.patience = std::chrono::seconds(2);
  hub::Hub hub;
  ASSERT_TRUE(hub.listen("127.0.0.1:0"));
  options.console = to_string(hub.address().value_or(wire::Address{}));
  open();
  ASSERT_TRUE(session->play());
  const auto set_thirst = [&](const std::string& thirst) {
    lua("find('Wheat').Crop.thirst = " + thirst);
  };
  const auto await_connection = [&] {
    std::shared_ptr<hub::Connection> found;
    wait_until([&] {
      for (const auto& game : hub.connections()) {
        if (game->info().pid == session->status(HostRole::play).process) found = game;
      }
      return found != nullptr;
    });
    return found;
  };
  for (const char* thirst : {"1.25", "1.5"}) {
    set_thirst(thirst);
    // A game that is paused hands over too.
    const auto console = await_connection();
    ASSERT_TRUE(console);
    console->run(wire::RunCommand::pause);
    wait_until([&] { return console->run_state().paused; });
    const pid_t before = process(HostRole::play);
    ASSERT_TRUE(session->set_library(GAME_LIBRARY));
    wait_until([&] { return process(HostRole::play) != before; });
  }

  const auto expect_fall_back = [&](const char* bad, const std::string& trouble,
                                    const char* state) {
    await_connection();
    log.clear();
    set_thirst(bad);
    wait_for_log("back on the last good code and its state");
    EXPECT_THAT(log, testing::AllOf(HasSubstr("the new code " + trouble), HasSubstr("are lost")));
    EXPECT_EQ(session->status(HostRole::play).state, State::running);
    EXPECT_THAT(world(HostRole::play), HasSubstr(state));
  };
  expect_fall_back("-1", "crashed (signal 9", "thirst = 1.5");
  expect_fall_back("-2", "hung (no frame for 2 s)", "thirst = 1.25");

  // The first code has nothing to go back to.
  set_thirst("-1");
  wait_until([&] { return session->status(HostRole::play).state == State::failed; });
  EXPECT_THAT(session->status(HostRole::play).problem, HasSubstr("the game crashed"));
}

TEST_F(EditorSession, AFileThatChangedOnDiskIsNeverOverwrittenUnasked) {
  open();
  write("scenes/main.scene", "vitrine scene 1\nobject wheat\nCrop\nage = 77\nthirst = wet\n");
  wait_for_log("scenes/main.scene:5: Crop.thirst: expected a number");
  EXPECT_THAT(world(), HasSubstr("age = 77"));
  EXPECT_FALSE(session->scene().dirty());

  set_age(8);
  write("scenes/main.scene", "vitrine scene 1\nobject rye\n");
  EXPECT_EQ(*session->save(), SaveOutcome::changed_on_disk);
  wait_until(
      [&] { return std::count(events.begin(), events.end(), SessionEvent::changed_on_disk) != 0; });
  EXPECT_THAT(on_disk(), HasSubstr("rye"));
  EXPECT_EQ(*session->save({.overwrite = true}), SaveOutcome::saved);
  EXPECT_THAT(on_disk(), HasSubstr("age = 8\n    thirst = wet"));
  write("scenes/other.scene", "someone's");
  EXPECT_EQ(*session->save({.path = "scenes/other.scene"}), SaveOutcome::changed_on_disk);
  EXPECT_FALSE(session->open_scene("scenes/other.scene"));
  EXPECT_EQ(session->scene().path(), "scenes/main.scene");
  EXPECT_THAT(world(), HasSubstr("age = 8"));
  ASSERT_TRUE(session->new_scene("scenes/new.scene"));
  EXPECT_EQ(world(), "vitrine scene 1\n");
}

TEST_F(EditorSession, AFirstSceneThatCannotBeReadIsLeftAloneUntilItIsMended) {
  const std::string conflict =
      "vitrine scene 1\n<<<<<<< HEAD\nobject wheat\n=======\nobject rye\n>>>>>>> theirs\n";
  write("scenes/main.scene", conflict);
  open();
  EXPECT_THAT(session->scene_problem(), HasSubstr("scenes/main.scene:2: a merge conflict"));
  EXPECT_THAT(log, HasSubstr("scenes/main.scene:2: a merge conflict"));
  EXPECT_EQ(world(), "vitrine scene 1\n");
  EXPECT_EQ(session->play().error().message, session->scene_problem());
  ASSERT_TRUE(create(session->scene()));
  EXPECT_EQ(*session->save(), SaveOutcome::changed_on_disk);
  ASSERT_TRUE(session->scene().undo());
  EXPECT_EQ(on_disk(), conflict);

  write("scenes/main.scene", "vitrine scene 1\nobject rye\nparent wheat\n");
  wait_until([&] { return session->scene_problem().find("id wheat") != std::string::npos; });
  write("scenes/main.scene", "vitrine scene 1\nobject rye\n");
  wait_until([&] { return session->scene_problem().empty(); });
  EXPECT_THAT(world(), HasSubstr("object rye"));
  EXPECT_EQ(session->scene().undo_label(), "");
}

TEST_F(EditorSession, AChildThatWasAppliedToItsPrefabIsThereOnceWhenTheEditsAreGivenUp) {
  const std::string pea = "vitrine prefab 1\nobject p 'Pea'";
  write("prefabs/p.prefab", pea);
  write("scenes/main.scene",
        "vitrine scene 1\nobject a\nprefab 'prefabs/p.prefab'\nobject pod\nparent a");
  open();
  const auto apply = [&] {
    ASSERT_TRUE(apply_overrides(session->scene(), "a", overrides(session->scene(), "a")));
  };
  const auto children = [&] { return session->scene().children("a").size(); };
  for (const bool redoes : {false, true}) {
    apply();
    if (redoes) {
      ASSERT_TRUE(session->scene().undo() && session->scene().redo());
    }
    EXPECT_THAT(session->scene().prefabs_to_restore(), testing::ElementsAre("prefabs/p.prefab"));
    session->discard_edits();
    open();
    EXPECT_THAT(session->scene().children("a"), testing::ElementsAre("pod"));
    EXPECT_EQ(test::read_file(folder.file(project + "prefabs/p.prefab")), pea);
  }

  apply();
  ASSERT_TRUE(session->reload());
  EXPECT_EQ(children(), 1U);
  ASSERT_TRUE(session->scene().undo());
  EXPECT_EQ(children(), 1U);
  ASSERT_EQ(*session->save(), SaveOutcome::saved);

  ASSERT_TRUE(create(session->scene(), {.parent = "a"}));
  apply();
  session->discard_edits();
  open();
  EXPECT_EQ(children(), 2U) << "one that the saved scene never had stays in the prefab";
}

TEST_F(EditorSession, APrefabThatIsSavedElsewhereReachesItsInstances) {
  write("prefabs/p.prefab", "vitrine prefab 1\nobject p 'Pea'");
  open();
  ASSERT_TRUE(place_asset(session->scene(), "prefabs/p.prefab"));
  settle();
  write("prefabs/p.prefab", "vitrine prefab 1\nobject p 'Pea'\nobject pod\nparent p");
  wait_until([&] { return session->entities().size() == 3; });
}

TEST_F(EditorSession, UndoingAPrefabRaisesNoAlarm) {
  open();
  ASSERT_TRUE(make_prefab(session->scene(), wheat, "prefabs/wheat.prefab"));
  settle();
  ASSERT_TRUE(session->scene().undo());
  EXPECT_THAT(world(), HasSubstr("age = 5"));
  EXPECT_THAT(log, testing::Not(HasSubstr("wheat.prefab")));
}

TEST_F(EditorSession, UndoneEditsThatAreGivenUpLeaveTheSavedSceneWhole) {
  open();
  ASSERT_TRUE(make_prefab(session->scene(), wheat, "prefabs/wheat.prefab"));
  for (const bool reloads : {true, false}) {
    Scene& scene = session->scene();
    const int age = reloads ? 61 : 62;
    set_age(age);
    ASSERT_TRUE(apply_overrides(scene, "wheat", overrides(scene, "wheat")));
    ASSERT_EQ(*session->save(), SaveOutcome::saved);
    for (int step = 0; step < 3; ++step) ASSERT_TRUE(scene.undo());
    EXPECT_THAT(world(), testing::Not(HasSubstr("age = " + std::to_string(age))));
    EXPECT_TRUE(std::filesystem::exists(folder.file(project + "prefabs/wheat.prefab")));
    ASSERT_TRUE(create(scene));
    if (reloads) {
      ASSERT_TRUE(session->reload());
    } else {
      session->discard_edits();
      open();
    }
    EXPECT_THAT(world(), HasSubstr("age = " + std::to_string(age)));
  }
}

TEST_F(EditorSession, TheSceneWithUnsavedEditsIsTheOneThatOpens) {
  open();
  ASSERT_TRUE(session->new_scene("scenes/far, at sea.scene"));
  ASSERT_TRUE(create(session->scene(), {.name = "Raft"}));
  open();
  ASSERT_EQ(session->scene().path(), "scenes/far, at sea.scene");
  ASSERT_TRUE(session->recover());
  EXPECT_THAT(world(), HasSubstr("Raft"));
  EXPECT_EQ((*Session::open(options))->scene().path(), "scenes/main.scene") << "a second editor";
  session->discard_edits();
  open();
  EXPECT_EQ(session->scene().path(), "scenes/main.scene");
}

TEST_F(EditorSession, TheEditsOfAnEditorThatWasKilledAreRecovered) {
  options.autosave_interval = {};
  const std::string copies = folder.file(project + ".vitrine/recovery");
  const pid_t editor = fork();
  if (editor == 0) {
    open();
    set_age(42);
    wait_until([&] {
      std::error_code ignored;
      for (const auto& entry : std::filesystem::directory_iterator(copies, ignored)) {
        if (entry.path().extension() == ".unsaved") raise(SIGKILL);
      }
      return false;
    });
    _exit(1);
  }
  int status = 0;
  waitpid(editor, &status, 0);
  ASSERT_TRUE(WIFSIGNALED(status));
  write("scenes/main.scene", on_disk() + "object rye\n");

  open();
  ASSERT_TRUE(session->can_recover());
  ASSERT_TRUE(session->recover());
  EXPECT_THAT(world(), HasSubstr("age = 42"));
  EXPECT_FALSE((*Session::open(options))->can_recover()) << "this editor still has them";
  EXPECT_EQ(*session->save(), SaveOutcome::changed_on_disk);

  open();
  ASSERT_TRUE(session->can_recover()) << "closing did not discard them";
  session->discard_recovery();
  set_age(43);
  session->poll();
  session->discard_edits();
  open();
  EXPECT_FALSE(session->can_recover());
  EXPECT_TRUE(std::filesystem::is_empty(copies));
}

}  // namespace
}  // namespace vitrine::editing
