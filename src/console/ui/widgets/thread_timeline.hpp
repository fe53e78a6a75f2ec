#pragma once

#include <QWidget>
#include <memory>
#include <string>
#include <vector>

#include "game/wire/reports.hpp"

namespace vitrine::app {

// One frame: a lane for each thread, and a bar wherever it worked on a system.
class ThreadTimeline : public QWidget {
 public:
  struct Bar {
    QRectF box;
    std::size_t system = 0;
    std::uint64_t duration_ns = 0;
  };

  ThreadTimeline();

  void show_frame(std::shared_ptr<const wire::SystemsReport> report);
  void highlight(std::string system);
  [[nodiscard]] std::vector<Bar> bars() const;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  [[nodiscard]] QRectF area() const;
  [[nodiscard]] double lane_height() const;

  std::shared_ptr<const wire::SystemsReport> report_;
  std::vector<std::uint32_t> threads_;  // sorted
  double span_ns_ = 1;
  std::string highlighted_;
};

}  // namespace vitrine::app
