#include "analysis/diff.hpp"
#include "analysis/cells.hpp"
#include "analysis/text.hpp"
#include "cli/arguments.hpp"
#include "cli/changes.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"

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
        resources_(resource_changes(before, after, {options.tolerance})) {}

  [[nodiscard]] std::string json() const {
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
        .document();
  }

  [[nodiscard]] std::string text() const {
    std::vector<std::string> counts;
    std::string details;
    for (const Group& group : groups()) {
      counts.push_back(analysis::count_text(group.rows.size()) + ' ' + group.name);
      if (group.rows.empty() || limit_ == 0) continue;
      details += '\n' + group.name + '\n';
      for (const analysis::Row row : group.rows.slice(0, limit_)) details += lines_of(group, row);
      if (group.rows.size() > limit_) {
        details += "  and " + analysis::count_text(group.rows.size() - limit_) +
                   " more; --limit shows them\n";
      }
    }
    if (!resources_.empty()) details += "\nresources\n";
    for (const analysis::Change& change : resources_) details += "  " + change_text(change) + '\n';
    return analysis::join(counts, ", ") + '\n' + details;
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
};

}  // namespace

void run_diff(const Options& options) {
  const analysis::View before(open_file(options.file));
  const analysis::View after(open_file(options.other_file));
  const DiffReport report(before, after, options);
  print(options.json ? report.json() : report.text());
}

}  // namespace vitrine::cli
