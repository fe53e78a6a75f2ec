#include <cmath>
#include <random>

#include "game/snapshot/samples.hpp"
#include "game/snapshot/stored_types.hpp"

namespace first_release {

enum class Mood : std::uint8_t { calm, angry, sleepy };
enum Access : std::uint8_t { read = 1, write = 2, run = 4 };

struct Hero {
  std::int16_t hp;
  float speed;
  std::string nickname;
  Mood mood;
  int gone;
  std::int32_t bag[3];
  std::vector<std::uint8_t> scores;
};

}  // namespace first_release

namespace second_release {

enum class Mood : std::int32_t { happy, angry = 5, calm };
enum Access : std::uint8_t { run = 1, read = 2, write = 4 };

struct Hero {
  std::vector<std::int64_t> scores;
  std::int32_t bag[4] = {0, 0, 0, 44};
  Mood mood{};
  std::string name;
  int level = 9;
  double speed = 0;
  std::int64_t hp = 0;
};

inline void vitrine_describe(vitrine::Description<Hero>& type) {
  type.hints(&Hero::name, {.renamed_from = "nickname"});
}

}  // namespace second_release

namespace sample {

struct Dice {
  std::minstd_rand generator;
  int last = 0;
};

struct Bits {
  unsigned low : 3;
  unsigned high : 29;
};

class HalfShown {
 public:
  HalfShown(int shown = 0, int secret = 0) : shown_(shown), secret_(secret) {}
  bool operator==(const HalfShown&) const = default;
  friend void vitrine_describe(vitrine::Description<HalfShown>& type) {
    type.field("shown", &HalfShown::shown_);
  }

 private:
  int shown_;
  int secret_;
};

struct Linked {
  int value = 0;
  const int* next = nullptr;
};

struct Owner {
  std::vector<Linked> links;
};

struct Shared {
  std::shared_ptr<void> thing;
};

struct NoDefault {
  NoDefault(std::string text) : name(std::move(text)) {}
  std::string name;
  friend void vitrine_describe(vitrine::Description<NoDefault>& type) {
    type.field("name", &NoDefault::name);
  }
};

}  // namespace sample

template <>
inline constexpr bool vitrine::enable_members<sample::Bits> = false;

