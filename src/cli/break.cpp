#include "cli/arguments.hpp"
#include "cli/changes.hpp"
#include "cli/commands.hpp"
#include "cli/game_session.hpp"
#include "cli/save.hpp"
#include "cli/terminal.hpp"
#include "console/history/breakpoints.hpp"
#include "console/hub/time_travel.hpp"

namespace vitrine::cli {
namespace {

wire::Breakpoint breakpoint_for(const analysis::View& view, const Options& options,
                                std::uint32_t version) {
  check_query(view, options.query);
  wire::Breakpoint breakpoint =
      require(options.dies ? diagnosis::break_on_death(view, options.query, version)
              : options.field.empty()
                  ? diagnosis::break_on_match(view, options.query, version)
                  : diagnosis::break_on_change(view, options.field, options.query, version),
              ExitStatus::wrong_call);
  breakpoint.trap = options.trap;
  return breakpoint;
}

}  // namespace

void run_break(const Options& options) {
  if (!options.output.empty()) check_writable(options.output);
  GameSession session(options, hub::Capability::breakpoints);
  hub::TimeTravel& travel = session.game().time_travel();
  const analysis::View names(session.look());
  require(travel.add_breakpoint(breakpoint_for(names, options, session.game().info().protocol),
                                options.query));
  if (const std::size_t count = rows_matching(names, options.query).size();
      count != 0 && !options.dies && options.field.empty()) {
    tell("note: the query matches " + entities_text(count) +
         " already; only a new match stops the game");
  }
  tell("waiting for the breakpoint");
  if (!session.follow_until([&] { return travel.hit().has_value(); })) {
    throw Failure{"the game has gone, and never hit the breakpoint"};
  }
  const wire::BreakpointHit hit = *travel.hit();
  if (!options.output.empty()) {
    Snapshot snapshot = session.take_snapshot().snapshot;
    snapshot.frame = hit.frame;  // The game stands inside it, and has not counted it yet.
    save_file(snapshot, options.output, session.programs());
  }
  if (options.json) {
    return print(JsonObject()
                     .count("frame", hit.frame)
                     .text("system", hit.system)
                     .text("entity", to_string(hit.entity))
                     .count("count", hit.entities)
                     .document());
  }
  print(sighting_text(hit.frame, hit.system, hit.entity, hit.entities) + '\n');
}

}  // namespace vitrine::cli
