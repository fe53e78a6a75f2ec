#include "console/ui/widgets/query_box.hpp"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QStyle>
#include <algorithm>

#include "console/ui/text.hpp"
#include "console/ui/widgets/assembly.hpp"

namespace vitrine::app {

QueryBox::QueryBox()
    : offers_({{.title = "Name", .stretch = true}, {.title = "Detail", .numeric = true}}),
      popup_(new QFrame(this, Qt::ToolTip)),
      list_(new Grid(offers_, "Completions", {.header = false, .stripes = false})) {
  name_widget(this, "Query");
  setPlaceholderText("Query, such as  Position, !Frozen, Health.hp < 10");
  addAction(themed_icon(Icon::search, Tone::dim), QLineEdit::LeadingPosition);
  popup_->setProperty("role", "popup");
  arrange<QVBoxLayout>(popup_, {.margins = {1, 1, 1, 1}}, {list_});
  list_->setFocusPolicy(Qt::NoFocus);
  list_->on_click = [this](GridIndex index) { complete(index.row); };

  settle_timer_.setSingleShot(true);
  settle_timer_.setInterval(200);
  connect(&settle_timer_, &QTimer::timeout, this, [this] {
    // A name that is still being completed is not yet a mistake.
    const bool unfinished =
        popup_->isVisible() && view_ && analysis::Query(*view_, text().toStdString()).error();
    if (!unfinished) settle();
  });
  connect(this, &QLineEdit::textEdited, this, [this] {
    settle_timer_.start();
    offer_completions(false);
    if (error_) check();
  });
}

void QueryBox::set_view(ViewPtr view) {
  view_ = std::move(view);
  if (!view_) return check();
  if (!settle_timer_.isActive()) settle();
}

void QueryBox::set_query(const QString& text) {
  if (text != this->text()) setText(text);
  popup_->hide();
  settle();
}

void QueryBox::check() {
  error_.reset();
  if (view_) error_ = analysis::Query(*view_, text().toStdString()).error();
  if (property("wrong").toBool() != error_.has_value()) {
    setProperty("wrong", error_.has_value());
    style()->polish(this);
  }
  update();
  on_checked();
}

void QueryBox::settle() {
  settle_timer_.stop();
  check();
  if (!error_) on_query();
}

int QueryBox::character_at(std::size_t byte) const {
  return static_cast<int>(
      QString::fromUtf8(text().toUtf8().left(static_cast<qsizetype>(byte))).size());
}

// Measured from the cursor, which accounts for margins, icons and scrolling.
int QueryBox::x_of(int character) const {
  const QFontMetricsF metrics(font());
  return cursorRect().center().x() +
         qRound(metrics.horizontalAdvance(text().left(character)) -
                metrics.horizontalAdvance(text().left(cursorPosition())));
}

QRect QueryBox::error_rect() const {
  if (!error_) return {};
  const int left = x_of(character_at(error_->offset));
  const int right = x_of(character_at(error_->offset + error_->length));
  return {left, cursorRect().top(), std::max(right - left, 8), cursorRect().height()};
}

void QueryBox::paintEvent(QPaintEvent* event) {
  QLineEdit::paintEvent(event);
  const QRect box = error_rect() & rect();
  if (box.isEmpty()) return;
  QPolygonF wave;
  for (int x = 0; x <= box.width(); x += 2)
    wave << QPointF(box.left() + x, box.bottom() + x % 4 - 0.5);
  QPainter painter(this);
  painter.fillRect(box, translucent(colors().danger, 36));
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(colors().danger);
  painter.drawPolyline(wave);
}

void QueryBox::offer_completions(bool asked) {
  const std::string query = text().toStdString();
  const auto cursor = static_cast<std::size_t>(text().left(cursorPosition()).toUtf8().size());
  completions_ = view_ ? analysis::complete_query(*view_, query, cursor) : analysis::Completions{};
  const auto& items = completions_.items;
  const bool in_word = completions_.length > 0 || (cursor > 0 && query[cursor - 1] == '.');
  const bool typed_out =
      items.size() == 1 && items[0].text == query.substr(completions_.offset, completions_.length);
  if (items.empty() || typed_out || !(in_word || asked)) return popup_->hide();

  offers_.rows.clear();
  for (const analysis::Completion& item : items) {
    offers_.rows.push_back({{{to_qt(item.text)}, {to_qt(item.detail), Tone::dim}}});
  }
  list_->reload();
  list_->set_current({});
  list_->scroll_to(0);
  const int rows = static_cast<int>(std::min<std::size_t>(items.size(), 10));
  popup_->setFixedSize(380, rows * list_->row_height() + 2);
  popup_->move(mapToGlobal(QPoint(x_of(character_at(completions_.offset)) - 9, height() + 2)));
  popup_->show();
}

void QueryBox::replace_bytes(std::size_t offset, std::size_t length,
                             const std::string& replacement) {
  const int start = character_at(offset);
  setCursorPosition(start);
  setSelection(start, character_at(offset + length) - start);
  insert(to_qt(replacement));
  popup_->hide();
  settle();
}

void QueryBox::complete(std::size_t row) {
  replace_bytes(completions_.offset, completions_.length, completions_.items[row].text);
}

void QueryBox::accept_suggestion() {
  if (error_ && !error_->suggestion.empty()) {
    replace_bytes(error_->offset, error_->length, error_->suggestion);
  }
}

// Tab never reaches keyPressEvent().
bool QueryBox::event(QEvent* event) {
  const bool tab =
      event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Tab;
  if (tab && popup_->isVisible()) {
    complete(list_->current().value_or(GridIndex{}).row);
  } else if (tab && error_ && !error_->suggestion.empty()) {
    accept_suggestion();
  } else {
    return QLineEdit::event(event);
  }
  return true;
}

void QueryBox::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const bool offering = popup_->isVisible();
  if (key == Qt::Key_Return || key == Qt::Key_Enter) {
    if (offering && list_->current()) return complete(list_->current()->row);
    set_query(text());
    if (!error_) on_submit();
  } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
    if (!offering) return key == Qt::Key_Up ? on_history() : on_leave();
    QCoreApplication::sendEvent(list_, event);
  } else if (key == Qt::Key_Escape) {
    set_query(offering ? text() : QString());
  } else if (key == Qt::Key_Space && event->modifiers().testFlag(Qt::ControlModifier)) {
    offer_completions(true);
  } else {
    // What was offered belongs to the place where the cursor was.
    if (event->text().isEmpty() && key != Qt::Key_Shift) popup_->hide();
    QLineEdit::keyPressEvent(event);
  }
}

void QueryBox::focusOutEvent(QFocusEvent* event) {
  popup_->hide();
  QLineEdit::focusOutEvent(event);
}

}  // namespace vitrine::app
