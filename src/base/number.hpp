#pragma once

#include <bit>
#include <cmath>
#include <compare>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>

namespace vitrine {

// Any integer from -2^63 to 2^64 - 1, or any float or double. A double alone would make
// neighbouring 64-bit ids equal, so integers stay integers and comparisons between the two kinds
// are exact.
class Number {
 public:
  Number() = default;
  template <class T>
    requires std::is_arithmetic_v<T>
  explicit Number(T value) {
    if constexpr (std::is_floating_point_v<T>) {
      bits_ = std::bit_cast<std::uint64_t>(double{value});
      form_ = sizeof(T) == sizeof(float) ? Form::single : Form::wide;
    } else {
      bits_ = static_cast<std::uint64_t>(+value);
      if constexpr (std::is_signed_v<T>) form_ = value < 0 ? Form::negative : Form::natural;
    }
  }

  [[nodiscard]] bool is_integer() const { return form_ <= Form::negative; }
  // Two's complement, for an integer.
  [[nodiscard]] std::uint64_t bits() const { return bits_; }

  [[nodiscard]] double to_double() const {
    if (!is_integer()) return std::bit_cast<double>(bits_);
    return form_ == Form::negative ? static_cast<double>(static_cast<std::int64_t>(bits_))
                                   : static_cast<double>(bits_);
  }

  // The same number as an integer, if it is a whole one in range.
  [[nodiscard]] std::optional<Number> to_integer() const {
    if (is_integer()) return *this;
    const double real = to_double();
    if (!(real >= -0x1p63 && real < 0x1p64) || std::trunc(real) != real) return std::nullopt;
    return real < 0 ? Number(static_cast<std::int64_t>(real))
                    : Number(static_cast<std::uint64_t>(real));
  }

  // Nothing if it does not fit. An integer must hold it exactly. A float may round it, but not to
  // infinity.
  template <class T>
  [[nodiscard]] std::optional<T> to() const {
    if constexpr (std::is_floating_point_v<T>) {
      constexpr double rounds_to_infinity = 0x1.ffffffp127;
      const double real = to_double();
      if (sizeof(T) == sizeof(float) && std::abs(real) >= rounds_to_infinity && !std::isinf(real))
        return std::nullopt;
      return static_cast<T>(real);
    } else {
      using Limits = std::numeric_limits<T>;
      const std::optional<Number> whole = to_integer();
      const bool fits = whole && (whole->form_ == Form::negative
                                      ? static_cast<std::int64_t>(whole->bits_) >=
                                            static_cast<std::int64_t>(Limits::min())
                                      : whole->bits_ <= static_cast<std::uint64_t>(Limits::max()));
      return fits ? std::optional(static_cast<T>(whole->bits_)) : std::nullopt;
    }
  }

  // Text such as 4503599627370497.5 has lost digits on its way here.
  [[nodiscard]] bool may_lack_digits() const {
    return !is_integer() && std::abs(to_double()) >= 0x1p52;
  }

  friend std::partial_ordering operator<=>(const Number& a, const Number& b);
  friend bool operator==(const Number& a, const Number& b) { return std::is_eq(a <=> b); }
  friend void append_number(std::string& out, const Number& value);

 private:
  enum class Form : std::uint8_t { natural, negative, single, wide };

  std::uint64_t bits_ = 0;  // of the integer, or of the double
  Form form_ = Form::natural;
};

// The shortest text that reads back as the same value: "0.1", "100000", "1e-9", "-0.0", "nan".
void append_number(std::string& out, const Number& value);
template <class T>
  requires std::is_arithmetic_v<T>
void append_number(std::string& out, T value) {
  append_number(out, Number(value));
}

template <class T>
[[nodiscard]] std::string number_text(const T& value) {
  std::string text;
  append_number(text, value);
  return text;
}

}  // namespace vitrine
