#include "editor/scene_view/viewport.hpp"

#include <QDragEnterEvent>
#include <QMimeData>
#include <QMouseEvent>

#include "app/text.hpp"
#include "editor/scene_view/overlay.hpp"
#include "editor/scene_view/scene_view.hpp"

namespace vitrine::editor {
namespace {

using editing::HostRole;
using HostState = editing::HostStatus::State;

constexpr float click_slack = 4;
constexpr int chip_margin = 10;

Picking picking_for(Qt::KeyboardModifiers modifiers) {
  if (modifiers.testFlag(Qt::ControlModifier)) return Picking::toggle;
  return modifiers.testFlag(Qt::ShiftModifier) ? Picking::add : Picking::replace;
}

const Viewport& as_viewport(const QWidget& view) { return dynamic_cast<const Viewport&>(view); }

}  // namespace

Viewport::Viewport(State& state) : state_(&state), model_(state), game_(state, *this) {
  setObjectName("Scene view");
  setAccessibleName("Scene view");
  setAttribute(Qt::WA_OpaquePaintEvent);
  setContextMenuPolicy(Qt::PreventContextMenu);
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setAcceptDrops(true);
  setMinimumSize(160, 120);
  model_.changed.listen(this, [this] { follow_model(); });
  state.workspace.subjects.view_changed.listen(this, [this] { update(); });
}

void Viewport::follow_model() {
  if (std::exchange(playing_, state_->playing()) != playing_) {
    crash_seen_ = false;
    abandon_press();
    model_.update();
    if (playing_) setFocus();
  }
  game_.want_capture(playing_ && model_.feed.picture(HostRole::play).frame.captures_mouse);
  update();
}

void Viewport::measure() {
  model_.resize(isVisible() ? Vec2{width(), height()} : Vec2{0},
                static_cast<float>(devicePixelRatioF()));
}

std::optional<Gizmo> Viewport::gizmo() const {
  return transformer_.gizmo(model_.shown_viewpoint());
}

bool Viewport::event(QEvent* event) {
  if (!state_) return false;
  if (playing_ && game_.take(*event)) return true;
  switch (event->type()) {
    case QEvent::Show:
    case QEvent::Hide:
    case QEvent::Resize:
      measure();
      break;
    case QEvent::ShortcutOverride:
      // No command may come between a press and its release.
      if (press_) event->accept();
      return true;
    case QEvent::FocusOut:
      abandon_press();
      break;
    case QEvent::Enter:
      set_shortcut_reach(Qt::WindowShortcut);
      break;
    case QEvent::Leave:
      set_shortcut_reach(Qt::WidgetShortcut);
      pointer_.reset();
      update();
      break;
    default:
      break;
  }
  return QWidget::event(event);
}

// ---- The mouse and the keys

// Pointing at the view is enough for its keys, since a click would change the selection.
void Viewport::set_shortcut_reach(Qt::ShortcutContext context) const {
  for (QAction* action : actions()) action->setShortcutContext(context);
}

void Viewport::mousePressEvent(QMouseEvent* event) {
  if (press_) {
    if (press_->on == Press::On::handle) abandon_press();
    return;
  }
  crash_seen_ = true;
  const Vec2 pixel = to_pixel(event->position());
  Press press{.button = event->button(), .pixel = pixel, .last = pixel};
  const std::optional<Gizmo> shown = gizmo();
  if (const auto way = navigation_.way_for(event->button(), event->modifiers())) {
    press.on = Press::On::camera;
    navigation_.begin(*way);
  } else if (event->button() != Qt::LeftButton) {
    return;
  } else if (Compass(model_.shown_viewpoint()).covers(pixel)) {
    press.on = Press::On::compass;
    navigation_.begin(Navigation::Way::orbit);
  } else if (const auto handle = shown ? shown->handle_at(pixel) : std::nullopt) {
    press.on = Press::On::handle;
    transformer_.begin(*handle, pixel);
  }
  press_ = press;
  update();
}

void Viewport::mouseMoveEvent(QMouseEvent* event) {
  const Vec2 pixel = to_pixel(event->position());
  pointer_ = pixel;
  update();
  if (!press_ || (!press_->moved && glm::distance(pixel, press_->pixel) < click_slack)) return;
  press_->moved = true;
  const Vec2 motion = pixel - std::exchange(press_->last, pixel);
  const Press::On on = press_->on;
  if (on == Press::On::scene) return;
  model_.set_dragging(true);
  if (on == Press::On::handle) {
    transformer_.move_to(pixel, event->modifiers().testFlag(Qt::ControlModifier));
  } else {
    navigation_.drag(motion);
  }
}

void Viewport::mouseReleaseEvent(QMouseEvent* event) {
  if (!press_ || event->button() != press_->button) return;
  const Press press = *press_;
  const Picking how = picking_for(event->modifiers());
  transformer_.finish();
  end_press();
  if (!press.moved) return click(press, how);
  if (press.on == Press::On::scene) model_.pick_within(press.pixel, press.last, how);
}

void Viewport::click(const Press& press, Picking how) {
  if (press.on == Press::On::scene || press.on == Press::On::handle) {
    // A handle that is only clicked lets through a click on a thing, but none on thin air.
    return model_.pick(press.pixel, how, press.on == Press::On::scene);
  }
  const std::optional<Side> side = Compass(model_.shown_viewpoint()).side_at(press.pixel);
  if (press.on != Press::On::compass || !side) return;
  const auto opposite = static_cast<Side>((static_cast<int>(*side) + 3) % 6);
  model_.camera.look_from(model_.camera.side() == side ? opposite : *side);
  model_.update();
}

void Viewport::end_press() {
  press_.reset();
  navigation_.end();
  model_.set_dragging(false);
  update();
}

void Viewport::abandon_press() {
  transformer_.cancel();
  end_press();
}

void Viewport::wheelEvent(QWheelEvent* event) {
  if (press_ && press_->on != Press::On::camera) return;
  navigation_.wheel(static_cast<float>(event->angleDelta().y()) / 120, to_pixel(event->position()));
}

void Viewport::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape)
    return press_ ? abandon_press() : state_->selection.select({});
  navigation_.flying() ? navigation_.key(event->key(), true) : event->ignore();
}

