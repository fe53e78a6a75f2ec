// What compilers would disagree about, if left to themselves.
#include <gmock/gmock.h>

#include <array>
#include <map>
#include <variant>

#include "game/reflect/outline.hpp"
#include "game/reflect/renamed_types.hpp"
#include "game/reflect/signature_text.hpp"
#include "game/types/round_trip.hpp"

inline namespace spelling_v3 {
struct Outermost {};
}  // namespace spelling_v3

namespace {
enum class SpellingMood { calm };
inline namespace spelling_v4 {
enum SpellingTide { ebb };
}  // namespace spelling_v4
}  // namespace

extern "C" inline std::string_view* spelling_local_name(std::string_view* name) {
  struct Outermost {
    int count;
  };
  return &(*name = vitrine::type_of<Outermost>().name);
}

namespace spelling {

template <class Coin = float, class Count = int>
struct Price {};

struct Outermost {};
struct Renamed {
  int count = 0;
};
inline void vitrine_describe(vitrine::Description<Renamed>& type) { type.name("Alias"); }

inline namespace v2 {
struct Versioned {
  int count = 0;
};
enum class Team { red, blue };
enum Side { port, starboard };
}  // namespace v2
template <auto...>
struct Flags {};

enum Precision { high, low, usual = high };
template <int Count, class T, Precision = usual>
struct Vector {
  T items[static_cast<std::size_t>(Count)];
};
template <class T, std::size_t Count = 8, bool Wraps = true>
struct Ring {
  enum class State { empty, full };
  T items[Count];
};
template <std::uint8_t Number, Precision>
struct Layer {};
template <std::size_t Count = 2>
union Cell {
  std::uint32_t whole;
  std::uint16_t halves[Count];
};

#if defined(__GNUC__)
struct __attribute__((packed)) Packet {
  std::uint8_t kind;
  std::uint32_t id;
  double time;
};
#endif

}  // namespace spelling

