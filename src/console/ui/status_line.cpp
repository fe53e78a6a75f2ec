#include "console/ui/status_line.hpp"

#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

#include "console/ui/workspace.hpp"

namespace vitrine::app {
namespace {

QString phases_text(const IndexedSnapshot& snapshot, const ShownRows& shown) {
  QStringList phases;
  const auto add = [&](const char* name, double seconds) {
    if (seconds > 0) phases << name + (' ' + duration_text(seconds));
  };
  if (const auto& timings = snapshot.timings) {
    add("gather", timings->pause_ms / 1e3);
    add("send", timings->send_ms / 1e3);
    add("decode", timings->decode_ms / 1e3);
  }
  add("read", snapshot.read_seconds);
  add("index", snapshot.index_seconds);
  add("filter", shown.filter_seconds);
  add("sort", shown.sort_seconds);
  return phases.join("  ·  ");
}

QString transfer_text(const IndexedSnapshot& snapshot) {
  QString text = "Frame " + count_text(snapshot.view->snapshot().frame) + '.';
  const auto& timings = snapshot.timings;
  if (!timings) return text;
  text += " From request to ready: " + duration_text(timings->total_ms / 1e3) + ", of which " +
          duration_text(timings->wait_ms / 1e3) + " passed before the game ended its frame.\n" +
          bytes_text(timings->bytes) + ", sent as " + bytes_text(timings->wire_bytes);
  return text + (timings->compressed ? ", compressed" : "") +
         (timings->delta ? ", changes only." : ".");
}

}  // namespace

StatusLine::StatusLine(Workspace& workspace)
    : workspace_(workspace),
      message_(clipped_label("Status")),
      task_(plain_label({}, "dim")),
      progress_(new QProgressBar),
      cancel_(new QToolButton),
      counts_(named_label("Counts")),
      timings_(named_label("Timings", "dim")) {
  setSizeGripEnabled(false);
  setContentsMargins(8, 0, 8, 2);
  setMinimumHeight(fontMetrics().height() + 16);
  for (QLabel* label : {task_, counts_, timings_}) {
    label->setMinimumWidth(1);
    label->setContentsMargins(14, 0, 0, 0);
  }
  progress_->setTextVisible(false);
  progress_->setFixedWidth(120);
  cancel_->setDefaultAction(workspace.commands["game.cancel"]);
  cancel_->setIconSize({12, 12});
  addWidget(message_, 1);
  for (QWidget* widget :
       std::initializer_list<QWidget*>{task_, progress_, cancel_, counts_, timings_}) {
    addPermanentWidget(widget);
  }

  expiry_.setSingleShot(true);
  expiry_.setInterval(8000);
  connect(&expiry_, &QTimer::timeout, message_, &QLabel::clear);
  workspace.activity.message.listen(this, [this](Tone tone, const QString& text) {
    if (tone != Tone::normal) return;
    message_->setText(text);
    expiry_.start();
  });
  workspace.activity.changed.listen(this, [this] { show_progress(); });
  workspace.subjects.state_changed.listen(this, [this] { show_progress(); });
  workspace.filter.settings_changed.listen(this, [this] { show_progress(); });
  workspace.filter.shown_changed.listen(this, [this] { show_figures(); });
  show_figures();
}

void StatusLine::show_progress() {
  constexpr int full = 1000;
  const auto game = workspace_.subjects.game();
  const hub::SnapshotProgress snapshot = game ? game->progress() : hub::SnapshotProgress{};
  QString task = workspace_.activity.title();
  const bool measured = task.isEmpty() && snapshot.total > 0;
  if (task.isEmpty() && snapshot.active) {
    task = snapshot.done == 0 ? "Waiting for the game" : "Receiving " + bytes_text(snapshot.done);
    if (measured) task += " of " + bytes_text(snapshot.total);
  }
  const std::optional<double> fraction = workspace_.activity.fraction();
  progress_->setRange(0, measured || fraction ? full : 0);
  if (fraction) progress_->setValue(static_cast<int>(*fraction * full));
  if (measured) progress_->setValue(static_cast<int>(snapshot.done * full / snapshot.total));
  progress_->setVisible(!task.isEmpty());
  cancel_->setVisible(!task.isEmpty());
  task_->setText(task.isEmpty() && workspace_.filter.busy() ? "Choosing rows…" : task);
}

void StatusLine::show_figures() {
  show_progress();
  const auto shown = workspace_.filter.shown();
  if (!shown->view) {
    counts_->clear();
    timings_->clear();
    return;
  }
  const IndexedSnapshot& snapshot = workspace_.subjects.current()->snapshot;
  const std::size_t rows = shown->long_form ? shown->long_form->size() : shown->rows.size();
  counts_->setText((snapshot.preview ? "The first " : "") +
                   count_text(snapshot.totals.entities, "entity", "entities") + "  ·  " +
                   count_text(snapshot.totals.components, "component", "components") + "  ·  " +
                   count_text(rows, "row shown", "rows shown"));
  timings_->setText(phases_text(snapshot, *shown));
  timings_->setToolTip(tooltip_text(transfer_text(snapshot)));
}

}  // namespace vitrine::app
