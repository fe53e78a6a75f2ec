#include "editor/model/workbench.hpp"

namespace vitrine::editing {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Operations : public testing::Test, public Workbench {
 protected:
  static std::vector<ObjectId> ids(std::initializer_list<ObjectId> list) { return list; }
  std::string body(const ObjectId& id) { return scene.own_object(id).body; }
  std::vector<std::string> names(const ObjectId& parent) {
    std::vector<std::string> all;
    for (const ObjectId& id : scene.children(parent))
      all.emplace_back(scene.node(id).value_or(document::Node{}).name);
    return all;
  }
  std::vector<std::string> listed_overrides(const ObjectId& id) {
    std::vector<std::string> all;
    for (const Override& change : overrides(scene, id)) all.push_back(to_string(scene, change));
    return all;
  }
  Entity entity(const ObjectId& id) { return mirrored(), entities.entity(id); }
};

TEST_F(Operations, ANewObjectHasANameOfItsOwnAndATransform) {
  const ObjectId first = *create(scene);
  ASSERT_TRUE(create(scene));
  ASSERT_TRUE(duplicate(scene, ids({first})));
  EXPECT_THAT(names({}), ElementsAre("Ship", "Grôk", "Object", "Object 3", "Object 2"));
  EXPECT_EQ(body(first), "  Transform\n");
}

TEST_F(Operations, ACopyGetsTheLowestFreeNumber) {
  for (const char* name : {"Box 2", "Box 03", "Box 4", "Box 5x", "Box 99999999999999999999999"})
    ASSERT_TRUE(create(scene, {.name = name}));
  const auto copies = duplicate(scene, ids({*create(scene, {.name = "Box 7"}), "ship"}));
  const auto more = duplicate(scene, *copies);
  EXPECT_EQ(scene.node(copies->front())->name, "Box 3");
  EXPECT_EQ(scene.node(more->front())->name, "Box 5");
  EXPECT_EQ(scene.node(more->back())->name, "Ship 3");
}

TEST_F(Operations, OnlyWhatDiffersIsWrittenAndCommentsAndUnknownFieldsStay) {
  ASSERT_TRUE(set_field(scene, ids({"ship"}), {"Place"}, "at.x", "0.1"));
  EXPECT_THAT(body("ship"), HasSubstr("    # Above the sea.\n    at = (0.1, 1.5, -0.1)\n"));
  const ObjectId id =
      paste(scene, "vitrine scene 1\nobject a\nLife\nshield = 1\nmana = 2\nMagic")->front();
  ASSERT_TRUE(set_field(scene, ids({id, "boss"}), {"Health"}, "armour", "2"));
  ASSERT_TRUE(set_field(scene, ids({id, "boss"}), {"Health"}, "hp", "10"));
  EXPECT_EQ(body(id), "  Magic\n  raid::Health\n    armour = 2\n    mana = 2\n");
  EXPECT_THAT(body("boss"), HasSubstr("  raid::Health\n    hp = 10\n  raid::Likes"));
  EXPECT_EQ(*field_value(scene, "boss/axe", {"Place"}, "size"), "(1, 1, 1)");
  EXPECT_EQ(set_field(scene, ids({id}), {"Health"}, "hp", "many")
                .error()
                .message.find("raid::Health.hp: expected a whole"),
            0U);
}

TEST_F(Operations, AGestureIsOneStepAndCanBeCancelled) {
  for (const char* hp : {"1", "2", "3"})
    ASSERT_TRUE(set_field(scene, ids({"boss"}), {"Health"}, "hp", hp, 7));
  EXPECT_EQ(scene.undo_label(), "Set raid::Health.hp");
  scene.mark_saved();
  ASSERT_TRUE(set_field(scene, ids({"boss"}), {"Health"}, "hp", "4", 8));
  EXPECT_TRUE(scene.dirty());
  scene.cancel(8);
  EXPECT_FALSE(scene.dirty());
  EXPECT_EQ(scene.redo_label(), "");
  ASSERT_TRUE(scene.undo());
  EXPECT_TRUE(scene.dirty());
  EXPECT_EQ(*field_value(scene, "boss", {"Health"}, "hp"), "50");
}

TEST_F(Operations, MovingAndPastingKeepThePlaceInTheWorld) {
  const ObjectId turned = *create(scene);
  ASSERT_TRUE(set_transform(scene, turned, {{1, 0, 0}, {0, 90, 0}, Vec3{2}}));
  const ObjectId moved = *create(scene, {.position = Vec3{1, 2, -4}});
  const std::string at_the_top = body(moved);
  ASSERT_TRUE(reparent(scene, ids({moved}), {turned}));
  EXPECT_EQ(body(moved),
            "  Transform\n    position = (2, 1, 0)\n    rotation = (0, -90, 0)\n    scale = (0.5, "
            "0.5, 0.5)\n");
  EXPECT_EQ(body(paste(scene, copy(scene, ids({moved})))->front()), at_the_top);
  EXPECT_THAT(reparent(scene, ids({turned}), {moved}).error().message, HasSubstr("under itself"));
  EXPECT_THAT(reparent(scene, ids({"boss/axe"}), {}).error().message,
              HasSubstr("part of a prefab"));
}

TEST_F(Operations, AGroupLiesInTheMidstOfItsMembersAndIsOneStep) {
  const ObjectId left = *create(scene, {.name = "Left", .position = Vec3{-2, 0, 0}});
  const ObjectId right = *create(scene, {.name = "Right", .position = Vec3{4, 2, 0}});
  const ObjectId pair = *group(scene, ids({left, right}), "Pair");
  EXPECT_THAT(names(pair), ElementsAre("Left", "Right"));
  EXPECT_EQ(body(pair), "  Transform\n    position = (1, 1, 0)\n");
  EXPECT_EQ(body(right), "  Transform\n    position = (3, 1, 0)\n");
  ASSERT_TRUE(scene.undo());
  EXPECT_THAT(group(scene, ids({"boss/axe"}), "Pair").error().message,
              HasSubstr("part of a prefab"));
  EXPECT_THAT(names({}), ElementsAre("Ship", "Grôk", "Left", "Right"));
}

TEST_F(Operations, ThereIsAlwaysRoomBetweenTwoSiblings) {
  std::vector<ObjectId> wanted = scene.children({});
  for (int i = 0; i < 70; ++i) {
    const ObjectId id = *create(scene);
    ASSERT_TRUE(reparent(scene, ids({id}), {.before = wanted[1]}));
    wanted.insert(wanted.begin() + 1, id);
    ASSERT_EQ(scene.children({}), wanted);
  }
}

TEST_F(Operations, CopiesReferToEachOtherAndDeletingClearsReferences) {
  const std::vector<ObjectId> copies = *duplicate(scene, ids({"ship", "flag", "boss"}));
  ASSERT_EQ(copies.size(), 2U);
  const Entity ship = entity(copies[0]);
  EXPECT_EQ(world.get<raid::Cargo>(ship).escort, entities.entity(copies[1] + "/axe"));
  EXPECT_THAT(names(copies[0]), ElementsAre("Flag"));
  ASSERT_TRUE(destroy(scene, ids({"boss/axe", copies[0]})));
  EXPECT_THAT(body("ship"), HasSubstr("escort = none"));
  EXPECT_THAT(body(copies[1]), Not(HasSubstr("Likes")));
  EXPECT_FALSE(scene.exists("boss/axe"));
}

TEST_F(Operations, MakingAPrefabChangesNothingInTheWorld) {
  ASSERT_TRUE(set_transform(scene, "ship", {{5, 0, 0}}));
  ASSERT_EQ(*make_prefab(scene, ids({"ship"}), "prefabs/ship.prefab"), "ship");
  EXPECT_THAT(prefab_files()["ship.prefab"], HasSubstr("escort = none"));
  EXPECT_THAT(prefab_files()["ship.prefab"], Not(HasSubstr("position")));
  const Entity ship = entity("ship");
  EXPECT_EQ(world.get<raid::Cargo>(ship).escort, entities.entity("boss/axe"));
  EXPECT_EQ(world.get<Transform>(ship).position.x, 5);
  EXPECT_EQ(world.find("Ship/Flag"), entities.entity("ship/flag"));
  EXPECT_THAT(make_prefab(scene, ids({"boss"}), "prefabs/orc.prefab").error().message,
              HasSubstr("exists already"));

  folder.write("prefabs/ship.prefab", "changed by someone else");
  EXPECT_THAT(scene.undo().error().message, HasSubstr("has changed on disk"));
  EXPECT_EQ(prefab_files()["ship.prefab"], "changed by someone else");
  EXPECT_TRUE(scene.exists("flag"));
}

TEST_F(Operations, OverridesAreListedAppliedAndReverted) {
  const ObjectId other = *place_asset(scene, "prefabs/orc.prefab", {}, Vec3{3, 0, 0});
  EXPECT_THAT(listed_overrides(other), ElementsAre());
  ASSERT_TRUE(create(scene, {.name = "Gem", .parent = "boss/axe"}));
  EXPECT_THAT(
      listed_overrides("boss/axe"),
      ElementsAre("Grôk: raid::Shy removed", "Grôk: raid::Health.hp = 50",
                  "Grôk: raid::Likes(Ship) added", "Axe: raid::Place.at.y = 3", "Gem: added"));
  std::vector<Override> changes = overrides(scene, "boss");
  EXPECT_THAT(apply_overrides(scene, "boss", changes).error().message, HasSubstr("refers to Ship"));
  changes.erase(changes.begin() + 2);
  ASSERT_TRUE(apply_overrides(scene, "boss", changes));
  const Entity orc = entity(other);
  EXPECT_EQ(world.get<raid::Health>(orc).hp, 50);
  EXPECT_FALSE(world.has<raid::Shy>(orc));
  EXPECT_EQ(world.get<raid::Place>(world.find("Axe", orc)).at.y, 3);
  EXPECT_TRUE(world.find("Axe/Gem", orc));
  ASSERT_TRUE(revert_overrides(scene, overrides(scene, "boss")));
  EXPECT_EQ(body("boss"), "");
}

TEST_F(Operations, APrefabKeepsOneRootAndCannotContainItself) {
  Workbench orc("prefabs/orc.prefab");
  EXPECT_EQ(orc.scene.own_object(*create(orc.scene)).parent, "orc");
  EXPECT_FALSE(destroy(orc.scene, ids({"orc"})));
  EXPECT_THAT(place_asset(orc.scene, "prefabs/orc.prefab").error().message,
              HasSubstr("inside itself"));
  EXPECT_THAT(paste(orc.scene, copy(scene, ids({"boss"}))).error().message,
              HasSubstr("inside itself"));
}

TEST_F(Operations, TheConsolesEditsChangeTheDocument) {
  const Entity ship = entity("ship");
  const Entity boss = entities.entity("boss");
  const auto send = [&](const wire::SetField& edit) {
    const Status applied = apply_console_edit(scene, entities, edit, 1);
    EXPECT_TRUE(applied) << applied.error().message;
  };
  const auto set = [&](const char* type, const char* path, wire::FieldValue value) {
    send(wire::SetField{{ship}, {type}, path, {std::move(value)}});
  };
  set("raid::Cargo", "crates", std::uint64_t{3});
  set("raid::Cargo", "crates[2].kind", "rum");
  set("raid::Cargo", "limit[0]", std::int64_t{-2});
  set("raid::Cargo", "team", "red");
  set("raid::Cargo", "escort", boss);
  set("vitrine::EntityName", "text", "Bark");
  set("raid::Health", "hp", 1.0);
  EXPECT_THAT(body("ship"), testing::Not(HasSubstr("Health")));
  send(wire::SetField{{}, {"raid::Weather", Role::resource}, "wind", {0.1}});
  EXPECT_THAT(
      body("ship"),
      HasSubstr("{kind = \"rum\", count = 1}]\n    escort = @boss\n    limit = -2\n  raid::Place"));
  EXPECT_EQ(body(""), "  raid::Weather\n    wind = 0.1\n");
  EXPECT_THAT(names({}), ElementsAre("Bark", "Grôk"));
  ASSERT_TRUE(scene.undo());
  EXPECT_FALSE(scene.dirty());

  ASSERT_TRUE(add_component(scene, ids({"ship"}), {"raid::Team"}));
  set("raid::Team", "", "blue");
  mirrored();
  EXPECT_EQ(world.get<raid::Team>(ship), raid::Team::blue);
}

}  // namespace
}  // namespace vitrine::editing
