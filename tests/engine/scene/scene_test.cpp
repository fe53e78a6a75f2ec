#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vitrine/engine/scene.hpp>

#include <cmath>
#include <memory>

#include "engine/scene/capture.hpp"
#include "engine/scene/mirror.hpp"
#include "engine/scene/sample_game.hpp"
#include "engine/scene/scene_loader.hpp"
#include "support/files.hpp"

namespace vault {

enum class Access { read = 1, write = 2, run = 512 };
enum class Item { potions = 256, red_potion };
struct Lock {
  std::vector<Access> access;
  Item item{};
};

struct Key {
  explicit Key(int number) : cut(number) {}
  int cut;
};
inline void vitrine_describe(vitrine::Description<Key>& type) { type.field("cut", &Key::cut); }
struct Keys {
  std::vector<Key> all;
};

}  // namespace vault

namespace vitrine {
namespace {

using namespace raid;
using testing::ElementsAre;
using testing::HasSubstr;

class Scene : public testing::Test {
 protected:
  Scene() {
    add_types(world);
    set_scene_folder(world, samples);
  }

  Result<LoadedScene> load_lines(const std::string& lines) {
    return scene::load(world, *document::parse("vitrine scene 1\n" + lines, "a.scene"));
  }
  std::string saved() {
    EXPECT_TRUE(save_scene(world, folder.file("out.scene")));
    return test::read_file(folder.file("out.scene"));
  }

  const std::string samples = test::source_file("tests/project/document/samples");
  test::TempFolder folder;
  World world;
};

TEST_F(Scene, SavingKeepsItsOwnPrefabEntitiesAndLeavesOutThoseOfTheCode) {
  ASSERT_TRUE(load_lines("object mould\n  Prefab\nobject spare\n  Prefab\n  Disabled\n"));
  world.prefab(EntityName{"from code"});
  const std::string text = saved();
  EXPECT_THAT(text, testing::HasSubstr("\"mould\"\n  order 1\n  Prefab\n"));
  EXPECT_THAT(text, testing::HasSubstr("\"spare\"\n  order 2\n  Disabled\n  Prefab\n"));
  EXPECT_THAT(text, testing::Not(testing::HasSubstr("from code")));
}

TEST_F(Scene, FlagsAndLargeEnumeratorsAreWrittenByName) {
  using vault::Access;
  world.spawn(vault::Lock{{Access{513}, Access{4}}, vault::Item::red_potion});
  const std::string text = saved();
  EXPECT_THAT(text, HasSubstr("access = [\"read | run\", 4]\n    item = red_potion\n"));
  const Result<LoadedScene> loaded = load_lines(text.substr(text.find('\n')));
  ASSERT_TRUE(loaded) << loaded.error().message;
  EXPECT_THAT(world.get<vault::Lock>(loaded->roots[0]).access, ElementsAre(Access{513}, Access{4}));
}

TEST_F(Scene, ANameThatTwoTypesOfTheWorldHaveIsGivenToNeither) {
  const auto add = [&] {
    struct Twin {};
    return world.id<Twin>();
  };
  struct Twin {};
  ASSERT_NE(add(), world.id<Twin>());
  const Result<LoadedScene> loaded = load_lines("object a\n  Twin\n");
  ASSERT_TRUE(loaded);
  EXPECT_THAT(loaded->warnings, ElementsAre(HasSubstr("several types called Twin")));
}

class Tank {
 public:
  int size = 100, floor = 0, level = 100;

