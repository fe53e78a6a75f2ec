#include "console/history/history.hpp"

#include <algorithm>

#include "base/text/text.hpp"
#include "cli/arguments.hpp"
#include "cli/changes.hpp"
#include "cli/commands.hpp"
#include "cli/input_file.hpp"
#include "cli/terminal.hpp"
#include "console/formats/json_text.hpp"
#include "console/formats/text_table.hpp"

namespace vitrine::cli {
namespace {

using diagnosis::HistoryEntry;

// A list without it would pass for the whole story.
JsonObject gap_json(std::uint64_t frame, const char* change, const std::string& field) {
  return JsonObject()
      .count("frame", frame)
      .raw("value", "null")
      .text("system", "(unknown)")
      .raw("before", "null")
      .text("change", change)
      .text("field", field);
}

std::string history_json(std::span<const HistoryEntry> entries, const std::string& field,
                         const diagnosis::MissingFrames& missing,
                         const analysis::Unrecorded& unrecorded, std::uint64_t first_frame) {
  const bool typed = !field.empty();
  std::vector<JsonObject> list;
  for (const HistoryEntry& entry : entries) {
    const auto as_text = [](const std::string& text) {
      return text.empty() ? "null" : formats::json_string(text);
    };
    list.push_back(JsonObject()
                       .count("frame", entry.when.frame)
                       .raw("value", typed ? entry.after_json : as_text(entry.after))
                       .text("system", entry.when.system)
                       .raw("before", typed ? entry.before_json : as_text(entry.before))
                       .text("change", name_of(entry.sort))
                       .text("field", entry.field)
                       .raw("already", onset_json(entry.onset)));
  }
  for (const std::string& part : unrecorded.parts)
    list.push_back(gap_json(first_frame, "unrecorded", part).raw("already", "null"));
  if (missing) {
    list.push_back(gap_json(missing.first(), "missing", field)
                       .raw("already", onset_json(diagnosis::Onset::in_gap)));
  }
  return list_document(list);
}

std::string entry_text(const HistoryEntry& entry, bool one_field) {
  using Sort = HistoryEntry::Sort;
  const std::string field = one_field ? "" : entry.field;
  if (entry.sort == Sort::changed) {
    const auto shown = [](const std::string& text) { return text.empty() ? "\"\"" : text; };
    return field + (one_field ? "" : ": ") + shown(entry.before) + " -> " + shown(entry.after);
  }
  const std::string& value = entry.after.empty() ? entry.before : entry.after;
  return std::string(name_of(entry.sort)) + (field.empty() ? "" : " ") + field +
         (value.empty() ? "" : ": ") + value;
}

std::string history_table(std::span<const HistoryEntry> entries, bool one_field) {
  std::vector<std::vector<std::string>> lines{{"frame", "system", "change"}};
  for (const HistoryEntry& entry : entries) {
    const bool seen = entry.onset == diagnosis::Onset::seen;
    lines.push_back({(seen ? "" : "up to ") + std::to_string(entry.when.frame),
                     text::printable(entry.when.system), entry_text(entry, one_field)});
  }
  return formats::TextTable({true, false, false}).text(lines);
}

// `history FILE Score.points` names a resource's field, and no entity.
Entity entity_in(Options& options, const analysis::View& view) {
  const std::optional<Entity> entity = text::parse_entity(options.entity);
  if (entity && (*entity || !options.field.empty())) return *entity;
  const Result<analysis::Field> field = view.find_field(options.entity, analysis::Globals::first);
  if (options.field.empty() && field &&
      view.schema().components[field->component].role == Role::resource) {
    const Result<analysis::Field> plain = view.find_field(options.entity);
    const bool is_shadowed = !plain || plain->component != field->component;
    options.field = is_shadowed ? field->name : options.entity;
    return {};
  }
  const bool may_mean_field = options.field.empty() && !field && !entity;
  throw wrong_call(text::quote(options.entity) + " is not an entity, such as '#42' or 42v3" +
                   (may_mean_field ? ", nor a resource's field: " + field.error().message : ""));
}

}  // namespace

void run_history(const Options& given) {
  Options options = given;
  const InputFile file(options.file, programs_for(options));
  const diagnosis::SharedRecording& recording = file.recording();
  const analysis::View names(file.snapshot(options.frame));
  const Entity entity = entity_in(options, names);
  const bool one_field = !options.field.empty();
  if (one_field) (void)(entity ? field_named : global_field_named)(names, options.field);
  const auto detail = options.values ? diagnosis::Detail::values : diagnosis::Detail::structure;
  diagnosis::MissingFrames missing;
  diagnosis::Job job = file.job(options);
  job.missing = &missing;
  const diagnosis::History history =
      require(one_field ? field_history(recording, entity, options.field, job)
                        : entity_history(recording, entity, detail, job));
  job.progress = {};  // Its line is wiped.
  const auto cannot_tell = [&](const std::string& seen) {
    return "cannot tell: " + seen + " the recorded frames, but " + missing.text();
  };
  if (!history.entity_seen) {
    throw Failure{missing ? cannot_tell(to_string(entity) + " is not in")
                          : to_string(entity) + " is in none of these frames"};
  }

  std::span<const HistoryEntry> entries = history.entries;
  entries = entries.last(std::min(entries.size(), options.limit.value_or(entries.size())));
  if (options.json) {
    print(history_json(entries, options.field, missing, history.unrecorded,
                       recording->frames()[job.first].number));
  } else if (!entries.empty()) {
    print(history_table(entries, one_field));
  }
  const bool of_values = one_field || options.values;
  if (!history.entries.empty()) {
    if (missing) tell("there may be more changes: " + missing.text());
    if (history.unrecorded) tell("there may be more changes: " + history.unrecorded.text());
  } else if (history.unrecorded) {
    tell("cannot tell whether it changed: " + history.unrecorded.text() +
         (missing ? ", and " + missing.text() : ""));
  } else if (missing) {
    tell(cannot_tell(!history.field_seen ? to_string(entity) + " lacks " + options.field + " in"
                     : of_values         ? "it is the same in"
                                         : "it has the same components in"));
  } else {
    const std::string within = " in " + range_text(*recording, job);
    tell(!history.field_seen ? to_string(entity) + " never had " + options.field + within
         : of_values         ? "it never changed" + within
                     : "it neither gained nor lost a component" + within + "; --values shows more");
  }
}

}  // namespace vitrine::cli
