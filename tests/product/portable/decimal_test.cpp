// Whichever library reads decimals on this system must give these answers.
#include "base/text/decimal.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <string_view>
#include <utility>

namespace vitrine::test {
namespace {

template <class T>
void expect_the_standards_answers() {
  T value = 0;
  const auto read = [&](std::string_view digits) {
    const auto result = text::from_chars(digits.data(), digits.data() + digits.size(), value);
    return std::pair(result.ec, static_cast<int>(result.ptr - digits.data()));
  };
  const struct {
    const char* digits;
    int length;
    T value;
  } numbers[] = {{"-1.75", 5, -1.75}, {".75", 3, 0.75}, {"1.", 2, 1},          {"75E-2", 5, 0.75},
                 {"1e+1", 4, 10},     {"1e", 1, 1},     {"1e-a", 1, 1},        {"1,75", 1, 1},
                 {"0x1p1", 1, 0},     {"1 1", 1, 1},    {"-inf", 4, -INFINITY}};
  for (const auto& number : numbers) {
    EXPECT_EQ(read(number.digits), std::pair(std::errc{}, number.length)) << number.digits;
    EXPECT_EQ(value, number.value) << number.digits;
  }
  EXPECT_EQ(read("nan"), std::pair(std::errc{}, 3));
  EXPECT_TRUE(std::isnan(value));
  for (const char* digits : {"", "-", "+1", " 1", ".", "e1", "a"})
    EXPECT_EQ(read(digits), std::pair(std::errc::invalid_argument, 0)) << digits;
  for (const char* digits : {"10e400", "1e-400"})
    EXPECT_EQ(read(digits), std::pair(std::errc::result_out_of_range, 6)) << digits;
}

TEST(Decimal, AFloatReadsAsTheStandardSays) { expect_the_standards_answers<float>(); }
TEST(Decimal, ADoubleReadsAsTheStandardSays) { expect_the_standards_answers<double>(); }

}  // namespace
}  // namespace vitrine::test
