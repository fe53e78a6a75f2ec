// The handles that move, rotate and scale: where they lie on the screen, and what dragging one
// does.
#pragma once

#include <vitrine/engine/picking.hpp>
#include <vitrine/engine/transform.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace vitrine::editor {

enum class Tool : std::uint8_t { select, move, rotate, scale };

// A plane comes three after the axis that is square to it. `center` moves and rotates in the plane
// of the screen, and scales evenly.
enum class Handle : std::uint8_t { x, y, z, yz, zx, xy, center };

[[nodiscard]] inline int axis_of(Handle handle) { return static_cast<int>(handle) % 3; }

struct HandleShape {
  enum class Form : std::uint8_t { knob, patch, stick, arc };

  Handle handle = Handle::center;
  Form form = Form::knob;
  std::vector<Vec2> points;
  Vec2 grip{0};  // a good place to take hold of it
};

struct Gizmo {
  static constexpr float length = 92;  // of an axis, in pixels

  Tool tool = Tool::move;
  Vec3 origin{0};
  Quat orientation{1, 0, 0, 0};
  Viewpoint view;

  [[nodiscard]] Vec3 axis(int index) const { return glm::mat3_cast(orientation)[index]; }
  // From the origin to the eye.
  [[nodiscard]] Vec3 to_eye() const;
  // Without those that are seen end on or edge on.
  [[nodiscard]] std::vector<HandleShape> shapes() const;
  [[nodiscard]] std::optional<Handle> handle_at(Vec2 pixel) const;
};

struct SnapSteps {
  float move = 0.5F;
  float rotate = 15;
  float scale = 0.1F;
};

class GizmoDrag {
 public:
  GizmoDrag(const Gizmo& gizmo, Handle handle, Vec2 pixel);

  // A move along the world's axes snaps to the grid; all else in steps from where it began.
  void move_to(Vec2 pixel, const std::optional<SnapSteps>& snap);
  // What has become of an object, from its Transform at the start and its parent's world matrix.
  [[nodiscard]] Transform applied_to(const Transform& start, const Mat4& parent) const;

  [[nodiscard]] const Gizmo& gizmo() const { return gizmo_; }
  [[nodiscard]] Handle handle() const { return handle_; }
  [[nodiscard]] bool changes_anything() const;
  // Such as "X +1.5" or "Y 45°".
  [[nodiscard]] std::string readout() const;
  // For a rotation, the slice that it has swept, on the screen.
  [[nodiscard]] std::vector<Vec2> sweep() const;

 private:
  [[nodiscard]] bool acts_along(int axis) const;
  [[nodiscard]] std::optional<Vec3> point_under(Vec2 pixel) const;
  [[nodiscard]] Vec2 on_screen(Vec3 direction) const;
  void move(Vec2 pixel, float step);
  void rotate(Vec2 pixel, float step);
  void scale(Vec2 pixel, float step);

  Gizmo gizmo_;
  Handle handle_;
  Vec2 press_;
  Vec3 normal_{0};  // of the plane that the pointer is followed in, or turned in
  Vec3 grabbed_{0};
  float turned_ = 0;  // before snapping, and beyond a whole turn

  Vec3 offset_{0};  // along the gizmo's axes
  float degrees_ = 0;
  Vec3 factors_{1};
};

// The Euler angles of a rotation that differ least from `former`.
[[nodiscard]] Vec3 angles_near(Quat rotation, Vec3 former);
// The nearest multiple of `step`, as the decimal that a person would write.
[[nodiscard]] float snapped(float value, float step);
// The power of ten at or below a length: finer than that, a pointer cannot aim.
[[nodiscard]] float round_step(float length);

}  // namespace vitrine::editor
