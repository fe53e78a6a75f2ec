// A rollback brings back what no file could hold, and names what it cannot.
#include "game/ecs/components.hpp"
#include "support/files.hpp"

#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace vitrine::test {
namespace rolled {

struct Shape {
  virtual ~Shape() = default;
};
int meshes[4] = {};

// Each sort of value can be made from a number, and tells that number again.
struct Pointer {
  static Pointer of(int n) { return {{{&meshes[n]}, {&meshes[n]}}, "mesh"}; }
  [[nodiscard]] int number() const { return int(slots[1].mesh - meshes); }
  struct Slot {
    int* mesh;
  } slots[2];
  std::string name;
};
struct Pointers {
  static Pointers of(int n) { return {{&meshes[n]}}; }
  [[nodiscard]] int number() const { return int(all.at(0) - meshes); }
  std::vector<int*> all;
};
struct View {
  static View of(int n) { return {std::string_view("0123").substr(std::size_t(n))}; }
  [[nodiscard]] int number() const { return text.at(0) - '0'; }
  std::string_view text;
};
struct Callback {
  static Callback of(int n) {
    return {[held = std::vector{n}] { return held[0]; }};
  }
  [[nodiscard]] int number() const { return call(); }
  std::function<int()> call;
};
class HalfDescribed {
 public:
  static HalfDescribed of(int n) {
    HalfDescribed made;
    made.hidden_ = std::make_shared<int>(made.shown_ = n);
    return made;
  }
  [[nodiscard]] int number() const { return hidden_ && *hidden_ == shown_ ? shown_ : -1; }
  friend void vitrine_describe(Description<HalfDescribed>& type) {
    type.field("shown", &HalfDescribed::shown_);
  }

 private:
  int shown_ = 0;
  std::shared_ptr<int> hidden_;
};
class HiddenInPadding {
 public:
  static HiddenInPadding of(int n) {
    HiddenInPadding made;
    made.hidden_ = n;
    return made;
  }
  [[nodiscard]] int number() const { return hidden_; }
  friend void vitrine_describe(Description<HiddenInPadding>& type) {
    type.field("held", &HiddenInPadding::held_).field("shown", &HiddenInPadding::shown_);
  }
  ~HiddenInPadding() = default;

 private:
  std::string held_;
  int shown_ = 0;
  int hidden_ = 0;
};
class NoDefault {
 public:
  static NoDefault of(int n) { return NoDefault{n}; }
  [[nodiscard]] int number() const { return *held_; }

 private:
  explicit NoDefault(int n) : held_(std::make_shared<int>(n)) {}
  std::shared_ptr<int> held_;
};
struct Plain {
  static Plain of(int n) { return {n}; }
  [[nodiscard]] int number() const { return value; }
  int value;
};

template <class T, ComponentOptions const& Options>
struct Stored {
  static constexpr ComponentOptions vitrine_options = Options;
  T value;
};
constexpr ComponentOptions saved{.grouped = true};
constexpr ComponentOptions sparse{.storage = Storage::sparse, .symmetric = true};
constexpr ComponentOptions unsaved{.saved = false, .grouped = true};
constexpr ComponentOptions unsaved_stable{.storage = Storage::stable, .saved = false};

struct Brain {
  int mood = 0;
  std::unique_ptr<Shape> shape;
  std::vector<std::unique_ptr<Shape>> plans;
  std::string name;
};
struct Locked {
  static constexpr ComponentOptions vitrine_options{.storage = Storage::stable};
  int count = 0;
  std::mutex mutex;
};
struct Unique {
  explicit Unique(int) : shape(std::make_unique<Shape>()) {}
  std::unique_ptr<Shape> shape;
};
struct Window {
  static constexpr ComponentOptions vitrine_options{.saved = false, .rolled_back = false};
  int* handle = nullptr;
};
struct Body {
  int mass = 0;
  int* handle = nullptr;
};
struct Indexed {
  static constexpr ComponentOptions vitrine_options{.rolled_back = true};
  int* mesh = nullptr;
};
struct Closer {
  static constexpr ComponentOptions vitrine_options{.storage = Storage::stable, .saved = false};
  ~Closer() {
    if (closed != nullptr) ++*closed;
  }
  int* closed = nullptr;
};
struct History {
  static constexpr ComponentOptions vitrine_options{.saved = false};
  std::deque<Snapshot> past;
};
class PrivateHistory {
 public:
  static constexpr ComponentOptions vitrine_options{.saved = false};
  PrivateHistory() = default;
  PrivateHistory(const PrivateHistory&) = default;
  Snapshot& last() { return last_; }

