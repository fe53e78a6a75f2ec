#include "base/text/decimal.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <string>

namespace vitrine::test {
namespace {

template <class T>
void expect_as_the_standard([[maybe_unused]] const std::string& digits) {
#if defined(__cpp_lib_to_chars)
  const char* const end = digits.data() + digits.size();
  T wanted = 7;
  T got = 7;
  const auto standard = std::from_chars(digits.data(), end, wanted);
  const auto ours = text::read_decimal(digits.data(), end, got);
  EXPECT_EQ(ours.ec, standard.ec) << digits;
  EXPECT_EQ(ours.ptr, standard.ptr) << digits;
  EXPECT_TRUE(got == wanted || (std::isnan(got) && std::isnan(wanted))) << digits;
#else
  GTEST_SKIP() << "the standard library has nothing to compare with";
#endif
}

TEST(Decimal, TheStandInForApplesLibraryReadsAsTheStandardDoes) {
  const char* const pieces[] = {"-", "+", "0",    "1",    "75",  ".",   "e", "E",    "e-",
                                " ", ",", "e400", "0x1p", "inf", "nan", "a", "e-400"};
  std::mt19937 random(1);
  for (int round = 0; round < 20'000 && !HasFailure(); ++round) {
    std::string digits;
    for (auto count = random() % 6; count != 0; --count)
      digits += pieces[random() % std::size(pieces)];
    expect_as_the_standard<float>(digits);
    expect_as_the_standard<double>(digits);
  }
}

}  // namespace
}  // namespace vitrine::test
