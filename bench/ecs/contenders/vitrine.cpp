#include <vitrine/ecs.hpp>

#include "workloads.hpp"

namespace vitrine::bench {

struct SparseDamage : Damage {
  static constexpr ComponentOptions vitrine_options{.storage = Storage::sparse};
};

// The three systems that branch on random data can do without branches.
template <bool use_simd, class Body>
constexpr auto branchy(Body body) {
  if constexpr (use_simd) {
    return simd(body);
  } else {
    return body;
  }
}

template <unsigned threads = 1, bool use_simd = false>
struct Queries {
  ThreadPool pool{threads};
  World world{{.executor = &pool}};

  Entity spawn(Position p, Velocity v) { return world.spawn(p, v); }
  void spawn(const Actor& actor) {
    const Entity entity = world.spawn();
    for_each_component(actor, [&](const auto& component) { world.set(entity, component); });
  }
  void spawn_n(std::size_t count, Position p, Velocity v) { world.spawn_n(count, p, v); }
  template <class T>
  void set(Entity entity, T value) {
    world.set(entity, value);
  }
  template <class T>
  void remove(Entity entity) {
    world.remove<T>(entity);
  }
  void destroy(Entity entity) { world.destroy(entity); }

  auto moving() { return world.query<Position, const Velocity>(); }
  void destroy_moving() { moving().destroy_all(); }
  void tag_moving() { moving().set_all(Tag<0>{}); }
  std::size_t count_tagged() { return moving().template with<Tag<0>>().count(); }

  Snapshot save() { return world.snapshot(); }
  void restore(const Snapshot& saved) {
    if (!world.restore(saved)) std::abort();
  }

  void relate(Entity from, Entity to) { world.relate<CollidedWith>(from, to); }
  void unrelate(Entity from, Entity to) { world.unrelate<CollidedWith>(from, to); }
  bool related(Entity from, Entity to) { return world.related<CollidedWith>(from, to); }

  template <class T, class Function>
  void each(Function function) {
    world.query<const T>().each(function);
  }
  auto reader() {
    return [this](Entity entity) -> const Position& { return world.get<const Position>(entity); };
  }
  auto mover() {
    return [query = moving()] { query.each(movement); };
  }
  auto frame(Screen& screen) {
    return [moving = moving(), data = world.query<Data>(),
            steering = world.query<const Position, Velocity, Data>(),
            health = world.query<Health>(), fighting = world.query<Health, const Damage>(),
            dressing = world.query<Sprite, const Player, const Health>(),
            showing = world.query<const Position, const Sprite>(), render = render_to(screen)] {
      moving.each(movement);
      data.each(churn_data);
      steering.each(steer);
      health.each(branchy<use_simd>(live_and_die));
      fighting.each(branchy<use_simd>(take_damage));
      dressing.each(branchy<use_simd>(choose_sprite));
      showing.each(render);
    };
  }
};

// get<Position> counts as a write, which get<const Position> does not.
struct MutableGet : Queries<> {
  auto reader() {
    return [this](Entity entity) -> const Position& { return world.get<Position>(entity); };
  }
};

// The workload `get`, with the whole list in one call.
Checksum get_each(Trial& trial) {
  Queries<> ecs;
  const auto handles = populate_shuffled(ecs, trial);
  Checksum total = 0;
  trial.time_passes(4, [&] {
    Checksum sum = 0;
    ecs.world.get_each<const Position>(handles,
                                       [&](Position p) { sum += std::bit_cast<std::uint64_t>(p); });
    total += sum;
  });
  return total;
}

struct Prefabs : Queries<> {
  void spawn_n(std::size_t count, Position p, Velocity v) {
    world.instantiate_n(count, world.prefab(p, v));
  }
};

struct RangeFor : Queries<> {
  auto mover() {
    return [query = moving()] {
      for (auto [p, v] : query) movement(p, v);
    };
  }
};

template <bool promised, bool use_simd = false>
struct Scheduled : Queries<> {
  Schedule schedule;

