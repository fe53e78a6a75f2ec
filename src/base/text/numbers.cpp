#include "base/text/numbers.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "base/text/decimal.hpp"
#include "base/text/text.hpp"

namespace vitrine::text {
namespace {

template <class T, class... Base>
std::optional<Number> read_all(std::string_view text, Base... base) {
  T value{};
  return read_number(text, value, base...) ? std::optional(Number(value)) : std::nullopt;
}

std::optional<Number> parse_magnitude(std::string_view text) {
  if (text.empty() || text[0] == '-' || text[0] == '_') return std::nullopt;
  if (const auto whole = read_all<std::uint64_t>(text)) return whole;
  if (const auto real = read_all<double>(text)) return real;
  std::string digits = lower_case(text);
  std::erase(digits, '_');
  if (digits.starts_with("0x") || digits.starts_with("0b"))
    return read_all<std::uint64_t>(digits.substr(2), digits[1] == 'x' ? 16 : 2);
  if (const auto whole = read_all<std::uint64_t>(digits)) return whole;
  if (digits.ends_with('f')) digits.pop_back();
  return read_all<double>(digits);
}

Number negated(Number magnitude) {
  const std::uint64_t bits = magnitude.bits();
  if (!magnitude.is_integer() || bits == 0) return Number(-magnitude.to_double());
  if (bits <= std::uint64_t{1} << 63) return Number(static_cast<std::int64_t>(0 - bits));
  // Rounding must not bring it back into the range of integers.
  return Number(-std::fmax(magnitude.to_double(), std::nextafter(0x1p63, 0x1p64)));
}

}  // namespace

std::optional<Number> parse_number(std::string_view text) {
  const bool negative = text.starts_with('-');
  const std::optional<Number> magnitude =
      parse_magnitude(text.substr(negative || text.starts_with('+') ? 1 : 0));
  return magnitude && negative ? negated(*magnitude) : magnitude;
}

std::optional<Number> parse_float(std::string_view text) {
  const std::optional<Number> plain = read_all<float>(text);
  return plain ? plain : parse_number(text);
}

std::string rounded_text(double value) {
  if (std::trunc(value) == value && std::abs(value) < 1e15) return number_text(value);
  std::array<char, 32> digits;
  char* const first = digits.data();
  const char* end =
      std::to_chars(first, first + digits.size(), value, std::chars_format::general, 7).ptr;
  text::from_chars(first, end, value);
  return number_text(value);
}

}  // namespace vitrine::text
