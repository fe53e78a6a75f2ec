#include "console/history/doctor.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "base/text/text.hpp"
#include "console/history/check.hpp"
#include "console/history/system_graph.hpp"
#include "console/query/unrecorded.hpp"

namespace vitrine::diagnosis {
namespace {

// No list of findings may pass for the whole story of a recording that lacks frames.
void allow_for(const MissingFrames& missing, std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    if (finding.kind != FindingKind::unmatched_system) continue;
    finding.message += " That is so in the recorded frames; it may have matched in the others.";
  }
  findings.push_back({.kind = FindingKind::missing_frames,
                      .subject = "recording",
                      .message = "The doctor cannot tell what happened where " + missing.text() +
                                 ". A fault may have begun there, or come and gone.",
                      .cure = "Record again, with --no-detail or with the recorder's option "
                              "lossless, and let the game end by itself."});
}

Finding crash_finding(const recording::Recording& recording) {
  const recording::Crash& crash = *recording.crash();
  return {.kind = FindingKind::crash,
          .severity = Severity::error,
          .subject = crash.system.empty() ? "game" : crash.system,
          .message = "At the end of the recording, " + describe_crash(crash) + ".",
          .cure =
              "Look at the last frame for what that code was given, and at the history of a "
              "value that is wrong there.",
          .frame = recording.frames().back().number,
          .system = crash.system};
}

Result<Report> conclude(std::span<const std::unique_ptr<Check>> checks, Census& census,
                        std::vector<std::string> notes, const MissingFrames& missing = {}) {
  Report report{.notes = std::move(notes)};
  for (const std::unique_ptr<Check>& check : checks) {
    if (const Status done = check->conclude(census, report.findings); !done) return done.error();
  }
  if (const Status done = check_readers(census.view().snapshot(), report.findings); !done) {
    return done.error();
  }
  analysis::Unrecorded unrecorded;
  unrecorded.add_unsearchable(census.view());
  if (unrecorded) {
    report.notes.push_back(unrecorded.text() +
                           ", so a NaN or a dead entity in there would not be found");
  }
  check_padding(census.view(), report.findings);
  if (missing) allow_for(missing, report.findings);
  std::ranges::stable_sort(report.findings, [](const Finding& a, const Finding& b) {
    return std::tie(a.severity, a.kind, a.frame) < std::tie(b.severity, b.kind, b.frame);
  });
  return report;
}

// What a recording has to offer the checks.
struct Coverage {
  std::size_t frames = 0;
  bool detailed = false;
  bool systems = false;
  bool too_many_systems = false;

  [[nodiscard]] std::vector<std::string> notes() const {
    std::vector<std::string> notes;
    if (frames < least_growth_frames) {
      notes.push_back("growing populations show only over " + std::to_string(least_growth_frames) +
                      " frames or more");
    }
    if (!systems) notes.emplace_back("the game has no Schedule, so its systems were not checked");
    if (!detailed) {
      notes.emplace_back(
          "the recording does not say which system made each change, so the order "
          "of systems was not checked");
    }
    if (too_many_systems) {
      notes.emplace_back("there are too many systems for their order to be checked");
    }
    return notes;
  }
};

}  // namespace

std::size_t Report::error_count() const {
  return static_cast<std::size_t>(
      std::ranges::count(findings, Severity::error, &Finding::severity));
}

std::string Report::summary() const {
  const std::size_t errors = error_count();
  const std::size_t advice = findings.size() - errors;
  return (errors == 0 ? "no errors" : text::counted(errors, "error", "errors")) +
         (advice == 0 ? "" : " and " + text::counted(advice, "piece", "pieces") + " of advice");
}

Result<Report> examine(const analysis::View& view, const std::stop_token& stop) {
  Census census;
  census.advance(std::make_shared<const analysis::View>(view.snapshot()), false);
  const std::array checks{make_value_check(nullptr), make_archetype_check()};
  checks[0]->frame_ended({.frame = view.snapshot().frame}, census, {});
  if (stop.stop_requested()) return Error{"cancelled"};
  return conclude(checks, census,
                  {"populations, churn and systems can be checked only in a recording"});
}

Result<Report> examine(const SharedRecording& recording, const Job& job) {
  const std::array checks{make_value_check(recording), make_growth_check(recording, job.stop),
                          make_churn_check(),          make_unmatched_check(),
                          make_accidental_check(),     make_order_check(),
                          make_archetype_check()};
  Census census;
  Coverage coverage;
  const auto after_step = [&](const Moment& when, const Snapshot& state) {
    const bool follows = when.step && when.kind != recording::StepKind::rewind;
    census.advance(std::make_shared<const analysis::View>(state), follows);
    for (const auto& check : checks) check->after_step(when, census);
    return true;
  };
  const auto frame_ended = [&](const Moment& when, const Snapshot& state,
                               const recording::FrameDetail& detail) {
    if (is_continued(*recording, when.position)) return true;
    census.advance(std::make_shared<const analysis::View>(state), false);
    for (const auto& check : checks) check->frame_ended(when, census, detail);
    census.end_frame();
    ++coverage.frames;
    coverage.detailed |= recording->frames()[when.position].detailed;
    coverage.systems |= !detail.systems->empty();
    coverage.too_many_systems |= !SystemGraph::can_hold(*detail.systems);
    return true;
  };
  MissingFrames missing;
  Job own = job;
  own.missing = &missing;
  if (const Status done = walk(recording, own, {after_step, frame_ended}); !done)
    return done.error();
  if (coverage.frames == 0) return Error{"the recording holds no whole frame"};
  Result<Report> report = conclude(checks, census, coverage.notes(), missing);
  if (report && recording->crash() && job.last >= recording->frames().size()) {
    report->findings.insert(report->findings.begin(), crash_finding(*recording));
  }
  return report;
}

}  // namespace vitrine::diagnosis
