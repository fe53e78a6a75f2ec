// What the scene view paints over the host's picture. That may be of any colour, so these have
// colours of their own, with dark edges, in both themes.
#pragma once

#include <QPainter>

#include "editor/ui/scene_view/editor_camera.hpp"
#include "editor/ui/scene_view/gizmo.hpp"

#include "engine/editor_link/view_messages.hpp"

namespace vitrine::editor {

[[nodiscard]] inline QPointF to_point(Vec2 pixel) { return {pixel.x, pixel.y}; }
[[nodiscard]] inline Vec2 to_pixel(QPointF point) { return {point.x(), point.y()}; }

void paint_gizmo(QPainter& painter, const Gizmo& gizmo, std::optional<Handle> lit);
// `now` is the gizmo where the drag has taken it.
void paint_drag(QPainter& painter, const GizmoDrag& drag, const Gizmo& now);
void paint_marker(QPainter& painter, editing::Marker::Kind kind, QPointF at, bool selected);
// A line of text on a plate, which has the side `anchored` at `at`, and stays within `room`.
void paint_chip(QPainter& painter, const QString& text, QPointF at, Qt::Alignment anchored,
                const QRect& room);

// The axis indicator, in the top right corner of a view.
class Compass {
 public:
  explicit Compass(const Viewpoint& view);

  [[nodiscard]] bool covers(Vec2 pixel) const;
  [[nodiscard]] std::optional<Side> side_at(Vec2 pixel) const;
  void paint(QPainter& painter, std::optional<Vec2> pointer) const;

 private:
  struct Tip {
    Side side;
    Vec2 at;
    float nearness;
  };

  Vec2 center_;
  std::vector<Tip> tips_;  // from back to front
};

}  // namespace vitrine::editor
