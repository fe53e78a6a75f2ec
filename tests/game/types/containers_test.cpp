#include <gmock/gmock.h>
#include <vitrine/detail/engine_access.hpp>

#include <atomic>
#include <bitset>
#include <chrono>
#include <complex>
#include <deque>
#include <filesystem>
#include <forward_list>
#include <functional>
#include <map>
#include <queue>
#include <random>
#include <set>
#include <stack>
#include <unordered_map>
#include <unordered_set>
#include <variant>

#include "game/types/round_trip.hpp"

namespace library {
template <class T>
class Vector : public std::vector<T> {
 public:
  Vector() = default;
  [[nodiscard]] bool empty() const { return this->begin() == this->end(); }
};
}  // namespace library

namespace vitrine::test::containers {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

template <class T>
struct Box {
  T value{};
};

struct Idle {};
struct Walk {
  float x = 0;
};
struct Fight {
  Entity enemy;
};

TEST(Containers, TheRarerOnesComeBack) {
  struct All {
    std::forward_list<int> singly;
    std::queue<std::string> queue;
    std::stack<int> stack;
    std::priority_queue<int> heap;
    std::complex<float> complex;
    std::pmr::string pooled;
    std::u8string utf8;
    std::wstring wide;
    std::u16string broken;
    std::u32string any_unit;
    std::mt19937 engine;
    std::uniform_int_distribution<int> dice;
  };
  All all{.singly = {1, 2},
          .complex = {1, 2},
          .pooled = "pool",
          .utf8 = u8"é",
          .wide = L"é\U0001F600",
          .broken = {0xD800, u'a', 0xDC00},
          .any_unit = {0x7F, 0x80, 0x7FF, 0x800, 0x110000, 0xFFFFFFFF},
          .dice = std::uniform_int_distribution<int>(1, 6)};
  all.queue.emplace("first");
  all.queue.emplace("second");
  all.stack.push(4);
  for (const int number : {3, 9, 5}) all.heap.push(number);
  all.engine.discard(700);
  const All back = saved_and_loaded(all);
  const auto parts = [](const All& one) {
    return std::tie(one.singly, one.queue, one.stack, one.complex, one.pooled, one.utf8, one.wide,
                    one.broken, one.any_unit, one.engine, one.dice);
  };
  EXPECT_TRUE(parts(back) == parts(all));
  EXPECT_EQ(back.heap.size(), 3U);
  EXPECT_EQ(back.heap.top(), 9);
  EXPECT_EQ(edit(all, "engine." + std::string(type_of<std::mt19937>().fields[0].name) + "[0]",
                 std::int64_t{0}),
            "it is read-only");
  EXPECT_EQ(edit(all, "wide", std::string("ü")), "");
  EXPECT_EQ(all.wide, L"ü");
  EXPECT_EQ(edit(all, "wide", std::string("\xC3")), "it does not take that value");
}

TEST(Containers, AnAtomicIsItsValue) {
  EXPECT_EQ(type_of<std::atomic<int>>().proxy, &type_of<int>());
  Box<std::atomic<int>> counter;
  EXPECT_EQ(edit(counter, "value", std::int64_t{4}), "");
  EXPECT_EQ(counter.value, 4);
}

TEST(Containers, UnorderedOnesHashAlikeWhateverTheirOrder) {
  Box<std::unordered_multimap<std::string, int>> up;
  Box<std::unordered_multimap<std::string, int>> down;
  down.value.reserve(1000);
  for (int at = 0; at < 100; ++at) {
    up.value.emplace(std::to_string(at / 2), at);
    down.value.emplace(std::to_string((99 - at) / 2), 99 - at);
  }
  EXPECT_EQ(hash_with(up), hash_with(down));
  down.value.begin()->second += 1000;
  EXPECT_NE(hash_with(up), hash_with(down));
}

TEST(Containers, ARollbackKeepsTheOrderOfAHashTable) {
  using Table = Box<std::unordered_set<int>>;
  World world;
  std::unordered_set<int>& numbers = world.get<Table>(world.spawn(Table{})).value;
  for (int at = 0; at < 200; ++at) numbers.insert(at * 7919 % 1000);
  const std::vector<int> order(numbers.begin(), numbers.end());
  const Snapshot before = world.snapshot();
  numbers.clear();
  ASSERT_TRUE(world.restore(before));
  world.query<const Table>().each([&](const Table& table) {
    EXPECT_EQ(std::vector<int>(table.value.begin(), table.value.end()), order);
  });
}

TEST(Containers, EqualVariantsHashAlikeWhateverTheyHeldBefore) {
  Box<std::variant<char, std::int64_t>> used{std::int64_t{-1}};
  used.value = 'a';
  EXPECT_EQ(hash_with(used), hash_with(decltype(used){'a'}));
  EXPECT_NE(hash_with(used), hash_with(decltype(used){std::int64_t{'a'}}));
}

struct Marker {};
struct Links {
  std::map<Entity, Entity> map;
  std::unordered_set<Entity> set;
  std::deque<Entity> deque;
  std::tuple<int, Entity> tuple;
  std::variant<Idle, Fight> variant;
  Ref<Walk> ref;
};

Links links_to(World& world, Entity entity, Entity other) {
  return {{{entity, other}, {other, entity}},
          {entity},
          {entity},
          {1, entity},
          Fight{entity},
          world.ref<Walk>(entity)};
}

void expect_links(World& world, const Links& links, Entity entity, Entity other) {
  EXPECT_EQ(links.map, (std::map<Entity, Entity>{{entity, other}, {other, entity}}));
  EXPECT_TRUE(links.set.contains(entity));
  EXPECT_THAT(links.deque, ElementsAre(entity));
  EXPECT_EQ(std::get<1>(links.tuple), entity);
  EXPECT_EQ(std::get<Fight>(links.variant).enemy, entity);
  EXPECT_EQ(&*links.ref, &world.get<Walk>(entity));
}

TEST(Containers, EntitiesWithinThemFollowAnInstanceAMergeAndALoad) {
  World world;
  const Entity prefab = world.spawn(Prefab{});
  const Entity part = world.spawn(Prefab{}, Walk{});
  world.set_parent(part, prefab);
  world.set(prefab, links_to(world, part, prefab));
  const Entity instance = world.instantiate(prefab);
  const Entity child = world.children(instance).to_vector().at(0);
  expect_links(world, world.get<Links>(instance), child, instance);
  expect_links(world, world.get<Links>(prefab), part, prefab);

  World loaded;
  ASSERT_EQ(load_into(loaded, world), "");
  expect_links(loaded, loaded.get<Links>(instance), child, instance);

  World joined;
  for (int count = 0; count < 3; ++count) joined.spawn(Marker{});
  std::map<Entity, Entity> now;
  const Result<std::vector<MergedEntity>> merged = joined.merge(*world.save());
  for (const auto& [saved, live] : *merged) now[saved] = live;
  expect_links(joined, joined.get<Links>(now[instance]), now[child], now[instance]);
}

TEST(Containers, ACopyOfWhatMayHideAnEntityIsNamedOnce) {
  World world;
  std::vector<std::string> warnings;
  detail::set_warning_handler(world, [&](std::string_view text) { warnings.emplace_back(text); });
  const Entity original = world.spawn(Box<std::function<void()>>{}, Links{});
  world.clone(original);
  world.clone(original);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("std::function<void()> cannot be seen into")));
}

