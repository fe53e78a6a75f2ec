#include <limits>

#include "console/query/edit.hpp"
#include "console/query/fixtures.hpp"

namespace vitrine::analysis {
namespace {

Result<std::vector<Assignment>> try_edit(const View& view, const char* field,
                                         std::string_view text) {
  return parse_edit(view.schema(), *view.find_field(field), text);
}

value::Scalar edited(const View& view, const char* field, std::string_view text) {
  return try_edit(view, field, text)->back().value;
}

std::string refusal(const View& view, const char* field, std::string_view text) {
  return try_edit(view, field, text).error().message;
}

template <class T>
value::Scalar scalar(T value) {
  return value;
}

TEST(Edit, AcceptsTheLimitsOfAType) {
  EXPECT_EQ(edited(oddities(), "Everything.tiny", " -128 "), scalar<std::int64_t>(-128));
  EXPECT_EQ(edited(oddities(), "Everything.tiny", "1e2"), scalar<std::int64_t>(100));
  EXPECT_EQ(edited(oddities(), "Id.value", "18446744073709551615"), scalar(~std::uint64_t{0}));
  EXPECT_EQ(edited(oddities(), "Everything.real", "3.4028235e38"), scalar<double>(3.4028235e38));
  EXPECT_EQ(edited(oddities(), "double", "-inf"), scalar(-std::numeric_limits<double>::infinity()));
}

TEST(Edit, RefusesWhatDoesNotFit) {
  EXPECT_THAT(refusal(oddities(), "Everything.tiny", "128"), HasSubstr("from -128 to 127"));
  EXPECT_THAT(refusal(oddities(), "Everything.tiny", "1.5"), HasSubstr("not a whole number"));
  EXPECT_THAT(refusal(oddities(), "Everything.real", "1e39"),
              HasSubstr("not a number that fits a float"));
  EXPECT_THAT(refusal(oddities(), "Everything.real", "1,5"), HasSubstr("decimals with a point"));
  for (const char* text : {"-1", "18446744073709551616", "nan", "inf", "", "12abc"}) {
    EXPECT_FALSE(try_edit(oddities(), "Id.value", text)) << text;
  }
  EXPECT_FALSE(try_edit(oddities(), "Everything.huge", "-9223372036854775809"));
  EXPECT_FALSE(try_edit(oddities(), "Everything.flag", "2"));
  EXPECT_FALSE(try_edit(oddities(), "Everything.letter", "ab"));
  EXPECT_FALSE(try_edit(village(), "Team", "256"));
}

TEST(Edit, HonoursHints) {
  EXPECT_EQ(refusal(village(), "Health.hp", "1001"),
            "Health.hp: 1001 is outside its range, 0 to 1000");
  EXPECT_EQ(refusal(village(), "Health", "{hp: 1, max: 2}"), "Health.max: it is read-only");
  EXPECT_THAT(refusal(oddities(), "Everything.address", "0"), HasSubstr("read-only"));
  const NumberRange range = number_range(village().schema(), *village().find_field("Health.hp"));
  EXPECT_EQ(std::tie(range.min, range.max), std::make_tuple(0.0, 1000.0));
}

TEST(Edit, ReadsNamesAndEntities) {
  EXPECT_EQ(edited(village(), "Team", "Blue"), scalar<std::uint64_t>(1));
  EXPECT_THAT(refusal(village(), "Team", "blue"), HasSubstr("did you mean Blue?"));
  EXPECT_EQ(edited(village(), "Aim.at", "#3v2"), scalar(Entity(3, 2)));
  EXPECT_EQ(edited(village(), "Aim", "none"), scalar(Entity{}));
}

TEST(Edit, TakesTextAsTypedUnlessItIsQuoted) {
  EXPECT_EQ(edited(village(), "Name.text", R"( C:\new "x" )"),
            scalar<std::string>(R"( C:\new "x" )"));
  EXPECT_EQ(edited(village(), "Name.text", R"("a\nb")"), scalar<std::string>("a\nb"));
  const Field field = *oddities().find_field("std::string");
  filter_rows(oddities(), "std::string")->for_each([&](Row row) {
    const Value value = oddities().value(row, field);
    EXPECT_EQ(edited(oddities(), "std::string", edit_text(value)),
              scalar(std::string(*value.text())));
  });
}

TEST(Edit, TakesCompositeValuesApart) {
  using Size = std::uint64_t;
  EXPECT_THAT(*try_edit(village(), "Inventory.items", R"([{kind: "a, b", count: 2}, {}])"),
              ElementsAre(Assignment{"items", Size{2}}, Assignment{"items[0].kind", "a, b"},
                          Assignment{"items[0].count", Size{2}}));
  EXPECT_THAT(*try_edit(oddities(), "Everything.place", "{y: 4}"),
              ElementsAre(Assignment{"place", Size{1}}, Assignment{"place[0].y", 4.0}));
  EXPECT_THAT(*try_edit(oddities(), "Everything.maybe", "none"),
              ElementsAre(Assignment{"maybe", Size{0}}));
  EXPECT_EQ(try_edit(oddities(), "Everything.triple", "[1, 2, 3]")->size(), 3U);
  for (const char* text : {"[1, 2]", "[1, 2, 3, 4]", "[1, 2, 3] x", "[1, 2, 3", "1", "["}) {
    EXPECT_FALSE(try_edit(oddities(), "Everything.triple", text)) << text;
  }
  EXPECT_THAT(refusal(village(), "Position", "{xx: 1}"), HasSubstr("did you mean x?"));
}

TEST(Edit, AcceptsTheTextThatAnEditorStartsWith) {
  for (const View* view : {&village(), &oddities()}) {
    for (Row row = 0; row < view->row_count(); ++row) {
      for (const ComponentIndex component : view->components_of(row)) {
        const std::string text = edit_text(view->value(row, component));
        const auto parsed = parse_edit(view->schema(), view->whole(component), text);
        EXPECT_TRUE(parsed) << text << ": " << parsed.error().message;
      }
    }
  }
}

}  // namespace
}  // namespace vitrine::analysis
