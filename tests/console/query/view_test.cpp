#include <algorithm>
#include <array>
#include <random>
#include <thread>

#include "console/query/column_order.hpp"
#include "console/query/fixtures.hpp"
#include "console/query/hierarchy.hpp"
#include "console/query/inspect.hpp"
#include "console/query/long_form.hpp"
#include "console/query/overview.hpp"

namespace vitrine::analysis {
namespace {

template <class Items, class Member>
std::vector<std::string> each_member(const Items& items, Member member) {
  std::vector<std::string> list;
  for (const auto& item : items) list.push_back(item.*member);
  return list;
}

TEST(RowList, AMaskAnswersLikeTheListOfItsRows) {
  std::mt19937 random(1);
  for (const unsigned percent : {0, 1, 50, 99, 100}) {
    RowMask mask(3000 + percent);
    std::vector<Row> expected;
    for (Row row = 0; row < mask.size(); ++row) {
      if (random() % 100 >= percent) continue;
      mask.set(row);
      expected.push_back(row);
    }
    const RowList rows(mask);
    ASSERT_EQ(rows.slice(0, mask.size()), expected);
    EXPECT_EQ(rows.to_mask(mask.size()), mask);
    EXPECT_EQ(RowList(expected).to_mask(mask.size()), mask);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      ASSERT_EQ(rows[i], expected[i]);
      ASSERT_EQ(rows.position_of(expected[i]), i);
      ASSERT_EQ(rows.slice(i, 1), std::vector{expected[i]});
    }
    for (Row row = 0; row <= mask.size(); ++row) {
      ASSERT_EQ(rows.position_of(row).has_value(), row < mask.size() && mask.test(row));
    }
  }
}

TEST(View, FindsEntitiesButNotStaleHandles) {
  ASSERT_EQ(village().row_count(), 8U);
  for (Row row = 0; row < 8; ++row) EXPECT_EQ(village().find(village().entity(row)), row);
  for (const Entity absent : {Entity(3, 0), Entity(0, 1), Entity(9, 0), Entity{}}) {
    EXPECT_FALSE(village().find(absent));
  }
  EXPECT_FALSE(View(Snapshot{}).find(Entity(0, 0)));
}

TEST(View, FindsScatteredEntitiesAndThoseThatShareASlot) {
  for (const std::vector<Entity>& entities :
       {std::vector{Entity(4'000'000'000, 1), Entity(5, 0)}, {Entity(1, 7), Entity(1, 0)}}) {
    const View view(SnapshotBuilder().table(entities).finish());
    EXPECT_EQ(view.find(entities[0]), 0U);
    EXPECT_EQ(view.find(entities[1]), 1U);
    EXPECT_FALSE(view.find(Entity(1, 3)));
  }
}

TEST(View, HasAColumnForEachFieldTagAndRelationInUse) {
  EXPECT_THAT(each_member(village().columns(), &Field::name),
              ElementsAre("Position.x", "Position.y", "Health.hp", "Health.max", "Team",
                          "Inventory.items", "Aim.at", "Velocity.dx", "Velocity.dy", "Frozen",
                          "Name.text", "int", "Burning.seconds", "EntityName.text", "tag(47)",
                          "tag(boss)", "ChildOf", "Likes", "Faction"));
}

TEST(View, SplitsShortArraysAndOptionalStructures) {
  const std::vector<std::string> members = each_member(oddities().columns(), &Field::member);
  EXPECT_THAT(members, testing::IsSupersetOf({"triple[0]", "triple[2]", "blob", "maybe", "place.x",
                                              "tree.value", "tree.branches", "secret"}));
  EXPECT_EQ(cell(oddities(), "#30", "Everything.place.y"), "2");
  EXPECT_EQ(cell(oddities(), "#31", "Everything.place.y"), "");
}

TEST(View, EveryColumnIsFoundByItsNameAndByItsKey) {
  for (const View* view : {&village(), &oddities()}) {
    for (const Field& column : view->columns()) {
      for (const std::string& name : {column.name, column.key}) {
        const Result<Field> found = view->find_field(name);
        ASSERT_TRUE(found) << name << ": " << found.error().message;
        EXPECT_EQ(std::tie(found->component, found->path), std::tie(column.component, column.path));
      }
    }
  }
  EXPECT_EQ(village().find_field("Health.hq").error().message,
            "Health has no field hq; did you mean hp?");
  EXPECT_EQ(village().find_field("Clock.time")->key, "resource(village::Clock).time");
}

TEST(View, TellsTypesOfOneNameApart) {
  SnapshotBuilder builder;
  std::vector<ComponentIndex> marks;
  struct Empty {};
  for (const char* name : {"a::Foo", "b::Foo", "Item", "Item (2)", "x::Item", "n::Box<a::Foo, 2>",
                           "(anonymous namespace)::Local", "unsigned int", "n::none"}) {
    marks.push_back(builder.declare<Empty>({.name = name}));
  }
  const View view(builder.marked_table(entity_range(0, 1), marks).finish());
  EXPECT_THAT(each_member(view.columns(), &Field::name),
              ElementsAre("a::Foo", "b::Foo", "Item", "`Item (2)`", "x::Item", "`Box<a::Foo, 2>`",
                          "Local", "unsigned int", "`none`"));
  for (const Field& column : view.columns()) {
    EXPECT_EQ(matches(view, column.name + ", " + column.key), "#0");
  }
  EXPECT_EQ(matches(view, "Foo"), "column 1: Foo could be a::Foo or b::Foo");
}

TEST(View, AHugeComponentGetsABoundedNumberOfColumns) {
  using Cube = std::array<std::array<std::array<char, 16>, 16>, 16>;
  EXPECT_LE(View(snapshot_of(std::vector<Cube>(1))).columns().size(), 256U);
}

TEST(View, JoinsPoolsAndRelationsToRows) {
  EXPECT_EQ(cell(village(), "#2", "Burning.seconds"), "2.5");
  EXPECT_EQ(cell(village(), "#1", "Burning.seconds"), "");
  EXPECT_EQ(cell(village(), "#1", "Likes"), "#0 {amount: 3}, #2 {amount: 9}");
  EXPECT_EQ(cell(village(), "#5", "Faction"), "#0");
  EXPECT_EQ(cell(village(), "#4", "Frozen"), "✓");
  EXPECT_EQ(tags_text(village(), row_of(village(), "#1")), "boss");
  EXPECT_EQ(cell_link(village(), 1, *village().find_field("Aim.at")), Entity(0, 0));
  const auto sources = [](const char* relation, Entity target) {
    return listed(village(),
                  village().sources_of(target, village().find_field(relation)->component));
  };
  EXPECT_EQ(sources("Likes", Entity(9, 0)), "#2");
  EXPECT_EQ(sources("Faction", Entity(0, 0)), "#5 #6");
  EXPECT_EQ(row_text(village(), row_of(village(), "#6")),
            R"(Name {text: "ruby"}, int 200, EntityName {text: "gem"}, ChildOf(#0), Faction(#0))");
}

TEST(View, IgnoresPoolEntriesOfEntitiesThatItLacks) {
  const View view(SnapshotBuilder()
                      .table(entity_range(0, 2))
                      .pool<int>({.storage = Storage::sparse}, {5, 6}, {Entity(8, 0), Entity(1, 0)})
                      .finish());
  EXPECT_EQ(matches(view, "int > 0"), "#1");
  EXPECT_EQ(cell(view, "#1", "int"), "6");
}

TEST(View, ManyThreadsMayBeTheFirstToAsk) {
  const View view(test::village_snapshot());
  std::array<std::string, 4> answers;
  {
    std::vector<std::jthread> threads;
    for (std::string& answer : answers) {
      threads.emplace_back([&] {
        view.build_indices();
        answer = matches(view, "Likes(Burning)");
      });
    }
  }
  EXPECT_THAT(answers, testing::Each("#1"));
}

TEST(Hierarchy, KeepsChildrenInOrderAndNamesPaths) {
  const Hierarchy tree(village());
  EXPECT_EQ(listed(village(), tree.roots()), "#0 #1");
  EXPECT_EQ(listed(village(), tree.children(0)), "#6 #5");
  EXPECT_EQ(tree.parent(row_of(village(), "#7")), row_of(village(), "#5"));
  EXPECT_EQ(tree.path(row_of(village(), "#7")), "hero/sword/#7");
  EXPECT_EQ(tree.title(1), "#1 orc");
  EXPECT_TRUE(Hierarchy(oddities()).roots().empty());
}

TEST(Hierarchy, ACycleInAFileEndsThePath) {
  const std::vector<Entity> e = entity_range(0, 2);
  const View view(
      SnapshotBuilder()
          .table(e)
          .pool<int>({.name = "vitrine::ChildOf", .role = Role::relation}, {0, 0}, e, {e[1], e[0]})
          .finish());
  EXPECT_EQ(Hierarchy(view).path(0), "#1/#0");
}

TEST(Inspect, ListsComponentsThenRelationsBothWays) {
  const std::vector<TreeNode> nodes = inspect_entity(village(), 0);
  ASSERT_THAT(each_member(nodes, &TreeNode::label),
              ElementsAre("Position", "Health", "Team", "Inventory", "EntityName", "← ChildOf",
                          "← Likes", "← Faction"));
  const TreeNode& count = nodes[3].children.at(0).children.at(1).children.at(1);
  EXPECT_EQ(count.text, "5");
  EXPECT_EQ(count.field->name, "Inventory.items[1].count");
  EXPECT_TRUE(nodes[1].children.at(1).field->read_only);
  EXPECT_THAT(each_member(nodes[5].children, &TreeNode::label), ElementsAre("#6 gem", "#5 sword"));
  EXPECT_EQ(nodes[6].link, Entity(1, 0));
}

TEST(Inspect, ShowsResourcesAndEvents) {
  EXPECT_THAT(each_member(inspect_resources(village()), &TreeNode::text),
              ElementsAre("{time: 12.5}"));
  const std::vector<TreeNode> events = inspect_events(village());
  ASSERT_EQ(events.size(), 1U);
  EXPECT_EQ(events[0].children.at(1).text, R"({victim: #2, damage: "b"})");
}

TEST(Inspect, CutsLongListsShort) {
  const View view(snapshot_of<std::vector<int>>({std::vector<int>(5000)}));
  const TreeNode list = inspect_entity(view, 0, {.children = 10}).at(0);
  ASSERT_EQ(list.children.size(), 11U);
  EXPECT_EQ(list.children.back().text, "4,990 more");
}

TEST(LongForm, HasALineForEachComponent) {
  const LongForm form(village(), *filter_rows(village(), "#3v2"));
  std::vector<LongForm::Cells> lines;
  for (std::size_t i = 0; i < form.size(); ++i) lines.push_back(form.cells(i));
  ASSERT_THAT(each_member(lines, &LongForm::Cells::type),
              ElementsAre("Position", "Velocity", "Frozen", "Burning"));
  EXPECT_EQ(std::tie(lines[0].archetype, lines[0].entity, lines[0].value, lines[0].tags),
            std::make_tuple("Frozen, Position, tag(47), Velocity", "#3v2", "{x: -5, y: 8}", "47"));
  const std::vector<std::string> only{"Burning"};
  EXPECT_EQ(LongForm(village(), *filter_rows(village(), "Burning"), only).size(), 2U);
}

TEST(LongForm, FindsAnyLineOfManyEntities) {
  const View view(SnapshotBuilder()
                      .table(entity_range(0, 100), std::vector<int>(100), std::vector<float>(100))
                      .table(entity_range(100, 100))
                      .finish());
  const LongForm form(view, view.all_rows());
  ASSERT_EQ(form.size(), 300U);
  for (std::size_t i = 0; i < form.size(); ++i) {
    ASSERT_EQ(form[i].row, i < 200 ? i / 2 : i - 100);
    ASSERT_EQ(form[i].component.has_value(), i < 200);
    ASSERT_EQ(form.position_of(form[i].row), i < 200 ? i / 2 * 2 : i);
  }
}

TEST(Overview, CountsBytesAndPadding) {
  struct Loose {
    char a;
    double b;
    char c;
  };
  struct Outer {
    std::array<Loose, 2> pair;
    std::vector<int> list;
  };
  const View view(snapshot_of(std::vector<Outer>(3, {{}, {1, 2}})));
  const ArchetypeSummary summary = summarize_archetypes(view).at(0);
  EXPECT_EQ(summary.entities, 3U);
  EXPECT_EQ(summary.footprint.heap, 3 * 2 * sizeof(int));
  EXPECT_EQ(summary.footprint.bytes, 3 * sizeof(Outer) + summary.footprint.heap);
  EXPECT_EQ(summary.footprint.padding, 3 * 2 * (sizeof(Loose) - 10));
  const Totals sum = totals(village());
  EXPECT_EQ(std::tie(sum.entities, sum.components, sum.archetypes), std::make_tuple(8U, 30U, 5U));
}

TEST(Picks, CombineWithEachOtherAndWithTheQuery) {
  const auto picked = [](const char* query, const Picks& picks) {
    return listed(village(), *filter_rows(village(), query, picks));
  };
  EXPECT_EQ(picked("", {.components = {"Burning", "int"}}), "#2 #3v2 #5 #6");
  EXPECT_EQ(picked("", {.components = {"Burning", "int"}, .tags = {"tag(47)"}}), "#3v2");
  EXPECT_EQ(picked("Health", {.entities = {Entity(1, 0), Entity(5, 0), Entity(99, 0)}}), "#1");
  EXPECT_EQ(picked("", {.components = {"Gone"}}), "");
  const Choices choices = pick_choices(village());
  EXPECT_THAT(each_member(choices.tags, &Choice::name),
              ElementsAre("Frozen", "tag(47)", "tag(boss)"));
  for (const Choice& choice : choices.archetypes) {
    EXPECT_EQ(filter_rows(village(), "", {.archetypes = {choice.name}})->size(), choice.count);
  }
  for (const Choice& choice : choices.components) {
    EXPECT_NE(picked("", {.components = {choice.name}}), "") << choice.name;
  }
  EXPECT_THAT(each_member(columns_in(village(), *filter_rows(village(), "#6")), &Field::name),
              ElementsAre("Name.text", "int", "EntityName.text", "ChildOf", "Faction"));
}

TEST(TableColumns, StartWithWhatTheQueryNamesAndEndWithWhatFewRowsHave) {
  const auto columns = [](std::string_view query) {
    return text::join(
        each_member(table_columns(village(), *filter_rows(village(), query), query), &Field::name),
        " ");
  };
  using testing::StartsWith;
  EXPECT_THAT(columns("Team, Position.y < 9, Health.hp > 0"),
              StartsWith("Position.y Health.hp Team Position.x Health.max "));
  EXPECT_THAT(columns("Inventory.items[0].count > 0"), StartsWith("Inventory.items "));
  EXPECT_THAT(columns("!Velocity, Health"), StartsWith("Health.hp Health.max "));
  EXPECT_THAT(columns("!Velocity, Health"), testing::Not(HasSubstr("Velocity")));
  // Position is the commonest component of the village, but not of these three.
  const std::string few = columns("#0 || #5 || #6");
  EXPECT_LT(few.find("Name.text"), few.find("Position.x")) << few;
}

}  // namespace
}  // namespace vitrine::analysis
