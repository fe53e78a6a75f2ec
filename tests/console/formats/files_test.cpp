#include <gmock/gmock.h>

#include <filesystem>

#include "base/text/encoding.hpp"
#include "base/text/text.hpp"
#include "console/formats/files.hpp"
#include "console/formats/row_export.hpp"
#include "console/query/filter.hpp"
#include "support/files.hpp"
#include "support/sample_snapshots.hpp"

namespace vitrine::formats {
namespace {

std::string exported(const Snapshot& snapshot, const char* query, RowFormat format,
                     const std::vector<std::string>& names = {}) {
  const analysis::View view(snapshot);
  const analysis::RowList rows = *filter_rows(view, query);
  std::vector<analysis::Field> columns;
  for (const std::string& name : names) columns.push_back(*view.find_field(name));
  return rows_text(view, rows, names.empty() ? columns_in(view, rows) : columns, format);
}

TEST(Csv, NumbersStayNumbers) {
  EXPECT_EQ(exported(test::odd_snapshot(), "double || #10", RowFormat::csv),
            "entity,double,odd::Id.value\n#0,nan,\n#1,-0.0,\n#2,1e-9,\n#3,inf,\n#4, -inf,\n"
            "#5,-1.5,\n#6,1e300,\n#7,0.1,\n#10,,18446744073709551615\n");
}

TEST(Csv, TextStaysText) {
  EXPECT_EQ(exported(test::odd_snapshot(), "string", RowFormat::csv),
            "entity,std::string\n#20,\"a\"\"b\"\n#21,a\\0b\n#22,caf\\xE9\n#23,<b>\n#24,%n\n"
            "#25,'=1+1\n#26,'-5\n#27,\"two\nlines\"\n#28,\"\"\n#29,héllo\n");
  EXPECT_EQ(exported(test::odd_snapshot(), "#31 || #30", RowFormat::tsv,
                     {"Everything.label", "Everything.mode", "Everything.maybe"}),
            "entity\todd::Everything.label\todd::Everything.mode\todd::Everything.maybe\n"
            "#30\t'@home\tBack\t5\n#31\t\t-7\t\n");
}

TEST(Csv, NoCellStartsAFormula) {
  EXPECT_EQ(spreadsheet_cell("+1", ','), "'+1");
  EXPECT_EQ(spreadsheet_cell("  =A1", ','), "'  =A1");
  EXPECT_EQ(spreadsheet_cell("\tx", ','), "\"'\tx\"");
  EXPECT_EQ(spreadsheet_cell("a;=1", ','), "\"a;=1\"");
  EXPECT_EQ(spreadsheet_cell("a\t=1\n=2", '\t'), "a\\t=1\\n=2");
  EXPECT_EQ(spreadsheet_cell("\"=1\"", '\t'), "\"\"\"=1\"\"\"");
}

TEST(RowExport, JsonHasAnObjectForEachRow) {
  EXPECT_EQ(exported(test::village_snapshot(), "#1 || #4 || #5", RowFormat::json,
                     {"Position.x", "Frozen", "Likes", "ChildOf"}),
            R"([
  {"entity": "#1", "village::Position.x": 10, "village::Likes": [{"target": "#0", "value": {"amount": 3}}, {"target": "#2", "value": {"amount": 9}}]},
  {"entity": "#4", "village::Position.x": "nan", "village::Frozen": true},
  {"entity": "#5", "vitrine::ChildOf": ["#0"]}
]
)");
  EXPECT_EQ(exported(test::odd_snapshot(), "#21 || #22", RowFormat::json), R"([
  {"entity": "#21", "std::string": "a\u0000b"},
  {"entity": "#22", "std::string": "caf\\xE9"}
]
)");
  EXPECT_EQ(exported(test::odd_snapshot(), "#99", RowFormat::json), "[]\n");
}

