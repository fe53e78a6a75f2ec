#include "game/wire/predicate.hpp"
#include "game/probe/armed_breakpoint.hpp"
#include "game/recording/recorded.hpp"

#include <cmath>

namespace vitrine::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;
using wire::Operation;

struct Predicates : testing::Test {
  Predicates() {
    world.relate(elf, orc, past::Likes{7});
    world.set_resource(past::Score{3});
  }

  std::vector<Entity> matching(const wire::Predicate& predicate, std::uint32_t version = 1) {
    EXPECT_TRUE(validate(wire::Breakpoint{.where = predicate}));
    const Snapshot snapshot = world.snapshot();
    const analysis::RowIndex index(snapshot);
    analysis::RowMask rows(index.row_count(), true);
    narrow(index, *condition_of(predicate, index.schema(), version), rows);
    return index.entities(analysis::RowList(std::move(rows)));
  }

  std::vector<Entity> matching(const char* component, const char* path, Operation operation,
                               wire::FieldValue value = {}) {
    return matching({{operation, {{component}, path}, std::move(value)}});
  }

  World world;
  Entity orc = world.spawn(past::Position{0.1F, NAN}, past::Health{true, -5}, past::Burning{2});
  Entity elf =
      world.spawn(past::Position{3, 4}, past::Bag{"Old Tom", {4, 9}, past::Position{INFINITY, 1}});
};

TEST_F(Predicates, CompareNumbersExactly) {
  EXPECT_THAT(matching("past::Health", "hp", Operation::less, std::uint64_t{0}), ElementsAre(orc));
  EXPECT_THAT(matching("past::Health", "hp", Operation::greater, -5.5), ElementsAre(orc));
  EXPECT_THAT(matching("past::Health", "hp", Operation::not_equal, std::int64_t{-5}), IsEmpty());
  EXPECT_THAT(matching("past::Health", "shielded", Operation::equal, true), ElementsAre(orc));
  EXPECT_THAT(matching("past::Position", "x", Operation::equal, 0.1), ElementsAre(orc));
  EXPECT_THAT(matching("past::Position", "y", Operation::less_equal, std::int64_t{4}),
              ElementsAre(elf));
  EXPECT_THAT(matching("past::Burning", "heat", Operation::greater_equal, 2.0), ElementsAre(orc));
  const Entity huge = world.spawn(UINT64_MAX, std::int64_t{1} << 60 | 1);
  const auto name = [](const TypeInfo& type) { return std::string(type.name); };
  EXPECT_THAT(matching(name(type_of<std::uint64_t>()).c_str(), "", Operation::less, 0x1p64),
              ElementsAre(huge));
  EXPECT_THAT(matching(name(type_of<std::int64_t>()).c_str(), "", Operation::greater, 0x1p60),
              ElementsAre(huge));
}

TEST_F(Predicates, ReadACharWithASignUnlessTheConsoleIsOfRelease1) {
  const Entity accented = world.spawn('\xE9');
  const wire::Predicate high{{Operation::equal, {{"char"}}, std::uint64_t{0xE9}}};
  const wire::Predicate negative{{Operation::less, {{"char"}}, std::uint64_t{0}}};
  EXPECT_THAT(matching(high, 1), ElementsAre(accented));
  EXPECT_THAT(matching(negative, 1), IsEmpty());
  EXPECT_THAT(matching(high, 2), IsEmpty());
  EXPECT_THAT(matching(negative, 2), ElementsAre(accented));
}

TEST_F(Predicates, AWatchedElementChangesWhenItComesOrGoes) {
  probing::ArmedBreakpoint watch(
      {.trigger = wire::Trigger::changes, .field = {{"past::Bag"}, "coins[2]"}}, 2);
  const auto fires = [&] {
    const Snapshot snapshot = world.snapshot();
    return watch.look(analysis::RowIndex(snapshot)).has_value();
  };
  EXPECT_FALSE(fires());
  world.get<past::Bag>(elf).coins.push_back(0);
  EXPECT_TRUE(fires());
  EXPECT_FALSE(fires());
  world.get<past::Bag>(elf).coins.pop_back();
  EXPECT_TRUE(fires());
}

TEST_F(Predicates, FollowPathsIntoTheHeap) {
  EXPECT_THAT(matching("past::Bag", "owner", Operation::contains, std::string("d to")),
              ElementsAre(elf));
  EXPECT_THAT(matching("past::Bag", "owner.size", Operation::equal, 7.0), ElementsAre(elf));
  EXPECT_THAT(matching("past::Bag", "coins", Operation::equal, 2.0), ElementsAre(elf));
  EXPECT_THAT(matching("past::Bag", "coins[*]", Operation::equal, 9.0), ElementsAre(elf));
  EXPECT_THAT(matching("past::Bag", "coins[0]", Operation::equal, 9.0), IsEmpty());
  EXPECT_THAT(matching("past::Bag", "coins[2]", Operation::has), IsEmpty());
  EXPECT_THAT(matching("past::Bag", "home[0].y", Operation::equal, 1.0), ElementsAre(elf));
  EXPECT_THAT(matching("past::Bag", "", Operation::is_infinite), ElementsAre(elf));
  EXPECT_THAT(matching("past::Position", "", Operation::is_nan), ElementsAre(orc));
  for (const char* path : {"nothing", "coins[", "coins[-1]", "owner[0]", "..", "coins.size.size"}) {
    EXPECT_THAT(matching("past::Bag", path, Operation::has), IsEmpty()) << path;
  }
}

TEST_F(Predicates, JoinTestsOfFieldsPairsAndResources) {
  const wire::Instruction is_orc{.operation = Operation::is_entity, .value = orc};
  const wire::Instruction likes_orc{Operation::has, {{"past::Likes", Role::relation, orc}}};
  const wire::Instruction scored{
      Operation::equal, {{"past::Score", Role::resource}, "points"}, 3.0};
  EXPECT_THAT(matching({is_orc, likes_orc, {Operation::either}}), UnorderedElementsAre(orc, elf));
  EXPECT_THAT(matching({is_orc, {Operation::negate}, scored, {Operation::both}}), ElementsAre(elf));
  EXPECT_THAT(matching({{Operation::has, {{"past::Likes", Role::relation, elf}}}}), IsEmpty());
  EXPECT_THAT(matching({{.operation = Operation::less,
                         .field = {{"past::Health"}, "hp"},
                         .other = {{"past::Burning"}, "heat"}}}),
              ElementsAre(orc));
}

TEST(Breakpoint, MalformedOnesAreRefused) {
  const wire::Instruction test{Operation::has, {{"Health"}}};
  wire::Predicate deep(400, {Operation::negate});
  deep[0] = test;
  for (const wire::Predicate& where :
       std::vector<wire::Predicate>{{{Operation::negate}},
                                    {test, {Operation::both}},
                                    {test, test},
                                    {wire::Instruction{}},
                                    {{Operation::is_entity}},
                                    {{Operation::contains, test.field}},
                                    {{Operation::same, test.field}},
                                    {{Operation::source_of, test.field}},
                                    {test, {Operation::target_of}},
                                    deep,
                                    {{static_cast<Operation>(99)}},
                                    wire::Predicate(wire::max_predicate_length + 1, test)}) {
    EXPECT_FALSE(validate(wire::Breakpoint{.where = where}));
  }
  EXPECT_FALSE(validate(wire::Breakpoint{.trigger = wire::Trigger::changes}));
  EXPECT_TRUE(validate(wire::Breakpoint{.trigger = wire::Trigger::dies}));
}

}  // namespace
}  // namespace vitrine::test
