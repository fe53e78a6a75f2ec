#include <map>

#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "cli/arguments.hpp"
#include "cli/changes.hpp"
#include "cli/commands.hpp"
#include "cli/game_session.hpp"
#include "cli/terminal.hpp"
#include "console/query/cells.hpp"
#include "console/query/unrecorded.hpp"

namespace vitrine::cli {
namespace {

// Prints a line whenever a watched entity differs from how it was last printed.
class WatchPrinter {
 public:
  WatchPrinter(const Options& options, const std::vector<Entity>& entities,
               symbols::Programs programs)
      : options_(options),
        programs_(std::move(programs)),
        lines_left_(options.limit.value_or(SIZE_MAX)) {
    const auto nothing = std::make_shared<const analysis::View>(Snapshot{});
    for (const Entity entity : entities) printed_[entity] = {nullptr, nothing};
  }

  [[nodiscard]] bool done() const { return lines_left_ == 0 || printed_.empty(); }

  void update(const std::vector<hub::Watch>& watches) {
    std::map<const Snapshot*, std::shared_ptr<const analysis::View>> views;
    for (const hub::Watch& watch : watches) {
      const auto last = printed_.find(watch.entity);
      if (last == printed_.end()) continue;
      if (watch.now && watch.now != last->second.snapshot) {
        auto& view = views[watch.now.get()];
        if (!view) view = std::make_shared<const analysis::View>(programs_.with_fields(*watch.now));
        print_changes(watch.entity, last->second, *view);
        last->second = {watch.now, view};
      }
      if (watch.state == hub::WatchState::destroyed) {
        print_line(watch.entity, std::nullopt, "destroyed", {}, "destroyed");
        printed_.erase(last);
      }
    }
  }

 private:
  struct Printed {
    std::shared_ptr<const Snapshot> snapshot;
    std::shared_ptr<const analysis::View> view;
  };

  void print_changes(Entity entity, const Printed& last, const analysis::View& now) {
    const std::vector<analysis::Change> changes =
        entity_changes(*last.view, now, entity, {options_.tolerance});
    const std::optional<analysis::Row> row = now.find(entity);
    if (!last.snapshot && row) {
      return print_line(entity, now.snapshot().frame, "first", changes, row_text(now, *row));
    }
    if (changes.empty()) return;
    print_line(entity, now.snapshot().frame, "changed", changes,
               text::join(mapped(changes, change_text), ", "));
  }

  void print_line(Entity entity, std::optional<std::uint64_t> frame, const char* state,
                  const std::vector<analysis::Change>& changes, const std::string& text) {
    if (lines_left_ == 0) return;
    --lines_left_;
    if (!options_.json) {
      return print((frame ? "frame " + std::to_string(*frame) + "  " : "") + to_string(entity) +
                   "  " + text + '\n');
    }
    JsonObject json;
    if (frame) json.count("frame", *frame);
    json.text("entity", to_string(entity)).text("state", state);
    print(json.objects("changes", changes_json(changes)).line() + '\n');
  }

  const Options& options_;
  symbols::Programs programs_;
  std::size_t lines_left_;
  std::map<Entity, Printed> printed_;
};

}  // namespace

void run_watch(const Options& options) {
  check_query_syntax(options.query);
  GameSession session(options, hub::Capability::watches);
  const analysis::View view(session.look());
  const analysis::RowList rows = rows_matching(view, options.query);
  if (rows.empty()) throw Failure{"no entity matches"};
  if (rows.size() > hub::max_followed_entities) {
    throw Failure{entities_text(rows.size()) + " match, but at most " +
                  text::count_text(hub::max_followed_entities) + " can be watched"};
  }
  analysis::Unrecorded unrecorded;
  for (std::size_t i = 0; i < rows.size(); ++i) unrecorded.add(view, rows[i]);
  if (unrecorded) tell("note: there may be more changes: " + unrecorded.text());
  const std::vector<Entity> entities = view.entities(rows);
  require(session.game().watch(entities));
  WatchPrinter printer(options, entities, session.programs());
  const bool done = session.follow_until([&] {
    printer.update(session.game().watches());
    return printer.done();
  });
  if (!done) tell("the game has gone: " + session.game().notice());
}

}  // namespace vitrine::cli
