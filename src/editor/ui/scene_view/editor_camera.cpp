#include "editor/ui/scene_view/editor_camera.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/math/projection.hpp"

namespace vitrine::editor {
namespace {

// Yaw and pitch, by Side.
constexpr std::array side_angles{Vec2{90, 0},  Vec2{0, -90}, Vec2{0, 0},
                                 Vec2{-90, 0}, Vec2{0, 90},  Vec2{180, 0}};

float half_slope(float field_of_view) { return std::tan(glm::radians(field_of_view) / 2); }
float fit_distance(float distance) { return std::clamp(distance, 0.01F, 1e6F); }

void turn_by(EditorCamera& camera, Vec2 degrees) {
  camera.yaw = std::remainder(camera.yaw - degrees.x, 360.0F);
  camera.pitch = std::clamp(camera.pitch - degrees.y, -90.0F, 90.0F);
  if (camera.flat_for_side) camera.orthographic = camera.flat_for_side = false;
}

}  // namespace

float pixel_length(const Viewpoint& view, Vec3 point) {
  const float depth =
      geometry::is_flat(view) ? 1 : glm::dot(point - view.position, geometry::forward_of(view));
  return 2 * geometry::half_extent(view).y * depth / std::max(view.size.y, 1.0F);
}

Quat EditorCamera::rotation() const { return quat_from_angles({pitch, yaw, 0}); }
Vec3 EditorCamera::position() const { return target + rotation() * Vec3{0, 0, distance}; }

Viewpoint EditorCamera::viewpoint(Vec2 size) const {
  const Camera lens{.projection = orthographic ? Projection::orthographic : Projection::perspective,
                    .field_of_view = field_of_view,
                    .height = 2 * distance * half_slope(field_of_view),
                    .near_plane = distance / 200,
                    .far_plane = orthographic ? distance * 2 + 500 : distance * 100 + 2000};
  return {lens, position(), rotation(), size};
}

std::optional<Side> EditorCamera::side() const {
  const auto at = std::find(side_angles.begin(), side_angles.end(), Vec2{yaw, pitch});
  if (!orthographic || at == side_angles.end()) return std::nullopt;
  return static_cast<Side>(at - side_angles.begin());
}

int EditorCamera::grid_normal() const { return static_cast<int>(side().value_or(Side::top)) % 3; }

Vec3 EditorCamera::ground_at(Vec2 pixel, Vec2 size) const {
  const Viewpoint view = viewpoint(size);
  Vec3 normal{0};
  normal[grid_normal()] = 1;
  std::optional<Vec3> point = view.to_world(pixel, normal);
  if (point && (side() || glm::distance(*point, target) < distance * 5)) {
    (*point)[grid_normal()] = 0;
    return *point;
  }
  return view.to_world(pixel, geometry::forward_of(view), target).value_or(target);
}

void EditorCamera::look_from(Side side) {
  yaw = side_angles[static_cast<std::size_t>(side)].x;
  pitch = side_angles[static_cast<std::size_t>(side)].y;
  flat_for_side = flat_for_side || !orthographic;
  orthographic = true;
}

void EditorCamera::project_freely(bool flat) {
  if (side()) {
    yaw += EditorCamera{}.yaw;
    pitch = EditorCamera{}.pitch;
  }
  orthographic = flat;
  flat_for_side = false;
}

void EditorCamera::orbit(Vec2 motion) { turn_by(*this, motion * 0.35F); }

void EditorCamera::look_around(Vec2 motion) {
  const Vec3 eye = position();
  turn_by(*this, motion * field_of_view / 250.0F);
  target += eye - position();
}

void EditorCamera::fly(Vec3 way, float seconds) {
  if (orthographic) distance = fit_distance(distance * std::exp(std::exchange(way.z, 0) * seconds));
  target += rotation() * way * (std::max(distance, 1.0F) * 0.8F * seconds);
}

void EditorCamera::pan(Vec2 motion, Vec2 size) {
  target += rotation() * Vec3{-motion.x, motion.y, 0} * pixel_length(viewpoint(size), target);
}

void EditorCamera::zoom(float notches, Vec2 pixel, Vec2 size) {
  const Vec2 off_center = pixel - size / 2.0F;
  pan(-off_center, size);
  distance = fit_distance(distance * std::pow(0.85F, notches));
  pan(off_center, size);
}

void EditorCamera::frame(const Box& box, Vec2 size) {
  const float aspect = std::max(size.x, 1.0F) / std::max(size.y, 1.0F);
  const float slope = half_slope(field_of_view);
  const Quat to_camera = glm::conjugate(rotation());
  target = box.center();
  float needed = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::bvec3 high{corner & 1, corner & 2, corner & 4};
    const Vec3 at = to_camera * (glm::mix(box.min, box.max, high) - target);
    const float reach = std::max(std::abs(at.x) / aspect, std::abs(at.y)) * 1.3F;
    needed = std::max(needed, reach / slope + (orthographic ? 0 : at.z));
  }
  if (needed > 0) distance = fit_distance(needed);
}

void EditorCamera::stand_at(const Viewpoint& view) {
  const Vec3 angles = angles_from_quat(view.rotation);
  yaw = angles.y;
  pitch = angles.x;
  orthographic = geometry::is_flat(view);
  flat_for_side = false;
  if (orthographic) {
    distance = fit_distance(view.camera.height / 2 / half_slope(field_of_view));
  } else {
    field_of_view = std::clamp(view.camera.field_of_view, 1.0F, 170.0F);
  }
  target = view.position + geometry::forward_of(view) * (orthographic ? 0 : distance);
}

EditorCamera first_camera(const std::optional<Viewpoint>& own, const std::optional<Box>& bounds,
                          Vec2 size) {
  EditorCamera camera;
  if (own ? geometry::is_flat(*own) : bounds && bounds->size().z == 0) {
    camera.look_from(Side::front);
    own ? camera.stand_at(*own) : camera.frame(*bounds, size);
    if (camera.side() == Side::front) camera.target.z = 0;
    camera.distance *= 1.15F;
    return camera;
  }
  if (own) camera.yaw = std::round(angles_from_quat(own->rotation).y) + 30;
  if (!bounds) return camera;
  camera.frame(*bounds, size);
  // One cube should not fill the view, nor a vast floor shrink all else to nothing.
  const float own_distance = own ? glm::distance(own->position, camera.target) : 0;
  if (own_distance > 0.1F)
    camera.distance = std::clamp(camera.distance, own_distance * 1.2F, own_distance * 2);
  return camera;
}

}  // namespace vitrine::editor
