#include "VECSManager.h"
#include "support/exceptions.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <random>
#include <stdexcept>

namespace vecs::test {
namespace {

// Runs nothing until it is waited for.
class LazyPool : public IThreadPool {
 public:
  void enqueue(std::function<void()> task) override { tasks_.push_back(std::move(task)); }
  bool isIdle() override { return tasks_.empty(); }
  void waitForIdle() override {
    for (const auto& task : std::exchange(tasks_, {})) task();
  }

 private:
  std::vector<std::function<void()>> tasks_;
};

// Returns how many of the entities that it inserted are left.
std::size_t make_mixed_calls(Manager& manager, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Handle> mine;
  for (int step = 0; step < 300; ++step) {
    mine.push_back(manager.Insert(step, std::string(30, 'x')).get());
    const Handle handle = mine[random() % mine.size()];
    switch (random() % 8) {
      case 0:
        manager.Put(handle, step);
        EXPECT_EQ(manager.Get<int>(handle), step);
        break;
      case 1:
        manager.Erase(handle);
        std::erase(mine, handle);
        break;
      case 2:
        manager.AddTags(handle, seed);
        EXPECT_TRUE(manager.Has(handle, seed));
        break;
      case 3:
        manager.EraseTags(handle, seed);
        manager.Erase<float>(handle);
        break;
      case 4:
        manager.Get<float&>(handle) += 1;
        EXPECT_TRUE(manager.Has<float>(handle));
        break;
      case 5:
        for (auto number : manager.GetView<float&>()) number = number + 1;
        break;
      case 6:
        manager.ForEachView<Handle, float&>(
            [&](Handle each, float& number) { number += manager.Exists(each); });
        break;
      default:
        EXPECT_GE(manager.Size(), mine.size());
    }
  }
  return mine.size();
}

}  // namespace

// MinGW's std::latch loses wake-ups.
struct Meeting {
  void arrive_and_wait() {
    for (--missing; missing > 0;) std::this_thread::yield();
  }
  std::atomic<int> missing;
};

TEST(VecsThreadPool, RunsTasksSideBySideAndBecomesIdle) {
  ThreadPool pool(2);
  EXPECT_TRUE(pool.isIdle());
  Meeting together{3};
  std::atomic<int> done = 0;
  for (int i = 0; i < 2; ++i)
    pool.enqueue([&] {
      together.arrive_and_wait();
      ++done;
    });
  EXPECT_FALSE(pool.isIdle());
  together.arrive_and_wait();
  pool.waitForIdle();
  EXPECT_TRUE(pool.isIdle());
  EXPECT_EQ(done, 2);
}

TEST(VecsThreadPool, FinishesItsQueueBeforeItEnds) {
  std::atomic<int> done = 0;
  {
    ThreadPool pool;
    for (int i = 0; i < 100; ++i) pool.enqueue([&] { ++done; });
  }
  EXPECT_EQ(done, 100);
}

TEST(VecsManager, HasTheRegistrysCalls) {
  Manager manager;
  std::future<Handle> future = manager.Insert(1, 2.0F);
  const Handle handle = future.get();
  manager.Put(handle, 3, 'c');
  manager.Put(handle, std::tuple{4.0F});
  manager.Get<int&>(handle) = 5;
  EXPECT_EQ((manager.Get<int, float>(handle)), std::tuple(5, 4.0F));
  manager.AddTags(handle, 1, 2);
  manager.EraseTags(handle, std::vector<std::size_t>{1});
  EXPECT_FALSE(manager.Has(handle, 1));
  EXPECT_TRUE(manager.Has(handle, 2));
  EXPECT_TRUE(manager.HasAll(handle, 0, 0.0F, 'x'));
  manager.Erase<char>(handle);
  EXPECT_FALSE(manager.HasAll(handle, 0, 'x'));
  for (const Handle each : manager.GetView<Handle>({2})) manager.Erase(each);
  EXPECT_FALSE(manager.Exists(handle));
  manager.Insert(1);
  manager.waitIdle();
  EXPECT_EQ(manager.Size(), 1U);
  manager.Clear();
  EXPECT_EQ(manager.Size(), 0U);
}

TEST(VecsManager, InsertsAndErasesInBulk) {
  Manager manager;
  std::vector<Handle> handles(100);
  const std::vector<Handle> copy = manager.InsertBulk<int, std::string>(handles);
  EXPECT_EQ(copy, handles);
  EXPECT_EQ(std::set(handles.begin(), handles.end()).size(), 100U);
  EXPECT_TRUE(manager.HasAll(handles[99], 0, std::string()));
  EXPECT_EQ(manager.Get<int>(handles[99]), 0);
  handles.pop_back();
  manager.EraseBulk(handles);
  EXPECT_EQ(manager.Size(), 1U);
}

TEST(VecsManager, UsesTheGivenRegistryAndNeedsNoFreeThreadInThePool) {
  const auto pool = std::make_shared<LazyPool>();
  const auto registry = std::make_shared<Registry>();
  Manager manager(pool, registry);
  for (int i = 0; i < 4; ++i) registry->AddTags(registry->Insert(i), i % 2, 10 + i);
  int sum = 0;
  manager.ForEachView<int>([&](int number) { sum += number; });
  manager.ForEachView<int>([&](int number) { sum += 100 * number; }, {1}, {11});
  EXPECT_EQ(sum, 306);
  EXPECT_FALSE(pool->isIdle());
  manager.waitIdle();
  EXPECT_TRUE(pool->isIdle());
  EXPECT_EQ(sum, 306);
}

TEST(VecsManager, ForEachViewRunsAcrossThePoolWithPlainReferences) {
  Manager manager;
  const Handle first = manager.Insert(1).get();
  const Handle second = manager.Insert(2).get();
  Meeting together{2};
  manager.ForEachView<int&>([&](auto&& number) {
    static_assert(std::is_same_v<decltype(number), int&>);
    together.arrive_and_wait();
    number *= 10;
  });
  EXPECT_EQ(manager.Get<int>(first) + manager.Get<int>(second), 30);
}

TEST(VecsManager, ChangesMadeInsideForEachViewTakeEffectAtItsEnd) {
  Manager manager;
  for (int i = 0; i < 1000; ++i) manager.Insert(i);
  manager.ForEachView<Handle, int>([&](Handle handle, int number) {
    if (number % 2) return manager.Erase(handle);
    EXPECT_EQ(manager.Get<double>(handle), 0.0);
    if (number == 0) manager.ForEachView<int>([&](int) { manager.Insert('c'); });
  });
  EXPECT_EQ(manager.Size(), 1500U);
  std::atomic<int> doubles = 0;
  manager.ForEachView<double>([&](double) { ++doubles; });
  EXPECT_EQ(doubles, 500);
}

TEST(VecsManager, ForEachViewPassesAnExceptionOn) {
  SKIP_WITHOUT_EXCEPTIONS();
  Manager manager;
  for (int i = 0; i < 100; ++i) manager.Insert(i);
  EXPECT_THROW(manager.ForEachView<int>(
                   [](int) { vitrine::test::throw_exception(std::runtime_error("no")); }),
               std::runtime_error);
  EXPECT_TRUE(manager.Exists(manager.Insert(1).get()));
}

TEST(VecsManager, EightThreadsMakeMixedCalls) {
  const auto registry = std::make_shared<Registry>();
  Manager manager(std::make_shared<ThreadPool>(3), registry);
  std::atomic<std::size_t> left = 0;
  std::vector<std::thread> threads;
  for (unsigned seed = 0; seed < 8; ++seed) {
    threads.emplace_back([&, seed] { left += make_mixed_calls(manager, seed); });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(manager.Size(), left);
  registry->Validate();
}

}  // namespace vecs::test
