#include <QApplication>
#include <QClipboard>
#include <QKeyEvent>
#include <QMenu>
#include <QScrollBar>
#include <algorithm>

#include "console/ui/widgets/assembly.hpp"
#include "console/ui/widgets/grid.hpp"

namespace vitrine::app {
namespace {

// Copying by way of cells runs on the UI thread. Grids that can be longer bring their own on_copy.
constexpr std::size_t most_rows_copied_in_place = 20'000;
constexpr int narrowest_column = 28;

}  // namespace

void Grid::selection_changed() {
  repaint_cells();
  if (on_selection) on_selection();
}

void Grid::select_all() {
  selection_.add(0, row_count_);
  selection_changed();
}

void Grid::move_to(std::size_t row, Qt::KeyboardModifiers modifiers) {
  if (!modifiers.testFlag(Qt::ControlModifier)) selection_.clear();
  if (modifiers.testFlag(Qt::ShiftModifier) && current_row_) {
    selection_.add(std::min(anchor_, row), std::min(std::max(anchor_, row) + 1, row_count_));
  } else {
    anchor_ = row;
    if (!modifiers.testFlag(Qt::ControlModifier)) selection_.add(row, row + 1);
  }
  current_row_ = row;
  scroll_to(row);
  setAccessibleDescription(model_.cell(row, current_column_).text);
  selection_changed();
  if (on_current) on_current(row);
}

void Grid::flip_selected(std::size_t row) {
  if (selection_.contains(row)) {
    selection_.remove(row, row + 1);
  } else {
    selection_.add(row, row + 1);
  }
  selection_changed();
}

void Grid::move_sideways(bool right) {
  if (options_.cell_cursor) return set_current_column(current_column_ + (right ? 1 : -1));
  const Cell first = current_row_ ? model_.cell(*current_row_, 0) : Cell{};
  if (first.branch == (right ? Branch::closed : Branch::open) && on_toggle) {
    on_toggle(*current_row_);
  } else if (first.branch == Branch::none) {
    horizontalScrollBar()->triggerAction(right ? QScrollBar::SliderSingleStepAdd
                                               : QScrollBar::SliderSingleStepSub);
  }
}

bool Grid::navigate(const QKeyEvent& event) {
  const auto go = [&](std::ptrdiff_t step, Qt::KeyboardModifiers modifiers) {
    const auto from = static_cast<std::ptrdiff_t>(current_row_.value_or(visible_rows().begin));
    if (!current_row_ && std::abs(step) == 1) step = 0;
    const auto last = static_cast<std::ptrdiff_t>(row_count_) - 1;
    move_to(static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(from + step, 0, last)), modifiers);
    return true;
  };
  const auto all = static_cast<std::ptrdiff_t>(row_count_);
  const Qt::KeyboardModifiers shift = event.modifiers() & Qt::ShiftModifier;
  switch (event.key()) {
    case Qt::Key_Up:
      return go(-1, event.modifiers());
    case Qt::Key_Down:
      return go(1, event.modifiers());
    case Qt::Key_PageUp:
      return go(-page_rows(), shift);
    case Qt::Key_PageDown:
      return go(page_rows(), shift);
    case Qt::Key_Home:
      return go(-all, shift);
    case Qt::Key_End:
      return go(all, shift);
    case Qt::Key_Left:
    case Qt::Key_Right:
      move_sideways(event.key() == Qt::Key_Right);
      return true;
    default:
      return false;
  }
}

bool Grid::act_on_current(const QKeyEvent& event) {
  const auto index = current();
  if (!index) return false;
  const bool control = event.modifiers().testFlag(Qt::ControlModifier);
  const bool enter = event.key() == Qt::Key_Return || event.key() == Qt::Key_Enter;
  if (enter && control && on_link) {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Entity link = model_.cell(index->row, (index->column + i) % columns_.size()).link;
      if (!link) continue;
      on_link(link);
      break;
    }
  } else if ((enter || event.key() == Qt::Key_F2) && on_activate) {
    on_activate(*index);
  } else if (event.key() == Qt::Key_Space && control) {
    flip_selected(index->row);
  } else if (event.key() == Qt::Key_Space && on_toggle) {
    on_toggle(index->row);
  } else {
    return false;
  }
  return true;
}

