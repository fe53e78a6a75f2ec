// simd(body) asks for a loop without branches, which runs several rows in each instruction.
#pragma once

#include <vitrine/detail/simd_loop.hpp>

#include <type_traits>
#include <utility>

namespace vitrine {

// For each, par_each and Schedule::add. The body works on copies of its components, which are then
// stored back, so the compiler may compute both sides of every `if`. That pays where branches are
// hard to predict and their sides are short.
//
// The body must write nothing but its arguments, and must not keep their addresses.
template <class F>
[[nodiscard]] constexpr detail::SimdBody<F> simd(F body) {
  static_assert(std::is_class_v<F>, "vitrine::simd takes a lambda, so that it can be inlined");
  return {std::move(body)};
}

}  // namespace vitrine
