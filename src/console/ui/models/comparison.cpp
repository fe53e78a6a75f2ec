#include "console/ui/models/comparison.hpp"

#include "console/query/cells.hpp"
#include "console/query/diff.hpp"
#include "console/query/unrecorded.hpp"
#include "console/ui/text.hpp"

namespace vitrine::app {
namespace {

constexpr std::size_t most_listed_of_a_sort = 2000;

Result<ViewPtr> view_of(Result<Snapshot> state) {
  if (!state) return state.error();
  return ViewPtr(std::make_shared<const analysis::View>(std::move(*state)));
}

ListModel::Row change_row(Entity entity, const analysis::Change& change) {
  Cell what{printable_text(change.field), Tone::normal, Icon::edit};
  if (change.sort == analysis::Change::Sort::added) {
    what = {what.text, Tone::normal, Icon::add, Tone::good, "added"};
  } else if (change.sort == analysis::Change::Sort::removed) {
    what = {what.text, Tone::normal, Icon::remove, Tone::danger, "removed"};
  }
  return {{entity ? entity_cell(entity) : Cell{"Resource", Tone::dim},
           what,
           {printable_text(change.before), Tone::dim},
           {printable_text(change.after)}}};
}

void list_entities(const analysis::View& before, const analysis::View& after,
                   const analysis::Diff& diff, const analysis::DiffOptions& options,
                   std::vector<ListModel::Row>& rows) {
  for (const analysis::Row row : diff.spawned.slice(0, most_listed_of_a_sort)) {
    rows.push_back({{entity_cell(after.entity(row)),
                     {{}, Tone::normal, Icon::add, Tone::good, "spawned"},
                     {},
                     {to_qt(row_text(after, row))}}});
  }
  for (const analysis::Row row : diff.destroyed.slice(0, most_listed_of_a_sort)) {
    rows.push_back({{entity_cell(before.entity(row)),
                     {{}, Tone::normal, Icon::destroy, Tone::danger, "destroyed"},
                     {to_qt(row_text(before, row)), Tone::dim}}});
  }
  const analysis::ChangeFinder finder(before, after, options);
  for (const analysis::Row row : diff.changed.slice(0, most_listed_of_a_sort)) {
    const Entity entity = after.entity(row);
    for (const analysis::Change& change : finder.of(entity))
      rows.push_back(change_row(entity, change));
  }
}

}  // namespace

Comparand Comparand::of(QString name, ViewPtr view) {
  return {std::move(name), [view = std::move(view)] { return Result<ViewPtr>(view); }};
}

Comparand Comparand::frame_end(const QString& owner, const Instant& at) {
  return {owner + ", frame " + count_text(at.frame().number),
          [at] { return view_of(recording::Player(at.recording).frame(at.position)); }};
}

Comparand Comparand::before(const Instant& at) {
  return {{}, [at] {
            recording::Player player(at.recording);
            return view_of(at.step > 0U ? player.after_step(at.position, *at.step - 1)
                                        : player.before_frame(at.position));
          }};
}

Result<Comparison> compare(const Comparand& before, const Comparand& after, double tolerance,
                           const std::stop_token& stop) {
  const Result<ViewPtr> first = before.load();
  const Result<ViewPtr> second = after.load();
  if (!first || !second) return first ? second.error() : first.error();
  const analysis::DiffOptions options{tolerance};
  const auto diff = analysis::diff(**first, **second, options, stop);
  if (!diff) return Error{"cancelled"};
  Comparison found{count_text(diff->spawned.size()) + " spawned  ·  " +
                   count_text(diff->destroyed.size()) + " destroyed  ·  " +
                   count_text(diff->changed.size()) + " changed"};
  if (std::max({diff->spawned.size(), diff->destroyed.size(), diff->changed.size()}) >
      most_listed_of_a_sort) {
    found.summary += "  ·  the first " + count_text(most_listed_of_a_sort) + " of each are listed";
  }
  analysis::Unrecorded unrecorded;
  unrecorded.add(**first);
  unrecorded.add(**second);
  if (unrecorded) {
    found.unrecorded = to_qt(unrecorded.text());
    found.summary += "  ·  " + found.unrecorded;
  }
  for (const analysis::Change& change : resource_changes(**first, **second, options)) {
    found.rows.push_back(change_row({}, change));
  }
  list_entities(**first, **second, *diff, options, found.rows);
  return found;
}

}  // namespace vitrine::app
