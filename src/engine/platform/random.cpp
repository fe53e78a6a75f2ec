#include <vitrine/engine/random.hpp>

#include <algorithm>

#include "engine/math/local_matrix.hpp"

namespace vitrine {

int Random::integer(int low, int high) {
  if (high < low) std::swap(low, high);
  const auto count = static_cast<std::uint64_t>(std::int64_t{high} - low) + 1;
  // Draws beyond the last whole multiple of `count` would favour the low numbers.
  const std::uint64_t limit = (std::uint64_t{1} << 32) / count * count;
  std::uint64_t drawn = bits();
  while (drawn >= limit) drawn = bits();
  return static_cast<int>(low + static_cast<std::int64_t>(drawn % count));
}

Vec2 Random::in_circle() {
  const Vec2 direction = on_circle();
  return direction * std::sqrt(value());
}

Vec2 Random::on_circle() {
  const auto [sine, cosine] = geometry::sine_cosine(range(0, 360));
  return {cosine, sine};
}

Vec3 Random::in_sphere() {
  for (;;) {
    Vec3 point{0};
    for (int axis = 0; axis < 3; ++axis) point[axis] = range(-1, 1);
    if (glm::dot(point, point) <= 1) return point;
  }
}

Vec3 Random::on_sphere() {
  const float z = range(-1, 1);
  return {on_circle() * std::sqrt(std::max(0.0F, 1 - z * z)), z};
}

}  // namespace vitrine
