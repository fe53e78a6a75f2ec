// From a console's value to the bits of a number in the game. What does not fit is refused, never
// wrapped or cut.
#pragma once

#include "game/wire/edit.hpp"

#include <vitrine/status.hpp>
#include <vitrine/type_info.hpp>

#include <cstdint>
#include <optional>

namespace vitrine::probing {

// For a number, bool, char, enumeration or entity. The object is the result's low `type.size`
// bytes.
Result<std::uint64_t> bits_of(const wire::FieldValue& value, const TypeInfo& type);
// In two's complement.
Result<std::uint64_t> whole_number(const wire::FieldValue& value, std::int64_t min,
                                   std::uint64_t max);

[[nodiscard]] std::optional<double> as_number(const wire::FieldValue& value);
// Infinite if there is none.
[[nodiscard]] double nearest_float(double number);
[[nodiscard]] Error out_of_range(const wire::FieldValue& value, const wire::FieldValue& min,
                                 const wire::FieldValue& max);

}  // namespace vitrine::probing
