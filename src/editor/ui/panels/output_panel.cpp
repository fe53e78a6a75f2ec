#include <QKeyEvent>
#include <QScrollBar>
#include <QToolButton>
#include <deque>

#include "console/ui/panels/panel.hpp"
#include "console/ui/pickers.hpp"
#include "editor/ui/builds.hpp"
#include "editor/ui/commands/source_commands.hpp"
#include "editor/ui/panels/panels.hpp"
#include "editor/ui/panels/search_box.hpp"

namespace vitrine::editor {
namespace {

using Origin = editing::LineSource;
constexpr std::array origin_names{"Engine", "Game", "Lua", "Editor", "Compiler"};

struct OutputLine {
  LogLevel level = LogLevel::info;
  Origin origin = Origin::editor;
  QString text;
  QString file;
  int line = 0;
  bool continues = false;  // the line above
  std::size_t times = 1;

  // 0 for messages, 1 for warnings and 2 for errors.
  [[nodiscard]] std::size_t severity() const {
    return std::max<std::size_t>(static_cast<std::size_t>(level), 1) - 1;
  }
};

class OutputLines : public app::GridModel {
 public:
  std::vector<OutputLine> shown;

  [[nodiscard]] std::vector<app::GridColumn> columns() const override {
    return {{.title = "Source", .min_chars = 11},
            {.title = "Message", .stretch = true},
            {.title = "Place", .numeric = true}};
  }
  [[nodiscard]] std::size_t row_count() const override { return shown.size(); }
  [[nodiscard]] app::Cell cell(std::size_t row, std::size_t column) const override {
    const OutputLine& line = shown[row];
    const std::size_t severity = line.severity();
    const Tone tone = std::array{Tone::dim, Tone::warning, Tone::danger}[severity];
    if (column == 1)
      return {.text = line.text,
              .tone = line.continues ? Tone::dim : Tone::normal,
              .note = line.times > 1 ? "× " + app::count_text(line.times) : QString()};
    if (line.continues) return {};
    if (column == 0)
      return {origin_names[static_cast<std::size_t>(line.origin)], Tone::dim,
              std::array{Icon::info, Icon::warning, Icon::error}[severity], tone};
    if (line.file.isEmpty()) return {};
    return {.text = line.file.section('/', -1) +
                    (line.line > 0 ? ':' + QString::number(line.line) : QString()),
            .tone = Tone::accent,
            .tooltip = "Open " + line.file};
  }
};

class OutputPanel : public app::Panel {
 public:
  OutputPanel(State& state, Builds& builds) : Panel(state.workspace), state_(state) {
    add_filters();
    app::name_widget(prompt_, "Lua prompt");
    prompt_->addAction(app::themed_icon(app::Icon::collapsed, app::Tone::accent),
                       QLineEdit::LeadingPosition);
    prompt_->installEventFilter(this);
    connect(prompt_, &QLineEdit::returnPressed, this, [this] { evaluate(); });
    set_content(app::stack_of({grid_, app::row_of({prompt_}, {6, 4, 6, 6})}, grid_));
    grid_->on_click = [this](app::GridIndex index) {
      const OutputLine& line = model_.shown[index.row];
      if (!line.file.isEmpty()) open_in_text_editor(state_, line.file, line.line);
    };
    grid_->on_toggle = [this](std::size_t row) { grid_->on_click({row}); };
    workspace_.commands.add({"play.prompt", "Lua prompt", app::Icon::script, {"Ctrl+`"}, [this] {
                               workspace_.commands["view.output"]->trigger();
                               show_content();
                               prompt_->setFocus();
                             }});

    state.logged.listen(this, [this](const editing::LogLine& line) { take(line); });
    state.host_changed.listen(this, [this](editing::HostRole) { meet_host(); });
    builds.started.listen(this, [this] {
      std::erase_if(lines_, [](const OutputLine& line) { return line.origin == Origin::compiler; });
      invalidate();
    });
  }

 private:
  static constexpr std::size_t most_lines = 10'000;

  void add_filters() {
    const std::array icons{Icon::info, Icon::warning, Icon::error};
    const std::array tips{"Show messages", "Show warnings", "Show errors"};
    for (std::size_t i = levels_.size(); i-- > 0;) {
      levels_[i] = add_tool(icons[i], "0", tips[i], [this] { invalidate(); });
      levels_[i]->setCheckable(true);
      levels_[i]->setChecked(true);
    }
    sources_ =
        add_tool(Icon::filter, "All sources", "Choose the sources", [this] { pick_sources(); });
    add_tool_gap();
    add_tool(search_);
    search_->setFixedWidth(190);
    connect(search_, &QLineEdit::textChanged, this, [this] { invalidate(); });
    add_tool(Icon::destroy, {}, "Clear the output", [this] {
      lines_.clear();
      invalidate();
    });
  }

