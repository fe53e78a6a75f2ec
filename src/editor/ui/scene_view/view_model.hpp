// What the scene view shows and does, apart from how it is painted and operated.
#pragma once

#include "editor/ui/scene_view/editor_camera.hpp"
#include "editor/ui/scene_view/gizmo.hpp"
#include "editor/ui/scene_view/view_feed.hpp"

namespace vitrine::editor {

struct ViewOptions {
  Tool tool = Tool::move;
  bool local_axes = false;
  bool snap = false;
  SnapSteps steps;
  geometry::ViewMode mode = geometry::ViewMode::lit;
  bool grid = true;
  bool markers = true;
  bool screen_ui = false;
};

enum class Picking : std::uint8_t { replace, add, toggle };

// Places and sizes are in the widget's own pixels.
class ViewModel : public QObject {
 public:
  explicit ViewModel(State& shared);

  // Call it after changing the camera or the options.
  void update();
  // With no size, nothing is drawn.
  void resize(Vec2 size, float pixel_ratio);
  void set_dragging(bool dragging);

  [[nodiscard]] Vec2 size() const { return size_; }
  [[nodiscard]] Viewpoint viewpoint() const { return camera.viewpoint(size_); }
  // That of the picture on show, which may lag behind.
  [[nodiscard]] Viewpoint shown_viewpoint() const;
  [[nodiscard]] bool settled() const { return !surveying_ && feed.settled(); }
  [[nodiscard]] const editing::Marker* marker_at(Vec2 pixel) const;

  void pick(Vec2 pixel, Picking how, bool miss_counts);
  void pick_within(Vec2 corner, Vec2 opposite, Picking how);
  // As one step, side by side, resting on what lies under the pixel.
  void place(std::vector<std::string> assets, Vec2 pixel);

  // The selection, or with none the whole scene.
  void focus();
  void look_through_game_camera();
  // Gives the current object the camera's place and direction.
  void move_object_to_view();

  State& state;
  ViewFeed feed;
  EditorCamera camera;
  ViewOptions options;
  app::Notifier<> changed;

 private:
  void meet_scene();
  void survey();
  void select(const std::vector<ObjectId>& ids, Picking how);
  void select_clicked(Entity entity, Picking how);

  Vec2 size_{800, 600};
  float pixel_ratio_ = 1;
  bool visible_ = false;
  bool dragging_ = false;
  bool surveying_ = false;  // The camera has yet to find the scene.
  std::string scene_path_;
  std::map<std::string, EditorCamera> cameras_;  // as each scene was left
};

}  // namespace vitrine::editor
