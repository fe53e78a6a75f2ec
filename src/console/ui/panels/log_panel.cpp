#include <QDateTime>
#include <QLineEdit>
#include <QToolButton>
#include <algorithm>
#include <array>

#include "console/ui/panels/panel.hpp"
#include "console/ui/panels/panels.hpp"
#include "console/ui/widgets/grid.hpp"

namespace vitrine::app {
namespace {

struct LevelLook {
  const char* name;
  Icon icon;
  Tone tone;
};
constexpr std::array<LevelLook, 4> level_looks{{{"Debug", Icon::remove, Tone::dim},
                                                {"Info", Icon::info, Tone::normal},
                                                {"Warning", Icon::warning, Tone::warning},
                                                {"Error", Icon::error, Tone::danger}}};

std::size_t level_index(LogLevel level) {
  return std::min(static_cast<std::size_t>(level), level_looks.size() - 1);
}

class LogModel : public GridModel {
 public:
  [[nodiscard]] std::vector<GridColumn> columns() const override {
    return {{.title = "Time"},
            {.title = "Level", .min_chars = 10},
            {.title = "Message", .stretch = true}};
  }
  [[nodiscard]] std::size_t row_count() const override { return log.lines.size(); }
  [[nodiscard]] Cell cell(std::size_t row, std::size_t column) const override {
    const wire::LogLine& line = log.lines[row];
    const LevelLook& look = level_looks[level_index(line.level)];
    if (column == 0) {
      return {QDateTime::fromMSecsSinceEpoch(line.unix_time_us / 1000).toString("HH:mm:ss.zzz"),
              Tone::dim};
    }
    if (column == 1) return {look.name, look.tone, look.icon, look.tone};
    return {printable_text(line.text), look.tone};
  }

  hub::LogLines log;
};

class LogPanel : public Panel {
 public:
  explicit LogPanel(Workspace& workspace) : Panel(workspace) {
    set_content(grid_);
    for (std::size_t i = 0; i < levels_.size(); ++i) {
      const QString name = level_looks[i].name;
      levels_[i] = add_tool(level_looks[i].icon, name, "Show " + name.toLower() + " lines",
                            [this] { invalidate(); });
      levels_[i]->setCheckable(true);
      levels_[i]->setChecked(true);
    }
    search_->setObjectName("Log search");
    search_->setPlaceholderText("Search the log");
    search_->setProperty("role", "compact");
    search_->setMaximumWidth(260);
    connect(search_, &QLineEdit::textChanged, this, [this] { invalidate(); });
    add_tool_gap();
    add_tool(search_, 1);
    add_tool(Icon::destroy, {}, "Clear the log", [this] {
      first_ = model_.log.next;
      invalidate();
    });
    refresh_on(hub::EventKind::log);
    refresh_on(workspace.subjects.view_changed);
    workspace.subjects.switched.listen(this, [this] {
      first_ = 0;
      job_.cancel();
      invalidate();
    });
  }

 private:
  void refresh() override {
    const auto game = workspace_.subjects.game();
    if (!game) return show_lines({});
    std::array<bool, 4> wanted{};
    for (std::size_t i = 0; i < levels_.size(); ++i) wanted[i] = levels_[i]->isChecked();
    const Past* shown = workspace_.subjects.past();
    grid_->set_placeholder(shown ? "No such line had been logged by " + shown->text() + '.'
                                 : "No line matches.");
    job_.queue(
        [game, wanted, past = shown ? std::optional(*shown) : std::nullopt, first = first_,
         search = search_->text()](const std::stop_token&) {
          hub::LogLines log = game->log(first);
          std::erase_if(log.lines, [&](const wire::LogLine& line) {
            return !wanted[level_index(line.level)] || (past && !past->had_logged(line)) ||
                   (!search.isEmpty() && !to_qt(line.text).contains(search, Qt::CaseInsensitive));
          });
          return log;
        },
        [this](hub::LogLines log) { show_lines(std::move(log)); });
  }

  void show_lines(hub::LogLines log) {
    model_.log = std::move(log);
    if (model_.log.next > first_) {
      show_content();
    } else if (require(hub::Capability::log, Icon::log, "No log")) {
      show_empty(Icon::log, "Nothing logged",
                 "Lines that the game passes to vitrine::log() appear here.");
    }
    grid_->reload_and_follow();
  }

  LogModel model_;
  Grid* grid_ = new Grid(model_, "Log", {.header = false});
  QLineEdit* search_ = new QLineEdit;
  std::array<QToolButton*, 4> levels_{};
  std::uint64_t first_ = 0;
  Job job_;
};

}  // namespace

Panel* make_log_panel(Workspace& workspace) { return new LogPanel(workspace); }

}  // namespace vitrine::app
