#include "console/formats/vecs_snapshot.hpp"

#include <gmock/gmock.h>

#include <random>

#include "console/formats/files.hpp"
#include "console/formats/vecs_text.hpp"
#include "console/query/cells.hpp"
#include "console/query/filter.hpp"
#include "support/files.hpp"

namespace vitrine::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using namespace std::string_literals;

Snapshot vecs_of(const std::string& text) {
  const Result<formats::VecsSnapshot> read = formats::read_vecs_snapshot(text);
  if (!read) throw std::runtime_error(read.error().message);
  EXPECT_TRUE(validate_snapshot(read->snapshot));
  return read->snapshot;
}

std::string vecs_fault(std::string_view text) {
  const Result<formats::VecsSnapshot> read = formats::read_vecs_snapshot(text);
  return read ? "no error" : read.error().message;
}

std::string one_column(const std::string& type, const std::vector<std::string>& values) {
  VecsArchetype archetype{{type}};
  for (const std::string& value : values) archetype.rows.emplace_back(archetype.rows.size(), value);
  return vecs_snapshot(values.size(), {archetype});
}

std::vector<std::string> vecs_rows(const Snapshot& snapshot) {
  const analysis::View view(snapshot);
  std::vector<std::string> rows;
  for (analysis::Row row = 0; row < view.row_count(); ++row) {
    rows.push_back(to_string(view.entity(row)) + " " + analysis::row_text(view, row));
  }
  return rows;
}

std::size_t vecs_matches(const Snapshot& snapshot, std::string_view query) {
  const analysis::View view(snapshot);
  const Result<analysis::RowList> rows = analysis::filter_rows(view, query);
  if (!rows) throw std::runtime_error(rows.error().message);
  return rows->size();
}

template <class T>
std::vector<T> first_column(const Snapshot& snapshot) {
  const Block& block = snapshot.tables.at(0).blocks.at(0);
  std::vector<T> values(block.rows);
  std::memcpy(values.data(), block.columns[0].records.data(), block.rows * sizeof(T));
  return values;
}

std::string first_heap(const Snapshot& snapshot) {
  const auto heap = snapshot.tables.at(0).blocks.at(0).columns[0].heap;
  return {reinterpret_cast<const char*>(heap.data()), heap.size()};
}

