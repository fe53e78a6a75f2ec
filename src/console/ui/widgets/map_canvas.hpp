#pragma once

#include <QImage>
#include <QWidget>
#include <functional>
#include <optional>

#include "console/query/map.hpp"

namespace vitrine::app {

struct MapPicture {
  QImage image;
  analysis::MapRect area;  // what the image covers
  std::vector<std::uint32_t> ramp;
  QString legend;
  double color_min = 0;
  double color_max = 0;
  std::size_t points = 0;
};

// Shows a map that is drawn elsewhere, and lets the user move about it. Until the next picture
// arrives, the last one is stretched to fit.
class MapCanvas : public QWidget {
 public:
  MapCanvas();

  [[nodiscard]] const analysis::MapRect& area() const { return area_; }
  [[nodiscard]] const MapPicture& picture() const { return picture_; }
  [[nodiscard]] QRect plot_rect() const;
  [[nodiscard]] QPointF to_screen(double x, double y) const;

  void set_area(const analysis::MapRect& area);
  void show_picture(MapPicture picture);
  void set_marker(std::optional<QPointF> place);  // in the fields' units
  void set_region(std::optional<analysis::MapRect> region);

  std::function<void()> on_move;  // by zooming or panning
  std::function<void()> on_resize;
  std::function<void()> on_fit;
  std::function<void(const analysis::MapRect& around)> on_pick;
  std::function<void(std::optional<analysis::MapRect>)> on_region;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent*) override { on_resize(); }
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  [[nodiscard]] QRectF to_screen(const analysis::MapRect& area) const;
  [[nodiscard]] analysis::MapRect to_area(const QRectF& box) const;
  void look_at(const QRectF& box);
  void zoom(QPointF centre, double factor);
  void paint_axes(QPainter& painter) const;
  void paint_legend(QPainter& painter) const;

  analysis::MapRect area_;
  MapPicture picture_;
  std::optional<QPointF> marker_;
  std::optional<analysis::MapRect> region_;
  QPointF pressed_at_;
  std::optional<QRectF> band_;
};

}  // namespace vitrine::app