  auto frame(Screen& screen) {
    schedule.set_parallel(promised);
    schedule.add("movement", movement);
    schedule.add("data", churn_data);
    schedule.add("steer", steer);
    schedule.add("health", branchy<use_simd>(live_and_die));
    schedule.add("damage", branchy<use_simd>(take_damage));
    schedule.add("sprite", branchy<use_simd>(choose_sprite));
    schedule.add("render", render_to(screen));
    return [this] { schedule.run(world, dt); };
  }
};

struct EachOrbit : Queries<> {
  auto mover() {
    return [query = moving()] { query.each(orbit); };
  }
};

struct ParEachOrbit : Queries<2> {
  auto mover() {
    return [query = moving()] { query.par_each(orbit); };
  }
};

// Three systems, of which the first two may run side by side and the last must wait for both.
template <unsigned threads>
struct ScheduledOrbits : Queries<threads> {
  struct Moon {
    Position position;
  };
  Schedule schedule;

  void spawn(Position p, Velocity v) { this->world.spawn(p, v, Moon{{p.y, p.x}}); }
  auto mover() {
    schedule.set_parallel(true);
    schedule.add("planets", orbit);
    schedule.add("moons", [](Moon& moon, const Velocity& v) { orbit(moon.position, v); });
    schedule.add("tides", [](Position& p, const Moon& moon) { orbit(p, {moon.position.x, 0}); });
    return [this] { schedule.run(this->world, dt); };
  }
};

}  // namespace vitrine::bench

void vitrine_bench_enter(std::vector<vitrine::bench::Entry>& entries) {
  using namespace vitrine::bench;
#ifdef BENCH_UNOPTIMISED
  entries.push_back({"debug_iterate", "Vitrine", "each", iterate<Queries<>, 3>});
  entries.push_back({"debug_iterate", "Vitrine", "range for", iterate<RangeFor, 3>});
#else
  enter_basics<Queries<>>(entries, "Vitrine", "plain");
  enter_seven_systems<Queries<>>(entries, "Vitrine", "queries");
  enter_seven_systems<Queries<1, true>>(entries, "Vitrine", "queries, simd");
  enter_seven_systems<Scheduled<false>>(entries, "Vitrine", "schedule");
  enter_seven_systems<Scheduled<true>>(entries, "Vitrine", "set_parallel");
  enter_seven_systems<Scheduled<true, true>>(entries, "Vitrine", "set_parallel, simd");
  entries.insert(entries.end(),
                 {
                     {"iterate", "Vitrine", "range for", iterate<RangeFor>},
                     {"get", "Vitrine", "mutable", get<MutableGet>},
                     {"get_list", "Vitrine", "get_each", get_each},
                     {"add_remove_sparse", "Vitrine", "plain", add_remove<Queries<>, SparseDamage>},
                     {"par_each", "Vitrine", "two threads", iterate<ParEachOrbit, 4>},
                     {"par_each", "1 thread", "each", iterate<EachOrbit, 4>},
                     {"par_schedule", "Vitrine", "two threads", iterate<ScheduledOrbits<2>, 3>},
                     {"par_schedule", "1 thread", "schedule", iterate<ScheduledOrbits<1>, 3>},
                     {"instantiate", "Vitrine", "plain", spawn_n<Prefabs>},
                     {"restore", "Vitrine", "plain", restore<Queries<>>},
                     {"relations", "Vitrine", "plain", relations<Queries<>>},
                     {"worst_spawn", "Vitrine", "plain", worst_spawn<Queries<>>},
                     {"compile_include", "Vitrine", "plain",
                      [](Trial& trial) {
                        return compile(trial, BENCH_COMPILER, only_including("vitrine/ecs.hpp"));
                      }},
                     {"compile_game", "Vitrine", "plain",
                      [](Trial& trial) { return compile(trial, BENCH_COMPILER, BENCH_GAME); }},
                 });
#endif
}
