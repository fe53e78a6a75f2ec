#include "game/match/range_scan.hpp"

#include <algorithm>

#if defined(__x86_64__) && defined(__GNUC__)
#define VITRINE_SCAN_WITH_AVX2
#include <immintrin.h>
#endif

namespace vitrine::analysis {
namespace {

template <std::uint32_t Width>
void scan_width(KeyRange range, const std::byte* records, std::size_t stride, std::size_t count,
                std::uint64_t* bits) {
  range.layout.width = Width;  // As a constant, it takes the branches out of matches().
  for (std::size_t first = 0; first < count; first += 64) {
    std::uint64_t word = 0;
    for (std::size_t i = std::min<std::size_t>(64, count - first); i-- > 0;) {
      word = word * 2 + (range.matches(records + (first + i) * stride) ? 1 : 0);
    }
    *bits++ = word;
  }
}

#ifdef VITRINE_SCAN_WITH_AVX2

// A Stride of 0 stands for any other, which takes a gather.
template <std::size_t Stride>
[[gnu::target("avx2")]] __m256i load_eight(const std::byte* first, __m256i offsets) {
  const auto* floats = reinterpret_cast<const float*>(first);
  if constexpr (Stride == 4) {
    return _mm256_castps_si256(_mm256_loadu_ps(floats));
  } else if constexpr (Stride == 8) {
    const __m256 evens =
        _mm256_shuffle_ps(_mm256_loadu_ps(floats), _mm256_loadu_ps(floats + 8), 0x88);
    return _mm256_permute4x64_epi64(_mm256_castps_si256(evens), 0xD8);
  } else {
    return _mm256_i32gather_epi32(reinterpret_cast<const int*>(first), offsets, 1);
  }
}

// For numbers of up to four bytes, which are shifted to the top of their lanes. AVX2 compares only
// signed integers, so both sides of `key - low > high - low` have their top bit flipped.
template <std::size_t Stride>
[[gnu::target("avx2")]] void scan_narrow(const KeyRange& range, const std::byte* next,
                                         std::size_t stride, std::size_t words,
                                         std::uint64_t* bits) {
  using Form = NumberLayout::Form;
  constexpr std::uint64_t top = 0x8000'0000;
  const int shift = static_cast<int>(32 - range.layout.width * 8);
  const std::uint64_t bias = range.layout.form == Form::natural ? top : 0;
  const __m256i shifts = _mm256_set1_epi32(shift);
  const __m256i low = _mm256_set1_epi32(static_cast<int>(range.low << shift ^ bias));
  const __m256i span = _mm256_set1_epi32(static_cast<int>((range.high - range.low) << shift ^ top));
  const __m256i magnitude = _mm256_set1_epi32(range.layout.form == Form::real ? 0x7FFF'FFFF : 0);
  const __m256i offsets = _mm256_mullo_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7),
                                             _mm256_set1_epi32(static_cast<int>(stride)));
  const std::uint64_t flip = range.outside ? 0 : ~std::uint64_t{0};
  for (std::size_t word = 0; word < words; ++word) {
    std::uint64_t beyond = 0;
    for (unsigned lane = 0; lane < 64; lane += 8, next += 8 * stride) {
      const __m256i stored = _mm256_sllv_epi32(load_eight<Stride>(next, offsets), shifts);
      const __m256i key =
          _mm256_xor_si256(stored, _mm256_and_si256(_mm256_srai_epi32(stored, 31), magnitude));
      const __m256i over = _mm256_cmpgt_epi32(_mm256_sub_epi32(key, low), span);
      beyond |= static_cast<std::uint64_t>(_mm256_movemask_ps(_mm256_castsi256_ps(over))) << lane;
    }
    bits[word] = beyond ^ flip;
  }
}

[[gnu::target("avx2")]] void scan_wide(const KeyRange& range, const std::byte* next,
                                       std::size_t stride, std::size_t words, std::uint64_t* bits) {
  using Form = NumberLayout::Form;
  constexpr std::uint64_t top = std::uint64_t{1} << 63;
  const std::uint64_t bias = range.layout.form == Form::natural ? top : 0;
  const __m256i low = _mm256_set1_epi64x(static_cast<long long>(range.low ^ bias));
  const __m256i span = _mm256_set1_epi64x(static_cast<long long>((range.high - range.low) ^ top));
  const __m256i magnitude = _mm256_set1_epi64x(range.layout.form == Form::real ? INT64_MAX : 0);
  const std::uint64_t flip = range.outside ? 0 : ~std::uint64_t{0};
  for (std::size_t word = 0; word < words; ++word) {
    std::uint64_t beyond = 0;
    for (unsigned lane = 0; lane < 64; lane += 4, next += 4 * stride) {
      const __m256i stored =
          stride == 8 ? _mm256_loadu_si256(reinterpret_cast<const __m256i*>(next))
                      : _mm256_setr_epi64x(detail::load_bytes<long long>(next),
                                           detail::load_bytes<long long>(next + stride),
                                           detail::load_bytes<long long>(next + 2 * stride),
                                           detail::load_bytes<long long>(next + 3 * stride));
      const __m256i negative = _mm256_cmpgt_epi64(_mm256_setzero_si256(), stored);
      const __m256i key = _mm256_xor_si256(stored, _mm256_and_si256(negative, magnitude));
      const __m256i over = _mm256_cmpgt_epi64(_mm256_sub_epi64(key, low), span);
      beyond |= static_cast<std::uint64_t>(_mm256_movemask_pd(_mm256_castsi256_pd(over))) << lane;
    }
    bits[word] = beyond ^ flip;
  }
}

// Returns how many words it wrote. A load may reach four bytes past its number, so the last four
// records are always left over.
std::size_t scan_vectorised(const KeyRange& range, const std::byte* records, std::size_t stride,
                            std::size_t count, std::uint64_t* bits) {
  if (count < 4 || !__builtin_cpu_supports("avx2")) return 0;
  const std::size_t words = (count - 4) / 64;
  const auto scan = range.layout.width == 8 ? scan_wide
                    : stride == 4           ? scan_narrow<4>
                    : stride == 8           ? scan_narrow<8>
                                            : scan_narrow<0>;
  scan(range, records + range.layout.offset, stride, words, bits);
  return words;
}

#endif

}  // namespace

void scan_range_portably(const KeyRange& range, const std::byte* records, std::size_t stride,
                         std::size_t count, std::uint64_t* bits) {
  const std::uint32_t width = range.layout.width;
  const auto scan = width == 1   ? scan_width<1>
                    : width == 2 ? scan_width<2>
                    : width == 4 ? scan_width<4>
                                 : scan_width<8>;
  scan(range, records, stride, count, bits);
}

void scan_range(const KeyRange& range, const std::byte* records, std::size_t stride,
                std::size_t count, std::uint64_t* bits) {
  std::size_t words = 0;
#ifdef VITRINE_SCAN_WITH_AVX2
  words = scan_vectorised(range, records, stride, count, bits);
#endif
  scan_range_portably(range, records + words * 64 * stride, stride, count - words * 64,
                      bits + words);
}

}  // namespace vitrine::analysis
