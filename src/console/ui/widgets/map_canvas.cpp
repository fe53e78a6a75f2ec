#include "console/ui/widgets/map_canvas.hpp"

#include <QApplication>
#include <QKeyEvent>
#include <QPainter>
#include <cmath>

#include "console/ui/text.hpp"
#include "console/ui/theme.hpp"
#include "console/ui/widgets/assembly.hpp"
#include "console/ui/widgets/axis.hpp"

namespace vitrine::app {

MapCanvas::MapCanvas() {
  name_widget(this, "Map canvas", "Map");
  setFocusPolicy(Qt::StrongFocus);
  setContextMenuPolicy(Qt::PreventContextMenu);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setCursor(Qt::CrossCursor);
  setMinimumSize(180, 140);
}

QRect MapCanvas::plot_rect() const {
  return rect().adjusted(fontMetrics().horizontalAdvance("-00000") + 8, 8, -10,
                         -2 * fontMetrics().height() - 18);
}

QPointF MapCanvas::to_screen(double x, double y) const {
  const QRectF box = plot_rect();
  return {box.left() + (x - area_.min_x) / (area_.max_x - area_.min_x) * box.width(),
          box.bottom() - (y - area_.min_y) / (area_.max_y - area_.min_y) * box.height()};
}

QRectF MapCanvas::to_screen(const analysis::MapRect& area) const {
  return {to_screen(area.min_x, area.max_y), to_screen(area.max_x, area.min_y)};
}

analysis::MapRect MapCanvas::to_area(const QRectF& box) const {
  const QRectF plot = plot_rect();
  const double across = (area_.max_x - area_.min_x) / plot.width();
  const double up = (area_.max_y - area_.min_y) / plot.height();
  return {area_.min_x + (box.left() - plot.left()) * across,
          area_.min_y + (plot.bottom() - box.bottom()) * up,
          area_.min_x + (box.right() - plot.left()) * across,
          area_.min_y + (plot.bottom() - box.top()) * up};
}

void MapCanvas::set_area(const analysis::MapRect& area) {
  area_ = area;
  update();
}

void MapCanvas::show_picture(MapPicture picture) {
  picture_ = std::move(picture);
  update();
}

void MapCanvas::set_marker(std::optional<QPointF> place) {
  // Qt takes NaN to lie inside every rectangle.
  if (place && !(std::isfinite(place->x()) && std::isfinite(place->y()))) place.reset();
  if (std::exchange(marker_, place) != place) update();
}

void MapCanvas::set_region(std::optional<analysis::MapRect> region) {
  region_ = region;
  update();
}

void MapCanvas::look_at(const QRectF& box) {
  const analysis::MapRect area = to_area(box);
  const auto resolvable = [](double low, double high) {
    return std::isfinite(high - low) && high - low > 1e-12 * std::max(std::abs(low), 1e-30);
  };
  if (!resolvable(area.min_x, area.max_x) || !resolvable(area.min_y, area.max_y)) return;
  set_area(area);
  on_move();
}

void MapCanvas::zoom(QPointF centre, double factor) {
  const QRectF box = plot_rect();
  look_at({centre + (box.topLeft() - centre) / factor, box.size() / factor});
}

void MapCanvas::paintEvent(QPaintEvent*) {
  const Colors& c = colors();
  QPainter painter(this);
  painter.fillRect(rect(), c.base);
  paint_axes(painter);
  paint_legend(painter);

  const QRectF plot = plot_rect();
  painter.setClipRect(plot);
  const QRectF picture = to_screen(picture_.area);
  if (picture.width() < 64 * plot.width()) painter.drawImage(picture, picture_.image);
  if (band_ || region_) {
    const QRectF box = (band_ ? *band_ : to_screen(*region_)) & plot.adjusted(-2, -2, 2, 2);
    painter.fillRect(box, translucent(c.text, 40));
    painter.setPen(c.text);
    painter.drawRect(box);
  }
  if (const QPointF at = marker_ ? to_screen(marker_->x(), marker_->y()) : QPointF();
      plot.contains(at)) {
    painter.setRenderHint(QPainter::Antialiasing);
    for (const QPen& pen : {QPen(c.base, 4.5), QPen(c.text, 1.8)}) {
      painter.setPen(pen);
      painter.drawEllipse(at, 6, 6);
    }
  }
}

void MapCanvas::paint_axes(QPainter& painter) const {
  const Colors& c = colors();
  const QRect plot = plot_rect();
  const int line = fontMetrics().height();
  painter.setPen(c.dim);
  for (const double tick : round_ticks(area_.min_x, area_.max_x, plot.width() / 60)) {
    const int x = static_cast<int>(to_screen(tick, 0).x());
    const QString label = number_text(tick);
    const int half = fontMetrics().horizontalAdvance(label) / 2;
    painter.fillRect(x, plot.top(), 1, plot.height() + 3, c.line);
    if (x + half < width()) painter.drawText(x - half, plot.bottom() + 2 + line, label);
  }
  for (const double tick : round_ticks(area_.min_y, area_.max_y, plot.height() / 40)) {
    const int y = static_cast<int>(to_screen(0, tick).y());
    painter.fillRect(plot.left() - 3, y, plot.width() + 3, 1, c.line);
    painter.drawText(QRect(0, y - line / 2, plot.left() - 6, line), Qt::AlignRight,
                     fontMetrics().elidedText(number_text(tick), Qt::ElideRight, plot.left() - 6));
  }
  painter.setPen(hasFocus() ? c.accent : c.line);
  painter.drawRect(plot.adjusted(-1, -1, 0, 0));
}

void MapCanvas::paint_legend(QPainter& painter) const {
  constexpr int ramp_width = 56;
  const QFontMetrics metrics = fontMetrics();
  const int baseline = height() - 8;
  const QString high = number_text(picture_.color_max);
  const int right = plot_rect().right() - metrics.horizontalAdvance(high);
  const int ramp_left = right - 6 - ramp_width;
  for (int i = 0; i < ramp_width; ++i) {
    painter.fillRect(ramp_left + i, baseline - 8, 1, 8,
                     QColor::fromRgb(analysis::ramp_color(picture_.ramp, i / (ramp_width - 1.0))));
  }
  painter.setPen(colors().dim);
  painter.drawText(right, baseline, high);
  const QString low = metrics.elidedText(picture_.legend + "   " + number_text(picture_.color_min),
                                         Qt::ElideLeft, ramp_left - 12);
  painter.drawText(ramp_left - 6 - metrics.horizontalAdvance(low), baseline, low);
}

void MapCanvas::wheelEvent(QWheelEvent* event) {
  zoom(event->position(), std::pow(1.25, event->angleDelta().y() / 120.0));
}

void MapCanvas::mousePressEvent(QMouseEvent* event) { pressed_at_ = event->position(); }

void MapCanvas::mouseMoveEvent(QMouseEvent* event) {
  const QPointF moved = event->position() - pressed_at_;
  if (event->buttons() != Qt::LeftButton) {
    pressed_at_ = event->position();
    look_at(QRectF(plot_rect()).translated(-moved));
  } else if (band_ || moved.manhattanLength() >= QApplication::startDragDistance()) {
    band_ = QRectF(pressed_at_, event->position()).normalized();
    update();
  }
}

void MapCanvas::mouseReleaseEvent(QMouseEvent* event) {
  constexpr double reach = 8;
  if (event->button() != Qt::LeftButton) return;
  if (const auto band = std::exchange(band_, std::nullopt)) return on_region(to_area(*band));
  on_pick(to_area({event->position() - QPointF(reach, reach), QSizeF(2 * reach, 2 * reach)}));
}

void MapCanvas::keyPressEvent(QKeyEvent* event) {
  const QRectF box = plot_rect();
  const auto pan = [&](int x, int y) {
    look_at(box.translated(x * box.width() / 8, y * box.height() / 8));
  };
  switch (event->key()) {
    case Qt::Key_Left:
      return pan(-1, 0);
    case Qt::Key_Right:
      return pan(1, 0);
    case Qt::Key_Up:
      return pan(0, -1);
    case Qt::Key_Down:
      return pan(0, 1);
    case Qt::Key_Plus:
    case Qt::Key_Equal:
      return zoom(box.center(), 1.5);
    case Qt::Key_Minus:
      return zoom(box.center(), 1 / 1.5);
    case Qt::Key_Home:
      return on_fit();
    case Qt::Key_Escape:
      return on_region({});
    case Qt::Key_Return:
    case Qt::Key_Enter:
      return event->modifiers().testFlag(Qt::ShiftModifier) ? on_region(area_) : on_pick(area_);
    default:
      event->ignore();
  }
}

}  // namespace vitrine::app
