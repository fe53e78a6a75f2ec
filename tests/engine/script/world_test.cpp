#include "engine/script/scripted.hpp"

namespace vitrine::script {
namespace {

TEST_F(Scripted, ReadsAndWritesCppComponentsByFieldName) {
  const Entity guard = world.spawn(zoo::Guard{}, EntityName{"guard"});
  EXPECT_EQ(ask(R"(local g = find("guard").Guard
    g.health = g.health + 5; g.mood = "angry"; g.pair[2] = 7; g.enemy = find("guard")
    g.route = { { place = vec3(1, 2, 3) }, { note = "gate" } }
    table.insert(g.route, g.route[1]); g.route[3].place.y = 9
    assert(g.home == nil); g.home = { note = "hut" }; g.home.place.x = 4
    resources.Weather.wind = resources.Weather.wind * 2
    return #g.route, g.route[3].place, g.mood, g.route[9])"),
            R"(3, vec3(1, 9, 3), "angry", nil)");
  const zoo::Guard& value = world.get<zoo::Guard>(guard);
  EXPECT_EQ(value.health, 15);
  EXPECT_EQ(value.pair[1], 7);
  EXPECT_EQ(value.enemy, guard);
  EXPECT_EQ(value.route.at(0).place, Vec3(1, 2, 3));
  EXPECT_EQ(value.route.at(1).note, "gate");
  EXPECT_EQ(value.home.value_or(zoo::Stop{}).place.x, 4);
  EXPECT_EQ(world.resource<zoo::Weather>().wind, 4);
}

TEST_F(Scripted, AWrongValueSaysWhatWasExpectedAndChangesNothing) {
  ask("e = spawn { Guard = { route = { { note = 'kept' } } } }");
  const std::uint64_t before = world.state_hash();
  for (const auto& [line, problem] : std::initializer_list<std::pair<const char*, const char*>>{
           {"e.Guard.helth = 1", "Guard has no field helth; did you mean health?"},
           {"return e.Gaurd", "there is no component Gaurd; did you mean Guard?"},
           {"e.Guard.health = 70000", "Guard.health must be a whole number"},
           {"e.Guard.mood = 'sad'", R"(one of calm, angry, or a whole number)"},
           {"e.Guard.route = { {}, { place = { x = true } } }", "Guard.route[2].place.x must be"},
           {"e.Guard.route[5] = {}", "it has no place 5"},
           {"spawn { Transform = {}, children = { { Guard = 3 } } }", "Guard must be a table"},
           {"e.destroy()", "with a colon"},
           {"e.parent = e", "cycle"},
           {"return e.Weather", "one of the resources"},
           {"local t = {}; t.t = t; copy(t)", "contains itself"},
           {"component('Late')", "as a script loads"},
           {"1 +", "unexpected symbol"}}) {
    EXPECT_THAT(ask(line), AllOf(StartsWith("error: "), HasSubstr(problem))) << line;
  }
  EXPECT_EQ(world.state_hash(), before);
}

TEST_F(Scripted, DeclaredComponentsHaveOrderDefaultsAndHints) {
  ASSERT_TRUE(save(R"(component("Ship", {
    speed = field(2.5, { min = 0, max = 9, unit = "m/s", tooltip = "Top", read_only = true }),
    armed = true, crew = field(3, { hidden = true }), state = choice("idle", "away"),
    hull = { front = 1.5 }, cargo = list(""), stops = { 4, 5 }, tint = color("#ff0000") }))"));
  const ComponentId ship = world.find_component("Ship");
  const auto fields = world.info(ship).type->fields;
  std::string names;
  for (const FieldInfo& field : fields) names += std::string{field.name} + " ";
  EXPECT_EQ(names, "speed crew state hull cargo stops tint armed ");
  const FieldHints& hints = fields[0].hints;
  EXPECT_TRUE(hints.min == 0 && hints.max == 9 && hints.unit == "m/s" && hints.tooltip == "Top");
  EXPECT_TRUE(hints.read_only && fields[1].hints.hidden);
  world.add(world.spawn(EntityName{"s"}), ship);
  EXPECT_EQ(ask("find('s').Ship"),
            "{ armed = true, cargo = {}, crew = 3, hull = { front = 1.5 }, speed = 2.5, "
            "state = \"idle\", stops = { 4, 5 }, tint = color(1, 0, 0, 1) }");

  EXPECT_THAT(scripts->annotations(),
              AllOf(HasSubstr("---@class Ship\n---@field speed number # Top. At least 0."),
                    HasSubstr("---@field mood \"calm\"|\"angry\"\n---@field route (zoo.Stop)[]"),
                    HasSubstr("---@field Weather zoo.Weather"), HasSubstr("---| \"Transform\"")));
  ASSERT_TRUE(scripts->write_annotations());
  const std::string written = test::read_file(folder.file("mon jeu é/.vitrine/vitrine.lua"));
  EXPECT_EQ(ask("type(load [====[" + written + "]====])"), "\"function\"");
}

TEST_F(Scripted, PrefabsHierarchyRelationsAndQueries) {
  ASSERT_TRUE(save(R"(
    component("Coin"); relation("Likes", { much = 1.0 })
    prefab("Base", { Guard = { health = 3, mood = "angry" }, Coin = true,
                     children = { { name = "hat", Transform = {} } } })
    prefab("Boss", { prefab = "Base", Guard = { health = 50 }, Coin = false }))"));
  EXPECT_EQ(ask(R"(a = spawn("Boss", { name = "a" }); b = spawn("Base", { parent = a })
    return a.Guard.health, a.Guard.mood, a:has("Coin"), b:has("Coin", "Guard"), #a:children())"),
            R"(50, "angry", false, true, 2)");
  EXPECT_EQ(ask(R"(a:relate("Likes", b, { much = 4 }); a:relation("Likes", b).much = 5
    return a:relation("Likes").much, b:sources("Likes")[1] == a, b:related("Likes"),
           find("a/hat").parent == a, count { "Guard", with = "Likes" })"),
            "5.0, true, false, true, 1");
  EXPECT_EQ(ask(R"(for e, guard, coin in query("Guard", "Coin?") do
    print(guard.health, coin ~= nil); a:destroy() end; return count("Guard"))"),
            "50\tfalse\n0");
}

TEST_F(Scripted, EnumsTakeEveryNameOfAValueAndFlags) {
  world.spawn(zoo::Lock{}, EntityName{"lock"});
  EXPECT_EQ(ask(R"(local lock = find("lock").Lock
    lock.access = "read | run"; local flags = lock.access
    lock.access = "look"; return flags, lock.access)"),
            R"(513, "look")");
  EXPECT_EQ(ask("find('lock').Lock.access = 'read'; return find('lock').Lock.access"), "\"look\"");
}

TEST_F(Scripted, AFileRunsWhateverTheCaseOfItsEnding) {
  write("return 7", "lib/Seven.Lua");
  ASSERT_TRUE(save("number = require('lib.Seven')", "GAME.LUA"));
  EXPECT_EQ(ask("number"), "7");
  EXPECT_THAT(ask("require('lib.seven')"), HasSubstr("did you mean scripts/lib/Seven.Lua?"));
  std::filesystem::rename(folder.file("mon jeu é/scripts"), folder.file("mon jeu é/Scripts"));
  if (std::filesystem::exists(folder.file("mon jeu é/scripts"))) return;
  EXPECT_TRUE(scripts->load());
  EXPECT_THAT(printed, ElementsAre(StartsWith("Scripts: rename this folder")));
}

TEST_F(Scripted, AKeptReferenceStaysRightOrFails) {
  ask(R"(e = spawn { Guard = { route = { {}, { note = "b" } } } }; guard = e.Guard
    stop = guard.route[2]; e.Transform = {}; spawn { Guard = { health = 1 } }
    for _ = 1, 100 do table.insert(guard.route, {}) end)");
  EXPECT_EQ(ask("guard.health, stop.note"), "10, \"b\"");
  EXPECT_THAT(ask("guard.route = {}; return stop.note"), HasSubstr("no longer in its list"));
  EXPECT_THAT(ask("e.Guard = nil; guard.health = 1"), HasSubstr("no longer has this Guard"));
  ask("e:destroy(); spawn { Guard = {} }");
  for (const char* use : {"guard.health", "e.Guard", "e:children()", "e:clone()"})
    EXPECT_THAT(ask(use), HasSubstr("has been destroyed")) << use;
  EXPECT_EQ(ask("e:alive(), e:has('Guard'), alive(nil)"), "false, false, false");
}

TEST_F(Scripted, OrdersDoNotDependOnAddressesOrTheClock) {
  EXPECT_EQ(ask("for k in pairs { z = 1, 7, a = 1, [5] = 1, m = 1 } do print(k) end"),
            "1\n5\na\nm\nz");
  EXPECT_EQ(ask(R"(local t = {}; for i = 1, 999 do t[i] = i end
    table.sort(t, function(a, b) return a % 7 < b % 7 end)
    for i = 2, #t do assert(t[i - 1] % 7 * 1000 + t[i - 1] < t[i] % 7 * 1000 + t[i]) end return #t)"),
            "999");
  EXPECT_EQ(
      ask("(vec3(3, 0, 4):normalized() * 10 + vec2(1, 1)), -vec2(1, 2) / 2, vec3(1) == vec3(1)"),
      "vec3(7, 1, 8), vec2(-0.5, -1), true");
}

TEST_F(Scripted, RemovingFromAListGivesTheElementThatWasRemoved) {
  ask("route = spawn { Guard = { route = { { note = 'a' }, { note = 'b' } } } }.Guard.route");
  EXPECT_EQ(ask("table.remove(route, 1).note, table.remove(route).note, table.remove(route)"),
            "\"a\", \"b\", nil");
  EXPECT_EQ(ask("table.remove({ 1, 2 }), table.remove({ 1, 2 }, 1)"), "2, 1");
}

}  // namespace
}  // namespace vitrine::script
