#include <gmock/gmock.h>

#include <cstring>
#include <memory>
#include <variant>

#include "game/types/round_trip.hpp"
#include "game/value/types.hpp"

namespace vitrine::test::classes {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

template <class T>
std::vector<std::string> field_names() {
  return value::names_of(type_of<T>().fields);
}

struct Timer {
  float left = 0;
};

class Shield : public Timer {
 public:
  explicit Shield(int charge) : charge_(charge) {}
  [[nodiscard]] int charge() const { return charge_; }

  unsigned layer : 3 = 0;
  int tilt : 4 = 0;

 private:
  friend VITRINE_FIELDS(Shield, left, layer, tilt, charge_);

  int charge_;
};

void vitrine_describe(Description<Shield>& type) {
  type.hints<float, Timer>(&Shield::left, {.max = 5});
}

TEST(Classes, OneLineListsPrivateAndInheritedMembersAndBitFields) {
  EXPECT_THAT(field_names<Shield>(), ElementsAre("left", "layer", "tilt", "charge_"));
  Shield shield(40);
  EXPECT_EQ(edit(shield, "left", 2.0), "");
  EXPECT_THAT(edit(shield, "left", 6.0), HasSubstr("5"));
  EXPECT_EQ(edit(shield, "layer", std::int64_t{7}), "");
  EXPECT_THAT(edit(shield, "layer", std::int64_t{8}), HasSubstr("0 to 7"));
  EXPECT_THAT(edit(shield, "tilt", std::int64_t{-9}), HasSubstr("-8 to 7"));
  EXPECT_EQ(edit(shield, "tilt", std::int64_t{-8}), "");
  const Shield back = saved_and_loaded(shield);
  EXPECT_EQ(std::tuple(back.left, +back.layer, +back.tilt, back.charge()),
            std::tuple(2.0F, 7, -8, 40));
}

struct Ranked {
  unsigned rank : 5 = 0;
};
struct Officer : virtual Ranked {
  virtual ~Officer() = default;
  std::string name;
  int mood : 2 = 0;
};
VITRINE_FIELDS(Officer, rank, name, mood);

TEST(Classes, ABitFieldHasItsRangeWhereverItLies) {
  const std::span<const FieldInfo> fields = type_of<Officer>().fields;
  EXPECT_EQ(std::tuple(fields[0].hints.max, fields[2].hints.min, fields[2].hints.max),
            std::tuple(31, -2, 1));
}

struct Wide {
  unsigned layer = 0;
};
struct Narrow {
  unsigned layer : 2 = 0;
};
VITRINE_FIELDS(Narrow, layer);

TEST(Classes, ASavedValueThatABitFieldCannotHoldIsRefused) {
  EXPECT_EQ(+migrated<Narrow>(Wide{3})->layer, 3);
  EXPECT_THAT(migrated<Narrow>(Wide{4}).error().message, HasSubstr("does not take that value"));
}

class Heater {
 public:
  explicit Heater(std::string name) : name_(std::move(name)) {}
  [[nodiscard]] double celsius() const { return kelvin_ - 273; }
  void set_celsius(double celsius) { kelvin_ = celsius + 273; }

  friend void vitrine_describe(Description<Heater>& type) {
    type.blank([] { return Heater(""); })
        .field("name", &Heater::name_)
        .property("celsius", &Heater::celsius, &Heater::set_celsius)
        .property("boils", [](const Heater& heater) { return heater.kelvin_ >= 373; });
  }

