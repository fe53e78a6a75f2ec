// Capturing a column of containers, beside copying it with the copy constructor.
#include <vitrine/reflect.hpp>
#include <vitrine/snapshot_writer.hpp>

#include <map>
#include <random>
#include <unordered_map>
#include <variant>
#include <vector>

#include "measure.hpp"
#include "rows.hpp"

namespace vitrine::bench {
namespace container_rows {

struct Idle {};
struct Walk {
  float x, y, z;
};
struct Carry {
  Entity what, to;
};
struct Say {
  std::string words;
};

template <class T>
struct Component {
  T value;
};

// Both sides write into memory that they have used before. Freeing the last copy is not timed.
template <class T, class Make>
Comparison capture_and_copy(std::size_t count, Make make) {
  std::mt19937 random(1);
  std::vector<Component<T>> column;
  for (std::size_t row = 0; row < count; ++row) column.push_back({make(random)});

  SnapshotWriter writer;
  std::vector<Component<T>> copy;
  Comparison best{1e9, 1e9};
  for (int round = 0; round < 5; ++round) {
    best.ours =
        std::min(best.ours, time_ms([&] {
                   writer.begin_pool(
                       writer.add_component(type_of<Component<T>>(), {.role = Role::event}), count);
                   writer.add_pool_rows(count, nullptr, nullptr, column.data());
                   require(writer.finish()->notes.empty(), "values were left out");
                 }));
    copy.clear();
    best.peer = std::min(best.peer, time_ms([&] { copy.assign(column.begin(), column.end()); }));
  }
  return best;
}

template <class Map>
Map eight_entries(std::mt19937& random) {
  Map map;
  while (map.size() < 8) map.emplace(static_cast<int>(random() % 1000), 1);
  return map;
}

template <class Variant>
Variant any_task(std::mt19937& random) {
  const auto choice = random() % 3;
  if (choice == 0) return Idle{};
  if (choice == 1) return Walk{1, 2, 3};
  return std::variant_alternative_t<2, Variant>{};
}

}  // namespace container_rows

ContainerResult measure_containers(std::size_t count) {
  using namespace container_rows;
  using Plain = std::variant<Idle, Walk, Carry>;
  using WithText = std::variant<Idle, Walk, Say>;
  using Ordered = std::map<int, int>;
  using Unordered = std::unordered_map<int, int>;
  return {capture_and_copy<Ordered>(count / 8, eight_entries<Ordered>),
          capture_and_copy<Unordered>(count / 8, eight_entries<Unordered>),
          capture_and_copy<Plain>(count, any_task<Plain>),
          capture_and_copy<WithText>(count, any_task<WithText>)};
}

}  // namespace vitrine::bench