  void pick_sources() {
    std::vector<app::PickItem> items;
    for (std::size_t i = 0; i < origin_names.size(); ++i) {
      items.push_back(
          {.text = origin_names[i], .checked = !hidden_[i], .choose = [this, i](bool on) {
             hidden_[i] = !on;
             invalidate();
           }});
    }
    app::open_pick_list(this, app::below(*sources_), std::move(items),
                        {.prompt = "Sources", .multiple = true, .width = 200});
  }

  // A new host says again what is wrong with the scene. The last may have lacked the game's C++.
  void meet_host() {
    invalidate();
    const std::uint64_t process = state_.session().status(editing::HostRole::edit).process;
    if (process == 0 || std::exchange(host_, process) == process) return;
    std::erase_if(lines_, [](const OutputLine& line) {
      return line.origin == Origin::engine && line.level == LogLevel::warning &&
             (line.file.endsWith(".scene", Qt::CaseInsensitive) ||
              line.file.endsWith(".prefab", Qt::CaseInsensitive));
    });
  }

  void take(const editing::LogLine& line) {
    add({line.level, line.source, {}, app::to_qt(line.file), line.line}, line.text);
    if (line.level == LogLevel::error && line.source != Origin::compiler && !showing())
      workspace_.activity.warn(
          app::printable_text(line.text.substr(0, line.text.find('\n'))).left(160) +
          " (see Output)");
  }

  void add(OutputLine line, std::string_view text) {
    invalidate();
    for (bool first = true; first || !text.empty(); first = false) {
      const std::string_view part = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(text.size(), part.size() + 1));
      line.text =
          app::printable_text(part.substr(std::min(part.size(), part.find_first_not_of('\t'))));
      line.continues = !first;
      OutputLine* last = lines_.empty() ? nullptr : &lines_.back();
      if (last && first && text.empty() && last->text == line.text && last->origin == line.origin &&
          last->level == line.level && last->file == line.file && last->line == line.line) {
        ++last->times;
        return;
      }
      lines_.push_back(line);
      if (lines_.size() > most_lines) lines_.pop_front();
    }
  }

  void refresh() override {
    std::array<std::size_t, 3> counts{};
    model_.shown.clear();
    const QString wanted = search_->text();
    for (const OutputLine& line : lines_) {
      const std::size_t severity = line.severity();
      if (hidden_[static_cast<std::size_t>(line.origin)] ||
          !(line.text.contains(wanted, Qt::CaseInsensitive) || line.file.contains(wanted)))
        continue;
      if (!line.continues) counts[severity] += line.times;
      if (levels_[severity]->isChecked()) model_.shown.push_back(line);
    }
    for (std::size_t i = 0; i < counts.size(); ++i)
      levels_[i]->setText(' ' + app::count_text(counts[i]));
    const auto sources =
        static_cast<std::size_t>(std::count(hidden_.begin(), hidden_.end(), false));
    sources_->setText(sources == hidden_.size()
                          ? " All sources"
                          : ' ' + app::count_text(sources, "source", "sources"));
    prompt_->setPlaceholderText(state_.playing()
                                    ? "Lua, in the running game: count(\"Mesh\")"
                                    : "Lua, on a copy of the scene. Press Play to reach the game.");
    grid_->set_placeholder(lines_.empty()
                               ? "What the engine, your game and the compiler say appears here."
                               : "The filters hide every line.");
    grid_->reload_and_follow();
    show_content();
  }

  void evaluate() {
    const QString code = prompt_->text().trimmed();
    if (code.isEmpty()) return;
    typed_.removeAll(code);
    typed_ << code;
    recalled_ = typed_.size();
    prompt_->clear();
    add({LogLevel::info, Origin::lua}, "> " + code.toStdString());
    grid_->verticalScrollBar()->triggerAction(QScrollBar::SliderToMaximum);
    state_.session().evaluate(code.toStdString(),
                              [this, alive = QPointer(this)](const Result<std::string>& answer) {
                                if (!alive || (answer && answer->empty())) return;
                                add({answer ? LogLevel::info : LogLevel::error, Origin::lua},
                                    answer ? *answer : answer.error().message);
                              });
  }

  bool eventFilter(QObject*, QEvent* event) override {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key != Qt::Key_Up && key != Qt::Key_Down) return false;
    recalled_ = std::clamp<qsizetype>(recalled_ + (key == Qt::Key_Up ? -1 : 1), 0, typed_.size());
    prompt_->setText(typed_.value(recalled_));
    return true;
  }

  State& state_;
  std::uint64_t host_ = state_.session().status(editing::HostRole::edit).process;
  std::deque<OutputLine> lines_;
  OutputLines model_;
  app::Grid* grid_ = new app::Grid(model_, "Output", {.header = false});
  std::array<QToolButton*, 3> levels_{};
  std::array<bool, origin_names.size()> hidden_{};
  QToolButton* sources_ = nullptr;
  QLineEdit* search_ = make_search_box("Search the output");
  QLineEdit* prompt_ = new QLineEdit;
  QStringList typed_;
  qsizetype recalled_ = 0;
};

}  // namespace

app::Panel* make_output_panel(State& state, Builds& builds) {
  return new OutputPanel(state, builds);
}

}  // namespace vitrine::editor
