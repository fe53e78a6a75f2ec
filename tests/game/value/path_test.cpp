#include "game/value/path.hpp"

#include <vitrine/reflect.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <vector>

#include "game/value/migration.hpp"
#include "game/value/walks.hpp"

namespace path_test {

struct Item {
  std::string name;
  int count = 7;
};
struct Bag {
  std::vector<Item> items;
  std::optional<Item> held;
  std::optional<std::vector<int>> marks;
  int slots[3] = {1, 2, 3};
};
struct Before {
  double whole = 3;
  double fraction = 2.5;
  std::vector<int> many{1, 2, 3};
  std::string retyped = "text";
};
struct After {
  int whole = -1;
  int fraction = -1;
  int many[2] = {};
  int retyped = -1;
};

}  // namespace path_test

namespace vitrine::value {
namespace {

using path_test::Bag;
using testing::ElementsAre;
using testing::IsEmpty;

std::vector<double> numbers_at(const Bag& bag, std::string_view text) {
  LivePath path(type_of<Bag>());
  EXPECT_TRUE(path.follow(text)) << text;
  std::vector<double> found;
  path.any(&bag, {}, [&](Live part) {
    found.push_back(path.is_size() ? static_cast<double>(part.length())
                                   : part.number().to_double());
    return false;
  });
  return found;
}

TEST(Path, LeadsToEachValueThatIsThere) {
  Bag bag{.items = {{"axe", 1}, {"rope", 2}}};
  EXPECT_THAT(numbers_at(bag, "items[1].count"), ElementsAre(2));
  EXPECT_THAT(numbers_at(bag, "items[2].count"), IsEmpty());
  EXPECT_THAT(numbers_at(bag, "items[*].name.size"), ElementsAre(3, 4));
  EXPECT_THAT(numbers_at(bag, "slots[*]"), ElementsAre(1, 2, 3));
  EXPECT_THAT(numbers_at(bag, "held.count"), IsEmpty());
  bag.held.emplace();
  bag.marks = {4, 5};
  EXPECT_THAT(numbers_at(bag, "held.count"), ElementsAre(7));
  EXPECT_THAT(numbers_at(bag, "held[0].count"), ElementsAre(7));
  EXPECT_THAT(numbers_at(bag, "marks[1]"), ElementsAre(5));
  EXPECT_THAT(numbers_at(bag, "marks[0][*]"), ElementsAre(4, 5));
}

TEST(Path, SaysWhereItGotStuck) {
  LivePath path(type_of<Bag>());
  EXPECT_FALSE(path.follow("items[0].cuont"));
  EXPECT_EQ(path.missing_field(), "cuont");
  EXPECT_EQ(&*path.type(), &type_of<path_test::Item>());
  for (const char* wrong : {"items[", "items[0", "items[]", "items[-1]", "slots[3]",
                            "items[0]count", "items.size.size", "items..size", ".items"}) {
    EXPECT_FALSE(LivePath(type_of<Bag>()).follow(wrong)) << wrong;
  }
}

TEST(Path, ReachingFillsOptionalsButNotVectors) {
  Bag bag;
  LivePath held(type_of<Bag>());
  ASSERT_TRUE(held.follow("held.count"));
  const auto expect_seven = [](Live part) {
    EXPECT_EQ(part.number(), Number(7));
    return Status{};
  };
  EXPECT_TRUE(held.change(&bag, expect_seven));
  EXPECT_TRUE(bag.held);
  LivePath item(type_of<Bag>());
  ASSERT_TRUE(item.follow("items[0].count"));
  EXPECT_EQ(item.change(&bag, expect_seven).error().message, "it has only 0 elements");
}

TEST(Hash, TellsApartWhereAValueLies) {
  const auto hash_of = [](const Bag& bag) {
    return hash(Live(type_of<Bag>(), &bag), Hashed::state);
  };
  EXPECT_EQ(hash_of({.items = {{"a", 1}}}), hash_of({.items = {{"a", 1}}}));
  EXPECT_NE(hash_of({.items = {{"a", 1}}}), hash_of({.held = {{"a", 1}}}));
  EXPECT_NE(hash_of({}), hash_of({.marks = std::vector<int>{}}));
}

TEST(Migration, FromLiveObjectsKeepsDefaultsWhereValuesDoNotFit) {
  Migration<LiveType> migration;
  ASSERT_TRUE(migration.match(type_of<path_test::Before>(), type_of<path_test::After>()));
  path_test::Before before;
  path_test::After after;
  SharedObjects shared;
  migration.assign({type_of<path_test::Before>(), &before}, &after, shared);
  EXPECT_EQ(after.whole, 3);
  EXPECT_EQ(after.fraction, -1);
  EXPECT_THAT(after.many, ElementsAre(1, 2));
  EXPECT_EQ(after.retyped, -1);
}

}  // namespace
}  // namespace vitrine::value
