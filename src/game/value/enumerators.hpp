// Between the values of an enum and their names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/lists.hpp"
#include "game/value/types.hpp"

namespace vitrine::value {

// The number that an enumerator stands for, which may be above 2^63.
template <class Type, class Enumerator>
[[nodiscard]] Number number_of(Type type, const Enumerator& enumerator) {
  return truncated(number_kind(type), static_cast<std::uint64_t>(enumerator.value));
}

// The first enumerator with that number. Null if there is none, or if the type is no enum.
template <class Type>
[[nodiscard]] auto* enumerator_with(Type type, Number number) {
  // Files differ in whether the enumerators of a char have a sign.
  const std::uint64_t mask = type->size == 1 ? 0xFF : ~std::uint64_t{0};
  return first_where(type->enumerators, [&](const auto& one) {
    return ((static_cast<std::uint64_t>(one.value) ^ number.bits()) & mask) == 0;
  });
}

// Reads "Red", "Team::Red", or flags as in "read | write".
template <class Type>
[[nodiscard]] std::optional<Number> number_named(Type type, std::string_view text);

// The flags that make up a value of an enum of `size` bytes. Empty unless each of its bits has a
// name, and the enum's names are mostly of single bits.
[[nodiscard]] std::vector<const EnumeratorInfo*> flags_in(std::span<const EnumeratorInfo> all,
                                                          std::size_t size, std::uint64_t value);

// What to add to a message about a name that the enum does not show.
[[nodiscard]] std::string hidden_name_advice(const TypeInfo& type, std::string_view name);

}  // namespace vitrine::value
