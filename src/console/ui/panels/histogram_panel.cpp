#include <QToolButton>
#include <algorithm>

#include "console/query/statistics.hpp"
#include "console/query/unrecorded.hpp"
#include "console/ui/panels/panel.hpp"
#include "console/ui/panels/panels.hpp"
#include "console/ui/pickers.hpp"
#include "console/ui/widgets/bar_chart.hpp"
#include "game/reflect/kinds.hpp"

namespace vitrine::app {
namespace {

std::vector<ListModel::Row> summary_rows(const analysis::Distribution& found) {
  std::vector<ListModel::Row> rows;
  const auto add = [&](const char* name, const QString& value, Tone tone = Tone::normal) {
    rows.push_back({{{name, Tone::dim}, {value, tone}}});
  };
  add("Values", count_text(found.count));
  if (const auto& moments = found.moments) {
    add("Minimum", number_text(moments->min));
    add("Mean", number_text(moments->mean));
    add("Maximum", number_text(moments->max));
    add("Deviation", number_text(moments->deviation));
  } else if (!found.bins.empty()) {
    add("Most often", to_qt(found.bins.front().label));
  }
  if (found.nan > 0) add("NaN", count_text(found.nan), Tone::warning);
  if (found.infinite > 0) add("Infinite", count_text(found.infinite), Tone::warning);
  if (found.missing > 0) add("Lack the field", count_text(found.missing));
  return rows;
}

class HistogramPanel : public Panel {
 public:
  explicit HistogramPanel(Workspace& workspace) : Panel(workspace) {
    set_content(split_of(bars_, summary_, {760, 240}));
    field_button_ =
        add_tool(Icon::expanded, "Field", "Choose the field", [this] { choose_field(); });
    add_tool_gap();
    bars_->on_choose = [this](const analysis::Bin& bin) { narrow_to(bin.query); };
    refresh_on(workspace.filter.shown_changed);
    workspace.histogram_wanted.listen(this, [this](const std::string& key) { show_field(key); });
  }

 private:
  void choose_field() {
    pick_field(workspace_, below(*field_button_), "Histogram of",
               workspace_.filter.shown()->columns,
               [this](const analysis::Field& field) { show_field(field.key); });
  }

  void show_field(const std::string& key) {
    key_ = key;
    workspace_.commands["view.histogram"]->trigger();
    invalidate();
  }

  void narrow_to(const std::string& term) {
    if (term.empty()) return workspace_.activity.tell("No query describes that bar.");
    workspace_.filter.change([&](RowSettings& settings) {
      settings.query += (settings.query.empty() ? "" : ", ") + term;
    });
  }

  // The chosen field, or else the first number.
  [[nodiscard]] std::optional<analysis::Field> field_in(const ShownRows& shown) const {
    if (!shown.view) return {};
    if (const auto chosen = shown.view->find_again(key_)) return *chosen;
    for (const analysis::Field& field : shown.columns) {
      if (is_number(shown.view->schema().types[field.type].kind)) return field;
    }
    return {};
  }

  void refresh() override {
    job_.cancel();
    const auto shown = workspace_.filter.shown();
    const auto field = field_in(*shown);
    field_button_->setText(field ? menu_text(to_qt(field->name)) : "Field");
    if (!require_snapshot(Icon::histogram)) return;
    if (!field) {
      return show_empty(Icon::histogram, "No field chosen",
                        "Choose one above, or right-click a value in the table.");
    }
    if (const Status known = analysis::check_comparable(*shown->view, *field); !known)
      return show_empty(Icon::histogram, "No values to count",
                        to_qt(known.error().message + ". Choose another field above."));
    const auto most_bins = static_cast<std::size_t>(std::clamp(bars_->width() / 10, 24, 80));
    job_.start(
        [shown, field, most_bins](const std::stop_token& stop) {
          return analysis::distribution(*shown->view, shown->rows, *field, most_bins, stop);
        },
        [this](std::optional<analysis::Distribution> found) {
          if (!found) return;
          model_.rows = summary_rows(*found);
          summary_->reload();
          bars_->show_bins(std::move(found->bins), found->moments.has_value());
          show_content();
        });
  }

  BarChart* bars_ = new BarChart;
  ListModel model_{{{.title = "Measure"}, {.title = "Value", .numeric = true, .stretch = true}}};
  Grid* summary_ = new Grid(model_, "Summary", {.header = false, .stripes = false});
  QToolButton* field_button_ = nullptr;
  std::string key_;
  Job job_;
};

}  // namespace

Panel* make_histogram_panel(Workspace& workspace) { return new HistogramPanel(workspace); }

}  // namespace vitrine::app
