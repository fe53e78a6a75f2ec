#include <QMenu>

#include "console/query/diff.hpp"
#include "console/ui/models/watch_table.hpp"
#include "console/ui/panels/panel.hpp"
#include "console/ui/panels/panels.hpp"
#include "console/ui/value_editor.hpp"

namespace vitrine::app {
namespace {

std::vector<hub::Watch> watches_in(const ViewPtr& past, std::vector<hub::Watch> watches) {
  for (hub::Watch& watch : watches) {
    if (!past || !watch.added) continue;
    watch.now = {past, &past->snapshot()};
    const bool same =
        entity_changes(analysis::View(*watch.added), *past, watch.entity, {.pair_order = false})
            .empty();
    watch.state = !past->find(watch.entity) ? hub::WatchState::destroyed
                  : same                    ? hub::WatchState::unchanged
                                            : hub::WatchState::changed;
  }
  return watches;
}

class WatchesPanel : public Panel {
 public:
  explicit WatchesPanel(Workspace& workspace) : Panel(workspace) {
    set_content(grid_);
    add_tool("entity.watch", "Watch");
    add_tool("entity.unwatch", "Stop watching");
    add_tool_gap();
    grid_->on_selection = [this] { select_rows(); };
    grid_->on_toggle = [this](std::size_t row) { toggle(row); };
    grid_->on_activate = [this](GridIndex index) {
      if (!editor_->edit({index.row, 2})) toggle(index.row);
    };
    grid_->on_link = [&workspace](Entity entity) { workspace.selection.select(entity); };
    grid_->on_delete = [this] { workspace_.edits.unwatch(selected()); };
    grid_->on_menu = [this](QMenu& menu, GridIndex index) {
      editor_->add_items(menu, {index.row, 2});
      menu.addSeparator();
      add_menu_item(menu, Icon::gone, "Stop watching", {},
                    [this, group = selected()] { workspace_.edits.unwatch(group); });
    };
    refresh_on(workspace.subjects.view_changed);
    refresh_on(hub::EventKind::watches);
  }

 private:
  void refresh() override {
    const auto game = workspace_.subjects.game();
    if (!game) {
      job_.cancel();
      return show_table({});
    }
    const ViewPtr past = workspace_.subjects.past() ? workspace_.subjects.view() : nullptr;
    job_.queue(
        [game, past, flipped = flipped_,
         programs = workspace_.subjects.programs()](const std::stop_token&) {
          return WatchTable(watches_in(past, game->watches()), flipped, programs);
        },
        [this](WatchTable table) { show_table(std::move(table)); });
  }

  void show_table(WatchTable table) {
    table_ = std::move(table);
    grid_->reload();
    if (table_.row_count() > 0) return show_content();
    if (require(hub::Capability::watches, Icon::watch, "No watches")) {
      show_empty(Icon::watch, "No watches",
                 "Right-click an entity and choose Watch, or press Ctrl+B, to see how it changes.");
    }
  }

  [[nodiscard]] EntityGroup selected() const {
    std::set<Entity> entities;
    for (const std::size_t row : grid_->selection().rows(table_.row_count())) {
      entities.insert(table_.entity_at(row));
    }
    return EntityGroup::of({entities.begin(), entities.end()});
  }

  void select_rows() {
    const auto current = grid_->current();
    workspace_.selection.select(current ? table_.entity_at(current->row) : Entity{}, Travel::browse,
                                selected());
  }

  void toggle(std::size_t row) {
    if (table_.cell(row, 0).branch == Branch::leaf) return;
    if (flipped_.erase(table_.entity_at(row)) == 0) flipped_.insert(table_.entity_at(row));
    invalidate();
  }

  WatchTable table_;
  Grid* grid_ = new Grid(table_, "Watches", {.stripes = false});
  ValueEditor* editor_ = new ValueEditor(
      workspace_, *grid_, [this](GridIndex index) { return table_.target_at(index.row); });
  std::set<Entity> flipped_;
  Job job_;
};

}  // namespace

Panel* make_watches_panel(Workspace& workspace) { return new WatchesPanel(workspace); }

}  // namespace vitrine::app
