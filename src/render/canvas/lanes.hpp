// Four floats in one register. Compilers do not vectorise GLM's Vec3.
#pragma once

#include <vitrine/engine/math.hpp>

#include <array>
#include <cstdint>
#include <cstring>

#if defined(__SSE2__) || defined(_M_X64)
#define VITRINE_CANVAS_SSE2
#include <emmintrin.h>
#endif

namespace vitrine::canvas {

#ifdef VITRINE_CANVAS_SSE2
class Lanes {
 public:
  explicit Lanes(const Vec4& value) : value_(_mm_loadu_ps(&value.x)) {}
  explicit Lanes(float value) : value_(_mm_set1_ps(value)) {}
  Lanes(float x, float y, float z, float w) : value_(_mm_setr_ps(x, y, z, w)) {}

  friend Lanes operator+(Lanes a, Lanes b) { return Lanes{_mm_add_ps(a.value_, b.value_)}; }
  friend Lanes operator*(Lanes a, Lanes b) { return Lanes{_mm_mul_ps(a.value_, b.value_)}; }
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
  explicit Lanes(const Vec4& value) : value_(value) {}
  explicit Lanes(float value) : value_(value) {}
  Lanes(float x, float y, float z, float w) : value_(x, y, z, w) {}

  friend Lanes operator+(Lanes a, Lanes b) { return Lanes{a.value_ + b.value_}; }
  friend Lanes operator*(Lanes a, Lanes b) { return Lanes{a.value_ * b.value_}; }
  template <int Lane>
  [[nodiscard]] Lanes spread() const {
    return Lanes{value_[Lane]};
  }
  [[nodiscard]] Lanes absolute() const { return Lanes{glm::abs(value_)}; }
  [[nodiscard]] bool none_negative() const {
    return value_.x >= 0 && value_.y >= 0 && value_.z >= 0 && value_.w >= 0;
  }
  void store(void* target) const { std::memcpy(target, &value_, sizeof value_); }
  [[nodiscard]] std::uint32_t bytes() const {
    const auto byte = [](float value) {
      return static_cast<std::uint32_t>(std::lrint(value > 0 ? glm::min(value, 1.0F) * 255 : 0));
    };
    return byte(value_.x) | byte(value_.y) << 8 | byte(value_.z) << 16 | byte(value_.w) << 24;
  }
  static std::array<Lanes, 4> columns(Lanes x, Lanes y, Lanes z) {
    const Mat4 turned = glm::transpose(Mat4{x.value_, y.value_, z.value_, Vec4{0}});
    return {Lanes{turned[0]}, Lanes{turned[1]}, Lanes{turned[2]}, Lanes{turned[3]}};
  }

 private:
  Vec4 value_;
};
#endif

}  // namespace vitrine::canvas