TEST(Containers, EditsKeepAMapInOrderAndLoseNothing) {
  Box<std::map<int, std::string>> box{{{1, "one"}, {2, "two"}}};
  EXPECT_EQ(edit(box, "value[0].value", std::string("ONE")), "");
  EXPECT_EQ(edit(box, "value[0].key", std::int64_t{3}), "");
  EXPECT_THAT(box.value, ElementsAre(Pair(2, "two"), Pair(3, "ONE")));
  EXPECT_EQ(edit(box, "value[0].key", std::int64_t{3}), "the map already has that key");
  EXPECT_EQ(edit(box, "value.size", std::int64_t{3}), "");
  EXPECT_EQ(edit(box, "value.size", std::int64_t{4}), "the map already has that key");
  EXPECT_THAT(box.value, ElementsAre(Pair(0, ""), Pair(2, "two"), Pair(3, "ONE")));
  EXPECT_EQ(edit(box, "value.size", std::int64_t{2}), "");
  EXPECT_THAT(box.value, ElementsAre(Pair(0, ""), Pair(2, "two")));

  Box<std::unordered_set<std::string>> names{{"a", "b"}};
  EXPECT_EQ(edit(names, "value[0]", std::string("c")), "");
  EXPECT_EQ(names.value, (std::unordered_set<std::string>{"b", "c"}));
}

