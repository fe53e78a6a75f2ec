// Moves the camera with the mouse, and with the keys while it flies.
#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <set>

#include "editor/ui/scene_view/view_model.hpp"

namespace vitrine::editor {

class Navigation {
 public:
  enum class Way : std::uint8_t { orbit, pan, fly };

  explicit Navigation(ViewModel& model);

  // What a drag with that button does, if it navigates.
  [[nodiscard]] std::optional<Way> way_for(Qt::MouseButton button,
                                           Qt::KeyboardModifiers modifiers) const;
  [[nodiscard]] bool flying() const { return timer_.isActive(); }

  void begin(Way way);
  void drag(Vec2 motion);
  void end();
  void key(int key, bool down);
  // Zooms, or while flying changes the speed.
  void wheel(float notches, Vec2 pixel);

 private:
  void fly();

  ViewModel& model_;
  Way way_ = Way::orbit;
  std::set<int> keys_;
  float speed_ = 1;
  QTimer timer_;
  QElapsedTimer clock_;
};

}  // namespace vitrine::editor
