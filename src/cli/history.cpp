#include "diagnosis/history.hpp"

#include <algorithm>

#include "cli/arguments.hpp"
#include "cli/commands.hpp"
#include "cli/input_file.hpp"
#include "cli/json_object.hpp"
#include "cli/terminal.hpp"
#include "formats/json_text.hpp"
#include "formats/text_table.hpp"
#include "text/text.hpp"

namespace vitrine::cli {
namespace {

using diagnosis::HistoryEntry;

std::string history_json(std::span<const HistoryEntry> entries, bool typed) {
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
                       .text("field", entry.field));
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
    lines.push_back({std::to_string(entry.when.frame), text::printable(entry.when.system),
                     entry_text(entry, one_field)});
  }
  return formats::TextTable({true, false, false}).text(lines);
}

// `history FILE Score.points` names a resource's field, and no entity.
Entity entity_in(Options& options, const analysis::View& view) {
  const std::optional<Entity> entity = text::parse_entity(options.entity);
  if (entity && (*entity || !options.field.empty())) return *entity;
  const Result<analysis::Field> field = view.find_field(options.entity);
  if (options.field.empty() && field &&
      view.schema().components[field->component].role == Role::resource) {
    options.field = options.entity;
    return {};
  }
  throw Failure{text::quote(options.entity) + " is not an entity, such as '#42' or 42v3",
                ExitStatus::wrong_call};
}

}  // namespace

void run_history(const Options& given) {
  Options options = given;
  const InputFile file(options.file);
  const diagnosis::SharedRecording& recording = file.recording();
  const analysis::View names(file.snapshot(options.frame));
  const Entity entity = entity_in(options, names);
  const bool one_field = !options.field.empty();
  if (one_field) (void)field_named(names, options.field);
  const auto detail = options.values ? diagnosis::Detail::values : diagnosis::Detail::structure;
  const diagnosis::History history =
      require(one_field ? field_history(recording, entity, options.field, file.job(options))
                        : entity_history(recording, entity, detail, file.job(options)));
  if (!history.entity_seen) throw Failure{to_string(entity) + " is in none of these frames"};

  std::span<const HistoryEntry> entries = history.entries;
  entries = entries.last(std::min(entries.size(), options.limit.value_or(entries.size())));
  if (options.json) {
    print(history_json(entries, one_field));
  } else if (!entries.empty()) {
    print(history_table(entries, one_field));
  }
  if (history.entries.empty()) {
    tell(!history.field_seen ? to_string(entity) + " never had " + options.field
         : one_field || options.values
             ? "it never changed"
             : "it neither gained nor lost a component; --values shows more");
  }
}

}  // namespace vitrine::cli
