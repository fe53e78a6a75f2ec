#include "console/history/breakpoints.hpp"

#include "console/history/game.hpp"
#include "console/query/filter.hpp"
#include "game/wire/messages.hpp"
#include "game/wire/predicate.hpp"
#include "support/sample_snapshots.hpp"

#include <random>

namespace vitrine::diagnosis {
namespace {

// What a game makes of a breakpoint that has crossed the link, in a schema of its own.
std::vector<Entity> matches_in_game(const Snapshot& world, const wire::Breakpoint& sent,
                                    std::uint32_t version) {
  const wire::ToGame message =
      **wire::unpack<wire::ToGame>(pack(wire::ToGame{wire::SetBreakpoints{{sent}}}));
  const wire::Breakpoint& breakpoint = std::get<wire::SetBreakpoints>(message).breakpoints[0];
  EXPECT_TRUE(validate(breakpoint));
  for (const wire::Instruction& instruction : breakpoint.where) {
    EXPECT_TRUE(version != 1 || instruction.operation <= wire::Operation::negate);
  }
  const analysis::RowIndex index(world);
  analysis::RowMask rows(index.row_count(), true);
  narrow(index, *condition_of(breakpoint.where, index.schema(), version), rows);
  return index.entities(analysis::RowList(std::move(rows)));
}

// The console's filter is the reference. A game of version 1 need not take the query.
void expect_agreement(const analysis::View& view, const std::string& query,
                      bool version_1_must_take_it = true) {
  SCOPED_TRACE(query);
  const std::vector<Entity> in_console = view.entities(*filter_rows(view, query));
  for (const std::uint32_t version : {1, 2}) {
    const Result<wire::Breakpoint> breakpoint = break_on_match(view, query, version);
    if (!breakpoint && version == 1 && !version_1_must_take_it) continue;
    ASSERT_TRUE(breakpoint) << breakpoint.error().message;
    EXPECT_EQ(matches_in_game(view.snapshot(), *breakpoint, version), in_console) << version;
  }
}

class RandomQueries {
 public:
  RandomQueries(const analysis::View& view, unsigned seed) : view_(view), random_(seed) {
    for (ComponentIndex i = 0; i < view.schema().components.size(); ++i) {
      if (view.count(i) != 0 && !analysis::is_global(view.schema().components[i].role))
        add_paths(view.whole(i));
    }
    for (const ComponentIndex relation : view.relations())
      relations_.push_back(view.whole(relation).name);
  }

  std::string query(int depth) {
    if (depth == 0) return term();
    switch (random_() % (relations_.empty() ? 4 : 6)) {
      case 0:
        return '(' + query(depth - 1) + ") " + pick({",", "||", "&&"}) + " (" + query(depth - 1) +
               ')';
      case 1:
        return "!(" + query(depth - 1) + ')';
      case 4:
        return pick(relations_) + '(' + query(depth - 1) + ')';
      case 5:
        return "target_of(" + pick(relations_) + ", " + query(depth - 1) + ')';
      default:
        return term();
    }
  }

 private:
  void add_paths(const analysis::Field& field) {
    const SchemaType& type = view_.schema().types[field.type];
    paths_.push_back(field.name);
    if (type.kind == Kind::string || type.kind == Kind::vector)
      paths_.push_back(field.name + ".size");
    if (field.path.size() == 5) return;
    const auto enter = [&](std::uint32_t step) {
      add_paths(child_field(view_.schema(), field, step));
    };
    if (has_elements(type.kind)) enter(0);
    if (is_list(type.kind)) enter(analysis::any_element);
    for (std::uint32_t step = 0; step < type.fields.size(); ++step) enter(step);
  }

  std::string pick(const std::vector<std::string>& from) { return from[random_() % from.size()]; }

  std::string any_term() {
    const std::string path = pick(paths_);
    const std::string compared =
        path + pick({" == ", " != ", " < ", " <= ", " > ", " >= ", " ~ ", " !~ "});
    switch (random_() % 12) {
      case 0:
        return pick({"*", "#1", "#3v*", "#30v*", "tag(47)", "tag(48)", "tag(*)", "'o'", "'APPLE'",
                     path, path});
      case 1:
        return pick({"isnan(", "isinf(", "isfinite("}) + path + ')';
      case 2:
        return compared + path;
      case 3:
      case 4:
      case 5:
        return compared + pick(paths_);
      case 6:
      case 7:
        return compared + pick({"''", "'a'", "'apple'", "'O'", "'\\xE9'", "#0", "#0v*", "#3v2",
                                "none", "Red", "true"});
      default:
        return compared + pick({"0", "1", "3", "-23", "233", "0.1", "1e-60", "1e300", "-inf", "nan",
                                "9007199254740993"});
    }
  }

  std::string term() {
    std::string text = any_term();
    while (!filter_rows(view_, text)) text = any_term();
    return text;
  }