 private:
  std::string name_;
  double kelvin_ = 273;
};

TEST(Classes, PropertiesGoThroughTheirFunctions) {
  Heater heater("kettle");
  EXPECT_EQ(edit(heater, "celsius", 100.0), "");
  EXPECT_EQ(edit(heater, "boils", false), "it is read-only");
  EXPECT_EQ(saved_and_loaded(heater).celsius(), 100);
}

struct Behaviour {
  virtual ~Behaviour() = default;
  [[nodiscard]] virtual std::optional<Entity> target() const = 0;
};
struct Follow : Behaviour {
  explicit Follow(Entity entity) : leader(entity) {}
  [[nodiscard]] std::optional<Entity> target() const override { return leader; }
  Entity leader;
};
struct Mind {
  std::unique_ptr<Behaviour> behaviour;
};

void vitrine_describe(Description<std::unique_ptr<Behaviour>>& type) {
  type.hooks(
      [](const std::unique_ptr<Behaviour>& held) { return held ? held->target() : std::nullopt; },
      [](std::unique_ptr<Behaviour>& held, std::optional<Entity> target) {
        held = target ? std::make_unique<Follow>(*target) : nullptr;
      });
}

TEST(Classes, HooksSaveAPolymorphicValueAndItsEntitiesFollow) {
  World world;
  const Entity leader = world.spawn();
  const Entity follower = world.spawn(Mind{std::make_unique<Follow>(leader)});
  World joined;
  joined.spawn();
  const std::vector<MergedEntity> merged = *joined.merge(*world.save());
  const std::size_t at = merged[0].saved == follower ? 0 : 1;
  EXPECT_EQ(joined.get<Mind>(merged[at].live).behaviour->target(), merged[1 - at].live);
  EXPECT_EQ(saved_and_loaded(Mind{}).behaviour, nullptr);
}

// No compiler can tell which member of a union has the value.
template <int>
union Word {
  std::uint32_t whole;
  std::int32_t with_sign;
};
void vitrine_describe(Description<Word<1>>& type) { type.save_bytes(); }

TEST(Classes, BytesAreSavedOnlyOnTheUsersWordButAlwaysRolledBack) {
  World world;
  const Entity entity = world.spawn(Word<0>{5});
  EXPECT_THAT(world.save().error().message, HasSubstr("VITRINE_FIELDS(Word, "));
  const Snapshot before = world.snapshot();
  world.get<Word<0>>(entity).whole = 6;
  ASSERT_TRUE(world.restore(before));
  EXPECT_EQ(world.get<Word<0>>(entity).whole, 5U);
  EXPECT_EQ(saved_and_loaded(Word<1>{7}).whole, 7U);
}

class Coins {
 public:
  explicit Coins(int count = 0) : count_(count) {}
  [[nodiscard]] std::string to_string() const { return std::to_string(count_) + " coins"; }
  friend void vitrine_describe(Description<Coins>& type) { type.save_bytes(); }

 private:
  int count_;
};

TEST(Classes, ASaveOfBytesHasTheirText) {
  World world;
  world.spawn(Coins(12));
  const Snapshot save = reread(*world.save());
  const Table& table = save.tables.at(0);
  const Column& column = table.blocks.at(0).columns.at(0);
  const value::Stored coins(*save.schema, save.schema->components[table.components.at(0)].type,
                            column.records.data(), column.heap);
  EXPECT_EQ(coins.text(), "12 coins");
  EXPECT_EQ(saved_and_loaded(Coins(7)).to_string(), "7 coins");
}

class Cached {
 public:
  Cached() = default;
  Cached(std::int64_t number, const int* place) : id(number), cache(place) {}
  std::int64_t id = 0;
  const int* cache = nullptr;
};
VITRINE_FIELDS(Cached, id);

TEST(Classes, AMemberThatIsNotListedIsNotSaved) {
  const int local = 0;
  const Cached back = saved_and_loaded(Cached(3, &local));
  EXPECT_EQ(back.id, 3);
  EXPECT_EQ(back.cache, nullptr);
}

// As release 1.0 stored what it could not see into.
template <class T>
T loaded_from_bytes(T value) {
  Schema schema{{{.name = std::string(type_of<T>().name),
                  .size = sizeof(T),
                  .memory_size = sizeof(T),
                  .raw = true}},
                {{.name = std::string(type_of<T>().name)}}};
  const Entity entity(0, 0);
  const Block block{1, {&entity, 1}, {}, {{std::as_bytes(std::span(&value, 1)), {}}}, {}};
  const Snapshot old{.schema = std::make_shared<const Schema>(std::move(schema)),
                     .tables = {{{0}, {block}}}};
  World world;
  world.destroy(world.spawn(T(value)));
  const Result<std::vector<MergedEntity>> merged = world.merge(reread(old));
  EXPECT_TRUE(merged) << merged.error().message;
  return world.get<T>(merged->at(0).live);
}

TEST(Classes, RawBytesLoadIntoATypeWhoseFieldsAreNowSeen) {
  Shield shield(9);
  shield.layer = 5;
  EXPECT_EQ(loaded_from_bytes(shield).charge(), 9);
  EXPECT_EQ(+loaded_from_bytes(shield).layer, 5);
  EXPECT_EQ(loaded_from_bytes(Word<0>{4}).whole, 4U);
  EXPECT_EQ(std::get<1>(loaded_from_bytes(std::variant<int, float>(2.0F))), 2);
}

template <class Value>
class Strong {
 public:
  Strong() = default;
  explicit Strong(Value value) : value_(std::move(value)) {}
  [[nodiscard]] const Value& get() const { return value_; }

