#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vitrine/snapshot_writer.hpp>

#include "editor/model/field_value.hpp"
#include "engine/scene/scene_loader.hpp"
#include "engine/scene/type_names.hpp"
#include "support/files.hpp"
#include "support/village.hpp"

namespace vitrine::editing {
namespace {

class VillageEdits : public testing::Test {
 protected:
  VillageEdits() {
    village::add_types(world);
    TypeLister lister;
    for (const ComponentId id : world.components()) {
      if (scene::belongs_in_files(world.info(id)))
        lister.add(world.info(id), scene::written_name(world, id));
    }
    edited.set_catalog(std::make_shared<Catalog>(lister.list()));
  }
  ~VillageEdits() override {
    const Result<LoadedScene> loaded = scene::load(world, edited.document());
    EXPECT_TRUE(loaded && loaded->warnings.empty()) << to_text(edited.document());
  }

  // Each gives the member's new text, or the error.
  std::string after(const Status& done, const std::string& type, std::string_view path) {
    if (!done) return done.error().message;
    return *field_value(edited, a[0], {type}, path.substr(0, path.find_first_of(".[")));
  }
  std::string set(const std::string& type, std::string_view path, std::string_view value) {
    return after(set_field(edited, a, {type}, path, value), type, path);
  }
  std::string resize(const std::string& type, std::string_view path, std::size_t length) {
    return after(resize_field(edited, a, {type}, path, length), type, path);
  }

  const std::vector<ObjectId> a{"a"};
  test::TempFolder folder;
  World world;
  Scene edited{*document::parse(R"(vitrine scene 1
    object a
      Stock
        goods = {wood = 3}
        days = [0]
        debts = [(@a, 1), (@b, 2)]
      Task
      Switches
      Oven
      Holdings
        chain = {number = 1, next = {number = 2}}
    object b
  )",
                                "a.scene"),
               folder.path()};
};

TEST_F(VillageEdits, AMapGainsAndLosesKeys) {
  EXPECT_EQ(resize("Stock", "goods", 3), R"([("wood", 3), ("", 0), ("key 1", 0)])");
  EXPECT_EQ(set("Stock", "goods[1].key", "'iron'"), R"([("wood", 3), ("iron", 0), ("key 1", 0)])");
  EXPECT_THAT(set("Stock", "goods[2].key", "'iron'"), testing::HasSubstr("key \"iron\" twice"));
  EXPECT_EQ(after(remove_element(edited, a, {"Stock"}, "goods", 0), "Stock", "goods"),
            R"([("iron", 0), ("key 1", 0)])");
  EXPECT_EQ(resize("Stock", "days", 2), "[0, 1]");
  EXPECT_EQ(set("Stock", "debts[1].value", "5"), "[(@a, 1), (@b, 5)]");
  EXPECT_THAT(set("Stock", "debts[1].key", "@a"), testing::HasSubstr("key @a twice"));
  const auto place = element_around(*edited.catalog()->find("Stock")->type, "goods[12].value");
  ASSERT_TRUE(place);
  EXPECT_EQ(place->list + std::to_string(place->index), "goods12");
}

TEST_F(VillageEdits, ListsOfSeveralObjectsKeepTheirOwnLengths) {
  const std::vector<ObjectId> both{"a", "b"};
  ASSERT_TRUE(add_component(edited, both, {"Stock"}));
  set("Stock", "steps", "[1, 2, 3]");
  EXPECT_EQ(after(add_element(edited, both, {"Stock"}, "steps"), "Stock", "steps"), "[1, 2, 3, 0]");
  EXPECT_EQ(*field_value(edited, "b", {"Stock"}, "steps"), "[0]");
  EXPECT_EQ(after(remove_last_element(edited, both, {"Stock"}, "steps"), "Stock", "steps"),
            "[1, 2, 3]");
}

TEST_F(VillageEdits, AVariantHasOneAlternativeAtATime) {
  EXPECT_EQ(set("Task", "state", "GoTo"), "{GoTo = {speed = 1, goal = none}}");
  EXPECT_EQ(set("Task", "state.GoTo.speed", "2"), "{GoTo = {speed = 2, goal = none}}");
  EXPECT_THAT(resize("Task", "state.GoTo", 0), testing::HasSubstr("always has a value"));
  EXPECT_EQ(resize("Task", "state.Idle", 1), "Idle");
  EXPECT_EQ(resize("Task", "later", 2), "[Idle, Idle]");
  EXPECT_EQ(set("Task", "later[1].GoTo[0].goal", "@b"), "[Idle, {GoTo = {speed = 1, goal = @b}}]");
}

TEST_F(VillageEdits, ProxiesAndPointersAreTheirValues) {
  EXPECT_EQ(set("Switches", "layer", "5"), "5");
  EXPECT_EQ(set("Switches", "bits[1]", "true"), "[false, true, false, false]");
  EXPECT_EQ(set("Oven", "load.note", "'rye'"), R"({count = 1, note = "rye"})");
  EXPECT_EQ(resize("Holdings", "left", 1), R"({count = 1, note = ""})");
}

TEST_F(VillageEdits, WhatItCannotShowKeepsItsText) {
  EXPECT_THAT(set("Holdings", "chain.number", "3"), testing::HasSubstr("editor cannot show"));
  EXPECT_THAT(to_text(edited.document()), testing::HasSubstr("next = {number = 2}"));
}

TEST_F(VillageEdits, TheInspectorGetsASnapshotOfEach) {
  ObjectNumbers numbers;
  for (const document::Component& lines : edited.components("a")) {
    const TypeInfo& type = *edited.catalog()->find(lines.type)->type;
    const LoadedValue value(type, &lines, numbers);
    SnapshotWriter writer;
    const ComponentIndex index = writer.add_component(type, {.name = lines.type});
    const Entity entity = numbers.entity_for("a");
    const void* object = value.get();
    writer.begin_table({&index, 1}, 1);
    writer.add_rows({&entity, 1}, {&object, 1});
    EXPECT_TRUE(writer.finish()) << lines.type;
  }
}

}  // namespace
}  // namespace vitrine::editing
