#include "script/scripted.hpp"

#include <random>

namespace vitrine::script {
namespace {

TEST_F(Scripted, EachSystemHasItsNamePlaceAndAccessInTheSchedule) {
  schedule.add("native", [](World&) {});
  world.spawn(Transform{}, zoo::Guard{});
  ASSERT_TRUE(save(R"(order = ""
    system("late", { phase = "post_update" }, function() order = order .. "L" end)
    system("never", { when = function() return false end }, function() order = "" end)
    system("move", { "Transform", "Guard", before = "native" }, function(_, t, guard, dt)
      t.position.x = t.position.x + guard.health * dt; order = order .. "M"
    end)
    system("start", { phase = "startup" }, function() order = order .. "S" end))"));
  frames(2);
  EXPECT_EQ(ask("order"), "\"SMLML\"");
  EXPECT_EQ(std::get<0>(world.query<Transform>().single()).position.x, 10);
  const SystemInfo move = schedule.systems().at(1);
  EXPECT_EQ(move.name, "move");
  EXPECT_THAT(move.writes, ElementsAre("vitrine::Transform"));
  EXPECT_THAT(move.reads, ElementsAre("zoo::Guard"));
  EXPECT_EQ(move.matches, 1U);
}

// A function with `...` is never rewritten, so it shows what the plain one must do.
TEST_F(Scripted, ARewrittenFunctionDoesWhatItsTextSays) {
  const std::vector<std::string> statements = {
      "a.x = a.x + b.n * dt",
      "a.x, b.n = b.n + 0.5, 3",
      "b.n, a.inner.y = b.n + STEP, a.x",
      "if a.x > 4 then return end",
      "e.A.x = e.A.x + 1",
      "bump(e) total = total + a.inner.y",
      "e.B = { n = b.n + 2 }",
      "a.on = not a.on; if a.on then b.n = b.n - 1 end",
      "do local a = { x = 1 }; total = total + a.x end",
      "total = total + (function() return b.n end)()",
      "dt = dt * 2",
      "a --[[ a.x = 1 end ]]\n .inner\n .y = #'a.x end' + 1e-1",
      "coroutine.wrap(function() bump(e) end)()",
      "pcall(function() e.B.n = e.B.n + 1; error() end)",
      "for i = 1, 2 do a.x = a.x + i; if i == b.n then break end end",
      "if a.other then a.other.B.n = a.other.B.n + 1 end",
      "repeat b.n = b.n + 1 until b.n % 3 == 0",
  };
  std::mt19937 random{7};
  for (int round = 0; round < 60; ++round) {
    std::string body;
    for (int count = 0; count < 4; ++count) body += statements[random() % statements.size()] + "\n";
    std::vector<std::string> outcomes;
    for (const char* rest : {"", ", ..."}) {
      ASSERT_TRUE(save(R"(
        component("A", { x = 1.0, on = false, inner = { y = 2.0 }, other = no_entity })
        component("B", { n = 1 })
        local STEP <const>, total = 2, 0
        local function bump(e) e.A.inner.y = e.A.inner.y + e.A.x end
        function outcome() for _, a, b in query("A", "B") do print(a.x, a.on, a.inner, b) end print(total) end
        system("s", { "A", "B" }, function(e, a, b, dt)" +
                       std::string{rest} + ")\n" + body + "end)"));
      world.clear();
      ask("local e; for i = 1, 3 do e = spawn { A = { x = i, other = e }, B = {} } end");
      frames(2);
      outcomes.push_back(ask("outcome()"));
    }
    ASSERT_EQ(outcomes[0], outcomes[1]) << body;
    ASSERT_FALSE(outcomes[0].starts_with("error")) << outcomes[0];
  }
}

TEST_F(Scripted, AnErrorNamesItsLineAndStopsThatSystemUntilTheNextSave) {
  world.spawn(zoo::Guard{});
  const std::string script = R"(runs = 0
    system("good", function() runs = runs + 1 end)
    system("nil", { "Guard" }, function(_, guard)
      guard.health = guard.health + 1
      guard.health = missing.field
    end)
    system("fraction", { "Guard" }, function(_, guard)
      guard.health = 0.5
    end)
    system("vector", function() return vec3(1) + nil end))";
  ASSERT_TRUE(save(script));
  frames(3);
  EXPECT_EQ(ask("runs"), "3");
  EXPECT_THAT(take_errors(),
              ElementsAre(StartsWith("scripts/main.lua:5: attempt to index a nil value"),
                          StartsWith("scripts/main.lua:8: Guard.health must be a whole number"),
                          StartsWith("scripts/main.lua:10: expected a vector")));
  EXPECT_EQ(scripts->problems().size(), 3U);
  ASSERT_TRUE(save("system('nil', function() runs = -1 end)"));
  frames();
  EXPECT_EQ(ask("runs"), "-1");
}

TEST_F(Scripted, ASystemThatCannotBePlacedGivesWay) {
  schedule.add("native", [](World&) {});
  EXPECT_FALSE(save(R"(local function nothing() end
    system("a", { after = "nobody" }, nothing)
    system("b", { phase = "nowhere" }, nothing)
    system("c", { after = "d" }, nothing); system("d", { after = "c" }, nothing)
    system("native", nothing)
    system("e", { "Transfrom" }, nothing)
    system("fine", { after = "e" }, function() ran = true end))"));
  frames();
  EXPECT_EQ(ask("ran"), "true");
  EXPECT_THAT(
      take_errors(),
      testing::UnorderedElementsAre(
          HasSubstr(":2: the system \"a\" is ordered against"), HasSubstr(":3: "),
          HasSubstr(":4: the order of systems has a cycle"), HasSubstr(":5: the game already"),
          HasSubstr(":6: there is no component Transfrom; did you mean Transform?")));
}

TEST_F(Scripted, FiltersEventsAndObserversHearEachThingOnceAcrossReloads) {
  const std::string script = R"(heard = heard or {}
    local function hear(text) heard[#heard + 1] = text end
    event("Hit", { damage = 1 })
    system("new", { added = "Guard" }, function() hear("added") end)
    system("hurt", { "Guard", changed = "Guard" }, function(_, g) hear("changed " .. g.health) end)
    system("gone", { removed = "Guard" }, function() hear("removed") end)
    system("hits", { event = "Hit" }, function(hit) hear("hit " .. hit.damage) end)
    on_add("Guard", function(e) hear("on_add " .. e.Transform.position.x) end)
    on_remove("Guard", function(_, g) hear("on_remove " .. g.health) end)
    on_set("Transform", function() error("oops") end))";
  ASSERT_TRUE(save(script));
  ask("e = spawn { Guard = {}, Transform = { position = { 2 } } }; send('Hit', { damage = 4 })");
  ask("e.Transform = {}");
  EXPECT_THAT(take_errors(), ElementsAre(StartsWith("scripts/main.lua:10: oops")));
  frames(2);
  ASSERT_TRUE(save(script + " "));
  frames();
  ask("e.Guard.health = 3");
  frames();
  ask("e:destroy()");
  frames();
  EXPECT_EQ(ask("table.concat(heard, ', ')"),
            "\"on_add 2.0, added, changed 10, hit 4, changed 3, on_remove 3, removed\"");
}

TEST_F(Scripted, ChangesInsideASystemWaitAndItsArgumentsMayBeKept) {
  world.spawn(zoo::Guard{.health = 1});
  world.spawn(zoo::Guard{.health = 2});
  ASSERT_TRUE(save(R"(kept = {}
    system("s", { "Guard", "Transform?" }, function(e, guard, transform)
      assert(transform == nil); kept[#kept + 1] = guard; e.Transform = {}
      local child = spawn { parent = e }
      _, why = pcall(function() return child.Transform end)
    end))"));
  frames();
  EXPECT_EQ(ask("kept[1].health, kept[2].health, count('Transform')"), "1, 2, 2");
  EXPECT_THAT(ask("why"), HasSubstr("not alive until this system"));
}

}  // namespace
}  // namespace vitrine::script
