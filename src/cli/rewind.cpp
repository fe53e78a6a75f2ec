#include "base/text/text.hpp"
#include "cli/arguments.hpp"
#include "cli/commands.hpp"
#include "cli/game_session.hpp"
#include "cli/save.hpp"
#include "cli/terminal.hpp"
#include "console/hub/time_travel.hpp"
#include "game/wire/rewind_answer.hpp"

namespace vitrine::cli {
namespace {

// It stops the game, so that the frame does not leave the ring meanwhile.
std::shared_ptr<const recording::Recording> remembered_frames(GameSession& session) {
  hub::Connection& game = session.game();
  hub::TimeTravel& travel = game.time_travel();
  const auto await = [&](auto ready) {
    session.await([&] { return game.misuse() || ready(travel.past()); });
    if (game.misuse()) throw Failure{session.misuse_error().message};
  };
  require(travel.follow(true, false));
  await([](const auto& past) { return !past->frames().empty(); });
  game.run(wire::RunCommand::pause);
  await([&](const auto& past) {
    const wire::RunState state = game.run_state();
    return state.paused && past->frames().back().number == state.frame;
  });
  return travel.past();
}

}  // namespace

void run_rewind(const Options& options) {
  if (!options.frame) throw wrong_call("--frame is required");
  if (!options.output.empty()) check_writable(options.output);
  GameSession session(options, hub::Capability::rewind);
  const std::shared_ptr<const recording::Recording> past = remembered_frames(session);
  const std::string frame = "frame " + std::to_string(*options.frame);
  const std::optional<std::size_t> position = past->find_number(*options.frame);
  if (!position) {
    throw Failure{"the game does not remember " + frame + ", only " +
                  std::to_string(past->frames().front().number) + " to " +
                  std::to_string(past->frames().back().number) +
                  "; it remembers earlier frames if its Probe has .recorder = {.on = true}"};
  }
  const std::string answer = session.rewind(past->frames()[*position].serial);
  if (!wire::has_rewound(answer)) throw Failure{answer};
  if (!options.output.empty())
    save_file(session.take_snapshot().snapshot, options.output, session.programs());
  if (options.json) {
    print(JsonObject()
              .count("frame", *options.frame)
              .flag("complete", answer.empty())
              .text("unrestored", answer.empty() ? "" : answer.substr(wire::rewound_in_part.size()))
              .document());
  } else if (answer.empty()) {
    print("rewound to " + frame + '\n');
  }
  if (!answer.empty()) throw Failure{answer};
}

}  // namespace vitrine::cli