void Viewport::keyReleaseEvent(QKeyEvent* event) {
  if (!event->isAutoRepeat()) navigation_.key(event->key(), false);
}

void Viewport::dragEnterEvent(QDragEnterEvent* event) { dragMoveEvent(event); }

void Viewport::dragMoveEvent(QDragMoveEvent* event) {
  event->setDropAction(Qt::CopyAction);
  event->setAccepted(state_->obstacle().isEmpty() && event->mimeData()->hasFormat(asset_mime_type));
}

void Viewport::dropEvent(QDropEvent* event) {
  if (!state_->obstacle().isEmpty()) return;
  std::vector<std::string> assets;
  for (const QByteArray& line : event->mimeData()->data(asset_mime_type).split('\n')) {
    if (!line.isEmpty()) assets.push_back(line.toStdString());
  }
  model_.place(std::move(assets), to_pixel(event->position()));
  event->setDropAction(Qt::CopyAction);
  event->accept();
  setFocus();
}

// ---- Painting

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

bool view_is_settled(const QWidget& view) { return as_viewport(view).model().settled(); }

std::optional<QPoint> gizmo_grip(const QWidget& view, Handle handle) {
  const std::optional<Gizmo> gizmo = as_viewport(view).gizmo();
  if (!gizmo) return std::nullopt;
  for (const HandleShape& shape : gizmo->shapes()) {
    if (shape.handle == handle) return to_point(shape.grip).toPoint();
  }
  return std::nullopt;
}

std::optional<QPoint> point_in_view(const QWidget& view, Vec3 point) {
  const std::optional<Vec2> pixel = as_viewport(view).model().viewpoint().to_screen(point);
  return pixel ? std::optional{to_point(*pixel).toPoint()} : std::nullopt;
}

}  // namespace vitrine::editor
