// The values of an enum keep their names through saves and redefinitions.
#include "game/ecs/components.hpp"

#include <optional>

namespace before {

enum class Item {
  cursed = -100,
  lost = -2,
  none = 0,
  sword = 1,
  bow = 2,
  potions = 256,
  red_potion,
  blue_potion,
  not_found = 404,
  quests = 0x3000,
  first_quest,
  second_quest,
  keys = 100'000,
  gold_key,
  secret = 123'456'789,
};
enum Access : int { read = 1, write = 2, run = 256, own = 1 << 20, top = INT32_MIN };
enum class Kind { none, sword, bow };
enum class Counted { first = 1023, second, third };

}  // namespace before

namespace after {

enum class Item : std::int64_t {
  lost = -100,
  cursed = -3,
  none = 0,
  bow = 1,
  sword = 2,
  not_found = 410,
  potions = 512,
  green_potion,
  red_potion,
  blue_potion,
  quests = 0x3000,
  second_quest,
  first_quest,
  keys = 200'000,
  iron_key,
  gold_key,
  secret = 123'456'789,
};
enum class SwappedItem { bow = 1, sword = 2, potions = 256, red_potion, blue_potion };
enum Access : unsigned { top = 1, own = 2, write = 4, read = 1U << 31, run = 1 << 12 };
enum class Aliased { none, first_weapon, sword = first_weapon, bow, axe };
enum class Shifted { unknown, none, first_weapon, sword = first_weapon, bow };
enum class Crowded { none, shield, first_weapon, sword = first_weapon, bow };
enum class Described { none, shield, first_weapon, sword = first_weapon, bow };
enum class Fewer { none, bow };

inline void vitrine_describe(vitrine::Description<Described>& type) {
  type.enumerator("sword", Described::sword);
}

}  // namespace after

