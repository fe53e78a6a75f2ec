// What VECS.h costs: its view loop beside an EnTT group, and its calls beside the World's own.
#include "VECS.h"

#if defined(BENCH_HAS_ENTT)
#include <entt/entity/registry.hpp>
#endif

#include <cstdio>
#include <limits>
#include <memory>
#include <numeric>
#include <random>

namespace {

struct Position {
  float x, y;
};
struct Velocity {
  float dx, dy;
};

Position start_of(std::size_t index) { return {static_cast<float>(index % 1024), 0}; }
constexpr Velocity velocity{1, 2};

// The best of several times, in nanoseconds for each entity.
class Best {
 public:
  template <class Work>
  [[gnu::noinline]] void time(std::size_t count, Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
    nanoseconds = std::min(nanoseconds, taken.count() / static_cast<double>(count));
  }

  double nanoseconds = std::numeric_limits<double>::infinity();
};

struct CallTimes {
  Best insert, get, put, erase;
  double checksum = 0;
};

struct WorldCalls {
  using Id = vitrine::Entity;
  vitrine::World world;
  VITRINE_INLINE Id insert(Position position) { return world.spawn(position, velocity); }
  VITRINE_INLINE float get(Id id) { return world.get<const Position>(id).x; }
  VITRINE_INLINE void put(Id id, Position position) { world.set(id, position); }
  VITRINE_INLINE void erase(Id id) { world.destroy(id); }
};

struct RegistryCalls {
  using Id = vecs::Handle;
  vecs::Registry registry;
  VITRINE_INLINE Id insert(Position position) { return registry.Insert(position, velocity); }
  VITRINE_INLINE float get(Id id) { return registry.Get<Position>(id).x; }
  VITRINE_INLINE void put(Id id, Position position) { registry.Put(id, position); }
  VITRINE_INLINE void erase(Id id) { registry.Erase(id); }
};

template <class Calls>
void time_calls(std::size_t count, CallTimes& times) {
  const auto calls = std::make_unique<Calls>();
  std::vector<typename Calls::Id> ids(count);
  times.insert.time(count, [&] {
    for (std::size_t i = 0; i < count; ++i) ids[i] = calls->insert(start_of(i));
  });
  std::shuffle(ids.begin(), ids.end(), std::mt19937(1));
  times.put.time(count, [&] {
    for (std::size_t i = 0; i < count; ++i) calls->put(ids[i], start_of(i));
  });
  times.get.time(count, [&] {
    long sum = 0;
    for (const auto id : ids) sum += static_cast<long>(calls->get(id));
    times.checksum += static_cast<double>(sum);
  });
  times.erase.time(count, [&] {
    for (const auto id : ids) calls->erase(id);
  });
}

void print_row(const char* work, const Best& ours, const char* peer_name, const Best& peer,
               double limit) {
  const double ratio = ours.nanoseconds / peer.nanoseconds;
  std::printf("  %-10s %8.2f ns   %-10s %8.2f ns   %5.2fx   %s %.1fx\n", work, ours.nanoseconds,
              peer_name, peer.nanoseconds, ratio, ratio <= limit ? "within" : "OVER", limit);
}

bool compare_calls(std::size_t count, int rounds) {
  CallTimes world;
  CallTimes registry;
  for (int round = 0; round < rounds; ++round) {
    time_calls<WorldCalls>(count, world);
    time_calls<RegistryCalls>(count, registry);
  }
  print_row("Insert", registry.insert, "spawn", world.insert, 1.5);
  print_row("Get", registry.get, "get", world.get, 1.5);
  print_row("Put", registry.put, "set", world.put, 1.5);
  print_row("Erase", registry.erase, "destroy", world.erase, 1.5);
  return world.checksum == registry.checksum;
}

#if defined(BENCH_HAS_ENTT)
bool compare_loops(std::size_t count, int rounds) {
  vecs::Registry registry;
  entt::registry peer;
  const auto group = peer.group<Position, Velocity>();
  for (std::size_t i = 0; i < count; ++i) {
    registry.Insert(start_of(i), velocity);
    const entt::entity id = peer.create();
    peer.emplace<Position>(id, start_of(i));
    peer.emplace<Velocity>(id, velocity);
  }
  Best view_time;
  Best group_time;
  for (int round = 0; round < rounds; ++round) {
    view_time.time(count, [&] {
      for (auto [p, v] : registry.GetView<Position&, Velocity>()) {
        p().x += v.dx;
        p().y += v.dy;
      }
    });
    group_time.time(count, [&] {
      group.each([](Position& p, const Velocity& v) {
        p.x += v.dx;
        p.y += v.dy;
      });
    });
  }
  print_row("view loop", view_time, "EnTT group", group_time, 6);
  double difference = 0;
  for (const Position p : registry.GetView<Position>()) difference += p.x + p.y;
  group.each([&](const Position& p, const Velocity&) { difference -= p.x + p.y; });
  return difference == 0;
}
#else
bool compare_loops(std::size_t, int) {
  std::printf("  view loop  skipped: EnTT was not found\n");
  return true;
}
#endif

}  // namespace

int main(int argc, char** argv) {
  const bool quick = argc == 2 && std::string_view(argv[1]) == "--quick";
  if (argc > 1 && !quick) {
    std::fprintf(stderr, "usage: vecs_bench [--quick]\n");
    return 2;
  }
  for (const auto& [count, rounds] : {std::pair<std::size_t, int>{16'384, 60}, {1'000'000, 7}}) {
    std::printf("VECS.h with %zu entities; Get, Put and Erase in shuffled order\n", count);
    if (!compare_loops(count, 3 * rounds) || !compare_calls(count, rounds)) {
      std::fprintf(stderr, "vecs_bench: the checksums disagree\n");
      return 1;
    }
    if (quick) break;
  }
}
