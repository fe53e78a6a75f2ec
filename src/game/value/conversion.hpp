// The one policy for putting a number, a name or an entity into a field. Saves, edits, scenes,
// JSON, Lua and the C API all follow it. What does not fit is refused, never wrapped or cut.
//
// - An integer takes whole numbers in its range, a bool 0 and 1, and a float whatever does not
// round
//   to infinity.
// - A char takes one byte of text, or -128 to 255, since programs write a byte in either way.
// - An enum takes its names, and any number that its integer can hold.
#pragma once

#include <vitrine/entity.hpp>
#include <vitrine/status.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "game/value/types.hpp"

namespace vitrine::value {

// Both take a whole or floating kind.
[[nodiscard]] inline Number load_number(Kind kind, const void* source) {
  return with_number_type(
      kind, [&](auto zero) { return Number(detail::load_bytes<decltype(zero)>(source)); });
}

// False, with nothing written, if it does not fit.
inline bool store_number(Kind kind, Number number, void* target) {
  const auto store = [&](auto zero) {
    const auto fitted = number.to<decltype(zero)>();
    if (fitted) detail::store_bytes(target, *fitted);
    return fitted.has_value();
  };
  if (kind == Kind::boolean) return store(bool{});
  return with_number_type(kind, store) || (kind == Kind::character && store(std::uint8_t{}));
}

// The lowest and the highest finite number that it takes.
struct NumberLimits {
  Number min;
  Number max;
};
[[nodiscard]] NumberLimits limits_of(Kind number);

// A value on its way into a field. The order is part of the protocol.
using Scalar = std::variant<bool, std::int64_t, std::uint64_t, double, std::string, Entity>;

[[nodiscard]] std::optional<Number> number_in(const Scalar& value);
[[nodiscard]] Scalar scalar_of(Number number);

// For a type that is_scalar(). False, with nothing written, if the value does not fit.
template <class Type>
bool store_scalar(Type type, const Scalar& value, void* target);

// For a message: "true or false", "a whole number from 0 to 255", "one of red, green, or a number".
template <class Type>
[[nodiscard]] std::string what_it_takes(Type type);

// Refuses a number outside the range that a field's hints give it.
Status check_range(Kind kind, Number number, double min, double max);

}  // namespace vitrine::value
