#include <vitrine/ecs.hpp>

#include <cstdio>
#include <span>

struct Position {
  float x, y;
};
struct Velocity {
  float dx, dy;
};
struct Frozen {};
struct Player {};

int main() {
  vitrine::World world;
  world.spawn_n(3, [](std::size_t index) {
    return std::pair{Position{0, 1 - float(index)}, Velocity{1, 0}};
  });
  world.spawn(Position{0, 9}, Player{});

  auto moving = world.query<Position, const Velocity>().without<Frozen>();
  moving.each([](Position& p, const Velocity& v) { p.x += v.dx; });
  moving.par_each([](Position& p, const Velocity& v) { p.x += v.dx; });
  moving.each_chunk([](std::span<Position> p, std::span<const Velocity> v) {
    for (std::size_t row = 0; row < p.size(); ++row) p[row].x += v[row].dx;
  });
  for (auto [p, v] : moving) p.x += v.dx;

  world.query<const Position, const Velocity*>().each_sorted(
      [](const Position& p, const Velocity*) { return p.y; },
      [](const Position& p, const Velocity* v) {
        std::printf("%g %g %s\n", p.x, p.y, v ? "moves" : "stands");
      });
  auto [player] = world.query<Position>().with<Player>().single();
  std::printf("the player is at %g\n", player.y);

  world.query<Position, const Velocity>().each(vitrine::simd([](Position& p, const Velocity& v) {
    if (p.y < 0) p.y = v.dy;
  }));
  std::printf("lowest at %g\n", world.get<Position>(moving.entities().back()).y);

  moving.set_all(Frozen{});
  world.query<Frozen>().remove_all<Velocity>();
  world.query<>().any_of<Frozen, Velocity>().destroy_all();
  std::printf("%zu left\n", world.size());
}

// Prints:
// 4 -1 moves
// 4 0 moves
// 4 1 moves
// 0 9 stands
// the player is at 9
// lowest at 0
// 1 left
