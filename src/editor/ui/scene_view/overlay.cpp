#include "editor/ui/scene_view/overlay.hpp"

#include <QPainterPath>
#include <algorithm>

#include "console/ui/icons.hpp"

namespace vitrine::editor {
namespace {

using app::translucent;

constexpr QColor overlay_ink(0x14, 0x16, 0x1B);
constexpr QColor overlay_paper(0xF2, 0xF4, 0xF8);
constexpr QColor lit_handle(0xFF, 0xD8, 0x4D);
constexpr QColor selected_marker(0xFF, 0x9E, 0x26);
constexpr std::array axis_colors{QColor(0xF2, 0x55, 0x5A), QColor(0x6C, 0xCB, 0x4F),
                                 QColor(0x4C, 0x9A, 0xFF)};
constexpr float compass_radius = 44;
constexpr float tip_radius = 9;

QColor handle_color(Handle handle) {
  return handle == Handle::center ? overlay_paper
                                  : axis_colors[static_cast<std::size_t>(axis_of(handle))];
}

QPolygonF polygon_of(const std::vector<Vec2>& points) {
  QPolygonF polygon;
  for (const Vec2 point : points) polygon << to_point(point);
  return polygon;
}

QPen round_pen(const QColor& color, qreal width) {
  return {color, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin};
}

QPainterPath stick_head(Tool tool, Vec2 from, Vec2 to) {
  const Vec2 way = direction_of(to - from);
  const Vec2 aside{-way.y, way.x};
  QPainterPath head;
  if (tool == Tool::scale) {
    head.addRoundedRect(QRectF(to_point(to - 4.5F), QSizeF(9, 9)), 1, 1);
  } else {
    head.addPolygon(polygon_of(
        {to + way * 5.0F, to - way * 9.0F + aside * 4.5F, to - way * 9.0F - aside * 4.5F}));
    head.closeSubpath();
  }
  return head;
}

void paint_shape(QPainter& painter, Tool tool, const HandleShape& shape, const QColor& color) {
  using Form = HandleShape::Form;
  QPainterPath line;
  QPainterPath solid;
  line.addPolygon(polygon_of(shape.points));
  qreal width = shape.handle == Handle::center ? 1.5 : 2.5;
  if (shape.form == Form::stick) solid = stick_head(tool, shape.points[0], shape.points[1]);
  if (shape.form == Form::knob) {
    const qreal rounding = tool == Tool::scale ? 1.5 : 6;
    line.addRoundedRect(QRectF(to_point(shape.grip - 6.0F), QSizeF(12, 12)), rounding, rounding);
  }
  if (shape.form == Form::knob || shape.form == Form::patch) {
    line.closeSubpath();
    painter.fillPath(line, translucent(color, 110));
    width = 1.5;
  }
  const QColor edge = translucent(overlay_ink, 110);
  painter.strokePath(line, round_pen(edge, width + 2));
  painter.strokePath(solid, round_pen(edge, 3.5));
  painter.strokePath(line, round_pen(color, width));
  painter.strokePath(solid, round_pen(color, 1.5));
  painter.fillPath(solid, color);
}

}  // namespace

void paint_gizmo(QPainter& painter, const Gizmo& gizmo, std::optional<Handle> lit) {
  for (const HandleShape& shape : gizmo.shapes()) {
    paint_shape(painter, gizmo.tool, shape,
                shape.handle == lit ? lit_handle : handle_color(shape.handle));
  }
}

void paint_drag(QPainter& painter, const GizmoDrag& drag, const Gizmo& now) {
  const Gizmo& start = drag.gizmo();
  const QColor color = handle_color(drag.handle());
  painter.setPen(round_pen(translucent(color, 200), 1));
  painter.setBrush(translucent(color, 80));
  painter.drawPolygon(polygon_of(drag.sweep()));
  const std::optional<Vec2> from = start.view.to_screen(start.origin);
  const std::optional<Vec2> to = now.view.to_screen(now.origin);
  if (start.tool == Tool::move && from && to) {
    painter.setPen(QPen(color, 1.5, Qt::DashLine));
    painter.drawLine(to_point(*from), to_point(*to));
    painter.setPen(round_pen(color, 6));
    painter.drawPoint(to_point(*from));
  }
  for (const HandleShape& shape : (start.tool == Tool::rotate ? start : now).shapes()) {
    const bool held = shape.handle == drag.handle();
    painter.setOpacity(held ? 1 : 0.25);
    paint_shape(painter, start.tool, shape, held ? lit_handle : handle_color(shape.handle));
  }
  painter.setOpacity(1);
}

void paint_marker(QPainter& painter, editing::Marker::Kind kind, QPointF at, bool selected) {
  using MarkerKind = editing::Marker::Kind;
  const QColor color = selected ? selected_marker : overlay_paper;
  painter.setBrush(translucent(overlay_ink, 175));
  if (kind == MarkerKind::empty) {
    painter.setPen(round_pen(color, selected ? 2 : 1.25));
    const QPolygonF diamond(QList<QPointF>{{0, -5}, {5, 0}, {0, 5}, {-5, 0}});
    return painter.drawPolygon(diamond.translated(at));
  }
  painter.setPen(selected ? round_pen(color, 2) : round_pen(translucent(color, 70), 1));
  painter.drawEllipse(at, 14, 14);
  const app::Icon icon = kind == MarkerKind::camera  ? app::Icon::camera
                         : kind == MarkerKind::light ? app::Icon::light
                                                     : app::Icon::sound;
  painter.drawPixmap(at.toPoint() - QPoint(8, 8),
                     app::icon_pixmap(icon, color, 16, painter.device()->devicePixelRatioF()));
}

void paint_chip(QPainter& painter, const QString& text, QPointF at, Qt::Alignment anchored,
                const QRect& room) {
  const QFontMetrics metrics = painter.fontMetrics();
  const QString shown = metrics.elidedText(text, Qt::ElideRight, room.width() - 40);
  QRectF plate(at, QSizeF(metrics.horizontalAdvance(shown) + 18, metrics.height() + 8));
  if (anchored.testFlag(Qt::AlignHCenter)) plate.translate(-plate.width() / 2, 0);
  if (anchored.testFlag(Qt::AlignBottom)) plate.moveBottom(at.y());
  plate.moveRight(std::min<qreal>(plate.right(), room.right() - 4));
  plate.moveBottom(std::min<qreal>(plate.bottom(), room.bottom() - 4));
  plate.moveTopLeft({std::max(plate.left(), 4.0), std::max(plate.top(), 4.0)});
  painter.setPen(Qt::NoPen);
  painter.setBrush(translucent(overlay_ink, 185));
  painter.drawRoundedRect(plate, 6, 6);
  painter.setPen(overlay_paper);
  painter.drawText(plate, Qt::AlignCenter, shown);
}

Compass::Compass(const Viewpoint& view)
    : center_(view.size.x - compass_radius - 10, compass_radius + 10) {
  for (int side = 0; side < 6; ++side) {
    Vec3 axis{0};
    axis[side % 3] = side < 3 ? 1 : -1;
    const Vec3 seen = glm::conjugate(view.rotation) * axis;
    tips_.push_back({static_cast<Side>(side),
                     center_ + Vec2{seen.x, -seen.y} * (compass_radius - tip_radius - 4), seen.z});
  }
  std::ranges::stable_sort(tips_, {}, &Tip::nearness);
}

bool Compass::covers(Vec2 pixel) const { return glm::distance(pixel, center_) <= compass_radius; }

std::optional<Side> Compass::side_at(Vec2 pixel) const {
  std::optional<Side> found;
  for (const Tip& tip : tips_) {
    if (glm::distance(pixel, tip.at) <= tip_radius + 1) found = tip.side;
  }
  return found;
}

void Compass::paint(QPainter& painter, std::optional<Vec2> pointer) const {
  painter.save();
  QFont font = painter.font();
  font.setPixelSize(11);
  font.setBold(true);
  painter.setFont(font);
  painter.setPen(Qt::NoPen);
  painter.setBrush(translucent(overlay_ink, pointer && covers(*pointer) ? 170 : 110));
  painter.drawEllipse(to_point(center_), compass_radius, compass_radius);
  for (const Tip& tip : tips_) {
    const auto axis = static_cast<std::size_t>(tip.side) % 3;
    const bool positive = tip.side <= Side::front;
    const QColor& color = axis_colors[axis];
    painter.setPen(round_pen(color, positive ? 2 : 1.25));
    if (positive) painter.drawLine(to_point(center_), to_point(tip.at));
    if (pointer && side_at(*pointer) == tip.side) painter.setPen(round_pen(overlay_paper, 2));
    painter.setBrush(positive ? color : color.darker(260));
    const qreal radius = positive ? tip_radius - 1 : tip_radius - 3;
    painter.drawEllipse(to_point(tip.at), radius, radius);
    if (!positive) continue;
    painter.setPen(overlay_ink);
    painter.drawText(QRectF(to_point(tip.at - 10.0F), QSizeF(20, 20)), Qt::AlignCenter,
                     QChar("XYZ"[axis]));
  }
  painter.restore();
}

}  // namespace vitrine::editor
