#include "editor/ui/scene_view/viewport.hpp"

#include <QDragEnterEvent>
#include <QMimeData>
#include <QMouseEvent>

#include "console/ui/widgets/assembly.hpp"
#include "editor/ui/scene_view/overlay.hpp"

namespace vitrine::editor {
namespace {

constexpr float click_slack = 4;

Picking picking_for(Qt::KeyboardModifiers modifiers) {
  if (modifiers.testFlag(Qt::ControlModifier)) return Picking::toggle;
  return modifiers.testFlag(Qt::ShiftModifier) ? Picking::add : Picking::replace;
}

}  // namespace

Viewport::Viewport(State& state) : state_(&state), model_(state), game_(state, *this) {
  app::name_widget(this, "Scene view");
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

}  // namespace vitrine::editor
