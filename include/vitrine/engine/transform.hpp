// Where entities are (docs/engine.md).
#pragma once

#include <vitrine/component.hpp>
#include <vitrine/engine/math.hpp>

namespace vitrine {

class World;

// Relative to the nearest ancestor that has a Transform, or else to the world.
struct Transform {
  Vec3 position{0};
  Vec3 rotation{0};  // In degrees: pitch (x), yaw (y) and roll (z). A 2D game turns around z.
  Vec3 scale{1};

  [[nodiscard]] Quat orientation() const { return quat_from_angles(rotation); }
  [[nodiscard]] Vec3 forward() const { return orientation() * Vec3{0, 0, -1}; }
  [[nodiscard]] Vec3 right() const { return orientation() * Vec3{1, 0, 0}; }
  [[nodiscard]] Vec3 up() const { return orientation() * Vec3{0, 1, 0}; }
  // Turns forward() to `target`, with no roll.
  void look_at(Vec3 target);

  [[nodiscard]] Mat4 matrix() const;
  // Shear is lost.
  [[nodiscard]] static Transform from_matrix(const Mat4& matrix);

  friend bool operator==(const Transform&, const Transform&) = default;
};

// Where the entity is drawn: the top three rows of its matrix in the world. The engine adds it to
// whatever has a Transform, and brings it up to date just before drawing. Game logic, which should
// not depend on the frame rate, calls global_transform() instead.
struct GlobalTransform {
  static constexpr ComponentOptions vitrine_options{
      .saved = false, .blank_on_load = true, .rolled_back = false};

  Vec4 x{1, 0, 0, 0};
  Vec4 y{0, 1, 0, 0};
  Vec4 z{0, 0, 1, 0};

  [[nodiscard]] static GlobalTransform of(const Transform& transform);

  [[nodiscard]] Vec3 position() const { return {x.w, y.w, z.w}; }
  // Where the entity's own x (0), y (1) or z (2) axis points, scaled.
  [[nodiscard]] Vec3 axis(int index) const { return {x[index], y[index], z[index]}; }
  [[nodiscard]] Vec3 forward() const { return direction_of(-axis(2)); }
  [[nodiscard]] Vec3 scale() const {
    return {glm::length(axis(0)), glm::length(axis(1)), glm::length(axis(2))};
  }
  // From the entity's own space to the world.
  [[nodiscard]] Vec3 point(Vec3 local) const { return direction(local) + position(); }
  [[nodiscard]] Vec3 direction(Vec3 local) const {
    return {glm::dot(Vec3{x}, local), glm::dot(Vec3{y}, local), glm::dot(Vec3{z}, local)};
  }
  [[nodiscard]] Mat4 matrix() const { return glm::transpose(Mat4{x, y, z, Vec4{0, 0, 0, 1}}); }

  friend GlobalTransform operator*(const GlobalTransform& parent, const GlobalTransform& child) {
    const auto row = [&](const Vec4& r) {
      return r.x * child.x + r.y * child.y + r.z * child.z + Vec4{0, 0, 0, r.w};
    };
    return {row(parent.x), row(parent.y), row(parent.z)};
  }
  friend bool operator==(const GlobalTransform&, const GlobalTransform&) = default;
};

// For an entity that moves in fixed steps: it is drawn between its last two places, so that it
// moves smoothly at any frame rate.
struct Interpolated {};

// Worked out now, from the Transforms of the entity and its ancestors, with no interpolation.
[[nodiscard]] GlobalTransform global_transform(const World& world, Entity entity);
// Like World::set_parent, but changes the child's Transform so that it stays where it is.
bool set_parent_in_place(World& world, Entity child, Entity parent);
// Moves an Interpolated entity without drawing it on the way.
void teleport(World& world, Entity entity, Vec3 position);

inline void vitrine_describe(Description<Transform>& type) {
  type.hints(&Transform::rotation, {.unit = "°", .tooltip = "Pitch (x), yaw (y) and roll (z)"});
}
inline void vitrine_describe(Description<GlobalTransform>& type) {
  const FieldHints row{.tooltip = "A row of the matrix; w is the position", .read_only = true};
  type.hints(&GlobalTransform::x, row).hints(&GlobalTransform::y, row);
  type.hints(&GlobalTransform::z, row);
}

}  // namespace vitrine
