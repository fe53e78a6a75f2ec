#include "console/ui/widgets/thread_timeline.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>
#include <algorithm>
#include <set>

#include "console/ui/text.hpp"
#include "console/ui/theme.hpp"
#include "console/ui/widgets/assembly.hpp"
#include "console/ui/widgets/axis.hpp"

namespace vitrine::app {

ThreadTimeline::ThreadTimeline() {
  name_widget(this, "Timeline", "Timeline of threads");
  setMinimumSize(160, 60);
}

void ThreadTimeline::show_frame(std::shared_ptr<const wire::SystemsReport> report) {
  report_ = std::move(report);
  std::set<std::uint32_t> threads;
  double end = 1;
  for (const SystemInfo& system : report_->systems) {
    for (const ThreadSpan& span : system.spans) {
      threads.insert(span.thread);
      end = std::max(end, static_cast<double>(span.start_ns + span.duration_ns));
    }
  }
  threads_.assign(threads.begin(), threads.end());
  // The scale holds still while frames vary a little.
  if (end > span_ns_ || end < span_ns_ / 2) span_ns_ = end * 1.2;
  update();
}

void ThreadTimeline::highlight(std::string system) {
  highlighted_ = std::move(system);
  update();
}

QRectF ThreadTimeline::area() const {
  return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance("Thread 00") + 16,
                                 fontMetrics().height() + 12, -12, -6);
}

double ThreadTimeline::lane_height() const {
  return std::min(30.0,
                  area().height() / static_cast<double>(std::max<std::size_t>(threads_.size(), 1)));
}

std::vector<ThreadTimeline::Bar> ThreadTimeline::bars() const {
  std::vector<Bar> bars;
  const QRectF box = area();
  const double scale = box.width() / span_ns_;
  const double lane = lane_height();
  for (std::size_t i = 0; report_ && i < report_->systems.size(); ++i) {
    for (const ThreadSpan& span : report_->systems[i].spans) {
      const auto index =
          std::lower_bound(threads_.begin(), threads_.end(), span.thread) - threads_.begin();
      bars.push_back({{box.left() + static_cast<double>(span.start_ns) * scale,
                       box.top() + (static_cast<double>(index) + 0.1) * lane,
                       std::max(1.0, static_cast<double>(span.duration_ns) * scale), lane * 0.8},
                      i,
                      span.duration_ns});
    }
  }
  return bars;
}

void ThreadTimeline::paintEvent(QPaintEvent*) {
  const Colors& c = colors();
  QPainter painter(this);
  painter.fillRect(rect(), c.base);
  const QRectF box = area();
  painter.setPen(c.dim);
  if (threads_.empty())
    return painter.drawText(rect(), Qt::AlignCenter, "No system ran in this frame.");
  for (const double tick : round_ticks(0, span_ns_, static_cast<int>(box.width()) / 80)) {
    const double x = box.left() + tick / span_ns_ * box.width();
    painter.fillRect(QRectF(x, 8, 1, box.bottom() - 8), c.line);
    const QString label = tick == 0 ? "0" : duration_text(tick / 1e9);
    if (x + fontMetrics().horizontalAdvance(label) + 6 < width()) {
      painter.drawText(QPointF(x + 4, box.top() - 8), label);
    }
  }
  const double lane = lane_height();
  for (std::size_t i = 0; i < threads_.size() && lane >= fontMetrics().ascent(); ++i) {
    painter.drawText(QRectF(10, box.top() + static_cast<double>(i) * lane, box.left(), lane),
                     Qt::AlignVCenter, QString("Thread %1").arg(threads_[i]));
  }
  for (const Bar& bar : bars()) {
    const std::string& name = report_->systems[bar.system].name;
    const bool faded = !highlighted_.empty() && name != highlighted_;
    painter.fillRect(bar.box,
                     translucent(c.series[bar.system % c.series.size()], faded ? 70 : 235));
    if (bar.box.width() < 50 || bar.box.height() < fontMetrics().ascent()) continue;
    painter.setPen(faded ? c.text : c.on_accent);
    painter.drawText(bar.box.adjusted(5, 0, 0, 0), Qt::AlignVCenter,
                     fontMetrics().elidedText(printable_text(name), Qt::ElideRight,
                                              static_cast<int>(bar.box.width()) - 8));
  }
}

bool ThreadTimeline::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto& help = static_cast<const QHelpEvent&>(*event);
  QString text;
  for (const Bar& bar : bars()) {
    if (!bar.box.adjusted(-1, 0, 1, 0).contains(help.pos())) continue;
    text = printable_text(report_->systems[bar.system].name) + ": " +
           duration_text(static_cast<double>(bar.duration_ns) / 1e9);
  }
  QToolTip::showText(help.globalPos(), tooltip_text(text), this);
  return true;
}

}  // namespace vitrine::app
