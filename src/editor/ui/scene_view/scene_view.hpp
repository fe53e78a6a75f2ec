// For tests that drive the widget named "Scene view" as a user would. Places are in that widget.
#pragma once

#include <QPoint>
#include <optional>

#include "editor/ui/scene_view/gizmo.hpp"

class QWidget;

namespace vitrine::editor {

// Whether it shows a picture from its present camera, and waits for no answer from the host.
[[nodiscard]] bool view_is_settled(const QWidget& view);
// Where to take hold of a handle of the selection's gizmo, if that handle shows.
[[nodiscard]] std::optional<QPoint> gizmo_grip(const QWidget& view, Handle handle);
[[nodiscard]] std::optional<QPoint> point_in_view(const QWidget& view, Vec3 point);

}  // namespace vitrine::editor
