#include <QDropEvent>
#include <QMimeData>
#include <QScrollBar>

#include "console/ui/widgets/grid.hpp"

namespace vitrine::app {

void Grid::take_drops(const QString& mime_type,
                      std::function<void(const QByteArray&, GridDrop)> dropped) {
  drop_type_ = mime_type;
  on_drop_ = std::move(dropped);
  setAcceptDrops(true);
  viewport()->setAcceptDrops(true);
}

GridDrop Grid::drop_at(QPoint point, bool between_rows) const {
  using Side = GridDrop::Side;
  const auto index = index_at({point.x(), std::max(point.y(), header_height())});
  if (!index) return {};
  const int quarter = (point.y() - cell_rect(*index).top()) * 4 / row_height_;
  return {index->row, !between_rows  ? Side::onto
                      : quarter <= 0 ? Side::before
                      : quarter >= 3 ? Side::after
                                     : Side::onto};
}

void Grid::show_drop(std::optional<GridDrop> drop) {
  drop_ = drop;
  repaint_cells();
}

void Grid::dragEnterEvent(QDragEnterEvent* event) {
  if (on_drop_ && event->mimeData()->hasFormat(drop_type_)) event->acceptProposedAction();
}

void Grid::dragMoveEvent(QDragMoveEvent* event) {
  event->acceptProposedAction();
  show_drop(drop_at(event->position().toPoint(), false));
}

void Grid::dropEvent(QDropEvent* event) {
  show_drop({});
  event->acceptProposedAction();
  on_drop_(event->mimeData()->data(drop_type_), drop_at(event->position().toPoint(), false));
}

// Rows that are held at an edge scroll the list, the faster the further out.
void Grid::timerEvent(QTimerEvent* event) {
  if (event->timerId() != edge_scroll_.timerId()) return QAbstractScrollArea::timerEvent(event);
  if (gesture_ != Gesture::move) return edge_scroll_.stop();
  const int margin = row_height_ / 2;
  const int beyond = std::min(0, pointer_.y() - margin) +
                     std::max(0, pointer_.y() + margin - viewport()->height());
  verticalScrollBar()->setValue(verticalScrollBar()->value() + beyond / 6);
  show_drop(drop_at(pointer_, true));
}

}  // namespace vitrine::app
