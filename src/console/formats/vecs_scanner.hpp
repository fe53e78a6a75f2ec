// Reads the almost-JSON that VECS games write, which simdjson refuses: strings hold raw control
// bytes and any encoding, and numbers may be nan, inf or have a decimal comma. The text cannot be
// mended for simdjson first, since only a row's columns tell whether 1,500000 is one value or two.
#pragma once

#include <vitrine/status.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace vitrine::formats {

struct VecsNumber {
  std::string_view text;
  // Set for a whole number of up to 64 bits that was written as one.
  std::optional<std::uint64_t> magnitude;
  bool negative = false;
  double real = 0;
};

// The first fault sticks: after it the text counts as ended, so callers check once, at the end.
class VecsScanner {
 public:
  // A byte-order mark is skipped.
  explicit VecsScanner(std::string_view text);

  // The next byte that is not white space, left unread; 0 at the end.
  char peek() {
    while (at_ != end_ && is_space(*at_)) ++at_;
    return at_ != end_ ? *at_ : '\0';
  }
  bool accept(char symbol) { return peek() == symbol && (++at_, true); }
  // Takes exactly this literal, if it comes next.
  template <std::size_t Size>
  bool accept_exactly(const char (&literal)[Size]) {
    constexpr std::ptrdiff_t length = Size - 1;
    return end_ - at_ >= length && std::memcmp(at_, literal, length) == 0 && (at_ += length, true);
  }
  bool accept_null() { return peek() == 'n' && accept_exactly("null"); }
  void expect(char symbol, const char* expected) {
    if (!accept(symbol)) fail(expected);
  }
  void expect_end();

  // With escapes undone. The view lasts until the next string is read.
  std::string_view read_string(const char* expected);
  // With `decimal_comma`, a comma and exactly six digits after a whole number are its fraction.
  VecsNumber read_number(const char* expected, bool decimal_comma = false);
  // It may be in quotes, as tools write what a double cannot hold.
  std::uint64_t read_unsigned(const char* expected);
  // Returns the text of the value.
  std::string_view skip_value(int depth = 0);

  // Quick ways with the spellings that games use for almost every value. Where another spelling
  // comes next they take nothing, and the functions above are needed.
  bool accept_digits(std::uint64_t& value) {
    const char* stop = end_of_digits(at_, value = 0);
    if (stop == at_ || stop - at_ > 18 || stop == end_ || *stop != ',') return false;
    at_ = stop;
    return true;
  }
  bool accept_six_decimals(double& value) {
    const char* first = at_ + (at_ != end_ && *at_ == '-' ? 1 : 0);
    std::uint64_t millionths = 0;
    const char* point = end_of_digits(first, millionths);
    if (point == first || point - first > 9 || point == end_ || *point != '.') return false;
    const char* stop = end_of_digits(point + 1, millionths);
    if (stop - point != 7 || stop == end_ || *stop != ',') return false;
    value =
        static_cast<double>(static_cast<std::int64_t>(millionths)) / (first == at_ ? 1e6 : -1e6);
    at_ = stop;
    return true;
  }

  // Calls member(key) with the scanner at each value, which it must read or skip.
  template <class Member>
  void read_object(const char* expected, Member member) {
    expect('{', expected);
    if (accept('}')) return;
    do {
      const std::string_view key = read_string("a key in quotes");
      expect(':', "':' after the key");
      if (ok()) member(key);
    } while (accept(','));
    expect('}', "',' or '}'");
  }

  template <class Element>
  void read_array(const char* expected, Element element) {
    expect('[', expected);
    if (accept(']')) return;
    do element();
    while (accept(','));
    expect(']', "',' or ']'");
  }

  [[nodiscard]] std::size_t offset() const { return static_cast<std::size_t>(at_ - begin_); }
  // Goes to an earlier or later offset, and forgets any fault.
  void restart_at(std::size_t offset);

  void fail(std::string_view expected) { fail_at(offset(), expected); }
  void fail_at(std::size_t offset, std::string_view expected);
  [[nodiscard]] bool ok() const { return !fault_offset_; }
  // These four are for after a fault.
  [[nodiscard]] std::size_t fault_offset() const { return *fault_offset_; }
  [[nodiscard]] bool is_cut_off() const;
  [[nodiscard]] std::string fault() const;  // "expected ',' or ']', but found `x`"
  [[nodiscard]] Error error() const;        // "at byte 12: expected ..."

 private:
  static bool is_space(char c) {
    return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t');
  }

  // Appends them to `value`, which wraps beyond 19 digits.
  const char* end_of_digits(const char* from, std::uint64_t& value) const {
    std::uint64_t sum = value;
    for (unsigned digit = 0; from != end_ && (digit = static_cast<unsigned>(*from - '0')) < 10;
         ++from) {
      sum = sum * 10 + digit;
    }
    value = sum;
    return from;
  }

  std::string_view read_escaped_string(const char* start);
  void read_escape();
  std::uint32_t read_code_unit();
  bool read_special_number(VecsNumber& number);
  std::size_t read_digits(std::uint64_t& value);

  const char* begin_;
  const char* at_;
  const char* end_;
  std::string unescaped_;
  std::optional<std::size_t> fault_offset_;
  std::string expected_;
};

}  // namespace vitrine::formats
