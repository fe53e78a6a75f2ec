#include <QLabel>
#include <QScrollBar>
#include <QToolButton>
#include <algorithm>
#include <array>
#include <deque>

#include "console/history/history.hpp"
#include "console/ui/models/walk_progress.hpp"
#include "console/ui/panels/panel.hpp"
#include "console/ui/panels/panels.hpp"
#include "console/ui/widgets/grid.hpp"

namespace vitrine::app {
namespace {

class HistoryModel : public GridModel {
 public:
  struct Line {
    diagnosis::HistoryEntry entry;
    std::uint64_t serial = 0;  // of its frame, whose position shifts as a game goes on
  };

  [[nodiscard]] std::vector<GridColumn> columns() const override {
    return {{.title = "Frame", .numeric = true, .min_chars = 11},
            {.title = "By", .min_chars = 20},
            {.title = "Change", .min_chars = 20},
            {.title = "Before", .stretch = true},
            {.title = "After", .stretch = true}};
  }
  [[nodiscard]] std::size_t row_count() const override { return lines.size(); }
  [[nodiscard]] Tone row_tone(std::size_t row) const override {
    return row == in_effect ? Tone::accent : Tone::normal;
  }
  [[nodiscard]] Cell cell(std::size_t row, std::size_t column) const override {
    constexpr std::array icons{Icon::add, Icon::destroy, Icon::add, Icon::remove, Icon::edit};
    constexpr std::array tones{Tone::good, Tone::danger, Tone::good, Tone::danger, Tone::dim};
    const diagnosis::HistoryEntry& entry = lines[row].entry;
    const auto sort = static_cast<std::size_t>(entry.sort);
    if (column == 0 && entry.onset != diagnosis::Onset::seen) {
      return {.text = "up to " + count_text(entry.when.frame),
              .tooltip = "It may have changed in the missing frames before this one."};
    }
    if (column == 0) return {count_text(entry.when.frame)};
    if (column == 1) {
      const bool known = entry.when.kind != recording::StepKind::unknown;
      return {.text = printable_text(entry.when.system),
              .tone = known ? Tone::normal : Tone::dim,
              .tooltip = known ? "" : "It was recorded without who wrote it, or across a gap.",
              .strong = known};
    }
    if (column == 3) return {printable_text(entry.before), Tone::dim};
    if (column == 4) return {printable_text(entry.after)};
    const bool changed = entry.sort == diagnosis::HistoryEntry::Sort::changed;
    return {printable_text(entry.field), Tone::normal, icons[sort], tones[sort],
            changed ? QString() : to_qt(name_of(entry.sort))};
  }

  std::deque<Line> lines;
  std::optional<std::size_t> in_effect;  // The last change before the moment that is shown.
};

class HistoryPanel : public Panel {
 public:
  explicit HistoryPanel(Workspace& workspace) : Panel(workspace) {
    set_content(stack_of({caution_, grid_}, grid_));
    add_tool(title_, 1);
    whole_ = add_tool(Icon::inspector, "Whole entity", "Show the history of the whole entity",
                      [this] { ask(entity_, {}); });
    values_ = add_tool(Icon::edit, "Values", "Also list each value that changed",
                       [this] { ask(entity_, {}); });
    values_->setCheckable(true);
    grid_->on_current = [this](std::size_t row) { go_to(row); };
    grid_->on_click = [this](GridIndex index) { go_to(index.row); };

    workspace.history_wanted.listen(this, [this](Entity entity, const std::string& field) {
      workspace_.selection.select(entity);
      ask(entity, field);
      workspace_.commands["view.history"]->trigger();
    });
    workspace.selection.changed.listen(this, [this] {
      if (workspace_.selection.entity() != entity_) ask(workspace_.selection.entity(), {});
    });
    workspace.subjects.switched.listen(this, [this] { ask({}, {}); });
    workspace.subjects.file_opened.listen(this, [this](const QString&) { ask(entity_, field_); });
    refresh_on(workspace.timeline.grown);
    refresh_on(workspace.subjects.state_changed);
  }

 private:
  void ask(Entity entity, std::string field) {
    job_.cancel();
    entity_ = entity;
    field_ = std::move(field);
    read_.reset();
    missing_ = {};
    unrecorded_ = {};
    problem_.clear();
    model_.lines.clear();
    grid_->reload();
    grid_->set_current({});
    invalidate();
  }

