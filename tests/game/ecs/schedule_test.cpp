#include "game/ecs/components.hpp"

#include <atomic>
#include <chrono>
#include <thread>

namespace vitrine::test {
namespace {

std::vector<std::string> names_of(const Schedule& schedule) {
  std::vector<std::string> names;
  for (const SystemInfo& system : schedule.systems()) names.push_back(system.name);
  return names;
}

TEST(Schedule, RunsByPhaseThenAsAddedUnlessToldOtherwise) {
  World world;
  Schedule schedule;
  std::string log;
  const auto add = [&](const std::string& name) {
    return schedule.add(name, [&log, name] { log += name; });
  };
  schedule.add_phase("physics", {.before = "update"});
  add("d").after("c");
  add("e");
  add("c");
  add("f").in("post_update");
  add("b").in("physics");
  add("s").in("startup");
  add("a").in("physics").before("b");
  schedule.run(world);
  schedule.set_enabled("e", false);
  schedule.run(world);
  EXPECT_EQ(log, "sabcdefabcdf");
  EXPECT_THAT(names_of(schedule), ElementsAre("s", "a", "b", "c", "d", "e", "f"));
  EXPECT_EQ(world.frame(), 2);
}

TEST(Schedule, MistakesInTheOrderNameTheSystems) {
  const auto problem = [](auto set_up) {
    Schedule schedule;
    const System first = schedule.add("a", [] {});
    set_up(first, schedule.add("b", [] {}), schedule);
    World world{throwing()};
    EXPECT_EQ(misuse_of([&] { schedule.run(world); }), schedule.check().error().message);
    return schedule.check().error().message;
  };
  EXPECT_THAT(problem([](System a, System b, Schedule& schedule) {
                a.before("b");
                b.before("c");
                schedule.add("c", [] {}).before("a");
              }),
              HasSubstr(R"(cycle: "a" before "b" before "c" before "a")"));
  EXPECT_THAT(problem([](System a, System, Schedule&) { a.after("z"); }),
              HasSubstr(R"("a" is ordered against "z")"));
  EXPECT_THAT(problem([](System a, System, Schedule&) { a.in("never"); }),
              HasSubstr(R"(the phase "never")"));
  EXPECT_THAT(problem([](System a, System, Schedule&) { a.in("post_update").before("b"); }),
              HasSubstr("cannot run before"));
  EXPECT_THAT(problem([](System, System, Schedule& schedule) { schedule.add("a", [] {}); }),
              HasSubstr("two systems are named"));
}

TEST(Schedule, AFixedPhaseStepsAsOftenAsTimeHasPassed) {
  World world;
  Schedule schedule;
  schedule.add_phase("fixed_update", {.step = 0.1, .max_steps = 4});
  int steps = 0;
  Time frame;
  schedule
      .add("step",
           [&](Time time) {
             EXPECT_FLOAT_EQ(time.delta, 0.1F);
             ++steps;
           })
      .in("fixed_update");
  schedule.add("draw", [&](const Time& time) { frame = time; });
  schedule.run(world, 0.25);
  EXPECT_EQ(steps, 2);
  EXPECT_FLOAT_EQ(frame.blend, 0.5F);
  schedule.run(world, 0.05);
  EXPECT_EQ(steps, 3);
  schedule.run(world, 10);
  schedule.run(world, 0);
  EXPECT_EQ(steps, 7);
  EXPECT_DOUBLE_EQ(frame.elapsed, 10.3);
  schedule.run_phase(world, "fixed_update", 0.1);
  EXPECT_EQ(steps, 8);
  EXPECT_EQ(world.frame(), 4);
}

void add_up_damage(EventReader<Damage>& hits, Res<Score> score) {
  for (const Damage& hit : hits) score->points += hit.amount;
}

TEST(Schedule, SystemsGetWhatTheirSignaturesAskFor) {
  World world{throwing()};
  world.spawn(Health{2});
  world.spawn(Health{3}, Frozen{});
  Schedule schedule;
  schedule.add("hit",
               [](Health value, Without<Frozen>, EventWriter<Damage> hits, Commands commands) {
                 hits.send({value.hp});
                 commands.spawn(Position{});
               });
  schedule.add("add up", add_up_damage);
  schedule.add("count", [](Query<const Position>& spawned, Res<Score> score) {
    score->points += 10 * static_cast<int>(spawned.count());
  });
  EXPECT_THAT(misuse_of([&] { schedule.run(world); }), HasSubstr("no resource Score"));
  world.set_resource(Score{});
  schedule.run(world);
  const int hits = GTEST_HAS_EXCEPTIONS ? 2 : 1;  // A misuse in another process leaves no trace.
  EXPECT_EQ(world.resource<Score>().points, 12 * hits);

  const std::vector<SystemInfo> systems = world.systems();
  EXPECT_THAT(systems[0].reads, ElementsAre("Health"));
  EXPECT_THAT(systems[2].writes, ElementsAre("Score"));
  EXPECT_EQ(systems[0].matches, 1);
  EXPECT_EQ(systems[2].matches, hits);
  EXPECT_GT(systems[0].duration_ns, 0U);
}

TEST(Schedule, LateCommandsWaitOnlyForSystemsThatDoNotAskForThem) {
  World world;
  world.set_resource(Score{});
  world.set_resource(Health{});
  Schedule schedule;
  schedule.set_parallel(true);
  schedule.add("spawn", [](Commands& commands) { commands.spawn(Position{}); }).late_commands();
  schedule.add("beside", [](Query<const Position> all, Res<Score> seen) {
    seen->points = static_cast<int>(all.count());
  });
  schedule
      .add("behind", [](Query<const Position> all,
                        Res<Health> seen) { seen->hp = static_cast<int>(all.count()); })
      .after("spawn");
  schedule.run(world);
  EXPECT_EQ(world.resource<Score>().points, 0);
  EXPECT_EQ(world.resource<Health>().hp, 1);
}

TEST(Schedule, AListenerCanFollowAndSwitchOffEachSystem) {
  struct Follower : WorldListener {
    std::string log;
    void frame_ended(World&) override { log += "end"; }
    bool follows_systems() override { return true; }
    void before_system(World& world, std::string_view name) override {
      world.set_system_enabled(name, name != "b");
    }
    void after_system(World& world, std::string_view name) override {
      log += std::string{name} + std::to_string(world.size()) + " ";
    }
  } follower;
  World world;
  world.set_listener(&follower);
  Schedule schedule;
  for (const char* name : {"a", "b", "c"})
    schedule.add(name, [](Commands& commands) { commands.spawn(); });
  schedule.run(world);
  EXPECT_EQ(follower.log, "a1 c2 end");
}

// Returns once `count` threads are in it at the same time, or after a long while.
struct Meeting {
  std::atomic<int> arrived = 0;

