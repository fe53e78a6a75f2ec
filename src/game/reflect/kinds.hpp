// The families that kinds fall into, and the C++ type of each kind of number.
#pragma once

#include <vitrine/type_info.hpp>

#include <cstddef>
#include <cstdint>

#include "base/number.hpp"

namespace vitrine {

[[nodiscard]] constexpr bool is_integer(Kind kind) {
  return kind >= Kind::int8 && kind <= Kind::uint64;
}
// A char has a sign even where the compiler gives it none, so that files mean the same everywhere.
[[nodiscard]] constexpr bool is_signed(Kind kind) {
  return kind >= Kind::character && kind <= Kind::int64;
}
// An integer, a bool or a char: what an enum can be made of.
[[nodiscard]] constexpr bool is_whole(Kind kind) {
  return kind >= Kind::boolean && kind <= Kind::uint64;
}
[[nodiscard]] constexpr bool is_floating(Kind kind) {
  return kind == Kind::float32 || kind == Kind::float64;
}
[[nodiscard]] constexpr bool is_number(Kind kind) { return is_integer(kind) || is_floating(kind); }
// Whether it can be read as a number. Enums and pointers count.
[[nodiscard]] constexpr bool is_numeric(Kind kind) {
  return (kind >= Kind::boolean && kind <= Kind::enumeration) || kind == Kind::pointer;
}
// A value of up to eight bytes that can be set, and that has no parts.
[[nodiscard]] constexpr bool is_scalar(Kind kind) {
  return kind >= Kind::boolean && kind <= Kind::entity;
}
[[nodiscard]] constexpr bool is_class(Kind kind) {
  return kind == Kind::structure || kind == Kind::opaque;
}
[[nodiscard]] constexpr bool is_list(Kind kind) {
  return kind == Kind::array || kind == Kind::vector;
}
// Its number of elements can change.
[[nodiscard]] constexpr bool is_sequence(Kind kind) {
  return kind == Kind::vector || kind == Kind::optional;
}
[[nodiscard]] constexpr bool has_elements(Kind kind) {
  return kind == Kind::array || is_sequence(kind);
}
[[nodiscard]] constexpr bool has_element_type(Kind kind) {
  return has_elements(kind) || kind == Kind::enumeration;
}

[[nodiscard]] constexpr bool is_keyed(Form form) {
  return form >= Form::set && form <= Form::multimap;
}
[[nodiscard]] constexpr bool is_map(Form form) {
  return form == Form::map || form == Form::multimap;
}
[[nodiscard]] constexpr bool has_unique_keys(Form form) {
  return form == Form::set || form == Form::map;
}
[[nodiscard]] constexpr bool is_owning_pointer(Form form) {
  return form == Form::unique || form == Form::shared;
}

// Calls visit with a zero of the type in which a whole or floating kind is stored.
template <class Visit>
decltype(auto) with_number_type(Kind kind, Visit visit) {
  switch (kind) {
    case Kind::boolean:
    case Kind::uint8:
      return visit(std::uint8_t{});
    case Kind::character:
    case Kind::int8:
      return visit(std::int8_t{});
    case Kind::int16:
      return visit(std::int16_t{});
    case Kind::uint16:
      return visit(std::uint16_t{});
    case Kind::int32:
      return visit(std::int32_t{});
    case Kind::uint32:
      return visit(std::uint32_t{});
    case Kind::int64:
      return visit(std::int64_t{});
    case Kind::float32:
      return visit(float{});
    case Kind::float64:
      return visit(double{});
    default:
      return visit(std::uint64_t{});
  }
}

[[nodiscard]] inline std::size_t size_of(Kind number) {
  return with_number_type(number, [](auto zero) { return sizeof zero; });
}

// What `bits` becomes when it is stored in a whole kind.
[[nodiscard]] inline Number truncated(Kind whole, std::uint64_t bits) {
  if (whole == Kind::boolean) return Number(bits != 0);
  return with_number_type(whole,
                          [&](auto zero) { return Number(static_cast<decltype(zero)>(bits)); });
}

// Calls the visitor's function for the kind. Whatever treats each kind in its own way goes through
// here, so the compiler lists the places that a new kind has yet to reach.
template <class Visitor, class... Arguments>
decltype(auto) visit_kind(Kind kind, Visitor& visitor, Arguments&&... arguments) {
  switch (kind) {
    case Kind::opaque:
    case Kind::pointer:
      return visitor.opaque(arguments...);
    case Kind::string:
      return visitor.string(arguments...);
    case Kind::structure:
      return visitor.structure(arguments...);
    case Kind::array:
    case Kind::vector:
      return visitor.list(arguments...);
    case Kind::optional:
      return visitor.optional(arguments...);
    default:
      return visitor.scalar(arguments...);
  }
}

}  // namespace vitrine
