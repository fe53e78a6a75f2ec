// Four floats in one register. Compilers do not vectorise GLM's Vec3.
#pragma once

#include <vitrine/engine/math.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

#if defined(__SSE2__) || defined(_M_X64)
#define VITRINE_LANES_SSE2
#include <emmintrin.h>
#endif

namespace vitrine::geometry {

#ifdef VITRINE_LANES_SSE2
class Lanes {
 public:
  Lanes() = default;
  explicit Lanes(const Vec4& value) : value_(_mm_loadu_ps(&value.x)) {}
  explicit Lanes(float value) : value_(_mm_set1_ps(value)) {}
  Lanes(float x, float y, float z, float w) : value_(_mm_setr_ps(x, y, z, w)) {}

  friend Lanes operator+(Lanes a, Lanes b) { return Lanes{_mm_add_ps(a.value_, b.value_)}; }
  friend Lanes operator-(Lanes a, Lanes b) { return Lanes{_mm_sub_ps(a.value_, b.value_)}; }
  friend Lanes operator*(Lanes a, Lanes b) { return Lanes{_mm_mul_ps(a.value_, b.value_)}; }
  template <int Lane>
  [[nodiscard]] float lane() const {
    return _mm_cvtss_f32(Lane == 0 ? value_ : spread<Lane>().value_);
  }
  template <int Lane>
  [[nodiscard]] Lanes spread() const {
    return Lanes{_mm_shuffle_ps(value_, value_, Lane * 0x55)};
  }
  [[nodiscard]] Lanes absolute() const { return Lanes{_mm_andnot_ps(_mm_set1_ps(-0.0F), value_)}; }
  // False if any is NaN.
  [[nodiscard]] bool none_negative() const {
    return _mm_movemask_ps(_mm_cmpge_ps(value_, _mm_setzero_ps())) == 15;
  }
  // Writes 16 bytes.
  void store(void* target) const { _mm_storeu_ps(static_cast<float*>(target), value_); }
  // Each from 0 to 1 as a byte, the first lowest. NaN gives 0.
  [[nodiscard]] std::uint32_t bytes() const {
    const __m128 top = _mm_set1_ps(255);
    const __m128i words = _mm_cvtps_epi32(_mm_min_ps(top, _mm_mul_ps(value_, top)));
    const __m128i halves = _mm_packs_epi32(words, words);
    return static_cast<std::uint32_t>(_mm_cvtsi128_si32(_mm_packus_epi16(halves, halves)));
  }
  // The columns of three rows, with 0 in the last lane.
  static std::array<Lanes, 4> columns(Lanes x, Lanes y, Lanes z) {
    __m128 zero = _mm_setzero_ps();
    _MM_TRANSPOSE4_PS(x.value_, y.value_, z.value_, zero);
    return {x, y, z, Lanes{zero}};
  }

 private:
  explicit Lanes(__m128 value) : value_(value) {}

  __m128 value_;
};
#else
class Lanes {
 public:
  Lanes() = default;
  explicit Lanes(const Vec4& value) : Lanes(value.x, value.y, value.z, value.w) {}
  explicit Lanes(float value) : Lanes(value, value, value, value) {}
  Lanes(float x, float y, float z, float w) : value_{x, y, z, w} {}

  friend Lanes operator+(Lanes a, Lanes b) { return of(a.value_ + b.value_); }
  friend Lanes operator-(Lanes a, Lanes b) { return of(a.value_ - b.value_); }
  friend Lanes operator*(Lanes a, Lanes b) { return of(a.value_ * b.value_); }
  template <int Lane>
  [[nodiscard]] float lane() const {
    return value_[Lane];
  }
  template <int Lane>
  [[nodiscard]] Lanes spread() const {
    return Lanes{value_[Lane]};
  }
  [[nodiscard]] Lanes absolute() const { return Lanes{glm::abs(vector())}; }
  [[nodiscard]] bool none_negative() const {
    return value_[0] >= 0 && value_[1] >= 0 && value_[2] >= 0 && value_[3] >= 0;
  }
  void store(void* target) const { std::memcpy(target, &value_, sizeof value_); }
  [[nodiscard]] std::uint32_t bytes() const {
    const auto byte = [](float value) {
      return static_cast<std::uint32_t>(std::lrint(value > 0 ? glm::min(value, 1.0F) * 255 : 0));
    };
    return byte(value_[0]) | byte(value_[1]) << 8 | byte(value_[2]) << 16 | byte(value_[3]) << 24;
  }
  static std::array<Lanes, 4> columns(Lanes x, Lanes y, Lanes z) {
    const Mat4 turned = glm::transpose(Mat4{x.vector(), y.vector(), z.vector(), Vec4{0}});
    return {Lanes{turned[0]}, Lanes{turned[1]}, Lanes{turned[2]}, Lanes{turned[3]}};
  }

 private:
#if defined(__GNUC__)
  using Floats = float __attribute__((vector_size(16)));
#else
  using Floats = Vec4;
#endif

  static Lanes of(Floats value) {
    Lanes lanes;
    lanes.value_ = value;
    return lanes;
  }
  [[nodiscard]] Vec4 vector() const { return {value_[0], value_[1], value_[2], value_[3]}; }

  Floats value_;
};
#endif

}  // namespace vitrine::geometry