  bool attend(int count) {
    ++arrived;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{20};
    while (arrived < count && std::chrono::steady_clock::now() < deadline)
      std::this_thread::yield();
    return arrived >= count;
  }
};

void work_a_while() {
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds{200};
  while (std::chrono::steady_clock::now() < end) {
  }
}

TEST(Threads, SystemsThatDoNotConflictRunAtTheSameTime) {
  ThreadPool pool{2};
  World world{{.executor = &pool}};
  world.set_resource(Score{});
  world.set_resource(Health{});
  Meeting meeting;
  const auto meet = [&](const Time& time) {
    return time.frame == 0 ? (work_a_while(), 0) : int{meeting.attend(2)};
  };
  Schedule schedule;
  schedule.set_parallel(true);
  schedule.add("one", [&](Time time, Res<Score> met) { met->points = meet(time); }).parallel();
  schedule.add("two", [&](Time time, Res<Health> met) { met->hp = meet(time); }).parallel();
  schedule.run(world);
  schedule.run(world);
  EXPECT_EQ(world.resource<Score>().points + world.resource<Health>().hp, 2);
  EXPECT_NE(schedule.systems()[0].spans.at(0).thread, schedule.systems()[1].spans.at(0).thread);
}

TEST(Threads, ParEachAndBigSystemsUseSeveralThreads) {
  ThreadPool pool{2};
  World world{{.executor = &pool}};
  world.spawn_n(2, Health{});
  Meeting in_loop;
  world.query<Health>().par_each([&](Health& value) { value.hp += int{in_loop.attend(2)}; });
  Meeting in_system;
  Schedule schedule;
  schedule.set_parallel(true);
  schedule
      .add("big",
           [&](Time time, Health& value) {
             time.frame == 0 ? work_a_while() : void(value.hp += int{in_system.attend(2)});
           })
      .parallel();
  schedule.run(world);
  schedule.run(world);
  for (auto [value] : world.query<Health>()) EXPECT_EQ(value.hp, 2);
}

TEST(Threads, ASystemThatCapturesStaysOnTheCallingThread) {
  ThreadPool pool{4};
  World world{{.executor = &pool}};
  world.spawn_n(100'000, Health{});
  int visits = 0;
  Schedule schedule;
  schedule.set_parallel(true);
  schedule.add("count", [&visits, home = std::this_thread::get_id()](Health&) {
    visits += int{std::this_thread::get_id() == home};
  });
  for (int frame = 0; frame < 3; ++frame) schedule.run(world);
  EXPECT_EQ(visits, 300'000);
}

TEST(Threads, AnExceptionReachesTheCaller) {
  SKIP_WITHOUT_EXCEPTIONS();
  ThreadPool pool{4};
  World world{{.executor = &pool}};
  world.spawn_n(1000, Health{});
  const auto body = [&](Entity entity, Health&) {
    world.spawn();
    if (entity.index() == 700) vitrine::test::throw_exception(std::runtime_error{"stop"});
  };
  EXPECT_THROW(world.query<Health>().par_each(body), std::runtime_error);
  EXPECT_TRUE(succeeded(world.validate()));
}

// Runs the jobs on the calling thread, last first.
struct BackwardsExecutor : Executor {
  [[nodiscard]] unsigned concurrency() const override { return 5; }
  void run(unsigned workers, Job job, void* context) override {
    while (workers-- != 0) job(context, workers);
  }
};

struct Offspring {
  Entity parent;
};

std::vector<std::byte> play_on(Executor& executor) {
  World world{{.executor = &executor}};
  world.set_resource(Score{});
  world.spawn_n(20'000, [](std::size_t i) {
    return std::tuple{Position{}, Velocity{static_cast<float>(i % 17), 1},
                      Health{static_cast<int>(i % 1000)}, Aim{}};
  });
  Schedule schedule;
  schedule.set_parallel(true);
  schedule.add("move", [](Position& p, const Velocity& v, Time time) { p.x += v.dx * time.delta; });
  schedule.add("bounce", [](const Position& p, Velocity& v) { v.dx = p.x > 1 ? -v.dx : v.dx; });
  schedule.add("age", [](Health& value) { --value.hp; });
  schedule
      .add("die",
           [](Entity entity, const Health& value, Aim& aim, Commands& commands,
              EventWriter<Damage> deaths) {
             if (value.hp % 50 == 0)
               aim.at = commands.spawn(Offspring{entity}, Health{70}, Burning{value.hp}, Aim{});
             if (value.hp % 75 == 0) commands.relate(entity, entity, Likes{value.hp});
             if (value.hp >= 0) return;
             commands.destroy(entity);
             deaths.send({static_cast<int>(entity.index())});
           })
      .late_commands();
  schedule.add("mark", [](Entity entity, const Position& p, Commands& commands) {
    if (entity.index() % 97 == 0)
      commands.set_parent(commands.spawn(Label{std::to_string(p.x)}), entity);
  });
  schedule.add("mourn", [](EventReader<Damage> deaths, Res<Score> score) {
    for (const Damage& death : deaths)
      score->points = (score->points * 31 + death.amount) % 1'000'003;
  });
  schedule.add("cool", [](Burning& fire, Changed<Health>, Query<const Offspring> young) {
    fire.heat += int{young.contains(Entity{20'001, 0})};
  });
  for (int frame = 0; frame < 6; ++frame) {
    schedule.run(world, 1.0 / 30);
    world.query<const Health>().par_each([&](Entity entity, const Health& value) {
      if (value.hp % 301 != 0) return;
      world.set(entity, Health{value.hp + 500}, Frozen{});
      world.spawn(Score{static_cast<int>(world.query<Frozen>().without<Selected>().count())});
    });
  }
  EXPECT_TRUE(succeeded(world.validate()));
  EXPECT_GT(world.size(), 21'000);
  return encode_snapshot(world.snapshot());
}

TEST(Threads, TheWorldIsBitIdenticalOnAnyNumberOfThreads) {
  ThreadPool one{1};
  ThreadPool two{2};
  ThreadPool eight{8};
  BackwardsExecutor backwards;
  const std::vector<std::byte> expected = play_on(one);
  for (Executor* executor : std::initializer_list<Executor*>{&two, &eight, &backwards}) {
    EXPECT_TRUE(play_on(*executor) == expected) << executor->concurrency() << " threads";
  }
}

TEST(Threads, FusedSystemsGiveWhatSeparateLoopsGive) {
  const auto move = [](Position& p, const Velocity& v) { p.x += v.dx; };
  const auto steer = [](const Position& p, Velocity& v, const Health* value) {
    v.dx += p.x * (value != nullptr ? 0.5F : 0.25F);
  };
  const auto hurt = [](Entity entity, Health& value, const Position& p) {
    value.hp += static_cast<int>(p.x) + static_cast<int>(entity.index());
  };
  ThreadPool pool{3};
  World fused{{.executor = &pool}};
  World separate;
  Schedule schedule;
  schedule.set_parallel(true);
  schedule.add("move", move);
  schedule.add("steer", steer);
  schedule.add("hurt", hurt);
  for (int frame = 0; frame < 5; ++frame) {
    for (World* world : {&fused, &separate}) {
      world->spawn_n(9'001, Position{}, Velocity{1, 0});
      world->spawn_n(7'003, Position{}, Velocity{2, 0}, Health{});
    }
    schedule.run(fused);
    separate.query<Position, const Velocity>().each(move);
    separate.query<const Position, Velocity, const Health*>().each(steer);
    separate.query<Health, const Position>().each(hurt);
    EXPECT_EQ(fused.state_hash(), separate.state_hash());
  }
  for (const SystemInfo& system : schedule.systems())
    EXPECT_GT(system.duration_ns, 0U) << system.name;
}

}  // namespace
}  // namespace vitrine::test