 private:
  Value value_{};
};

class Fixed {
 public:
  explicit Fixed(float value) : raw_(static_cast<int>(value * 256)) {}
  [[nodiscard]] float value() const { return static_cast<float>(raw_) / 256; }

 private:
  int raw_;
};

class View {
 public:
  explicit View(const std::int64_t& number) : number_(&number) {}
  [[nodiscard]] std::int64_t value() const { return *number_; }

 private:
  const std::int64_t* number_;
};

TEST(StrongTypes, ShowWhatTheyWrap) {
  struct Unit {
    Strong<std::uint16_t> id;
    Strong<std::string> name;
    Strong<Entity> owner;
  } unit;
  EXPECT_EQ(type_of<Strong<Entity>>().kind, Kind::entity);
  EXPECT_EQ(edit(unit, "id", std::int64_t{7}), "");
  EXPECT_EQ(edit(unit, "name", std::string("Ada")), "");
  const Unit back = saved_and_loaded(unit);
  EXPECT_EQ(back.id.get(), 7);
  EXPECT_EQ(back.name.get(), "Ada");
  EXPECT_NE(type_of<Fixed>().kind, Kind::float32);
  EXPECT_NE(type_of<View>().kind, Kind::int64);
}

constexpr std::string_view label = "crate";
template <const std::string_view& Label, class T, int Count = 2>
struct LabelFirst {
  T value;
};
template <class T, const std::string_view& Label>
struct LabelLast {
  T value;
};

TEST(Classes, ATemplateMayTakeAReference) {
  EXPECT_THAT((field_names<LabelFirst<label, int>>()), ElementsAre("value"));
  EXPECT_THAT((field_names<LabelLast<int, label>>()), ElementsAre("value"));
}

struct Point {
  Point(float first = 0, float second = 0) : x(first), y(second) {}
  float x, y;
};
struct Tint {
  explicit Tint(std::uint8_t grey = 0) : b(grey), g(grey), r(grey) {}
  std::uint8_t b, g, r, a = 255;
};
struct Particle {
  explicit Particle(float mass = 1) : weight(mass) {}
  float x = 0, y = 0, weight;
};

TEST(LookAlikes, AreSeenOnlyIfTheirNumbersAreAllThatTheyHave) {
  EXPECT_THAT(field_names<Point>(), ElementsAre("x", "y"));
  EXPECT_THAT(field_names<Tint>(), ElementsAre("r", "g", "b", "a"));
  EXPECT_THAT(field_names<Particle>(), ::testing::Not(ElementsAre("x", "y")));
  Tint tint(1);
  tint.r = 9;
  const Tint back = saved_and_loaded(tint);
  EXPECT_EQ(std::memcmp(&back, &tint, sizeof tint), 0);
}

}  // namespace
}  // namespace vitrine::test::classes
