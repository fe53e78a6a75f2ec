// C++20 has no structured binding of variable length, so this file has one for each number of
// fields. Binding<2>, for example, is:
//
//   template <class T, class... Rest> static auto initialise() -> decltype(T{{}, {}, Rest{}...});
//   template <class T> static constexpr auto members(T& object) {
//     auto& [a0, a1] = object;
//     return members_at(a0, a1);
//   }
#pragma once

#include <cstddef>

// Initialisers with too few values are only tried, to count the fields.
#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wmissing-field-initializers"
#pragma clang diagnostic ignored "-Wmissing-braces"
#endif

namespace vitrine::detail {

inline constexpr std::size_t max_fields = 128;

template <class... F>
struct Members {
  const volatile void* addresses[sizeof...(F)];
};

// A const reference binds even to a bit-field, through a copy; plain_struct.hpp detects that.
template <class... F>
constexpr Members<F...> members_at(const F&... members) {
  return {{__builtin_addressof(members)...}};
}

template <class... F>
constexpr Members<F...> members_from(F*... addresses) {
  return {{addresses...}};
}

template <std::size_t Count>
struct Binding;

// g++ binds no reference to a member of a packed struct, but does give its address. That takes
// longer to read in, so it is there for up to 32 fields.
template <std::size_t Count>
struct PackedBinding {};

template <>
struct Binding<0> {
  template <class T, class... Rest>
  static auto initialise() -> decltype(void(T{Rest{}...}));
};

// clang-format off
#define VITRINE_LIST(...) __VA_ARGS__
#define VITRINE_BINDING(count, braces, names)                                          \
  template <>                                                                          \
  struct Binding<count> {                                                              \
    template <class T, class... Rest>                                                  \
    static auto initialise() -> decltype(void(T{VITRINE_LIST braces, Rest{}...}));     \
    template <class T>                                                                 \
    static constexpr auto members(T& object) {                                         \
      auto& [VITRINE_LIST names] = object;                                             \
      return detail::members_at names;                                                 \
    }                                                                                  \
  };

// Eight bindings. `before` lists the 8 * row fields of the earlier rows, in the form it is given.
#define VITRINE_ROW(row, before, p)                                                                \
  VITRINE_BINDING(8 * row + 1, (before(VITRINE_BRACES) {}), (before(VITRINE_NAMES) p##0))          \
  VITRINE_BINDING(8 * row + 2, (before(VITRINE_BRACES) {}, {}), (before(VITRINE_NAMES) p##0, p##1))\
  VITRINE_BINDING(8 * row + 3, (before(VITRINE_BRACES) {}, {}, {}),                                \
                  (before(VITRINE_NAMES) p##0, p##1, p##2))                                        \
  VITRINE_BINDING(8 * row + 4, (before(VITRINE_BRACES) {}, {}, {}, {}),                            \
                  (before(VITRINE_NAMES) p##0, p##1, p##2, p##3))                                  \
  VITRINE_BINDING(8 * row + 5, (before(VITRINE_BRACES) {}, {}, {}, {}, {}),                        \
                  (before(VITRINE_NAMES) p##0, p##1, p##2, p##3, p##4))                            \
  VITRINE_BINDING(8 * row + 6, (before(VITRINE_BRACES) {}, {}, {}, {}, {}, {}),                    \
                  (before(VITRINE_NAMES) p##0, p##1, p##2, p##3, p##4, p##5))                      \
  VITRINE_BINDING(8 * row + 7, (before(VITRINE_BRACES) {}, {}, {}, {}, {}, {}, {}),                \
                  (before(VITRINE_NAMES) p##0, p##1, p##2, p##3, p##4, p##5, p##6))                \
  VITRINE_BINDING(8 * row + 8, (before(VITRINE_BRACES) {}, {}, {}, {}, {}, {}, {}, {}),            \
                  (before(VITRINE_NAMES) p##0, p##1, p##2, p##3, p##4, p##5, p##6, p##7))
#define VITRINE_BRACES(p) {}, {}, {}, {}, {}, {}, {}, {},
#define VITRINE_NAMES(p) p##0, p##1, p##2, p##3, p##4, p##5, p##6, p##7,

#define VITRINE_ROWS_0(form)
#define VITRINE_ROWS_1(form) VITRINE_ROWS_0(form) form(a)
#define VITRINE_ROWS_2(form) VITRINE_ROWS_1(form) form(b)
#define VITRINE_ROWS_3(form) VITRINE_ROWS_2(form) form(c)
#define VITRINE_ROWS_4(form) VITRINE_ROWS_3(form) form(d)
#define VITRINE_ROWS_5(form) VITRINE_ROWS_4(form) form(e)
#define VITRINE_ROWS_6(form) VITRINE_ROWS_5(form) form(f)
#define VITRINE_ROWS_7(form) VITRINE_ROWS_6(form) form(g)
#define VITRINE_ROWS_8(form) VITRINE_ROWS_7(form) form(h)
#define VITRINE_ROWS_9(form) VITRINE_ROWS_8(form) form(i)
#define VITRINE_ROWS_10(form) VITRINE_ROWS_9(form) form(j)
#define VITRINE_ROWS_11(form) VITRINE_ROWS_10(form) form(k)
#define VITRINE_ROWS_12(form) VITRINE_ROWS_11(form) form(l)
#define VITRINE_ROWS_13(form) VITRINE_ROWS_12(form) form(m)
#define VITRINE_ROWS_14(form) VITRINE_ROWS_13(form) form(n)
#define VITRINE_ROWS_15(form) VITRINE_ROWS_14(form) form(o)

VITRINE_ROW(0, VITRINE_ROWS_0, a) VITRINE_ROW(1, VITRINE_ROWS_1, b)
VITRINE_ROW(2, VITRINE_ROWS_2, c) VITRINE_ROW(3, VITRINE_ROWS_3, d)
VITRINE_ROW(4, VITRINE_ROWS_4, e) VITRINE_ROW(5, VITRINE_ROWS_5, f)
VITRINE_ROW(6, VITRINE_ROWS_6, g) VITRINE_ROW(7, VITRINE_ROWS_7, h)
VITRINE_ROW(8, VITRINE_ROWS_8, i) VITRINE_ROW(9, VITRINE_ROWS_9, j)
VITRINE_ROW(10, VITRINE_ROWS_10, k) VITRINE_ROW(11, VITRINE_ROWS_11, l)
VITRINE_ROW(12, VITRINE_ROWS_12, m) VITRINE_ROW(13, VITRINE_ROWS_13, n)
VITRINE_ROW(14, VITRINE_ROWS_14, o) VITRINE_ROW(15, VITRINE_ROWS_15, p)

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Waddress-of-packed-member"
#define VITRINE_PACKED(count, names, addresses)                                        \
  template <>                                                                          \
  struct PackedBinding<count> {                                                        \
    template <class T>                                                                 \
    static constexpr auto members(T& object) {                                         \
      [[maybe_unused]] auto& [VITRINE_LIST names] = object;                            \
      if constexpr (requires { detail::members_from addresses; })                      \
        return detail::members_from addresses;                                         \
    }                                                                                  \
  };
#define VITRINE_ADDRESSES(p) VITRINE_NAMES(&p)
#define VITRINE_PACKED_ROW(row, before, p)                                                         \
  VITRINE_PACKED(8 * row + 1, (before(VITRINE_NAMES) p##0),                                        \
    (before(VITRINE_ADDRESSES) &p##0))                                                             \
  VITRINE_PACKED(8 * row + 2, (before(VITRINE_NAMES) p##0, p##1),                                  \
    (before(VITRINE_ADDRESSES) &p##0, &p##1))                                                      \
  VITRINE_PACKED(8 * row + 3, (before(VITRINE_NAMES) p##0, p##1, p##2),                            \
    (before(VITRINE_ADDRESSES) &p##0, &p##1, &p##2))                                               \
  VITRINE_PACKED(8 * row + 4, (before(VITRINE_NAMES) p##0, p##1, p##2, p##3),                      \
    (before(VITRINE_ADDRESSES) &p##0, &p##1, &p##2, &p##3))                                        \
  VITRINE_PACKED(8 * row + 5, (before(VITRINE_NAMES) p##0, p##1, p##2, p##3, p##4),                \
    (before(VITRINE_ADDRESSES) &p##0, &p##1, &p##2, &p##3, &p##4))                                 \
  VITRINE_PACKED(8 * row + 6, (before(VITRINE_NAMES) p##0, p##1, p##2, p##3, p##4, p##5),          \
    (before(VITRINE_ADDRESSES) &p##0, &p##1, &p##2, &p##3, &p##4, &p##5))                          \
  VITRINE_PACKED(8 * row + 7, (before(VITRINE_NAMES) p##0, p##1, p##2, p##3, p##4, p##5, p##6),    \
    (before(VITRINE_ADDRESSES) &p##0, &p##1, &p##2, &p##3, &p##4, &p##5, &p##6))                   \
  VITRINE_PACKED(8 * row + 8, (before(VITRINE_NAMES) p##0, p##1, p##2, p##3, p##4, p##5, p##6, p##7),\
    (before(VITRINE_ADDRESSES) &p##0, &p##1, &p##2, &p##3, &p##4, &p##5, &p##6, &p##7))

VITRINE_PACKED_ROW(0, VITRINE_ROWS_0, a) VITRINE_PACKED_ROW(1, VITRINE_ROWS_1, b)
VITRINE_PACKED_ROW(2, VITRINE_ROWS_2, c) VITRINE_PACKED_ROW(3, VITRINE_ROWS_3, d)

#undef VITRINE_PACKED
#undef VITRINE_ADDRESSES
#undef VITRINE_PACKED_ROW
#pragma GCC diagnostic pop
#endif

#undef VITRINE_LIST
#undef VITRINE_BINDING
#undef VITRINE_ROW
#undef VITRINE_BRACES
#undef VITRINE_NAMES
#undef VITRINE_ROWS_0
#undef VITRINE_ROWS_1
#undef VITRINE_ROWS_2
#undef VITRINE_ROWS_3
#undef VITRINE_ROWS_4
#undef VITRINE_ROWS_5
#undef VITRINE_ROWS_6
#undef VITRINE_ROWS_7
#undef VITRINE_ROWS_8
#undef VITRINE_ROWS_9
#undef VITRINE_ROWS_10
#undef VITRINE_ROWS_11
#undef VITRINE_ROWS_12
#undef VITRINE_ROWS_13
#undef VITRINE_ROWS_14
#undef VITRINE_ROWS_15
// clang-format on

}  // namespace vitrine::detail

#if defined(__clang__)
#pragma clang diagnostic pop
#endif
