// Components that notice how they are treated.
#include "game/ecs/components.hpp"

#include <set>

namespace vitrine::test {
namespace {

// Knows which objects exist, and so catches a memcpy, a double destruction and a leak.
template <Storage S>
class Tracked {
 public:
  static constexpr ComponentOptions vitrine_options{.storage = S};
  static inline std::set<const Tracked*> living;
  static inline std::vector<int> ended;
  static inline int copies_until_throw = -1;

  explicit Tracked(int value) : value_(value) { living.insert(this); }
  Tracked(const Tracked& other) : value_(other.value()) {
    if (copies_until_throw >= 0 && copies_until_throw-- == 0)
      vitrine::test::throw_exception(std::runtime_error{"copy"});
    living.insert(this);
  }
  Tracked(Tracked&& other) noexcept : Tracked(other.value()) { other.value_ = 0; }
  Tracked& operator=(const Tracked&) = delete;
  ~Tracked() {
    if (value_ != 0) ended.push_back(value_);
    EXPECT_EQ(living.erase(this), 1);
  }

  [[nodiscard]] int value() const {
    EXPECT_TRUE(living.contains(this));
    return value_;
  }

 private:
  int value_;
};

}  // namespace
}  // namespace vitrine::test

// The sparse one goes without, so that both ways of copying are tested.
template <>
inline constexpr bool vitrine::enable_copy<vitrine::test::Tracked<vitrine::Storage::table>> = true;

namespace vitrine::test {
namespace {

template <class T>
class Lifetime : public ::testing::Test {
 protected:
  void TearDown() override {
    EXPECT_THAT(T::living, IsEmpty());
    T::ended.clear();
  }
  static std::vector<int> ended() { return std::exchange(T::ended, {}); }
};

using Storages = ::testing::Types<Tracked<Storage::table>, Tracked<Storage::sparse>>;
TYPED_TEST_SUITE(Lifetime, Storages, );

TYPED_TEST(Lifetime, TheDestructorRunsOnceOnEachValueThatGoes) {
  using T = TypeParam;
  {
    World world;
    const Entity a = world.spawn(T{1});
    const Entity b = world.spawn(T{2});
    const Entity c = world.spawn(T{3});
    world.set(a, T{4});
    EXPECT_THAT(this->ended(), ElementsAre(1));
    world.set(a, Frozen{});
    world.query<T>().set_all(Position{});
    world.shrink();
    EXPECT_THAT(this->ended(), IsEmpty());
    world.query<Frozen>().each([&](Frozen&) {
      world.destroy(b);
      world.set(world.spawn(), T{5});
      world.remove<T>(b);
      world.set(b, T{6});
    });
    EXPECT_THAT(this->ended(), ElementsAre(2, 6));
    world.remove<T>(c);
    EXPECT_THAT(this->ended(), ElementsAre(3));
    world.clear();
    EXPECT_THAT(this->ended(), UnorderedElementsAre(4, 5));
    world.relate(world.spawn(T{7}), world.spawn(), T{8});
    world.set_resource(T{9});
    world.send(T{10});
  }
  EXPECT_THAT(this->ended(), UnorderedElementsAre(7, 8, 9, 10));
}

TYPED_TEST(Lifetime, ACopyThatThrowsLeavesAConsistentWorld) {
  SKIP_WITHOUT_EXCEPTIONS();
  using T = TypeParam;
  World world;
  const Entity prefab = world.prefab(Label{"a text that is too long for the string's own room"});
  world.set_parent(world.prefab(Health{}), prefab);
  const std::function<void()> calls[] = {
      [&] { world.spawn_n(40, Label{"another text that lives on the heap"}, T{3}); },
      [&] { world.instantiate_n(40, prefab, T{1}); },
      [&] { world.query<Label>().set_all(T{4}); },
      [&] { world.query<Prefab>().each([&](Prefab&) { world.spawn_n(40, T{5}); }); },
  };
  world.spawn_n(40, Label{});
  for (const auto& call : calls) {
    for (const int copies : {0, 1, 17, 33}) {
      T::copies_until_throw = copies;
      EXPECT_THROW(call(), std::runtime_error);
      ASSERT_TRUE(succeeded(world.validate()));
      EXPECT_EQ(T::living.size(), (world.query<T, Prefab*>().count()));
    }
  }
}

// With no move constructor, every step of a set is a copy that may throw.
struct CopyOnly {
  static inline int copies_until_throw = -1;
  explicit CopyOnly(int start) : tracked(start) {}
  CopyOnly(const CopyOnly& other) : tracked(other.tracked.value()) {
    if (copies_until_throw >= 0 && copies_until_throw-- == 0)
      vitrine::test::throw_exception(std::runtime_error{"copy"});
  }
  Tracked<Storage::stable> tracked;
};

TEST(Lifetime, AConstructorThatThrowsInsideSpawnOrSetChangesNothingElse) {
  SKIP_WITHOUT_EXCEPTIONS();
  {
    World world;
    const Entity bare = world.spawn(Health{1});
    const Entity holder = world.spawn(Health{2}, CopyOnly{1});
    const std::function<void()> calls[] = {[&] { world.spawn(Label{}, CopyOnly{2}); },
                                           [&] { world.set(bare, CopyOnly{3}); },
                                           [&] { world.set(holder, CopyOnly{4}); }};
    for (const auto& call : calls) {
      CopyOnly::copies_until_throw = 0;
      EXPECT_THROW(call(), std::runtime_error);
      EXPECT_TRUE(succeeded(world.validate()));
    }
    EXPECT_EQ(world.size(), 2);
    EXPECT_EQ(world.get<Health>(holder).hp, 2);
    EXPECT_EQ(world.query<CopyOnly>().count(), Tracked<Storage::stable>::living.size());
  }
  EXPECT_THAT(Tracked<Storage::stable>::living, IsEmpty());
}

TEST(Lifetime, ALoopThatThrowsStillAppliesItsChanges) {
  SKIP_WITHOUT_EXCEPTIONS();
  World world;
  const Entity entity = world.spawn(Health{});
  const auto body = [&](Health&) {
    world.destroy(entity);
    vitrine::test::throw_exception(std::runtime_error{"stop"});
  };
  EXPECT_THROW(world.query<Health>().each(body), std::runtime_error);
  EXPECT_FALSE(world.alive(entity));
  EXPECT_TRUE(world.alive(world.spawn()));
}

struct alignas(128) Wide {
  int value;
};

TEST(Lifetime, OverAlignedAndSelfPointingComponentsSurviveEveryMove) {
  World world;
  std::vector<Entity> entities;
  for (int i = 0; i < 100; ++i)
    entities.push_back(world.spawn(Wide{i}, std::to_string(i), std::make_unique<int>(i), true));
  world.query<Wide>().each([&](Entity entity, Wide& wide) {
    if (wide.value % 3 == 0) world.destroy(entity);
    if (wide.value % 3 == 1) world.set(entity, Frozen{});
  });
  world.shrink();
  EXPECT_EQ(world.size(), 66);
  for (auto [wide, text, owned] : world.query<Wide, std::string, std::unique_ptr<int>>()) {
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(&wide) % 128, 0);
    EXPECT_EQ(text, std::to_string(wide.value));
    EXPECT_EQ(*owned, wide.value);
  }
}

TEST(Lifetime, AValueFromTheWorldItselfSurvivesGrowth) {
  World world;
  const Entity first = world.spawn(Label{"a text that is too long for the string's own room"});
  for (int i = 0; i < 200; ++i) {
    world.spawn(world.get<Label>(first));
    world.set(world.spawn(), world.get<Label>(first));
    world.set(first, world.get<Label>(first));
    world.spawn_n(3, world.get<Label>(first));
  }
  world.query<Label>().each([](Label& label) {
    ASSERT_EQ(label.text, "a text that is too long for the string's own room");
  });
}

class Owns {
 public:
  Owns(World& world, Entity owned) : world_(&world), owned_(owned) {}
  Owns(Owns&& other) noexcept : world_(other.world_), owned_(std::exchange(other.owned_, {})) {}
  ~Owns() { world_->destroy(owned_); }

