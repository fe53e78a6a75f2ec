#pragma once

#include <vitrine/engine/math.hpp>

#include <bit>
#include <cstdint>

namespace vitrine {

// A resource, seeded by the Engine and saved with the World, so that a rewind or a replay draws the
// same numbers. It also serves as a field. The generator is PCG32, and unlike the standard
// library's distributions, these give the same on every platform.
class Random {
 public:
  Random() : Random(0) {}
  explicit Random(std::uint64_t seed) : state_(seed + increment) { bits(); }

  std::uint32_t bits() {
    const std::uint64_t old = state_;
    state_ = old * 6364136223846793005U + increment;
    return std::rotr(static_cast<std::uint32_t>((old >> 18 ^ old) >> 27),
                     static_cast<int>(old >> 59));
  }
  // From 0 up to, but never, 1.
  float value() { return static_cast<float>(bits() >> 8) * 0x1p-24F; }
  float range(float low, float high) { return low + (high - low) * value(); }
  // Both ends can come up.
  int integer(int low, int high);
  bool chance(float probability) { return value() < probability; }

  // Evenly spread, with a radius of 1.
  Vec2 in_circle();
  Vec2 on_circle();
  Vec3 in_sphere();
  Vec3 on_sphere();

  friend bool operator==(const Random&, const Random&) = default;
  friend void vitrine_describe(Description<Random>& type) { type.field("state", &Random::state_); }

 private:
  static constexpr std::uint64_t increment = 109;

  std::uint64_t state_;
};

}  // namespace vitrine
