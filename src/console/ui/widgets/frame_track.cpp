#include "console/ui/widgets/frame_track.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <algorithm>
#include <cmath>

#include "console/ui/text.hpp"
#include "console/ui/theme.hpp"
#include "console/ui/widgets/assembly.hpp"
#include "console/ui/widgets/axis.hpp"

namespace vitrine::app {

FrameTrack::FrameTrack() {
  name_widget(this, "Frames", "Recorded frames");
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(320, 76);
}

void FrameTrack::show_frames(SharedRecording frames, const std::optional<Instant>& cursor,
                             const QString& placeholder) {
  // A game's new frames must not move the old ones from under the pointer.
  if (frames != frames_ && !(dragging_ && frames)) {
    frames_ = std::move(frames);
    sliced_ = {};
  }
  const auto now = frames_ && cursor ? frames_->find_serial(cursor->frame().serial) : std::nullopt;
  if (now && now != cursor_ && zoom_.count != 0 && *now - visible().first >= zoom_.count) {
    zoom_.first = *now - std::min(*now, zoom_.count / 2);
  }
  cursor_ = now;
  placeholder_ = placeholder;
  update();
}

QRectF FrameTrack::area() const {
  return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance("10,000,000 entities") + 34,
                                 fontMetrics().height() + 10, -14, -6);
}

FrameTrack::Range FrameTrack::visible() const {
  const std::size_t all = frames_->frames().size();
  if (zoom_.count == 0 || zoom_.count >= all) return {0, all};
  return {std::min(zoom_.first, all - zoom_.count), zoom_.count};
}

int FrameTrack::x_of(std::size_t position) const {
  const auto [first, count] = visible();
  const double share = (static_cast<double>(position) - static_cast<double>(first) + 0.5) /
                       static_cast<double>(count);
  return static_cast<int>(std::lround(area().left() + share * area().width()));
}

std::size_t FrameTrack::position_at(double x) const {
  const auto [first, count] = visible();
  const double share = std::clamp((x - area().left()) / area().width(), 0.0, 1.0);
  return first + std::min(static_cast<std::size_t>(share * static_cast<double>(count)), count - 1);
}

void FrameTrack::make_slices() {
  const Range range = visible();
  const auto columns =
      std::min(range.count, static_cast<std::size_t>(std::max(area().width(), 1.0)));
  if (range == sliced_ && columns == slices_.size()) return;
  sliced_ = range;
  slices_.assign(columns, {});
  const auto frames = frames_->frames().subspan(range.first, range.count);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    Slice& slice = slices_[i * columns / frames.size()];
    slice.longest_ns = std::max(slice.longest_ns, static_cast<double>(frames[i].duration_ns));
    slice.entities = std::max(slice.entities, static_cast<double>(frames[i].entities));
    slice.gap |= frames[i].dropped_before != 0;
    slice.rewound |= frames[i].rewound;
  }
}

void FrameTrack::paint_ruler(QPainter& painter) const {
  const auto [first, count] = visible();
  const auto frames = frames_->frames();
  // The ticks are at round numbers until a gap or a rewind; their labels are always true.
  const auto start = static_cast<double>(frames[first].number);
  painter.setPen(colors().dim);
  for (const double tick : round_ticks(start, start + static_cast<double>(count - 1),
                                       static_cast<int>(area().width()) / 80)) {
    if (tick < start || tick != std::floor(tick)) continue;
    const std::size_t position =
        first + std::min(static_cast<std::size_t>(tick - start), count - 1);
    const QString label = count_text(frames[position].number);
    const int x = x_of(position);
    const int wide = fontMetrics().horizontalAdvance(label);
    painter.fillRect(QRectF(x, 6, 1, area().bottom() - 6), colors().line);
    const bool covered = cursor_ && std::abs(x_of(*cursor_) - x - wide / 2) < wide + 16;
    if (!covered && x + wide + 6 < width())
      painter.drawText(QPointF(x + 4, area().top() - 8), label);
  }
}

void FrameTrack::paint_slices(QPainter& painter) const {
  const Colors& c = colors();
  const QRectF box = area();
  Slice most{1, 1};
  for (const Slice& slice : slices_) {
    most.longest_ns = std::max(most.longest_ns, slice.longest_ns);
    most.entities = std::max(most.entities, slice.entities);
  }
  const double wide = box.width() / static_cast<double>(slices_.size());
  QPolygonF line;
  double label_end = 0;
  for (std::size_t i = 0; i < slices_.size(); ++i) {
    const Slice& slice = slices_[i];
    const double left = std::round(box.left() + static_cast<double>(i) * wide);
    const double right = std::round(box.left() + static_cast<double>(i + 1) * wide);
    const double high = std::max(1.0, slice.longest_ns / most.longest_ns * box.height() * 0.8);
    painter.fillRect(QRectF(left, box.bottom() - high, right - left - (wide > 5 ? 1 : 0), high),
                     translucent(c.series[0], 110));
    line << QPointF((left + right) / 2,
                    box.bottom() - slice.entities / most.entities * (box.height() - 2));
    if (!slice.gap && !slice.rewound) continue;
    painter.setPen(QPen(slice.rewound ? c.series[3] : c.danger, 1, Qt::DashLine));
    painter.drawLine(QLineF(left, box.top(), left, box.bottom()));
    if (left < label_end) continue;
    const QString label = slice.rewound ? "rewind" : "gap";
    const int room = fontMetrics().horizontalAdvance(label) + 4;
    painter.drawText(QPointF(left + room < box.right() ? left + 4 : left - room, box.center().y()),
                     label);
    label_end = left + 60;
  }
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(c.series[2], 1.5));
  painter.drawPolyline(line);
}

