// I5: a grid, walked cell by cell.
//
// The nine look-ups are shared by all the bodies of a cell, which pays in a crowd. But they are
// made for empty cells too, so an empty scene already has a price.
#include "designs/cell_grid.hpp"

namespace study {
namespace per_cell {

void detect(World& world) {
  const CellGrid& grid = world.resource<CellGrid>();
  Records& records = world.resource<Records>();
  for (const auto [cell] : world.query<const Cell>()) {
    for (const CellKey step : block_of_nine) {
      const auto neighbour = grid.cells.find({cell.key.x + step.x, cell.key.y + step.y});
      if (neighbour == grid.cells.end()) continue;
      // The published design copies the list.
      // NOLINTNEXTLINE(performance-unnecessary-copy-initialization)
      const std::vector<Entity> others{world.get<const Cell>(neighbour->second).bodies};
      for (const Entity body : cell.bodies) test_against(world, body, others, records);
    }
  }
}

}  // namespace per_cell

vitrine::ComponentId install_i5(World& world, Schedule& schedule) {
  install_cell_grid(world, schedule);
  schedule.add("detect", per_cell::detect).in("collide").after("fill_cells");
  return install_record_list(world, schedule);
}

}  // namespace study
