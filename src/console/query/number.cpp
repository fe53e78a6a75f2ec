#include "console/query/number.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/text/decimal.hpp"
#include "base/text/text.hpp"
#include "game/snapshot/exact_order.hpp"

namespace vitrine::analysis {
namespace {

constexpr double two_to_63 = 9223372036854775808.0;
constexpr double two_to_64 = 18446744073709551616.0;

template <class T, class Format>
bool read_all(std::string_view text, T& value, Format format) {
  const char* const end = text.data() + text.size();
  const auto result = text::from_chars(text.data(), end, value, format);
  return result.ec == std::errc{} && result.ptr == end;
}

std::optional<Number> signed_integer(std::uint64_t magnitude, bool negative) {
  if (!negative) return Number(magnitude);
  if (magnitude == 0) return Number(-0.0);
  if (magnitude > std::uint64_t{1} << 63) {
    // Rounding must not bring it back into the range of integers.
    const double beyond = std::nextafter(two_to_63, two_to_64);
    return Number(-std::fmax(static_cast<double>(magnitude), beyond));
  }
  return Number(static_cast<std::int64_t>(0 - magnitude));
}

std::partial_ordering compare_with_real(const Number& integer, double real) {
  return integer.to_double() < 0
             ? detail::compare_exactly(static_cast<std::int64_t>(integer.bits()), real)
             : detail::compare_exactly(integer.bits(), real);
}

std::partial_ordering reversed(std::partial_ordering order) {
  if (std::is_lt(order)) return std::partial_ordering::greater;
  return std::is_gt(order) ? std::partial_ordering::less : order;
}

template <class Real>
void append_real(std::string& out, Real value, Real largest_plain) {
  if (std::isnan(value)) {
    out += "nan";
    return;
  }
  if (value == 0) {
    out += std::signbit(value) ? "-0.0" : "0";
    return;
  }
  const bool plain = std::abs(value) >= Real(1e-4) && std::abs(value) < largest_plain;
  std::array<char, 40> digits;
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value, format).ptr;
  const std::string_view text(digits.data(), static_cast<std::size_t>(end - digits.data()));
  const std::size_t exponent = plain ? std::string_view::npos : text.find('e');
  out += text.substr(0, exponent);
  if (exponent == std::string_view::npos) return;
  out += text[exponent + 1] == '-' ? "e-" : "e";
  out += text.substr(text.find_first_not_of('0', exponent + 2));
}

}  // namespace

Number::Number(std::int64_t value)
    : magnitude_(value < 0 ? 0 - static_cast<std::uint64_t>(value)
                           : static_cast<std::uint64_t>(value)),
      negative_(value < 0) {}

std::optional<Number> Number::parse(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || text[0] == '-' || text[0] == '_') return std::nullopt;
  std::string digits = text::lower_case(text);
  std::erase(digits, '_');

  std::uint64_t magnitude = 0;
  if (digits.starts_with("0x") || digits.starts_with("0b")) {
    if (!read_all(digits.substr(2), magnitude, digits[1] == 'x' ? 16 : 2)) return std::nullopt;
    return signed_integer(magnitude, negative);
  }
  if (read_all(digits, magnitude, 10)) return signed_integer(magnitude, negative);
  if (digits.ends_with('f') && digits != "inf") digits.pop_back();
  double real = 0;
  if (!read_all(digits, real, std::chars_format::general)) return std::nullopt;
  return Number(negative ? -real : real);
}

double Number::to_double() const {
  if (!integer_) return real_;
  const auto magnitude = static_cast<double>(magnitude_);
  return negative_ ? -magnitude : magnitude;
}

std::optional<Number> Number::to_integer() const {
  if (integer_) return *this;
  if (!(real_ >= -two_to_63 && real_ < two_to_64) || std::trunc(real_) != real_) {
    return std::nullopt;
  }
  return real_ < 0 ? Number(static_cast<std::int64_t>(real_))
                   : Number(static_cast<std::uint64_t>(real_));
}

std::partial_ordering operator<=>(const Number& a, const Number& b) {
  if (!a.integer_ && !b.integer_) return a.real_ <=> b.real_;
  if (!b.integer_) return compare_with_real(a, b.real_);
  if (!a.integer_) return reversed(compare_with_real(b, a.real_));
  if (a.negative_ != b.negative_) return b.negative_ <=> a.negative_;
  return a.negative_ ? b.magnitude_ <=> a.magnitude_ : a.magnitude_ <=> b.magnitude_;
}

void append_number(std::string& out, float value) { append_real(out, value, 1e9F); }
void append_number(std::string& out, double value) { append_real(out, value, 1e15); }

void append_number(std::string& out, const Number& value) {
  if (!value.is_integer()) return append_number(out, value.to_double());
  const bool negative = value.to_double() < 0;
  if (negative) out += '-';
  std::array<char, 24> digits;
  const std::uint64_t magnitude = negative ? 0 - value.bits() : value.bits();
  out.append(digits.data(),
             std::to_chars(digits.data(), digits.data() + digits.size(), magnitude).ptr);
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

}  // namespace vitrine::analysis