 private:
  World* world_;
  Entity owned_;
};

TEST(Lifetime, DestructorsAndObserversMayDestroyALongChainOfOthers) {
  World world;
  world.on_remove<Aim>([&](Entity, Aim& aim) { world.destroy(aim.at); });
  const auto make_chain = [&] {
    Entity last = world.spawn();
    for (int link = 0; link < 50'000; ++link)
      last = link % 2 == 0 ? world.spawn(Owns{world, last}) : world.spawn(Aim{last});
    return last;
  };
  world.destroy(make_chain());
  EXPECT_EQ(world.size(), 0);
  make_chain();
  world.clear();
  EXPECT_TRUE(succeeded(world.validate()));
  make_chain();  // For the World's own end.
}

TEST(Lifetime, ASlotRetiresWhenItsGenerationsRunOut) {
  World world;
  world.destroy(world.spawn());
  // Ages the one free slot, by way of a save.
  Snapshot aged = world.snapshot();
  auto words = std::make_shared<std::array<std::uint64_t, 5>>(
      std::array<std::uint64_t, 5>{1, 1, 1, 0, Entity{0, (1U << 24) - 4}.bits()});
  aged.attachments.at(0).bytes = std::as_bytes(std::span{*words});
  aged.attachments.at(0).storage = words;
  ASSERT_TRUE(succeeded(world.restore(aged)));

  std::vector<Entity> handles;
  for (int round = 0; round < 6; ++round) {
    handles.push_back(world.spawn(Health{}));
    EXPECT_EQ(std::count_if(handles.begin(), handles.end(),
                            [&](Entity entity) { return world.alive(entity); }),
              1);
    world.clear();
    ASSERT_TRUE(succeeded(world.validate()));
  }
  EXPECT_EQ(handles[2], (Entity{0, (1U << 24) - 1}));
  EXPECT_EQ(handles[3], (Entity{1, 0}));
  ASSERT_TRUE(succeeded(world.restore(*decode_snapshot(encode_snapshot(world.snapshot())))));
  EXPECT_EQ(world.spawn(), (Entity{1, 3}));
  EXPECT_EQ(world.spawn(), (Entity{2, 0}));
}

}  // namespace
}  // namespace vitrine::test
