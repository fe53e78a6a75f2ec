#include "collision/pairs.hpp"

#include <array>
#include <bit>

#if defined(__x86_64__) && defined(__GNUC__)
#define VITRINE_PAIRS_AVX2 1
#include <immintrin.h>
#else
#define VITRINE_PAIRS_AVX2 0
#endif

namespace vitrine::collision {
namespace {

// The body that looks for partners.
struct Seeker {
  Vec3 center;
  float radius;
  float widening;
  std::uint32_t place;
};

// Each scanner tests the places from `begin` to `end`, stores the pairs that it finds, and returns
// their number. They round alike.
struct ScalarScanner {
  template <bool Flat>
  static std::size_t scan(const Seeker& seeker, const Grid& grid, std::uint32_t begin,
                          std::uint32_t end, std::uint32_t* first, std::uint32_t* second) {
    std::size_t found = 0;
    for (std::uint32_t place = begin; place < end; ++place) {
      const float dx = grid.x[place] - seeker.center.x;
      const float dy = grid.y[place] - seeker.center.y;
      const float dz = Flat ? 0 : grid.z[place] - seeker.center.z;
      const float reach = (grid.radius[place] + seeker.radius) * seeker.widening;
      first[found] = seeker.place;
      second[found] = place;
      found += dx * dx + dy * dy + dz * dz <= reach * reach ? 1 : 0;
    }
    return found;
  }
};

#if VITRINE_PAIRS_AVX2
// For each set of eight lanes, their numbers, a byte each.
constexpr std::array<std::uint64_t, 256> lanes_of = [] {
  std::array<std::uint64_t, 256> table{};
  for (unsigned set = 0; set < table.size(); ++set) {
    for (unsigned lane = 8; lane-- > 0;) {
      if ((set >> lane & 1) != 0) table[set] = table[set] << 8 | lane;
    }
  }
  return table;
}();

struct Avx2Scanner {
  template <bool Flat>
  __attribute__((target("avx2,popcnt"))) static std::size_t scan(
      const Seeker& seeker, const Grid& grid, std::uint32_t begin, std::uint32_t end,
      std::uint32_t* first, std::uint32_t* second) {
    const float* const x = grid.x.data();
    const float* const y = grid.y.data();
    const float* const z = grid.z.data();
    const float* const radius = grid.radius.data();
    std::size_t found = 0;
    for (std::uint32_t place = begin; place < end; place += 8) {
      const __m256 dx = _mm256_loadu_ps(x + place) - seeker.center.x;
      const __m256 dy = _mm256_loadu_ps(y + place) - seeker.center.y;
      __m256 squared = dx * dx + dy * dy;
      if constexpr (!Flat) {
        const __m256 dz = _mm256_loadu_ps(z + place) - seeker.center.z;
        squared += dz * dz;
      }
      const __m256 reach = (_mm256_loadu_ps(radius + place) + seeker.radius) * seeker.widening;
      const unsigned in_run = (1U << std::min(end - place, 8U)) - 1;
      const unsigned touching = in_run & static_cast<unsigned>(_mm256_movemask_ps(
                                             _mm256_cmp_ps(squared, reach * reach, _CMP_LE_OQ)));
      const __m256i lanes =
          _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(static_cast<long long>(lanes_of[touching])));
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(first + found),
                          _mm256_set1_epi32(static_cast<int>(seeker.place)));
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(second + found),
                          _mm256_add_epi32(lanes, _mm256_set1_epi32(static_cast<int>(place))));
      found += static_cast<std::size_t>(std::popcount(touching));
    }
    return found;
  }
};
#endif

template <class Scanner, bool Flat>
class PairFinder {
 public:
  explicit PairFinder(const PairSearch& search) : search_(search) {}

  // Each loop has one level as its partner, and so one predictable pattern of branches.
  void within_level(const Level& level, std::uint32_t begin, std::uint32_t end,
                    PairList& pairs) const {
    for (std::uint32_t place = begin; place < end; ++place) {
      const Seeker seeker = seeker_at(place);
      const std::size_t limit = pairs.count + most_partners_in_level;
      if (search_.broad_phase == BroadPhase::all_pairs) {
        scan(seeker, search_.moving, place + 1, level.end, pairs, limit);
      } else {
        scan_later_cells(seeker, level, pairs, limit);
      }
      pairs.count = std::min(pairs.count, limit);
    }
  }

  void across_levels(const Grid& grid, const Level& level, std::uint32_t begin, std::uint32_t end,
                     PairList& pairs) const {
    constexpr std::size_t no_limit = ~std::size_t{0};
    const bool scan_all =
        search_.broad_phase == BroadPhase::all_pairs || level.end - level.begin <= 32;
    for (std::uint32_t place = begin; place < end; ++place) {
      const Seeker seeker = seeker_at(place);
      const auto visit = [&](std::uint32_t from, std::uint32_t to) {
        scan(seeker, grid, from, to, pairs, no_limit);
      };
      if (scan_all) {
        visit(level.begin, level.end);
      } else {
        const float reach = reach_into(level, seeker);
        level.for_each_run({seeker.center - reach, seeker.center + reach}, visit);
      }
    }
  }

