// What an edit can reach, and what it can cost.
#include "fuzz/link_world.hpp"
#include "game/probe/editor.hpp"
#include "game/sources/world/world_source.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace vitrine::test {
namespace {

using testing::HasSubstr;

struct EditLimits : testing::Test {
  wire::EditResult edit(wire::Edit change) { return editor.apply({true, std::move(change)}); }
  wire::EditResult set(const char* component, const std::string& path, wire::FieldValue value,
                       std::vector<Entity> entities = {{2, 0}}) {
    return edit(wire::SetField{std::move(entities), {component}, path, {std::move(value)}});
  }
  void TearDown() override { EXPECT_EQ(game.damage(), ""); }

  zoo::Game game;
  World& world = game.world;
  probing::WorldSource source{world};
  probing::Editor editor{source};
};

TEST_F(EditLimits, NothingOutsideAFieldCanBeWritten) {
  const auto refusal = [&](const char* component, const char* path, wire::FieldValue value) {
    const wire::EditResult result = set(component, path, std::move(value), {{2, 0}, {6, 0}});
    return result.applied ? "applied" : result.message;
  };
  EXPECT_THAT(refusal("zoo::Numbers", "row[3]", 1.0), HasSubstr("only 3 elements"));
  EXPECT_THAT(refusal("zoo::Numbers", "row[-1]", 1.0), HasSubstr("expected an index"));
  EXPECT_THAT(refusal("zoo::Numbers", "row[18446744073709551616]", 1.0),
              HasSubstr("expected an index"));
  EXPECT_THAT(refusal("zoo::Numbers", "flag", 2.0), HasSubstr("not true or false"));
  EXPECT_THAT(refusal("zoo::Numbers", "mood", 1e10), HasSubstr("not one of"));
  EXPECT_THAT(refusal("zoo::Numbers", "first.mark", 0.0), HasSubstr("read-only"));
  EXPECT_THAT(refusal("zoo::Numbers", "either", 1.0), HasSubstr("cannot be edited"));
  EXPECT_THAT(refusal("zoo::Numbers", "address", 1.0), HasSubstr("cannot be edited"));
  EXPECT_THAT(refusal("zoo::Numbers", "address[0]", 1.0), HasSubstr("is not a list"));
  EXPECT_THAT(refusal("zoo::Bag", "items[2].count", 1.0), HasSubstr("has no element"));
  EXPECT_THAT(refusal("zoo::Bag", "held[1].count", 1.0), HasSubstr("is not a list"));
  EXPECT_THAT(refusal("zoo::Bag", "note[0]", 1.0), HasSubstr("is not a list"));
  EXPECT_THAT(refusal("zoo::Handle", "label", 1.0), HasSubstr("cannot be edited"));
  EXPECT_THAT(refusal("zoo::Handle", "owned", 2.0), HasSubstr("not a length from 0 to 1"));
  EXPECT_THAT(refusal("zoo::Handle", "bits", 4e9), HasSubstr("not a length"));
}

TEST_F(EditLimits, AShortEditCannotTakeMuchMemory) {
  EXPECT_THAT(set("zoo::Bag", "items", 4e9).message, HasSubstr("not a length"));
  EXPECT_THAT(set("zoo::Bag", "items", 1e6).message, HasSubstr("one edit may take 16 MiB"));
  EXPECT_THAT(set("zoo::Bag", "items", 3e5, {{0, 0}, {1, 0}, {2, 0}}).message,
              HasSubstr("one edit may take 16 MiB"));
  EXPECT_THAT(set("zoo::Bag", "note", std::string(9 << 20, 'x'), {{0, 0}, {1, 0}, {2, 0}}).message,
              HasSubstr("one edit may take 16 MiB"));
  EXPECT_EQ(world.get<zoo::Bag>(Entity{2, 0}).items.size(), 2U);
  EXPECT_TRUE(set("zoo::Bag", "note", std::string(20 << 20, 'x')).applied);
}

TEST_F(EditLimits, AnEntityThatIsListedAgainCountsOnceWithItsLastValue) {
  const std::vector<Entity> listed{{2, 0}, {1, 0}, {2, 0}};
  const wire::EditResult result =
      edit(wire::SetField{listed, {"zoo::Bag"}, "items", {5.0, 6.0, 7.0}});
  EXPECT_EQ(result.changed, 2U);
  EXPECT_EQ(world.get<zoo::Bag>(Entity{1, 0}).items.size(), 6U);
  EXPECT_EQ(world.get<zoo::Bag>(Entity{2, 0}).items.size(), 7U);
  EXPECT_EQ(set("zoo::Bag", "note", "long", std::vector(1000, Entity{2, 0})).changed, 1U);
  EXPECT_EQ(edit(wire::Clone{std::vector(1000, Entity{2, 0})}).changed, 1U);
}

TEST_F(EditLimits, CloningAChainOfParentsCopiesItOnce) {
  std::vector<Entity> chain{world.spawn()};
  while (chain.size() < 16) {
    chain.push_back(world.spawn());
    world.set_parent(chain.end()[-2], chain.back());
  }
  const std::size_t before = world.size();
  EXPECT_THAT(edit(wire::Clone{chain}).message, HasSubstr("is cloned with its parent"));
  EXPECT_EQ(world.size(), before + chain.size());
}

TEST_F(EditLimits, CloningSkipsADistantDescendantButNoOtherDependent) {
  const std::size_t before = world.size();
  EXPECT_EQ(edit(wire::Clone{{{4, 0}, {2, 0}}}).skipped, 1U);
  EXPECT_EQ(world.size(), before + 3);
  const Entity base = world.spawn();
  const Entity variant = world.spawn();
  world.relate<VariantOf>(variant, base);
  EXPECT_EQ(edit(wire::Clone{{variant, base}}).created.size(), 2U);
}

TEST_F(EditLimits, EditsCannotNestAValueWithoutEnd) {
  std::string path = "branches";
  int depth = 0;
  for (; depth < 200 && set("zoo::Tree", path, 1.0).applied; ++depth) path += "[0].branches";
  EXPECT_EQ(depth, 65);
  EXPECT_TRUE(validate_snapshot(world.snapshot()));
}

}  // namespace
}  // namespace vitrine::test
