// The loop around a user's function. It is compiled once for each instruction set, and the World
// picks one at run time, so a build for baseline x86-64 still runs on the widest vectors.
//
// The pointers are not `restrict`: a body may reach the same component through World::get. The
// compiler checks for overlap once a run instead.
#pragma once

#include <vitrine/detail/term_traits.hpp>

#include <cstddef>
#include <cstdint>

// There is nothing to choose in an unoptimised build, or in one that already assumes AVX2. g++ for
// Windows aligns the stack to only 16 bytes, so a loop would crash when it spills a wide register.
#if defined(__x86_64__) && defined(__GNUC__) && defined(__OPTIMIZE__) &&                  \
    !defined(__OPTIMIZE_SIZE__) && !defined(__AVX2__) && !defined(VITRINE_NO_DISPATCH) && \
    (defined(__clang__) || !defined(_WIN32))
#define VITRINE_DISPATCH 1
#if defined(__clang__)
#define VITRINE_KERNEL(isa) __attribute__((target(isa), flatten))
#else
// At -O2 g++ vectorises only trivial loops. Fused multiply-add would round differently.
#define VITRINE_KERNEL(isa) __attribute__((target(isa), flatten, optimize("O3", "fp-contract=off")))
#endif
#else
#define VITRINE_DISPATCH 0
#endif

namespace vitrine::detail::inline ecs {

// `runs` has `count` runs of `stride` words each.
using Kernel = void (*)(void* body, void* const* runs, std::size_t count, std::size_t stride);

// One for each InstructionSet.
struct Kernels {
  Kernel by_instruction_set[3];
};

VITRINE_INLINE std::size_t rows_of(void* const* run) {
  return *static_cast<const std::uint32_t*>(run[0]);
}

template <class F, class... As>
struct RowLoop {
  VITRINE_INLINE static void rows(F& body, std::size_t count, typename As::Cursor... cursors) {
    for (std::size_t row = 0; row < count; ++row) body(As::at(cursors, row)...);
  }

  VITRINE_INLINE static void runs(void* body, void* const* run, std::size_t count,
                                  std::size_t stride) {
    for (; count != 0; --count, run += stride) {
      rows(*static_cast<F*>(body), rows_of(run), As::open(run[As::word])...);
    }
  }
};

template <class F, class... As>
struct ChunkLoop {
  VITRINE_INLINE static void runs(void* body, void* const* run, std::size_t count,
                                  std::size_t stride) {
    for (; count != 0; --count, run += stride) {
      (*static_cast<F*>(body))(As::span(run[As::word], rows_of(run))...);
    }
  }
};

template <class Loop>
struct KernelsOf {
  static void baseline(void* body, void* const* runs, std::size_t count, std::size_t stride) {
    Loop::runs(body, runs, count, stride);
  }

#if VITRINE_DISPATCH
  VITRINE_KERNEL("avx2")
  static void avx2(void* body, void* const* runs, std::size_t count, std::size_t stride) {
    Loop::runs(body, runs, count, stride);
  }
#if defined(__clang__)
  // clang cannot be told to leave out fused multiply-add where AVX-512 is on.
  static constexpr Kernels value{{baseline, avx2, avx2}};
#else
  VITRINE_KERNEL("avx512f,avx512vl,avx512bw,avx512dq")
  static void avx512(void* body, void* const* runs, std::size_t count, std::size_t stride) {
    Loop::runs(body, runs, count, stride);
  }
  static constexpr Kernels value{{baseline, avx2, avx512}};
#endif
#else
  static constexpr Kernels value{{baseline, baseline, baseline}};
#endif
};

}  // namespace vitrine::detail::inline ecs
