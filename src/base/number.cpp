#include "base/number.hpp"

#include <array>
#include <charconv>
#include <string_view>

namespace vitrine {
namespace {

using Digits = std::array<char, 40>;

template <class... Arguments>
std::string_view print(Digits& digits, Arguments... arguments) {
  return {digits.data(), std::to_chars(digits.data(), &digits.back(), arguments...).ptr};
}

template <class Real>
void append_real(std::string& out, Real value, Real largest_plain) {
  Digits digits;
  if (std::isnan(value)) {
    out += "nan";
  } else if (value == 0) {
    out += std::signbit(value) ? "-0.0" : "0";
  } else if (std::isinf(value) ||
             (std::abs(value) >= Real(1e-4) && std::abs(value) < largest_plain)) {
    out += print(digits, value, std::chars_format::fixed);
  } else {
    const std::string_view text = print(digits, value, std::chars_format::scientific);
    const std::size_t exponent = text.find('e');
    out += text.substr(0, exponent + (text[exponent + 1] == '-' ? 2 : 1));
    out += text.substr(text.find_first_not_of('0', exponent + 2));
  }
}

}  // namespace

std::partial_ordering operator<=>(const Number& a, const Number& b) {
  if (a.is_integer() && b.is_integer())
    return a.form_ == b.form_ ? a.bits_ <=> b.bits_ : b.form_ <=> a.form_;
  // Rounding keeps order, so only a tie with an integer needs a closer look.
  const std::partial_ordering rough = a.to_double() <=> b.to_double();
  if (std::is_neq(rough) || a.is_integer() == b.is_integer()) return rough;
  // The largest integers round up to a number that no integer can hold.
  const std::optional<Number> first = a.to_integer();
  const std::optional<Number> second = b.to_integer();
  return first && second ? *first <=> *second : !first <=> !second;
}

void append_number(std::string& out, const Number& value) {
  if (value.form_ == Number::Form::single)
    return append_real(out, static_cast<float>(value.to_double()), 1e9F);
  if (value.form_ == Number::Form::wide) return append_real(out, value.to_double(), 1e15);
  Digits digits;
  out += value.form_ == Number::Form::negative
             ? print(digits, static_cast<std::int64_t>(value.bits_))
             : print(digits, value.bits_);
}

}  // namespace vitrine