  const analysis::View& view_;
  std::mt19937 random_;
  std::vector<std::string> paths_;
  std::vector<std::string> relations_;
};

TEST(Breakpoints, TheGameAndTheConsoleAgreeOnRandomQueries) {
  for (const Snapshot& snapshot : {test::village_snapshot(), test::odd_snapshot()}) {
    const analysis::View view(snapshot);
    int telling = 0;
    for (unsigned seed = 0; seed < 4; ++seed) {
      RandomQueries queries(view, seed);
      for (int round = 0; round < 1000 && !HasFailure(); ++round) {
        const std::string query = queries.query(round % 5);
        expect_agreement(view, query, false);
        const std::size_t count = filter_rows(view, query)->size();
        telling += count != 0 && count != view.row_count() ? 1 : 0;
      }
    }
    EXPECT_GT(telling, 1000);
  }
}

TEST(Breakpoints, AGameOfRelease1OrdersCharsWithASignToo) {
  World world;
  for (const char letter : {'\0', 'a', 'z', '\xE9'}) world.spawn(letter);
  const analysis::View view(world.snapshot());
  for (const char* query :
       {"char < 97", "char <= 97", "char > 97", "char >= 0", "char == -23", "char != 233"}) {
    expect_agreement(view, query);
  }
}

TEST(Breakpoints, FindWhatTheGameMakesOnlyLater) {
  World world;
  world.destroy(world.spawn(std::string("none yet")));
  const analysis::View before(world.snapshot());
  const Entity named = world.spawn(Health{1}, std::string("an Orc"));
  const Entity tagged = world.spawn(Orc{});
  world.add(tagged, world.tag(48));
  EXPECT_THAT(matches_in_game(world.snapshot(), *break_on_match(before, "'orc' || tag(48)", 2), 2),
              testing::UnorderedElementsAre(named, tagged));
}

TEST(Breakpoints, AnEnumeratorKeepsItsMeaningWhenTheGameRenumbersIt) {
  const auto define_moods = [](World& world, const std::vector<EnumeratorInfo>& names) {
    const TypeInfo& mood = world.keep(*RuntimeType::enumeration("Mood", names));
    return *world.redefine(*RuntimeType::structure("Mind", {{"mood", &mood}}));
  };
  World world;
  const Entity idle = world.spawn();
  const Entity angry = world.spawn();
  const ComponentId mind = define_moods(world, {{"idle", 0}, {"angry", 1}, {"bored", 2}});
  std::int32_t moods[] = {0, 1};
  world.set_raw(idle, mind, &moods[0]);
  world.set_raw(angry, mind, &moods[1]);
  const analysis::View before(world.snapshot());
  define_moods(world, {{"asleep", 0}, {"idle", 1}, {"angry", 2}});
  const auto matching = [&](const char* query) {
    return matches_in_game(world.snapshot(), *break_on_match(before, query, 2), 2);
  };
  EXPECT_THAT(matching("Mind.mood == angry"), testing::ElementsAre(angry));
  EXPECT_THAT(matching("Mind.mood == 1"), testing::ElementsAre(idle));
  EXPECT_THAT(matching("Mind.mood == bored"), testing::IsEmpty());
  EXPECT_THAT(matching("Mind.mood != bored"), testing::UnorderedElementsAre(idle, angry));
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
  EXPECT_THAT(break_on_change(view, "Score.points", "", 2)->where, IsEmpty());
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
          const bool is_char =
              number_kind(value::StoredType(view.schema(), field.type)) == Kind::character;
          if (filter_rows(view, query)) expect_agreement(view, query, !is_char);
        }
      }
    }
  }
}

TEST(Breakpoints, WhatAGameOfRelease1CannotEvaluateIsRefusedWithAReason) {
  const analysis::View view(test::village_snapshot());
  const std::vector<std::pair<const char*, const char*>> cases{
      {"ChildOf(Health.hp < 10)", "looks at other entities"},
      {"target_of(ChildOf)", "looks at other entities"},
      {"#3v*", "name one generation"},
      {"Aim.at == #3v*", "name one generation"},
      {"Inventory.items[*].kind !~ \"a\"", "name one element"},
      {"Position == Position", "compare single fields"},
      {"Name.text ~ EntityName.text", "put text after it"},
      {"Position.x < 1e-60", "compare with 0"}};
  for (const auto& [query, reason] : cases) {
    EXPECT_THAT(break_on_match(view, query, 1).error().message,
                testing::AllOf(HasSubstr("Vitrine 1.0"), HasSubstr(reason)))
        << query;
    expect_agreement(view, query, false);
  }
  EXPECT_THAT(break_on_match(view, "Positon", 2).error().message,
              HasSubstr("did you mean Position?"));
  std::string long_query = "Frozen";
  for (int i = 0; i < 200; ++i) long_query += " || Frozen";
  EXPECT_THAT(break_on_death(view, long_query, 1).error().message, HasSubstr("more than 256"));
  expect_agreement(view, long_query, false);
  for (int i = 0; i < 2000; ++i) long_query += " || Frozen";
  EXPECT_THAT(break_on_death(view, long_query, 2).error().message, HasSubstr("at most 4096"));
  std::string deep_query = "isfinite(Position)";
  for (int i = 0; i < 63; ++i) deep_query = "int, Frozen || Health && ChildOf(" + deep_query + ')';
  expect_agreement(view, deep_query, false);
  EXPECT_THAT(break_on_change(view, "Frozen", "", 2).error().message, HasSubstr("holds no value"));
}

TEST(Breakpoints, AChangeNamesItsFieldAsTheGameKnowsIt) {
  const analysis::View view(test::village_snapshot());
  const wire::Breakpoint breakpoint = *break_on_change(view, "Inventory.items[1].count", "#1", 2);
  EXPECT_EQ(breakpoint.trigger, wire::Trigger::changes);
  EXPECT_EQ(breakpoint.field.component.name, "village::Inventory");
  EXPECT_EQ(breakpoint.field.path, "items[1].count");
  EXPECT_THAT(break_on_change(view, "Clock.time", "", 2)->where, IsEmpty());
  EXPECT_THAT(break_on_change(view, "Clock.time", "#1", 2).error().message,
              HasSubstr("belongs to a resource"));
}

}  // namespace
}  // namespace vitrine::diagnosis
