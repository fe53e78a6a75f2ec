#include "console/formats/vecs_scanner.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "base/bytes.hpp"
#include "base/text/decimal.hpp"
#include "base/text/text.hpp"

namespace vitrine::formats {
namespace {

constexpr int max_skipped_depth = 64;
constexpr std::size_t vecs_decimals = 6;

// Looks at eight bytes at a time.
const char* find_quote_or_backslash(const char* from, const char* end) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  const auto zero_bytes = [](std::uint64_t word) { return (word - ones) & ~word & ones << 7; };
  for (; end - from >= 8; from += 8) {
    const auto word = detail::load_bytes<std::uint64_t>(from);
    const std::uint64_t found = zero_bytes(word ^ ones * '"') | zero_bytes(word ^ ones * '\\');
    if (found != 0) return from + std::countr_zero(found) / 8;
  }
  while (from != end && *from != '"' && *from != '\\') ++from;
  return from;
}

// A long double of the game may lie beyond the range of a double.
double parse_long_decimal(std::string text) {
  std::replace(text.begin(), text.end(), ',', '.');
  double value = 0;
  if (text::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc())
    return value;
  const bool tiny = text.find('-', 1) != std::string::npos;
  return std::copysign(tiny ? 0.0 : HUGE_VAL, text.front() == '-' ? -1.0 : 1.0);
}

}  // namespace

VecsScanner::VecsScanner(std::string_view text)
    : begin_(text.data()), at_(begin_), end_(begin_ + text.size()) {
  accept_exactly("\xEF\xBB\xBF");
}

void VecsScanner::expect_end() {
  peek();
  if (at_ != end_) fail("the end of the text");
}

std::string_view VecsScanner::read_string(const char* expected) {
  if (!accept('"')) return fail(expected), std::string_view();
  const char* start = at_;
  const char* stop = find_quote_or_backslash(start, end_);
  at_ = stop;
  if (stop == end_ || *stop != '"') return read_escaped_string(start);
  ++at_;
  return {start, static_cast<std::size_t>(stop - start)};
}

std::string_view VecsScanner::read_escaped_string(const char* start) {
  unescaped_.assign(start, at_);
  while (at_ != end_) {
    const char c = *at_++;
    if (c == '"') return unescaped_;
    if (c == '\\') {
      read_escape();
    } else {
      unescaped_ += c;
    }
  }
  fail("the closing quote of the string at byte " + std::to_string(start - 1 - begin_));
  return {};
}

void VecsScanner::read_escape() {
  constexpr std::string_view letters = "\"\\/bfnrt";
  constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
  if (accept_exactly("u")) {
    std::uint32_t code = read_code_unit();
    const char* after_first = at_;
    if (code >> 10 == 0xd800 >> 10 && accept_exactly("\\u")) {
      const std::uint32_t low = read_code_unit();
      if (low >> 10 == 0xdc00 >> 10) {
        code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
      } else if (ok()) {
        at_ = after_first;
      }
    }
    return text::append_character(unescaped_, code);
  }
  const std::size_t index = at_ == end_ ? letters.npos : letters.find(*at_);
  if (index == letters.npos) return fail("one of \" \\ / b f n r t u after a backslash");
  unescaped_ += meanings[index];
  ++at_;
}

std::uint32_t VecsScanner::read_code_unit() {
  std::uint32_t code = 0;
  const char* start = at_;
  at_ = std::from_chars(at_, at_ + std::min<std::ptrdiff_t>(4, end_ - at_), code, 16).ptr;
  if (at_ - start != 4) fail("four hexadecimal digits after \\u");
  return code;
}

// Returns their number.
std::size_t VecsScanner::read_digits(std::uint64_t& value) {
  const char* start = std::exchange(at_, end_of_digits(at_, value));
  return static_cast<std::size_t>(at_ - start);
}

bool VecsScanner::read_special_number(VecsNumber& number) {
  if (accept_exactly("inf") || accept_exactly("Infinity")) {
    number.real = std::numeric_limits<double>::infinity();
  } else if (accept_exactly("nan(ind)") || accept_exactly("nan(snan)") || accept_exactly("nan") ||
             accept_exactly("NaN")) {
    number.real = std::numeric_limits<double>::quiet_NaN();
  } else {
    return false;
  }
  number.real = std::copysign(number.real, number.negative ? -1.0 : 1.0);
  return true;
}