 private:
  Snapshot last_;
};

// A snapshot, a change to every value, and the way back, for each place that a value can be in.
template <class T>
void expect_whole_rollback() {
  SCOPED_TRACE(type_of<T>().name);
  const auto of = [](int n) { return T{decltype(T::value)::of(n)}; };
  World world;
  const Entity changed = world.spawn(Health{1}, of(1));
  const Entity killed = world.spawn(of(2));
  const Entity bare = world.spawn();
  const std::vector<Entity> order = world.query<T>().entities();
  world.set_resource(of(3));
  EventReader<T> reader = world.reader<T>();
  world.send(of(2));
  const Snapshot before = world.snapshot();
  for (int round = 0; round < 2; ++round) {
    world.set(changed, of(0));
    world.set(bare, of(0));
    world.destroy(killed);
    round == 0 ? world.set_resource(of(0)) : world.remove_resource<T>();
    world.send(of(0));
    ASSERT_TRUE(succeeded(world.restore(before)));
    EXPECT_THAT(world.unrestored(), testing::IsEmpty());
    EXPECT_TRUE(succeeded(world.validate()));
    EXPECT_EQ(world.get<T>(changed).value.number(), 1);
    EXPECT_EQ(world.get<T>(killed).value.number(), 2);
    EXPECT_EQ(world.query<T>().entities(), order);
    EXPECT_EQ(world.resource<T>().value.number(), 3);
    std::vector<int> events;
    for (const T& event : reader) events.push_back(event.value.number());
    EXPECT_THAT(events, ElementsAre(2));
  }

  const ComponentId relation = world.id<T, Role::relation>();
  T one = of(1);
  T two = of(2);
  world.relate(bare, relation, changed, &one);
  world.relate(bare, relation, killed, &two);
  const Snapshot related = world.snapshot();
  world.relate(bare, changed, of(0));
  world.destroy(killed);
  ASSERT_TRUE(succeeded(world.restore(related)));
  EXPECT_TRUE(succeeded(world.validate()));
  EXPECT_EQ(world.relation<T>(bare, changed)->value.number(), 1);
  EXPECT_EQ(world.relation<T>(bare, killed)->value.number(), 2);
}

TEST(Rollback, BringsBackPointersAndUnseenParts) {
  expect_whole_rollback<Stored<Pointer, saved>>();
  expect_whole_rollback<Stored<Pointers, sparse>>();
  expect_whole_rollback<Stored<View, saved>>();
  expect_whole_rollback<Stored<Callback, saved>>();
  expect_whole_rollback<Stored<HalfDescribed, saved>>();
  expect_whole_rollback<Stored<HiddenInPadding, saved>>();
  expect_whole_rollback<Stored<NoDefault, sparse>>();
}

TEST(Rollback, BringsBackWhatIsNotSaved) {
  expect_whole_rollback<Stored<Plain, unsaved>>();
  expect_whole_rollback<Stored<Pointer, unsaved_stable>>();
  expect_whole_rollback<Stored<NoDefault, unsaved>>();
}

TEST(Rollback, WhatCannotBeCopiedKeepsItsUnseenPartsAndIsNamed) {
  World world;
  const auto brain = [](int mood) { return Brain{mood, std::make_unique<Shape>(), {}, "old"}; };
  const Entity stays = world.spawn(Health{1}, brain(1));
  const Entity killed = world.spawn(Health{2}, brain(2), Unique{0});
  world.emplace<Locked>(stays).count = 1;
  world.set_resource(brain(3));
  world.relate(stays, stays, brain(4));
  world.send(brain(5));
  const Snapshot before = world.snapshot();

  Brain& now = world.get<Brain>(stays);
  now = {7, std::make_unique<Shape>(), {}, "new"};
  now.plans.push_back(std::make_unique<Shape>());
  const Shape* shape = now.shape.get();
  Locked* locked = &world.get<Locked>(stays);
  locked->count = world.resource<Brain>().mood = world.relation<Brain>(stays)->mood = 7;
  world.set(stays, Health{7}, Frozen{});
  world.destroy(killed);
  testing::internal::CaptureStderr();
  ASSERT_TRUE(succeeded(world.restore(before)));
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              AllOf(HasSubstr("could not bring back"), HasSubstr("Brain.shape"),
                    HasSubstr("1 (#1) came back partly blank"), HasSubstr("1 (#1) went missing")));
  EXPECT_TRUE(succeeded(world.validate()));

