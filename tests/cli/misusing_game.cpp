// misusing_game WHERE SECONDS [CRASH_FILE]: needs the Health of #0, which a console can take away.
// WHERE is the place that asks for it: system, worker, observer, destructor, scope or ref; or it is
// "read-only" or "recorded", which lose it by themselves. SECONDS is seconds_at_misuse.
#include <vitrine/vitrine.hpp>

#include <sys/resource.h>
#include <chrono>
#include <string>
#include <thread>

struct Health {
  int hp;
};
struct Healer {
  int healed;
};
struct Grave {
  vitrine::World* world = nullptr;
  ~Grave() {
    if (world != nullptr) (void)world->resource<Healer>();
  }
};

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const std::string where = argv[1];
  const double seconds = std::stod(argv[2]);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);

  vitrine::ThreadPool threads{3};
  vitrine::World world{{.executor = &threads}};
  const vitrine::Entity hero = world.spawn(Health{10}, Healer{7});
  world.spawn_n(where == "worker" ? 200'000 : 2, Healer{});
  if (where == "destructor") world.get<Grave>(world.spawn(Grave{})).world = &world;
  vitrine::Probe probe{world,
                       {.name = "clinic",
                        .read_only = where == "read-only",
                        .recorder = {.crash_file = argc > 3 ? argv[3] : ""},
                        .seconds_at_misuse = seconds}};

  vitrine::Schedule schedule;
  if (where == "worker") {
    schedule.add("heal", [&](vitrine::World& same) {
      same.query<Healer>().par_each(
          [&](Healer& healer) { healer.healed = std::as_const(same).get<Health>(hero).hp; });
    });
  } else if (where == "observer") {
    world.on_set<Healer>(
        [&](vitrine::Entity entity, const Healer&) { ++world.get<Health>(entity).hp; });
  } else if (where == "ref") {
    schedule.add("heal", [&] {
      if (!world.has<Health>(hero)) ++vitrine::Ref<Health> {
        } -> hp;
    });
  } else if (where != "scope") {
    schedule.add("heal", [&](Healer& healer) { healer.healed = world.get<Health>(hero).hp; });
  }
  if (where == "read-only" || where == "recorded") (void)probe.wait_for_recording(60);
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    if ((where == "read-only" || where == "recorded") && world.frame() == 5) {
      world.remove<Health>(hero);
    }
    if (where == "scope") {
      const vitrine::Scope scope{world, "heal"};
      (void)world.get<Health>(hero);
    }
    schedule.run(world);
  }
}
