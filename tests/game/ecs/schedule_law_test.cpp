// A default Schedule does exactly what calling its systems one after another does, globals
// included.
#include "game/ecs/components.hpp"

#include <functional>
#include <random>
#include <thread>

namespace vitrine::test {
namespace {

struct Globals {
  long count = 0;
  double total = 0;
  std::vector<Entity> listed;
  std::minstd_rand dice;
  World* world = nullptr;
  std::thread::id thread = std::this_thread::get_id();
  bool left_the_thread = false;
} globals;

void count_the_living(Health& value) {
  value.hp += ++globals.count % 3 == 0 ? 1 : 0;
  globals.left_the_thread = globals.left_the_thread || std::this_thread::get_id() != globals.thread;
}

// None of these captures anything.
const std::tuple systems_with_globals{
    &count_the_living,
    [](Health& value) { globals.total += value.hp = std::max(value.hp, 1); },
    [](Position& p, const Health& value) {
      p.y = static_cast<float>(value.hp / (globals.total + 1));
    },
    [](Velocity& v) { v.dx += static_cast<float>(globals.dice() % 7); },
    [](Position& p, const Velocity& v) { p.x += v.dx + static_cast<float>(globals.count % 5); },
    [](Entity entity, Velocity& v) {
      if (++v.dy > 2 && entity.index() % 100 == 0) globals.listed.push_back(entity);
    },
    [](Entity entity, Position& p) {
      if (entity.index() % 1000 == 0 && ++p.x > 0) globals.world->spawn(Health{2}, Position{-9, 0});
    }};

template <class... Ts>
void call_for_each(World& world, void (*system)(Ts...)) {
  world.query<std::remove_reference_t<Ts>...>().each(system);
}

auto play(unsigned seed, bool scheduled) {
  ThreadPool threads{4};
  World world{{.executor = &threads}};
  globals = {.world = &world};
  world.spawn_n(12'000, Position{}, Velocity{}, Health{1});
  world.spawn_n(8'000, Position{}, Health{5}, Frozen{});

  Schedule schedule;
  std::vector<std::function<void()>> calls;
  std::mt19937 random{seed};
  for (int round = 0; round < 2; ++round) {
    const auto maybe_add = [&](auto system) {
      if (random() % 3 == 0) return;
      schedule.add(std::to_string(calls.size()), system);
      calls.emplace_back([&world, system] { call_for_each(world, +system); });
    };
    std::apply([&](auto... system) { (maybe_add(system), ...); }, systems_with_globals);
  }
  for (int frame = 0; frame < 5; ++frame) {
    globals.total = 0;
    if (scheduled) schedule.run(world, 0.1);
    for (std::size_t at = 0; !scheduled && at < calls.size(); ++at) calls[at]();
    EXPECT_TRUE(succeeded(world.validate()));
  }
  return std::tuple{world.state_hash(), globals.count,  globals.total,
                    globals.listed,     globals.dice(), globals.left_the_thread};
}

TEST(Laws, ADefaultScheduleDoesWhatCallingItsSystemsInTurnDoes) {
  for (unsigned seed = 0; seed < seed_count(4); ++seed)
    EXPECT_EQ(play(seed, true), play(seed, false)) << "seed " << seed;
}

}  // namespace
}  // namespace vitrine::test
