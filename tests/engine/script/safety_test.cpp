#include "engine/script/scripted.hpp"

#include <thread>

namespace vitrine::script {
namespace {

class ShortOfTime : public Scripted {
 protected:
  ShortOfTime() : Scripted({.time_limit = 0.25}) {}
};

TEST_F(ShortOfTime, EveryKindOfEndlessLoopIsInterrupted) {
  world.spawn(zoo::Guard{});
  for (const std::string loop : {
           "while true do end",
           "while true do pcall(forever) end",
           "while true do xpcall(forever, forever) end",
           "while true do coroutine.resume(coroutine.create(forever)) end",
           "coroutine.wrap(function() while true do pcall(coroutine.wrap(forever)) end end)()",
           "local x <close> = setmetatable({}, { __close = forever }); forever()",
           "table.sort({ 1, 2 }, forever)",
       }) {
    ASSERT_TRUE(
        save("ran = 0\nlocal function forever() while true do end end "
             "system('stuck', { 'Guard' }, function() " +
             loop + " end)\nsystem('next', function() ran = ran + 1 end)"));
    frames(2);
    EXPECT_THAT(take_errors(), ElementsAre(StartsWith("scripts/main.lua:2: interrupted"))) << loop;
    EXPECT_EQ(ask("ran"), "2");
  }
  EXPECT_FALSE(save("repeat until false"));
  EXPECT_THAT(take_errors(), ElementsAre(StartsWith("scripts/main.lua:1: interrupted")));
  EXPECT_THAT(ask("::again:: goto again"), HasSubstr("interrupted"));
  EXPECT_THAT(ask("setmetatable({}, { __gc = print })"), HasSubstr("__gc is not available"));
}

TEST_F(ShortOfTime, SoIsAnObserverThatKeepsWakingItself) {
  ASSERT_TRUE(save("on_set('Guard', function(e) e.Guard = {} end)"));
  ask("spawn { Guard = {} }");
  EXPECT_THAT(take_errors(), ElementsAre(StartsWith("scripts/main.lua:1: interrupted")));
}

TEST_F(ShortOfTime, EvenIfNoScriptWokeItFirst) {
  ASSERT_TRUE(save("on_add('Guard', function(e) spawn { Guard = {} }; e:destroy() end)"));
  world.spawn(zoo::Guard{});
  EXPECT_THAT(take_errors(), ElementsAre(StartsWith("scripts/main.lua:1: interrupted")));
}

// A sleep stands for all that keeps a script from the processor: other programs, or a debugger.
TEST_F(ShortOfTime, TimeOffTheProcessorDoesNotCount) {
  world.on_add<Transform>(
      [](Entity, Transform&) { std::this_thread::sleep_for(std::chrono::milliseconds{5}); });
  ASSERT_TRUE(
      save(R"(system("slow", function() for _ = 1, 150 do spawn { Transform = {} } end end))"));
  frames();
  EXPECT_EQ(ask("count('Transform')"), "150");
}

TEST_F(ShortOfTime, ALoopIsInterruptedOnAnyThreadAndUnderACoroutine) {
  ASSERT_TRUE(save("on_add('Guard', function() while true do end end)"));
  std::thread{[&] { ask("coroutine.wrap(function() spawn { Guard = {} } end)()"); }}.join();
  EXPECT_THAT(take_errors(), ElementsAre(StartsWith("scripts/main.lua:1: interrupted")));
  EXPECT_THAT(ask("while true do end"), HasSubstr("interrupted"));
}

class ShortOfMemory : public Scripted {
 protected:
  ShortOfMemory() : Scripted({.time_limit = 60, .memory_limit = 4 << 20}) {}
};

TEST_F(ShortOfMemory, RunawayMemoryAndRecursionStopOnlyTheirSystem) {
  ASSERT_TRUE(save(R"(system("string", function() return ("x"):rep(1 << 30) end)
    system("deep", function() local function f() return 1 + f() end f() end)
    system("hoard", function() while true do hoard = { hoard } end end)
    system("modest", function() made = #("x"):rep(1000) end))"));
  frames();
  EXPECT_THAT(take_errors(),
              ElementsAre(StartsWith("scripts/main.lua:1: scripts use more than 4 MB"),
                          StartsWith("scripts/main.lua:2: "),
                          StartsWith("scripts/main.lua:3: scripts use more")));
  EXPECT_EQ(ask("made"), "1000");
}

}  // namespace
}  // namespace vitrine::script
