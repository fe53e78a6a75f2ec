#include "engine/collision/pairs.hpp"

#include <array>
#include <bit>
#include <limits>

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
  float x;
  float y;
  float z;
  float radius;
  float widening;
  std::uint32_t place;
};

// A copy of a Grid's pointers, which the compiler need not read again after each store.
struct Columns {
  explicit Columns(const Grid& grid)
      : x(grid.x.data()), y(grid.y.data()), z(grid.z.data()), radius(grid.radius.data()) {}

  const float* x;
  const float* y;
  const float* z;
  const float* radius;
};

// A scanner tests the first eight places from `begin` that lie before `end`, and lists Partners as
// pairs. The two are separate loops, since a processor overlaps short chains of work far better
// than long ones. All scanners round alike.
struct ScalarScanner {
  template <bool Flat>
  static std::uint32_t test(const Seeker& seeker, const Columns& grid, std::uint32_t begin,
                            std::uint32_t end) {
    std::uint32_t bits = 0;
    for (std::uint32_t place = begin; place < std::min(end, begin + 8); ++place) {
      const float dx = grid.x[place] - seeker.x;
      const float dy = grid.y[place] - seeker.y;
      const float dz = Flat ? 0 : grid.z[place] - seeker.z;
      const float reach = (grid.radius[place] + seeker.radius) * seeker.widening;
      bits |= (dx * dx + dy * dy + dz * dz <= reach * reach ? 1U : 0U) << (place - begin);
    }
    return bits;
  }

  static Places* list(Partners partners, Places* out) {
    for (std::uint32_t bits = partners.bits; bits != 0; bits &= bits - 1) {
      *out++ = {partners.first, partners.begin + static_cast<unsigned>(std::countr_zero(bits))};
    }
    return out;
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
  __attribute__((target("avx2"))) static std::uint32_t test(const Seeker& seeker,
                                                            const Columns& grid,
                                                            std::uint32_t begin,
                                                            std::uint32_t end) {
    const __m256 dx = _mm256_loadu_ps(grid.x + begin) - seeker.x;
    const __m256 dy = _mm256_loadu_ps(grid.y + begin) - seeker.y;
    __m256 squared = dx * dx + dy * dy;
    if constexpr (!Flat) {
      const __m256 dz = _mm256_loadu_ps(grid.z + begin) - seeker.z;
      squared += dz * dz;
    }
    const __m256 reach = (_mm256_loadu_ps(grid.radius + begin) + seeker.radius) * seeker.widening;
    const std::uint32_t in_run = (1U << std::clamp(static_cast<int>(end - begin), 0, 8)) - 1;
    return in_run & static_cast<std::uint32_t>(
                        _mm256_movemask_ps(_mm256_cmp_ps(squared, reach * reach, _CMP_LE_OQ)));
  }

  // It always writes eight. A pair is one 64-bit lane, with `second` in its upper half.
  __attribute__((target("avx2,popcnt"))) static Places* list(Partners partners, Places* out) {
    const __m256i start = _mm256_set1_epi64x(
        static_cast<long long>(std::uint64_t{partners.begin} << 32 | partners.first));
    for (std::size_t half = 0; half < 2; ++half) {
      const __m256i lanes = _mm256_cvtepu8_epi64(
          _mm_cvtsi32_si128(static_cast<int>(lanes_of[partners.bits] >> 32 * half)));
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + 4 * half),
                          _mm256_add_epi64(start, _mm256_slli_epi64(lanes, 32)));
    }
    return out + std::popcount(partners.bits);
  }
};
#endif

// Collects Partners, and adds them to a PairList whenever it has many.
template <class Scanner>
class Collector {
 public:
  explicit Collector(PairList& pairs) : pairs_(pairs) {
    pairs.partners.resize(enough + most_at_once);
    next_ = pairs.partners.data();
    full_ = next_ + enough;
  }

  // Before adding up to two.
  void make_room() {
    if (next_ >= full_) [[unlikely]] {
      flush();
    }
  }
  void add(Partners partners) { *next_++ = partners; }
  void note_cut_short() { pairs_.cut_short = true; }

  void flush() {
    Partners* const first = full_ - enough;
    const std::size_t needed = pairs_.count + 8 * static_cast<std::size_t>(next_ - first);
    if (pairs_.room.size() < needed) pairs_.room.resize(2 * needed);
    Places* out = pairs_.room.data() + pairs_.count;
    for (const Partners partners : std::span{first, next_}) out = Scanner::list(partners, out);
    pairs_.count = static_cast<std::size_t>(out - pairs_.room.data());
    next_ = first;
  }

 private:
  static constexpr std::size_t enough = 512;
  static constexpr std::size_t most_at_once = 2;

  PairList& pairs_;
  Partners* next_;
  Partners* full_;
};

// The cells that some seekers reach along one axis. Working them out together lets the compiler
// use vectors for it.
struct Reached {
  static constexpr std::uint32_t batch = 128;

  void fill(Axis axis, const float* centers, const float* reaches, std::size_t count) {
    for (std::size_t at = 0; at < count; ++at) {
      low[at] = axis.cell(centers[at] - reaches[at]);
      own[at] = axis.cell(centers[at]);
      high[at] = axis.cell(centers[at] + reaches[at]);
    }
  }

  std::array<int, batch> low;
  std::array<int, batch> own;
  std::array<int, batch> high;
};

// Each loop has one level as its partner, and so one predictable pattern of branches.
template <class Scanner, bool Flat>
class PairFinder {
 public:
  explicit PairFinder(const PairSearch& search)
      : own_(search.moving),
        widening_(search.widening),
        all_pairs_(search.broad_phase == BroadPhase::all_pairs) {}