VecsNumber VecsScanner::read_number(const char* expected, bool decimal_comma) {
  VecsNumber number;
  peek();
  const char* start = at_;
  const auto text = [&] { return std::string_view(start, static_cast<std::size_t>(at_ - start)); };
  number.negative = accept_exactly("-");
  std::uint64_t mantissa = 0;
  const std::size_t whole_digits = read_digits(mantissa);
  if (whole_digits == 0) {
    if (!read_special_number(number)) return fail(expected), VecsNumber();
    number.text = text();
    return number;
  }

  std::size_t decimals = 0;
  if (accept_exactly(".")) {
    decimals = read_digits(mantissa);
    if (decimals == 0) return fail("a digit"), VecsNumber();
  } else if (const char* comma = at_; decimal_comma && accept_exactly(",")) {
    std::uint64_t longer = mantissa;
    if (read_digits(longer) == vecs_decimals) {
      decimals = vecs_decimals;
      mantissa = longer;
    } else {
      at_ = comma;
    }
  }
  const bool has_exponent = accept_exactly("e") || accept_exactly("E");
  if (has_exponent) {
    if (!accept_exactly("-")) accept_exactly("+");
    if (std::uint64_t ignored = 0; read_digits(ignored) == 0) return fail("a digit"), VecsNumber();
  }
  number.text = text();

  if (decimals == 0 && !has_exponent &&
      (whole_digits <= 19 ||
       std::from_chars(at_ - whole_digits, at_, mantissa).ec == std::errc())) {
    number.magnitude = mantissa;
  }
  if (number.magnitude ||
      (!has_exponent && whole_digits + decimals <= 15 && decimals <= vecs_decimals)) {
    // Both are exact as doubles, so their quotient is rounded correctly.
    constexpr double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
    const double value = static_cast<double>(mantissa) / powers[decimals];
    number.real = number.negative ? -value : value;
  } else {
    number.real = parse_long_decimal(std::string(number.text));
  }
  return number;
}

std::uint64_t VecsScanner::read_unsigned(const char* expected) {
  const bool quoted = accept('"');
  const char* start = at_;
  std::uint64_t value = 0;
  const std::size_t digits = read_digits(value);
  // Some tools write 4.0 for 4. A longer number may have lost digits on the way.
  if (digits != 0 && digits <= 15 && accept_exactly(".0")) {
    while (accept_exactly("0")) {
    }
  }
  if (digits == 0 || (digits > 19 && std::from_chars(start, at_, value).ec != std::errc()) ||
      (at_ != end_ && std::string_view(".eE123456789").find(*at_) != std::string_view::npos)) {
    return fail_at(static_cast<std::size_t>(start - begin_), expected), 0;
  }
  if (quoted) expect('"', "the closing quote");
  return value;
}

std::string_view VecsScanner::skip_value(int depth) {
  const char first = peek();
  const char* start = at_;
  if (depth == max_skipped_depth) {
    fail("no more than 64 levels of nesting");
  } else if (first == '{') {
    read_object("", [&](std::string_view) { skip_value(depth + 1); });
  } else if (first == '[') {
    read_array("", [&] { skip_value(depth + 1); });
  } else if (first == '"') {
    read_string("");
  } else if (!accept_null() && !accept_exactly("true") && !accept_exactly("false")) {
    read_number("a value");
  }
  return {start, static_cast<std::size_t>(at_ - start)};
}

void VecsScanner::restart_at(std::size_t offset) {
  at_ = begin_ + offset;
  fault_offset_.reset();
}

void VecsScanner::fail_at(std::size_t offset, std::string_view expected) {
  if (ok()) {
    fault_offset_ = offset;
    expected_ = expected;
  }
  at_ = end_;
}

bool VecsScanner::is_cut_off() const {
  const std::string_view rest(begin_ + *fault_offset_, end_);
  // The text may also end within a word.
  constexpr std::string_view words[] = {"nan", "inf", "(ind)", "null", "true", "false"};
  return std::ranges::any_of(
      words, [&](std::string_view word) { return word != rest && word.starts_with(rest); });
}

std::string VecsScanner::fault() const {
  const std::string_view rest(begin_ + *fault_offset_, end_);
  return "expected " + expected_ + ", but found `" + text::printable(rest.substr(0, 20)) + "`";
}

Error VecsScanner::error() const {
  if (is_cut_off())
    return {"cut off at byte " + std::to_string(end_ - begin_) + ": expected " + expected_};
  return {"at byte " + std::to_string(*fault_offset_) + ": " + fault()};
}

}  // namespace vitrine::formats
