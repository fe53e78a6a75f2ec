// Between the values of an enum and their names. A value is its 64-bit two's complement.
#pragma once

#include <vitrine/type_info.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine::reflect {

using Enumerators = std::span<const EnumeratorInfo>;

[[nodiscard]] const EnumeratorInfo* enumerator_with(Enumerators all, std::uint64_t value);

// The flags that make up a value of an enum of `size` bytes. Empty unless each of its bits has a
// name, and the enum's names are mostly of single bits.
[[nodiscard]] std::vector<const EnumeratorInfo*> flags_in(Enumerators all, std::size_t size,
                                                          std::uint64_t value);

// Reads "read", or flags as in "read | write".
[[nodiscard]] std::optional<std::uint64_t> value_named(Enumerators all, std::string_view text);

// What to add to a message about a name that the enum does not show.
[[nodiscard]] std::string hidden_name_advice(const TypeInfo& type, std::string_view name);

}  // namespace vitrine::reflect