// The keys that mean something here come before the window's shortcuts.
bool Grid::event(QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride) {
    const auto& press = static_cast<const QKeyEvent&>(*event);
    // A form with no row chosen has no use for them.
    const bool plain = press.modifiers() == Qt::NoModifier && (current_row_ || !on_tap);
    if (press.matches(QKeySequence::Copy) || press.matches(QKeySequence::SelectAll) ||
        (plain && press.key() == Qt::Key_Delete) ||
        (plain && press.key() == Qt::Key_F2 && on_activate)) {
      event->accept();
      return true;
    }
  }
  return QAbstractScrollArea::event(event);
}

void Grid::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape && gesture_ == Gesture::move) {
    gesture_ = Gesture::none;
    return show_drop({});
  }
  if (row_count_ == 0 || columns_.empty()) return event->ignore();
  if (event->matches(QKeySequence::SelectAll)) {
    select_all();
  } else if (event->matches(QKeySequence::Copy)) {
    copy();
  } else if (event->key() == Qt::Key_Delete && on_delete && selection_.count() > 0) {
    on_delete();
  } else if (!navigate(*event) && !act_on_current(*event)) {
    event->ignore();
  }
}

void Grid::copy() {
  if (on_copy) return on_copy();
  QString text;
  for (const std::size_t row : selection_.rows(most_rows_copied_in_place)) {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      text += model_.cell(row, column).text + (column + 1 < columns_.size() ? '\t' : '\n');
    }
  }
  if (!text.isEmpty()) QApplication::clipboard()->setText(text);
}

bool Grid::is_on_link(const Cell& cell, GridIndex index, QPoint point) const {
  if (!cell.link || !on_link) return false;
  const QRect box = cell_rect(index).adjusted(padding, 0, -padding, 0);
  const int from_edge =
      columns_[index.column].numeric ? box.right() - point.x() : point.x() - box.left();
  return from_edge >= indent_of(cell) && from_edge <= content_width(cell);
}

void Grid::press_cell(GridIndex index, const QMouseEvent& event) {
  const Cell cell = model_.cell(index.row, index.column);
  const int from_arrow = event.pos().x() - column_left(index.column) - padding - indent_of(cell);
  const bool opens = cell.branch == Branch::open || cell.branch == Branch::closed;
  if (opens && on_toggle && from_arrow < 0 && from_arrow >= -indent - padding) {
    return on_toggle(index.row);
  }
  const bool on_tick = (cell.icon == Icon::checked || cell.icon == Icon::unchecked) &&
                       from_arrow >= 0 && from_arrow < icon_advance;
  if (on_tick && on_activate) return on_activate(index);
  const bool plain = event.modifiers() == Qt::NoModifier;
  if (plain && is_on_link(cell, index, event.pos())) return on_link(cell.link);

  if (cell.has_menu && cell_rect(index).right() - event.pos().x() < icon_advance + padding) {
    return open_menu(index, viewport()->mapToGlobal(event.pos()));
  }

  current_column_ = index.column;
  gesture_ = !plain                      ? Gesture::select
             : cell.draggable && on_drag ? Gesture::maybe_drag
             : cell.boxed && on_tap      ? Gesture::tap
             : on_move_rows              ? Gesture::maybe_move
                                         : Gesture::select;
  pointer_ = event.pos();
  gesture_index_ = index;
  gesture_x_ = event.pos().x();
  // The press may be the start of dragging all that are selected.
  if (gesture_ == Gesture::maybe_move && selection_.contains(index.row)) return;
  move_to(index.row, event.modifiers());
  if (event.modifiers() == Qt::ControlModifier) flip_selected(index.row);
  if (plain && on_click) on_click(index);
}

void Grid::mousePressEvent(QMouseEvent* event) {
  gesture_ = Gesture::none;
  if (event->button() != Qt::LeftButton) return event->ignore();
  if (const auto edge = column_edge_at(event->pos())) {
    gesture_ = Gesture::resize;
    gesture_index_.column = *edge;
    gesture_x_ = event->pos().x() - column_width(*edge);
  } else if (event->pos().y() < header_height()) {
    if (const auto column = column_at(event->pos().x())) cycle_sort(*column);
  } else if (const auto index = index_at(event->pos())) {
    press_cell(*index, *event);
  } else if (on_blank_click) {
    on_blank_click();
  }
}

