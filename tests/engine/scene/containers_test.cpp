#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vitrine/engine/scene.hpp>

#include "support/files.hpp"
#include "support/nested_types.hpp"
#include "support/village.hpp"

namespace village {
namespace {

using namespace vitrine;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class VillageScene : public testing::Test {
 protected:
  VillageScene() {
    add_types(world);
    set_scene_folder(world, folder.path());
  }

  // The error, or else the warnings.
  std::string load(const std::string& lines) {
    folder.write("a.scene", "vitrine scene 1\n" + lines);
    const Result<LoadedScene> loaded = load_scene(world, "a.scene");
    if (!loaded) return loaded.error().message;
    return loaded->warnings.empty() ? "" : "warning: " + loaded->warnings[0];
  }
  std::string save() {
    const Status saved = save_scene(world, "out.scene");
    return saved ? test::read_file(folder.file("out.scene")) : saved.error().message;
  }
  template <class T>
  T& of(std::string_view name = "a") {
    return world.get<T>(world.find(name));
  }

  test::TempFolder folder;
  World world;
};

TEST_F(VillageScene, EachIsWrittenAsItIsRead) {
  const std::string body = R"(  village::Friends
    best = @b
    others = [(1, @b)]
    rival = (none)
  village::Holdings
    left = {count = 2, note = ""}
  village::Oven
    load = {count = 9, note = "rye"}
  village::Stock
    coins = ["tin", "tin"]
    debts = [(@a, 1), (@b, 2)]
    goods = [("iron", 1), ("wood", 3)]
    steps = [3, 1]
  village::Switches
    bits = [false, true, false, false]
    dice.state = 7
    file = "maps/a"
    layer = 5
  village::Task
    label._1 = "x"
    later = [Idle, {GoTo = {speed = 1, goal = none}}]
    state = {GoTo = {speed = 2, goal = @b}}
)";
  ASSERT_EQ(load("object a\n" + body + "object b\n  Item\n    count = 7\n"), "");
  EXPECT_THAT(of<Stock>().debts, ElementsAre(Pair(world.find("a"), 1), Pair(world.find("b"), 2)));
  EXPECT_EQ(of<Friends>().best->count, 7);
  EXPECT_EQ(of<Friends>().others[1]->count, 7);
  EXPECT_EQ(of<Friends>().rival, Entity{});
  EXPECT_THAT(save(), HasSubstr(body));
}

TEST_F(VillageScene, ShortFormsAndPaths) {
  ASSERT_EQ(load("object a\n Stock\n  goods = {wood = 3}\n Task\n  state.GoTo.speed = 4\n"
                 " Switches\n  bits[3] = true\n Oven\n  load.count = 3\n"),
            "");
  EXPECT_THAT(of<Stock>().goods, ElementsAre(Pair("wood", 3)));
  EXPECT_EQ(std::get<GoTo>(of<Task>().state).speed, 4);
  EXPECT_EQ(of<Switches>().bits, 8);
  EXPECT_THAT(save(), HasSubstr("load = {count = 3,"));
}

TEST_F(VillageScene, MistakesNameTheirLine) {
  for (const auto& [lines, message] : std::map<std::string, std::string>{
           {"Stock\ngoods = [('a', 1), ('a', 2)]", "it has the key \"a\" twice"},
           {"Stock\ndebts = [(@a, 1), (@a, 2)]", "it has the key @a twice"},
           {"Stock\ndays = [1, 0x1]", "it has the key 0x1 twice"},
           {"Stock\ngoods = ['a']", "expected (key, value)"},
           {"Stock\ngoods[0].value = 1", "write the whole of it"},
           {"Task\nstate = Goto", "did you mean GoTo"},
           {"Task\nstate = {Idle = {}, GoTo = {}}", "only one alternative"},
           {"Switches\nlayer = 8", "does not take that value"}}) {
    EXPECT_THAT(load("object a\n" + lines + "\n"),
                testing::AllOf(testing::StartsWith("a.scene:4: "), HasSubstr(message)));
  }
}

TEST_F(VillageScene, WhatOlderScenesPassedOverOnlyWarns) {
  EXPECT_THAT(load("object a\n Stock\n  goods = none\n Task\n"), testing::StartsWith("warning: "));
  EXPECT_EQ(of<Task>().state.index(), 0U);
}

TEST_F(VillageScene, EachInstanceHasItsOwnKeysAndObjects) {
  folder.write("base.prefab", R"(vitrine prefab 1
    object root
      Stock
        debts = [(@root, 1), (@child, 2)]
      Holdings
        chain = {owner = @child}
      Task
        state = {GoTo = {speed = 3, goal = @child}}
    object child
      parent root
  )");
  folder.write("variant.prefab", R"(vitrine prefab 1
    object top
      prefab "base.prefab"
      Stock
        debts = [(@top/child, 9), (@top, 1)]
      Holdings
        chain.number = 4
      Task
        state.GoTo.speed = 5
  )");
  for (int instance = 0; instance < 3; ++instance) {
    const Entity root = *instantiate(world, "variant.prefab");
    const Entity child = world.find("child", root);
    EXPECT_THAT(world.get<Stock>(root).debts, ElementsAre(Pair(root, 1), Pair(child, 9)));
    const std::shared_ptr<Link>& chain = world.get<Holdings>(root).chain;
    EXPECT_EQ(std::tuple(chain->owner, chain->number, chain.use_count()), std::tuple(child, 4, 1));
    const GoTo& going = std::get<GoTo>(world.get<Task>(root).state);
    EXPECT_EQ(std::pair(going.speed, going.goal), std::pair(5.0F, child));
  }
}

const std::shared_ptr<Link> common_link = std::make_shared<Link>();
struct Commoner {
  std::shared_ptr<Link> link = common_link;
};

TEST_F(VillageScene, ASharedDefaultIsNeitherChangedNorWritten) {
  static_cast<void>(world.id<Commoner>());
  ASSERT_EQ(load("object a\n Commoner\n  link.number = 3\nobject b\n Commoner\n"
                 "object c\n Commoner\n"),
            "");
  EXPECT_EQ(std::pair(of<Commoner>().link->number, common_link->number), std::pair(3, 0));
  EXPECT_THAT(save(), HasSubstr("link = {number = 3"));
}

TEST_F(VillageScene, SavingRefusesWhatWouldNotComeBack) {
  const auto link = std::make_shared<Link>();
  const auto recipe = std::make_shared<const Item>();
  world.spawn(Holdings{.chain = link, .recipe = recipe});
  const Entity second = world.spawn(Holdings{.chain = link, .recipe = recipe});
  EXPECT_THAT(save(), HasSubstr("Holdings.chain of entity #1: a scene cannot hold two pointers"));
  world.get<Holdings>(second).chain = nullptr;
  link->next = link;
  EXPECT_THAT(save(), HasSubstr("two pointers"));
  EXPECT_FALSE(std::filesystem::exists(folder.file("out.scene")));
  link->next = nullptr;
  EXPECT_THAT(save(), HasSubstr("recipe = {"));
}

TEST_F(VillageScene, KeysThatAreNoObjectsAreLeftOut) {
  const Entity gone[] = {world.spawn(), world.spawn()};
  world.spawn(Stock{.debts = {{gone[0], 1}, {gone[1], 2}, {Entity{}, 3}}});
  for (const Entity entity : gone) world.destroy(entity);
  EXPECT_THAT(save(), HasSubstr("debts = [(none, 3)]"));
}

template <std::uint64_t Number>
void through_text(const std::string& folder) {
  using Nested = test::nested::Nested<Number>;
  for (unsigned seed = 0; seed < 30; ++seed) {
    World before;
    World after;
    static_cast<void>(after.id<Nested>());
    for (World* world : {&before, &after}) set_scene_folder(*world, folder);
    const Entity a = before.spawn(EntityName{"a"});
    const Entity b = before.spawn(EntityName{"b"});
    before.set(a, test::nested::Values(seed, {a, b}).make<Nested>());
    const Status saved = save_scene(before, "n.scene");
    ASSERT_TRUE(saved) << saved.error().message;
    ASSERT_TRUE(load_scene(after, "n.scene"));
    const auto expected =
        test::nested::Values(seed, {after.find("a"), after.find("b")}).make<Nested>();
    EXPECT_TRUE(test::nested::same(after.get<Nested>(after.find("a")), expected))
        << test::read_file(folder + "/n.scene");
  }
}

TEST_F(VillageScene, RandomNestingsComeBack) {
  through_text<0>(folder.path());
  through_text<3>(folder.path());
  through_text<8>(folder.path());
  through_text<9>(folder.path());
}

}  // namespace
}  // namespace village