namespace vitrine::test::spelled {
namespace {

using namespace ::spelling;

template <class T>
std::string_view name_of() {
  return type_of<T>().name;
}

TEST(Spelling, LeavesOutDefaultValues) {
  EXPECT_EQ((name_of<Vector<3, float>>()), "spelling::Vector<3, float>");
  EXPECT_EQ((name_of<Vector<3, float, low>>()), "spelling::Vector<3, float, spelling::low>");
  EXPECT_EQ((name_of<Ring<float, 8>>()), "spelling::Ring<float>");
  EXPECT_EQ((name_of<Ring<float, 4>>()), "spelling::Ring<float, 4>");
  EXPECT_EQ((name_of<Ring<float, 8, false>>()), "spelling::Ring<float, 8, false>");
  EXPECT_EQ(name_of<Cell<>>(), "spelling::Cell<>");
  EXPECT_EQ((name_of<const Vector<2, int>* [2]>()), "const spelling::Vector<2, int>*[2]");
  using Nested = std::map<int, std::array<Ring<Vector<2, int>>, 2>>;
  EXPECT_EQ(name_of<Nested>(),
            "std::map<int, std::array<spelling::Ring<spelling::Vector<2, int>>, 2>>");
  EXPECT_THAT(type_of<Nested>().element->name, ::testing::EndsWith("Vector<2, int>>, 2>>"));
  EXPECT_EQ((type_of<std::variant<Vector<2, int>>>().fields[0].type->name),
            "spelling::Vector<2, int>");
}

TEST(Spelling, LeavesOutDefaultTypes) {
  EXPECT_EQ(name_of<Price<>>(), "spelling::Price<>");
  EXPECT_EQ(name_of<Price<char>>(), "spelling::Price<char>");
  EXPECT_EQ((name_of<Price<bool, int>>()), "spelling::Price<bool>");
  EXPECT_EQ((name_of<Price<float, char>>()), "spelling::Price<float, char>");
  EXPECT_EQ((name_of<std::map<int, Price<>, std::less<>>>()),
            "std::map<int, spelling::Price<>, std::less<>>");
}

TEST(Spelling, GivesBytesAndUnnamedEnumValuesAsNumbers) {
  EXPECT_EQ((name_of<Layer<200, low>>()), "spelling::Layer<200, spelling::low>");
  for (const char* spelled : {"A<(Mode)7, 10, 64>", "A<7, '\\n', '@'>", "A<7, '\\012', '\\x40'>"})
    EXPECT_EQ(reflect::normalize_type_name(spelled), "A<7, 10, 64>");
}

// Loads a save in which the type has another name, and is only bytes if `is_raw`.
template <class T>
std::optional<T> loaded_from(const std::string& name, T value, bool is_raw) {
  Schema schema{{{.name = name, .size = sizeof(T), .memory_size = sizeof(T), .raw = true}},
                {{.name = name}}};
  if (!is_raw) {
    World first;
    first.spawn(T(value));
    const Schema made = *first.save()->schema;
    schema.types = made.types;
    for (const SchemaComponent& one : made.components) {
      if (one.name == type_of<T>().name) schema.components[0].type = one.type;
    }
    schema.types[schema.components[0].type].name = name;
  }
  const Entity entity(0, 0);
  const Block block{1, {&entity, 1}, {}, {{std::as_bytes(std::span(&value, 1)), {}}}, {}};
  const Snapshot old{.schema = std::make_shared<const Schema>(std::move(schema)),
                     .tables = {{{0}, {block}}}};
  World world;
  const Result<std::vector<MergedEntity>> merged = world.merge(reread(old));
  if (!merged || !world.has<T>(merged->at(0).live)) return std::nullopt;
  return world.get<T>(merged->at(0).live);
}

TEST(Spelling, OfOlderFilesStillFindsTheComponent) {
  for (const bool is_raw : {false, true}) {
    const Vector<2, float> vector{{1, 2}};
    EXPECT_EQ(
        loaded_from("spelling::Vector<2, float, spelling::high>", vector, is_raw).value().items[1],
        2);
    EXPECT_FALSE(loaded_from("spelling::Vector<2, float, spelling::low>", vector, is_raw));
    const Ring<short> ring{{3}};
    for (const char* name : {"spelling::Ring<short, 8>", "spelling::Ring<short, 8, true>"})
      EXPECT_EQ(loaded_from(name, ring, is_raw).value().items[0], 3) << name;
  }
  EXPECT_EQ(loaded_from("spelling::Cell<2>", Cell<>{7}, true).value().whole, 7U);
}

TEST(Spelling, HasAnInlineNamespace) {
#if defined(__clang__) && !defined(__GXX_RTTI)
  GTEST_SKIP() << "clang tells of an inline namespace only through RTTI";
#endif
  EXPECT_EQ(name_of<Versioned>(), "spelling::v2::Versioned");
  EXPECT_EQ((name_of<std::map<int, Ring<Versioned>>>()),
            "std::map<int, spelling::Ring<spelling::v2::Versioned>>");
  EXPECT_EQ((name_of<std::pair<spelling::Outermost, ::Outermost>>()),
            "std::pair<spelling::Outermost, spelling_v3::Outermost>");
  EXPECT_EQ((name_of<Flags<Team::blue, Side::port, low, 4UL>>()),
            "spelling::Flags<spelling::v2::Team::blue, spelling::v2::port, spelling::low, 4>");
  EXPECT_EQ(name_of<Flags<ebb>>(), "spelling::Flags<(anonymous)::spelling_v4::ebb>");
  std::string_view in_c_function;
  EXPECT_EQ(*spelling_local_name(&in_c_function), "Outermost");
  struct Local {};
  EXPECT_EQ(name_of<Local>(), "Local");
  for (const char* name : {"Versioned", "spelling::v2::old::Versioned"})
    EXPECT_FALSE(loaded_from(name, Versioned{3}, false)) << name;
#if defined(__clang__)
  EXPECT_EQ(loaded_from("spelling::Versioned", Versioned{3}, false).value().count, 3);
#endif
}

TEST(Spelling, OfAnEnumeratorInAnAnonymousNamespaceIsOne) {
  const std::string_view name = name_of<Flags<SpellingMood::calm>>();
  EXPECT_EQ(name, "spelling::Flags<(anonymous)::SpellingMood::calm>");
  EXPECT_TRUE(reflect::is_same_type_name(name, "spelling::Flags<<unnamed>::SpellingMood::calm>"));
  EXPECT_FALSE(reflect::is_same_type_name(name, "spelling::Flags<SpellingMood::calm>"));
}

template <class... T>
void expect_to_pass_own_filter() {
  for (const auto& [name, signature] : {std::pair{name_of<T>(), detail::type_signature<T>()}...})
    EXPECT_TRUE(reflect::NameFilter(name, signature).passes(signature)) << name;
}

TEST(Spelling, IsFoundWithoutDescribingOtherTypes) {
  expect_to_pass_own_filter<Renamed, Versioned, Ring<float>::State, Ring<Versioned>, std::wstring,
                            long long, unsigned long, short, const Versioned*, Versioned[2]>();
  EXPECT_FALSE(reflect::NameFilter("Alias").passes(detail::type_signature<Versioned>()));
  const reflect::NameFilter one(name_of<Ring<Versioned>>(),
                                detail::type_signature<Ring<Versioned>>());
  EXPECT_FALSE(one.passes(detail::type_signature<Ring<float>>()));
  World world;
  EXPECT_NE(world.find_component("Alias"), ComponentId::none);
  EXPECT_TRUE(world.has<Renamed>(world.spawn(Renamed{})));
}

TEST(Spelling, OfAnyDepthIsComparedSafely) {
  EXPECT_FALSE(reflect::is_same_type_name("A<int>", "A" + std::string(100'000, '<')));
  for (const char* broken : {"A<", "A<'", "A<'\\", "A<''>", "A<(", "A<'\\x"})
    EXPECT_FALSE(reflect::is_same_type_name("A<int>", broken)) << broken;
}

TEST(Compilers, AllNameTheValuesOfAnEnumWithinATemplate) {
  EXPECT_EQ(outline<Ring<char>::State>(), "empty = 0, full = 1");
}

#if defined(__GNUC__)
TEST(Compilers, AllSeeAPackedStruct) {
  EXPECT_EQ(outline<Packet>(), "kind: unsigned char @0, id: unsigned int @1, time: double @5");
  EXPECT_EQ(+saved_and_loaded(Packet{1, 77, 2.5}).id, 77U);
}
#endif

}  // namespace
}  // namespace vitrine::test::spelled
