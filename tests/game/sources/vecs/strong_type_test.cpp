#include "VECS.h"

#include <gtest/gtest.h>

#include <unordered_set>

namespace vecs::test {

using Gold = vsty::strong_type_t<int, vsty::counter<>>;
using Wood = vsty::strong_type_t<int, vsty::counter<>>;
using Title = vsty::strong_type_t<std::string, vsty::counter<>>;
using Slot = vsty::strong_type_t<std::size_t, vsty::counter<>,
                                 std::integral_constant<std::size_t, SIZE_MAX>>;
using Word = vsty::strong_type_t<std::uint16_t, vsty::counter<>>;

TEST(StrongType, EachCounterMakesAComponentWithANameOfItsOwn) {
  static_assert(!std::is_same_v<Gold, Wood>);
  EXPECT_NE(vitrine::type_of<Gold>().name, vitrine::type_of<Wood>().name);
  Registry registry;
  const Handle handle = registry.Insert(Gold{1}, Wood{2}, 3);
  EXPECT_EQ(registry.Get<Gold>(handle)(), 1);
  EXPECT_EQ(registry.Get<Wood>(handle)(), 2);
  EXPECT_EQ(vitrine::type_of<Gold>().fields[0].name, "value");
  EXPECT_NE(vitrine::type_of<Title>().operations.copy, nullptr);
}

TEST(StrongType, IsExplicitFromItsValueAndConvertsBack) {
  static_assert(std::is_constructible_v<Gold, int> && !std::is_convertible_v<int, Gold>);
  Gold gold;
  EXPECT_EQ(gold(), 0);
  gold = 4;
  int& inner = gold;
  ++inner;
  ++gold();
  EXPECT_EQ(gold.value(), 6);
}

TEST(StrongType, ComparesAndHashes) {
  EXPECT_TRUE(Gold{1} == Gold{1});
  EXPECT_TRUE(Gold{1} != Gold{2});
  EXPECT_TRUE(Gold{1} < Gold{2});
  EXPECT_TRUE(Gold{2} >= 2);
  EXPECT_TRUE(Title{"a"} < Title{"b"});
  EXPECT_TRUE(Title{"a"} == "a");
  EXPECT_EQ((std::unordered_set<Gold, Gold::hash>{Gold{1}, Gold{2}, Gold{1}}.size()), 2U);
}

TEST(StrongType, NullIsTheDefault) {
  EXPECT_EQ(Slot()(), SIZE_MAX);
  EXPECT_FALSE(Slot().has_value());
  EXPECT_TRUE(Slot{0}.has_value());
}

TEST(StrongType, ReadsAndWritesBits) {
  Word word{0xFFFF};
  word.set_bits(0x15, 4, 4);
  EXPECT_EQ(word(), 0xFF5F);
  EXPECT_EQ(word.get_bits(4, 4), 5);
  EXPECT_EQ(word.get_bits_signed(4, 4), 5);
  EXPECT_EQ(word.get_bits_signed(4, 3), -3);
  word.set_bits(0x80, 8);
  EXPECT_EQ(word.get_bits(8), 0x80);
  EXPECT_EQ(word.get_bits_signed(8), -128);
  Slot slot;
  slot.set_bits(7, 0);
  EXPECT_EQ(slot.get_bits(0, 64), 7U);
}

}  // namespace vecs::test
