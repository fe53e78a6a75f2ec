#pragma once

#include <QWidget>
#include <deque>
#include <functional>
#include <optional>

#include "console/ui/text.hpp"

namespace vitrine::app {

struct Sample {
  double seconds = 0;
  double value = 0;  // One that is not finite leaves a gap.
};
using Series = std::deque<Sample>;  // oldest first

// One value over time, with its latest as a large figure. The newest sample is at the right edge.
class Chart : public QWidget {
 public:
  // `series` must outlive the chart's last paint. Call update() when it has changed.
  Chart(const Series& series, const QString& title, std::size_t color_index,
        std::function<QString(double)> format = number_text);

  // `end_label` names the moment at the right edge.
  void set_series(const Series& series, const QString& end_label = "latest");
  void set_span(double seconds);
  void set_note(const QString& note);  // beside the figure
  [[nodiscard]] QString figure() const;
  [[nodiscard]] const Series& series() const { return *series_; }

  [[nodiscard]] QSize minimumSizeHint() const override { return {120, 100}; }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  struct Frame;

  [[nodiscard]] Frame frame() const;
  void paint_heading(QPainter& painter, const Sample* pointed) const;
  void paint_axes(QPainter& painter, const Frame& frame) const;
  void paint_line(QPainter& painter, const Frame& frame) const;

  const Series* series_;
  QString end_label_ = "latest";
  QString title_;
  QString note_;
  std::size_t color_index_;
  std::function<QString(double)> format_;
  double span_ = 60;
  std::optional<int> pointer_x_;
};

}  // namespace vitrine::app