void Grid::update_pointer(QPoint point) {
  Qt::CursorShape shape = Qt::ArrowCursor;
  if (column_edge_at(point)) {
    shape = Qt::SplitHCursor;
  } else if (const auto index = index_at(point)) {
    const Cell cell = model_.cell(index->row, index->column);
    if (cell.draggable && on_drag) shape = Qt::SizeHorCursor;
    if (is_on_link(cell, *index, point)) shape = Qt::PointingHandCursor;
  }
  viewport()->setCursor(shape);
}

void Grid::mouseMoveEvent(QMouseEvent* event) {
  const QPoint point = event->pos();
  const int moved = point.x() - gesture_x_;
  if (gesture_ == Gesture::maybe_drag && std::abs(moved) >= QApplication::startDragDistance()) {
    gesture_ = Gesture::drag;
    on_drag(gesture_index_, 0, DragPhase::begin);
  }
  if (gesture_ == Gesture::maybe_move &&
      (point - pointer_).manhattanLength() >= QApplication::startDragDistance()) {
    gesture_ = Gesture::move;
    edge_scroll_.start(50, this);
  }
  if (gesture_ == Gesture::move) {
    pointer_ = point;
    show_drop(drop_at(point, true));
  } else if (gesture_ == Gesture::drag) {
    on_drag(gesture_index_, moved, DragPhase::move);
  } else if (gesture_ == Gesture::resize && gesture_index_.column < columns_.size()) {
    width_of(gesture_index_.column) = {std::max(narrowest_column, moved), true};
    lay_out();
  } else if (gesture_ == Gesture::select && !on_click) {
    const auto index = index_at({point.x(), std::max(point.y(), header_height())});
    if (index && index->row != current_row_) {
      move_to(index->row, event->modifiers() | Qt::ShiftModifier);
    }
  } else if (gesture_ == Gesture::none) {
    update_pointer(point);
  }
}

void Grid::mouseReleaseEvent(QMouseEvent* event) {
  const Gesture gesture = std::exchange(gesture_, Gesture::none);
  const bool still_there = gesture_index_.row < row_count_;
  if (gesture == Gesture::drag) {
    on_drag(gesture_index_, event->pos().x() - gesture_x_, DragPhase::end);
  } else if (gesture == Gesture::move) {
    show_drop({});
    if (viewport()->rect().contains(event->pos())) on_move_rows(drop_at(event->pos(), true));
  } else if (gesture == Gesture::maybe_move && still_there) {
    move_to(gesture_index_.row, {});
  } else if ((gesture == Gesture::tap || gesture == Gesture::maybe_drag) && on_tap && still_there) {
    on_tap(gesture_index_);
  }
}

void Grid::mouseDoubleClickEvent(QMouseEvent* event) {
  const auto index = index_at(event->pos());
  if (const auto edge = column_edge_at(event->pos())) {
    width_of(*edge) = {fitting_width(*edge), false};
    lay_out();
  } else if (index && index->row == current_row_ && on_activate) {
    on_activate(*index);
  } else {
    mousePressEvent(event);
  }
}

void Grid::contextMenuEvent(QContextMenuEvent* event) {
  const bool by_key = event->reason() == QContextMenuEvent::Keyboard;
  const auto index = by_key ? current() : index_at(event->pos());
  if (!index && !on_blank_menu) return;
  open_menu(index, by_key && index ? viewport()->mapToGlobal(cell_rect(*index).bottomLeft())
                                   : event->globalPos());
}

void Grid::open_menu(std::optional<GridIndex> index, QPoint global) {
  auto* menu = make_transient<QMenu>(this);
  menu->setToolTipsVisible(true);
  if (!index) {
    on_blank_menu(*menu);
    return menu->popup(global);
  }
  current_column_ = index->column;
  if (!selection_.contains(index->row)) move_to(index->row, {});
  current_row_ = index->row;
  if (on_menu) on_menu(*menu, *index);
  menu->addSeparator();
  if (on_sort) {
    menu->addAction(themed_icon(Icon::ascending), "Sort by this column", this,
                    [this, index] { cycle_sort(index->column); });
  }
  // Rows that can be moved are things, and their menu has its own way to copy them.
  if (!on_move_rows)
    menu->addAction(themed_icon(Icon::copy), "Copy rows\tCtrl+C", this, [this] { copy(); });
  menu->popup(global);
}

}  // namespace vitrine::app
