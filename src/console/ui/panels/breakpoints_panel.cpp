#include <QApplication>
#include <QLabel>
#include <QMenu>
#include <QToolButton>

#include "console/history/breakpoints.hpp"
#include "console/ui/commands/command_sets.hpp"
#include "console/ui/panels/panel.hpp"
#include "console/ui/panels/panels.hpp"
#include "console/ui/widgets/grid.hpp"
#include "console/ui/widgets/query_box.hpp"

namespace vitrine::app {
namespace {

ListModel::Row breakpoint_row(const hub::BreakpointState& state, const wire::BreakpointHit* hit) {
  ListModel::Row row{{{.text = printable_text(state.label),
                       .tone = state.enabled ? Tone::normal : Tone::dim,
                       .icon = state.enabled ? Icon::checked : Icon::unchecked,
                       .icon_tone = state.enabled ? Tone::accent : Tone::dim,
                       .note = state.breakpoint.trap ? "also in the debugger" : ""},
                      {count_text(state.hits)}}};
  if (!hit) return row;
  row.cells.push_back({count_text(hit->frame)});
  row.cells.push_back({.text = printable_text(hit->system), .strong = true});
  row.cells.push_back(entity_cell(hit->entity));
  if (hit->entities > 1) row.cells.back().note = "and " + count_text(hit->entities - 1) + " more";
  return row;
}

class BreakpointsPanel : public Panel {
 public:
  explicit BreakpointsPanel(Workspace& workspace) : Panel(workspace) {
    set_content(stack_of({headline_, grid_}, grid_));
    query_->setObjectName("Breakpoint query");
    query_->setAccessibleName("Break when a query starts to match");
    query_->setPlaceholderText("Break when…  isnan(Position.x)");
    query_->setProperty("role", "compact");
    query_->on_checked = [this] { invalidate(); };
    query_->on_submit = [this] { add_query(); };
    query_->on_query = query_->on_history = [] {};
    query_->on_leave = [this] { grid_->setFocus(); };
    add_tool(query_, 1);
    add_tool("time.trap", "Debugger");
    add_tool(Icon::destroy, {}, "Remove the selected breakpoints", [this] { remove_selected(); });
    connect_grid();

    Subjects& subjects = workspace.subjects;
    subjects.view_changed.listen(this, [this] { query_->set_view(workspace_.subjects.view()); });
    subjects.on_game(hub::EventKind::breakpoint_hit, this, [this] { show_hit(); });
    refresh_on(subjects.state_changed);
    const auto focus = [this] {
      workspace_.commands["view.breakpoints"]->trigger();
      refresh();
      query_->setFocus();
    };
    workspace.commands.add({"time.break",
                            "Break when a query starts to match",
                            Icon::breakpoint,
                            {"Shift+F3"},
                            focus,
                            [&workspace] { return workspace.lacks_breakpoints(); }});
  }

 private:
  [[nodiscard]] hub::TimeTravel& travel() const {
    return workspace_.subjects.game()->time_travel();
  }

  void connect_grid() {
    grid_->set_placeholder("Type a query above, or right-click a value or an entity.");
    grid_->on_toggle = [this](std::size_t row) { flip(row); };
    grid_->on_activate = [this](GridIndex index) { flip(index.row); };
    grid_->on_delete = [this] { remove_selected(); };
    grid_->on_link = [this](Entity entity) { workspace_.selection.select(entity); };
    grid_->on_menu = [this](QMenu& menu, GridIndex index) {
      add_menu_item(menu, Icon::check, "Switch on or off", {}, [this, index] { flip(index.row); });
      add_menu_item(menu, Icon::destroy, "Remove", {}, [this] { remove_selected(); });
    };
  }

  void add_query() {
    const std::string query = query_->text().trimmed().toStdString();
    if (query.empty() || !workspace_.subjects.view()) return;
    if (add_breakpoint(workspace_,
                       diagnosis::break_on_match(*workspace_.subjects.view(), query,
                                                 workspace_.subjects.protocol()),
                       query)) {
      query_->set_query({});
    }
  }

  void flip(std::size_t row) {
    if (!workspace_.subjects.game() || row >= states_.size()) return;
    travel().enable_breakpoint(states_[row].breakpoint.id, !states_[row].enabled);
  }

  void remove_selected() {
    if (!workspace_.subjects.game()) return;
    for (const std::size_t row : grid_->selection().rows(states_.size())) {
      if (row < states_.size()) travel().remove_breakpoint(states_[row].breakpoint.id);
    }
  }

  void show_hit() {
    if (const auto hit = travel().hit()) workspace_.selection.select(hit->entity);
    workspace_.commands["view.breakpoints"]->trigger();
    QApplication::alert(&workspace_.window);
  }

  void refresh() override {
    const QString reason = workspace_.lacks_breakpoints();
    query_->setEnabled(reason.isEmpty());
    states_ = workspace_.subjects.game() ? travel().breakpoints() : decltype(states_){};
    if (states_.empty() && !reason.isEmpty()) {
      return show_empty(Icon::breakpoint, "No breakpoints", reason);
    }
    const auto hit = travel().hit();
    const Subject& subject = *workspace_.subjects.current();
    QString headline;
    model_.rows.clear();
    for (const hub::BreakpointState& state : states_) {
      const bool last = hit && hit->id == state.breakpoint.id;
      model_.rows.push_back(breakpoint_row(state, last ? &*hit : nullptr));
      if (!last || !subject.stop || !subject.paused) continue;
      model_.rows.back().tone = Tone::accent;
      headline = "Stopped in frame " + count_text(hit->frame) + ", right after " +
                 printable_text(hit->system) + ". F6 resumes.";
    }
    if (query_->error()) headline = to_qt(query_->error()->describe());
    headline_->setText(headline);
    headline_->setVisible(!headline.isEmpty());
    grid_->reload();
    show_content();
  }

  ListModel model_{{{.title = "Break when", .stretch = true},
                    {.title = "Hits", .numeric = true},
                    {.title = "Frame", .numeric = true, .min_chars = 8},
                    {.title = "By", .min_chars = 20},
                    {.title = "Entity", .min_chars = 18}}};
  Grid* grid_ = new Grid(model_, "Breakpoints", {.stripes = false});
  QueryBox* query_ = new QueryBox;
  QLabel* headline_ = make_headline("Breakpoint hit");
  std::vector<hub::BreakpointState> states_;
};

}  // namespace

Panel* make_breakpoints_panel(Workspace& workspace) { return new BreakpointsPanel(workspace); }

}  // namespace vitrine::app
