// The engine's vectors are GLM's, described so that the console, scene files and scripts see their
// fields. Space is right-handed with +Y up; 2D games lie in the XY plane.
#pragma once

#include <vitrine/reflect.hpp>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cmath>
#include <cstdint>

namespace vitrine {

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Vec4 = glm::vec4;
using Quat = glm::quat;
using Mat4 = glm::mat4;

// In sRGB, from 0 to 1. Alpha is not premultiplied.
struct Color {
  float r = 1;
  float g = 1;
  float b = 1;
  float a = 1;

  // From 0xRRGGBB.
  [[nodiscard]] static constexpr Color hex(std::uint32_t rgb, float alpha = 1) {
    return {static_cast<float>(rgb >> 16 & 255) / 255, static_cast<float>(rgb >> 8 & 255) / 255,
            static_cast<float>(rgb & 255) / 255, alpha};
  }

  friend constexpr bool operator==(const Color&, const Color&) = default;
};

struct Ray {
  Vec3 origin{0};
  Vec3 direction{0, 0, -1};

  [[nodiscard]] Vec3 at(float distance) const { return origin + direction * distance; }
};

// Aligned with the axes. Its faces belong to it.
struct Box {
  Vec3 min{0};
  Vec3 max{0};

  [[nodiscard]] Vec3 center() const { return (min + max) * 0.5F; }
  [[nodiscard]] Vec3 size() const { return max - min; }
  [[nodiscard]] bool contains(Vec3 point) const { return overlaps({point, point}); }
  [[nodiscard]] bool overlaps(const Box& other) const {
    return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y &&
           other.min.y <= max.y && min.z <= other.max.z && other.min.z <= max.z;
  }
};

// Unlike glm::normalize, it gives zero for zero.
template <glm::length_t Length>
[[nodiscard]] glm::vec<Length, float> direction_of(glm::vec<Length, float> vector) {
  const float squared = glm::dot(vector, vector);
  return squared > 0 ? vector / std::sqrt(squared) : glm::vec<Length, float>{0};
}

// Euler angles in degrees. The roll (z) applies first, then the pitch (x), then the yaw (y).
[[nodiscard]] Quat quat_from_angles(Vec3 degrees);
[[nodiscard]] Vec3 angles_from_quat(Quat rotation);

inline void vitrine_describe(Description<Vec2>& type) { type.name("Vec2"); }
inline void vitrine_describe(Description<Vec3>& type) { type.name("Vec3"); }
inline void vitrine_describe(Description<Vec4>& type) { type.name("Vec4"); }
inline void vitrine_describe(Description<Quat>& type) { type.name("Quat"); }
inline void vitrine_describe(Description<Mat4>& type) { type.name("Mat4"); }
inline void vitrine_describe(Description<Color>& type) {
  type.name("Color").hints(&Color::a, {.min = 0, .max = 1});
}

}  // namespace vitrine
