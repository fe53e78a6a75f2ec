#include "game/value/keys.hpp"

#include <vitrine/reflect.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <unordered_map>

#include "game/value/containers.hpp"

namespace vitrine::value {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

int comparisons = 0;
struct CountingLess {
  bool operator()(int a, int b) const { return ++comparisons, a < b; }
};
struct ByLength {
  bool operator()(const std::string& a, const std::string& b) const { return a.size() < b.size(); }
};

template <class Map>
std::vector<int> values_with_key(const Map& map, std::string_view text) {
  const Live live(type_of<Map>(), &map);
  std::vector<int> values;
  for (const Live entry : elements_with_key(live, *key_bytes(simple_key_type(live.typed()), text)))
    values.push_back(*static_cast<const int*>(entry.child(1).object()));
  return values;
}

TEST(Keys, ALiveContainerIsAskedAndNotScanned) {
  std::multimap<int, int, CountingLess> many;
  for (int n = 0; n < 3000; ++n) many.emplace(n % 1000, -n);
  comparisons = 0;
  EXPECT_THAT(values_with_key(many, "7"), ElementsAre(-7, -1007, -2007));
  EXPECT_GT(comparisons, 0);
  EXPECT_LT(comparisons, 100);
  EXPECT_THAT(values_with_key(many, "1000"), IsEmpty());
}

TEST(Keys, TheValuesOfAnUnorderedKeyAreSorted) {
  const std::unordered_multimap<std::string, int> marks{{"a", 2}, {"b", 9}, {"a", 3}, {"a", 1}};
  EXPECT_THAT(values_with_key(marks, "a"), ElementsAre(1, 2, 3));
  const Live last =
      element_with_key(Live(type_of<std::remove_const_t<decltype(marks)>>(), &marks), "a");
  EXPECT_EQ(last.child(1).number().to_double(), 3);
}

TEST(Keys, AKeyIsMadeThroughItsProxy) {
  const std::map<std::u16string, int> words{{u"é", 1}, {u"e", 2}};
  EXPECT_THAT(values_with_key(words, "é"), ElementsAre(1));
  EXPECT_THAT(values_with_key(words, "\xff"), IsEmpty());
}

TEST(Keys, OnlyTheVeryKeyMatchesWhateverTheContainerTakesForEqual) {
  const std::multimap<std::string, int, ByLength> words{{"ab", 1}, {"cd", 2}, {"ab", 3}};
  EXPECT_THAT(values_with_key(words, "ab"), ElementsAre(1, 3));
  const std::string other = "xy";
  EXPECT_EQ(find_elements({type_of<std::remove_const_t<decltype(words)>>(), &words},
                          {type_of<std::string>(), &other})
                .size(),
            3U);
}

TEST(Keys, AnyOfAKeysElementsCanBeTaken) {
  using Map = std::multimap<int, int>;
  Map map{{1, 1}, {2, 2}, {2, 3}, {2, 4}};
  const TypeInfo& type = type_of<Map>();
  for (const int place : {2, 1}) {
    const reflect::ScratchObject taken(*type.element, [&](void* raw) {
      type.operations.take(type, &map, &*std::next(map.begin(), place), raw);
    });
  }
  EXPECT_EQ(map, (Map{{1, 1}, {2, 4}}));
}

}  // namespace
}  // namespace vitrine::value
