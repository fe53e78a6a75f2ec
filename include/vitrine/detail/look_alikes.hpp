// Classes of other libraries that are known by their shape: vectors, colours and matrices like
// GLM's, and strong types. Each must be no larger than what is seen of it, so that nothing stays
// hidden.
#pragma once

#include <vitrine/detail/typed_operations.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace vitrine::detail {

template <class Member>
concept NumberMember = std::is_arithmetic_v<Member> && !std::is_const_v<Member>;

// Whether T has a public number of that name, and the function that adds it as a field.
#define VITRINE_COORDINATE(name)                                                               \
  template <class T>                                                                           \
  inline constexpr std::size_t size_of_##name = 0;                                             \
  template <class T>                                                                           \
    requires NumberMember<decltype(T::name)> &&                                                \
                 std::is_member_object_pointer_v<decltype(&T::name)>                           \
  inline constexpr std::size_t size_of_##name<T> = sizeof(T::name);                            \
  template <class T>                                                                           \
  VITRINE_HIDDEN void add_##name(TypeBuilder& builder) {                                       \
    if constexpr (size_of_##name<T> != 0) {                                                    \
      builder.add_field(#name, builder.offset_in_sample(&object_at<T>(builder.sample()).name), \
                        type_slot<decltype(T::name)>);                                         \
    }                                                                                          \
  }
VITRINE_COORDINATE(x)
VITRINE_COORDINATE(y)
VITRINE_COORDINATE(z)
VITRINE_COORDINATE(w)
VITRINE_COORDINATE(r)
VITRINE_COORDINATE(g)
VITRINE_COORDINATE(b)
VITRINE_COORDINATE(a)
#undef VITRINE_COORDINATE

// Three numbers that are aligned for SIMD leave room for a fourth.
template <class T>
consteval bool is_filled_by(std::size_t first, std::size_t second, std::size_t third,
                            std::size_t fourth) {
  const std::size_t size = first + second + third + fourth;
  return first != 0 &&
         (size == sizeof(T) || (third != 0 && size + third == sizeof(T) && alignof(T) > size));
}

template <class T>
concept Coordinates = is_filled_by<T>(size_of_x<T>, size_of_y<T>, size_of_z<T>, size_of_w<T>);

template <class T>
concept Channels = is_filled_by<T>(size_of_r<T>, size_of_g<T>, size_of_b<T>, size_of_a<T>);

template <class T>
concept Matrix = requires(T& matrix) {
  { matrix[0] } -> std::same_as<typename T::col_type&>;
  requires Coordinates<typename T::col_type>;
  requires sizeof(T) == sizeof(typename T::col_type) * static_cast<std::size_t>(T::length());
};

template <class T>
  requires requires(const T& strong) { strong.value(); }
auto wrapped_in(const T& strong, int) -> decltype(strong.value()) {
  return strong.value();
}

template <class T>
auto wrapped_in(const T& strong, long) -> decltype(strong.get()) {
  return strong.get();
}

template <class T>
  requires std::is_member_object_pointer_v<decltype(&T::value)>
auto wrapped_in(const T& strong, short) -> decltype((strong.value)) {
  return strong.value;
}

template <class T>
using Unwrapped = decltype(detail::wrapped_in(std::declval<const T&>(), 0));

// A view has the size of a pointer too, but seldom a default constructor.
template <class T>
concept MayHoldAddress = sizeof(T) >= sizeof(void*) && !std::is_default_constructible_v<T>;

// It is made from one value, gives that back, and has room for nothing else. A fixed-point number
// that gives a float holds an integer, which the last test notices.
template <class T, class Value = std::remove_cvref_t<Unwrapped<T>>>
concept WrapsOne = Complete<Value> && sizeof(Value) == sizeof(T) && !std::is_same_v<Value, T> &&
                   !std::is_polymorphic_v<T> && std::is_constructible_v<T, Value> &&
                   (std::is_lvalue_reference_v<Unwrapped<T>> ||
                    (Trivial<T> && Trivial<Value> && !MayHoldAddress<T>)) &&
                   (!Trivial<T> || std::has_unique_object_representations_v<T> ==
                                       std::has_unique_object_representations_v<Value>);

template <class T>
VITRINE_HIDDEN bool describe_strong_type(TypeBuilder& builder) {
  // It could hold the address of its value instead.
  if constexpr (std::is_lvalue_reference_v<Unwrapped<T>> && sizeof(T) >= sizeof(void*)) {
    void* const sample = builder.sample();
    if (detail::address_of(detail::wrapped_in(object_at<T>(sample), 0)) != sample) return false;
  }
  builder.look_like(type_slot<std::remove_cvref_t<Unwrapped<T>>>);
  return true;
}

// False if nothing can be seen of it.
template <class T>
VITRINE_HIDDEN bool describe_look_alike(TypeBuilder& builder) {
  if constexpr (Coordinates<T>) {
    add_x<T>(builder), add_y<T>(builder), add_z<T>(builder), add_w<T>(builder);
    builder.derive_padding();
  } else if constexpr (Channels<T>) {
    add_r<T>(builder), add_g<T>(builder), add_b<T>(builder), add_a<T>(builder);
    builder.derive_padding();
  } else if constexpr (Matrix<T>) {
    builder.set_array(type_slot<typename T::col_type>, static_cast<std::size_t>(T::length()));
  } else if constexpr (requires { requires WrapsOne<T>; }) {
    return describe_strong_type<T>(builder);
  } else {
    return false;
  }
  return true;
}

}  // namespace vitrine::detail
