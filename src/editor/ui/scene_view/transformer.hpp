// The gizmo on the selection, and its drags as edits of the scene.
#pragma once

#include "editor/ui/scene_view/view_model.hpp"

namespace vitrine::editor {

class Transformer : public QObject {
 public:
  explicit Transformer(ViewModel& model);

  // Nothing unless something with a Transform is selected.
  [[nodiscard]] std::optional<Gizmo> gizmo(const Viewpoint& view) const;
  [[nodiscard]] const GizmoDrag* drag() const { return drag_ ? &*drag_ : nullptr; }

  void begin(Handle handle, Vec2 pixel);
  // `invert_snap` snaps if the option is off, and the other way round.
  void move_to(Vec2 pixel, bool invert_snap);
  void finish();
  void cancel();

 private:
  struct Pivot {
    Vec3 position{0};
    Quat orientation{1, 0, 0, 0};
    bool exists = false;
  };
  struct Dragged {
    ObjectId id;
    Transform start;
    Mat4 parent;
  };

  [[nodiscard]] Pivot find_pivot() const;
  [[nodiscard]] std::vector<Dragged> dragged(std::size_t most) const;

  ViewModel& model_;
  mutable std::optional<Pivot> pivot_;
  std::optional<GizmoDrag> drag_;
  std::vector<Dragged> objects_;
  editing::Gesture gesture_ = 0;
};

}  // namespace vitrine::editor
