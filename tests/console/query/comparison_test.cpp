// Holds the vectorised filter to C++'s own comparisons, for each type and shape of record.
#include <cmath>

#include "console/query/fixtures.hpp"
#include "console/query/random_numbers.hpp"
#include "game/match/range_scan.hpp"

namespace vitrine::analysis {
namespace {

template <class T>
std::string literal_of(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return number_text(value);
  } else {
    return std::to_string(value);
  }
}

template <class T>
void expect_exact_comparisons() {
  // Two tables, so that the second starts in the middle of a word of the mask.
  const std::vector<T> values = random_numbers<T>(300, sizeof(T));
  const View view(SnapshotBuilder()
                      .table(entity_range(0, 70), std::vector(values.begin(), values.begin() + 70))
                      .table(entity_range(70, 230), std::vector(values.begin() + 70, values.end()))
                      .finish());
  for (const T literal : random_numbers<T>(24, 9)) {
    if (std::isnan(static_cast<double>(literal))) continue;
    const auto expect = [&](const char* symbol, bool (*test)(T, T)) {
      const std::string query = view.label(0) + symbol + literal_of(literal);
      std::vector<Row> expected;
      for (Row row = 0; row < values.size(); ++row) {
        if (test(values[row], literal)) expected.push_back(row);
      }
      EXPECT_EQ(filter_rows(view, query)->slice(0, values.size()), expected) << query;
    };
    expect(" == ", [](T a, T b) { return a == b; });
    expect(" != ", [](T a, T b) { return a != b; });
    expect(" < ", [](T a, T b) { return a < b; });
    expect(" <= ", [](T a, T b) { return a <= b; });
    expect(" > ", [](T a, T b) { return a > b; });
    expect(" >= ", [](T a, T b) { return a >= b; });
  }
}

TEST(Comparison, AgreesWithCppForEveryNumericType) {
  expect_exact_comparisons<std::int8_t>();
  expect_exact_comparisons<std::uint8_t>();
  expect_exact_comparisons<std::int16_t>();
  expect_exact_comparisons<std::uint16_t>();
  expect_exact_comparisons<std::int32_t>();
  expect_exact_comparisons<std::uint32_t>();
  expect_exact_comparisons<std::int64_t>();
  expect_exact_comparisons<std::uint64_t>();
  expect_exact_comparisons<float>();
  expect_exact_comparisons<double>();
}

TEST(Comparison, AnIntegerMeetsAFractionOrANumberBeyondItsRange) {
  const View view(snapshot_of<std::uint8_t>({0, 2, 3, 255}));
  const auto found = [&](const char* rest) { return matches(view, view.label(0) + rest); };
  EXPECT_EQ(found(" > 2.5"), "#2 #3");
  EXPECT_EQ(found(" <= 2.5"), "#0 #1");
  EXPECT_EQ(found(" == 2.5"), "");
  EXPECT_EQ(found(" == 258"), "");
  EXPECT_EQ(found(" != -1"), "#0 #1 #2 #3");
  EXPECT_EQ(found(" < nan"), "");
}

TEST(Comparison, TheVectorisedScanAgreesWithThePortableOneAtEveryStride) {
  using Form = NumberLayout::Form;
  std::mt19937_64 random(5);
  for (int round = 0; round < 400; ++round) {
    NumberLayout layout{static_cast<Form>(random() % 3), 1U << random() % 4};
    if (layout.width < 4 && layout.form == Form::real) continue;
    const std::size_t stride = layout.width + std::array{0, 0, 4, 3, 7, 24}[random() % 6];
    const std::size_t count = random() % 2 == 0 ? 64 * (random() % 4) + 4 : random() % 260;
    // The field ends where the memory does, so that a sanitizer sees any load beyond it.
    std::vector<std::byte> records(count * stride);
    for (std::byte& byte : records) byte = static_cast<std::byte>(random());
    layout.offset = static_cast<std::uint32_t>(stride - layout.width);
    const auto [low, high] =
        std::minmax({random() & layout.all_bits(), random() & layout.all_bits()});
    const KeyRange range{layout, low, high, random() % 2 == 0};
    std::vector<std::uint64_t> fast((count + 63) / 64), portable(fast.size());
    scan_range(range, records.data(), stride, count, fast.data());
    scan_range_portably(range, records.data(), stride, count, portable.data());
    ASSERT_EQ(fast, portable) << "width " << layout.width << ", stride " << stride;
  }
}

}  // namespace
}  // namespace vitrine::analysis
