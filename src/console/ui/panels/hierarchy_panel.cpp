#include "base/lists.hpp"
#include "console/ui/commands/command_sets.hpp"
#include "console/ui/models/hierarchy_tree.hpp"
#include "console/ui/panels/panel.hpp"
#include "console/ui/panels/panels.hpp"
#include "console/ui/widgets/grid.hpp"

namespace vitrine::app {
namespace {

class HierarchyPanel : public Panel {
 public:
  explicit HierarchyPanel(Workspace& workspace) : Panel(workspace) {
    set_content(grid_);
    add_tool_gap();
    add_tool(Icon::collapse_all, {}, "Close all branches", [this] {
      open_.clear();
      invalidate();
    });
    grid_->on_selection = [this] { select_rows(); };
    grid_->on_toggle = [this](std::size_t row) { toggle(row); };
    grid_->on_activate = [this](GridIndex index) { toggle(index.row); };
    grid_->on_delete = [this] { workspace_.commands["edit.destroy"]->trigger(); };
    grid_->on_menu = [this](QMenu& menu, GridIndex) { add_entity_items(menu, workspace_); };
    refresh_on(workspace.subjects.view_changed);
    workspace.subjects.switched.listen(this, [this] { open_.clear(); });
    workspace.selection.changed.listen(this, [this] { follow_selection(); });
  }

 private:
  void refresh() override {
    job_.cancel();
    if (!require_snapshot(Icon::hierarchy)) return show_tree({});
    job_.start([view = workspace_.subjects.view(), open = open_, reveal = reveal_](
                   const std::stop_token&) { return HierarchyTree(view, open, reveal); },
               [this](HierarchyTree tree) {
                 if (tree.row_count() == 0) {
                   show_empty(Icon::hierarchy, "No hierarchy",
                              "Entities with a name, a parent or children are listed here.");
                 } else {
                   show_content();
                 }
                 show_tree(std::move(tree));
               });
  }

  void on_hidden() override {
    job_.cancel();
    tree_ = {};
    grid_->reload();
  }

  void show_tree(HierarchyTree tree) {
    tree_ = std::move(tree);
    open_ = tree_.open();
    grid_->reload();
    const auto row = tree_.row_of(workspace_.selection.entity());
    grid_->set_current(row);
    if (std::exchange(reveal_, {}) && row) grid_->scroll_to(*row);
  }

  void follow_selection() {
    if (choosing_) return;
    const Entity entity = workspace_.selection.entity();
    const auto row = tree_.row_of(entity);
    grid_->set_current(row);
    if (row) return grid_->scroll_to(*row);
    reveal_ = entity;
    if (tree_.has_parent(entity)) invalidate();
  }

  void select_rows() {
    const auto current = grid_->current();
    const auto list = [tree = tree_, rows = grid_->selection()] {
      return mapped(rows.rows(rows.count()), [&](std::size_t row) { return tree.entity_at(row); });
    };
    choosing_ = true;
    workspace_.selection.select(current ? tree_.entity_at(current->row) : Entity{}, Travel::browse,
                                EntityGroup::of(grid_->selection().count(), list));
    choosing_ = false;
  }

  void toggle(std::size_t row) {
    const Entity entity = tree_.entity_at(row);
    if (open_.erase(entity) == 0) open_.insert(entity);
    invalidate();
  }

  HierarchyTree tree_;
  Grid* grid_ = new Grid(tree_, "Hierarchy", {.header = false, .stripes = false});
  std::set<Entity> open_;
  Entity reveal_;
  bool choosing_ = false;
  Job job_;
};

}  // namespace

Panel* make_hierarchy_panel(Workspace& workspace) { return new HierarchyPanel(workspace); }

}  // namespace vitrine::app
