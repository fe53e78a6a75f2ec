// I6: the grid of I5, walked body by body.
//
// Empty cells cost nothing, so it starts far ahead of I5. But each body makes the nine look-ups
// itself, and in no useful order, so it falls behind once there are more bodies than cells.
#include "designs/cell_grid.hpp"

namespace study {
namespace per_entity {

void detect(World& world) {
  const Rules& rules = world.resource<Rules>();
  const CellGrid& grid = world.resource<CellGrid>();
  Records& records = world.resource<Records>();
  for (const auto [body, position] : world.query<Entity, const Position>()) {
    const CellKey key = cell_of(rules, position.at);
    if (!grid.cells.contains(key)) continue;
    for (const CellKey step : block_of_nine) {
      const auto neighbour = grid.cells.find({key.x + step.x, key.y + step.y});
      if (neighbour == grid.cells.end()) continue;
      // The published design copies the list.
      // NOLINTNEXTLINE(performance-unnecessary-copy-initialization)
      const std::vector<Entity> others{world.get<const Cell>(neighbour->second).bodies};
      test_against(world, body, others, records);
    }
  }
}

}  // namespace per_entity

vitrine::ComponentId install_i6(World& world, Schedule& schedule) {
  install_cell_grid(world, schedule);
  schedule.add("detect", per_entity::detect).in("collide").after("fill_cells");
  return install_record_list(world, schedule);
}

}  // namespace study
