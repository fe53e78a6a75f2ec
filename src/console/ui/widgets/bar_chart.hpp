#pragma once

#include <QWidget>
#include <functional>
#include <optional>
#include <vector>

#include "console/query/statistics.hpp"

namespace vitrine::app {

// The bins of a histogram. The pointer or the arrow keys pick one; a click or Enter chooses it.
class BarChart : public QWidget {
 public:
  BarChart();

  void show_bins(std::vector<analysis::Bin> bins, bool numeric);
  [[nodiscard]] const std::vector<analysis::Bin>& bins() const { return bins_; }

  std::function<void(const analysis::Bin&)> on_choose;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  [[nodiscard]] QRect area() const;
  [[nodiscard]] int edge(std::size_t bin) const;
  void paint_labels(QPainter& painter) const;
  void point_at(std::optional<std::size_t> bin);

  std::vector<analysis::Bin> bins_;
  bool numeric_ = false;
  std::size_t tallest_ = 1;
  std::optional<std::size_t> pointed_;
};

}  // namespace vitrine::app
