#include "base/file_names.hpp"
#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "cli/arguments.hpp"
#include "cli/commands.hpp"
#include "cli/game_session.hpp"
#include "cli/save.hpp"
#include "cli/terminal.hpp"

namespace vitrine::cli {
namespace {

std::string milliseconds_text(double time) {
  return number_text(round_to(time, time < 10 ? 2 : 1)) + " ms";
}

}  // namespace

void run_capture(const Options& options) {
  if (detail::has_ending(options.output, ".vrec")) {
    throw wrong_call("capture saves one snapshot; for a recording (.vrec), use 'vitrine record'");
  }
  check_writable(options.output);
  std::optional<GameSession> session(std::in_place, options, hub::Capability::snapshots);
  const auto [snapshot, timings] = session->take_snapshot();
  const std::optional<wire::Misuse> misuse = session->game().misuse();
  session.reset();
  save_file(snapshot, options.output, programs_for(options));
  if (options.json) {
    JsonObject json;
    json.count("entities", snapshot.entity_count())
        .count("bytes", timings.bytes)
        .number("pause_ms", round_to(timings.pause_ms, 4))
        .number("total_ms", round_to(timings.total_ms, 4))
        .number("wait_ms", round_to(timings.wait_ms, 4))
        .number("send_ms", round_to(timings.send_ms, 4))
        .number("decode_ms", round_to(timings.decode_ms, 4))
        .count("frame", snapshot.frame)
        .text("name", snapshot.name);
    return print(add_misuse(json, misuse).document());
  }
  print("saved " + entities_text(snapshot.entity_count()) + " (" + text::bytes_text(timings.bytes) +
        ") to " + text::printable(options.output) + "\nready in " +
        milliseconds_text(timings.total_ms) + ": waited " + milliseconds_text(timings.wait_ms) +
        " for the frame to end, game paused " + milliseconds_text(timings.pause_ms) + ", sent in " +
        milliseconds_text(timings.send_ms) + ", decoded in " +
        milliseconds_text(timings.decode_ms) + '\n');
}

}  // namespace vitrine::cli