 private:
  [[nodiscard]] Seeker seeker_at(std::uint32_t place) const {
    return {search_.moving.center(place), search_.moving.radius[place], search_.widening, place};
  }

  static float reach_into(const Level& level, const Seeker& seeker) {
    return generous((seeker.radius + level.radius) * seeker.widening);
  }

  // Rows before the seeker's own hold only earlier places, which have found it already.
  void scan_later_cells(const Seeker& seeker, const Level& level, PairList& pairs,
                        std::size_t limit) const {
    const float reach = reach_into(level, seeker);
    const Vec3 center = seeker.center;
    const int left = level.coordinate(center.x - reach, 0);
    const int right = level.coordinate(center.x + reach, 0) + 1;
    const int row = level.coordinate(center.y, 1);
    const int top = level.coordinate(center.y + reach, 1);
    const int slab = Flat ? 0 : level.coordinate(center.z, 2);
    const auto scan_rows = [&](int from, int z) {
      for (int y = from; y <= top; ++y) {
        scan(seeker, search_.moving, level.first_at(level.key_of({left, y, z})),
             level.first_at(level.key_of({right, y, z})), pairs, limit);
      }
    };
    scan(seeker, search_.moving, seeker.place + 1, level.first_at(level.key_of({right, row, slab})),
         pairs, limit);
    scan_rows(row + 1, slab);
    if constexpr (!Flat) {
      const int bottom = level.coordinate(center.y - reach, 1);
      const int front = level.coordinate(center.z + reach, 2);
      for (int z = slab + 1; z <= front; ++z) scan_rows(bottom, z);
    }
  }

  static void scan(const Seeker& seeker, const Grid& grid, std::uint32_t begin, std::uint32_t end,
                   PairList& pairs, std::size_t limit) {
    constexpr std::uint32_t stretch = 256;
    for (; begin < end && pairs.count < limit; begin += stretch) {
      if (pairs.first.size() < pairs.count + stretch + Grid::padding) [[unlikely]] {
        grow(pairs, 2 * (pairs.count + stretch));
      }
      pairs.count += Scanner::template scan<Flat>(
          seeker, grid, begin, std::min(end, begin + stretch), pairs.first.data() + pairs.count,
          pairs.second.data() + pairs.count);
    }
  }

  static void grow(PairList& pairs, std::size_t size) {
    pairs.first.resize(size);
    pairs.second.resize(size);
  }

  const PairSearch& search_;
};

template <class Scanner, bool Flat>
void find_for_level(const PairSearch& search, const Level& own, std::uint32_t begin,
                    std::uint32_t end, PairList& with_moving, PairList& with_fixed) {
  const PairFinder<Scanner, Flat> finder{search};
  finder.within_level(own, begin, end, with_moving);
  for (const Level& level : search.moving.levels) {
    if (level.flat != Flat || level.begin <= own.begin) continue;
    finder.across_levels(search.moving, level, begin, end, with_moving);
  }
  for (const Level& level : search.fixed.levels) {
    if (level.flat == Flat) finder.across_levels(search.fixed, level, begin, end, with_fixed);
  }
}

template <class Scanner>
void find_in_block(const PairSearch& search, std::uint32_t block, PairList& with_moving,
                   PairList& with_fixed) {
  for (const Level& level : search.moving.levels) {
    const std::uint32_t begin = std::max(level.begin, block * Grid::block_size);
    const std::uint32_t end = std::min(level.end, (block + 1) * Grid::block_size);
    if (begin >= end) continue;
    if (level.flat) {
      find_for_level<Scanner, true>(search, level, begin, end, with_moving, with_fixed);
    } else {
      find_for_level<Scanner, false>(search, level, begin, end, with_moving, with_fixed);
    }
  }
}

#if VITRINE_PAIRS_AVX2
__attribute__((target("avx2,popcnt"), flatten)) void find_with_avx2(const PairSearch& search,
                                                                    std::uint32_t block,
                                                                    PairList& with_moving,
                                                                    PairList& with_fixed) {
  find_in_block<Avx2Scanner>(search, block, with_moving, with_fixed);
}
#endif

}  // namespace

void find_pairs(const PairSearch& search, std::uint32_t block, PairList& with_moving,
                PairList& with_fixed) {
  with_moving.count = 0;
  with_fixed.count = 0;
#if VITRINE_PAIRS_AVX2
  if (search.instruction_set != InstructionSet::baseline) {
    return find_with_avx2(search, block, with_moving, with_fixed);
  }
#endif
  find_in_block<ScalarScanner>(search, block, with_moving, with_fixed);
}

}  // namespace vitrine::collision
