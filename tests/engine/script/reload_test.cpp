#include "engine/script/scripted.hpp"

#include <chrono>
#include <thread>

namespace vitrine::script {
namespace {

TEST_F(Scripted, StateOutlastsGainedLostAndRetypedFields) {
  ASSERT_TRUE(
      save(R"(component("C", { a = 1, b = 1.0, c = "", gone = 0, old = 0, s = choice("x", "y") })
    resource("R", { n = 0 })
    system("s", { "C" }, function(_, c) c.a = c.a + 1 end))"));
  ask("e = spawn { C = { b = 2.75, c = 'text', old = 8, s = 'y' } }; kept = e.C; resources.R.n = "
      "4");
  frames();
  ASSERT_TRUE(save(R"(component("C", { fresh = 7, a = 0.0, b = 0, c = 1.5, s = choice("y", "z"),
                                       new = field(0, { renamed_from = "old" }) })
    resource("R", { m = 1, n = 0 })
    system("s", { "C" }, function(_, c) c.a = c.a + 0.5 end))"));
  frames();
  EXPECT_EQ(ask("e.C, resources.R"),
            "{ a = 2.5, b = 0, c = 1.5, fresh = 7, new = 8, s = \"y\" }, { m = 1, n = 4 }");
  EXPECT_THAT(ask("kept.a"), HasSubstr("get it anew"));
}

TEST_F(Scripted, ARewindToBeforeAReloadGivesOldValuesToTheNewCode) {
  ASSERT_TRUE(save("component('C', { a = 1, gone = 'text' })"));
  ask("e = spawn { C = { a = 5 } }");
  const Snapshot past = world.snapshot();
  ASSERT_TRUE(save(R"(component("C", { fresh = 2, a = 0.0 }); resource("R", { n = 0 })
    system("s", { "C" }, function(_, c) c.a = c.a + c.fresh; resources.R.n = 1 end))"));
  ask("kept = e.C");
  frames(3);
  ASSERT_TRUE(world.restore(past));
  scripts->poll();
  frames();
  EXPECT_EQ(ask("kept, resources.R.n"), "{ a = 7.0, fresh = 2 }, 1");
}

TEST_F(Scripted, ARewindTakesBackWhatIsNotSavedUnlessItIsToldNotTo) {
  ASSERT_TRUE(save(R"(component("C", { n = 1 }, { saved = false })
    resource("R", { n = 1 }, { saved = false, rolled_back = false }))"));
  ask("e = spawn { C = {} }");
  const Snapshot past = world.snapshot();
  ask("e.C.n = 2; resources.R.n = 2");
  ASSERT_TRUE(world.restore(past));
  EXPECT_EQ(ask("e.C.n, resources.R.n"), "1, 2");
}

TEST_F(Scripted, AFileThatFailsLeavesItsLastGoodVersion) {
  ASSERT_TRUE(save("step = 1; n = 0; system('s', function() n = n + step end)"));
  for (const auto& [text, problem] : std::initializer_list<std::pair<const char*, const char*>>{
           {"step = 5\nsystem(", ":2: unexpected symbol"},
           {"step = 5; component('Half')\n\nerror('no')", ":3: no"},
           {"step = 5\nspawn {}", ":2: spawn cannot be used while a file loads"},
           {"component('Transform')", ":1: Transform is the C++ type"},
           {"component('C', { a = field(1, { mxa = 2 }) })", ":1: field has no option mxa"},
           {"component('C')\ncomponent('C')", ":2: the type C is already declared"},
           {"system('s', { 'Guard' }, function(a, b, c, d) end)", "(entity, Guard, dt)"},
           {"require 'main'", "in a circle"}}) {
    EXPECT_FALSE(save(text));
    EXPECT_THAT(take_errors(),
                ElementsAre(AllOf(StartsWith("scripts/main.lua:"), HasSubstr(problem))));
    frames();
  }
  EXPECT_EQ(ask("n"), "8");
  EXPECT_EQ(world.find_component("Half"), ComponentId::none);
}

TEST_F(Scripted, OnlySavedFilesAndThoseThatRequireThemRunAgain) {
  write("return { speed = 1 }", "lib/tuning.lua");
  write("loads = (loads or 0) + 1; system('other', function() end)", "other.lua");
  ASSERT_TRUE(save("speed = require('lib.tuning').speed", "a.lua"));
  frames();
  schedule.set_enabled("other", false);
  write("\xEF\xBB\xBF-- \r\nreturn { speed = 22 }\r\n", "lib/tuning.lua");
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{30};
  while (!scripts->poll() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  frames();
  EXPECT_EQ(ask("speed, loads"), "22, 1");
  EXPECT_FALSE(schedule.systems().at(0).enabled);

  std::filesystem::remove(folder.file("mon jeu é/scripts/other.lua"));
  ASSERT_TRUE(scripts->load());
  frames();
  EXPECT_THAT(schedule.systems(), IsEmpty());
}

class Editing : public Scripted {
 protected:
  Editing() : Scripted({.edit_mode = true}) {}
};

TEST_F(Editing, ScriptsOnlyDeclareTheirTypes) {
  ASSERT_TRUE(save("component('C', { n = 2 }); system('s', error); on_add('C', error)"));
  EXPECT_EQ(ask("spawn { C = {} }.C.n"), "2");
  frames();
  EXPECT_THAT(schedule.systems(), IsEmpty());
}

TEST_F(Scripted, AStartupSystemThatComesTooLateSaysSo) {
  EXPECT_FALSE(save("system('setup', { phase = 'startup' }, function() end"));
  take_errors();
  frames();
  ASSERT_TRUE(save("system('setup', { phase = 'startup' }, function() end)"));
  ASSERT_TRUE(save("system('setup', { phase = 'startup' }, function() end) "));
  EXPECT_THAT(printed, ElementsAre(HasSubstr(":1: the game has started already; restart it")));
}

}  // namespace
}  // namespace vitrine::script