  friend void vitrine_describe(Description<Tank>& type) {
    type.name("Tank")
        .property(
            "floor", [](const Tank& tank) { return tank.floor; },
            [](Tank& tank, int value) { return value <= tank.size && (tank.floor = value, true); })
        .property(
            "size", [](const Tank& tank) { return tank.size; },
            [](Tank& tank, int value) { tank.size = value; })
        .property(
            "level", [](const Tank& tank) { return tank.level; },
            [](Tank& tank, int value) { tank.level = std::min(value, tank.size); });
  }
  Tank() = default;
};

TEST_F(Scene, SettersRunInTheirOrderAndARefusedOneAgain) {
  static_cast<void>(world.id<Tank>());
  const Result<LoadedScene> loaded =
      load_lines("object a\n  Tank\n    floor = 200\n    level = 400\n    size = 500\n");
  ASSERT_TRUE(loaded) << loaded.error().message;
  const Tank& tank = world.get<Tank>(loaded->roots.at(0));
  EXPECT_EQ(tank.level, 400);
  EXPECT_EQ(tank.floor, 200);
  EXPECT_FALSE(load_lines("object b\n  Tank\n    floor = 200\n"));
}

TEST_F(Scene, AValueThatCannotBeWrittenIsRefusedByName) {
  struct Door {
    int width = 0;
    const char* sign = nullptr;
  };
  world.spawn(Door{1, "exit"});
  const Status status = save_scene(world, folder.file("out.scene"));
  ASSERT_FALSE(status);
  EXPECT_THAT(status.error().message, HasSubstr("Door.sign is a pointer"));
}

TEST_F(Scene, NothingIsSavedThatLoadingWouldRefuseOrMistake) {
  const Entity entity = world.spawn(SceneObject{"not an id"});
  const std::string good = saved();
  ASSERT_TRUE(load_scene(world, folder.file("out.scene")));
  const auto refusal = [&] {
    const Status status = save_scene(world, folder.file("out.scene"));
    EXPECT_EQ(test::read_file(folder.file("out.scene")), good);
    return status ? "saved" : status.error().message;
  };
  for (const auto& [tag, reason] : {std::pair{"back`tick", "could not be read again"},
                                    std::pair{"Prefab", "has the name of a component"}}) {
    world.add(entity, world.tag(tag));
    EXPECT_THAT(refusal(), HasSubstr(reason));
    world.remove(entity, world.tag(tag));
  }
  world.set(entity, vault::Keys{{vault::Key{1}}});
  EXPECT_THAT(refusal(), HasSubstr("Key, which has no default constructor"));
}

TEST_F(Scene, TwoPartsOfOneNameTakeAnOverrideEachThroughAVariant) {
  scene::stand_in(world, "cart.prefab",
                  "vitrine prefab 1\nobject cart\nobject \"Wheel\"\nparent cart\nobject \"Wheel\"\n"
                  "parent cart\n");
  scene::stand_in(
      world, "van.prefab",
      "vitrine prefab 1\nobject van\nprefab \"cart.prefab\"\npart van/wheel_2\nDisabled\n");
  const std::vector<Entity> wheels = world.children(*instantiate(world, "van.prefab")).to_vector();
  ASSERT_EQ(wheels.size(), 2U);
  EXPECT_FALSE(world.has<Disabled>(wheels[0]));
  EXPECT_TRUE(world.has<Disabled>(wheels[1]));
}

TEST_F(Scene, VersionOneLoads) {
  const Result<LoadedScene> loaded = load_scene(world, "scenes/version-1.scene");
  ASSERT_TRUE(loaded) << loaded.error().message;
  const Entity ship = world.find("Ship");
  const Entity boss = world.find("Grôk");
  const Entity axe = world.find("Grôk/Axe");
  EXPECT_THAT(loaded->warnings, ElementsAre());
  EXPECT_THAT(loaded->roots, ElementsAre(ship, boss));
  EXPECT_EQ(world.size(), 4U);
  EXPECT_EQ(world.resource<Weather>().wind, 2.5F);
  EXPECT_EQ(world.get<Place>(ship).at.z, -0.1F);
  EXPECT_EQ(world.get<Place>(ship).size.x, 1);
  const Cargo& cargo = world.get<Cargo>(ship);
  EXPECT_EQ(cargo.crates.at(1).kind, "a \"b\", #c");
  EXPECT_EQ(cargo.escort, axe);
  EXPECT_EQ(cargo.limit, 7);
  EXPECT_EQ(cargo.team, Team::blue);
  EXPECT_EQ(world.get<Health>(boss).hp, 50);
  EXPECT_EQ(world.get<Health>(boss).armour, 2);
  EXPECT_FALSE(world.has<Shy>(boss));
  EXPECT_EQ(world.relation<Likes>(boss, ship)->amount, 0.25);
  EXPECT_EQ(world.get<Place>(axe).at.x, 1);
  EXPECT_EQ(world.get<Place>(axe).at.y, 3);
  EXPECT_EQ(world.get<Cargo>(axe).escort, boss);
  EXPECT_EQ(world.get<SceneObject>(axe).id, "boss/axe");
  EXPECT_TRUE(world.save());
}

TEST_F(Scene, WhatIsSavedLoadsAndSavesTheSame) {
  ASSERT_TRUE(load_scene(world, "scenes/version-1.scene"));
  world.spawn(Place{.at = {NAN, -INFINITY, 1e-40F}}, Team::blue, Disabled{});
  const std::string first = saved();
  EXPECT_THAT(
      first,
      HasSubstr("  raid::Place\n    at = (nan, -inf, 1e-40)\n  raid::Team\n    value = blue\n"));
  EXPECT_THAT(first, HasSubstr("resources\n  raid::Weather\n    wind = 2.5\n"));
  world = World();
  add_types(world);
  ASSERT_TRUE(load_scene(world, folder.file("out.scene")));
  EXPECT_EQ(saved(), first);
}

TEST_F(Scene, TakesWhatPeopleType) {
  ASSERT_TRUE(
      load_lines("object a\nPlace\nat = [+1, .5f]\ntint = \"#ff000080\"\nLife\nshield = 0x10\n"
                 "hp = 3.0\nCargo\ncrates = [{kind = 'x'}, ('y', 2)]\ncrates[1].count = 5\n"
                 "object z\nparent a\nobject b\nparent a"));
  const Entity a = world.find("a");
  EXPECT_EQ(world.get<Place>(a).at.y, 0.5F);
  EXPECT_EQ(world.get<Place>(a).tint.a, 128 / 255.0F);
  EXPECT_EQ(world.get<Health>(a).armour, 16);
  EXPECT_EQ(world.get<Health>(a).hp, 3);
  EXPECT_EQ(world.get<Cargo>(a).crates.at(0).count, 1);
  EXPECT_EQ(world.get<Cargo>(a).crates.at(1).count, 5);
  EXPECT_THAT(world.children(a).to_vector(), ElementsAre(world.find("a/z"), world.find("a/b")));
}

TEST_F(Scene, AWrongValueNamesFileLineAndFieldAndChangesNothing) {
  const std::pair<std::string, std::string> cases[] = {
      {"Health\nhp = 1\n\narmour = 300",
       "a.scene:6: Health.armour: expected a whole number from 0 to 255"},
      {"Health\nhp = 1.5", "a.scene:4: Health.hp: expected a whole number"},
      {"Place\nat = 3", "Place.at: expected (x, y, z), but found 3"},
      {"Place\nat = (1, 2, 3, 4)", "Place.at: expected (x, y, z)"},
      {"Place\nat.x = 1e99", "Place.at.x: expected a number that fits a float"},
      {"Cargo\nteam = bleu", "Cargo.team: expected one of red, blue, or a whole number"},
      {"Cargo\nteam = bleu", "but found bleu; did you mean blue?"},
      {"Cargo\ncrates = [{}, {count = x}]", "Cargo.crates: [1]: count: expected a whole number"},
      {"Cargo\nspare[2].count = 1", "it has only 2 elements"},
      {"Cargo\nescort = a", "expected @ and an object's id"}};
  for (const auto& [lines, message] : cases)
    EXPECT_THAT(load_lines("object a\n" + lines).error().message, HasSubstr(message));
  EXPECT_EQ(world.size(), 0U);
}

TEST_F(Scene, UnknownComponentsAndFieldsSurvive) {
  const Result<LoadedScene> loaded = load_lines(
      "resources\nTide\nobject a\nHelth\nfriend = @a\nraid::Health\nhp = 1\nmana = [2]\n"
      "Cargo\nescort = @nobody\nobject b\nHelth");
  ASSERT_TRUE(loaded);
  EXPECT_THAT(loaded->warnings,
              ElementsAre("a.scene:3: the game has no resource Tide",
                          "a.scene:11: Cargo.escort: there is no object nobody",
                          "a.scene:5: the game has no component Helth; did you mean Health?",
                          "a.scene:9: raid::Health.mana: raid::Health has no field mana"));
  EXPECT_THAT(saved(), HasSubstr("  Helth\n    friend = @a\n  raid::Cargo\n  raid::Health\n"
                                 "    hp = 1\n    mana = [2]\n"));
  EXPECT_THAT(saved(), HasSubstr("resources\n  Tide\n"));
}

TEST_F(Scene, GamesInstantiatePrefabsByPathEvenInsideALoop) {
  const Entity camp = world.spawn(Team::red);
  world.query<const Team>().each([&](const Team&) {
    for (int i = 0; i < 2; ++i) {
      const Result<Entity> orc = instantiate(world, "prefabs/orc.prefab", camp);
      if (orc) world.set(*orc, Health{.hp = i});
    }
  });
  const std::vector<Entity> orcs = world.children(camp).to_vector();
  ASSERT_EQ(orcs.size(), 2U);
  for (int i = 0; i < 2; ++i) {
    EXPECT_EQ(world.get<Health>(orcs[i]).hp, i);
    EXPECT_TRUE(world.has<Shy>(orcs[i]));
    EXPECT_EQ(world.get<Cargo>(world.find("Axe", orcs[i])).escort, orcs[i]);
  }
  EXPECT_THAT(instantiate(world, "scenes/version-1.scene").error().message,
              HasSubstr("not a prefab"));
}

TEST_F(Scene, PrefabsFollowTypesThatAreDefinedLaterAndOutlastARestore) {
  std::vector<std::string> warnings;
  set_scene_folder(world, folder.path(),
                   [&](const std::string& text) { warnings.push_back(text); });
  folder.write("é b.prefab", "vitrine prefab 1\nobject a\nMana\npoints = 4");
  const Snapshot before = *world.save();
  EXPECT_TRUE(world.has<UnknownComponents>(*instantiate(world, "é b.prefab")));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("é b.prefab:3: the game has no component Mana")));
  ASSERT_TRUE(world.restore(before));
  ComponentId mana = *world.define(*RuntimeType::structure("Mana", {{"points", &type_of<int>()}}));
  EXPECT_EQ(*static_cast<int*>(world.try_get(*instantiate(world, "é b.prefab"), mana)), 4);
  mana = *world.redefine(*RuntimeType::structure("Mana", {{"points", &type_of<double>()}}));
  EXPECT_EQ(*static_cast<double*>(world.try_get(*instantiate(world, "é b.prefab"), mana)), 4);
}

TEST_F(Scene, AMirrorKeepsEntitiesAndMendsReferences) {
  scene::Mirror mirror(world, samples);
  const document::Document first = *document::read_document(samples, "scenes/version-1.scene");
  EXPECT_EQ(mirror.show(first).entities.size(), 4U);
  const std::string shown = to_text(scene::capture(world));
  const Entity ship = mirror.entity("ship");

  const document::ObjectId boss[] = {"boss", "boss/axe"};
  EXPECT_EQ(mirror.change({}, boss).entities.size(), 2U);
  EXPECT_EQ(world.size(), 2U);
  EXPECT_FALSE(world.get<Cargo>(ship).escort);
  mirror.change({*first.find("boss"), *first.find("boss/axe")}, {});
  EXPECT_EQ(world.get<Cargo>(ship).escort, mirror.entity("boss/axe"));
  EXPECT_EQ(to_text(scene::capture(world)), shown);
  EXPECT_EQ(mirror.refresh().entities.size(), 0U);
  EXPECT_EQ(mirror.entity("ship"), ship);
}

}  // namespace
}  // namespace vitrine
