// The floor: plain vectors, with no handles and no queries, and loops built for AVX2.

#include <new>
#include <tuple>

#include "workloads.hpp"

namespace vitrine::bench {

// Keeps vector loads from straddling cache lines.
template <class T>
struct CacheAligned {
  using value_type = T;
  static constexpr std::align_val_t alignment{64};

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), alignment));
  }
  void deallocate(T* values, std::size_t) { ::operator delete(values, alignment); }
  bool operator==(const CacheAligned&) const = default;
};

template <class T>
using Array = std::vector<T, CacheAligned<T>>;

template <class System, class... Components>
void loop(System system, std::size_t count, Components* __restrict... arrays) {
  for (std::size_t i = 0; i < count; ++i) system(arrays[i]...);
}

#ifdef __x86_64__
template <class System, class... Components>
[[gnu::target("avx2"), gnu::flatten]] void loop_avx2(System system, std::size_t count,
                                                     Components* __restrict... arrays) {
  loop(system, count, arrays...);
}
#endif

// An array for each component; those that its entities lack stay empty.
struct Table {
  std::tuple<Array<Position>, Array<Velocity>, Array<Data>, Array<Health>, Array<Damage>,
             Array<Player>, Array<Sprite>>
      arrays;

  template <class T>
  Array<T>& of() {
    return std::get<Array<T>>(arrays);
  }

  template <class... Components, class System>
  void run(System system) {
    const std::size_t count = std::min({of<Components>().size()...});
    if (count == 0) return;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) return loop_avx2(system, count, of<Components>().data()...);
#endif
    loop(system, count, of<Components>().data()...);
  }
};

struct Arrays {
  std::array<Table, everything + 1> tables;  // By mix.
  std::vector<Table*> used;
  Table& moving = tables[moves];
  Table& tagged = tables[0];

  void spawn(Position p, Velocity v) {
    moving.of<Position>().push_back(p);
    moving.of<Velocity>().push_back(v);
  }
  void spawn(const Actor& actor) {
    Table& table = tables[actor.mix];
    if (table.of<Position>().empty()) used.push_back(&table);
    for_each_component(actor, [&]<class T>(const T& value) { table.of<T>().push_back(value); });
  }
  void spawn_n(std::size_t count, Position p, Velocity v) {
    moving.of<Position>().assign(count, p);
    moving.of<Velocity>().assign(count, v);
  }
  void destroy_moving() { moving = {}; }
  // Tagging fills the vectors that hold the tagged entities.
  void tag_moving() {
    tagged = moving;
    moving.of<Position>().clear();
    moving.of<Velocity>().clear();
  }
  std::size_t count_tagged() { return tagged.of<Position>().size(); }

  template <class T, class Function>
  void each(Function function) {
    for (Table& table : tables) std::for_each(table.of<T>().begin(), table.of<T>().end(), function);
  }
  auto mover() {
    return [this] { moving.run<Position, Velocity>(movement); };
  }
  template <class... Components, class System>
  void run(System system) {
    for (Table* table : used) table->run<Components...>(system);
  }
  auto frame(Screen& screen) {
    return [this, &screen] {
      run<Position, Velocity>(movement);
      run<Data>(churn_data);
      run<Position, Velocity, Data>(steer);
      run<Health>(live_and_die);
      run<Health, Damage>(take_damage);
      run<Sprite, Player, Health>(choose_sprite);
      run<Position, Sprite>(render_to(screen));
    };
  }
};

// Copies the bytes that a snapshot has: the components, and a handle for each entity.
struct SavedArrays : Arrays {
  Array<std::uint64_t> handles;

  void spawn(Position p, Velocity v) {
    Arrays::spawn(p, v);
    handles.push_back(handles.size());
  }
  auto save() { return std::pair{moving, handles}; }
  void restore(const std::pair<Table, Array<std::uint64_t>>& saved) {
    std::tie(moving, handles) = saved;
  }
};

}  // namespace vitrine::bench

void vitrine_bench_enter(std::vector<vitrine::bench::Entry>& entries) {
  using namespace vitrine::bench;
  entries.insert(entries.end(),
                 {{"iterate", "Arrays", "vectors", iterate<Arrays>},
                  {"spawn", "Arrays", "vectors", spawn<Arrays>},
                  {"instantiate", "Arrays", "vectors", spawn_n<Arrays>},
                  {"restore", "Arrays", "memcpy", restore<SavedArrays>},
                  {"spawn_n", "Arrays", "vectors", spawn_n<Arrays>},
                  {"destroy_matching", "Arrays", "vectors", destroy_matching<Arrays>},
                  {"tag_matching", "Arrays", "vectors", tag_matching<Arrays>}});
  enter_seven_systems<Arrays>(entries, "Arrays", "vectors");
}