TEST(Containers, EditsReachVariantsBitsAndPaths) {
  struct Mixed {
    std::variant<Idle, Walk, int> task;
    std::bitset<70> bits;
    std::vector<bool> flags{false};
    std::filesystem::path file;
    std::tuple<int, float> pair;
  } mixed;
  EXPECT_EQ(edit(mixed, "task.Walk", std::int64_t{1}), "");
  EXPECT_EQ(edit(mixed, "task.Walk.x", 2.5), "");
  EXPECT_EQ(edit(mixed, "task.Walk", std::int64_t{1}), "");
  EXPECT_THAT(edit(mixed, "task.Walk", std::int64_t{0}), HasSubstr("always has a value"));
  EXPECT_EQ(std::get<Walk>(mixed.task).x, 2.5F);
  EXPECT_EQ(edit(mixed, "bits[69]", true), "");
  EXPECT_TRUE(mixed.bits[69] && mixed.bits.count() == 1);
  EXPECT_EQ(edit(mixed, "flags.size", std::int64_t{2}), "");
  EXPECT_EQ(edit(mixed, "flags[1]", true), "");
  EXPECT_THAT(mixed.flags, ElementsAre(false, true));
  EXPECT_EQ(edit(mixed, "file", std::string("a/b")), "");
  EXPECT_EQ(mixed.file, "a/b");
  EXPECT_EQ(edit(mixed, "pair._1", 1.5), "");
  EXPECT_EQ(std::get<1>(mixed.pair), 1.5F);
}

TEST(Containers, OneSortLoadsIntoAnotherUnlessSomethingWouldBeLost) {
  using Pairs = Box<std::vector<std::pair<int, int>>>;
  using Map = Box<std::map<std::int64_t, double>>;
  EXPECT_THAT(migrated<Map>(Pairs{{{2, 3}, {1, 4}}})->value, ElementsAre(Pair(1, 4), Pair(2, 3)));
  EXPECT_THAT(migrated<Map>(Pairs{{{2, 3}, {2, 4}}}).error().message,
              HasSubstr("already has that key"));
  EXPECT_THAT(migrated<Box<std::deque<int>>>(Box<std::set<short>>{{5, 4}})->value,
              ElementsAre(4, 5));

  using Before = Box<std::variant<Idle, Walk, Fight>>;
  using After = Box<std::variant<int, Walk, Idle>>;
  EXPECT_EQ(std::get<Walk>(migrated<After>(Before{Walk{3}})->value).x, 3);
  EXPECT_EQ(migrated<After>(Before{Idle{}})->value.index(), 2U);
  EXPECT_THAT(migrated<After>(Before{Fight{}}).error().message, HasSubstr("holds a Fight"));
  EXPECT_FALSE(migrated<Box<std::mt19937_64>>(Box<std::mt19937>{}));
}

// As another library might write it.
template <class T>
class FewOf {
 public:
  using value_type = T;
  using size_type = unsigned;
  using const_iterator = const T*;

  [[nodiscard]] const T* begin() const { return items_.data(); }
  [[nodiscard]] const T* end() const { return begin() + size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] size_type max_size() const { return 2; }
  void clear() { *this = {}; }
  void resize(size_type size) { size_ = size; }

 private:
  std::array<T, 2> items_{};
  size_type size_ = 0;
};

class Grid {
 public:
  using value_type = int;
  using size_type = std::size_t;
  using const_iterator = std::vector<int>::const_iterator;

  [[nodiscard]] const_iterator begin() const { return cells_.begin(); }
  [[nodiscard]] const_iterator end() const { return cells_.end(); }
  [[nodiscard]] bool empty() const { return cells_.empty(); }
  void clear() { cells_.clear(); }
  void resize(size_type size) { cells_.resize(size); }

  int width = 0;

 private:
  std::vector<int> cells_;
};

TEST(Containers, AClassWithMoreThanItsElementsIsNoList) {
  EXPECT_NE(type_of<Grid>().kind, Kind::vector);
  class Route : public library::Vector<int> {
   public:
    Route() : next(1) {}
    int next;
  };
  EXPECT_NE(type_of<Route>().kind, Kind::vector);
}

TEST(Containers, AnotherLibrarysCanBeCopiedIfItsElementsCan) {
  EXPECT_NE(type_of<library::Vector<std::string>>().operations.copy, nullptr);
  EXPECT_EQ(type_of<library::Vector<std::unique_ptr<int>>>().operations.copy, nullptr);
}

