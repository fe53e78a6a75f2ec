#include "console/hub/standstill.hpp"

namespace vitrine::hub {
namespace {

std::uint64_t count_hits(Connection& game) {
  std::uint64_t hits = 0;
  for (const BreakpointState& breakpoint : game.time_travel().breakpoints())
    hits += breakpoint.hits;
  return hits;
}

}  // namespace

Standstill::Standstill(const std::shared_ptr<Connection>& game) {
  if (game->lacks(Capability::pausing) || game->run_state().paused) return;
  paused_ = game;
  hits_ = count_hits(*game);
  game->run(wire::RunCommand::pause);
}

Standstill::~Standstill() {
  const std::shared_ptr<Connection> game = paused_.lock();
  if (game && count_hits(*game) <= hits_) game->run(wire::RunCommand::resume);
}

}  // namespace vitrine::hub
