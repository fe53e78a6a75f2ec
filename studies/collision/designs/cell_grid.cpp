#include "designs/cell_grid.hpp"

namespace study {
namespace cell_grid {

void build(World& world) {
  const Rules& rules = world.resource<Rules>();
  CellGrid grid{.view = rules.view};
  const CellKey last = last_cell(rules);
  for (int y = -1; y <= last.y; ++y) {
    for (int x = -1; x <= last.x; ++x) grid.cells[{x, y}] = world.spawn(Cell{.key = {x, y}});
  }
  world.resource<CellGrid>() = std::move(grid);
}

void rebuild_on_resize(World& world) {
  if (world.resource<CellGrid>().view == world.resource<Rules>().view) return;
  world.query<Cell>().destroy_all();
  build(world);
}

void empty(Cell& cell) { cell.bodies.clear(); }

// A body off the grid collides with nothing.
void fill(World& world) {
  const Rules& rules = world.resource<Rules>();
  const CellGrid& grid = world.resource<CellGrid>();
  for (const auto [body, position] : world.query<Entity, const Position>()) {
    const auto cell = grid.cells.find(cell_of(rules, position.at));
    if (cell != grid.cells.end()) world.get<Cell>(cell->second).bodies.push_back(body);
  }
}

}  // namespace cell_grid

void install_cell_grid(World& world, Schedule& schedule) {
  world.set_resource(CellGrid{});
  schedule.add("build_grid", cell_grid::build).in("startup");
  schedule.add("rebuild_grid", cell_grid::rebuild_on_resize).in("prepare");
  schedule.add("empty_cells", cell_grid::empty).in("prepare");
  schedule.add("fill_cells", cell_grid::fill).in("collide").after("move");
}

}  // namespace study
