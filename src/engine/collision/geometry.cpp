#include "engine/collision/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace vitrine::collision {
namespace {

Vec3 into_frame(const Frame& frame, Vec3 vector) {
  return {glm::dot(frame.axes[0], vector), glm::dot(frame.axes[1], vector),
          glm::dot(frame.axes[2], vector)};
}

Vec3 out_of_frame(const Frame& frame, Vec3 local) {
  return frame.axes[0] * local.x + frame.axes[1] * local.y + frame.axes[2] * local.z;
}

int dimensions(const Solid& solid) { return solid.flat ? 2 : 3; }

std::optional<Overlap> ball_and_ball(const Solid& first, const Solid& second) {
  const Vec3 apart = first.center - second.center;
  const float reach = first.radius + second.radius;
  const float squared = glm::dot(apart, apart);
  if (squared > reach * reach) return std::nullopt;
  if (squared < least_square) return Overlap{{1, 0, 0}, reach};
  const float distance = std::sqrt(squared);
  return Overlap{apart / distance, std::max(reach - distance, 0.0F)};
}

std::optional<Overlap> ball_and_box(const Solid& ball, const Solid& box) {
  const Frame& frame = *box.box;
  const Vec3 local = into_frame(frame, ball.center - box.center);
  const Vec3 outside = local - glm::clamp(local, -frame.half, frame.half);
  const float squared = glm::dot(outside, outside);
  if (squared > ball.radius * ball.radius) return std::nullopt;
  if (squared >= least_square) {
    const float distance = std::sqrt(squared);
    return Overlap{out_of_frame(frame, outside / distance), std::max(ball.radius - distance, 0.0F)};
  }
  const Vec3 to_face = frame.half - glm::abs(local);
  int nearest = 0;
  for (int axis = 1; axis < dimensions(box); ++axis) {
    if (to_face[axis] < to_face[nearest]) nearest = axis;
  }
  return Overlap{local[nearest] < 0 ? -frame.axes[nearest] : frame.axes[nearest],
                 std::max(to_face[nearest] + ball.radius, 0.0F)};
}

// Two boxes are apart exactly if their shadows are, on the normal of a face or of two edges.
std::optional<Overlap> box_and_box(const Solid& first, const Solid& second) {
  const Vec3 apart = first.center - second.center;
  Overlap least{.depth = std::numeric_limits<float>::infinity()};
  const auto separates = [&](Vec3 axis) {
    const float along = glm::dot(apart, axis);
    const float depth = glm::dot(glm::abs(into_frame(*first.box, axis)), first.box->half) +
                        glm::dot(glm::abs(into_frame(*second.box, axis)), second.box->half) -
                        std::abs(along);
    if (depth < least.depth) least = {along < 0 ? -axis : axis, depth};
    return depth < 0;
  };
  for (int axis = 0; axis < dimensions(first); ++axis) {
    if (separates(second.box->axes[axis]) || separates(first.box->axes[axis])) return std::nullopt;
  }
  if (first.flat) return least;
  for (const Vec3& edge : first.box->axes) {
    for (const Vec3& other_edge : second.box->axes) {
      const Vec3 across = glm::cross(edge, other_edge);
      const float squared = glm::dot(across, across);
      const bool parallel = squared < 1e-8F;
      if (!parallel && separates(across / std::sqrt(squared))) return std::nullopt;
    }
  }
  return least;
}

// Measures from the ray's nearest approach, which stays exact for a small ball far away.
std::optional<SurfacePoint> hit_ball(const Solid& ball, Vec3 from, Vec3 direction) {
  const float squared_radius = ball.radius * ball.radius;
  if (glm::dot(from, from) <= squared_radius) return SurfacePoint{};
  const float speed = glm::dot(direction, direction);
  if (speed == 0) return std::nullopt;
  const float approach = -glm::dot(from, direction) / speed;
  const Vec3 passing = from + direction * approach;
  const float spare = squared_radius - glm::dot(passing, passing);
  if (approach < 0 || !(spare >= 0)) return std::nullopt;
  const float back = std::sqrt(spare / speed);
  return SurfacePoint{std::max(approach - back, 0.0F), direction_of(passing - direction * back)};
}

std::optional<SurfacePoint> hit_box(const Solid& box, Vec3 from, Vec3 direction) {
  const Frame& frame = *box.box;
  const Vec3 start = into_frame(frame, from);
  const Vec3 step = into_frame(frame, direction);
  SurfacePoint entry;
  float exit = std::numeric_limits<float>::max();
  for (int axis = 0; axis < dimensions(box); ++axis) {
    if (step[axis] == 0) {
      if (std::abs(start[axis]) > frame.half[axis]) return std::nullopt;
      continue;
    }
    const float side = step[axis] > 0 ? -1.0F : 1.0F;
    const float enters = (side * frame.half[axis] - start[axis]) / step[axis];
    if (enters > entry.distance) entry = {enters, frame.axes[axis] * side};
    exit = std::min(exit, (-side * frame.half[axis] - start[axis]) / step[axis]);
  }
  if (entry.distance > exit) return std::nullopt;
  return entry;
}

}  // namespace

std::optional<Overlap> overlap(const Solid& first, const Solid& second) {
  if (first.box == nullptr) {
    return second.box == nullptr ? ball_and_ball(first, second) : ball_and_box(first, second);
  }
  if (second.box != nullptr) return box_and_box(first, second);
  std::optional<Overlap> reversed = ball_and_box(second, first);
  if (reversed) reversed->normal = -reversed->normal;
  return reversed;
}

bool overlaps(const Solid& solid, const Box& box) {
  const Vec3 min = flattened(box.min, solid.flat) - solid.center;
  const Vec3 max = flattened(box.max, solid.flat) - solid.center;
  if (solid.box == nullptr) {
    const Vec3 nearest = glm::clamp(Vec3{0}, min, max);
    return glm::dot(nearest, nearest) <= solid.radius * solid.radius;
  }
  // Only the part near the solid matters, and the whole may have no finite centre.
  const Vec3 reach = solid.reach();
  if (!Box{min, max}.overlaps({-reach, reach})) return false;
  const Box part{glm::max(min, -2.0F * reach), glm::min(max, 2.0F * reach)};
  const Frame frame{.half = part.size() * 0.5F};
  return box_and_box({.box = solid.box, .flat = solid.flat},
                     {.center = part.center(), .box = &frame, .flat = solid.flat})
      .has_value();
}

SurfacePoint closest(const Solid& solid, Vec3 point) {
  const Vec3 from = flattened(point, solid.flat) - solid.center;
  if (solid.box == nullptr) {
    const float length = glm::length(from);
    return length > solid.radius ? SurfacePoint{length - solid.radius, from / length}
                                 : SurfacePoint{};
  }
  const Vec3 local = into_frame(*solid.box, from);
  const Vec3 outside = local - glm::clamp(local, -solid.box->half, solid.box->half);
  return {glm::length(outside), out_of_frame(*solid.box, direction_of(outside))};
}

std::optional<SurfacePoint> first_hit(const Solid& solid, const Ray& ray) {
  const Vec3 from = flattened(ray.origin, solid.flat) - solid.center;
  const Vec3 direction = flattened(ray.direction, solid.flat);
  return solid.box == nullptr ? hit_ball(solid, from, direction) : hit_box(solid, from, direction);
}

}  // namespace vitrine::collision
