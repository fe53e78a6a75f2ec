// A program of its own, since it replaces operator new.
#include "game/ecs/components.hpp"

#include <atomic>
#include <cstdlib>

namespace {

std::atomic<std::size_t> allocations = 0;
std::atomic<std::size_t> allocated_bytes = 0;

}  // namespace

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define COUNTS_ALLOCATIONS
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  allocated_bytes += size;
  return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
#endif

namespace vitrine::test {
namespace {

class CountingResource : public std::pmr::memory_resource {
 public:
  std::size_t calls = 0;
  std::size_t bytes = 0;

 private:
  void* do_allocate(std::size_t size, std::size_t alignment) override {
    ++calls;
    bytes += size;
    return ::operator new(size, std::align_val_t{alignment});
  }
  void do_deallocate(void* memory, std::size_t size, std::size_t alignment) override {
    bytes -= size;
    ::operator delete(memory, std::align_val_t{alignment});
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

TEST(Memory, ComesFromTheUsersResourceAndGoesBack) {
  CountingResource memory;
  {
    World world{{.memory = &memory}};
    world.spawn_n(1'000'000, Position{}, Velocity{});
    EXPECT_EQ(memory.bytes, world.stats().reserved_bytes);
    EXPECT_GT(memory.bytes, 16'000'000);
    EXPECT_LE(memory.bytes, 1'000'000 * (16 + 24));
  }
  EXPECT_EQ(memory.bytes, 0);
}

TEST(Memory, ReserveMakesRoomOnceAndShrinkGivesItBack) {
  struct Big {
    float values[64];
  };
  CountingResource memory;
  World world{{.memory = &memory}};
  world.reserve<Big>(100'000);
  const std::size_t calls = memory.calls;
  const Entity first = world.spawn(Big{{1}});
  std::vector<Entity> others;
  for (int i = 1; i < 100'000; ++i) others.push_back(world.spawn(Big{}));
  EXPECT_EQ(memory.calls, calls);
  for (const Entity other : others) world.destroy(other);
  const std::size_t before = memory.bytes;
  world.shrink();
  EXPECT_LT(memory.bytes, before / 3);
  EXPECT_EQ(world.get<Big>(first).values[0], 1);
}

TEST(Memory, AnEmptyWorldIsSmall) {
#ifndef COUNTS_ALLOCATIONS
  GTEST_SKIP() << "the sanitizer has operator new";
#endif
  CountingResource memory;
  const std::size_t before = allocated_bytes;
  const World world{{.memory = &memory}};
  EXPECT_GT(allocated_bytes, before);
#if defined(_LIBCPP_VERSION)
  constexpr std::size_t limit = 20 * 1024;  // Its containers start larger.
#else
  constexpr std::size_t limit = 16 * 1024;
#endif
  EXPECT_LT(allocated_bytes - before + memory.bytes, limit);
}

TEST(Memory, ASteadyFrameAllocatesNothing) {
#ifndef COUNTS_ALLOCATIONS
  GTEST_SKIP() << "the sanitizer has operator new";
#endif
  CountingResource memory;
  // With more threads, the number of command buffers follows the timings, and settles later.
  ThreadPool pool{1};
  World world{{.memory = &memory, .executor = &pool}};
  const Entity hub = world.spawn();
  world.set_resource(Score{});
  world.spawn_n(20'000, [](std::size_t i) {
    return std::tuple{Position{}, Velocity{}, Health{static_cast<int>(i % 20)}};
  });
  world.on_add<Frozen>([](Entity, Frozen&) {});
  Schedule schedule;
  schedule.set_parallel(true);
  schedule.add("move", [](Position& p, const Velocity& v, Time time) { p.x += v.dx * time.delta; });
  schedule.add("age", [](Health& value) { --value.hp; });
  schedule.add("churn", [hub](Entity entity, const Health& value, Commands& commands,
                              EventWriter<Damage> deaths) {
    if (value.hp == 10) commands.set(entity, Frozen{}, Burning{1});
    if (value.hp == 7) commands.relate(entity, hub, Likes{1});
    if (value.hp == 5) commands.remove<Frozen>(entity);
    if (value.hp >= 0) return;
    commands.destroy(entity);
    commands.spawn(Position{}, Velocity{}, Health{19});
    deaths.send({1});
  });
  schedule.add("count", [](EventReader<Damage> deaths, Query<Changed<Health>> changed,
                           Query<Removed<Frozen>> thawed, Res<Score> score) {
    for (const Damage& death : deaths) score->points += death.amount;
    changed.each([&] { ++score->points; });
    thawed.each([&] { ++score->points; });
  });
  const auto frame = [&] {
    for (int spark = 0; spark < 2000; ++spark) world.destroy(world.spawn(EntityName{"spark"}));
    schedule.run(world);
    world.query<Burning>().without<Frozen>().par_each([](Burning& fire) { ++fire.heat; });
    world.spawn_n(500, Velocity{});
    world.query<Velocity>().without<Position>().set_all(Score{});
    world.query<Score>().destroy_all();
  };
  EXPECT_EQ(world.find("spark"), Entity{});
  for (int warm_up = 0; warm_up < 60; ++warm_up) frame();
  const std::size_t before = allocations + memory.calls;
  for (int steady = 0; steady < 40; ++steady) frame();
  EXPECT_EQ(allocations + memory.calls, before);
}

}  // namespace
}  // namespace vitrine::test
