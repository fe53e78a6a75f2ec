#pragma once

#include <QWidget>
#include <functional>
#include <vector>

#include "console/ui/models/past.hpp"

namespace vitrine::app {

// The frames of a recording from left to right, with their times as bars and their numbers of
// entities as a line. Dragging moves the cursor, and the wheel zooms.
class FrameTrack : public QWidget {
 public:
  FrameTrack();

  // `placeholder` is shown if `frames` is null.
  void show_frames(SharedRecording frames, const std::optional<Instant>& cursor,
                   const QString& placeholder);
  void zoom_out() { zoom_ = {}; }
  [[nodiscard]] int x_of(std::size_t position) const;

  std::function<void(Instant)> on_seek;
  std::function<void(bool forward, bool by_system)> on_step;
  std::function<void()> on_play;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent*) override { dragging_ = false; }
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  struct Range {
    std::size_t first = 0;
    std::size_t count = 0;
    bool operator==(const Range&) const = default;
  };
  // The frames that share a column of pixels, or else one frame.
  struct Slice {
    double longest_ns = 0;
    double entities = 0;
    bool gap = false;
    bool rewound = false;
  };

  [[nodiscard]] QRectF area() const;
  [[nodiscard]] Range visible() const;
  [[nodiscard]] std::size_t position_at(double x) const;
  void make_slices();
  void paint_ruler(QPainter& painter) const;
  void paint_slices(QPainter& painter) const;
  void paint_cursor(QPainter& painter) const;

  SharedRecording frames_;
  std::optional<std::size_t> cursor_;
  QString placeholder_;
  Range zoom_;  // With no count, all frames.
  bool dragging_ = false;
  std::vector<Slice> slices_;
  Range sliced_;
};

}  // namespace vitrine::app
