#include "engine/script/scripted.hpp"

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

TEST_F(Scripted, ASystemCanSayThatItMayMatchNothing) {
  ASSERT_TRUE(save(R"(system("rage", { "Guard", may_match_nothing = true }, function() end)
    system("walk", { "Guard" }, function() end))"));
  frames();
  EXPECT_TRUE(schedule.systems().at(0).may_match_nothing);
  EXPECT_FALSE(schedule.systems().at(1).may_match_nothing);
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
