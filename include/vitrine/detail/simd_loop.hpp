// The loop of vitrine::simd. A compiler may not invent a store, so `if (hp > 0) hp -= loss` on a
// column keeps its branch. On a copy that is always stored back, it becomes a vector select.
#pragma once

#include <vitrine/detail/kernel.hpp>

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

namespace vitrine::detail::inline ecs {

template <class F>
struct SimdBody : F {
  using F::operator();
};

template <class T>
VITRINE_INLINE void copy_by_field(T& to, const T& from);

template <class... Fs, std::size_t... Is>
VITRINE_INLINE void copy_members(Members<Fs...> to, Members<Fs...> from,
                                 std::index_sequence<Is...>) {
  (detail::copy_by_field(*static_cast<Fs*>(const_cast<void*>(to.addresses[Is])),
                         *static_cast<const Fs*>(const_cast<const void*>(from.addresses[Is]))),
   ...);
}

// Copying a whole struct would move it through memory, and not through one register a field.
template <class T>
VITRINE_INLINE void copy_by_field(T& to, const T& from) {
  if constexpr (PlainStruct<T>) {
    using Fields = Binding<field_count<T>>;
    detail::copy_members(Fields::members(to), Fields::members(from),
                         std::make_index_sequence<field_count<T>>{});
  } else if constexpr (std::is_array_v<T>) {
    std::memcpy(&to, &from, sizeof(T));
  } else {
    to = from;
  }
}

template <class T>
class RowCopy {
  using Value = std::remove_const_t<T>;
  static_assert(std::is_trivially_copyable_v<Value> && std::is_copy_assignable_v<Value> &&
                    std::is_default_constructible_v<Value>,
                "vitrine::simd copies components, so each must be plain data");

 public:
  VITRINE_INLINE explicit RowCopy(T& original) : original_(original) {
    detail::copy_by_field<Value>(copy_, original);
  }
  RowCopy(const RowCopy&) = delete;
  RowCopy& operator=(const RowCopy&) = delete;
  VITRINE_INLINE ~RowCopy() {
    if constexpr (!std::is_const_v<T>) detail::copy_by_field(original_, copy_);
  }

  VITRINE_INLINE T& get() { return copy_; }

 private:
  T& original_;
  Value copy_;
};

// An argument that is no column: an Entity, the Time, a resource to read.
template <class A>
class RowPassed {
  static_assert(A::spec.kind <= TermKind::optional || A::spec.kind == TermKind::time ||
                    (A::spec.kind < TermKind::world && A::spec.access == Access::read),
                "the body of vitrine::simd may write only its own row's components");

 public:
  VITRINE_INLINE RowPassed(typename A::Cursor& cursor, std::size_t row)
      : cursor_(cursor), row_(row) {}
  VITRINE_INLINE decltype(auto) get() { return A::at(cursor_, row_); }

 private:
  typename A::Cursor& cursor_;
  std::size_t row_;
};

template <class A>
VITRINE_INLINE auto simd_argument(typename A::Cursor& cursor, std::size_t row) {
  using T = std::remove_pointer_t<typename A::Cursor>;
  if constexpr (A::spec.kind == TermKind::required && !std::is_empty_v<T>) {
    return RowCopy<T>{cursor[row]};
  } else {
    return RowPassed<A>{cursor, row};
  }
}

template <class F, class... As>
struct RowLoop<SimdBody<F>, As...> {
  // A function of its own, because OpenMP would turn locals of the loop itself into arrays.
  VITRINE_INLINE static void one(F& body, std::size_t row, typename As::Cursor... cursors) {
    body(detail::simd_argument<As>(cursors, row).get()...);
  }

  VITRINE_INLINE static void rows(F& body, std::size_t count, typename As::Cursor... cursors) {
    // Without it, g++ gives up on a value that has more than four branches leading to it. clang
    // needs no hint, and warns about each such loop that it cannot vectorise.
#if defined(VITRINE_OPENMP_SIMD) && !defined(__clang__)
#pragma omp simd
#endif
    for (std::size_t row = 0; row < count; ++row) one(body, row, cursors...);
  }

  VITRINE_INLINE static void runs(void* body, void* const* run, std::size_t count,
                                  std::size_t stride) {
    for (; count != 0; --count, run += stride) {
      rows(*static_cast<SimdBody<F>*>(body), rows_of(run), As::open(run[As::word])...);
    }
  }
};

}  // namespace vitrine::detail::inline ecs
