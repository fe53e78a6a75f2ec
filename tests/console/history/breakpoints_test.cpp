#include "console/history/breakpoints.hpp"

#include "console/history/game.hpp"
#include "console/query/filter.hpp"
#include "game/probe/predicate.hpp"
#include "support/sample_snapshots.hpp"

namespace vitrine::diagnosis {
namespace {

// The console's filter is the reference for what the game makes of the compiled query.
void expect_agreement(const analysis::View& view, const std::string& query) {
  SCOPED_TRACE(query);
  const Result<wire::Breakpoint> breakpoint = break_on_match(view, query);
  ASSERT_TRUE(breakpoint) << breakpoint.error().message;
  ASSERT_TRUE(validate(*breakpoint));
  probing::StateRows rows(view.snapshot());
  const probing::Truths truths = probing::evaluate(breakpoint->where, rows);
  std::vector<Entity> in_game;
  for (std::size_t row = 0; row < view.row_count(); ++row) {
    if (truths[row] != 0) in_game.push_back(rows.entities()[row]);
  }
  EXPECT_EQ(in_game, view.entities(*filter_rows(view, query)));
}

TEST(Breakpoints, TheGameMatchesWhatTheConsoleMatches) {
  const analysis::View view(test::village_snapshot());
  for (const char* query : {"",
                            "*",
                            "!*",
                            "Position, !Frozen",
                            "Frozen || Burning && Health",
                            "#1",
                            "tag(boss)",
                            "tag(12345)",
                            "ChildOf",
                            "ChildOf(#0)",
                            "Likes.amount > 5",
                            "Team == Red",
                            "Team != Red",
                            "Health.hp < Health.max",
                            "Aim.at",
                            "Aim.at == #0",
                            "Aim.at != #0",
                            "Aim.at == none",
                            "isnan(Position)",
                            "isinf(Position.y)",
                            "isfinite(Position)",
                            "Name.text ~ \"ORC\"",
                            "Name.text !~ \"orc\"",
                            "Name.text < \"h\"",
                            "Name.text.size > 3",
                            "Inventory.items",
                            "Inventory.items.size == 0",
                            "Inventory.items[*].count != 1",
                            "Inventory.items[1].count > 0",
                            "\"sword\""}) {
    expect_agreement(view, query);
  }
}

TEST(Breakpoints, TheGameTheConsoleAndAQueryInCodeAgreeOnPrefabs) {
  World world;
  const Entity orc = world.prefab(Orc{}, Health{5});
  world.set_parent(world.prefab(Health{1}), orc);
  world.set_parent(world.spawn(Health{2}), orc);
  world.instantiate(orc);
  world.disable(world.instantiate(orc));
  world.set_resource(Score{});
  const analysis::View view(world.snapshot());
  for (const char* query : {"", "*", "Orc", "!Orc", "Health.hp < 3", "Orc, Prefab", "!Prefab", "#0",
                            "Orc || #1", "ChildOf(#0)", "ChildOf(#0), Prefab", "Disabled"}) {
    expect_agreement(view, query);
  }
  EXPECT_THAT(
      view.entities(*filter_rows(view, "Health")),
      testing::UnorderedElementsAreArray(world.query<Health>().include_disabled().entities()));
  EXPECT_THAT(break_on_change(view, "Score.points")->where, IsEmpty());
}

TEST(Breakpoints, EveryComparisonOfEveryNumberAgrees) {
  for (const Snapshot& snapshot : {test::village_snapshot(), test::odd_snapshot()}) {
    const analysis::View view(snapshot);
    for (const analysis::Field& field : view.columns()) {
      if (!is_numeric(view.schema().types[field.type].kind)) continue;
      for (const char* comparator : {" == ", " != ", " < ", " <= ", " > ", " >= "}) {
        for (const char* value : {"0", "1", "-1", "0.1", "258", "1e300", "inf", "-inf", "nan",
                                  "18446744073709551615"}) {
          const std::string query = field.name + comparator + value;
          // An enum takes inf and nan for names.
          if (filter_rows(view, query)) expect_agreement(view, query);
        }
      }
    }
  }
}

TEST(Breakpoints, WhatAGameCannotEvaluateIsRefusedWithAReason) {
  const analysis::View view(test::village_snapshot());
  const std::vector<std::pair<const char*, const char*>> cases{
      {"ChildOf(Health.hp < 10)", "looks at other entities"},
      {"target_of(ChildOf)", "looks at other entities"},
      {"#3v*", "name one generation"},
      {"Aim.at == #3v*", "name one generation"},
      {"Inventory.items[*].kind !~ \"a\"", "name one element"},
      {"Position == Position", "compare single fields"},
      {"Positon", "did you mean Position?"}};
  for (const auto& [query, reason] : cases) {
    EXPECT_THAT(break_on_match(view, query).error().message, HasSubstr(reason)) << query;
  }
  std::string long_query = "Frozen";
  for (int i = 0; i < 200; ++i) long_query += " || Frozen";
  EXPECT_THAT(break_on_death(view, long_query).error().message, HasSubstr("more than 256"));
  EXPECT_THAT(break_on_change(view, "Frozen").error().message, HasSubstr("holds no value"));
}

TEST(Breakpoints, AChangeNamesItsFieldAsTheGameKnowsIt) {
  const analysis::View view(test::village_snapshot());
  const wire::Breakpoint breakpoint = *break_on_change(view, "Inventory.items[1].count", "#1");
  EXPECT_EQ(breakpoint.trigger, wire::Trigger::changes);
  EXPECT_EQ(breakpoint.field.component.name, "village::Inventory");
  EXPECT_EQ(breakpoint.field.path, "items[1].count");
  EXPECT_THAT(break_on_change(view, "Clock.time", "#1")->where, IsEmpty());
}

}  // namespace
}  // namespace vitrine::diagnosis
