#include "analysis/cells.hpp"
#include "cli/arguments.hpp"
#include "cli/changes.hpp"
#include "cli/commands.hpp"
#include "cli/input_file.hpp"
#include "cli/terminal.hpp"
#include "diagnosis/search.hpp"

namespace vitrine::cli {

void run_find(const Options& options) {
  const InputFile file(options.file);
  const diagnosis::SharedRecording& recording = file.recording();
  const analysis::View last(file.snapshot(options.frame));
  check_query(last, options.query);
  tell_of_prefabs(last, options.query);
  const std::optional<diagnosis::Match> match =
      require(first_match(recording, options.query, {options.within_frames}, file.job(options)));
  if (!match) {
    if (options.json) print(JsonObject().raw("frame", "null").document());
    return tell("no frame matches");
  }
  if (options.json) {
    return print(JsonObject()
                     .count("frame", match->when.frame)
                     .text("system", match->when.system)
                     .text("entity", to_string(match->entity))
                     .count("count", match->count)
                     .raw("already", onset_json(match->onset))
                     .document());
  }
  const analysis::View view(match->state);
  print(sighting_text(match->when.frame, match->when.system, match->entity, match->count) + "\n  " +
        row_text(view, *view.find(match->entity)) + '\n' + onset_line(match->onset));
}

}  // namespace vitrine::cli
