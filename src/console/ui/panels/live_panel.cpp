#include <array>
#include <set>

#include "console/ui/models/past_series.hpp"
#include "console/ui/panels/panel.hpp"
#include "console/ui/panels/panels.hpp"
#include "console/ui/panels/span_button.hpp"
#include "console/ui/widgets/chart.hpp"

namespace vitrine::app {
namespace {

class LivePanel : public Panel {
 public:
  explicit LivePanel(Workspace& workspace) : Panel(workspace) {
    workspace.commands.add(
        {"game.live_view",
         "Run the live view",
         Icon::resume,
         {"F9"},
         [this] { toggle(); },
         [&workspace] { return workspace.subjects.lacks(hub::Capability::statistics); },
         [this] { return running(); }});
    switch_ = add_tool("game.live_view", "Start");
    add_tool(span_);
    add_tool_gap();

    auto* charts = new QWidget;
    arrange<QHBoxLayout>(charts, {}, {charts_[0], charts_[1], charts_[2]});
    set_content(charts);
    charts->setFocusProxy(switch_);
    refresh_on(workspace.subjects.state_changed);
    refresh_on(hub::EventKind::statistics);
    refresh_on(workspace.subjects.view_changed);
    workspace.subjects.switched.listen(this, [this] { forget_past(); });
    workspace.subjects.file_opened.listen(this, [this](const QString&) { forget_past(); });
    forget_past();
  }

 private:
  void forget_past() {
    past_.measure(charts_.size(), [](const Snapshot& state) {
      const auto entities = static_cast<double>(state.entity_count());
      return std::vector{entities,
                         static_cast<double>(state.component_count()) / std::max(entities, 1.0),
                         static_cast<double>(state.byte_count())};
    });
    for (std::size_t i = 0; i < charts_.size(); ++i) charts_[i]->set_series(series_[i]);
  }

  void show_past(const Past& past) {
    past_.follow(past, workspace_.subjects.view(), span_->seconds());
    const std::array<QString, 3> notes{"at " + past.text(), {}, "of recorded values"};
    for (std::size_t i = 0; i < charts_.size(); ++i) {
      charts_[i]->set_series(past_.series(i), "frame " + count_text(past.at.frame().number));
      charts_[i]->set_note(notes[i]);
      charts_[i]->set_span(past_.span_seconds());
    }
    show_content();
  }

  [[nodiscard]] bool running() const {
    const auto game = workspace_.subjects.game();
    return game && game->online() && followed_.contains(game->id());
  }

  void toggle() {
    const auto game = workspace_.subjects.game();
    if (followed_.erase(game->id()) == 0) followed_.insert(game->id());
    game->follow_statistics(running());
    invalidate();
  }

  void refresh() override {
    QAction* action = switch_->defaultAction();
    if (const QString text = running() ? "Stop" : "Start"; action->iconText() != text) {
      action->setIconText(text);
      action->setIcon(themed_icon(running() ? Icon::pause : Icon::resume));
    }
    if (const Past* past = workspace_.subjects.past()) return show_past(*past);
    const auto game = workspace_.subjects.game();
    const auto samples = game ? game->statistics() : std::vector<hub::StatisticsSample>{};
    if (samples.size() > 1 || (running() && !samples.empty())) return show_samples(samples);
    if (require(hub::Capability::statistics, Icon::live, "No live view")) {
      show_empty(Icon::live, running() ? "Waiting for the game…" : "The live view is stopped",
                 "It charts the number of entities, their components and their memory.",
                 running() ? nullptr : "game.live_view");
    }
  }

  void show_samples(const std::vector<hub::StatisticsSample>& samples) {
    series_ = {};
    for (const auto& [time, figures] : samples) {
      const double seconds = std::chrono::duration<double>(time - samples.front().time).count();
      const auto entities = static_cast<double>(figures.entities);
      series_[0].push_back({seconds, entities});
      series_[1].push_back(
          {seconds, static_cast<double>(figures.components) / std::max(entities, 1.0)});
      series_[2].push_back({seconds, static_cast<double>(figures.bytes)});
    }
    const wire::Statistics& last = samples.back().statistics;
    charts_[0]->set_note(last.frame > 0 ? "at frame " + count_text(last.frame) : QString());
    charts_[1]->set_note(count_text(last.components) + " in all");
    charts_[2]->set_note(last.heap_bytes == 0 ? QString()
                                              : (last.heap_estimated ? "about " : "") +
                                                    bytes_text(last.heap_bytes) + " on the heap");
    for (std::size_t i = 0; i < charts_.size(); ++i) {
      charts_[i]->set_series(series_[i]);
      charts_[i]->set_span(span_->seconds());
    }
    show_content();
  }

  std::array<Series, 3> series_;
  PastSeries past_{[this] { invalidate(); }};
  std::array<Chart*, 3> charts_{
      new Chart(series_[0], "Entity count", 0),
      new Chart(series_[1], "Components per entity", 0,
                [](double mean) { return QString::number(mean, 'f', 2); }),
      new Chart(series_[2], "Memory", 0,
                [](double bytes) { return bytes_text(static_cast<std::uint64_t>(bytes)); })};
  SpanButton* span_ = new SpanButton([this] { invalidate(); });
  QToolButton* switch_ = nullptr;
  std::set<std::uint64_t> followed_;  // connections' ids
};

}  // namespace

Panel* make_live_panel(Workspace& workspace) { return new LivePanel(workspace); }

}  // namespace vitrine::app
