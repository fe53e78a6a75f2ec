// Overrides of prefabs, whether those are tables or files.
#include "engine/script/scripted.hpp"

#include <vitrine/engine/loop.hpp>

namespace vitrine::script {
namespace {

class LuaPrefabs : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    std::filesystem::create_directories(folder.file("scripts"));
    folder.write("project.vitrine", "vitrine project 1\n");
    folder.write("TANK.PREFAB", R"(vitrine prefab 1
      object tank "Tank"
        Part
          power = 1
          next = @right
        Aims @gun
      object left "Wheel"
        parent tank
        Part
          power = 2
      object right "Wheel"
        parent tank
        Part
          power = 3
      object gun "Gun"
        parent tank
        Part
          power = 4
      object "Sight"
        parent gun)");
    folder.write("scripts/main.lua", "TANK = '" + std::string{GetParam()} + R"('
      component("Part", { power = 0, size = 1, next = no_entity })
      component("Job")
      relation("Aims")
      prefab("Gun", { name = "Gun", Part = { power = 4 }, children = { { name = "Sight" } } })
      prefab("Tank", { name = "Tank", Part = { power = 1 }, children = {
        { name = "Wheel", Part = { power = 2 } }, { name = "Wheel", Part = { power = 3 } }, { prefab = "Gun" } } })
      function tree(e)
        local text = e.name .. (e.Part and e.Part.power .. "/" .. e.Part.size or "")
        local inner = {}
        for at, child in ipairs(e:children()) do inner[at] = tree(child) end
        return #inner == 0 and text or text .. '(' .. table.concat(inner, " ") .. ')'
      end
      heard = {}
      on_add("Part", function(e, part) if e.name == "Tank" then heard[#heard + 1] = part.power end end)
      system("job", { "Job" }, function(e) e:destroy(); job() end))");
    engine = std::make_unique<Engine>(
        EngineOptions{.display = Display::headless, .project = folder.path()});
    scripts = std::make_unique<Scripts>(*engine, ScriptOptions{.time_limit = 60});
    ASSERT_TRUE(scripts->load());
  }

  std::string ask(std::string_view text) {
    const Result<std::string> answer = scripts->evaluate(text);
    return answer ? *answer : answer.error().message;
  }

  test::TempFolder folder;
  std::unique_ptr<Engine> engine;
  std::unique_ptr<Scripts> scripts;
};

TEST_P(LuaPrefabs, EachChildTakesOneOverride) {
  EXPECT_EQ(ask(R"(tree(spawn(TANK, { children = {
      { name = "Wheel", Part = { size = 5 } }, { name = "Wheel", Part = { size = 6 } }, { name = "Wheel" },
      { name = "Gun", children = { { name = "Sight", Part = true } } }, {} } })))"),
            "\"Tank1/1(Wheel2/5 Wheel3/6 Gun4/1(Sight0/1) Wheel )\"");
  EXPECT_EQ(ask("tree(spawn(TANK, { children = { { name = 'Wheel', prefab = 'Gun' } } }))"),
            "\"Tank1/1(Wheel4/1(Sight) Wheel3/1 Gun4/1(Sight))\"");
}

TEST_P(LuaPrefabs, OverridesComeBeforeLaterChangesAndObserversEvenInALoop) {
  ask(R"(function job() made = spawn(TANK, { Part = { power = 7 } }); made.Part = { power = 9 } end
    job(); outside = tree(made); spawn { Job = true })");
  ASSERT_TRUE(engine->step());
  EXPECT_EQ(ask("made.Part.power, tree(made) == outside, heard"), "9, true, { 7, 7 }");
}

TEST_P(LuaPrefabs, ThePartsOfAFileReferToTheirOwnInstance) {
  EXPECT_EQ(ask(R"(local a = spawn("TANK.PREFAB", { Part = { size = 2 } })
    local b = spawn("TANK.PREFAB", { Part = { next = a } })
    return a.Part.next == a:children()[2], b.Part.next == a, b:target("Aims") == b:find("Gun"))"),
            "true, true, true");
}

INSTANTIATE_TEST_SUITE_P(, LuaPrefabs, testing::Values("Tank", "TANK.PREFAB"));

}  // namespace
}  // namespace vitrine::script
