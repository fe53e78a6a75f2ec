#include <gmock/gmock.h>

#include <array>
#include <random>
#include <variant>

#include "game/types/round_trip.hpp"
#include "support/files.hpp"

namespace vitrine::test::variants {

using ::testing::HasSubstr;

struct Rest {
  bool operator==(const Rest&) const = default;
};
struct Padded {
  char letter = 0;
  double weight = 0;
  bool operator==(const Padded&) const = default;
};

template <class... Value>
struct Choice {
  std::variant<Value...> value;
  bool operator==(const Choice&) const = default;
};

struct Orders {
  std::variant<Rest, int, std::string> now;
  std::int16_t rank = 0;
  std::string note;
  std::variant<Padded, float> next;
  bool operator==(const Orders&) const = default;
};

void choose(Rest&, std::mt19937&) {}
void choose(bool& value, std::mt19937& random) { value = random() % 2 != 0; }
void choose(std::string& value, std::mt19937& random) { value.assign(random() % 40, 's'); }
void choose(Padded& value, std::mt19937& random) {
  value.letter = 'p';
  value.weight = static_cast<double>(random());
}
template <class Number>
  requires std::is_arithmetic_v<Number>
void choose(Number& value, std::mt19937& random) {
  value = static_cast<Number>(random() % 100);
}
template <std::size_t Count>
void choose(std::array<int, Count>& value, std::mt19937& random) {
  for (int& item : value) choose(item, random);
}
template <class... Value>
void choose(std::variant<Value...>& variant, std::mt19937& random) {
  const std::size_t wanted = random() % sizeof...(Value);
  std::size_t index = 0;
  ((index++ == wanted ? choose(variant.template emplace<Value>(), random) : void()), ...);
}
template <class... Value>
void choose(Choice<Value...>& choice, std::mt19937& random) {
  choose(choice.value, random);
}
void choose(Orders& orders, std::mt19937& random) {
  choose(orders.now, random);
  choose(orders.rank, random);
  choose(orders.note, random);
  choose(orders.next, random);
}

template <class T>
void fill(World& world, std::uint32_t count, unsigned seed) {
  std::mt19937 random(seed);
  for (std::uint32_t index = 0; index < count; ++index) {
    const Entity entity = world.alive(Entity(index, 0)) ? Entity(index, 0) : world.spawn(T{});
    choose(world.get<T>(entity), random);
  }
}

template <class T>
void expect_same_values(World& first, World& second, std::uint32_t count) {
  for (std::uint32_t index = 0; index < count; ++index)
    ASSERT_TRUE(first.get<T>(Entity(index, 0)) == second.get<T>(Entity(index, 0))) << index;
}

template <class T>
void expect_columns_come_back() {
  SCOPED_TRACE(type_of<T>().name);
  for (const std::uint32_t count : {1U, 9U, 600U}) {
    World fresh;
    World used;
    fill<T>(used, count, 1);
    fill<T>(used, count, 2);
    fill<T>(fresh, count, 2);
    EXPECT_TRUE(encode_snapshot(*fresh.save()) == encode_snapshot(*used.save()));
    World loaded;
    ASSERT_EQ(load_into(loaded, used), "");
    expect_same_values<T>(loaded, fresh, count);
  }
}

TEST(Variants, ColumnsOfEverySizeComeBackWhateverTheyHeldBefore) {
  expect_columns_come_back<Choice<char, bool>>();
  expect_columns_come_back<Choice<Rest, char, bool, std::int8_t, std::uint8_t>>();
  expect_columns_come_back<Choice<Rest, float, Padded>>();
  expect_columns_come_back<Choice<std::array<int, 9>, int>>();
  expect_columns_come_back<Choice<std::array<int, 90>, int>>();
  expect_columns_come_back<Choice<Rest, std::string, std::variant<int, bool>>>();
  expect_columns_come_back<Orders>();
}

TEST(Variants, AProgramThatLacksTheTypeKeepsThem) {
  World first;
  fill<Orders>(first, 50, 3);
  Snapshot save = *first.save();
  const auto rename = [&](std::string_view from, std::string_view to) {
    Schema schema = *save.schema;
    for (SchemaComponent& component : schema.components) {
      if (component.name == from) component.name = to;
    }
    save.schema = std::make_shared<const Schema>(std::move(schema));
  };
  rename(type_of<Orders>().name, "Unknown");
  World stranger;
  ASSERT_TRUE(stranger.restore(reread(save)));
  const ComponentId unknown = stranger.find_component("Unknown");
  for (std::uint32_t index = 0; index < 10; ++index) {
    const auto field = value::FieldPath::find(*stranger.info(unknown).type, "now.int[0]");
    ASSERT_TRUE(field->write(stranger.try_get(Entity(index, 0), unknown), {.numbers = {42}}, 0));
    first.get<Orders>(Entity(index, 0)).now = 42;
  }
  stranger.add(stranger.spawn(), unknown);
  save = *stranger.save();
  rename("Unknown", type_of<Orders>().name);
  World again;
  ASSERT_TRUE(again.restore(reread(save)));
  expect_same_values<Orders>(again, first, 50);
}

TEST(Variants, TheFrozenSaveOfVersion2Loads) {
  World expected;
  fill<Orders>(expected, 20, 4);
  World world;
  const Status loaded =
      world.load(source_file("tests/game/types/samples/version-2-variants.vsnap"));
  ASSERT_TRUE(loaded) << loaded.error().message;
  expect_same_values<Orders>(world, expected, 20);
}

std::string fault_of_record(std::array<std::uint8_t, 12> record) {
  World world;
  world.spawn(Choice<bool, std::string>{});
  Snapshot save = *world.save();
  Column& column = save.tables.at(0).blocks.at(0).columns.at(0);
  EXPECT_EQ(column.records.size(), record.size());
  column.records = std::as_bytes(std::span(record));
  const Status valid = validate_snapshot(save);
  return valid ? "" : valid.error().message;
}

TEST(Variants, OnlyTheValueThatIsHeldMustBeValid) {
  EXPECT_EQ(fault_of_record({1, 9, 9, 9, 9, 9, 9, 9, 1, 0}), "");
  EXPECT_THAT(fault_of_record({2, 0, 0, 0, 0, 0, 0, 0, 1, 0}), HasSubstr("neither 0 nor 1"));
  EXPECT_THAT(fault_of_record({0, 0, 0, 0, 9, 0, 0, 0, 0, 1}), HasSubstr("outside the heap"));
  EXPECT_THAT(fault_of_record({0, 0, 0, 0, 0, 0, 0, 0, 1, 1}), HasSubstr("several values"));
  EXPECT_THAT(fault_of_record({0, 0, 0, 0, 0, 0, 0, 0, 0, 2}), HasSubstr("several values"));
}

TEST(Variants, AFlagMayNotLieWithinAValue) {
  const auto alternative = [](TypeIndex element, std::uint32_t size) {
    return SchemaType{
        .kind = Kind::optional, .size = size, .element = element, .form = Form::alternative};
  };
  const auto fault_with = [&](std::uint32_t second_size) {
    const Status valid = validate_snapshot(
        {.schema = std::make_shared<Schema>(Schema{{{.kind = Kind::string, .size = 8},
                                                    {.kind = Kind::int8, .size = 1},
                                                    alternative(0, 9),
                                                    alternative(1, second_size),
                                                    {.kind = Kind::structure,
                                                     .size = 12,
                                                     .fields = {{"a", 0, 2}, {"b", 0, 3}},
                                                     .form = Form::variant}},
                                                   {}})});
    return valid ? "" : valid.error().message;
  };
  EXPECT_EQ(fault_with(10), "");
  EXPECT_THAT(fault_with(9), HasSubstr("overlap"));
  EXPECT_THAT(fault_with(5), HasSubstr("overlap"));
  EXPECT_THAT(fault_with(1), HasSubstr("wrong size"));
}

namespace buy {
struct Order {
  int count = 0;
};
}  // namespace buy
namespace sell {
struct Order {
  int count = 0;
};
}  // namespace sell

TEST(Variants, AlternativesOfOneShortNameAreToldApart) {
  using Old = Choice<buy::Order, sell::Order>;
  EXPECT_EQ((migrated<Choice<sell::Order, buy::Order>>(Old{buy::Order{5}})->value.index()), 1U);
  EXPECT_EQ(std::get<0>(migrated<Choice<sell::Order>>(Old{sell::Order{5}})->value).count, 5);
  EXPECT_THAT(migrated<Choice<sell::Order>>(Old{buy::Order{5}}).error().message,
              HasSubstr("no longer one of its alternatives"));

  using Lists = Choice<std::vector<float>, std::vector<int>>;
  const Choice<std::vector<int>> list{std::vector{7}};
  EXPECT_EQ(*migrated<Lists>(list), Lists{std::vector{7}});
  EXPECT_EQ(std::get<0>(migrated<Choice<std::vector<long>>>(list)->value), std::vector{7L});
  const auto names = type_of<decltype(Lists::value)>().fields;
  EXPECT_EQ(names[0].name, "vector_float");
  EXPECT_EQ(names[1].name, "vector_int");

  const Choice<int, int> second{std::variant<int, int>{std::in_place_index<1>, 3}};
  EXPECT_EQ((migrated<Choice<Rest, int, int>>(second)->value.index()), 2U);
}

}  // namespace vitrine::test::variants
