#include "game/value/field_path.hpp"

#include <vitrine/reflect.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <optional>
#include <random>

namespace field_path_test {

enum class Team : std::uint8_t { red, green, blue };
enum class Flags : std::uint8_t { none = 0, wet = 1, hot = 2, lit = 4 };
struct Item {
  std::string name;
  std::int8_t count = 0;
};
struct Everything {
  bool flag = false;
  char letter = 'a';
  std::uint64_t big = 0;
  std::int64_t wide = 0;
  float ratio = 0;
  float any = 0;
  int serial = 0;
  Team team{};
  Flags flags{};
  vitrine::Entity other;
  int* pointer = nullptr;
  std::array<std::uint16_t, 2> pair{};
  std::vector<Item> items;
  std::optional<Item> held;
};

void vitrine_describe(vitrine::Description<Everything>& type) {
  type.hints(&Everything::ratio, {.min = 0, .max = 0.1});
  type.hints(&Everything::serial, {.read_only = true});
}

}  // namespace field_path_test

namespace vitrine::value {
namespace {

using field_path_test::Everything;
using testing::HasSubstr;

struct FieldPathTest : testing::Test {
  // Why it was refused, or nothing.
  std::string set(std::string_view path, const Scalar& value) {
    const Result<FieldPath> field = FieldPath::find(type_of<Everything>(), path);
    if (!field) return field.error().message;
    FieldValues values;
    if (const Status status = field->convert(value, values); !status) return status.error().message;
    if (!field->visit(&object, [](Live) {})) return "no such element";
    EXPECT_TRUE(field->write(&object, values, 0));
    return {};
  }

  Everything object;
};

TEST_F(FieldPathTest, ReachesEveryKindOfValue) {
  EXPECT_EQ(set("flag", true) + set("letter", "z") + set("big", ~std::uint64_t{0}) +
                set("wide", -0x1p63) + set("any", std::int64_t{3}) + set("team", "blue") +
                set("other", Entity{4, 1}) + set("pair[1]", 65535.0) + set("items", 2.0) +
                set("held", true),
            "");
  EXPECT_EQ(set("items[1].name", std::string("a\0b", 3)) + set("items[1].count", -128.0) +
                set("held[0].count", 7.0),
            "");
  EXPECT_TRUE(object.flag);
  EXPECT_EQ(object.letter, 'z');
  EXPECT_EQ(object.big, ~std::uint64_t{0});
  EXPECT_EQ(object.wide, std::numeric_limits<std::int64_t>::min());
  EXPECT_EQ(object.any, 3);
  EXPECT_EQ(object.team, field_path_test::Team::blue);
  EXPECT_EQ(object.other, (Entity{4, 1}));
  EXPECT_THAT(object.pair, testing::ElementsAre(0, 65535));
  EXPECT_EQ(object.items.at(1).name, std::string("a\0b", 3));
  EXPECT_EQ(object.items.at(1).count, -128);
  EXPECT_EQ(object.held.value().count, 7);
}

TEST_F(FieldPathTest, WhatDoesNotFitIsRefusedAndNotWrapped) {
  EXPECT_EQ(set("pair[0]", 65536.0), "65536 is not a whole number from 0 to 65535");
  for (const auto& [path, value] :
       std::vector<std::pair<const char*, Scalar>>{{"big", std::int64_t{-1}},
                                                   {"big", 0x1p64},
                                                   {"wide", std::uint64_t{1} << 63},
                                                   {"wide", HUGE_VAL},
                                                   {"flag", 2.0},
                                                   {"any", 1e39},
                                                   {"ratio", 0.11},
                                                   {"ratio", -1e-9},
                                                   {"ratio", std::nan("")},
                                                   {"held", 2.0},
                                                   {"items", 1e9},
                                                   {"team", 256.0}}) {
    EXPECT_THAT(set(path, value),
                testing::AnyOf(HasSubstr(" is not "), HasSubstr(" is outside its range")))
        << path;
  }
  EXPECT_THAT(set("wide", 1.5), HasSubstr("not a whole number"));
  EXPECT_THAT(set("wide", std::nan("")), HasSubstr("not a whole number"));
  EXPECT_THAT(set("letter", "ab"), HasSubstr("not one byte"));
  EXPECT_THAT(set("any", "1"), HasSubstr("not a number"));
  EXPECT_THAT(set("other", 1.0), HasSubstr("not an entity"));
  EXPECT_EQ(set("ratio", double{0.1F}) + set("any", -HUGE_VAL) + set("any", 3.4028235e38), "");
}

TEST_F(FieldPathTest, AnEnumerationTakesItsNamesAndFlagsTheirCombinations) {
  EXPECT_EQ(set("team", 3.0) + set("flags", "wet | Flags::lit"), "");
  EXPECT_EQ(static_cast<int>(object.team), 3);
  EXPECT_EQ(static_cast<int>(object.flags), 5);
  EXPECT_THAT(set("team", "pink"), HasSubstr("not one of red, green, blue"));
}

TEST_F(FieldPathTest, NoPathLeadsOutOfTheObject) {
  EXPECT_THAT(set("serial", 1.0), HasSubstr("read-only"));
  EXPECT_THAT(set("pointer", 1.0), HasSubstr("cannot be edited"));
  EXPECT_THAT(set("pointer[0]", 1.0), HasSubstr("is not a list"));
  EXPECT_THAT(set("pair[2]", 1.0), HasSubstr("only 2 elements"));
  EXPECT_THAT(set("pair[-1]", 1.0), HasSubstr("expected an index"));
  EXPECT_THAT(set("items[99999999999999999999]", 1.0), HasSubstr("expected an index"));
  EXPECT_EQ(set("items[0].count", 1.0), "no such element");
  EXPECT_EQ(set("held[0].count", 1.0), "no such element");
  EXPECT_THAT(set("", 1.0), HasSubstr("several values"));
  EXPECT_THAT(set("hp", 1.0), HasSubstr("has no field hp"));
}

TEST_F(FieldPathTest, RandomPathsStayWithinTheObjectOrItsElements) {
  object.items.resize(2);
  const std::vector<std::string> words{"items", "held", "pair", "count", "name", "big", ".",
                                       ".",     "[0]",  "[1]",  "[2]",   "[",    "]"};
  const auto within = [](const void* place, const auto* first, std::size_t count) {
    return !std::less<const void*>()(place, first) &&
           std::less<const void*>()(place, first + count);
  };
  std::mt19937 random(3);
  int located = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string path;
    for (auto parts = random() % 5; parts > 0; --parts) path += words[random() % words.size()];
    const Result<FieldPath> field = FieldPath::find(type_of<Everything>(), path);
    const void* place = nullptr;
    if (field) field->visit(&object, [&](Live found) { place = found.record(); });
    if (!place) continue;
    ++located;
    EXPECT_TRUE(within(place, &object, 1) || within(place, object.items.data(), 2)) << path;
  }
  EXPECT_GT(located, 100);
}

}  // namespace
}  // namespace vitrine::value
