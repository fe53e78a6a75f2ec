#include "editor/ui/scene_view/navigation.hpp"

#include <algorithm>

namespace vitrine::editor {

Navigation::Navigation(ViewModel& model) : model_(model) {
  QObject::connect(&timer_, &QTimer::timeout, &timer_, [this] { fly(); });
  QObject::connect(&model.state, &QObject::destroyed, &timer_, &QTimer::stop);
}

std::optional<Navigation::Way> Navigation::way_for(Qt::MouseButton button,
                                                   Qt::KeyboardModifiers modifiers) const {
  if (button == Qt::MiddleButton) return Way::pan;
  if (button == Qt::RightButton) return model_.camera.side() ? Way::pan : Way::fly;
  if (button != Qt::LeftButton || !modifiers.testFlag(Qt::AltModifier)) return std::nullopt;
  return modifiers.testFlag(Qt::ShiftModifier) ? Way::pan : Way::orbit;
}

void Navigation::begin(Way way) {
  way_ = way;
  if (way != Way::fly) return;
  clock_.start();
  timer_.start(16);
}

void Navigation::drag(Vec2 motion) {
  EditorCamera& camera = model_.camera;
  if (way_ == Way::pan) {
    camera.pan(motion, model_.size());
  } else if (way_ == Way::orbit || camera.orthographic) {
    camera.orbit(motion);
  } else {
    camera.look_around(motion);
  }
  model_.update();
}

void Navigation::end() {
  timer_.stop();
  keys_.clear();
}

void Navigation::key(int key, bool down) {
  if (down) {
    keys_.insert(key);
  } else {
    keys_.erase(key);
  }
}

void Navigation::wheel(float notches, Vec2 pixel) {
  if (flying()) {
    speed_ = std::clamp(speed_ * std::pow(1.25F, notches), 0.02F, 50.0F);
    return;
  }
  model_.camera.zoom(notches, pixel, model_.size());
  model_.update();
}

void Navigation::fly() {
  const float seconds = std::min(static_cast<float>(clock_.restart()) / 1000, 0.1F);
  const auto held = [this](int key) { return keys_.contains(key) ? 1.0F : 0.0F; };
  const Vec3 way{held(Qt::Key_D) + held(Qt::Key_Right) - held(Qt::Key_A) - held(Qt::Key_Left),
                 held(Qt::Key_E) - held(Qt::Key_Q),
                 held(Qt::Key_S) + held(Qt::Key_Down) - held(Qt::Key_W) - held(Qt::Key_Up)};
  if (way == Vec3{0}) return;
  model_.set_dragging(true);
  model_.camera.fly(direction_of(way) * speed_ * (1 + 2 * held(Qt::Key_Shift)), seconds);
  model_.update();
}

}  // namespace vitrine::editor