  void within_level(const Level& level, std::uint32_t begin, std::uint32_t end,
                    PairList& pairs) const {
    Collector<Scanner> out{pairs};
    for (std::uint32_t place = begin; all_pairs_ && place < end; ++place) {
      int wanted = most_partners_in_level;
      scan<1>(seeker_at(place), own_, place + 1, level.end, out, wanted);
    }
    for (std::uint32_t place = begin; !all_pairs_ && place < end; place += Reached::batch) {
      scan_later_cells(level, place, std::min(end - place, Reached::batch), out);
    }
    out.flush();
  }

  void across_levels(const Grid& grid, const Level& level, std::uint32_t begin, std::uint32_t end,
                     int most_partners, PairList& pairs) const {
    const Columns others{grid};
    const bool scan_all = all_pairs_ || level.end - level.begin <= 32;
    Collector<Scanner> out{pairs};
    for (std::uint32_t place = begin; place < end; ++place) {
      const Seeker seeker = seeker_at(place);
      int wanted = most_partners;
      const auto visit = [&](std::uint32_t from, std::uint32_t to) {
        scan<1>(seeker, others, from, to, out, wanted);
      };
      if (scan_all) {
        visit(level.begin, level.end);
      } else {
        const Vec3 center{seeker.x, seeker.y, seeker.z};
        const float reach = reach_into(level, seeker.radius);
        level.for_each_run({center - reach, center + reach}, visit);
      }
    }
    out.flush();
  }

 private:
  [[nodiscard]] Seeker seeker_at(std::uint32_t place) const {
    return {own_.x[place],      own_.y[place], Flat ? 0 : own_.z[place],
            own_.radius[place], widening_,     place};
  }

  [[nodiscard]] float reach_into(const Level& level, float radius) const {
    return generous((radius + level.radius) * widening_);
  }

  // Rows before a seeker's own hold only earlier places, which have found it already.
  void scan_later_cells(const Level& level, std::uint32_t begin, std::uint32_t count,
                        Collector<Scanner>& out) const {
    std::array<float, Reached::batch> reaches;
    const float* const radii = own_.radius + begin;
    for (std::size_t at = 0; at < count; ++at) reaches[at] = reach_into(level, radii[at]);
    Reached x, y, z;
    x.fill(level.axes[0], own_.x + begin, reaches.data(), count);
    y.fill(level.axes[1], own_.y + begin, reaches.data(), count);
    if constexpr (!Flat) z.fill(level.axes[2], own_.z + begin, reaches.data(), count);

    const Columns columns = own_;
    for (std::uint32_t at = 0; at < count; ++at) {
      const Seeker seeker = seeker_at(begin + at);
      int wanted = most_partners_in_level;
      const auto right = static_cast<std::uint64_t>(x.high[at]) + 1;
      const auto scan_rows = [&](std::uint64_t key, int rows) {
        for (; rows > 0; --rows, key += level.width) {
          scan<2>(seeker, columns, level.first_at(key + static_cast<std::uint64_t>(x.low[at])),
                  level.first_at(key + right), out, wanted);
        }
      };
      const int slab = Flat ? 0 : z.own[at];
      const std::uint64_t own_row = level.key_of({0, y.own[at], slab});
      scan<1>(seeker, columns, seeker.place + 1, level.first_at(own_row + right), out, wanted);
      scan_rows(own_row + level.width, y.high[at] - y.own[at]);
      if constexpr (!Flat) {
        for (int next = slab + 1; next <= z.high[at]; ++next) {
          scan_rows(level.key_of({0, y.low[at], next}), y.high[at] - y.low[at] + 1);
        }
      }
    }
  }

  // The first vectors are tested however short the run is: that is cheaper than a wrong guess.
  template <int Vectors>
  static void scan(const Seeker& seeker, const Columns& grid, std::uint32_t begin,
                   std::uint32_t end, Collector<Scanner>& out, int& wanted) {
    out.make_room();
    for (int vector = 0; vector < Vectors; ++vector, begin += 8) {
      out.add({seeker.place, begin, Scanner::template test<Flat>(seeker, grid, begin, end)});
    }
    for (; begin < end; begin += 8) {
      if (wanted <= 0) [[unlikely]] {
        return out.note_cut_short();
      }
      const std::uint32_t bits = Scanner::template test<Flat>(seeker, grid, begin, end);
      if (bits == 0) continue;
      out.make_room();
      out.add({seeker.place, begin, bits});
      wanted -= std::popcount(bits);
    }
  }

  Columns own_;
  float widening_;
  bool all_pairs_;
};

template <class Scanner, bool Flat>
void find_for_level(const PairSearch& search, const Level& own, std::uint32_t begin,
                    std::uint32_t end, PairList& with_moving, PairList& with_fixed) {
  const PairFinder<Scanner, Flat> finder{search};
  finder.within_level(own, begin, end, with_moving);
  const int share = std::max(most_partners_in_level,
                             static_cast<int>(most_pairs_across_levels / (own.end - own.begin)));
  for (const Level& level : search.moving.levels) {
    if (level.flat != Flat || level.begin <= own.begin) continue;
    finder.across_levels(search.moving, level, begin, end, share, with_moving);
  }
  // No wall may be missed.
  constexpr int all = std::numeric_limits<int>::max();
  for (const Level& level : search.fixed.levels) {
    if (level.flat == Flat) finder.across_levels(search.fixed, level, begin, end, all, with_fixed);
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
  with_moving.cut_short = false;
  with_fixed.count = 0;
#if VITRINE_PAIRS_AVX2
  if (search.instruction_set != InstructionSet::baseline) {
    return find_with_avx2(search, block, with_moving, with_fixed);
  }
#endif
  find_in_block<ScalarScanner>(search, block, with_moving, with_fixed);
}

}  // namespace vitrine::collision