TEST(RowExport, ATableAlignsNumbersToTheRight) {
  EXPECT_EQ(
      exported(test::village_snapshot(), "#1 || #5 || #6", RowFormat::table, {"int", "Name.text"}),
      "entity  int  Name.text\n#1\n#5        7  Orc Slayer\n#6      200  ruby\n");
}

TEST(Files, OpenGoesByContentAndSaveByExtension) {
  const test::TempFolder folder;
  for (const char* name : {"a.vsnap", "a.JSON"}) {
    ASSERT_TRUE(save_snapshot(test::village_snapshot(), folder.file(name)));
    std::filesystem::rename(folder.file(name), folder.file("renamed.csv"));
    EXPECT_EQ(open_snapshot(folder.file("renamed.csv"))->entity_count(), 8U);
  }
  EXPECT_THAT(save_snapshot({}, folder.file("a.xml")).error().message,
              testing::EndsWith("a.xml: the name must end in .vsnap, .json or .csv"));
}

TEST(Files, SaysWhyAFileIsNoSnapshot) {
  const test::TempFolder folder;
  for (const auto& [bytes, why] : {std::pair("", "the file is empty"),
                                   {" \n", "white space"},
                                   {"\x7F"
                                    "ELF",
                                    "not a snapshot"},
                                   {"{\"a\": 1}", "not a snapshot"},
                                   {"entity,x\n", "list of rows"},
                                   {"[]", "list of rows"}}) {
    const std::string path = folder.write("file", bytes);
    EXPECT_THAT(open_snapshot(path).error().message,
                testing::AllOf(testing::StartsWith(path + ": "), testing::HasSubstr(why)));
  }
  EXPECT_THAT(open_snapshot(folder.path()).error().message, testing::StartsWith(folder.path()));
}

TEST(Files, AStoppedSaveLeavesTheOldFile) {
  const test::TempFolder folder;
  const std::string path = folder.write("rows.csv", "old");
  const analysis::View view(test::village_snapshot());
  std::stop_source stop;
  stop.request_stop();
  EXPECT_FALSE(export_rows(view, view.all_rows(), view.columns(), path, stop.get_token()));
  EXPECT_EQ(test::read_file(path), "old");
  EXPECT_THAT(folder.names(), testing::ElementsAre("rows.csv"));
}

TEST(Files, ConvertsUtf16) {
  std::string storage;
  EXPECT_EQ(*text::to_utf8({"\xFF\xFEx\0\xE9\0\xAC\x20\x3D\xD8\x00\xDE", 12}, storage), "xé€😀");
}

TEST(Files, BrokenUtf16IsRefusedWithItsLine) {
  const test::TempFolder folder;
  const auto problem = [&](std::string_view bytes) {
    return open_snapshot(folder.write("a.json", std::string(bytes))).error().message;
  };
  EXPECT_THAT(problem({"\xFF\xFE{\0\n\0\x3D\xD8}\0", 10}),
              testing::HasSubstr("a.json: line 2 is not valid UTF-16"));
  EXPECT_THAT(problem({"\xFE\xFF\0{\0\n\0", 7}), testing::HasSubstr("a.json: line 2 is cut off"));
}

// The start of a file is looked at alone, and may end between the halves of a character.
TEST(Files, ALongCharacterOfUtf16MayLieAnywhere) {
  const test::TempFolder folder;
  for (const char* indent : {"", " "}) {
    std::u16string units = u"\uFEFF";
    for (const char letter : indent + std::string(R"({"format": "vitrine-snapshot", "version": 1,
        "types": [], "components": [], "tables": [], "name": ")"))
      units += static_cast<char16_t>(letter);
    for (int i = 0; i < 2000; ++i) units += u"😀";
    units += u"\"}";
    const Result<Snapshot> read = open_snapshot(folder.write(
        "a.json", std::string(reinterpret_cast<const char*>(units.data()), 2 * units.size())));
    ASSERT_TRUE(read) << read.error().message;
    EXPECT_EQ(text::count_characters(read->name), 2000U);
  }
}

}  // namespace
}  // namespace vitrine::formats
