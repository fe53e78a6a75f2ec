#include "VECS.h"

#include <gtest/gtest.h>

#include <random>

namespace vecs::test {
namespace {

std::multiset<int> numbers_in(const View<int>& view) {
  std::multiset<int> numbers;
  for (const int number : view) numbers.insert(number);
  return numbers;
}

std::vector<Handle> insert_numbers(Registry& registry, int count) {
  std::vector<Handle> handles;
  for (int i = 0; i < count; ++i)
    handles.push_back(i % 3 ? registry.Insert(i) : registry.Insert(i, 'c'));
  return handles;
}

// Runs loops whose bodies make random calls, and holds the Registry against a plain map.
class RandomLoops {
 public:
  explicit RandomLoops(unsigned seed) : random_(seed) {
    for (int i = 0; i < 40; ++i) insert();
  }

  void loop(int depth) {
    std::set<Handle> waiting;
    for (const auto& [handle, number] : model_) waiting.insert(handle);
    for (auto [handle, number] : registry_.GetView<Handle, int&>()) {
      ASSERT_EQ(waiting.erase(handle), 1U);
      ASSERT_EQ(number(), model_.at(handle));
      if (random_() % 4 == 0) change();
      if (depth < 2 && random_() % 40 == 0) loop(depth + 1);
      if (model_.contains(handle)) number = ++model_[handle];
      ASSERT_EQ(registry_.Size(), model_.size());
      if (random_() % 200 == 0) return;
    }
    for (const Handle handle : waiting) ASSERT_FALSE(model_.contains(handle));
    registry_.Validate();
  }

 private:
  void insert() {
    const int number = static_cast<int>(random_() % 1000);
    model_[registry_.Insert(number)] = number;
  }

  void change() {
    if (model_.empty()) return insert();
    const Handle handle = std::next(model_.begin(), random_() % model_.size())->first;
    switch (random_() % 7) {
      case 0:
        return insert();
      case 1:
        model_.erase(handle);
        return registry_.Erase(handle);
      case 2:
        return registry_.Put(handle, std::string(30, 'x'), ++model_[handle]);
      case 3:
        return registry_.Erase<std::string>(handle);
      case 4:
        return registry_.AddTags(handle, random_() % 3);
      case 5:
        return registry_.Put(handle, ++model_[handle]);
      default:
        registry_.Get<double&>(handle) += 1;
    }
  }

