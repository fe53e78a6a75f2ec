#include "base/text/text.hpp"
#include "cli/arguments.hpp"
#include "cli/changes.hpp"
#include "cli/commands.hpp"
#include "cli/input_file.hpp"
#include "cli/terminal.hpp"
#include "console/history/search.hpp"
#include "console/query/cells.hpp"
#include "console/query/query.hpp"

namespace vitrine::cli {
namespace {

// Empty if the steps of all the job's frames are known.
std::string lack_of_detail(const recording::Recording& recording, const diagnosis::Job& job) {
  const auto frames = recording.frames();
  std::size_t count = 0;
  for (std::size_t at = job.first; at < frames.size() && at <= job.last; ++at)
    count += frames[at].detailed || frames[at].rewound ? 0U : 1U;
  return count == 0 ? ""
                    : text::counted(count, "frame was", "frames were") + " recorded without detail";
}

}  // namespace

void run_find(const Options& options) {
  const InputFile file(options.file, programs_for(options));
  const diagnosis::SharedRecording& recording = file.recording();
  const analysis::View last(file.snapshot(options.frame));
  check_query(last, options.query);
  tell_of_prefabs(last, options.query);
  diagnosis::MissingFrames missing;
  diagnosis::Job job = file.job(options);
  job.missing = &missing;
  const std::optional<diagnosis::Match> match =
      require(first_match(recording, options.query, {options.within_frames}, job));
  job.missing = nullptr;
  std::optional<diagnosis::Match> passing;
  if (!match && !options.within_frames)
    passing = require(first_passing_match(recording, options.query, job));
  job.progress = {};  // Its line is wiped.
  const analysis::Query query(last, options.query);
  std::string doubt = query.doubt();
  if (!match && options.within_frames && doubt.empty()) doubt = lack_of_detail(*recording, job);
  const bool undone = match && diagnosis::is_undone(*recording, match->when.position);
  if (options.json) {
    JsonObject json;
    if (match) {
      json.count("frame", match->when.frame)
          .text("system", match->when.system)
          .text("entity", to_string(match->entity))
          .count("count", match->count)
          .raw("already", onset_json(match->onset))
          .flag("undone", undone);
    } else {
      json.raw("frame", "null");
      if (passing) json.count("within_frame", passing->when.frame);
    }
    if (!doubt.empty()) json.text("doubt", doubt);
    print(add_missing(json, missing).document());
  } else if (match) {
    const analysis::View view(match->state);
    const bool seen = match->onset == diagnosis::Onset::seen;
    print((seen ? "" : "already in ") +
          sighting_text(match->when.frame, match->when.system, match->entity, match->count) +
          "\n  " + row_text(view, *view.find(match->entity)) + '\n' + onset_line(match->onset) +
          (missing ? "it may have matched earlier: " + missing.text() + '\n' : ""));
  }
  if (match && !doubt.empty())
    tell((query.doubts_matches() ? "the match may be false: " : "it may have matched earlier: ") +
         doubt);
  if (undone)
    tell(
        "the game later went back to before this frame, and --frame means the later frame of a "
        "number");
  if (match) return;
  if (passing) {
    return tell(
        "no recorded frame ends with a match, but there is one within " +
        sighting_text(passing->when.frame, passing->when.system, passing->entity, passing->count) +
        "; see --within-frames");
  }
  if (!doubt.empty()) {
    return tell("cannot tell: what can be searched does not match, but " + doubt +
                (missing ? ", and " + missing.text() : ""));
  }
  tell(missing ? "cannot tell: the recorded frames do not match, but " + missing.text()
               : "no frame matches, of " + range_text(*recording, job));
}

}  // namespace vitrine::cli