TEST(Containers, APriorityQueueStaysInOrder) {
  using Turns = Box<std::priority_queue<Entity>>;
  World world;
  const Entity child = world.prefab();
  const Entity prefab = world.prefab();
  const Entity outsider = world.spawn();
  world.set_parent(child, prefab);
  Turns turns;
  turns.value.push(child);
  turns.value.push(outsider);
  world.set(prefab, turns);
  EXPECT_GT(world.get<Turns>(world.instantiate(prefab)).value.top(), outsider);

  EXPECT_EQ(edit(turns, "value[1]", Entity(99, 0)), "");
  EXPECT_EQ(turns.value.top(), Entity(99, 0));
}

TEST(Containers, AKeyLeadsToEveryValueThatHasIt) {
  Box<std::multimap<int, int>> twice{{{1, 10}, {1, 20}, {2, 30}}};
  value::LivePath path(type_of<decltype(twice)>());
  ASSERT_TRUE(path.follow("value[=1].value"));
  std::vector<double> seen;
  path.any(&twice, {},
           [&](value::Live one) { return seen.push_back(one.number().to_double()), false; });
  EXPECT_THAT(seen, ElementsAre(20, 10));
  EXPECT_THAT(edit(twice, "value[=1].value", std::int64_t{5}), HasSubstr("several elements"));
  EXPECT_EQ(edit(twice, "value[=2].value", std::int64_t{5}), "");
}

TEST(Containers, AProgramThatLacksTheTypeCannotChangeItsKeys) {
  World first;
  first.spawn(Box<std::map<int, int>>{{{1, 10}, {2, 20}}});
  Snapshot save = *first.save();
  Schema schema = *save.schema;
  schema.components[save.tables.at(0).components.at(0)].name = "Unknown";
  save.schema = std::make_shared<const Schema>(std::move(schema));
  World second;
  ASSERT_TRUE(second.restore(reread(save)));
  const TypeInfo& type = *second.info(second.find_component("Unknown")).type;
  for (const char* path : {"value", "value[0].key"}) {
    EXPECT_FALSE(value::FieldPath::find(type, path)) << path;
    EXPECT_TRUE(value::FieldPath::find(type, path, value::FieldPath::Use::read)) << path;
  }
  EXPECT_TRUE(value::FieldPath::find(type, "value[0].value"));
}

TEST(Containers, NoEditMakesAKeyNan) {
  Box<std::map<float, int>> prices{{{1.0F, 10}, {2.0F, 20}}};
  EXPECT_THAT(edit(prices, "value[0].key", std::nan("")), HasSubstr("cannot be NaN"));
  EXPECT_THAT(prices.value, ElementsAre(Pair(1.0F, 10), Pair(2.0F, 20)));
}

TEST(Containers, AMergeSaysHowManyElementsLostTheirKeys) {
  World first;
  first.spawn(Box<std::set<Entity>>{{Entity(7, 0), Entity(8, 0), Entity(9, 0)}});
  World second;
  Warnings warnings(second);
  ASSERT_TRUE(second.merge(*first.save()));
  EXPECT_THAT(warnings.all, ElementsAre(HasSubstr("dropped 2 of the elements")));
}

TEST(Containers, AnotherLibrarysIsKnownByWhatItCanDo) {
  using Many = Box<std::vector<int>>;
  Box<FewOf<int>> few = *migrated<Box<FewOf<int>>>(Many{{7, 8}});
  EXPECT_THAT(saved_and_loaded(few).value, ElementsAre(7, 8));
  EXPECT_EQ(edit(few, "value.size", std::int64_t{3}), "3 is not a length from 0 to 2");
  EXPECT_THAT(migrated<Box<FewOf<int>>>(Many{{1, 2, 3}}).error().message, HasSubstr("too many"));
}

struct Route : std::vector<int> {
  explicit Route(int first = 0) : next(first) {}
  int next;
};
struct Names : std::set<std::string> {};

TEST(Containers, WhatHasMoreThanItsElementsIsNotTakenForThem) {
  EXPECT_NE(type_of<Route>().kind, Kind::vector);
  EXPECT_EQ(type_of<Names>().form, Form::set);
  using OrderedByPointer = std::set<int, bool (*)(int, int)>;
  EXPECT_EQ(type_of<OrderedByPointer>().kind, Kind::opaque);
}