// Also the legend, whose figures are the cursor's, or else the latest.
void FrameTrack::paint_cursor(QPainter& painter) const {
  const Colors& c = colors();
  const QRectF box = area();
  const auto& frame = cursor_ ? frames_->frames()[*cursor_] : frames_->frames().back();
  const double row = fontMetrics().height() + 3;
  const auto legend = [&](double top, const QColor& color, double thick, const QString& text) {
    painter.fillRect(QRectF(11, top + (row - thick) / 2, 10, thick), color);
    painter.setPen(c.text);
    painter.drawText(QRectF(27, top, box.left(), row), Qt::AlignVCenter, text);
  };
  legend(height() / 2.0 - row, c.series[2], 2, count_text(frame.entities, "entity", "entities"));
  legend(height() / 2.0, translucent(c.series[0], 150), 10,
         frame.duration_ns == 0
             ? QString("Frame time")
             : duration_text(static_cast<double>(frame.duration_ns) / 1e9) + " frame");
  if (!cursor_ || *cursor_ - visible().first >= visible().count) return;

  const int x = x_of(*cursor_);
  const QString label = count_text(frame.number);
  const double wide = fontMetrics().horizontalAdvance(label) + 14;
  const QRectF flag(std::min(x - wide / 2, width() - wide - 2), 3, wide, row);
  painter.fillRect(QRectF(x - 1, flag.bottom(), 2, box.bottom() - flag.bottom()), c.warning);
  painter.setPen(hasFocus() ? QPen(c.text) : QPen(Qt::NoPen));
  painter.setBrush(c.warning);
  painter.drawRoundedRect(flag, 4, 4);
  painter.setPen(c.on_accent);
  painter.drawText(flag, Qt::AlignCenter, label);
}

void FrameTrack::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.fillRect(rect(), colors().base);
  painter.setPen(colors().dim);
  if (!frames_) return painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
  make_slices();
  paint_ruler(painter);
  paint_slices(painter);
  paint_cursor(painter);
}

bool FrameTrack::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip || !frames_) return QWidget::event(event);
  const auto& help = static_cast<const QHelpEvent&>(*event);
  const auto& frame = frames_->frames()[position_at(help.x())];
  QString text = "Frame " + count_text(frame.number) + ": " +
                 duration_text(static_cast<double>(frame.duration_ns) / 1e9) + ", " +
                 count_text(frame.entities, "entity", "entities");
  if (frame.dropped_before != 0) {
    text +=
        '\n' + count_text(frame.dropped_before, "frame is", "frames are") + " missing before it.";
  }
  if (frame.rewound) text += "\nThe game was rewound to here.";
  QToolTip::showText(help.globalPos(), tooltip_text(text), this);
  return true;
}

void FrameTrack::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return event->ignore();
  dragging_ = event->position().x() > area().left() - 8;
  if (dragging_ && frames_) on_seek({frames_, position_at(event->position().x())});
}

void FrameTrack::mouseMoveEvent(QMouseEvent* event) {
  if (!dragging_ || !frames_) return;
  const std::size_t position = position_at(event->position().x());
  if (position != cursor_) on_seek({frames_, position});
}

void FrameTrack::wheelEvent(QWheelEvent* event) {
  if (!frames_) return;
  const auto [first, count] = visible();
  const auto pivot = static_cast<double>(position_at(event->position().x()));
  const double wanted =
      std::max(20.0, static_cast<double>(count) * std::pow(0.998, event->angleDelta().y()));
  const double before = (pivot - static_cast<double>(first)) * wanted / static_cast<double>(count);
  zoom_ = {static_cast<std::size_t>(std::max(0.0, std::round(pivot - before))),
           static_cast<std::size_t>(std::round(wanted))};
  if (zoom_.count >= frames_->frames().size()) zoom_out();
  update();
}

void FrameTrack::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if (!frames_) return event->ignore();
  if (key == Qt::Key_Left || key == Qt::Key_Right) {
    on_step(key == Qt::Key_Right, event->modifiers().testFlag(Qt::ShiftModifier));
  } else if (key == Qt::Key_Home || key == Qt::Key_End) {
    on_seek({frames_, key == Qt::Key_Home ? 0 : frames_->frames().size() - 1});
  } else if (key == Qt::Key_Space) {
    on_play();
  } else {
    event->ignore();
  }
}

}  // namespace vitrine::app