  const Brain& back = world.get<Brain>(stays);
  EXPECT_EQ(std::tuple(back.mood, back.name, back.shape.get(), back.plans.size()),
            std::tuple(1, "old", shape, 1U));
  EXPECT_EQ(&world.get<Locked>(stays), locked);
  EXPECT_EQ(locked->count, 1);
  EXPECT_EQ(world.get<Health>(stays).hp, 1);
  EXPECT_EQ(world.get<Brain>(killed).mood, 2);
  EXPECT_FALSE(world.has<Unique>(killed));
  EXPECT_TRUE(world.resource<Brain>().mood == 3 && world.resource<Brain>().shape);
  EXPECT_TRUE(world.relation<Brain>(stays)->mood == 4 && world.relation<Brain>(stays)->shape);
  EXPECT_TRUE(world.reader<Brain>().empty());

  using Row = std::tuple<ComponentId, std::size_t, std::vector<Entity>>;
  std::vector<Row> named;
  for (const Unrestored& one : world.unrestored())
    named.emplace_back(one.component, one.kept, one.lost);
  EXPECT_THAT(named,
              testing::UnorderedElementsAre(
                  Row{world.id<Brain>(), 1, {killed}}, Row{world.id<Unique>(), 0, {killed}},
                  Row{world.id<Locked>(), 1, {}}, Row{world.id<Brain, Role::resource>(), 1, {}},
                  Row{world.id<Brain, Role::relation>(), 1, {}},
                  Row{world.id<Brain, Role::event>(), 0, {Entity{}}}));

  // What merely stays is printed once, and listed each time.
  const Snapshot again = world.snapshot();
  testing::internal::CaptureStderr();
  ASSERT_TRUE(succeeded(world.restore(again)));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(world.unrestored().size(), 4U);
}

TEST(Rollback, NeverBringsBackAHandleThatMayHaveBeenFreed) {
  int closed = 0;
  World world;
  world.on_remove<Body>([](Entity, Body&) {});
  world.on_remove<Indexed>([](Entity, Indexed&) {});
  const Entity stays = world.spawn(Body{1, &meshes[0]}, Window{&meshes[0]});
  const Entity killed = world.spawn(Body{2, &meshes[1]}, Window{&meshes[1]}, Indexed{&meshes[1]});
  world.emplace<Closer>(killed).closed = &closed;
  world.set_resource(Window{&meshes[0]});
  const Snapshot before = world.snapshot();
  world.set(stays, Body{7, &meshes[2]}, Window{&meshes[2]});
  world.set_resource(Window{&meshes[2]});
  world.destroy(killed);
  ASSERT_TRUE(succeeded(world.restore(before)));

  EXPECT_EQ(world.get<Body>(stays).mass, 1);
  EXPECT_EQ(world.get<Body>(stays).handle, &meshes[2]);
  EXPECT_EQ(world.get<Window>(stays).handle, &meshes[2]);
  EXPECT_EQ(world.resource<Window>().handle, &meshes[2]);
  EXPECT_EQ(world.get<Body>(killed).handle, nullptr);
  EXPECT_EQ(world.get<Window>(killed).handle, nullptr);
  EXPECT_EQ(world.get<Indexed>(killed).mesh, &meshes[1]);
  std::vector<std::string> messages;
  for (const Unrestored& one : world.unrestored()) messages.push_back(one.message);
  EXPECT_THAT(messages,
              testing::UnorderedElementsAre(HasSubstr("Body, because its on_remove"),
                                            HasSubstr("Window, because it has rolled_back"),
                                            HasSubstr("Closer, because its destructor")));
  world.destroy(killed);
  EXPECT_EQ(closed, 1);
}

