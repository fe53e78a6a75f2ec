#include "base/text/text.hpp"
#include "cli/arguments.hpp"
#include "cli/commands.hpp"
#include "cli/game_session.hpp"
#include "cli/interruption.hpp"
#include "cli/terminal.hpp"
#include "console/hub/time_travel.hpp"

namespace vitrine::cli {
namespace {

std::string frames_text(std::uint64_t count) { return text::counted(count, "frame", "frames"); }

// False if no frame came for --timeout seconds.
bool follow_recording(GameSession& session, const Options& options) {
  const hub::TimeTravel& travel = session.game().time_travel();
  StatusLine line;
  std::uint64_t frames = 0;
  auto last_frame_at = hub::Clock::now();
  const auto over = [&] {
    return interrupted != 0 || !travel.state().writing || session.game().misuse();
  };
  while (!session.wait_until(over, std::chrono::milliseconds(50))) {
    const hub::RecordingState state = travel.state();
    if (state.frames != frames) last_frame_at = hub::Clock::now();
    frames = state.frames;
    const std::chrono::duration<double> silence = hub::Clock::now() - last_frame_at;
    if (options.timeout && silence.count() > *options.timeout) return false;
    line.show(frames_text(frames) + ", " + text::bytes_text(state.bytes) + "; Ctrl-C ends it");
  }
  return true;
}

}  // namespace

void run_record(const Options& options) {
  check_writable(options.output);
  GameSession session(options, hub::Capability::recording);
  catch_interruptions();
  hub::TimeTravel& travel = session.game().time_travel();
  require(travel.start_file({options.output, !options.no_detail, options.past, options.frames}));
  tell("recording to " + options.output);
  const bool answered = follow_recording(session, options);
  // The limit of frames may have been reached before it.
  const bool misused =
      session.game().misuse() && (options.frames == 0 || travel.state().frames != options.frames);
  const Status misuse = misused ? session.misuse_error() : Status();
  travel.stop_file();

  const hub::RecordingState state = travel.state();
  const std::string kept = frames_text(state.frames) + " (" + text::bytes_text(state.bytes) + ")";
  if (state.dropped != 0) {
    tell("note: the recorder could not keep up, and left out " + frames_text(state.dropped));
  }
  // Also for a file that is cut off, which is good as far as it goes.
  if (options.json && state.frames != 0 && (state.loss || (state.problem.empty() && answered))) {
    JsonObject json;
    json.count("frames", state.frames)
        .count("dropped", state.dropped)
        .count("lost", state.loss.value_or(recording::Loss{}).frames)
        .flag("cut_off", state.loss.has_value())
        .count("bytes", state.bytes);
    print(add_misuse(json, misused ? session.game().misuse() : std::nullopt).document());
  }
  if (!misuse) {
    tell(state.frames == 0 ? "nothing was recorded"
                           : options.output + " has " + kept + ", up to the misuse");
    if (!state.problem.empty()) tell(state.problem);
    throw Failure{misuse.error().message};
  }
  if (!state.problem.empty()) {
    throw Failure{(answered ? "" : "timed out: the game fell silent; ") + state.problem +
                  (state.frames == 0 ? "; nothing was recorded" : "; it ends after " + kept)};
  }
  if (state.frames == 0) throw Failure{"no frame came from the game, so nothing was recorded"};
  if (!answered) throw Failure{"timed out: the game fell silent; the file holds " + kept};
  if (!session.game().online() && state.frames != options.frames) {
    tell("the game has gone");
    if (state.end_unchecked) {
      tell("note: a game built with Vitrine 1.0 does not say whether its last frames are missing");
    }
  }
  if (!options.json) print("saved " + kept + " to " + text::printable(options.output) + '\n');
}

}  // namespace vitrine::cli
