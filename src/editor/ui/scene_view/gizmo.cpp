#include "editor/ui/scene_view/gizmo.hpp"

#include <algorithm>
#include <numbers>

#include "editor/ui/scene_view/editor_camera.hpp"
#include "engine/math/projection.hpp"

namespace vitrine::editor {
namespace {

using Form = HandleShape::Form;

float distance_to_piece(Vec2 point, Vec2 from, Vec2 to) {
  const Vec2 along = to - from;
  const float share = glm::dot(point - from, along) / std::max(glm::dot(along, along), 1e-6F);
  return glm::distance(point, from + along * std::clamp(share, 0.0F, 1.0F));
}

bool encloses(const std::vector<Vec2>& corners, Vec2 point) {
  std::size_t to_the_left = 0;
  for (std::size_t at = 0; at < corners.size(); ++at) {
    const Vec2 edge = corners[(at + 1) % corners.size()] - corners[at];
    const Vec2 to_point = point - corners[at];
    if (edge.x * to_point.y > edge.y * to_point.x) ++to_the_left;
  }
  return to_the_left == 0 || to_the_left == corners.size();
}

float distance_to_shape(const HandleShape& shape, Vec2 point) {
  if (shape.form == Form::knob) return glm::distance(shape.grip, point) - 5;
  if (shape.form == Form::patch && encloses(shape.points, point)) return 1;
  float nearest = Gizmo::length;
  for (std::size_t at = 1; at < shape.points.size(); ++at)
    nearest = std::min(nearest, distance_to_piece(point, shape.points[at - 1], shape.points[at]));
  return nearest;
}

// Takes directions in lengths of an axis.
struct ShapeMaker {
  const Gizmo& gizmo;
  float unit;
  std::vector<HandleShape> shapes;

  [[nodiscard]] Vec2 at(Vec3 direction) const {
    return gizmo.view.to_screen(gizmo.origin + direction * unit).value_or(Vec2{0});
  }
  [[nodiscard]] float facing(int axis) const {
    return std::abs(glm::dot(gizmo.axis(axis), gizmo.to_eye()));
  }

  void add_arc(Handle handle, Vec3 middle, Vec3 across, float turns) {
    constexpr int pieces = 64;
    HandleShape arc{handle, Form::arc};
    for (int piece = 0; piece <= pieces; ++piece) {
      const float angle =
          std::numbers::pi_v<float> * turns * (static_cast<float>(2 * piece) / pieces - 1);
      arc.points.push_back(at(middle * std::cos(angle) + across * std::sin(angle)));
    }
    arc.grip = arc.points[pieces / 2];
    shapes.push_back(std::move(arc));
  }

  void add_rings() {
    const Vec3 eye = gizmo.to_eye();
    const bool head_on = std::max({facing(0), facing(1), facing(2)}) > 0.9999F;
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3 normal = gizmo.axis(axis);
      const bool whole = facing(axis) > 0.95F;
      if (head_on && !whole) continue;
      const Vec3 middle =
          whole ? gizmo.axis((axis + 1) % 3) : direction_of(eye - normal * glm::dot(eye, normal));
      add_arc(static_cast<Handle>(axis), middle, glm::cross(normal, middle), whole ? 1 : 0.56F);
    }
    if (head_on) return;
    const Quat& camera = gizmo.view.rotation;
    add_arc(Handle::center, camera * Vec3{1.2F, 0, 0}, camera * Vec3{0, 1.2F, 0}, 1);
  }

  void add_sticks() {
    for (int axis = 0; axis < 3; ++axis) {
      if (facing(axis) < 0.25F) continue;
      const auto corner = [&](float u, float v) {
        return at(gizmo.axis((axis + 1) % 3) * u + gizmo.axis((axis + 2) % 3) * v);
      };
      constexpr float in = 0.28F;
      constexpr float out = 0.5F;
      shapes.push_back({static_cast<Handle>(axis + 3),
                        Form::patch,
                        {corner(in, in), corner(out, in), corner(out, out), corner(in, out)},
                        corner((in + out) / 2, (in + out) / 2)});
    }
    for (int axis = 0; axis < 3; ++axis) {
      if (facing(axis) > 0.98F) continue;
      const Vec3 way = gizmo.axis(axis);
      shapes.push_back(
          {static_cast<Handle>(axis), Form::stick, {at(way * 0.14F), at(way)}, at(way * 0.85F)});
    }
    shapes.push_back({Handle::center, Form::knob, {}, at(Vec3{0})});
  }
};

}  // namespace

Vec3 Gizmo::to_eye() const {
  return geometry::is_flat(view) ? -geometry::forward_of(view)
                                 : direction_of(view.position - origin);
}

std::vector<HandleShape> Gizmo::shapes() const {
  ShapeMaker maker{*this, pixel_length(view, origin) * length};
  if (tool == Tool::select || !(maker.unit > 0)) return {};
  tool == Tool::rotate ? maker.add_rings() : maker.add_sticks();
  return std::move(maker.shapes);
}

std::optional<Handle> Gizmo::handle_at(Vec2 pixel) const {
  std::optional<Handle> found;
  float nearest = 8;
  for (const HandleShape& shape : shapes()) {
    const float distance = distance_to_shape(shape, pixel);
    if (!(distance < nearest)) continue;
    nearest = distance;
    found = shape.handle;
  }
  return found;
}

}  // namespace vitrine::editor