TEST(Rollback, CopiesEndOnTheGamesThreadAndNeverOutliveTheWorld) {
  const auto token = std::make_shared<int>();
  std::optional<Snapshot> outlives;
  {
    World world;
    const Entity entity = world.spawn(Callback{[token] { return 1; }});
    const Snapshot rows = world.snapshot(std::span{&entity, 1});
    EXPECT_EQ(token.use_count(), 2);
    std::optional<Snapshot> dropped = world.snapshot();
    outlives = world.snapshot();
    std::thread([&] { dropped.reset(); }).join();
    EXPECT_EQ(token.use_count(), 4);
    world.end_frame();
    EXPECT_EQ(token.use_count(), 3);
  }
  EXPECT_EQ(token.use_count(), 1);
  EXPECT_THAT(World{}.restore(*outlives).error().message, HasSubstr("Callback"));
}

TEST(Rollback, AnAddressIsTakenOnlyFromTheWorldsOwnSnapshot) {
  const TempFolder folder;
  World world;
  world.spawn(Body{1, &meshes[0]});
  const Snapshot own = world.snapshot();
  ASSERT_TRUE(succeeded(write_snapshot(own, folder.file("a.vsnap"))));
  EXPECT_THAT(world.save().error().message, HasSubstr("Body.handle"));
  EXPECT_THAT(world.load(folder.file("a.vsnap")).error().message, HasSubstr("Body.handle"));
  EXPECT_FALSE(world.restore(*decode_snapshot(encode_snapshot(own))));
  EXPECT_FALSE(World{}.restore(own));
  EXPECT_TRUE(succeeded(world.restore(Snapshot{own})));
}

TEST(Rollback, OutlastsTheRedefinitionOfAnotherType) {
  World world;
  ASSERT_TRUE(world.define(*RuntimeType::structure("Mod", {{"a", &type_of<int>()}})));
  const Entity entity = world.spawn(Callback::of(1), Pointer::of(2));
  const Snapshot before = world.snapshot();
  ASSERT_TRUE(world.redefine(*RuntimeType::structure("Mod", {{"b", &type_of<float>()}})));
  world.destroy(entity);
  ASSERT_TRUE(succeeded(world.restore(before)));
  EXPECT_EQ(world.get<Callback>(entity).number(), 1);
  EXPECT_EQ(world.get<Pointer>(entity).number(), 2);
}

TEST(Rollback, ObserversHearOfUnseenValuesAndMayStillChangeWhatIsNotSaved) {
  using Cache = Stored<Plain, unsaved>;
  World world;
  const Entity entity = world.spawn(Callback::of(1), Cache{{1}});
  const Snapshot before = world.snapshot();
  world.set(entity, Callback::of(2), Cache{{2}});
  world.on_set<Callback>([&](Entity changed, Callback& callback) {
    world.get<Cache>(changed).value.value += 10 * callback.number();
    callback = Callback::of(3);
  });
  ASSERT_TRUE(succeeded(world.restore(before)));
  EXPECT_EQ(world.get<Callback>(entity).number(), 1);
  EXPECT_EQ(world.get<Cache>(entity).value.number(), 11);
}

TEST(Rollback, AWorldMayHoldItsOwnSnapshots) {
  World world;
  const Entity entity = world.spawn(Health{1});
  world.set_resource(History{});
  world.resource<History>().past.push_back(world.snapshot());
  world.set(entity, Health{2});
  ASSERT_TRUE(succeeded(world.restore(world.resource<History>().past.back())));
  EXPECT_EQ(world.resource<History>().past.size(), 1U);

  // This one goes back itself, and so drops the snapshot while that is being read.
  world.set_resource(PrivateHistory{});
  world.resource<PrivateHistory>().last() = world.snapshot();
  world.set(entity, Health{3});
  ASSERT_TRUE(succeeded(world.restore(world.resource<PrivateHistory>().last())));
  EXPECT_EQ(world.get<Health>(entity).hp, 1);
}

}  // namespace rolled
}  // namespace vitrine::test
