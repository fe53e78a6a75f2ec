#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>

#include "table.hpp"

namespace vitrine::bench {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string table_of(const std::vector<Sample>& samples) {
  std::stringstream file;
  for (const Sample& sample : samples) write_sample(file, sample);
  std::ostringstream table;
  print_table(table, rank(read_samples(file)));
  return table.str();
}

Sample took(const char* workload, const char* contender, double cost, const char* form = "plain") {
  return {workload, 1'000'000, contender, form, cost, 7};
}

TEST(BenchReport, HoldsVitrineToTheFastestRoundOfTheFastestFormOfTheFastestPeer) {
  const std::string table =
      table_of({took("get", "Vitrine", 10), took("get", "Other", 40),
                took("get", "EnTT", 50, "registry"), took("get", "EnTT", 30, "kept pools"),
                took("get", "EnTT", 12, "kept pools"), took("get", "Objects", 1)});
  EXPECT_THAT(table, HasSubstr("1.20x EnTT (>= 1.25)"));
  EXPECT_THAT(table, HasSubstr("0 met, 1 missed"));
  EXPECT_THAT(table, HasSubstr("EnTT registry 50.0"));
}

TEST(BenchReport, ARowMustMeetEveryOneOfItsTargets) {
  EXPECT_THAT(table_of({took("destroy", "Vitrine", 10), took("destroy", "EnTT", 30)}),
              HasSubstr("MISSED"));
  EXPECT_THAT(table_of({took("destroy", "Vitrine", 10), took("destroy", "EnTT", 40)}),
              HasSubstr("1 met"));
}

TEST(BenchReport, LimitsAreUpperBounds) {
  EXPECT_THAT(table_of({took("iterate", "Vitrine", 1.05), took("iterate", "Arrays", 1)}),
              HasSubstr("1 met"));
  EXPECT_THAT(table_of({took("iterate", "Vitrine", 1.15), took("iterate", "Arrays", 1)}),
              HasSubstr("1 missed"));
  EXPECT_THAT(table_of({took("memory_per_entity", "Vitrine", 25)}), HasSubstr("1 missed"));
}

TEST(BenchReport, AnAbsentPeerIsNoWinAndALossIsNamed) {
  const std::string table =
      table_of({took("add_remove", "Vitrine", 20), took("add_remove", "EnTT", 10)});
  EXPECT_THAT(table, HasSubstr("needs Flecs"));
  EXPECT_THAT(table, HasSubstr("not judged; behind EnTT"));
}

TEST(BenchReport, ADifferentChecksumVoidsTheRow) {
  Sample wrong = took("spawn", "Vitrine", 1);
  ++wrong.checksum;
  const std::string table = table_of({took("spawn", "EnTT", 50), wrong});
  EXPECT_THAT(table, HasSubstr("CHECKSUMS DIFFER"));
  EXPECT_THAT(table, Not(HasSubstr("1 met")));
}

TEST(BenchReport, RefusesAFileOfSomethingElse) {
  std::istringstream file("get\tmany\n");
  EXPECT_THROW((void)read_samples(file), std::runtime_error);
  EXPECT_THROW((void)rank({took("juggle", "Vitrine", 1)}), std::runtime_error);
}

}  // namespace
}  // namespace vitrine::bench