namespace vitrine::test {
namespace {

template <class T>
struct Holder {
  struct Inner {
    std::optional<T> maybe;
  };
  T plain{};
  std::vector<Inner> list;
};

enum class Release : bool { now, one };

// What `value` becomes, or else the reason.
template <class New, class Old>
Result<New> reloaded(Old value, Release release = Release::now) {
  World saved;
  const Entity entity = saved.spawn(Holder<Old>{value, {{}, {value}}});
  Snapshot save = *saved.save();
  auto schema = std::make_shared<Schema>(*save.schema);
  schema->components.at(0).name = type_of<Holder<New>>().name;
  for (SchemaType& type : schema->types) {
    std::erase_if(type.enumerators, [&](const SchemaEnumerator& one) {
      return release == Release::one && (one.value < -16 || one.value > 256);
    });
  }
  save.schema = schema;
  World world;
  if (const Status loaded = world.restore(save); !loaded) return loaded.error();
  const auto& holder = world.get<Holder<New>>(entity);
  EXPECT_EQ(holder.list.at(1).maybe, holder.plain);
  return holder.plain;
}

template <class New, class Old>
void expect_becomes(Old value, New expected, Release release = Release::now) {
  const Result<New> result = reloaded<New>(value, release);
  ASSERT_TRUE(result) << result.error().message;
  EXPECT_EQ(static_cast<std::int64_t>(*result), static_cast<std::int64_t>(expected));
}

template <class New, class Old>
std::string refusal(Old value, Release release = Release::now) {
  const Result<New> result = reloaded<New>(value, release);
  return result ? "loaded" : result.error().message;
}

TEST(SavedEnums, LargeAndNegativeValuesGoByName) {
  expect_becomes(before::Item::sword, after::Item::sword);
  expect_becomes(before::Item::cursed, after::Item::cursed);
  expect_becomes(before::Item::lost, after::Item::lost);
  expect_becomes(before::Item::red_potion, after::Item::red_potion);
  expect_becomes(before::Item::not_found, after::Item::not_found);
  expect_becomes(before::Item::first_quest, after::Item::first_quest);
  expect_becomes(before::Item::gold_key, after::Item::gold_key);
  EXPECT_EQ(type_of<before::Counted>().enumerators.size(), 3U);
}

TEST(SavedEnums, AValueWithoutANameKeepsItsNumberUnlessANameHasMovedThere) {
  expect_becomes(before::Item::secret, after::Item::secret);
  expect_becomes(before::Item{77}, after::Item{77});
  EXPECT_THAT(refusal<after::Item>(before::Item{410}), HasSubstr("410, which was stored without"));
}

TEST(SavedEnums, LargeValuesOfReleaseOneAreNotTakenForFlags) {
  expect_becomes(before::Item::red_potion, after::SwappedItem::red_potion, Release::one);
  EXPECT_THAT(refusal<after::Item>(before::Item::red_potion, Release::one),
              HasSubstr("257, which was stored without a name"));
}

TEST(SavedEnums, FlagsGoOneByOne) {
  expect_becomes(before::Access{before::read | before::run},
                 after::Access{after::read | after::run});
  expect_becomes(before::Access{before::top | before::own | before::write},
                 after::Access{after::top | after::own | after::write});
  expect_becomes(before::Access{}, after::Access{});
  EXPECT_THAT(refusal<after::Fewer>(before::Access{before::read | before::run}),
              HasSubstr("has the flag read, which is no longer in after::Fewer"));
}

TEST(SavedEnums, AnAliasMayComeOrGo) {
  expect_becomes(before::Kind::sword, after::Aliased::sword);
  expect_becomes(after::Aliased::sword, before::Kind::sword);
  expect_becomes(before::Kind::sword, after::Shifted::sword);
  expect_becomes(before::Kind::sword, after::Described::sword);
  expect_becomes(after::Crowded::sword, after::Described::sword);
}

TEST(SavedEnums, AMissingNameIsRefusedWhereNoOtherHasTakenItsPlace) {
  EXPECT_THAT(refusal<after::Fewer>(before::Kind::sword),
              HasSubstr("plain is sword, which is no longer in after::Fewer"));
  EXPECT_THAT(refusal<after::Crowded>(before::Kind::sword),
              HasSubstr("say so with enumerator(\"sword\", value)"));
  expect_becomes(before::Kind::bow, after::Crowded::bow);
}

// The values of a list of `old`, once it has been redefined as one of `fresh`.
std::vector<int> redefined(const std::vector<EnumeratorInfo>& old,
                           const std::vector<EnumeratorInfo>& fresh,
                           const std::vector<int>& values) {
  World world;
  const auto define = [&](const std::vector<EnumeratorInfo>& names) {
    const TypeInfo& kind = world.keep(*RuntimeType::enumeration("Kind", names));
    const TypeInfo& list = world.keep(*RuntimeType::array(kind, values.size()));
    return *world.redefine(*RuntimeType::structure("Slots", {{"kinds", &list}}));
  };
  const Entity entity = world.spawn();
  ComponentId id = define(old);
  world.add(entity, id);
  std::copy(values.begin(), values.end(), static_cast<int*>(world.try_get(entity, id)));
  id = define(fresh);
  const int* now = static_cast<int*>(world.try_get(entity, id));
  return {now, now + values.size()};
}

TEST(RedefinedEnums, GoByNameToo) {
  EXPECT_THAT(redefined({{"read", 1}, {"write", 2}, {"run", 256}, {"off", -5}},
                        {{"write", 1}, {"read", 4}, {"run", 8}, {"off", -6}}, {3, 257, -5, 96}),
              ElementsAre(5, 12, -6, 96));
  EXPECT_THAT(redefined({{"first", 1}, {"sword", 1}}, {{"sword", 7}}, {1}), ElementsAre(7));
  EXPECT_THAT(redefined({{"idle", 0}, {"walk", 1}}, {{"idle", 0}, {"run", 1}}, {1}),
              ElementsAre(0));
}

}  // namespace
}  // namespace vitrine::test