TEST(Containers, AChangeFilterSeesAWriteThroughAKeptReference) {
  World world;
  const Entity entity = world.spawn(Box<std::map<int, int>>{{{1, 1}}});
  auto changed = world.query<const Box<std::map<int, int>>>().changed<Box<std::map<int, int>>>();
  const auto count = [&] {
    int seen = 0;
    changed.each([&](const Box<std::map<int, int>>&) { ++seen; });
    return seen;
  };
  auto& kept = world.get<Box<std::map<int, int>>>(entity);
  EXPECT_EQ(count(), 1);
  EXPECT_EQ(count(), 0);
  kept.value[1] = 2;
  EXPECT_EQ(count(), 1);
}

#if __cpp_exceptions
struct Fragile {
  Fragile() = default;
  explicit Fragile(int) { throw std::runtime_error("no"); }
  std::string text;

  friend VITRINE_FIELDS(Fragile, text);
};

TEST(Containers, AVariantWithoutAValueIsNamed) {
  using Task = Box<std::variant<Idle, Fragile>>;
  World world;
  Task& task = world.get<Task>(world.spawn(Task{}));
  EXPECT_THROW(task.value.emplace<Fragile>(1), std::runtime_error);
  ASSERT_TRUE(task.value.valueless_by_exception());
  EXPECT_THAT(world.snapshot().notes, ElementsAre(HasSubstr("a variant has no value")));
  EXPECT_THAT(world.save().error().message, HasSubstr("a variant has no value"));
  Warnings warnings(world);
  ASSERT_TRUE(world.restore(world.snapshot()));
  EXPECT_THAT(warnings.all, ElementsAre(HasSubstr("a variant has no value")));
}
#endif

TEST(Containers, ADurationKeepsItsLengthInAnotherUnit) {
  using namespace std::chrono;
  EXPECT_EQ(migrated<Box<milliseconds>>(Box<seconds>{-90s})->value, -90s);
  EXPECT_EQ(migrated<Box<minutes>>(Box<milliseconds>{2min})->value, 2min);
  EXPECT_EQ(migrated<Box<duration<float>>>(Box<milliseconds>{1500ms})->value.count(), 1.5F);
  EXPECT_EQ(migrated<Box<milliseconds>>(Box<duration<float>>{duration<float>{1.5F}})->value,
            1500ms);
  const sys_seconds moment{1'600'000'001s};
  EXPECT_EQ(migrated<Box<sys_time<nanoseconds>>>(Box<sys_seconds>{moment})->value, moment);
  EXPECT_THAT(migrated<Box<seconds>>(Box<milliseconds>{1500ms}).error().message,
              HasSubstr("value.count is 1.5 in its new unit"));
  EXPECT_FALSE(migrated<Box<nanoseconds>>(Box<hours>{hours{1 << 30}}));
}

TEST(Containers, APairBecomesATupleAndABitsetLosesNoBit) {
  EXPECT_EQ((migrated<Box<std::tuple<int, int, int>>>(Box<std::pair<int, int>>{{1, 2}})->value),
            std::tuple(1, 2, 0));
  EXPECT_EQ((migrated<Box<std::pair<int, int>>>(Box<std::tuple<int, int>>{{1, 2}})->value),
            std::pair(1, 2));
  EXPECT_EQ(migrated<Box<std::bitset<8>>>(Box<std::bitset<16>>{5})->value, 5U);
  EXPECT_THAT(migrated<Box<std::bitset<8>>>(Box<std::bitset<16>>{1 << 12}).error().message,
              HasSubstr("has bit 12 set"));
}

template <int Kind>
class Rope {
 public:
  int length = 0;
  [[nodiscard]] Entity end() const { return end_; }

 private:
  friend void vitrine_describe(Description<Rope>& type) {
    if (Kind == 0) type.save_bytes();
    if (Kind >= 1) type.field("length", &Rope::length);
    if (Kind == 2) type.field("end", &Rope::end_);
  }
  Entity end_;
};

TEST(Containers, ACopyOfAClassThatIsDescribedOnlyInPartIsNamedToo) {
  World world;
  Warnings warnings(world);
  world.clone(world.spawn(Rope<0>{}, Rope<1>{}, Rope<2>{}, Box<std::mt19937>{}));
  EXPECT_THAT(warnings.all,
              ::testing::UnorderedElementsAre(HasSubstr("Rope<0>"), HasSubstr("Rope<1>")));
}

}  // namespace
}  // namespace vitrine::test::containers
