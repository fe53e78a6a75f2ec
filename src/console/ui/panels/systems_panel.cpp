#include <QLabel>
#include <algorithm>

#include "console/ui/panels/panel.hpp"
#include "console/ui/panels/panels.hpp"
#include "console/ui/widgets/grid.hpp"
#include "console/ui/widgets/thread_timeline.hpp"

namespace vitrine::app {
namespace {

ListModel::Row system_row(const SystemInfo& system, const wire::RunState& state, double total_ns) {
  const auto& off = state.systems_off;
  const bool on = std::find(off.begin(), off.end(), system.name) == off.end();
  const bool next = state.paused && state.next_system == system.name;
  const auto time_ns = static_cast<double>(system.duration_ns);
  return {{{.text = printable_text(system.name),
            .tone = on ? Tone::normal : Tone::dim,
            .icon = on ? Icon::checked : Icon::unchecked,
            .icon_tone = on ? Tone::accent : Tone::dim,
            .note = !on    ? "off"
                    : next ? "runs next"
                           : ""},
           {printable_text(system.phase), Tone::dim},
           {.text = time_ns > 0 ? duration_text(time_ns / 1e9) : "–",
            .bar = static_cast<float>(time_ns / std::max(total_ns, 1.0)),
            .rank = time_ns},
           {.text = count_text(system.matches), .rank = static_cast<double>(system.matches)},
           {printable_texts(system.reads).join(", "), Tone::dim},
           {printable_texts(system.writes).join(", "), Tone::dim}},
          next ? Tone::accent : Tone::normal};
}

std::shared_ptr<const wire::SystemsReport> recorded_systems(const Past& past) {
  wire::SystemsReport report{past.at.frame().number};
  for (const recording::SystemDescription& system : *past.detail.systems) {
    const std::uint64_t matches = past.detail.matches[report.systems.size()].entities;
    SystemInfo& line = report.systems.emplace_back(SystemInfo{
        system.name, system.phase, 0, matches, system.reads, system.writes, {}, system.enabled});
    for (const recording::Step& step : past.detail.steps) {
      if (step.name == system.name) line.duration_ns += step.duration_ns;
    }
  }
  return std::make_shared<const wire::SystemsReport>(std::move(report));
}

wire::RunState recorded_run_state(const Past& past) {
  wire::RunState state{.paused = true};
  const auto& steps = past.detail.steps;
  if (past.at.step && *past.at.step + 1 < steps.size())
    state.next_system = steps[*past.at.step + 1].name;
  for (const recording::SystemDescription& system : *past.detail.systems) {
    if (!system.enabled) state.systems_off.push_back(system.name);
  }
  return state;
}

class SystemsPanel : public Panel {
 public:
  explicit SystemsPanel(Workspace& workspace) : Panel(workspace) {
    set_content(split_of(grid_, timeline_, {620, 380}, Qt::Vertical));
    add_tool(summary_, 1);
    add_tool("game.step_frame");
    add_tool("game.step_system");

    grid_->on_toggle = [this](std::size_t row) { flip(name_at(row)); };
    grid_->on_activate = [this](GridIndex index) { flip(name_at(index.row)); };
    grid_->on_sort = [this] { invalidate(); };
    grid_->on_current = [this](std::size_t row) { timeline_->highlight(name_at(row)); };
    grid_->on_menu = [this](QMenu& menu, GridIndex index) {
      add_menu_item(menu, Icon::system, "Switch on or off", obstacle(),
                    [this, name = name_at(index.row)] { flip(name); });
    };
    refresh_on(workspace.subjects.state_changed);
    refresh_on(hub::EventKind::systems);
    workspace.subjects.switched.listen(this, [this] { following_ = false; });
  }

 private:
  [[nodiscard]] QString obstacle() const {
    return workspace_.subjects.lacks(hub::Capability::system_control);
  }

  void refresh() override {
    const auto game = workspace_.subjects.game();
    if (game && !std::exchange(following_, true)) game->follow_systems(true);
    const Past* past = workspace_.subjects.past();
    report_ = past ? recorded_systems(*past) : game ? game->systems() : nullptr;
    timeline_->setVisible(!past);  // A recording does not tell threads apart.
    if (report_ && !report_->systems.empty()) {
      return show_report(past ? recorded_run_state(*past) : game->run_state());
    }
    summary_->clear();
    if (require(hub::Capability::systems, Icon::system, "No systems")) {
      show_empty(Icon::system, "No systems", "The systems that a Schedule runs are listed here.");
    }
  }

  void on_hidden() override {
    const auto game = workspace_.subjects.game();
    if (game && std::exchange(following_, false)) game->follow_systems(false);
  }

  void show_report(const wire::RunState& state) {
    double total_ns = 0;
    for (const SystemInfo& system : report_->systems)
      total_ns += static_cast<double>(system.duration_ns);
    model_.rows.clear();
    for (const SystemInfo& system : report_->systems) {
      // The name's rank leads back to the report, however the rows are sorted.
      const std::size_t index = model_.rows.size();
      Cell& name = model_.rows.emplace_back(system_row(system, state, total_ns)).cells[0];
      name.rank = static_cast<double>(index);
      name.swatch = colors().series[index % colors().series.size()];
    }
    if (grid_->sort()) model_.sort(*grid_->sort());
    grid_->reload();
    timeline_->show_frame(report_);
    summary_->setText(count_text(model_.rows.size(), "system", "systems") + " took " +
                      duration_text(total_ns / 1e9) + " of thread time in frame " +
                      count_text(report_->frame));
    show_content();
  }

  [[nodiscard]] std::string name_at(std::size_t row) const {
    return report_->systems[static_cast<std::size_t>(model_.cell(row, 0).rank)].name;
  }

  void flip(const std::string& name) {
    if (!obstacle().isEmpty()) return workspace_.activity.tell(obstacle());
    const auto game = workspace_.subjects.game();
    const std::vector<std::string> off = game->run_state().systems_off;
    game->switch_system(name, std::find(off.begin(), off.end(), name) != off.end());
  }

  ListModel model_{{{.title = "System", .min_chars = 22},
                    {.title = "Phase"},
                    {.title = "Time", .numeric = true, .min_chars = 14},
                    {.title = "Matches", .numeric = true},
                    {.title = "Reads", .stretch = true},
                    {.title = "Writes", .stretch = true}}};
  Grid* grid_ = new Grid(model_, "Systems");
  ThreadTimeline* timeline_ = new ThreadTimeline;
  QLabel* summary_ = plain_label({}, "dim");
  std::shared_ptr<const wire::SystemsReport> report_;
  bool following_ = false;
};

}  // namespace

Panel* make_systems_panel(Workspace& workspace) { return new SystemsPanel(workspace); }

}  // namespace vitrine::app
