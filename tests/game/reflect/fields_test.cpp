#include "game/reflect/outline.hpp"

#include <gtest/gtest.h>

#include <any>
#include <atomic>
#include <bitset>
#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <variant>

namespace shapes {

struct Point {
  float x, y;
};
struct Line {
  Point from, to;
};
struct Nothing {};
struct Arrays {
  char tag;
  int grid[100][100];
  Point corners[2];
  std::array<std::uint8_t, 4096> bytes;
};
struct Holders {
  std::string name;
  std::vector<Point> path;
  std::optional<Point> goal;
  vitrine::Entity owner;
  const Point* home;
};
struct Tree {
  int value;
  std::vector<Tree> children;
};
struct Library {
  std::any any;
  std::function<void()> call;
  std::variant<int, std::string> choice;
  std::map<int, int> map;
  std::shared_ptr<int> shared;
  std::atomic<int> counter;
  std::mutex mutex;
};

struct Handle {
  explicit Handle(int value) : id(value) {}
  int id;
};
struct Greedy {
  template <class T>
  Greedy(T&&) {}
};
struct NoDefault {
  int before;
  Handle handle;
  std::optional<int> after;
};
struct Defaulted {
  int before;
  Handle handle{1};
  int after;
};
struct DefaultedArray {
  int before;
  Handle handles[2] = {Handle{1}, Handle{2}};
};
struct DefaultedGreedy {
  int before;
  Greedy greedy = 1;
};
struct ArrayAndNoDefault {
  int values[3];
  Handle handle;
};
struct Constant {
  const int value;
  int noisy;
};

inline int global = 0;
struct Bits {
  unsigned low : 3;
  int whole;
};
struct LastBits {
  int whole;
  unsigned low : 3;
};
struct Referring {
  int& target;
  int other;
};
struct ConstReferring {
  int other;
  const int& target;
};
struct DefaultReferring {
  int other;
  int& target = global;
};
union Either {
  int whole;
  float real;
};
struct NamedUnion {
  int which;
  Either value;
};
struct AnonymousUnion {
  int which;
  union {
    int whole;
    float real;
  };
};
struct AroundAnonymousUnion {
  AnonymousUnion inner;
  int more;
};
struct Velocity : Point {};
struct Point3 : Point {
  float z;
};
struct Marked : Nothing {
  int value;
};
struct MarkedTwice : Nothing {
  Nothing again;
  int value;
};
struct Overlapping {
  [[no_unique_address]] Nothing nothing;
  int value;
};
struct Polymorphic {
  virtual ~Polymorphic() = default;
  virtual void act() = 0;
  int value = 0;
};
struct TupleLike {
  int first, second, third;
};
struct alignas(128) Aligned {
  int value;
};

#define TEN(p) p##0, p##1, p##2, p##3, p##4, p##5, p##6, p##7, p##8, p##9
#define HUNDRED(p)                                                                        \
  TEN(p##0), TEN(p##1), TEN(p##2), TEN(p##3), TEN(p##4), TEN(p##5), TEN(p##6), TEN(p##7), \
      TEN(p##8), TEN(p##9)
struct Hundred {
  int HUNDRED(f);
};
struct TooMany {
  int HUNDRED(f), HUNDRED(g);
};
#undef HUNDRED
#undef TEN

enum class Team : std::uint8_t { red, blue, last = 255 };
enum Old { none = -1, some = 3 };
enum Small { off, on };
enum class Flags : std::uint64_t { low = 1, middle = 1 << 20, high = 1ULL << 63 };
enum class Letter : char { comma = ',', bracket = '(', quote = '\'' };
enum class Switch : bool { no, yes };
enum class Id : int {};

struct MemberText {
  int value;
  std::string to_string() const { return "member"; }
};
struct CarelessText {
  std::string to_string() { return "not const"; }
};
class FreeText {
  friend const char* to_string(const FreeText&) { return "free"; }
};
class StreamText {
  friend std::ostream& operator<<(std::ostream& out, const StreamText& self) {
    return out << self.value_;
  }
  double value_ = 1.5;
};
struct Convertible {
  operator bool() const { return true; }
  operator vitrine::Entity() const { return {}; }
};

}  // namespace shapes

template <>
struct std::tuple_size<shapes::TupleLike> : std::integral_constant<std::size_t, 2> {};

namespace vitrine::test {

TEST(Fields, HaveNamesTypesAndOffsets) {
  EXPECT_EQ(outline<shapes::Point>(), "x: float @0, y: float @4");
  EXPECT_EQ(outline<shapes::Line>(), "from: shapes::Point @0, to: shapes::Point @8");
  EXPECT_EQ(outline<shapes::Constant>(), "value: int @0, noisy: int @4");
  EXPECT_EQ(outline<shapes::Overlapping>(), "nothing: shapes::Nothing @0, value: int @0");
  EXPECT_EQ(type_of<shapes::Line>().fields[1].type, &type_of<const shapes::Point>());
  EXPECT_EQ(type_of<shapes::Aligned>().alignment, 128U);
  struct Local {
    short count;
  };
  EXPECT_EQ(outline<Local>(), "count: short @0");
}

TEST(Fields, ScalarsHaveTheirKinds) {
  EXPECT_EQ(type_of<bool>().kind, Kind::boolean);
  EXPECT_EQ(type_of<char>().kind, Kind::character);
  EXPECT_EQ(type_of<signed char>().kind, Kind::int8);
  EXPECT_EQ(type_of<std::byte>().kind, Kind::uint8);
  EXPECT_EQ(type_of<char16_t>().kind, Kind::uint16);
  EXPECT_EQ(type_of<int>().kind, Kind::int32);
  EXPECT_EQ(type_of<unsigned long long>().kind, Kind::uint64);
  EXPECT_EQ(type_of<float>().kind, Kind::float32);
  EXPECT_EQ(type_of<double>().kind, Kind::float64);
  EXPECT_EQ(type_of<void (*)(int)>().kind, Kind::pointer);
  EXPECT_EQ(type_of<long double>().kind, Kind::opaque);
  EXPECT_EQ(type_of<float shapes::Point::*>().kind, Kind::opaque);
  EXPECT_EQ(type_of<std::nullptr_t>().kind, Kind::opaque);
}

TEST(Fields, AnEmptyStructIsATag) {
  const TypeInfo& type = type_of<shapes::Nothing>();
  EXPECT_TRUE(type.empty);
  EXPECT_EQ(type.kind, Kind::structure);
  EXPECT_TRUE(type.fields.empty());
}

TEST(Fields, AnArrayIsOneField) {
  EXPECT_EQ(outline<shapes::Arrays>(),
            "tag: char @0, grid: int[100][100] @4, corners: shapes::Point[2] @40004, "
            "bytes: std::array<unsigned char, 4096> @40020");
  const auto fields = type_of<shapes::Arrays>().fields;
  EXPECT_EQ(fields[1].type->element->element, &type_of<int>());
  EXPECT_EQ(fields[3].type->kind, Kind::array);
  EXPECT_EQ(fields[3].type->count, 4096U);
  EXPECT_TRUE((type_of<std::array<int, 0>>().fields.empty()));
}

TEST(Fields, ContainersShowTheirElements) {
  std::vector<Kind> kinds;
  for (const FieldInfo& field : type_of<shapes::Holders>().fields)
    kinds.push_back(field.type->kind);
  EXPECT_EQ(kinds,
            (std::vector{Kind::string, Kind::vector, Kind::optional, Kind::entity, Kind::pointer}));
  EXPECT_EQ(type_of<std::optional<shapes::Point>>().element, &type_of<shapes::Point>());
  EXPECT_EQ((outline<std::pair<int, float>>()), "first: int @0, second: float @4");
  EXPECT_EQ(outline<std::chrono::duration<float>>(), "count: float @0");
  EXPECT_EQ(type_of<shapes::Library>().fields.size(), 7U);
}

TEST(Fields, ATypeMayContainItself) {
  const TypeInfo& tree = type_of<shapes::Tree>();
  EXPECT_EQ(tree.fields[1].type->element, &tree);
  EXPECT_NE(tree.operations.copy, nullptr);
}

TEST(Fields, AHundredAreFound) {
  const auto fields = type_of<shapes::Hundred>().fields;
  ASSERT_EQ(fields.size(), 100U);
  for (std::size_t i = 0; i < 100; ++i) {
    EXPECT_EQ(fields[i].name, "f" + std::to_string(i / 10) + std::to_string(i % 10));
    EXPECT_EQ(fields[i].offset, 4 * i);
  }
  EXPECT_EQ(type_of<shapes::TooMany>().fields.size(), detail::sees_class_members ? 200U : 0U);
}

TEST(Fields, NeedNoDefaultConstructor) {
#if defined(__cpp_aggregate_paren_init)
  EXPECT_EQ(outline<shapes::NoDefault>(),
            "before: int @0, handle: shapes::Handle @4, after: std::optional<int> @8");
  EXPECT_EQ(outline<shapes::Defaulted>(),
            "before: int @0, handle: shapes::Handle @4, after: int @8");
#endif
  EXPECT_EQ(type_of<shapes::NoDefault>().operations.construct, nullptr);
  EXPECT_EQ(type_of<shapes::DefaultedGreedy>().size, sizeof(shapes::DefaultedGreedy));
}

TEST(Fields, AreFoundThroughASoleOrEmptyBase) {
  EXPECT_EQ(outline<shapes::Velocity>(), "x: float @0, y: float @4");
  EXPECT_EQ(outline<shapes::Marked>(), "value: int @0");
}

TEST(Fields, WhatCannotBeDecomposedIsOpaque) {
  EXPECT_EQ(outline<shapes::Referring>(), "opaque");
  EXPECT_EQ(outline<shapes::ConstReferring>(), "opaque");
  EXPECT_EQ(outline<shapes::DefaultReferring>(), "opaque");
  EXPECT_EQ(outline<shapes::Either>(), "opaque");
  EXPECT_EQ(outline<shapes::AnonymousUnion>(), "opaque");
  EXPECT_EQ(outline<shapes::Polymorphic>(), "opaque");
  EXPECT_EQ(type_of<shapes::MarkedTwice>().size, sizeof(shapes::MarkedTwice));
}

TEST(Fields, WhatCannotBeBoundIsSeenOnlyIfTheCompilerTellsItsMembers) {
  for (const TypeInfo* type :
       {&type_of<shapes::Bits>(), &type_of<shapes::LastBits>(), &type_of<shapes::MarkedTwice>(),
        &type_of<shapes::TupleLike>(), &type_of<shapes::DefaultedArray>(),
        &type_of<shapes::ArrayAndNoDefault>()}) {
    EXPECT_EQ(type->kind, detail::sees_class_members ? Kind::structure : Kind::opaque)
        << type->name;
  }
}

TEST(Fields, CoordinatesAreFoundEvenWhenSomeAreInherited) {
  EXPECT_EQ(outline<shapes::Point3>(), "x: float @0, y: float @4, z: float @8");
}

TEST(Fields, AnOpaqueMemberLeavesItsNeighboursVisible) {
  EXPECT_EQ(outline<shapes::NamedUnion>(), "which: int @0, value: shapes::Either @4");
  EXPECT_EQ(outline<shapes::AroundAnonymousUnion>(),
            "inner: shapes::AnonymousUnion @0, more: int @8");
}

TEST(Enums, HaveTheirEnumeratorsInOrder) {
  EXPECT_EQ(outline<shapes::Team>(), "red = 0, blue = 1, last = 255");
  EXPECT_EQ(outline<shapes::Old>(), "none = -1, some = 3");
  EXPECT_EQ(outline<shapes::Small>(), "off = 0, on = 1");
  EXPECT_EQ(outline<shapes::Flags>(), "high = -9223372036854775808, low = 1, middle = 1048576");
  EXPECT_EQ(outline<shapes::Letter>(), "quote = 39, bracket = 40, comma = 44");
  EXPECT_EQ(outline<shapes::Switch>(), "no = 0, yes = 1");
  EXPECT_EQ(outline<shapes::Id>(), "");
  EXPECT_EQ(type_of<shapes::Team>().element->kind, Kind::uint8);
}

TEST(Text, ComesFromToStringOrAStreamOperator) {
  EXPECT_EQ(text_of(shapes::MemberText{}), "member");
  EXPECT_EQ(outline<shapes::MemberText>(), "value: int @0");
  EXPECT_EQ(text_of(shapes::CarelessText{}), "not const");
  EXPECT_EQ(text_of(0.25L), "0.25");
  EXPECT_EQ(text_of(shapes::FreeText{}), "free");
  EXPECT_EQ(text_of(shapes::StreamText{}), "1.5");
  EXPECT_EQ(text_of(std::bitset<4>{3}), "0011");
}

TEST(Text, NeverComesFromAConversionOrAPointersTarget) {
  EXPECT_EQ(text_of(shapes::Convertible{}), "(no text)");
  EXPECT_EQ(text_of(std::make_unique<char>('x')), "(no text)");
  EXPECT_EQ(text_of(std::string_view("secret")), "(no text)");
  EXPECT_EQ(text_of(1), "(no text)");
}

}  // namespace vitrine::test
