#include "console/query/diff.hpp"
#include "base/text/text.hpp"
#include "cli/arguments.hpp"
#include "cli/changes.hpp"
#include "cli/commands.hpp"
#include "cli/input_file.hpp"
#include "cli/terminal.hpp"
#include "console/history/divergence.hpp"
#include "console/query/cells.hpp"
#include "console/query/unrecorded.hpp"

namespace vitrine::cli {
namespace {

constexpr std::size_t entities_listed = 20;

class DiffReport {
 public:
  DiffReport(const analysis::View& before, const analysis::View& after, const Options& options)
      : before_(before),
        after_(after),
        limit_(options.limit.value_or(entities_listed)),
        diff_(*analysis::diff(before, after, {options.tolerance})),
        finder_(before, after, {options.tolerance}),
        resources_(resource_changes(before, after, {options.tolerance})) {
    unrecorded_.add(before);
    unrecorded_.add(after);
  }

  [[nodiscard]] const analysis::Unrecorded& unrecorded() const { return unrecorded_; }

  [[nodiscard]] JsonObject json() const {
    std::vector<JsonObject> entities;
    for (const Group& group : groups()) {
      for (const analysis::Row row : group.rows.slice(0, limit_)) {
        const Entity entity = group.view.entity(row);
        entities.push_back(JsonObject()
                               .text("entity", to_string(entity))
                               .text("state", group.name)
                               .objects("changes", changes_json(finder_.of(entity))));
      }
    }
    return JsonObject()
        .count("spawned", diff_.spawned.size())
        .count("destroyed", diff_.destroyed.size())
        .count("changed", diff_.changed.size())
        .objects("entities", entities)
        .objects("resources", changes_json(resources_))
        .texts("unrecorded", unrecorded_.parts);
  }

  [[nodiscard]] std::string text() const {
    std::vector<std::string> counts;
    std::string details;
    for (const Group& group : groups()) {
      counts.push_back(text::count_text(group.rows.size()) + ' ' + group.name);
      if (group.rows.empty() || limit_ == 0) continue;
      details += '\n' + group.name + '\n';
      for (const analysis::Row row : group.rows.slice(0, limit_)) details += lines_of(group, row);
      if (group.rows.size() > limit_) {
        details +=
            "  and " + text::count_text(group.rows.size() - limit_) + " more; --limit shows them\n";
      }
    }
    if (!resources_.empty()) details += "\nresources\n";
    for (const analysis::Change& change : resources_) details += "  " + change_text(change) + '\n';
    if (unrecorded_) details = "there may be more: " + unrecorded_.text() + '\n' + details;
    return text::join(counts, ", ") + '\n' + details;
  }

 private:
  struct Group {
    std::string name;
    const analysis::View& view;
    const analysis::RowList& rows;
  };

  [[nodiscard]] std::vector<Group> groups() const {
    return {{"spawned", after_, diff_.spawned},
            {"destroyed", before_, diff_.destroyed},
            {"changed", after_, diff_.changed}};
  }

  [[nodiscard]] std::string lines_of(const Group& group, analysis::Row row) const {
    const Entity entity = group.view.entity(row);
    const std::string start = "  " + to_string(entity) + "  ";
    if (&group.rows != &diff_.changed) return start + row_text(group.view, row) + '\n';
    std::string lines;
    for (const analysis::Change& change : finder_.of(entity)) {
      lines += start + change_text(change) + '\n';
    }
    return lines;
  }

  const analysis::View& before_;
  const analysis::View& after_;
  std::size_t limit_;
  analysis::Diff diff_;
  analysis::ChangeFinder finder_;
  std::vector<analysis::Change> resources_;
  analysis::Unrecorded unrecorded_;
};

std::string parting_json(const diagnosis::Parting& parting) {
  JsonObject json;
  json.count("frame", parting.when.frame).text("system", parting.when.system);
  if (parting.entity) json.text("entity", to_string(parting.entity));
  return json.text("field", parting.change.field)
      .text("before", parting.change.before)
      .text("after", parting.change.after)
      .raw("already", onset_json(parting.onset))
      .line();
}

std::string divergence_text(const diagnosis::Divergence& divergence,
                            const analysis::Unrecorded& unrecorded) {
  std::string missing = divergence.missing_text();
  if (unrecorded && divergence.frames_compared != 0)
    missing += (missing.empty() ? "" : ", and ") + unrecorded.text();
  if (!divergence.parting && !missing.empty()) {
    return "cannot tell whether the recordings part: " +
           (divergence.frames_compared == 0
                ? "they have no frame number in common"
                : "they are equal in the " +
                      text::counted(divergence.frames_compared, "frame", "frames") +
                      " that both have") +
           ", but " + missing + '\n';
  }
  if (divergence.frames_compared == 0) return "the recordings have no frame number in common\n";
  if (!divergence.parting) {
    return "the recordings agree in every frame that both have (" +
           text::count_text(divergence.frames_compared) + ")\n";
  }
  const diagnosis::Parting& parting = *divergence.parting;
  const analysis::Change& change = parting.change;
  const bool added = change.sort == analysis::Change::Sort::added;
  const std::string what = !change.field.empty() ? change_text(change)
                           : added               ? "only in the second: " + change.after
                                                 : "only in the first: " + change.before;
  const bool seen = parting.onset == diagnosis::Onset::seen;
  return (seen ? "the recordings part in " : "the recordings already differ in ") +
         sighting_text(parting.when.frame, parting.when.system, parting.entity, 1) + "\n  " + what +
         '\n' + onset_line(parting.onset) +
         (missing.empty() ? "" : "they may have parted earlier: " + missing + '\n');
}

}  // namespace

void run_diff(const Options& options) {
  if (options.other_file.empty() && !options.from) {
    throw wrong_call("B is required, unless --from names an earlier frame of A");
  }
  const symbols::Programs programs = programs_for(options);
  const InputFile a(options.file, programs);
  const InputFile b = options.other_file.empty() ? a : InputFile(options.other_file, programs);
  // Beside a recording, a snapshot stands for itself.
  const auto frame_of = [&](const InputFile& file, const InputFile& other) {
    return file.is_recording() || !other.is_recording() ? options.frame : std::nullopt;
  };
  const bool two_runs = a.is_recording() && b.is_recording() && !options.other_file.empty();
  const analysis::View before(
      a.snapshot(options.from && !two_runs ? options.from : frame_of(a, b)));
  const analysis::View after(b.snapshot(frame_of(b, a)));
  const DiffReport report(before, after, options);
  if (!two_runs) return print(options.json ? report.json().document() : report.text());
  const diagnosis::Divergence divergence =
      require(find_divergence(a.recording(), b.recording(), {options.tolerance}, a.job(options)));
  if (options.json) {
    const diagnosis::MissingFrames& first = divergence.missing_in_first;
    const diagnosis::MissingFrames& second = divergence.missing_in_second;
    return print(report.json()
                     .count("frames_compared", divergence.frames_compared)
                     .raw("parted", divergence.parting ? parting_json(*divergence.parting) : "null")
                     .flag("complete", !first && !second && !report.unrecorded())
                     .count("missing_frames", first.count() + second.count())
                     .document());
  }
  print(divergence_text(divergence, report.unrecorded()) + "\nframe " +
        std::to_string(before.snapshot().frame) + " against frame " +
        std::to_string(after.snapshot().frame) + ": " + report.text());
}

}  // namespace vitrine::cli
