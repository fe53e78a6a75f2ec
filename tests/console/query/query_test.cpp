#include <array>
#include <random>

#include "console/query/fixtures.hpp"
#include "console/query/query.hpp"

namespace vitrine::analysis {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

void expect_matches(const View& view, const Cases& cases) {
  for (const auto& [query, expected] : cases) EXPECT_EQ(matches(view, query), expected) << query;
}

TEST(Query, JoinsTerms) {
  expect_matches(village(), {{" ", "#0 #1 #2 #3v2 #4 #5 #6 #7"},
                             {"*, !Position", "#5 #6 #7"},
                             {"Position, !Frozen, Health.hp < 10", "#1"},
                             {"Frozen || int", "#3v2 #4 #5 #6"},
                             {"Burning, Frozen || Health", "#2 #3v2"},
                             {"Burning && Frozen || int", "#3v2 #5 #6"},
                             {"(Burning, Frozen) or not (Position || int)", "#3v2 #7"},
                             {"!Health.hp < 50", "#0 #3v2 #4 #5 #6 #7"},
                             {"Health.hp != 5", "#0 #2"},
                             {"village::Health, !!Aim", "#1 #2"}});
}

TEST(Query, PathsAndTestsHaveLimits) {
  std::string path = "Everything.tree";
  for (int depth = 0; depth < 127; ++depth) path += ".branches[0]";
  EXPECT_EQ(matches(oddities(), path + ".value == 1"), "");
  EXPECT_THAT(matches(oddities(), path + ".branches[0]"), HasSubstr("at most 256 steps"));

  Schema schema{.types = {{.name = "tag", .kind = Kind::structure}}};
  for (std::uint64_t number = 0; number < 1000; ++number)
    schema.components.push_back({.role = Role::tag, .tag_number = number});
  const View tags({.schema = std::make_shared<const Schema>(std::move(schema))});
  std::string query = "*";
  for (int term = 0; term < 250; ++term) query += ", tag(*)";
  EXPECT_THAT(matches(tags, query), HasSubstr("at most 250,000 tests"));
}

TEST(Query, ComparesFieldsWithValues) {
  expect_matches(village(), {{"int > 5", "#5 #6"},
                             {"100 <= int", "#6"},
                             {"Position.x >= -5, Position.y = 8", "#3v2"},
                             {"Burning > 1", "#2"},
                             {"Team == Red", "#1 #2"},
                             {"Team != Team::Red", "#0"},
                             {"Team == \"Blue\"", "#0"},
                             {"Name.text ~ \"orc\"", "#5"},
                             {"Name !~ 'orc'", "#6"},
                             {"Name.text == \"ruby\"", "#6"},
                             {"Name.text == \"Ruby\"", ""},
                             {"Name.text < \"a\"", "#5"},
                             {"Name.text.size == 4", "#6"},
                             {"Aim.at == #0", "#1"},
                             {"Aim != #0v*", "#2"},
                             {"\"APPLE\"", "#0 #2"}});
}

TEST(Query, ComparesFieldsWithEachOther) {
  expect_matches(village(), {{"Health.hp < Health.max", "#1"},
                             {"Position.x > Health.hp", "#1"},
                             {"Position.x != Position.x", "#4"},
                             {"Position.y >= Burning.seconds", "#2 #3v2"},
                             {"Inventory.items[*].count > Inventory.items.size", "#0 #2"},
                             {"Name.text !~ EntityName.text", "#5 #6"}});
}

TEST(Query, LooksIntoListsAndOptionals) {
  expect_matches(village(), {{"Inventory.items.size > 1", "#0"},
                             {"Inventory.items", "#0 #2"},
                             {"Inventory.items[*].kind == \"apple\"", "#0 #2"},
                             {"Inventory.items[1].count == 5", "#0"}});
  expect_matches(oddities(), {{"Everything.maybe == 5", "#30"},
                              {"Everything.maybe == none", "#31"},
                              {"Everything.place.x > 0", "#30"},
                              {"Everything.place", "#30"},
                              {"Everything.flag == false", "#31"},
                              {"Everything.flag", "#30"},
                              {"Everything.other == none", "#31"},
                              {"Everything.address == null", "#31"},
                              {"Everything.mode < Off", "#30 #31"},
                              {"Everything.blob[*] == 3", "#30"},
                              {"Everything.label ~ \"home\"", "#30"},
                              {"Everything.letter == '\\xE9'", "#30"},
                              {"Everything.tree.branches[*].branches[0].value == 3", "#30"}});
}

TEST(Query, FindsEntitiesTagsAndRelations) {
  expect_matches(village(), {{"#1 || #3v2", "#1 #3v2"},
                             {"#3", ""},
                             {"#3v*", "#3v2"},
                             {"tag(47)", "#3v2 #4"},
                             {"tag(48)", ""},
                             {"tag(boss) || tag(\"boss\")", "#1"},
                             {"tag(*)", "#1 #3v2 #4"},
                             {"ChildOf(#0)", "#5 #6"},
                             {"ChildOf(*)", "#5 #6 #7"},
                             {"ChildOf(ChildOf(Team == Blue))", "#7"},
                             {"Likes(#9)", "#2"},
                             {"Likes", "#1 #2"},
                             {"Likes.amount > 5", "#1"},
                             {"Faction(#0), Faction", "#5 #6"},
                             {"Faction(#1)", ""},
                             {"target_of(ChildOf)", "#0 #5"},
                             {"target_of(Likes, tag(boss))", "#0 #2"}});
}

TEST(Query, FiltersHardValuesAsTheyAre) {
  expect_matches(
      village(),
      {{"isnan(Position.x)", "#4"}, {"isinf(Velocity)", "#4"}, {"isfinite(Velocity)", "#3v2"}});
  expect_matches(oddities(), {{"isnan(double)", "#0"},
                              {"double == nan", "#0"},
                              {"isinf(double)", "#3 #4"},
                              {"double == -inf", "#4"},
                              {"double == 0", "#1"},
                              {"double == 1e-9", "#2"},
                              {"double < 0", "#4 #5"},
                              {"Id == 18446744073709551615", "#10"},
                              {"Id.value > 9007199254740992, Id < 0xFFFFFFFFFFFFFFFE", "#12"},
                              {"Id > -1, Id < 1e30", "#10 #11 #12 #13"},
                              {"Everything.huge < -9223372036854775807", "#30"},
                              {R"(string == "a\"b")", "#20"},
                              {R"(std::string ~ "\0")", "#21"},
                              {R"(string ~ "\xE9")", "#22"},
                              {R"(string == "<b>" || string == "%n" || "=1+1")", "#23 #24 #25"},
                              {R"(string == "")", "#28"}});
  expect_matches(View(snapshot_of<float>({0.1F, 0, 3e38F})),
                 {{"float == 0.1", "#0"}, {"float < 1e-60", "#1"}, {"float < 1e300", "#0 #1 #2"}});
}

TEST(Query, AnErrorNamesItsColumnAndTheNearestName) {
  expect_matches(
      village(),
      {{"Health, Positon", "column 9: no component is named Positon; did you mean Position?"},
       {"hp < 3", "column 1: no component is named hp; did you mean Health.hp?"},
       {"boss", "column 1: no component is named boss; did you mean tag(boss)?"},
       {"\"é\", Health.hq > 1", "column 13: Health has no field hq; did you mean hp?"},
       {"Health.zzz > 1", "column 8: Health has no field zzz; it has hp, max"},
       {"Team == Rde", "column 9: village::Team has no value Rde; did you mean Red?"},
       {"tag(bos)", "column 5: no tag is named bos; did you mean boss?"},
       {"isNaN(int)", "column 1: no relation or function is named isNaN; did you mean isnan?"},
       {"Name.text ~ orc", "column 13: text needs quotes; did you mean \"orc\"?"},
       {"Position > 3",
        "column 1: Position has several fields; name one; did you mean Position.x?"},
       {"Health.hp ~ \"a\"", "column 1: Health.hp is a number, not text"},
       {"Health.hp <", "column 12: expected a value or a field, but found the end"},
       {"Health Frozen", "column 8: terms are joined by commas; did you mean , Frozen?"},
       {"(Health", "column 8: expected ), but found the end"},
       {"Health,", "column 8: expected a component, but found the end"},
       {"Name == \"a", "column 9: the closing \" is missing"},
       {"42", "column 1: 42 needs a field to be compared with; did you mean #42?"},
       {"Health(#1)", "column 1: Health is not a relation"},
       {"Clock", "column 1: Clock is a resource or an event, which no entity has"},
       {std::string(65'536, '('), "column 65: the query nests more than 64 deep"},
       {std::string(65'537, '('), "column 65537: a query has at most 65,536 bytes"}});
  EXPECT_EQ(Query(village(), "int, Helth").error()->describe("int, Helth"),
            "column 6: no component is named Helth; did you mean Health?\n"
            "  int, Helth\n"
            "       ^^^^^");
}

TEST(Query, AnyJumbleOfWordsGivesRowsOrAnErrorWithinIt) {
  constexpr std::array words{"Position", ".x",        "Inventory.items",
                             "[*]",      "[0]",       ".size",
                             ".",        "(",         ")",
                             ",",        "||",        "!",
                             "==",       "<",         "~",
                             "5",        "-",         "#1",
                             "#",        "\"a\"",     "\"",
                             "`",        "Likes",     "tag",
                             "isnan",    "target_of", "Team",
                             "Red",      "none",      "Aim",
                             "*",        " ",         "Name",
                             "\xFF",     "true",      "Faction",
                             "nan",      "\\",        "Frozen"};
  std::mt19937 random(4);
  int valid = 0;
  for (int round = 0; round < 4000; ++round) {
    std::string text;
    for (std::size_t count = random() % 6 + 1; count > 0; --count)
      text += words[random() % words.size()];
    const Query query(village(), text);
    if (query.error()) {
      ASSERT_LE(query.error()->offset + query.error()->length, text.size()) << text;
      ASSERT_TRUE(text::is_utf8(query.error()->describe(text))) << text;
    } else {
      ASSERT_TRUE(query.run(RowMask(village().row_count(), true))) << text;
      ++valid;
    }
    const Completions offered = complete_query(village(), text, random() % (text.size() + 1));
    ASSERT_LE(offered.offset + offered.length, text.size()) << text;
  }
  EXPECT_GT(valid, 100);
}

TEST(Query, StopsWhenAsked) {
  EXPECT_EQ(filter_rows(village(), "Health.hp > 1", {}, stopped()).error().message, "cancelled");
}

// The first choice in place, where | marks the cursor.
std::string completed(std::string text) {
  const std::size_t cursor = text.rfind('|');
  text.erase(cursor, 1);
  const Completions offered = complete_query(village(), text, cursor);
  if (offered.items.empty()) return "nothing";
  return text.replace(offered.offset, offered.length, offered.items[0].text);
}

TEST(Completion, OffersWhatFitsAtTheCursor) {
  for (const auto& [typed, expected] : Cases{{"|", "Aim"},
                                             {"Frozen, !po|", "Frozen, !Position"},
                                             {"He|xx.hp < 3", "Health.hp < 3"},
                                             {"Bad name, Health.m|", "Bad name, Health.max"},
                                             {"Inventory.items[*].|", "Inventory.items[*].kind"},
                                             {"Inventory.items.|", "Inventory.items.size"},
                                             {"Team == b|", "Team == Blue"},
                                             {"tag(b|)", "tag(boss)"},
                                             {"target_of(l|", "target_of(Likes"},
                                             {"isn|", "isnan("},
                                             {"Health.hp < 1|", "nothing"},
                                             {"Name ~ \"He|", "nothing"}}) {
    EXPECT_EQ(completed(typed), expected) << typed;
  }
}

}  // namespace
}  // namespace vitrine::analysis
