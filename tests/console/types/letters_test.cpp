// An array of char is text, as C has it.
#include "console/history/breakpoints.hpp"
#include "console/query/edit.hpp"
#include "console/query/sort.hpp"
#include "console/query/value_text.hpp"
#include "console/types/camp.hpp"

namespace vitrine::diagnosis {
namespace {

struct Badge {
  char text[8];
};

struct Letters : testing::Test, Game {
  Letters() {
    world.spawn(Badge{"goblin"});
    world.spawn(Badge{"gob\0in"});
    world.spawn(Badge{{'[', 'f', 'u', 'l', 'l', 'e', 's', 't'}});
  }
};

TEST_F(Letters, AreShownSearchedAndSortedAsText) {
  const View view(world.snapshot());
  ASSERT_EQ(view.columns().size(), 1U);
  EXPECT_EQ(shown(view, Entity(0, 0), "Badge.text"), "goblin");
  EXPECT_EQ(shown(view, Entity(1, 0), "Badge.text"), "gob\\0in");
  EXPECT_EQ(matches(view, "\"GOBL\""), "#0");
  EXPECT_EQ(matches(view, "Badge == \"gob\""), "#1");
  EXPECT_EQ(matches(view, "Badge.text ~ \"fullest\""), "#2");
  EXPECT_EQ(matches(view, "Badge.text[3] == \"l\", Badge > \"a\""), "#0");
  const auto sorted = sort_rows(view, analysis::RowList::all(view.row_count()), view.columns()[0],
                                analysis::Order::ascending);
  EXPECT_EQ(view.entities(sorted.value()), (std::vector{Entity(2, 0), Entity(1, 0), Entity(0, 0)}));
  EXPECT_TRUE(break_on_match(view, "Badge == \"orc\"", 2));
  EXPECT_THAT(break_on_match(view, "Badge == \"orc\"", 1).error().message,
              HasSubstr("array of char"));
}

TEST_F(Letters, ChangeAsOneText) {
  const View before(world.snapshot());
  world.set(Entity(0, 0), Badge{"orc"});
  const auto changes = entity_changes(before, View(world.snapshot()), Entity(0, 0));
  ASSERT_EQ(changes.size(), 1U);
  EXPECT_EQ(changes[0].after, "orc");
}

TEST_F(Letters, AreEditedAsTextThatEndsInAZero) {
  const View view(world.snapshot());
  const analysis::Field field = view.columns()[0];
  const auto typed = [&](std::string_view text) {
    const auto assignments = parse_edit(view.schema(), field, text);
    if (!assignments) return assignments.error().message;
    std::string letters;
    for (const auto& one : *assignments) letters += std::get<std::string>(one.value);
    return letters;
  };
  EXPECT_EQ(typed("orc"), std::string("orc\0\0\0\0\0", 8));
  EXPECT_EQ(typed("[B] orc"), std::string("[B] orc\0", 8));
  EXPECT_THAT(typed("12345678"), HasSubstr("holds 8 bytes"));
  for (analysis::Row row = 0; row < 3; ++row) {
    EXPECT_EQ(typed(analysis::edit_text(view.value(row, field))),
              std::string(world.get<Badge>(Entity(row, 0)).text, 8));
  }
}

}  // namespace
}  // namespace vitrine::diagnosis
