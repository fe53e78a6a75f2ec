#include <algorithm>
#include <array>
#include <charconv>

#include "editor/ui/scene_view/editor_camera.hpp"
#include "editor/ui/scene_view/gizmo.hpp"
#include "engine/math/projection.hpp"

namespace vitrine::editor {
namespace {

// Below this, a ring is seen too nearly edge on to follow the pointer round it.
constexpr float least_facing = 0.25F;

// Rounding errors are to show neither in the file nor in values that the drag does not concern.
Vec3 tidied(Vec3 value, Vec3 former, float step) {
  for (int axis = 0; axis < 3; ++axis) {
    const float noise = std::max(step, std::abs(former[axis]) * 4e-7F);
    value[axis] =
        std::abs(value[axis] - former[axis]) < noise ? former[axis] : snapped(value[axis], step);
  }
  return value;
}

std::string figure(float value) {
  std::array<char, 64> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), snapped(value, 1e-4F),
                                     std::chars_format::fixed)
                           .ptr};
}

}  // namespace

float snapped(float value, float step) {
  constexpr double decimals = 1e7;
  const double exact_step = std::max(std::round(step * decimals), 1.0) / decimals;
  return static_cast<float>(std::round(value / exact_step) * exact_step) + 0.0F;
}

float round_step(float length) {
  return std::pow(10.0F, std::floor(std::log10(std::clamp(length, 1e-5F, 1.0F))));
}

Vec3 angles_near(Quat rotation, Vec3 former) {
  const auto unwound = [&](Vec3 angles) {
    return angles + glm::round((former - angles) / 360.0F) * 360.0F;
  };
  const Vec3 plain = angles_from_quat(rotation);
  const Vec3 first = unwound(plain);
  const Vec3 second = unwound({180 - plain.x, plain.y + 180, plain.z + 180});
  return glm::distance(first, former) <= glm::distance(second, former) ? first : second;
}

GizmoDrag::GizmoDrag(const Gizmo& gizmo, Handle handle, Vec2 pixel)
    : gizmo_(gizmo), handle_(handle), press_(pixel), normal_(gizmo.axis(axis_of(handle))) {
  const Vec3 eye = gizmo.to_eye();
  if (handle == Handle::center) {
    normal_ = -geometry::forward_of(gizmo.view);
  } else if (handle <= Handle::z && gizmo.tool != Tool::rotate) {
    normal_ = direction_of(eye - normal_ * glm::dot(eye, normal_));
  }
  grabbed_ = point_under(pixel).value_or(Vec3{0});
  if (gizmo.tool == Tool::rotate && std::abs(glm::dot(normal_, eye)) < least_facing)
    grabbed_ = eye - normal_ * glm::dot(eye, normal_);
}

bool GizmoDrag::acts_along(int axis) const {
  if (handle_ == Handle::center)
    return gizmo_.tool == Tool::scale || std::abs(glm::dot(gizmo_.axis(axis), normal_)) < 0.9999F;
  return (axis_of(handle_) == axis) == (handle_ <= Handle::z);
}

// In pixels for each length of a pixel.
Vec2 GizmoDrag::on_screen(Vec3 direction) const {
  const Viewpoint& view = gizmo_.view;
  const Vec3 end = gizmo_.origin + direction * pixel_length(view, gizmo_.origin) * Gizmo::length;
  return (view.to_screen(end).value_or(Vec2{0}) - view.to_screen(gizmo_.origin).value_or(Vec2{0})) /
         Gizmo::length;
}

// From the origin.
std::optional<Vec3> GizmoDrag::point_under(Vec2 pixel) const {
  if (gizmo_.tool == Tool::move && handle_ <= Handle::z) {
    const Vec2 center = gizmo_.view.to_screen(gizmo_.origin).value_or(Vec2{0});
    const Vec2 way = direction_of(on_screen(gizmo_.axis(axis_of(handle_))));
    pixel = center + way * glm::dot(pixel - center, way);
  }
  const std::optional<Vec3> point = gizmo_.view.to_world(pixel, normal_, gizmo_.origin);
  if (!point || glm::distance(*point, gizmo_.origin) > gizmo_.view.camera.far_plane)
    return std::nullopt;
  return *point - gizmo_.origin;
}

void GizmoDrag::move_to(Vec2 pixel, const std::optional<SnapSteps>& snap) {
  const SnapSteps steps = snap.value_or(SnapSteps{.move = 0, .rotate = 0.1F, .scale = 0.01F});
  if (gizmo_.tool == Tool::move) move(pixel, steps.move);
  if (gizmo_.tool == Tool::rotate) rotate(pixel, steps.rotate);
  if (gizmo_.tool == Tool::scale) scale(pixel, steps.scale);
}

void GizmoDrag::move(Vec2 pixel, float step) {
  const std::optional<Vec3> point = point_under(pixel);
  if (!point) return;
  const bool to_grid = step > 0 && std::abs(gizmo_.orientation.w) > 0.9999999F;
  if (step <= 0) step = round_step(pixel_length(gizmo_.view, gizmo_.origin));
  for (int axis = 0; axis < 3; ++axis) {
    if (!acts_along(axis)) continue;
    const float from = to_grid ? gizmo_.origin[axis] : 0;
    offset_[axis] = snapped(from + glm::dot(*point - grabbed_, gizmo_.axis(axis)), step) - from;
  }
}

