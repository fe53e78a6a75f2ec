#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace vitrine::analysis {

// Any integer from -2^63 to 2^64 - 1, or any double. A double alone would make neighbouring 64-bit
// ids equal, so integers stay integers and comparisons between the two kinds are exact.
class Number {
 public:
  Number() = default;
  explicit Number(std::int64_t value);
  explicit Number(std::uint64_t value) : magnitude_(value) {}
  explicit Number(double value) : real_(value), integer_(false) {}

  // Reads all of "12", "-0x1F", "1_000", "1e-9", "2.5f", "nan" or "-inf", in any locale.
  [[nodiscard]] static std::optional<Number> parse(std::string_view text);

  [[nodiscard]] bool is_integer() const { return integer_; }
  [[nodiscard]] double to_double() const;
  // Two's complement, for an integer.
  [[nodiscard]] std::uint64_t bits() const { return negative_ ? 0 - magnitude_ : magnitude_; }
  // The same number as an integer, if it is a whole one in range.
  [[nodiscard]] std::optional<Number> to_integer() const;

  friend std::partial_ordering operator<=>(const Number& a, const Number& b);
  friend bool operator==(const Number& a, const Number& b) { return std::is_eq(a <=> b); }

 private:
  std::uint64_t magnitude_ = 0;
  double real_ = 0;
  bool negative_ = false;
  bool integer_ = true;
};

// The shortest text that reads back as the same value: "0.1", "100000", "1e-9", "-0.0", "nan".
void append_number(std::string& out, float value);
void append_number(std::string& out, double value);
void append_number(std::string& out, const Number& value);

// To seven significant digits, or all of a whole number, for summaries and axes.
[[nodiscard]] std::string rounded_text(double value);

template <class T>
[[nodiscard]] std::string number_text(const T& value) {
  std::string text;
  append_number(text, value);
  return text;
}

}  // namespace vitrine::analysis
