#include <QGridLayout>
#include <cmath>

#include "base/lists.hpp"
#include "console/ui/models/past_series.hpp"
#include "console/ui/panels/panel.hpp"
#include "console/ui/panels/panels.hpp"
#include "console/ui/panels/span_button.hpp"
#include "console/ui/widgets/chart.hpp"

namespace vitrine::app {
namespace {

class PlotPanel : public Panel {
 public:
  explicit PlotPanel(Workspace& workspace) : Panel(workspace) {
    workspace.commands.add({"entity.plot",
                            "Plot a field over time…",
                            Icon::plot,
                            {"Ctrl+T"},
                            [this] { choose_field(); },
                            [this] { return obstacle(); }});
    add_button_ = add_tool("entity.plot", "Add a field");
    add_tool(span_);
    add_tool_gap();
    auto* charts = new QWidget;
    charts->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    cells_ = new QGridLayout(charts);
    cells_->setContentsMargins(0, 0, 0, 0);
    set_content(charts);
    charts->setFocusProxy(span_);
    refresh_on(workspace.traces.listed);
    refresh_on(workspace.traces.sampled);
    refresh_on(workspace.subjects.view_changed);
    workspace.subjects.switched.listen(this, [this] { rebuild({}); });
    workspace.subjects.file_opened.listen(this, [this](const QString&) {
      rebuild({});
      invalidate();
    });
  }

 private:
  [[nodiscard]] QString obstacle() const {
    QString reason = workspace_.traces.obstacle();
    if (!reason.isEmpty()) return reason;
    return workspace_.selection.entity() ? workspace_.lacks_snapshot() : "No entity is selected.";
  }

  void choose_field() {
    const Entity entity = workspace_.selection.entity();
    const ViewPtr view = workspace_.filter.shown()->view;
    const auto row = view ? view->find(entity) : std::nullopt;
    if (!row) return workspace_.activity.tell("The snapshot lacks this entity: take a new one.");
    std::vector<analysis::Field> fields;
    for (const analysis::Field& field : view->columns()) {
      const analysis::Value value = view->value(*row, field);
      if (value && is_numeric(value.kind())) fields.push_back(field);
    }
    workspace_.commands["view.plot"]->trigger();
    pick_field(workspace_, below(*add_button_), "A field of " + to_qt(to_string(entity)), fields,
               [this, entity](const analysis::Field& field) {
                 workspace_.activity.check(workspace_.traces.add(entity, field));
               });
  }

  void refresh() override {
    if (auto traces = workspace_.traces.current(); traces != traces_) rebuild(std::move(traces));
    const Past* past = workspace_.subjects.past();
    if (past && !charts_.empty()) past_.follow(*past, workspace_.subjects.view(), span_->seconds());
    for (std::size_t i = 0; i < charts_.size(); ++i) {
      charts_[i]->set_span(past ? past_.span_seconds() : span_->seconds());
      if (past) {
        charts_[i]->set_series(past_.series(i), "frame " + count_text(past->at.frame().number));
        charts_[i]->set_note("at " + past->text());
      } else {
        charts_[i]->set_series(traces_[i]->series);
        charts_[i]->set_note(traces_[i]->absent ? "the game has no such value now" : "");
      }
    }
    if (!charts_.empty()) return show_content();
    if (past || require(hub::Capability::watches, Icon::plot, "Nothing is plotted")) {
      show_empty(
          Icon::plot, "Nothing is plotted",
          "Right-click a number in the table, the inspector or the watches, and choose Plot.");
    }
  }

  void rebuild(std::vector<std::shared_ptr<Trace>> traces) {
    for (const Chart* chart : std::exchange(charts_, {})) delete chart;
    traces_ = std::move(traces);
    // A trace's entity and key never change, so a Job may read them.
    past_.measure(traces_.size(), [traced = traces_](const Snapshot& state) {
      const analysis::View view(state);
      return mapped(traced, [&](const auto& trace) {
        return traced_number(view, trace->entity, trace->key).value_or(std::nan(""));
      });
    });
    const std::size_t across = traces_.size() <= 6 ? 3 : 4;
    for (const std::shared_ptr<Trace>& trace : traces_) {
      const std::size_t index = charts_.size();
      auto* chart = charts_.emplace_back(new Chart(trace->series, trace->title, index));
      auto* corner = arrange<QVBoxLayout>(chart, {.margins = {4, 4, 8, 4}});
      QToolButton* remove = make_tool_button(Icon::close, "Stop plotting " + trace->title,
                                             [this, trace] { workspace_.traces.remove(*trace); });
      remove->setIconSize({12, 12});
      corner->addWidget(remove, 0, Qt::AlignTop | Qt::AlignRight);
      cells_->addWidget(chart, static_cast<int>(index / across), static_cast<int>(index % across));
    }
  }

  std::vector<std::shared_ptr<Trace>> traces_;
  PastSeries past_{[this] { invalidate(); }};
  std::vector<Chart*> charts_;
  QGridLayout* cells_ = nullptr;
  SpanButton* span_ = new SpanButton([this] { invalidate(); });
  QToolButton* add_button_ = nullptr;
};

}  // namespace

Panel* make_plot_panel(Workspace& workspace) { return new PlotPanel(workspace); }

}  // namespace vitrine::app