  std::mt19937 random_;
  Registry registry_;
  std::map<Handle, int> model_;
};

}  // namespace

TEST(VecsView, YieldsOneTypeBareAndSeveralAsATuple) {
  Registry registry;
  const Handle inserted = registry.Insert(1, 2.0F);
  registry.Insert(5);
  static_assert(std::is_same_v<decltype(*registry.GetView<int>().begin()), int>);
  static_assert(std::is_same_v<decltype(*registry.GetView<int&>().begin()), Ref<int>>);
  static_assert(std::is_same_v<decltype(*registry.GetView<Handle>().begin()), Handle>);
  for (auto [handle, copy, ref] : registry.GetView<Handle, int, float&>()) {
    EXPECT_EQ(handle, inserted);
    ref = ref + static_cast<float>(++copy);
  }
  EXPECT_EQ((registry.Get<int, float>(inserted)), std::tuple(1, 4.0F));
}

TEST(VecsView, OfHandlesHasEveryEntity) {
  struct Marker {};
  Registry registry;
  const Handle bare = registry.Insert(1);
  registry.Erase<int>(bare);
  const Handle marked = registry.Insert(Marker{});
  std::multiset<Handle> seen;
  for (const Handle handle : registry.GetView<Handle>()) seen.insert(handle);
  for (auto [handle, marker] : registry.GetView<Handle, Marker&>()) seen.insert(handle);
  EXPECT_EQ(seen, (std::multiset{bare, marked, marked}));
}

TEST(VecsView, FiltersByTagsAndTypeNumbers) {
  Registry registry;
  registry.Insert(0);
  registry.AddTags(registry.Insert(1), 1);
  registry.AddTags(registry.Insert(2, 'c'), 1, 2);
  EXPECT_EQ(numbers_in(registry.GetView<int>({1})), (std::multiset{1, 2}));
  EXPECT_EQ(numbers_in(registry.GetView<int>({1, 2})), std::multiset{2});
  EXPECT_EQ(numbers_in(registry.GetView<int>({1}, {2})), std::multiset{1});
  EXPECT_EQ(numbers_in(registry.GetView<int>({}, {1, 99})), std::multiset{0});
  EXPECT_EQ(numbers_in(registry.GetView<int>({Type<char>(), Type<int>(), Type<Handle>()})),
            std::multiset{2});
  EXPECT_EQ(numbers_in(registry.GetView<int>({}, {Type<char>()})), (std::multiset{0, 1}));
  EXPECT_TRUE(numbers_in(registry.GetView<int>({1}, {1})).empty());
  EXPECT_TRUE(numbers_in(registry.GetView<int>({}, {Type<Handle>()})).empty());
}

TEST(VecsView, ErasingTakesEffectAtOnce) {
  Registry registry;
  std::size_t left = insert_numbers(registry, 40'000).size();
  for (const Handle handle : registry.GetView<Handle>()) {
    registry.Erase(handle);
    ASSERT_FALSE(registry.Exists(handle));
    ASSERT_EQ(registry.Size(), --left);
  }
  EXPECT_EQ(left, 0U);
}

TEST(VecsView, PassesOverWhatIsErasedBeforeItsTurn) {
  Registry registry;
  const std::vector<Handle> handles = insert_numbers(registry, 10);
  int visits = 0;
  for (const int number : registry.GetView<int>()) {
    ++visits;
    if (number % 4 < 2) {
      registry.Erase(handles[number ^ 1]);
    } else {
      registry.Erase<int>(handles[number ^ 1]);
    }
  }
  EXPECT_EQ(visits, 5);
  for ([[maybe_unused]] const int number : registry.GetView<int>()) {
    ++visits;
    registry.Clear();
  }
  EXPECT_EQ(visits, 6);
}

TEST(VecsView, VisitsMovedEntitiesOnceAndNewOnesNever) {
  Registry registry;
  insert_numbers(registry, 4);
  std::multiset<int> seen;
  for (auto [handle, number] : registry.GetView<Handle, int>()) {
    seen.insert(number);
    registry.Put(handle, 'c', 1.0);
    EXPECT_TRUE(registry.Exists(registry.Insert(100)));
  }
  EXPECT_EQ(seen, (std::multiset{0, 1, 2, 3}));
  EXPECT_EQ(registry.Size(), 8U);
}

TEST(VecsView, LoopsNestAndEndEarly) {
  Registry registry;
  insert_numbers(registry, 5);
  auto view = registry.GetView<int>();
  int pairs = 0;
  for (const int outer : view) {
    for (const int inner : view) {
      ++pairs;
      if (inner == outer) break;
    }
  }
  EXPECT_EQ(pairs, 15);
  EXPECT_TRUE(registry.GetWorld().alive(registry.GetWorld().spawn(1)));
}

TEST(VecsView, TheWorldsOwnCallsWaitForTheLoop) {
  Registry registry;
  vitrine::World& world = registry.GetWorld();
  insert_numbers(registry, 6);
  int sum = 0;
  for (auto [handle, number] : registry.GetView<Handle, int&>()) {
    world.destroy(handle.GetEntity());
    sum += number;
  }
  EXPECT_EQ(sum, 15);
  EXPECT_EQ(registry.Size(), 0U);
}

TEST(VecsView, AgreesWithAModelThroughRandomCalls) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    RandomLoops loops(seed);
    for (int round = 0; round < 5; ++round) loops.loop(0);
  }
}

}  // namespace vecs::test
