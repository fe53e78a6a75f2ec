// The entities of the stress example and of the snapshot benchmarks. Each one's values follow from
// its number alone.
#pragma once

#include <vitrine/ecs.hpp>

#include <cstddef>
#include <string>
#include <tuple>

namespace stress {

struct s1 {
  int i;
  double d;
};
struct s2 {
  int a, b;
  std::string text;
};
struct s3 {
  float f;
  double d;
  char c;
  int i;
};
struct s4 {
  std::string first, second;
};

enum class Shape { simple, complex };

struct Values {
  explicit Values(std::size_t number)
      : i(static_cast<int>(number)),
        d(static_cast<double>(number) * 0.5),
        f(static_cast<float>(number) * 0.25F),
        c(static_cast<char>('a' + number % 26)),
        text("entity " + std::to_string(number)) {}

  [[nodiscard]] s1 one() const { return {i + 1, d + 0.125}; }
  [[nodiscard]] s2 two() const { return {i + 2, -i, "s2 of " + text}; }
  [[nodiscard]] s3 three() const { return {f + 1, d * 3, c, i + 3}; }
  [[nodiscard]] s4 four() const { return {"s4 of " + text, std::to_string(i) + c}; }

  int i;
  double d;
  float f;
  char c;
  std::string text;
};

// Spawns the entities numbered from `first` on. Complex ones take turns among four archetypes.
// extra(number) gives a std::tuple of further components.
template <class Extra>
void spawn(vitrine::World& world, Shape shape, std::size_t first, std::size_t count, Extra extra) {
  const auto spawn_share = [&](std::size_t turn, std::size_t turns, auto components) {
    world.spawn_n((count + turns - 1 - turn) / turns, [&](std::size_t index) {
      const std::size_t number = first + index * turns + turn;
      return std::tuple_cat(components(Values(number)), extra(number));
    });
  };
  if (shape == Shape::simple) {
    return spawn_share(0, 1, [](const Values& v) { return std::tuple{v.i, v.d, v.f, v.text}; });
  }
  spawn_share(0, 4, [](const Values& v) { return std::tuple{v.i, v.one(), v.two(), v.text}; });
  spawn_share(1, 4, [](const Values& v) { return std::tuple{v.i, v.two(), v.three(), v.f, v.d}; });
  spawn_share(2, 4, [](const Values& v) { return std::tuple{v.i, v.three(), v.text, v.c, v.d}; });
  spawn_share(3, 4, [](const Values& v) {
    return std::tuple{v.i, v.four(), v.one(), v.three(), v.text, v.f, v.d, v.c};
  });
}

inline void spawn(vitrine::World& world, Shape shape, std::size_t first, std::size_t count) {
  spawn(world, shape, first, count, [](std::size_t) { return std::tuple{}; });
}

}  // namespace stress