namespace vitrine::test {
namespace {

template <class To, class From>
Result<To> reload_as(From value) {
  const auto loaded =
      load_column<std::array<To, 1>>(snapshot_of(std::vector<std::array<From, 1>>{{value}}));
  if (!loaded) return loaded.error();
  return loaded->front()[0];
}

template <class Stored, class Live = Stored>
bool loads_by_memcpy() {
  const Snapshot snapshot = snapshot_of(std::vector<Stored>(1), {.text = SnapshotText::none});
  return detail::ValueLoader::make(*snapshot.schema, 0, type_of<Live>())->is_memcpy();
}

// Loads the values into a type rebuilt from the schema alone, and writes them from there.
template <class T>
std::vector<T> through_stored_type(const std::vector<T>& values) {
  const Snapshot first = snapshot_of(values);
  detail::StoredTypes types;
  const TypeInfo& type = **types.make(*first.schema, 0);
  EXPECT_EQ(*types.make(*snapshot_of(values).schema, 0), &type);
  EXPECT_EQ(detail::why_not_saveable(type), std::nullopt);

  std::vector<std::max_align_t> memory(values.size() * type.size / sizeof(std::max_align_t) + 1);
  const auto loader = detail::ValueLoader::make(*first.schema, 0, type);
  value::SharedObjects shared;
  loader->construct(first.tables[0].blocks[0].columns[0], 0, values.size(), memory.data(), shared);
  SnapshotWriter writer;
  const ComponentIndex component = writer.add_component(type);
  const void* const objects[] = {memory.data()};
  writer.begin_table({&component, 1});
  writer.add_rows(first_entities(values.size()), objects);
  if (type.operations.destroy) type.operations.destroy(type, memory.data(), values.size());
  return *load_column<T>(*decode_snapshot(encode_snapshot(*writer.finish())));
}

TEST(ValueLoader, BringsBackEveryKindOfValue) {
  std::vector<sample::Unit> units;
  for (std::uint32_t i = 0; i < 300; ++i) units.push_back(sample::unit(i));
  EXPECT_TRUE(*load_column<sample::Unit>(snapshot_of(units)) == units);
  EXPECT_EQ(*reload_as<std::optional<sample::Frozen>>(std::optional(sample::Frozen{})),
            sample::Frozen{});
}

TEST(ValueLoader, UnchangedPlainDataIsAMemcpy) {
  struct Swapped {
    float y, x;
  };
  EXPECT_TRUE(loads_by_memcpy<sample::Padded>());
  EXPECT_TRUE(loads_by_memcpy<sample::Team>());
  EXPECT_TRUE(loads_by_memcpy<sample::Dice>());
  EXPECT_FALSE(loads_by_memcpy<sample::HalfShown>());  // A save has only its listed field.
  EXPECT_FALSE((loads_by_memcpy<sample::Position, Swapped>()));
  EXPECT_FALSE(loads_by_memcpy<sample::Linked>());
  EXPECT_FALSE(loads_by_memcpy<std::string>());
}

TEST(ValueLoader, SurvivesAddedRemovedReorderedRenamedAndWidenedFields) {
  const first_release::Hero old{-7, 1.5F,      "Ada",   first_release::Mood::angry,
                                3,  {1, 2, 3}, {200, 9}};
  const second_release::Hero hero = *reload_as<second_release::Hero>(old);
  EXPECT_EQ(hero.hp, -7);
  EXPECT_EQ(hero.speed, 1.5);
  EXPECT_EQ(hero.name, "Ada");
  EXPECT_EQ(hero.mood, second_release::Mood::angry);
  EXPECT_EQ(hero.level, 9);
  EXPECT_THAT(hero.bag, testing::ElementsAre(1, 2, 3, 44));
  EXPECT_THAT(hero.scores, testing::ElementsAre(200, 9));
  EXPECT_THAT(reload_as<first_release::Hero>(hero)->bag, testing::ElementsAre(1, 2, 3));
}

TEST(ValueLoader, RefusesValuesThatDoNotFit) {
  EXPECT_THAT(message_of(reload_as<first_release::Hero>(
                  second_release::Hero{.mood = second_release::Mood::calm, .hp = 40'000})),
              HasSubstr(".hp is 40000, which does not fit in short"));
  EXPECT_FALSE(reload_as<std::uint64_t>(-1));
  EXPECT_FALSE(reload_as<std::int64_t>(UINT64_MAX));
  EXPECT_FALSE(reload_as<bool>(2));
  EXPECT_FALSE(reload_as<int>(1.5));
  EXPECT_FALSE(reload_as<int>(std::nan("")));
  EXPECT_FALSE(reload_as<float>(1e300));
  EXPECT_FALSE((reload_as<std::array<int, 2>>(std::vector{1, 2, 3})));
  EXPECT_EQ(*reload_as<std::int8_t>(-128.0), -128);
  EXPECT_EQ(*reload_as<std::uint8_t>(std::int64_t{255}), 255);
  EXPECT_TRUE(std::isinf(*reload_as<float>(HUGE_VAL)));
  EXPECT_THAT(message_of(reload_as<std::string>(3)),
              HasSubstr("stored as int, which cannot be loaded"));
}

TEST(ValueLoader, MatchesEnumeratorsAndFlagsByName) {
  EXPECT_THAT(message_of(reload_as<second_release::Mood>(first_release::Mood::sleepy)),
              HasSubstr("is sleepy, which is no longer in second_release::Mood"));
  const auto flags = static_cast<first_release::Access>(first_release::read | first_release::run);
  EXPECT_EQ(*reload_as<second_release::Access>(flags), second_release::read | second_release::run);
}

TEST(ValueLoader, ChecksColumnsThatNobodyValidated) {
  const auto loader = [](const Snapshot& of, const TypeInfo& live) {
    return *detail::ValueLoader::make(*of.schema, 0, live);
  };
  value::SharedObjects shared;
  sample::Padded bad{};
  std::memset(&bad.flag, 2, 1);
  EXPECT_THAT(
      message_of(loader(snapshot_of(std::vector<sample::Padded>(1)), type_of<sample::Padded>())
                     .check({std::as_bytes(std::span(&bad, 1))}, 1, shared)),
      HasSubstr("bool"));
  const HeapRange outside{0, 5};
  EXPECT_THAT(message_of(loader(snapshot_of(std::vector<std::string>(1)), type_of<std::string>())
                             .check({std::as_bytes(std::span(&outside, 1))}, 1, shared)),
              HasSubstr("outside the heap"));
}

TEST(ValueLoader, PointersComeBackNull) {
  const int target = 0;
  const sample::Linked loaded = *reload_as<sample::Linked>(sample::Linked{4, &target});
  EXPECT_EQ(loaded.value, 4);
  EXPECT_EQ(loaded.next, nullptr);
}

TEST(ValueLoader, TrivialTypesWithoutVisibleFieldsComeBackWhole) {
  sample::Dice dice{std::minstd_rand(99), 5};
  dice.generator.discard(10);
  EXPECT_EQ(reload_as<sample::Dice>(dice)->generator, dice.generator);
  EXPECT_EQ(reload_as<sample::Bits>(sample::Bits{5, 1000})->high, 1000U);
  EXPECT_EQ(*reload_as<sample::HalfShown>(sample::HalfShown(1, 2)), sample::HalfShown(1, 2));
  EXPECT_FALSE(reload_as<std::minstd_rand>(sample::Bits{}));
}

TEST(WhyNotSaveable, NamesTheField) {
  EXPECT_EQ(detail::why_not_saveable(type_of<sample::Unit>()), std::nullopt);
  EXPECT_EQ(detail::why_not_saveable(type_of<sample::Dice>()), std::nullopt);
  EXPECT_THAT(*detail::why_not_saveable(type_of<sample::Owner>()),
              HasSubstr("sample::Owner.links[].next is a pointer"));
  EXPECT_THAT(*detail::why_not_saveable(type_of<sample::Shared>()),
              HasSubstr("sample::Shared.thing ("));
  EXPECT_THAT(*detail::why_not_saveable(type_of<sample::NoDefault>()),
              HasSubstr("no default constructor"));
  EXPECT_TRUE(detail::why_not_saveable(type_of<std::string_view>()));
}

TEST(StoredTypes, UnknownComponentsAreWrittenBackUnharmed) {
  const std::vector units{sample::unit(2), sample::unit(5), sample::unit(7)};
  EXPECT_EQ(through_stored_type(units), units);
  const std::vector<sample::Padded> padded{{'a', 1, true}, {'b', 2, false}};
  EXPECT_EQ(through_stored_type(padded), padded);
  const std::vector<sample::HalfShown> half{{1, 2}, {3, 4}};
  EXPECT_EQ(through_stored_type(half), half);
  const std::vector dice{sample::Dice{std::minstd_rand(3), 1}};
  EXPECT_EQ(through_stored_type(dice)[0].generator, dice[0].generator);
  EXPECT_EQ(through_stored_type(std::vector<sample::Frozen>(2)).size(), 2U);
}

}  // namespace
}  // namespace vitrine::test
