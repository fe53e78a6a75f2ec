#include <QLabel>

#include "console/query/hierarchy.hpp"
#include "console/ui/models/value_cell.hpp"
#include "console/ui/panels/panel.hpp"
#include "console/ui/panels/panels.hpp"
#include "console/ui/panels/value_tree_view.hpp"

namespace vitrine::app {
namespace {

// The game sends an entity with the pairs that start at it. Those that end at it, and the names of
// the entities at the other ends, are only in the snapshot.
void add_links_from_snapshot(Inspection& live, const ViewPtr& whole) {
  const analysis::View& snapshot = *whole;
  using Sort = analysis::TreeNode::Sort;
  const auto row = snapshot.find(live.entity);
  if (!row || snapshot.relations().empty()) return;
  std::erase_if(live.nodes, [](const auto& node) { return node.sort == Sort::incoming; });
  const analysis::Hierarchy hierarchy(snapshot);
  for (analysis::TreeNode& node : live.nodes) {
    for (analysis::TreeNode& pair : node.children) {
      const auto target = pair.sort == Sort::pair ? snapshot.find(pair.link) : std::nullopt;
      if (target) pair.label = hierarchy.title(*target);
    }
  }
  for (analysis::TreeNode& node : analysis::inspect_entity(snapshot, *row)) {
    if (node.sort == Sort::incoming) live.nodes.push_back(std::move(node));
  }
  live.whole = whole;
}

class InspectorPanel : public Panel {
 public:
  explicit InspectorPanel(Workspace& workspace) : Panel(workspace) {
    add_tool(title_, 1);
    for (const char* id : {"entity.watch", "edit.add_component", "edit.clone", "edit.destroy"}) {
      add_tool(id);
    }
    tree_->grid().set_placeholder("This entity has no components.");
    set_content(tree_);
    refresh_on(workspace.selection.changed);
    refresh_on(workspace.subjects.view_changed);
    refresh_on(workspace.live.changed);
  }

 private:
  void refresh() override {
    const Entity entity = workspace_.selection.entity();
    if (!entity) {
      on_hidden();
      return show_nothing("Nothing selected",
                          "Pick an entity in the table, the hierarchy or the map.");
    }
    workspace_.live.follow(this, {entity});
    const ViewPtr snapshot = workspace_.subjects.view();
    const Reading reading = workspace_.live.read(entity, snapshot);
    if (!reading.view) {
      const QString id = to_qt(to_string(entity));
      if (reading.state == Reading::State::stale) return;
      return show_nothing("There is no entity " + id, "It has been destroyed, or never was.");
    }
    job_.queue(
        [entity, reading, snapshot](const std::stop_token&) {
          Inspection found{reading.view, entity,
                           analysis::inspect_entity(*reading.view, reading.row, {.by_key = true})};
          if (snapshot && snapshot != reading.view) add_links_from_snapshot(found, snapshot);
          return found;
        },
        [this, reading](Inspection found) { show_entity(std::move(found), reading); });
  }

  void on_hidden() override {
    workspace_.live.unfollow(this);
    job_.cancel();
    tree_->show_values({}, false);
  }

  void show_nothing(const QString& title, const QString& hint) {
    job_.cancel();
    title_->clear();
    tree_->show_values({}, false);
    show_empty(Icon::inspector, title, hint);
  }

  void show_entity(Inspection found, const Reading& reading) {
    const bool destroyed = reading.state == Reading::State::destroyed;
    title_->setText(marked_title(*reading.view, reading.row) + (destroyed ? "  (destroyed)" : ""));
    tree_->show_values(std::move(found), !destroyed && workspace_.edits.obstacle().isEmpty());
    show_content();
  }

  QLabel* title_ = clipped_label("Inspected", "title");
  ValueTreeView* tree_ = new ValueTreeView(workspace_, "Inspector");
  Job job_;
};

}  // namespace

Panel* make_inspector_panel(Workspace& workspace) { return new InspectorPanel(workspace); }

}  // namespace vitrine::app
