// What the Viewport shows: a host's picture, and over it markers, the gizmo and hints.
#include "console/ui/text.hpp"
#include "editor/ui/scene_view/overlay.hpp"
#include "editor/ui/scene_view/viewport.hpp"

namespace vitrine::editor {
namespace {

using HostState = editing::HostStatus::State;

constexpr int chip_margin = 10;

}  // namespace

void Viewport::paintEvent(QPaintEvent*) {
  measure();  // Nothing else tells of a move to a screen with finer pixels.
  const QImage& game = model_.feed.picture(HostRole::play).image;
  const QImage& image =
      playing_ && !game.isNull() ? game : model_.feed.picture(HostRole::edit).image;
  QPainter painter(this);
  paint_picture(painter, image);
  painter.setRenderHint(QPainter::Antialiasing);
  const QString text = notice();
  if (image.isNull()) {
    painter.setPen(app::colors().dim);
    return painter.drawText(rect(), Qt::AlignCenter, text);
  }
  playing_ ? paint_game_overlay(painter) : paint_scene_overlay(painter);
  if (!text.isEmpty())
    paint_chip(painter, text, QPointF(width() / 2.0, chip_margin), Qt::AlignHCenter, rect());
  if (const QString help = hint(); !help.isEmpty())
    paint_chip(painter, help, QPointF(chip_margin, height() - chip_margin), Qt::AlignBottom,
               rect());
}

// While the window is resized, the old picture is scaled as the camera would: by its height.
void Viewport::paint_picture(QPainter& painter, const QImage& image) const {
  const QSize pixels = size() * devicePixelRatioF();
  if (image.size() == pixels) return painter.drawImage(rect(), image);
  painter.fillRect(rect(), app::colors().base);
  if (image.isNull()) return;
  const qreal scaled_width = static_cast<qreal>(image.width()) * height() / image.height();
  painter.drawImage(QRectF((width() - scaled_width) / 2, 0, scaled_width, height()), image);
}

void Viewport::paint_scene_overlay(QPainter& painter) const {
  const Viewpoint view = model_.shown_viewpoint();
  const auto& markers = model_.feed.picture(HostRole::edit).frame.markers;
  const editing::EntityMap& entities = state_->session().entities();
  for (auto marker = markers.rbegin(); marker != markers.rend(); ++marker) {
    if (const std::optional<Vec2> at = view.to_screen(marker->position)) {
      paint_marker(painter, marker->kind, to_point(*at),
                   state_->selection.contains(entities.id(marker->entity)));
    }
  }

  const std::optional<Vec2> hovering = press_ ? std::nullopt : pointer_;
  const GizmoDrag* drag = transformer_.drag();
  const std::optional<Gizmo> shown = gizmo();
  const std::optional<Handle> lit = shown && hovering ? shown->handle_at(*hovering) : std::nullopt;
  if (shown)
    drag != nullptr ? paint_drag(painter, *drag, *shown) : paint_gizmo(painter, *shown, lit);
  Compass(view).paint(painter, hovering);

  const QPointF beside_pointer = to_point(pointer_.value_or(Vec2{0}) + 18.0F);
  if (press_ && press_->moved && press_->on == Press::On::scene) {
    painter.setPen(app::colors().accent);
    painter.setBrush(app::translucent(app::colors().accent, 45));
    painter.drawRect(QRectF(to_point(press_->pixel + 0.5F), to_point(press_->last + 0.5F)));
  } else if (press_ && press_->moved && drag != nullptr) {
    paint_chip(painter, app::to_qt(drag->readout()), beside_pointer, {}, rect());
  } else if (const auto* marker = hovering && !lit ? model_.marker_at(*hovering) : nullptr) {
    const std::optional<document::Node> node = state_->scene().node(entities.id(marker->entity));
    if (node && !node->name.empty())
      paint_chip(painter, app::printable_text(node->name), beside_pointer, {}, rect());
  }
}

void Viewport::paint_game_overlay(QPainter& painter) const {
  painter.setPen(QPen(hasFocus() ? app::colors().accent : app::colors().faint, 2));
  painter.setBrush(Qt::NoBrush);
  painter.drawRect(rect().adjusted(1, 1, -1, -1));
}

QString Viewport::notice() const {
  const editing::Session& session = state_->session();
  if (playing_ && state_->workspace.subjects.past())
    return "The picture stays in the present until you choose Rewind to here";
  if (playing_)
    return model_.feed.picture(HostRole::play).image.isNull() ? "Starting the game…" : "";
  if (model_.feed.picture(HostRole::edit).image.isNull()) return "Starting the engine…";
  if (session.status(HostRole::edit).state != HostState::running)
    return "Starting the engine again. Your scene is safe.";
  const bool crashed = session.status(HostRole::play).state == HostState::failed;
  return crashed && !crash_seen_ ? "The game ended with an error. Output says why."
                                 : state_->obstacle();
}

QString Viewport::hint() const {
  if (playing_) {
    if (game_.captured()) return "Esc frees the pointer";
    return hasFocus() ? "" : "Click to give the game the keyboard";
  }
  if (navigation_.flying())
    return "W A S D fly  ·  Q E down and up  ·  Shift faster  ·  Wheel speed";
  if (transformer_.drag() != nullptr)
    return model_.options.snap ? "Ctrl moves freely  ·  Esc cancels" : "Ctrl snaps  ·  Esc cancels";
  if (press_ || !pointer_ || !state_->selection.empty()) return {};
  return model_.camera.side() ? "Right-drag pans  ·  Wheel zooms"
                              : "Alt+drag orbits  ·  Right-drag flies  ·  Middle-drag pans";
}

}  // namespace vitrine::editor
