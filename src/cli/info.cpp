#include "base/text/text.hpp"
#include "cli/arguments.hpp"
#include "cli/changes.hpp"
#include "cli/commands.hpp"
#include "cli/input_file.hpp"
#include "cli/terminal.hpp"
#include "console/formats/json_value_writer.hpp"
#include "console/formats/text_table.hpp"
#include "console/query/marks.hpp"
#include "console/query/names.hpp"
#include "console/query/overview.hpp"
#include "console/query/unrecorded.hpp"
#include "console/query/value_text.hpp"
#include "game/reflect/enum_name.hpp"

namespace vitrine::cli {
namespace {

using text::bytes_text;
using text::count_text;

constexpr std::size_t archetypes_listed = 30;

std::vector<std::string> leaf_names(const analysis::View& view, ComponentIndex component) {
  std::vector<analysis::Field> leaves;
  append_leaf_fields(view.schema(), view.whole(component), leaves);
  std::vector<std::string> names;
  for (const analysis::Field& leaf : leaves) {
    if (!leaf.member.empty()) names.push_back(leaf.member);
  }
  return names;
}

std::size_t count_tagged(const analysis::View& view, std::string_view tag) {
  const std::optional<ComponentIndex> found = view.find_component(tag);
  return found ? view.count(*found) : 0;
}

// "43, of which 1 is a prefab and 2 are disabled"
std::string population_text(const analysis::View& view) {
  std::vector<std::string> parts;
  if (const std::size_t count = count_tagged(view, analysis::prefab_name); count != 0) {
    parts.push_back(text::counted(count, "is a prefab", "are prefabs"));
  }
  if (const std::size_t count = count_tagged(view, analysis::disabled_name); count != 0) {
    parts.push_back(text::counted(count, "is disabled", "are disabled"));
  }
  return count_text(view.row_count()) + (parts.empty() ? "" : ", of which ") +
         text::join(parts, " and ");
}

JsonObject with_footprint(JsonObject& object, const analysis::Footprint& footprint) {
  return object.count("bytes", footprint.bytes)
      .count("heap_bytes", footprint.heap)
      .count("padding_bytes", footprint.padding);
}

JsonObject info_json(const analysis::View& view) {
  const formats::JsonValueWriter values(view.schema(), formats::JsonValueWriter::Style::plain);
  std::vector<std::string> types;
  std::vector<JsonObject> type_details, archetype_details;
  for (const analysis::ComponentSummary& summary : summarize_components(view)) {
    if (summary.count == 0) continue;
    const SchemaComponent& component = view.schema().components[summary.component];
    if (component.role == Role::component) types.push_back(component.name);
    JsonObject details;
    details.text("name", component.name)
        .text("role", name_of(component.role))
        .text("storage", name_of(component.storage))
        .count("count", summary.count)
        .texts("fields", leaf_names(view, summary.component));
    if (component.role == Role::resource) {
      std::string value;
      values.append(value, view.pool_value(summary.component));
      details.raw("value", value);
    }
    analysis::Unrecorded unrecorded;
    unrecorded.add(view.schema(), view.whole(summary.component));
    if (unrecorded) details.texts("unrecorded", unrecorded.parts);
    if (!component.why_not_saved.empty()) details.text("why_not_saved", component.why_not_saved);
    type_details.push_back(with_footprint(details, summary.footprint));
  }
  for (const analysis::ArchetypeSummary& summary : summarize_archetypes(view)) {
    archetype_details.push_back(
        with_footprint(JsonObject().text("name", summary.name).count("entities", summary.entities),
                       summary.footprint));
  }
  const analysis::Totals sum = totals(view);
  return JsonObject()
      .text("name", view.snapshot().name)
      .count("frame", view.snapshot().frame)
      .count("entities", sum.entities)
      .count("prefabs", count_tagged(view, analysis::prefab_name))
      .count("disabled", count_tagged(view, analysis::disabled_name))
      .count("components", sum.components)
      .count("archetypes", sum.archetypes)
      .count("bytes", view.snapshot().byte_count())
      .texts("types", types)
      .objects("type_details", type_details)
      .objects("archetype_details", archetype_details);
}

void add_recording(JsonObject& json, const recording::Recording& recording) {
  const std::uint64_t lost = recording.loss().value_or(recording::Loss{}).frames;
  json.count("frames", recording.frames().size())
      .count("first_frame", recording.frames().front().number)
      .count("last_frame", recording.frames().back().number)
      .flag("cut_off", recording.cut_off())
      .count("dropped", recording.dropped())
      .count("lost", lost);
  if (const std::optional<recording::Crash>& crash = recording.crash()) {
    json.raw("crash", JsonObject()
                          .number("signal", crash->signal)
                          .text("system", crash->system)
                          .text("cause", crash->cause)
                          .line());
  }
}

std::string types_table(const analysis::View& view) {
  std::vector<std::vector<std::string>> lines{{"type", "kind", "count", "memory", "fields"}};
  for (const analysis::ComponentSummary& summary : summarize_components(view)) {
    if (summary.count == 0) continue;
    const SchemaComponent& component = view.schema().components[summary.component];
    const bool apart = component.role == Role::component && component.storage != Storage::table;
    std::string fields = component.role == Role::resource
                             ? analysis::value_text(view.pool_value(summary.component))
                             : text::join(leaf_names(view, summary.component), ", ");
    text::shorten(fields, 80);
    lines.push_back({view.names().key(summary.component),
                     std::string(apart ? name_of(component.storage) : name_of(component.role)),
                     count_text(summary.count), bytes_text(summary.footprint.bytes), fields});
  }
  if (lines.size() == 1) return {};
  return '\n' + formats::TextTable({false, false, true, true, false}).text(lines);
}

std::string shortcomings_text(const analysis::View& view) {
  std::string lines;
  for (ComponentIndex i = 0; i < view.schema().components.size(); ++i) {
    if (view.count(i) == 0) continue;
    const auto [mark, advice] = shortcoming_of(view, i);
    if (!mark.empty())
      lines += "! " + view.names().key(i) + " is " + mark + "\n    " + advice + '\n';
  }
  return lines.empty() ? lines : '\n' + lines;
}

std::string archetypes_table(const analysis::View& view) {
  const std::vector<analysis::ArchetypeSummary> summaries = summarize_archetypes(view);
  if (summaries.empty()) return {};
  std::vector<std::vector<std::string>> lines{{"entities", "memory", "padding", "archetype"}};
  for (const analysis::ArchetypeSummary& summary : summaries) {
    if (lines.size() > archetypes_listed) {
      lines.push_back({"", "", "",
                       "and " + count_text(summaries.size() - archetypes_listed) +
                           " more, which --json lists"});
      break;
    }
    lines.push_back({count_text(summary.entities), bytes_text(summary.footprint.bytes),
                     bytes_text(summary.footprint.padding), summary.name});
  }
  return '\n' + formats::TextTable({true, true, true, false}).text(lines);
}

}  // namespace

void run_info(const Options& options) {
  const InputFile file(options.file, programs_for(options));
  const analysis::View view(file.snapshot(options.frame));
  if (options.json) {
    JsonObject json = info_json(view);
    std::vector<std::string> notes = view.snapshot().notes;
    if (file.is_recording()) {
      add_recording(json, *file.recording());
      const std::vector<std::string> more = file.recording()->notes();
      notes.insert(notes.end(), more.begin(), more.end());
    }
    return print(json.texts("notes", notes).document());
  }
  const analysis::Totals sum = totals(view);
  std::vector<std::vector<std::string>> lines{{"frame", std::to_string(view.snapshot().frame)},
                                              {"entities", population_text(view)},
                                              {"components", count_text(sum.components)},
                                              {"archetypes", count_text(sum.archetypes)},
                                              {"memory", bytes_text(sum.footprint.bytes)}};
  if (file.is_recording()) {
    if (const auto missing = diagnosis::MissingFrames::of(*file.recording())) {
      lines.insert(lines.begin(), {"", missing.text()});
    }
    lines.insert(lines.begin(), {"recorded", range_text(*file.recording(), {})});
  }
  if (!view.snapshot().name.empty()) {
    lines.insert(lines.begin(), {"name", text::printable(view.snapshot().name)});
  }
  print(formats::TextTable({false, false}).text(lines) + types_table(view) +
        shortcomings_text(view) + archetypes_table(view));
}

}  // namespace vitrine::cli
