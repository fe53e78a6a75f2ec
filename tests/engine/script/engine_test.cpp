#include "engine/script/scripted.hpp"
#include "game/recording/recorded.hpp"

#include <vitrine/engine/debug_draw.hpp>
#include <vitrine/engine/input.hpp>
#include <vitrine/engine/loop.hpp>
#include <vitrine/engine/sound.hpp>

#include <cstdlib>

namespace vitrine::script {
namespace {

struct CoinGame {
  explicit CoinGame(std::uint64_t seed = 1)
      : engine(
            {.display = Display::headless, .project = VITRINE_SCRIPT_TESTS "/game", .seed = seed}),
        scripts(engine, {.time_limit = 60}) {
    EXPECT_TRUE(scripts.load());
    EXPECT_TRUE(engine.input().inject("key:D", 1));
  }
  ~CoinGame() { EXPECT_THAT(scripts.problems(), IsEmpty()); }

  std::uint64_t play(int frames) {
    while (frames-- > 0) EXPECT_TRUE(engine.step());
    return engine.world().state_hash();
  }
  std::string ask(std::string_view text) {
    const Result<std::string> answer = scripts.evaluate(text);
    return answer ? *answer : answer.error().message;
  }

  Engine engine;
  Scripts scripts;
};

TEST(LuaGame, PlaysFromInputToQuit) {
  CoinGame game;
  game.play(120);
  EXPECT_EQ(game.ask("resources.Score.points, count('Coin'), store.get('best')"), "3, 0, 3");
  EXPECT_EQ(game.ask("find('wall').Transform.scale, math.floor(find('wall'):world_position().x)"),
            "vec3(1, 2, 1), 8");
  EXPECT_EQ(game.ask("send('ButtonPressed', { action = 'quit' })"), "");
  game.engine.step();
  EXPECT_FALSE(game.engine.step());
}

TEST(LuaGame, IsTheSameForOneSeedAndAfterARewind) {
  CoinGame game;
  const std::uint64_t early = game.play(5);
  EXPECT_EQ(CoinGame{}.play(5), early);
  EXPECT_NE(CoinGame{2}.play(5), early);
  const Snapshot past = game.engine.world().snapshot();
  const std::string drawn = game.ask("math.random(1000000), random.on_sphere()");
  const std::uint64_t late = game.play(60);
  ASSERT_TRUE(game.engine.world().restore(past));
  EXPECT_EQ(game.ask("math.random(1000000), random.on_sphere()"), drawn);
  EXPECT_EQ(game.play(60), late);
}

TEST(LuaGame, ReachesTheRestOfTheEngine) {
  CoinGame game;
  game.play(3);
  EXPECT_EQ(game.ask(R"(local wall, player = find("wall"), find("player")
    return #spatial.within(vec3(0), 20, { with = "Coin" }), #spatial.in_box(vec3(-1), vec3(1)),
      spatial.nearest(vec3(0), { except = player, triggers = false }).entity == wall,
      spatial.cast(vec3(20, 0, 0), vec3(-1, 0, 0)).normal.x, #spatial.nearest_n(2, vec3(0)),
      spatial.cast(vec3(0, 9, 0), vec3(0, 1, 0)))"),
            "3, 1, true, 1.0, 2, nil");
  EXPECT_EQ(
      game.ask("input.held('key:D'), input.pressed('move_x'), input.vector('move_x', 'key:W')"),
      "true, false, vec2(1, 0)");
  EXPECT_EQ(game.ask("view.to_world(view.to_screen(vec3(1, 1, 0))):distance(vec3(1, 1, 0)) < 0.01"),
            "true");
  EXPECT_EQ(game.ask("local p = find('player'); p:teleport(vec3(0)); p:look_at(vec3(5, 0, 0)); "
                     "return p:forward().x > 0.99"),
            "true");
  EXPECT_EQ(game.ask("sound.play('a.wav', { pitch = 2, position = vec3(1) }); "
                     "draw.text(vec3(0), 'here', color(1, 0, 0), 5)"),
            "");
  World& world = game.engine.world();
  EXPECT_EQ(world.resource<Audio>().requests.at(0).options.pitch, 2);
  EXPECT_EQ(world.resource<DebugDraw>().notes.at(0).seconds, 5);
  EXPECT_EQ(game.ask("local e = spawn {}; e:destroy(); e:teleport(vec3(1)); e:look_at(vec3(1))"),
            "");
  EXPECT_THAT(game.ask("input.bind('jump', 'key:Spcae')"), HasSubstr("Spcae"));
  EXPECT_THAT(game.ask("spawn('prefabs/none.prefab')"), HasSubstr("none.prefab"));
}

TEST(LuaGame, TheAnnotationsDescribeEveryFunctionOfTheEngine) {
  CoinGame game;
  const std::string annotations = game.scripts.annotations();
  EXPECT_EQ(game.ask("local text = [====[" + annotations + R"(]====]
    for _, name in ipairs { "Input", "Sound", "App", "Spatial", "View", "Draw", "Random", "Store" } do
      local class = text:match("@class " .. name .. "Functions.-= {}")
      for key in pairs(_G[name:lower()]) do assert(class:find("@field " .. key .. " "), key) end
    end)"),
            "");
}

TEST(LuaGame, PicksWhatLiesUnderAPixel) {
  CoinGame game;
  game.ask(R"(spawn { Camera = {}, Transform = { position = vec3(0, 50, 10) } }
    cube = spawn { Mesh = { model = "cube" }, Transform = { position = vec3(2, 50, 0) } })");
  game.play(1);
  EXPECT_EQ(game.ask(R"(local pixel = view.to_screen(vec3(2, 50, 0.5))
    local hit, origin, direction = view.pick(pixel), view.ray(pixel)
    return hit.entity == cube, hit.point:distance(vec3(2, 50, 0.5)) < 0.01,
      (origin + direction * hit.distance):distance(hit.point) < 0.01, view.pick(vec2(0, 0)))"),
            "true, true, true, nil");
}

TEST(LuaGame, CannotUpsetInputThroughItsFields) {
  CoinGame game;
  game.ask("resources.Input.actions = { { name = 'a' }, { name = 'b' } }");
  EXPECT_FALSE(game.engine.input().knows("b"));
  game.play(1);
  EXPECT_EQ(game.ask("resources.Input.actions"), "{ { name = \"move_x\", value = 1.0 } }");
}

TEST(LuaGame, LoadsAnotherScene) {
  CoinGame game;
  game.play(2);
  game.ask("find('wall').Persistent = true; app.load_scene('scenes/cave.scene')");
  game.play(1);
  EXPECT_EQ(game.ask("find('player'), find('wall') ~= nil, find('hermit').Player.lives, "
                     "resources.App.scene"),
            "nil, true, 9, \"scenes/cave.scene\"");
}

TEST(LuaGame, IsNamedAsTheWriterInARecording) {
  CoinGame game;
  const test::TempFolder folder;
  Probe probe{game.engine.world(), test::recording_only()};
  game.play(4);
  const auto authors = test::authors_of(*test::saved_recording(probe, folder), 3);
  EXPECT_THAT(authors, AllOf(testing::Contains("walk"), testing::Not(testing::Contains("menu"))));
}

#ifdef __linux__
TEST(LuaGame, KeepsItsStoreInTheDataFolderOnlyIfItHasAWindow) {
  const test::TempFolder folder;
  setenv("XDG_DATA_HOME", folder.path().c_str(), 1);
  folder.write("project.vitrine", "vitrine project 1\nname = \"../Zoë\"\n");
  for (const Display display : {Display::headless, Display::window}) {
    Engine engine{{.display = display, .project = folder.path()}};
    EXPECT_TRUE(Scripts(engine, {}).evaluate("store.set('best', 7)"));
    EXPECT_EQ(std::filesystem::exists(folder.file("vitrine-games/___Zoë/store.lua")),
              display == Display::window);
  }
}
#endif

}  // namespace
}  // namespace vitrine::script
