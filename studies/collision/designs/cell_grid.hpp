// The grid of I5 and I6. Each cell is an entity with a list of bodies, found through a hash map.
// Cells are as wide as a body, so all that a body touches is in the 3 x 3 block around its own.
#pragma once

#include "designs/record_list.hpp"

#include <unordered_map>
#include <vector>

namespace study {

struct Cell {
  CellKey key;
  std::vector<Entity> bodies;
};

// A resource.
struct CellGrid {
  static constexpr vitrine::ComponentOptions vitrine_options{.saved = false};

  Vec2 view{0};  // The one that it was built for.
  std::unordered_map<CellKey, Entity, HashCellKey> cells;
};

// Records what `a` touches among `others`.
inline void test_against(const World& world, Entity a, const std::vector<Entity>& others,
                         Records& records) {
  const Body& a_body = world.get<Body>(a);
  const Vec2 a_at = world.get<Position>(a).at;
  for (const Entity b : others) {
    if (a >= b) continue;
    const Body& b_body = world.get<Body>(b);
    if (!may_touch(a_body, b_body)) continue;
    if (const auto found = touch(a_at, a_body, world.get<Position>(b).at, b_body)) {
      records.all.push_back({a, b, *found});
    }
  }
}

// The system "detect" must follow "fill_cells".
void install_cell_grid(World& world, Schedule& schedule);

}  // namespace study
