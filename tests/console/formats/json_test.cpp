#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <random>

#include "console/formats/files.hpp"
#include "console/formats/json_snapshot.hpp"
#include "console/query/cells.hpp"
#include "support/files.hpp"
#include "support/sample_snapshots.hpp"
#include "support/snapshot_builder.hpp"

namespace vitrine::formats {
namespace {

using testing::HasSubstr;

std::string json_of(const Snapshot& snapshot) {
  std::string text;
  EXPECT_TRUE(write_json_snapshot(snapshot, [&](std::string_view piece) {
    text += piece;
    return Status();
  }));
  return text;
}

Result<Snapshot> open_bytes(std::string_view bytes) {
  const test::TempFolder folder;
  return open_snapshot(folder.write("file", bytes));
}

void expect_same_snapshot(const Result<Snapshot>& read, const Snapshot& original) {
  ASSERT_TRUE(read) << read.error().message;
  EXPECT_EQ(json_of(*read), json_of(original));
  EXPECT_TRUE(encode_snapshot(*read) == encode_snapshot(original));
}

std::string with_replaced(std::string text, std::string_view old_part, std::string_view new_part) {
  const std::size_t place = text.find(old_part);
  EXPECT_NE(place, std::string::npos) << old_part;
  return text.replace(place, old_part.size(), new_part);
}

TEST(JsonSnapshot, ARoundTripGivesTheSameBytes) {
  for (const Snapshot& snapshot : {test::village_snapshot(), test::odd_snapshot(), Snapshot{}}) {
    expect_same_snapshot(read_json_snapshot(json_of(snapshot)), snapshot);
  }
}

TEST(JsonSnapshot, KeepsEveryBitOfRandomFloats) {
  struct Reals {
    float narrow;
    double wide;
  };
  std::mt19937_64 random(1);
  std::vector<Reals> values(2000);
  for (Reals& value : values) {
    value = {std::bit_cast<float>(static_cast<std::uint32_t>(random())),
             std::bit_cast<double>(random())};
  }
  const Snapshot snapshot = test::snapshot_of(values);
  expect_same_snapshot(read_json_snapshot(json_of(snapshot)), snapshot);
}

TEST(JsonSnapshot, KeepsShortBlocksAndNamesThatClash) {
  Snapshot snapshot = test::village_snapshot();
  Schema schema = *snapshot.schema;
  for (SchemaComponent& component : schema.components) component.name = "entity";
  for (SchemaType& type : schema.types) {
    type.name = "\xFF";
    for (SchemaField& field : type.fields) field.name = "$text";
  }
  snapshot.schema = std::make_shared<const Schema>(schema);
  snapshot.pools.back().blocks.push_back(snapshot.pools.back().blocks[0]);
  expect_same_snapshot(read_json_snapshot(json_of(snapshot)), snapshot);
}

TEST(JsonSnapshot, ShowsARowOnALineWithItsNames) {
  EXPECT_THAT(json_of(test::village_snapshot()),
              HasSubstr(R"({"entity": "#5", "village::Name": {"text": "Orc Slayer"}, "int": 7, )"));
}

std::string text_in(const char* sample, Entity entity, const char* field) {
  const analysis::View view(
      *open_snapshot(test::source_file(std::string("tests/console/formats/samples/") + sample)));
  return cell_text(view, view.find(entity).value(), *view.find_field(field));
}

TEST(JsonSnapshot, ReadsTheFrozenSampleOfVersion2) {
  EXPECT_EQ(text_in("camp-2.json", Entity(0, 0), "Camp.stock"), R"({"axe": 1})");
  EXPECT_EQ(text_in("camp-2.json", Entity(0, 0), "Camp.fire"), "none");
  EXPECT_EQ(text_in("camp-2.json", Entity(0, 0), "Camp.ring.next.next.number"), "0");
  EXPECT_EQ(text_in("camp-2.json", Entity(1, 0), "Camp.land.name"), "moor");
  EXPECT_EQ(text_in("camp-2.json", Entity(1, 0), "Camp.posts[=7].y"), "2");
  EXPECT_EQ(text_in("camp-2.json", Entity(1, 0), "Camp.guests"), "{#0}");
  EXPECT_EQ(text_in("camp-2.json", Entity(1, 0), "Camp.ring"), "none");
}

TEST(JsonSnapshot, ReadsTheFrozenSamplesOfVersion1) {
  EXPECT_EQ(text_in("village-1.json", Entity(0, 0), "Inventory.items[1]"),
            R"({kind: "apple", count: 5})");
  EXPECT_EQ(text_in("village-1.json", Entity(1, 0), "Likes"), "#0 {amount: 3}, #2 {amount: 9}");
  EXPECT_EQ(text_in("village-1.json", Entity(3, 2), "Burning.seconds"), "0.5");
  EXPECT_EQ(text_in("odd-1.json", Entity(10, 0), "Id.value"), "18446744073709551615");
  EXPECT_EQ(text_in("odd-1.json", Entity(22, 0), "std::string"), "caf\\xE9");
  EXPECT_EQ(text_in("odd-1.json", Entity(30, 0), "Everything.secret"),
            "(odd::Secret, 4 B: EEFFC000)");
}

TEST(JsonSnapshot, ReadsTheManualsExample) {
  const std::string manual = test::read_file(test::source_file("docs/json-format.md"));
  const std::size_t start = manual.find("```json") + 7;
  EXPECT_EQ(open_bytes(manual.substr(start, manual.find("```", start) - start))->entity_count(),
            2U);
}

TEST(JsonSnapshot, ReadsTheSameHoweverAToolSavedIt) {
  const Snapshot snapshot = test::odd_snapshot();
  const std::string text = json_of(snapshot);
  const nlohmann::json sorted = nlohmann::json::parse(text);
  const std::string ascii = sorted.dump(8, '\t', true);
  std::string crlf, little_endian = "\xFF\xFE", big_endian = "\xFE\xFF";
  for (const char letter : text) crlf += letter == '\n' ? "\r\n" : std::string(1, letter);
  for (const char letter : ascii) {
    little_endian += {letter, '\0'};
    big_endian += {'\0', letter};
  }
  for (const std::string& variant : {"\xEF\xBB\xBF" + text, crlf, sorted.dump(), ascii,
                                     little_endian, big_endian, std::string(5000, '\n') + text}) {
    expect_same_snapshot(open_bytes(variant), snapshot);
  }
}

TEST(JsonSnapshot, AnErrorNamesThePlace) {
  const std::string text = json_of(test::village_snapshot());
  const std::vector<std::array<const char*, 3>> cases{
      {R"("hp": 5,)", R"("hp": 3000000000,)",
       "at tables[1].rows[0].village::Health.hp: expected a whole number from -2147483648 to "
       "2147483647, but found 3000000000"},
      {R"("hp": 5,)", R"("hq": 5,)", R"(rows[0].village::Health: the key "hp" is missing)"},
      {R"("hp": 5,)", R"("hp": 5, "mana": 1,)", R"(the key "mana" does not belong here)"},
      {R"("hp": 5,)", R"("hp": 5, "hp": 6,)", "a key is repeated"},
      {R"("hp": 5,)", R"("hp": 99999999999999999999,)", "needs more than 64 bits"},
      {R"("x": 10,)", R"("x": 1e39,)", "a number that fits a float"},
      {R"(Team": "Red")", R"(Team": "Pink")",
       R"(or a whole number from 0 to 255, but found "Pink")"},
      {R"("entity": "#1")", R"("entity": "#0")", "the entity #0 appears twice"},
      {R"("type": "float")", R"("type": "flaot")", R"(fields[0].type: no type is called "flaot")"},
      {R"("offset": 4)", R"("offset": 400)", "has a field outside its record"},
      {R"("frame": 120,)", R"("frame": 120)", "at line 6, column "},
      {R"("version": 1)", R"("version": 3)", "version 3, and this program reads up to 2"},
      {"vitrine-snapshot", "other", "not a snapshot"}};
  for (const auto& [old_part, new_part, expected] : cases) {
    EXPECT_THAT(read_json_snapshot(with_replaced(text, old_part, new_part)).error().message,
                HasSubstr(expected));
  }
  EXPECT_THAT(read_json_snapshot(text.substr(0, 1000)).error().message,
              HasSubstr("(byte 1000): the file is cut off"));
}

TEST(JsonSnapshot, ASyntaxErrorHasItsLineAndColumn) {
  const std::vector<std::array<const char*, 2>> cases{
      {R"("é": 1,})", "column 8 (byte 10): expected a key in quotes"},
      {R"("é" 1})", "column 5 (byte 7): expected ':' after the key"},
      {R"("é": [1,]})", "column 9 (byte 11): expected a value"},
      {R"("é": 1} 2)", "column 9 (byte 11): expected the end of the text"},
      {R"("é": nan})", "column 6 (byte 8): expected a finite number"},
      {R"("é": 1e999})", "column 6 (byte 8): expected a finite number"},
      {R"("é": 01})", "column 6 (byte 8): expected a finite number with no leading zero"},
      {R"("é": "\q"})", "column 8 (byte 10): expected one of"},
      {R"("é": "\uD83D"})", "column 6 (byte 8): expected a closed string, with whole characters"},
      {"\"é\": \"a,\n\"b\": 1}", "column 6 (byte 8): expected a closed string"},
      {"\"\xE9\": 1}", "column 1 (byte 2): expected a string in UTF-8, but found `\"\\xE9\""},
      {R"("é": tru)", "column 9 (byte 11): the file is cut off"}};
  for (const auto& [rest, expected] : cases) {
    EXPECT_THAT(read_json_snapshot(std::string("{\n") + rest).error().message,
                HasSubstr(std::string("at line 2, ") + expected));
  }
  EXPECT_THAT(read_json_snapshot(std::string(100'000, '[') + '"').error().message,
              HasSubstr("fewer levels of nesting"));
}

TEST(JsonSnapshot, AShortFileCannotClaimMuchMemory) {
  const Result<Snapshot> read = read_json_snapshot(
      R"({"format": "vitrine-snapshot", "version": 1,
          "types": [{"name": "Big", "kind": "struct", "size": 2000000}],
          "components": [{"name": "Big", "type": "Big"}],
          "tables": [{"components": ["Big"], "rows": [{"entity": "#0", "Big": {}}]}]})");
  EXPECT_THAT(read.error().message, HasSubstr("more than 1.1 MB of memory, the limit"));
  EXPECT_EQ(read_json_snapshot(std::string(2000, '[') + std::string(2000, ']')).error().message,
            "JSON nests at most 1,024 deep");
}

TEST(JsonSnapshot, ValuesThatTakeNoTextStillReadBack) {
  for (const int size : {2'000'000, 70'000'000}) {
    const Result<Snapshot> original =
        read_json_snapshot(with_replaced(R"({"format": "vitrine-snapshot", "version": 1,
            "types": [{"name": "Big", "kind": "struct", "size": SIZE}],
            "components": [{"name": "Big", "type": "Big"}],
            "tables": [{"components": ["Big"], "rows": [{"entity": "#0", "Big": {}}]}]})",
                                         "SIZE", std::to_string(size)) +
                           std::string(200'000, ' '));
    ASSERT_TRUE(original) << original.error().message;
    const Result<Snapshot> again = read_json_snapshot(json_of(*original));
    ASSERT_TRUE(again) << again.error().message;
    EXPECT_EQ(again->byte_count(), original->byte_count());
  }
  EXPECT_THAT(json_of(test::village_snapshot()), testing::EndsWith("\n}\n"));
}

TEST(JsonSnapshot, TheFieldsOfAWideTypeMayComeInAnyOrder) {
  nlohmann::json fields, value;  // It sorts keys: f0, f1, f10, f11.
  for (int i = 0; i < 100; ++i) {
    fields.push_back({{"name", "f" + std::to_string(i)}, {"type", "byte"}, {"offset", i}});
    value["f" + std::to_string(i)] = i;
  }
  const std::string text = R"({"format": "vitrine-snapshot", "version": 1,
      "types": [{"name": "byte", "kind": "uint8", "size": 1},
                {"name": "W", "kind": "struct", "size": 100, "fields": )" +
                           fields.dump() + R"(}], "components": [{"name": "W", "type": "W"}],
      "tables": [{"components": ["W"], "rows": [{"entity": "#0", "W": )" +
                           value.dump() + "}]}]}";
  const Result<Snapshot> read = read_json_snapshot(text);
  ASSERT_TRUE(read) << read.error().message;
  for (std::size_t i = 0; i < 100; ++i)
    EXPECT_EQ(read->tables[0].blocks[0].columns[0].records[i], static_cast<std::byte>(i));
  EXPECT_THAT(read_json_snapshot(with_replaced(text, "\"f77\":", "\"g\":")).error().message,
              HasSubstr("the key \"f77\" is missing"));
  EXPECT_THAT(read_json_snapshot(with_replaced(text, R"(["W"])", R"(["W", "W"])")).error().message,
              HasSubstr("tables[0].components[1]: it is listed twice"));
}

TEST(JsonSnapshot, ADamagedFileIsRefusedOrCanBeShown) {
  const std::string text = json_of(test::odd_snapshot());
  std::mt19937 random(2);
  int refused = 0;
  for (int round = 0; round < 200; ++round) {
    std::string damaged = text;
    damaged[damaged.find_last_of("0123456789", 60 + random() % text.size())] =
        "0189-"[random() % 5];
    const Result<Snapshot> read = read_json_snapshot(damaged);
    refused += read ? 0 : 1;
    if (!read) continue;
    const analysis::View view(*read);
    EXPECT_NE(row_text(view, static_cast<analysis::Row>(view.row_count() - 2), 10'000), "");
  }
  EXPECT_GT(refused, 20);
}

}  // namespace
}  // namespace vitrine::formats
