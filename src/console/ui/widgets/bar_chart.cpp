#include "console/ui/widgets/bar_chart.hpp"

#include <QKeyEvent>
#include <QPainter>
#include <algorithm>

#include "console/ui/text.hpp"
#include "console/ui/theme.hpp"
#include "console/ui/widgets/assembly.hpp"
#include "console/ui/widgets/axis.hpp"

namespace vitrine::app {

BarChart::BarChart() {
  name_widget(this, "Bars", "Histogram");
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(160, 90);
}

void BarChart::show_bins(std::vector<analysis::Bin> bins, bool numeric) {
  bins_ = std::move(bins);
  numeric_ = numeric;
  tallest_ = 1;
  for (const analysis::Bin& bin : bins_) tallest_ = std::max(tallest_, bin.count);
  point_at(pointed_);
}

QRect BarChart::area() const {
  const int line = fontMetrics().height();
  return rect().adjusted(fontMetrics().horizontalAdvance(count_text(tallest_)) + 24, line + 18, -16,
                         -line - 12);
}

int BarChart::edge(std::size_t bin) const {
  return area().left() + static_cast<int>(bin) * area().width() / static_cast<int>(bins_.size());
}

void BarChart::paintEvent(QPaintEvent*) {
  const Colors& c = colors();
  QPainter painter(this);
  painter.fillRect(rect(), c.base);
  const QRect box = area();
  if (bins_.empty() || !box.isValid()) return;
  const auto height_of = [&](double count) {
    return static_cast<int>(count / static_cast<double>(tallest_) * box.height());
  };
  painter.setPen(c.dim);
  const int most_ticks = static_cast<int>(std::min<std::size_t>(tallest_, box.height() / 32));
  for (const double tick : round_ticks(0, static_cast<double>(tallest_), most_ticks)) {
    const int y = box.bottom() - height_of(tick);
    painter.fillRect(box.left(), y, box.width(), 1, c.line);
    painter.drawText(QRect(0, y - 10, box.left() - 8, 20), Qt::AlignRight | Qt::AlignVCenter,
                     count_text(static_cast<std::uint64_t>(tick)));
  }
  for (std::size_t i = 0; i < bins_.size(); ++i) {
    const int slot = edge(i + 1) - edge(i);
    const int gap = numeric_ ? 1 : slot / 4;
    const int height =
        std::max(height_of(static_cast<double>(bins_[i].count)), bins_[i].count ? 1 : 0);
    if (i == pointed_) painter.fillRect(edge(i), box.top(), slot, box.height(), c.raised);
    painter.fillRect(edge(i) + gap / 2, box.bottom() - height, std::max(1, slot - gap), height,
                     translucent(c.accent, i == pointed_ ? 255 : 190));
  }
  paint_labels(painter);
}

void BarChart::paint_labels(QPainter& painter) const {
  const QRect box = area();
  const int line = fontMetrics().height();
  if (numeric_) {
    const double low = bins_.front().low;
    const double high = bins_.back().high;
    for (const double tick : round_ticks(low, high, box.width() / 90)) {
      const int x = box.left() + static_cast<int>((tick - low) / (high - low) * box.width());
      const QString label = number_text(tick);
      const int half = fontMetrics().horizontalAdvance(label) / 2;
      painter.fillRect(x, box.bottom(), 1, 4, colors().faint);
      painter.drawText(std::min(x - half, width() - 2 * half - 2), box.bottom() + 2 + line, label);
    }
  }
  for (std::size_t i = 0; !numeric_ && i < bins_.size(); ++i) {
    const QRect slot(edge(i), box.bottom() + 5, edge(i + 1) - edge(i), line);
    painter.drawText(
        slot, Qt::AlignHCenter,
        fontMetrics().elidedText(to_qt(bins_[i].label), Qt::ElideRight, slot.width() - 4));
  }
  if (pointed_) painter.setPen(colors().text);
  painter.drawText(QRect(box.left(), 8, box.width(), line), Qt::AlignLeft,
                   pointed_ ? accessibleDescription() : "Click a bar to show its entities");
}

void BarChart::point_at(std::optional<std::size_t> bin) {
  pointed_ = bin < bins_.size() ? bin : std::nullopt;
  if (pointed_) {
    const analysis::Bin& shown = bins_[*pointed_];
    setAccessibleDescription(to_qt(shown.label) + ":  " +
                             count_text(shown.count, "entity", "entities"));
  }
  update();
}

void BarChart::mouseMoveEvent(QMouseEvent* event) {
  const QRect box = area();
  if (!box.contains(event->pos())) return point_at({});
  point_at((event->pos().x() - box.left()) * bins_.size() / box.width());
}

void BarChart::mousePressEvent(QMouseEvent* event) {
  mouseMoveEvent(event);
  if (pointed_ && event->button() == Qt::LeftButton) on_choose(bins_[*pointed_]);
}

void BarChart::leaveEvent(QEvent*) { point_at({}); }

void BarChart::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Right) {
    point_at(pointed_ ? std::min(*pointed_ + 1, bins_.size() - 1) : 0);
  } else if (event->key() == Qt::Key_Left) {
    point_at(std::max<std::size_t>(pointed_.value_or(bins_.size()), 1) - 1);
  } else if (pointed_ && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
    on_choose(bins_[*pointed_]);
  } else {
    event->ignore();
  }
}

}  // namespace vitrine::app
