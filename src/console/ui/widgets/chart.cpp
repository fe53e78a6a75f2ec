#include "console/ui/widgets/chart.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <QPolygonF>
#include <algorithm>
#include <cmath>

#include "console/ui/theme.hpp"
#include "console/ui/widgets/assembly.hpp"
#include "console/ui/widgets/axis.hpp"

namespace vitrine::app {
namespace {

constexpr int chart_margin = 12;

QFont figure_font(QFont font) {
  font.setPointSizeF(font.pointSizeF() * 1.5);
  font.setWeight(QFont::DemiBold);
  return font;
}

}  // namespace

struct Chart::Frame {
  QRectF area;
  Series::const_iterator first;  // the last sample before the left edge, or the oldest
  double start = 0;
  double span = 1;
  double low = 0;
  double high = 1;
  std::vector<double> ticks;

  [[nodiscard]] double x(double seconds) const {
    return area.left() + std::max(0.0, seconds - start) / span * area.width();
  }
  [[nodiscard]] double y(double value) const {
    return area.bottom() - (value - low) / (high - low) * area.height();
  }
};

Chart::Chart(const Series& series, const QString& title, std::size_t color_index,
             std::function<QString(double)> format)
    : series_(&series), title_(title), color_index_(color_index), format_(std::move(format)) {
  name_widget(this, title);
  setMouseTracking(true);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void Chart::set_span(double seconds) {
  span_ = seconds;
  update();
}

void Chart::set_series(const Series& series, const QString& end_label) {
  series_ = &series;
  end_label_ = end_label;
  update();
}

void Chart::set_note(const QString& note) {
  note_ = note;
  update();
}

QString Chart::figure() const { return series_->empty() ? "–" : format_(series_->back().value); }

Chart::Frame Chart::frame() const {
  Frame frame{.start = (series_->empty() ? 0 : series_->back().seconds) - span_, .span = span_};
  frame.first = std::ranges::lower_bound(*series_, frame.start, {}, &Sample::seconds);
  if (frame.first != series_->begin()) --frame.first;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (auto sample = frame.first; sample != series_->end(); ++sample) {
    if (!std::isfinite(sample->value)) continue;
    low = std::min(low, sample->value);
    high = std::max(high, sample->value);
  }
  const int line = fontMetrics().height();
  frame.area = QRectF(rect()).adjusted(chart_margin, 2.5 * line + 22, -chart_margin, -line - 10);
  if (!std::isfinite(high - low)) return frame;

  // Zooms out until the labels differ, so that a change too small to print looks small.
  double room = high > low ? (high - low) / 8 : high != 0 ? std::abs(high) / 4 : 1;
  const auto look_alike = [&](double a, double b) { return format_(a) == format_(b); };
  for (int attempt = 0; attempt < 16; ++attempt, room *= 3) {
    frame.low = low >= 0 ? std::max(0.0, low - room) : low - room;
    frame.high = high + room;
    frame.ticks = round_ticks(frame.low, frame.high, std::clamp(height() / 45, 3, 8));
    if (std::adjacent_find(frame.ticks.begin(), frame.ticks.end(), look_alike) == frame.ticks.end())
      break;
  }
  int widest = 0;
  for (const double tick : frame.ticks) {
    widest = std::max(widest, fontMetrics().horizontalAdvance(format_(tick)));
  }
  frame.area.adjust(widest + 8, 0, 0, 0);
  return frame;
}

void Chart::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.fillRect(rect(), colors().base);
  const Frame frame = this->frame();
  const Sample* pointed = nullptr;
  if (frame.area.height() > 10 && frame.area.width() > 10) {
    paint_axes(painter, frame);
    paint_line(painter, frame);
    for (auto sample = frame.first; pointer_x_ && sample != series_->end(); ++sample) {
      if (frame.x(sample->seconds) <= *pointer_x_) pointed = &*sample;
    }
    if (pointed) {
      painter.fillRect(QRectF(frame.x(pointed->seconds), frame.area.top(), 1, frame.area.height()),
                       colors().dim);
    }
  }
  paint_heading(painter, pointed);
}

void Chart::paint_heading(QPainter& painter, const Sample* pointed) const {
  const QFontMetrics small = fontMetrics();
  const QFontMetrics large(figure_font(font()));
  const QString figure = pointed ? format_(pointed->value) : this->figure();
  const QString note =
      pointed ? duration_text(series_->back().seconds - pointed->seconds) + " earlier" : note_;
  const int baseline = 10 + small.height() + large.ascent();
  const int note_x = chart_margin + large.horizontalAdvance(figure) + 8;
  painter.setPen(colors().dim);
  painter.drawText(chart_margin, 8 + small.ascent(),
                   small.elidedText(title_, Qt::ElideMiddle, width() - 4 * chart_margin));
  painter.drawText(note_x, baseline, small.elidedText(note, Qt::ElideRight, width() - note_x));
  painter.setPen(colors().text);
  painter.setFont(figure_font(font()));
  painter.drawText(chart_margin, baseline, figure);
}

void Chart::paint_axes(QPainter& painter, const Frame& frame) const {
  const QRectF& area = frame.area;
  painter.setPen(colors().dim);
  for (const double tick : frame.ticks) {
    const double y = std::round(frame.y(tick));
    painter.fillRect(QRectF(area.left(), y, area.width(), 1), translucent(colors().line, 150));
    painter.drawText(QRectF(0, y - 10, area.left() - 8, 20), Qt::AlignRight | Qt::AlignVCenter,
                     format_(tick));
  }
  painter.fillRect(QRectF(area.left(), area.bottom(), area.width(), 1), colors().line);
  const QRectF below(area.left(), area.bottom() + 4, area.width(), fontMetrics().height());
  painter.drawText(below, Qt::AlignLeft,
                   span_ > 60 ? QString("−%1 min").arg(span_ / 60, 0, 'g', 2)
                              : QString("−%1 s").arg(span_, 0, 'g', 2));
  painter.drawText(below, Qt::AlignRight, end_label_);
}

void Chart::paint_line(QPainter& painter, const Frame& frame) const {
  constexpr double longest_slope_seconds = 0.5;
  const QColor& color = colors().series[color_index_ % colors().series.size()];
  QPolygonF line;
  const auto flush = [&] {
    if (line.isEmpty()) return;
    QPolygonF under = line;
    under << QPointF(line.last().x(), frame.area.bottom())
          << QPointF(line.first().x(), frame.area.bottom());
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(Qt::NoPen);
    painter.setBrush(translucent(color, 34));
    painter.drawPolygon(under);
    // Qt draws a thin line many times faster than a wide one, so two make one.
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(color, 0));
    painter.drawPolyline(line);
    painter.drawPolyline(line.translated(0, 0.6));
    painter.setBrush(color);
    painter.drawEllipse(line.last(), 2, 2);
    line.clear();
  };
  for (auto sample = frame.first; sample != series_->end(); ++sample) {
    const QPointF point(frame.x(sample->seconds), frame.y(sample->value));
    if (!std::isfinite(point.y())) {
      flush();
      continue;
    }
    // Games report changes only, so after a silence the value had stayed where it was.
    if (!line.isEmpty() && sample->seconds - (sample - 1)->seconds > longest_slope_seconds) {
      line << QPointF(point.x(), line.last().y());
    }
    const bool same_pixel = !line.isEmpty() && (point - line.last()).manhattanLength() < 1;
    if (!same_pixel) line << point;
  }
  flush();
}

void Chart::mouseMoveEvent(QMouseEvent* event) {
  pointer_x_ = event->pos().x();
  update();
}

void Chart::leaveEvent(QEvent*) {
  pointer_x_.reset();
  update();
}

}  // namespace vitrine::app
