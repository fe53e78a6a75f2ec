#include <vitrine/component.hpp>

#include "console/query/fixtures.hpp"
#include "console/query/marks.hpp"
#include "console/query/query.hpp"

namespace vitrine::analysis {
namespace {

struct Raider {};
struct Gun {};
struct Homemade {};

// Raiders #0, #1 (disabled), #2 and #3 (prefabs). The guns #4 (a prefab) and #5 are children of #2.
Snapshot camp_snapshot() {
  SnapshotBuilder builder;
  const ComponentIndex raider = builder.declare<Raider>();
  const ComponentIndex gun = builder.declare<Gun>();
  const ComponentIndex prefab = builder.declare<Prefab>();
  builder.marked_table(entity_range(0, 1), {raider})
      .marked_table(entity_range(1, 1), {raider, builder.declare<Disabled>()})
      .marked_table(entity_range(2, 2), {raider, prefab})
      .marked_table(entity_range(4, 1), {gun, prefab})
      .marked_table(entity_range(5, 1), {gun})
      .pool({.role = Role::relation}, std::vector<ChildOf>(2), entity_range(4, 2),
            {Entity(2, 0), Entity(2, 0)});
  return builder.finish();
}

const View& camp() {
  static const View view(camp_snapshot());
  return view;
}

TEST(Prefabs, MatchOnlyAQueryThatAsksForThem) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"", "#0 #1 #5"},
      {"*", "#0 #1 #5"},
      {"Raider", "#0 #1"},
      {"!Gun", "#0 #1"},
      {"Raider, !Prefab", "#0 #1"},
      {"Raider, !ChildOf(Prefab)", "#0 #1"},
      {"Raider, !#2", "#0 #1"},
      {"Raider, Prefab", "#2 #3"},
      {"Raider || Prefab", "#0 #1 #2 #3 #4"},
      {"Raider, * || vitrine::Prefab", "#0 #1 #2 #3"},
      {"#2", "#2"},
      {"#2v*", "#2"},
      {"Raider || #2", "#0 #1 #2"},
      {"ChildOf(#2)", "#5"},
      {"Raider || ChildOf(#2)", "#0 #1 #5"},
      {"ChildOf(Prefab)", "#4 #5"},
      {"Prefab, ChildOf(Raider)", "#4"}};
  for (const auto& [query, expected] : cases) EXPECT_EQ(matches(camp(), query), expected) << query;
}

TEST(Prefabs, WhatIsPassedOverIsCountedAndCanBeAskedFor) {
  EXPECT_EQ(prefabs_passed_over(camp(), ""), 3U);
  EXPECT_EQ(prefabs_passed_over(camp(), "Raider || #2"), 1U);
  EXPECT_EQ(prefabs_passed_over(camp(), "Raider, !Prefab"), 0U);
  EXPECT_EQ(prefabs_passed_over(camp(), "", {.tags = {"Gun"}}), 1U);
  EXPECT_EQ(matches(camp(), query_for_prefabs(camp(), "Disabled || Gun")), "#4");
  EXPECT_EQ(query_for_prefabs(camp(), " "), "Prefab");
}

TEST(Prefabs, APickNamesThemAsAQueryDoes) {
  const auto picked = [](const Picks& picks) {
    return listed(camp(), *filter_rows(camp(), "", picks));
  };
  EXPECT_EQ(picked({.tags = {"Raider"}}), "#0 #1");
  EXPECT_EQ(picked({.tags = {"Prefab"}}), "#2 #3 #4");
  EXPECT_EQ(picked({.archetypes = {"Gun, Prefab"}}), "#4");
  EXPECT_EQ(picked({.entities = {Entity(0, 0), Entity(3, 0)}}), "#0 #3");
  for (const Choice& choice : pick_choices(camp()).tags) {
    EXPECT_EQ(choice.count, filter_rows(camp(), "", {.tags = {choice.name}})->size())
        << choice.name;
  }
  EXPECT_EQ(complete_query(camp(), "Raid", 4).items.at(0).detail, "2 entities");
}

TEST(Prefabs, AGamesOwnTagOfThatNameHidesNothing) {
  SnapshotBuilder builder;
  builder.marked_table(entity_range(0, 1), {builder.declare<Homemade>({.name = "Prefab"})})
      .marked_table(entity_range(1, 1), {builder.declare<Homemade>({.name = "game::Disabled"})})
      .marked_table(entity_range(2, 1), {builder.declare<Prefab>()});
  const View view(builder.finish());
  EXPECT_EQ(matches(view, "*"), "#0 #1");
  EXPECT_EQ(matches(view, "* || Prefab"), "#0 #1");
  EXPECT_EQ(matches(view, query_for_prefabs(view, "*")), "#2");
  EXPECT_EQ(Marks(view).marked("#0", 0) + Marks(view).marked("#1", 1), "#0#1");
}

TEST(Prefabs, AndDisabledEntitiesAreMarkedInWords) {
  const Marks marks(camp());
  EXPECT_EQ(marks.marked("#0", 0), "#0");
  EXPECT_EQ(marks.marked("#1", 1), "#1 (disabled)");
  EXPECT_EQ(marks.marked("#2", 2), "#2 (prefab)");
  EXPECT_EQ(marks.count_disabled(*filter_rows(camp(), "Raider")), 1U);
  EXPECT_EQ(marks.count_disabled(*filter_rows(camp(), "Gun")), 0U);
}

}  // namespace
}  // namespace vitrine::analysis