void GizmoDrag::rotate(Vec2 pixel, float step) {
  if (std::abs(glm::dot(normal_, gizmo_.to_eye())) < least_facing) {
    const Vec2 tangent = direction_of(on_screen(direction_of(glm::cross(normal_, grabbed_))));
    turned_ = glm::degrees(glm::dot(pixel - press_, tangent) / Gizmo::length);
  } else if (const std::optional<Vec3> point = point_under(pixel)) {
    const float angle = glm::degrees(
        std::atan2(glm::dot(glm::cross(grabbed_, *point), normal_), glm::dot(grabbed_, *point)));
    turned_ += std::remainder(angle - turned_, 360.0F);
  }
  degrees_ = snapped(turned_, step);
}

void GizmoDrag::scale(Vec2 pixel, float step) {
  Vec3 outward{0};
  for (int axis = 0; axis < 3; ++axis) {
    if (acts_along(axis)) outward += gizmo_.axis(axis);
  }
  const Vec2 way = direction_of(handle_ == Handle::center ? Vec2{1, -1} : on_screen(outward));
  const float grown = glm::dot(pixel - press_, way) / Gizmo::length;
  // A scale of 0 could never be dragged back.
  const float factor = std::max(1 + snapped(grown, step), std::min(step, 1.0F));
  for (int axis = 0; axis < 3; ++axis) factors_[axis] = acts_along(axis) ? factor : 1;
}

bool GizmoDrag::changes_anything() const {
  return offset_ != Vec3{0} || degrees_ != 0 || factors_ != Vec3{1};
}

Transform GizmoDrag::applied_to(const Transform& start, const Mat4& parent) const {
  const glm::mat3 to_world{parent};
  const float volume = glm::determinant(to_world);
  // Under a parent that is squashed flat, no Transform leads anywhere else.
  if (!changes_anything() || !std::isnormal(volume)) return start;
  const glm::mat3 to_parent = glm::inverse(to_world);
  const Quat& axes = gizmo_.orientation;
  const Vec3 arm = Vec3{parent * Vec4{start.position, 1}} - gizmo_.origin;

  Transform result = start;
  Vec3 shift = axes * offset_;
  if (gizmo_.tool == Tool::rotate) {
    const float angle = glm::radians(degrees_);
    shift = glm::angleAxis(angle, normal_) * arm - arm;
    // A mirror reverses the sense of a turn.
    const Vec3 own_axis = direction_of(to_parent * normal_) * (volume < 0 ? -1.0F : 1.0F);
    const Quat turned = glm::angleAxis(angle, own_axis) * start.orientation();
    result.rotation =
        tidied(angles_near(turned, start.rotation + own_axis * degrees_), start.rotation, 1e-3F);
  } else if (gizmo_.tool == Tool::scale) {
    shift = axes * (glm::conjugate(axes) * arm * (factors_ - 1.0F));
    // Each of the object's axes goes with the gizmo's that it lies closest to.
    const glm::mat3 own = to_world * glm::mat3_cast(start.orientation());
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3 along = glm::abs(glm::conjugate(axes) * own[axis]);
      const int closest = along.x >= std::max(along.y, along.z) ? 0 : along.y >= along.z ? 1 : 2;
      result.scale[axis] *= factors_[closest];
    }
    result.scale = tidied(result.scale, start.scale, 1e-6F);
  }
  const float fine = round_step(pixel_length(gizmo_.view, gizmo_.origin) / 100 /
                                std::max(std::cbrt(std::abs(volume)), 1.0F));
  result.position =
      tidied(start.position + to_parent * shift, start.position, std::min(fine, 1e-4F));
  return result;
}

std::string GizmoDrag::readout() const {
  const auto name = [](int axis) { return std::string{static_cast<char>('X' + axis), ' '}; };
  const bool even = handle_ == Handle::center;
  if (gizmo_.tool == Tool::rotate)
    return (even ? "" : name(axis_of(handle_))) + figure(degrees_) + "°";
  if (gizmo_.tool == Tool::scale && even) return "×" + figure(factors_.x);
  std::string text;
  for (int axis = 0; axis < 3; ++axis) {
    if (!acts_along(axis)) continue;
    text += (text.empty() ? "" : "   ") + name(axis);
    text += gizmo_.tool == Tool::scale ? "×" + figure(factors_[axis])
                                       : (offset_[axis] > 0 ? "+" : "") + figure(offset_[axis]);
  }
  return text;
}

std::vector<Vec2> GizmoDrag::sweep() const {
  constexpr int pieces = 48;
  if (gizmo_.tool != Tool::rotate) return {};
  const Vec2 center = gizmo_.view.to_screen(gizmo_.origin).value_or(Vec2{0});
  const float whole = glm::radians(std::fmod(degrees_, 360.0F));
  std::vector<Vec2> points{center};
  for (int piece = 0; piece <= pieces; ++piece) {
    const Quat turn = glm::angleAxis(whole * static_cast<float>(piece) / pieces, normal_);
    points.push_back(center + on_screen(turn * direction_of(grabbed_)) * Gizmo::length);
  }
  return points;
}

}  // namespace vitrine::editor
