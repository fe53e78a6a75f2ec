// The widget of the scene view: it paints the picture with its overlay, and reads the mouse.
#pragma once

#include <QWidget>

#include "editor/ui/scene_view/game_controls.hpp"
#include "editor/ui/scene_view/navigation.hpp"
#include "editor/ui/scene_view/transformer.hpp"

namespace vitrine::editor {

class Viewport : public QWidget {
 public:
  explicit Viewport(State& state);

  [[nodiscard]] ViewModel& model() { return model_; }
  [[nodiscard]] const ViewModel& model() const { return model_; }
  [[nodiscard]] std::optional<Gizmo> gizmo() const;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override { mousePressEvent(event); }
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void keyReleaseEvent(QKeyEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dragMoveEvent(QDragMoveEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  // From a button's press to its release.
  struct Press {
    enum class On : std::uint8_t { scene, handle, compass, camera };

    On on = On::scene;
    Qt::MouseButton button = Qt::LeftButton;
    Vec2 pixel{0};
    Vec2 last{0};
    bool moved = false;  // Until then it may be a click.
  };

  void follow_model();
  void measure();
  void set_shortcut_reach(Qt::ShortcutContext context) const;
  void click(const Press& press, Picking how);
  void end_press();
  void abandon_press();

  void paint_picture(QPainter& painter, const QImage& image) const;
  void paint_scene_overlay(QPainter& painter) const;
  void paint_game_overlay(QPainter& painter) const;
  [[nodiscard]] QString notice() const;
  [[nodiscard]] QString hint() const;

  QPointer<State> state_;  // A window may outlast it by a few events.
  ViewModel model_;
  Transformer transformer_{model_};
  Navigation navigation_{model_};
  GameControls game_;
  std::optional<Press> press_;
  std::optional<Vec2> pointer_;
  bool playing_ = false;
  bool crash_seen_ = false;
};

// Adds the commands "scene.*", and restores the options that are kept between runs.
void add_scene_commands(Viewport& view);

}  // namespace vitrine::editor