  void refresh() override {
    const SharedRecording frames = workspace_.timeline.recording();
    const QString id = entity_ ? to_qt(to_string(entity_)) : QString();
    title_->setText(field_.empty() ? id : to_qt(field_) + (entity_ ? " of " + id : id));
    whole_->setVisible(entity_ && !field_.empty());
    values_->setVisible(entity_ && field_.empty());
    if (!frames) {
      const bool off = !workspace_.timeline.recorder().following;
      return show_empty(Icon::history, "No recording", workspace_.timeline.obstacle(),
                        off ? "time.record" : nullptr);
    }
    if (!entity_ && field_.empty()) {
      return show_empty(Icon::history, "Nothing selected",
                        "Right-click any value and choose “Who wrote this?”, or select an entity.");
    }
    if (!problem_.isEmpty()) return show_empty(Icon::warning, "No history", problem_);
    const bool grown = !read_ || frames->frames().back().serial > read_->frames().back().serial ||
                       frames->cut_off() != read_->cut_off();
    if (grown && !job_.running()) read(frames);
    QString lack = missing_ ? to_qt(missing_.text()) : QString();
    if (unrecorded_) lack += (missing_ ? ", and " : "") + to_qt(unrecorded_.text());
    lack += '.';
    grid_->set_placeholder(!read_        ? "Reading the recording… " + progress_.text()
                           : unrecorded_ ? "Cannot tell whether it changed: " + lack
                           : missing_
                               ? "Cannot tell: it is the same in the recorded frames, but " + lack
                               : "No change in the recorded frames.");
    caution_->setText("There may be more changes: " + lack);
    caution_->setVisible((missing_ || unrecorded_) && !model_.lines.empty());
    mark_shown_moment();
    show_content();
  }

  void on_hidden() override { job_.cancel(); }

  // Of a game that goes on, only the frames that are new; from the last old one, to see past a gap.
  void read(const SharedRecording& frames) {
    const auto known = read_ ? frames->find_serial(read_->frames().back().serial) : std::nullopt;
    const auto detail =
        values_->isChecked() ? diagnosis::Detail::values : diagnosis::Detail::structure;
    const auto missing = std::make_shared<diagnosis::MissingFrames>(missing_);
    if (read_ && frames->frames().front().serial > read_->frames().back().serial) {
      // The game has forgotten frames before this panel could read them.
      const recording::FrameSummary& last = read_->frames().back();
      missing->add({last.number + 1, frames->frames().front().serial - last.serial - 1});
    }
    job_.start(
        [frames, missing, known, detail, entity = entity_, field = field_,
         progress = progress_.begin(frames->frames().size() - known.value_or(0))](
            const std::stop_token& stop) {
          const diagnosis::Job job{.first = known.value_or(0),
                                   .stop = stop,
                                   .progress = progress,
                                   .missing = missing.get()};
          return field.empty() ? entity_history(frames, entity, detail, job)
                               : field_history(frames, entity, field, job);
        },
        [this, frames, missing](Result<diagnosis::History> history) {
          const SharedRecording earlier = std::exchange(read_, frames);
          missing_ = std::move(*missing);
          invalidate();
          if (history) unrecorded_.add(history->unrecorded);
          if (history) return append(std::move(history->entries), earlier);
          problem_ = printable_text(history.error().message);
        });
  }

  void append(std::vector<diagnosis::HistoryEntry> entries, const SharedRecording& earlier) {
    constexpr std::size_t most_kept = 1'000'000;
    QScrollBar& bar = *grid_->verticalScrollBar();
    const bool at_end = bar.value() == bar.maximum();
    while (model_.lines.size() > most_kept) model_.lines.pop_front();
    for (diagnosis::HistoryEntry& entry : entries) {
      const std::uint64_t serial = read_->frames()[entry.when.position].serial;
      if (earlier && serial <= earlier->frames().back().serial) continue;
      model_.lines.push_back({std::move(entry), serial});
    }
    grid_->reload();
    mark_shown_moment();
    if (!earlier && model_.in_effect) {
      grid_->scroll_to(*model_.in_effect);
    } else if (at_end && !grid_->current()) {
      bar.setValue(bar.maximum());
    }
  }

  void mark_shown_moment() {
    model_.in_effect.reset();
    if (const Past* past = workspace_.subjects.past()) {
      const std::pair now(past->at.frame().serial, past->at.step.value_or(Instant::last_step));
      const auto later = std::ranges::partition_point(model_.lines, [&](const auto& line) {
        return std::pair(line.serial, line.entry.when.step.value_or(0)) <= now;
      });
      const auto count = static_cast<std::size_t>(later - model_.lines.begin());
      if (count != 0) model_.in_effect = count - 1;
    }
    grid_->repaint_cells();
  }

  void go_to(std::size_t row) {
    const HistoryModel::Line& line = model_.lines[row];
    const auto position = read_->find_serial(line.serial);
    if (!position) return workspace_.activity.tell("The game no longer remembers that frame.");
    workspace_.timeline.go_to({read_, *position, line.entry.when.step});
  }

  HistoryModel model_;
  Grid* grid_ = new Grid(model_, "History");
  QLabel* title_ = clipped_label("History title", "title");
  QLabel* caution_ = make_headline("History caution", "dim");
  QToolButton* whole_ = nullptr;
  QToolButton* values_ = nullptr;
  Entity entity_;         // none for a resource
  std::string field_;     // empty for the whole entity
  SharedRecording read_;  // The lines reach to its last frame.
  diagnosis::MissingFrames missing_;
  analysis::Unrecorded unrecorded_;
  QString problem_;
  WalkProgress progress_{[this] { invalidate(); }};
  Job job_;
};

}  // namespace

Panel* make_history_panel(Workspace& workspace) { return new HistoryPanel(workspace); }

}  // namespace vitrine::app
