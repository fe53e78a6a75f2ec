// For tests that drive the widget named "Scene view" as a user would. Places are in that widget.
#pragma once

#include <QPoint>
#include <optional>

#include "editor/ui/scene_view/overlay.hpp"
#include "editor/ui/scene_view/viewport.hpp"

namespace vitrine::editor {

inline const Viewport& as_viewport(const QWidget& view) {
  return dynamic_cast<const Viewport&>(view);
}

// Whether it shows a picture from its present camera, and waits for no answer from the host.
[[nodiscard]] inline bool view_is_settled(const QWidget& view) {
  return as_viewport(view).model().settled();
}

// Where to take hold of a handle of the selection's gizmo, if that handle shows.
[[nodiscard]] inline std::optional<QPoint> gizmo_grip(const QWidget& view, Handle handle) {
  const std::optional<Gizmo> gizmo = as_viewport(view).gizmo();
  if (!gizmo) return std::nullopt;
  for (const HandleShape& shape : gizmo->shapes()) {
    if (shape.handle == handle) return to_point(shape.grip).toPoint();
  }
  return std::nullopt;
}

[[nodiscard]] inline std::optional<QPoint> point_in_view(const QWidget& view, Vec3 point) {
  const std::optional<Vec2> pixel = as_viewport(view).model().viewpoint().to_screen(point);
  return pixel ? std::optional{to_point(*pixel).toPoint()} : std::nullopt;
}

}  // namespace vitrine::editor
