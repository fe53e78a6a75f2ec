#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/number.hpp"

namespace vitrine::text {

// Reads all of "12", "-0x1F", "1_000", "1e-9", "2.5f", "nan" or "-inf", in any locale.
[[nodiscard]] std::optional<Number> parse_number(std::string_view text);
// The same for a float, to which a decimal goes in one step: by way of a double it may round twice.
[[nodiscard]] std::optional<Number> parse_float(std::string_view text);

// To seven significant digits, or all of a whole number, for summaries and axes.
[[nodiscard]] std::string rounded_text(double value);

}  // namespace vitrine::text
