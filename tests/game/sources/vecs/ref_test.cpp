#include "VECS.h"

#include <gtest/gtest.h>

#include <sstream>

namespace vecs::test {

TEST(VecsRef, IsUnboundByDefaultAndCopiesShareTheComponent) {
  Registry registry;
  const Handle handle = registry.Insert(1);
  Registry::Ref<int> ref;
  EXPECT_FALSE(ref.IsValid());
  EXPECT_FALSE(ref.Exists());
  ref = registry.Get<int&>(handle);
  Ref<int> copy = ref;
  copy = 2;
  EXPECT_EQ(ref(), 2);
  EXPECT_TRUE(ref.Exists());
  registry.Erase(handle);
  EXPECT_TRUE(ref.IsValid());
  EXPECT_FALSE(ref.Exists());
}

TEST(VecsRef, FollowsItsComponent) {
  Registry registry;
  const Handle first = registry.Insert(1);
  const Handle second = registry.Insert(2);
  const Ref<int> from_get = registry.Get<int&>(second);
  Ref<int> from_view;
  for (auto number : registry.GetView<int&>()) from_view = number;
  registry.Erase(first);
  registry.Insert(3);
  registry.Put(second, 'c');
  EXPECT_EQ(from_get(), 2);
  EXPECT_EQ(from_view(), 2);
}

TEST(VecsRef, GivesTheComponentInFourWays) {
  Registry registry;
  auto ref = registry.Get<int&>(registry.Insert(1));
  int& converted = ref;
  EXPECT_EQ(&ref(), &converted);
  EXPECT_EQ(&ref.Value(), &converted);
  EXPECT_EQ(&ref.Get(), &converted);
}

TEST(VecsRef, WorksInExpressionsAndStreams) {
  Registry registry;
  auto [i, f, text] =
      registry.Get<int&, float&, std::string&>(registry.Insert(3, 2.5F, std::string("orc")));
  i = i + (int)f;
  EXPECT_TRUE(i == 5);
  EXPECT_TRUE(f < i);
  i += 2;
  ++i;
  f = i;
  text += "s";
  EXPECT_TRUE(text == "orcs");
  EXPECT_TRUE(text == text);
  text = "two " + text;
  EXPECT_EQ((std::ostringstream() << i << ' ' << f << ' ' << text).str(), "8 8 two orcs");
}

TEST(VecsRef, UseAfterTheEndEndsTheProgramWithAMessage) {
  Registry registry;
  const Handle handle = registry.Insert(1);
  auto ref = registry.Get<int&>(handle);
  EXPECT_DEATH(Ref<int>().Get(), "Ref<int>: it is not bound");
  registry.Erase<int>(handle);
  EXPECT_DEATH(ref = 2, "vitrine: get<int>: entity #0 has no");
  registry.Erase(handle);
  registry.Insert(3);
  EXPECT_DEATH(ref(), "vitrine: get<int>: entity #0 is not alive");
}

TEST(VecsRef, SeesThroughAStrongType) {
  struct Stats {
    int level;
    float speed;
  };
  using Armour = vsty::strong_type_t<int, vsty::counter<>>;
  using Hero = vsty::strong_type_t<Stats, vsty::counter<>>;
  Registry registry;
  const Handle handle = registry.Insert(Armour{3}, Hero{{0, 0}});
  auto [armour, hero] = registry.Get<Armour&, Hero&>(handle);
  static_assert(std::is_same_v<decltype(armour()), int&>);
  static_assert(std::is_same_v<decltype(armour.Value()), int&>);
  static_assert(std::is_same_v<decltype(armour.Get()), Armour&>);
  int& inner = armour;
  Armour& strong = armour;
  EXPECT_EQ(&inner, &strong());
  armour = Armour{4};
  armour = armour + 1;
  EXPECT_TRUE(armour == 5);
  hero.Get() = {1, 2.0F};
  EXPECT_EQ(registry.Get<Hero>(handle)().speed, 2.0F);
}

}  // namespace vecs::test
