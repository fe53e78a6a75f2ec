#include <bit>
#include <cmath>
#include <random>

#include "base/text/numbers.hpp"
#include "console/query/fixtures.hpp"

namespace vitrine::analysis {
namespace {

std::vector<std::string> odd_cells(const char* field) {
  const RowList rows =
      *filter_rows(oddities(), oddities().label(oddities().find_field(field)->component));
  std::vector<std::string> cells;
  rows.for_each(
      [&](Row row) { cells.push_back(cell_text(oddities(), row, *oddities().find_field(field))); });
  return cells;
}

TEST(ValueText, ShowsHardNumbersAsTheyAre) {
  EXPECT_THAT(odd_cells("double"),
              ElementsAre("nan", "-0.0", "1e-9", "inf", "-inf", "-1.5", "1e300", "0.1"));
  EXPECT_THAT(odd_cells("Id.value"),
              ElementsAre("18446744073709551615", "18446744073709551614", "9007199254740993", "0"));
  EXPECT_EQ(number_text(0.1F), "0.1");
  EXPECT_EQ(number_text(100000.0), "100000");
  EXPECT_EQ(text::rounded_text(1.0 / 3), "0.3333333");
}

TEST(ValueText, ShowsHardTextOnOneLineOfUtf8) {
  EXPECT_THAT(odd_cells("std::string"), ElementsAre("a\"b", "a\\0b", "caf\\xE9", "<b>", "%n",
                                                    "=1+1", "-5", "two\\nlines", "", "héllo"));
  EXPECT_EQ(text::printable("\x1B[2J \xC2\x9B \xED\xA0\x80 \xC0\x80 \xF0\x9F\x98"),
            R"(\x1B[2J \xC2\x9B \xED\xA0\x80 \xC0\x80 \xF0\x9F\x98)");
}

TEST(ValueText, ShowsEachKindOfField) {
  const std::vector<std::tuple<const char*, const char*, const char*>> cases{
      {"flag", "true", "false"},
      {"letter", "\\xE9", "\\0"},
      {"tiny", "-128", "0"},
      {"huge", "-9223372036854775808", "0"},
      {"mode", "Back", "-7"},
      {"other", "#7v3", "none"},
      {"address", "0x1000", "null"},
      {"maybe", "5", "none"},
      {"place", "{x: 1, y: 2}", "none"},
      {"words", R"(["one", "t\"wo"])", "[]"},
      {"nothings", "[{}, {}]", "[]"},
      {"secret", "(odd::Secret, 4 B: EEFFC000)", "(odd::Secret, 4 B: 00000000)"},
      {"label", "@home", ""}};
  for (const auto& [member, filled, empty] : cases) {
    EXPECT_THAT(odd_cells(("Everything." + std::string(member)).c_str()),
                ElementsAre(filled, empty));
  }
}

TEST(ValueText, EndsLongTextBetweenCharacters) {
  std::string accents;
  for (int i = 0; i < 1000; ++i) accents += "é";
  const View view(snapshot_of<std::string>({accents}));
  EXPECT_EQ(value_text(view.value(0, 0), 5), "éé…");
  EXPECT_EQ(value_text(view.value(0, 0), no_text_limit), accents);
}

TEST(Text, QuotingKeepsEveryByte) {
  std::mt19937 random(2);
  for (int round = 0; round < 2000; ++round) {
    std::string bytes(random() % 8, 0);
    for (char& byte : bytes)
      byte = random() % 2 == 0 ? "\\\"x0n`"[random() % 6] : static_cast<char>(random());
    const std::string quoted = text::quote(bytes);
    std::string_view rest = quoted;
    ASSERT_TRUE(text::is_utf8(quoted));
    ASSERT_EQ(*text::take_quoted(rest), bytes);
    ASSERT_EQ(rest, "");
  }
}

TEST(Text, ReadsEntitiesAndWritesSizes) {
  EXPECT_EQ(text::parse_entity("#42v3"), Entity(42, 3));
  EXPECT_EQ(text::parse_entity("42"), Entity(42, 0));
  for (const char* wrong : {"", "#", "#-1", "#4294967296", "#1v", "#1x"}) {
    EXPECT_FALSE(text::parse_entity(wrong)) << wrong;
  }
  EXPECT_EQ(text::count_text(1'000'000), "1,000,000");
  EXPECT_EQ(text::bytes_text(999), "999 B");
  EXPECT_EQ(text::bytes_text(999'950), "1.0 MB");
  EXPECT_EQ(text::bytes_text(56'240'000), "56.2 MB");
}

TEST(Number, TextReadsBackAsTheSameValue) {
  std::mt19937_64 random(3);
  for (int round = 0; round < 5000; ++round) {
    const auto wide = std::bit_cast<double>(random());
    if (std::isnan(wide)) continue;
    ASSERT_EQ(text::parse_number(number_text(wide)).value().to_double(), wide);
  }
}

TEST(Number, ComparesIntegersWithRealsExactly) {
  const auto n = [](const char* text) { return text::parse_number(text).value(); };
  EXPECT_LT(n("18446744073709551615"), n("18446744073709551616"));
  EXPECT_GT(n("9007199254740993"), n("9007199254740992.0"));
  EXPECT_GT(n("-9223372036854775808"), n("-9223372036854775809"));
  EXPECT_EQ(n("0xFF"), n("2.55e2"));
  EXPECT_EQ(n("1_000"), n("1000.0f"));
  EXPECT_NE(n("nan"), n("nan"));
  for (const char* wrong : {"", "-", "--1", "1x", "0x", "1e", "1e999", "f", "1,5"}) {
    EXPECT_FALSE(text::parse_number(wrong)) << wrong;
  }
}

}  // namespace
}  // namespace vitrine::analysis