std::string mixed_vecs_sample() {
  return vecs_snapshot(
      3, {{{"f", "i", gcc_string_name}, {{7, R"(1.500000,3,"a\"b")"}, {8, R"(-nan,-4,"")"}}, {47}},
          {{"8Position", "s"}, {{9, R"("1, 2","-7")"}}}});
}

TEST(VecsSnapshot, HasTypedColumnsTagsAndNoHandle) {
  const Snapshot snapshot = vecs_of(mixed_vecs_sample());
  EXPECT_EQ(snapshot.component_count(), 8U);
  EXPECT_EQ(vecs_matches(snapshot, "tag(47), float == 1.5, int > 2"), 1U);
  EXPECT_EQ(vecs_matches(snapshot, R"(short < -6, Position ~ "1, 2")"), 1U);
  EXPECT_THAT(snapshot.notes, ElementsAre());
  EXPECT_EQ(formats::read_vecs_snapshot(mixed_vecs_sample())->gather_ms, 2.5);
}

TEST(VecsSnapshot, AGameBuiltWithMsvcReadsTheSame) {
  const std::string handle = "class vecs::HandleT<32,24,8>";
  const std::string text =
      "class std::basic_string<char,struct std::char_traits<char>,class std::allocator<char> >";
  const std::string msvc =
      vecs_snapshot(3, {{{"float", "int", text},
                         {{7, R"(1.500000,3,"a\"b")"}, {8, R"(-nan(ind),-4,"")"}},
                         {47},
                         handle},
                        {{"struct Position", "short"}, {{9, R"("1, 2","-7")"}}, {}, handle}});
  EXPECT_EQ(encode_snapshot(vecs_of(msvc)), encode_snapshot(vecs_of(mixed_vecs_sample())));
}

TEST(VecsSnapshot, KeepsAll64Bits) {
  const std::uint64_t handle = 5 + (std::uint64_t{3} << 32) + (std::uint64_t{200} << 56);
  const Snapshot snapshot =
      vecs_of(vecs_snapshot(1, {{{"y"}, {{handle, "18446744073709551615"}}, {UINT64_MAX - 1}}}));
  EXPECT_EQ(snapshot.tables[0].blocks[0].entities[0].bits(), handle);
  EXPECT_THAT(first_column<std::uint64_t>(snapshot), ElementsAre(UINT64_MAX));
  EXPECT_EQ(vecs_matches(snapshot, "tag(18446744073709551614)"), 1U);
  EXPECT_THAT(first_column<std::int64_t>(vecs_of(one_column("x", {"-9223372036854775808"}))),
              ElementsAre(INT64_MIN));
}

TEST(VecsSnapshot, TwoTypesOfOneNameStayApart) {
  const Snapshot snapshot =
      vecs_of(vecs_snapshot(1, {{{"Z1fvE4Item", "Z1gvE4Item"}, {{0, R"("a","b")"}}}}));
  EXPECT_EQ(snapshot.schema->components.at(1).name, "Item (2)");
}

TEST(VecsSnapshot, ReadsNumbersThatAreNotJson) {
  const auto values = first_column<float>(
      vecs_of(one_column("f", {"nan", "-nan(ind)", "inf", "-inf", "-0.000000", "0.100000",
                               "340282346638528859811704183484516925440.000000"})));
  EXPECT_TRUE(std::isnan(values[0]) && std::isnan(values[1]) && std::signbit(values[4]));
  EXPECT_THAT(std::vector(values.begin() + 2, values.end()),
              ElementsAre(HUGE_VALF, -HUGE_VALF, 0, 0.1F, std::numeric_limits<float>::max()));
  EXPECT_THAT(first_column<double>(vecs_of(one_column("d", {"123456789012.345678", "1e-9", "2"}))),
              ElementsAre(123456789012.345678, 1e-9, 2));
}

TEST(VecsSnapshot, KeepsTheBytesOfStrings) {
  EXPECT_EQ(first_heap(vecs_of(one_column(
                gcc_string_name, {"\"\0\x1b\xe9}\\n\\\\\""s, R"("\u00e9\ud83d\ude00\/")"}))),
            "\0\x1b\xe9}\n\\é😀/"s);
  EXPECT_THAT(first_column<char>(vecs_of(one_column("c", {"\"\0\""s, "\"\xe9\"", R"("\"")"}))),
              ElementsAre(0, '\xe9', '"'));
}

TEST(VecsSnapshot, DropsEmptyArchetypesErasedRowsAndRepeatsAndNotesAWrongCount) {
  const Snapshot snapshot =
      vecs_of(vecs_snapshot(7, {{{"d"}},
                                {{"i"}, {{1, "1"}, {UINT64_MAX, "2"}, {1 + (1ULL << 56), "3"}}},
                                {{}, {{1, ""}, {4, ""}}}}));
  EXPECT_EQ(snapshot.tables.size(), 2U);
  EXPECT_THAT(first_column<int>(snapshot), ElementsAre(1, 3));
  EXPECT_THAT(snapshot.notes, ElementsAre(HasSubstr("counted 7 entities but listed 3"),
                                          HasSubstr("repeat an entity")));
}

TEST(VecsSnapshot, RecoversDecimalCommasByTheColumnsTypes) {
  const auto with_rows = [](const std::string& first, const std::string& second) {
    return vecs_of(
        vecs_snapshot(2, {{{gcc_string_name, "f", "i", "d"}, {{0, first}, {1, second}}}}));
  };
  const Snapshot commas = with_rows(R"("a",1,500000,123456,-2,250000)", R"("b",inf,500000,nan)");
  const Snapshot points = with_rows(R"("a",1.500000,123456,-2.250000)", R"("b",inf,500000,nan)");
  EXPECT_EQ(vecs_rows(commas), vecs_rows(points));
  EXPECT_THAT(commas.notes, ElementsAre(HasSubstr("decimal commas")));
  // A whole float before an integer of six digits is not one.
  EXPECT_EQ(
      vecs_matches(with_rows(R"("a",1,500000,2)", R"("b",0,0,0)"), "float == 1, int == 500000"),
      1U);
  EXPECT_THAT(first_column<std::int16_t>(vecs_of(one_column("s", {R"("-12.345")"}))),
              ElementsAre(-12345));
}

TEST(VecsSnapshot, ReadsAFileWithSortedKeysIndentationAndAByteOrderMark) {
  const std::string text =
      "\xEF\xBB\xBF{\r\n \"archetypes\": [ {\"archetype\": {\"entities\": [ {\"index\": 4, "
      "\"value\": 4.0,\r\n"
      "\"values\": [ 2.5, 3.0, \"<unknown>\" ] } ], \"hash\": 1, \"maps\": [ {\"id\": 1, \"name\": "
      "\"f\"},\t"
      "{\"id\": 2, \"name\": \"i\"}, {\"id\": \"3\", \"name\": \"class vecs::HandleT<32,24,8>\"} "
      "],\r\n"
      "\"types\": [1, 2, 3, 9] }, \"hash\": \"1\"} ], \"cmd\": \"snapshot\", \"gst6\": 5, "
      "\"more\": [null] }\r\n";
  const TempFolder folder;
  const Snapshot snapshot =
      *formats::open_snapshot(folder.write("snapshot20260101000000.json", text));
  EXPECT_EQ(vecs_matches(snapshot, "#4, float == 2.5, int == 3, tag(9)"), 1U);
}

TEST(VecsSnapshot, FillsSeveralBlocks) {
  std::vector<std::string> values;
  for (std::size_t i = 0; i < max_block_rows + 2; ++i)
    values.push_back('"' + std::to_string(i) + '"');
  const Snapshot snapshot = vecs_of(one_column(gcc_string_name, values));
  EXPECT_EQ(snapshot.tables[0].blocks.size(), 2U);
  EXPECT_EQ(vecs_matches(snapshot, R"(#65537, string == "65537")"), 1U);
}

TEST(VecsSnapshot, AnErrorGivesTheOffsetAndWhatWasExpected) {
  const auto expect_fault = [](const std::string& text, const std::string& at,
                               const std::string& expected) {
    EXPECT_THAT(vecs_fault(text),
                HasSubstr("at byte " + std::to_string(text.find(at)) + ": expected " + expected));
  };
  expect_fault(one_column("i", {"oops"}), "oops", "a value of the type int, but found `oops");
  expect_fault(one_column("i", {"2147483648"}), "2147483648", "a value of the type int");
  expect_fault(one_column("j", {"-1"}), "-1", "a value of the type unsigned int");
  expect_fault(one_column("f", {"1e39"}), "1e39", "a value of the type float");
  expect_fault(one_column("c", {R"("xy")"}), R"("xy)", "a string of one byte");
  expect_fault(one_column("i", {"1,777"}), R"(,"<unk)", "']', since the archetype has 2 columns");
  expect_fault(one_column("Ss", {R"("\q")"}), "q", "one of");
  expect_fault(one_column("i", {}) + "junk", "junk", "the end of the text");
  expect_fault(R"({"cmd":"liveview"})", "}", "the key \"archetypes\"");
  EXPECT_THAT(vecs_fault("{\"x\":" + std::string(100'000, '[')), HasSubstr("64 levels"));
}

TEST(VecsSnapshot, TypesAndTagsHaveLimits) {
  const auto with_tags = [](std::uint64_t archetypes, std::uint64_t each) {
    std::vector<VecsArchetype> list(archetypes);
    for (std::uint64_t tag = 0; tag < archetypes * each; ++tag)
      list[tag / each].tags.push_back(tag);
    return vecs_snapshot(0, list);
  };
  EXPECT_EQ(vecs_of(with_tags(64, 4095)).schema->components.size(), 64U * 4095);
  EXPECT_THAT(vecs_fault(with_tags(1, 4096)), HasSubstr("at most 4,096 types and tags"));
  EXPECT_THAT(vecs_fault(with_tags(65, 4095)), HasSubstr("at most 262,144 types and tags"));
}

TEST(VecsSnapshot, ATextCutAtAnyByteIsCalledCutOff) {
  const std::string text = mixed_vecs_sample();
  for (std::size_t size = 0; size < text.size(); ++size) {
    const std::vector<char> exact(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(size));
    ASSERT_THAT(vecs_fault({exact.data(), size}),
                HasSubstr("cut off at byte " + std::to_string(size) + ": expected "));
  }
}

TEST(VecsSnapshot, ADamagedTextIsRefusedOrGivesAValidSnapshot) {
  const std::string original = mixed_vecs_sample();
  std::mt19937 random(6);
  for (int round = 0; round < 3000; ++round) {
    std::string text = original;
    text.replace(random() % text.size(), random() % 3,
                 original.substr(random() % text.size(), random() % 4));
    const Result<formats::VecsSnapshot> read = formats::read_vecs_snapshot(text);
    ASSERT_TRUE(read ? static_cast<bool>(validate_snapshot(read->snapshot))
                     : read.error().message.find("at byte ") != std::string::npos)
        << text;
  }
}

struct VecsCapture {
  const char* file;
  std::size_t entities, archetypes, components;
  std::vector<std::pair<const char*, std::size_t>> queries;
};

TEST(VecsSnapshot, ReadsWhatRealGamesSent) {
  const VecsCapture captures[] = {
      {"basic.json",
       10,
       5,
       29,
       {{"tag(47)", 2}, {"tag(666)", 1}, {"int > 100", 3}, {"game::Health", 4}}},
      {"odd.json",
       21,
       5,
       23,
       {{"isnan(float)", 2}, {"std::string", 7}, {"char", 6}, {"short == 7", 1}}},
      {"iter.json", 4, 1, 4, {{"int == 2", 0}}},
      {"empty.json", 0, 0, 0, {}}};
  const TempFolder folder;
  for (const VecsCapture& capture : captures) {
    SCOPED_TRACE(capture.file);
    const std::optional<std::string> path = shared_file("vecs/captures/"s + capture.file);
    if (!path) GTEST_SKIP() << "../shared is not there";
    const Snapshot snapshot = *formats::open_snapshot(*path);
    EXPECT_EQ(snapshot.entity_count(), capture.entities);
    EXPECT_EQ(snapshot.tables.size(), capture.archetypes);
    EXPECT_EQ(snapshot.component_count(), capture.components);
    for (const auto& [query, count] : capture.queries)
      EXPECT_EQ(vecs_matches(snapshot, query), count) << query;

    ASSERT_TRUE(formats::save_snapshot(snapshot, folder.file("export.json")));
    EXPECT_EQ(vecs_rows(*formats::open_snapshot(folder.file("export.json"))), vecs_rows(snapshot));
  }
}

}  // namespace
}  // namespace vitrine::test
