#include "cli/changes.hpp"

#include <algorithm>

#include "base/text/text.hpp"

namespace vitrine::cli {

std::string change_text(const analysis::Change& change) {
  if (change.sort == analysis::Change::Sort::changed) {
    const auto shown = [](const std::string& text) { return text.empty() ? "\"\"" : text; };
    return change.field + ": " + shown(change.before) + " -> " + shown(change.after);
  }
  const bool added = change.sort == analysis::Change::Sort::added;
  const std::string& value = added ? change.after : change.before;
  return (added ? '+' : '-') + change.field + (value.empty() ? "" : " ") + value;
}

std::vector<JsonObject> changes_json(const std::vector<analysis::Change>& changes) {
  std::vector<JsonObject> list;
  for (const analysis::Change& change : changes) {
    JsonObject& json = list.emplace_back().text("field", change.field);
    if (change.sort != analysis::Change::Sort::added) json.text("before", change.before);
    if (change.sort != analysis::Change::Sort::removed) json.text("after", change.after);
  }
  return list;
}

std::string sighting_text(std::uint64_t frame, const std::string& system, Entity first,
                          std::size_t count) {
  return "frame " + std::to_string(frame) +
         (system == "(unknown)" ? "" : ", by " + text::printable(system)) +
         (first ? ": " + to_string(first) : "") +
         (count > 1 ? " and " + text::count_text(count - 1) + " more" : "");
}

std::string onset_line(diagnosis::Onset onset) {
  return onset == diagnosis::Onset::seen ? "" : std::string(onset_text(onset)) + '\n';
}

std::string onset_json(diagnosis::Onset onset) {
  return onset == diagnosis::Onset::seen ? "null" : '"' + std::string(name_of(onset)) + '"';
}

JsonObject& add_missing(JsonObject& json, const diagnosis::MissingFrames& missing) {
  return json.flag("complete", !missing).count("missing_frames", missing.count());
}

std::string range_text(const recording::Recording& recording, const diagnosis::Job& job) {
  const auto frames = recording.frames();
  return "frames " + std::to_string(frames[job.first].number) + " to " +
         std::to_string(frames[std::min(job.last, frames.size() - 1)].number);
}

}  // namespace vitrine::cli
