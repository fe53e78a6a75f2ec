#include "console/ui/panels/panel.hpp"
#include "console/ui/panels/panels.hpp"
#include "console/ui/panels/value_tree_view.hpp"

namespace vitrine::app {
namespace {

Inspection inspect_world(const ViewPtr& latest, const ViewPtr& snapshot) {
  Inspection found{.view = latest,
                   .nodes = analysis::inspect_resources(*latest, {.by_key = true}),
                   .whole = snapshot};
  for (analysis::TreeNode& queue : analysis::inspect_events(*snapshot)) {
    queue.label += " (events)";
    found.nodes.push_back(std::move(queue));
  }
  return found;
}

class ResourcesPanel : public Panel {
 public:
  explicit ResourcesPanel(Workspace& workspace) : Panel(workspace) {
    set_content(tree_);
    refresh_on(workspace.subjects.view_changed);
    refresh_on(workspace.live.changed);
  }

 private:
  void refresh() override {
    if (!require_snapshot(Icon::resource)) return on_hidden();
    workspace_.live.follow(this, {});
    const ViewPtr snapshot = workspace_.subjects.view();
    const ViewPtr latest = workspace_.live.view() ? workspace_.live.view() : snapshot;
    job_.queue([=](const std::stop_token&) { return inspect_world(latest, snapshot); },
               [this](Inspection found) {
                 if (found.nodes.empty()) {
                   show_empty(Icon::resource, "No resources",
                              "A World's resources and event queues are listed here.");
                 } else {
                   show_content();
                 }
                 tree_->show_values(std::move(found), workspace_.edits.obstacle().isEmpty());
               });
  }

  void on_hidden() override {
    workspace_.live.unfollow(this);
    job_.cancel();
    tree_->show_values({}, false);
  }

  ValueTreeView* tree_ = new ValueTreeView(workspace_, "Resources");
  Job job_;
};

}  // namespace

Panel* make_resources_panel(Workspace& workspace) { return new ResourcesPanel(workspace); }

}  // namespace vitrine::app
