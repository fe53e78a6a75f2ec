#include <vitrine/engine/debug_draw.hpp>

#include <numbers>
#include <utility>

namespace vitrine {
namespace {

void add_ellipse(DebugDraw& debug, Vec3 center, Vec3 across, Vec3 up, Color color, float seconds) {
  constexpr int segments = 32;
  Vec3 from = center + across;
  for (int segment = 1; segment <= segments; ++segment) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(segment) / segments;
    const Vec3 to = center + across * std::cos(angle) + up * std::sin(angle);
    debug.line(std::exchange(from, to), to, color, seconds);
  }
}

}  // namespace

void DebugDraw::line(Vec3 from, Vec3 to, Color color, float seconds) {
  lines.push_back({from, to, color, seconds});
}

void DebugDraw::arrow(Vec3 from, Vec3 to, Color color, float seconds) {
  const Vec3 back = (from - to) * 0.15F;
  const Vec3 normal = back.x == 0 && back.y == 0 ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
  const Vec3 aside = direction_of(glm::cross(back, normal)) * (glm::length(back) / 2);
  line(from, to, color, seconds);
  line(to, to + back + aside, color, seconds);
  line(to, to + back - aside, color, seconds);
}

void DebugDraw::rectangle(Vec3 center, Vec2 size, Color color, float seconds) {
  const Vec3 across{size.x / 2, 0, 0};
  const Vec3 up{0, size.y / 2, 0};
  for (const float side : {-1.0F, 1.0F}) {
    line(center - across + up * side, center + across + up * side, color, seconds);
    line(center - up + across * side, center + up + across * side, color, seconds);
  }
}

void DebugDraw::circle(Vec3 center, float radius, Color color, float seconds) {
  add_ellipse(*this, center, {radius, 0, 0}, {0, radius, 0}, color, seconds);
}

void DebugDraw::box(Vec3 center, Vec3 size, Color color, float seconds) {
  const Vec3 depth{0, 0, size.z / 2};
  rectangle(center - depth, Vec2{size}, color, seconds);
  rectangle(center + depth, Vec2{size}, color, seconds);
  for (const Vec2 corner : {Vec2{-1, -1}, Vec2{-1, 1}, Vec2{1, -1}, Vec2{1, 1}}) {
    const Vec3 middle = center + Vec3{corner * Vec2{size} * 0.5F, 0};
    line(middle - depth, middle + depth, color, seconds);
  }
}

void DebugDraw::sphere(Vec3 center, float radius, Color color, float seconds) {
  circle(center, radius, color, seconds);
  add_ellipse(*this, center, {radius, 0, 0}, {0, 0, radius}, color, seconds);
  add_ellipse(*this, center, {0, radius, 0}, {0, 0, radius}, color, seconds);
}

void DebugDraw::text(Vec3 at, std::string text, Color color, float seconds) {
  notes.push_back({std::move(text), at, color, seconds});
}

}  // namespace vitrine
