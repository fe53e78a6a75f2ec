#include <random>

#include "console/history/breakpoints.hpp"
#include "console/history/history.hpp"
#include "console/query/contrast.hpp"
#include "console/query/edit.hpp"
#include "console/query/inspect.hpp"
#include "console/query/map.hpp"
#include "console/query/statistics.hpp"
#include "console/types/camp.hpp"
#include "game/value/field_path.hpp"
#include "game/wire/messages.hpp"
#include "game/wire/predicate.hpp"

namespace vitrine::diagnosis {
namespace {

using camp::Settler;
using camp::Ware;

struct Containers : testing::Test, Game {
  Containers() {
    Settler& one = settler();
    one.wares = {{Ware::stone, 1}, {Ware::food, 3}};
    one.ledger = {{"a]\\", {{0, 1}, {-5, 2}}}, {"", {}}};
    one.friends = {other};
    one.doors = {{'5', true}, {'\5', false}, {'\0', false}};
    one.seen = {{1, 2}};
    one.debts = {{1, 10}, {1, 20}};
    one.route = {{1, 1}, {8, 9}};
    one.task = camp::Walk{{4, 5}};
    one.skills.set(3).set(39);
    one.mood = static_cast<camp::Mood>(3);
    one.chain.next = std::make_unique<camp::Link>(camp::Link{7, nullptr});
  }

  Settler& settler() { return world.get<Settler>(first); }
  std::string cell(const std::string& member, Entity entity = Entity(0, 0)) {
    return shown(View(world.snapshot()), entity, "Settler." + member);
  }

  // As a console and a game do it. The error, or nothing.
  std::string set(const std::string& member, std::string_view text, Entity entity = Entity(0, 0)) {
    const View view(world.snapshot());
    const auto assignments = parse_edit(view.schema(), *view.find_field("Settler." + member), text);
    if (!assignments) return assignments.error().message;
    for (const analysis::Assignment& one : *assignments) {
      const auto field = value::FieldPath::find(type_of<Settler>(), one.path);
      if (!field) return field.error().message;
      value::FieldValues values;
      Status status = field->convert(one.value, values);
      if (status) status = field->write(&world.get<Settler>(entity), values, 0);
      if (!status) return one.path + ": " + status.error().message;
    }
    return {};
  }

  std::vector<std::string> changes_by(const std::function<void()>& change) {
    const View before(world.snapshot());
    change();
    return mapped(entity_changes(before, View(world.snapshot()), first),
                  [](const auto& one) { return one.field + ": " + one.before + ">" + one.after; });
  }

  Entity first = world.spawn(Settler{});
  Entity other = world.spawn(Settler{});
};

TEST_F(Containers, ShowAsTheyWouldBeWritten) {
  EXPECT_EQ(cell("wares"), "{stone: 1, food: 3}");
  EXPECT_EQ(cell("wares[food]"), "3");
  EXPECT_EQ(cell("friends"), "{#1}");
  EXPECT_EQ(cell("task"), "Walk {to: {x: 4, y: 5}}");
  EXPECT_EQ(cell("task", other), "Idle");
  EXPECT_EQ(cell("skills"), "bits {3, 39}");
  EXPECT_EQ(cell("mood"), "hungry | tired");
  EXPECT_EQ(cell("chain.next"), "{number: 7, next: none}");
  const View view(world.snapshot());
  EXPECT_EQ(view.columns().size(), 12U);
}

TEST_F(Containers, AreSearchedAlikeByAConsoleAndAGame) {
  const View view(world.snapshot());
  for (const char* query :
       {"Settler.wares.size == 2", "Settler.wares[food] > 2", "Settler.wares[stone]",
        "Settler.wares[*].key == food", "Settler.route[1].x == 8", "\"a]\"",
        R"(Settler.ledger["a]\\"][=-5] == 2)", "Settler.friends[#1]", "Settler.task.Walk",
        "Settler.task == Walk", "Settler.task != Idle", "Settler.task.Walk.to.y == 5",
        "Settler.skills[39]", "Settler.doors['5']", "Settler.mood == \"hungry | tired\"",
        "Settler.chain.next.number == 7", "Settler.chain.next != none"}) {
    ASSERT_EQ(matches(view, query), "#0") << query;
    const auto sent = break_on_match(view, query, wire::protocol_version);
    ASSERT_TRUE(sent) << query;
    analysis::RowMask rows(view.row_count(), true);
    narrow(view, *wire::condition_of(sent->where, view.schema(), wire::protocol_version), rows);
    EXPECT_TRUE(rows.test(0) && !rows.test(1)) << query;
  }
  EXPECT_EQ(matches(view, "Settler.wares[wood] >= 0"), "");
  EXPECT_THAT(matches(view, "Settler.wares[gold] > 0"), HasSubstr("one of wood, stone, food"));
  EXPECT_THAT(matches(view, "Settler.seen[a]"), HasSubstr("use [*]"));
}

TEST_F(Containers, TakeBackTheTextThatTheyShow) {
  const View view(world.snapshot());
  for (const std::string member : {"wares", "ledger", "friends", "debts", "route", "task", "skills",
                                   "mood", "chain", "doors"}) {
    const std::string text =
        analysis::edit_text(view.value(0, *view.find_field("Settler." + member)));
    EXPECT_EQ(set(member, text, other), "") << text;
    EXPECT_EQ(cell(member, other), cell(member));
  }
}

TEST_F(Containers, AreEditedByKeyAndByAlternative) {
  EXPECT_EQ(set("wares", "{wood: 9, food: 2}"), "");
  EXPECT_EQ(set("wares[food]", "5"), "");
  EXPECT_EQ(set("wares[0].key", "stone"), "");
  EXPECT_EQ(cell("wares"), "{stone: 9, food: 5}");
  EXPECT_THAT(set("wares", "{wood: 1, wood: 2}"), HasSubstr("[wood] is given twice"));
  EXPECT_THAT(set("seen[0]", "{x: 5, y: 6}"), HasSubstr("one part at a time"));
  EXPECT_THAT(set("seen", "{{x: 5}}"), HasSubstr("all of its parts"));
  EXPECT_THAT(set("skills", "{40}"), HasSubstr("not a bit below 40"));
  EXPECT_THAT(set("task", "Run"), HasSubstr("not one of Idle, Walk, int"));
  EXPECT_EQ(set("task", "int 6"), "");
  EXPECT_EQ(std::get<int>(settler().task), 6);
  EXPECT_EQ(set("task", "Idle"), "");
  EXPECT_EQ(settler().task.index(), 0U);
}

TEST_F(Containers, OneKeyIsOneChange) {
  EXPECT_THAT(changes_by([&] { settler().wares[Ware::wood] = 2; }),
              ElementsAre("Settler.wares[wood]: >2"));
  EXPECT_THAT(changes_by([&] { settler().wares[Ware::food] = 4, settler().friends.clear(); }),
              ElementsAre("Settler.wares[food]: 3>4", "Settler.friends[#1]: >"));
  EXPECT_THAT(changes_by([&] { settler().debts.erase(settler().debts.begin()); }),
              ElementsAre("Settler.debts[=1]: 10>"));
  EXPECT_THAT(changes_by([&] { std::get<camp::Walk>(settler().task).to.x = 0; }),
              ElementsAre("Settler.task.Walk.to.x: 4>0"));
  EXPECT_THAT(changes_by([&] { settler().task = 1; }),
              ElementsAre("Settler.task: Walk {to: {x: 0, y: 5}}>int 1"));
}

TEST_F(Containers, TheHistoryOfAKeyIgnoresItsNeighbours) {
  at_frame(2, "chop", [&] { settler().wares[Ware::wood] = 1; });
  at_frame(4, "eat", [&] { --settler().wares[Ware::food]; });
  const SharedRecording frames = record(5);
  const Result<History> food = field_history(frames, first, "Settler.wares[food]");
  ASSERT_EQ(food->entries.size(), 1U);
  EXPECT_EQ(food->entries[0].when.system + food->entries[0].after, "eat2");
  EXPECT_THAT(entity_history(frames, first, Detail::structure)->entries, IsEmpty());
  EXPECT_THAT(field_history(frames, first, "Settler.debts[=1]").error().message,
              HasSubstr("may mean several elements"));
}

TEST_F(Containers, AnInspectorListsAMapByKeyAndAVariantByWhatItHolds) {
  const View view(world.snapshot());
  const std::vector<analysis::TreeNode> parts =
      inspect_entity(view, 0, {.by_key = true})[0].children;
  const analysis::TreeNode& food = parts[0].children[1];
  EXPECT_EQ(food.label + ' ' + food.text, "food 3");
  EXPECT_EQ(food.field->name, "Settler.wares[food]");
  EXPECT_EQ(edit_path(view.schema(), *food.key_field), "wares[=food].key");
  ASSERT_EQ(parts[6].children.size(), 1U);
  EXPECT_EQ(parts[6].children[0].field->name, "Settler.task.Walk.to");
}

TEST_F(Containers, AHistogramCountsAlternatives) {
  world.get<Settler>(world.spawn(Settler{})).task = camp::Walk{};
  const View view(world.snapshot());
  const auto bins = distribution(view, view.all_rows(), *view.find_field("Settler.task"), 8)->bins;
  ASSERT_EQ(bins.size(), 2U);
  EXPECT_EQ(bins[0].label + std::to_string(bins[0].count), "Walk2");
  EXPECT_EQ(matches(view, bins[0].query), "#0 #2");
}

struct Dice {
  std::mt19937 engine;
  std::string log = std::string(400, 'a');
  std::optional<std::optional<int>> bet;
  std::optional<Entity> rival;
};

TEST_F(Containers, AChangeBeyondTheEndOfACellIsShown) {
  const Entity dice = world.spawn(Dice{});
  world.get<Dice>(dice).engine();
  at_frame(2, "roll", [&] {
    world.get<Dice>(dice).engine();
    world.get<Dice>(dice).log[390] = 'b';
  });
  const SharedRecording frames = record(3);
  const HistoryEntry roll = field_history(frames, dice, "Dice.engine")->entries.at(0);
  EXPECT_THAT(roll.before, testing::EndsWith("]: 1"));
  EXPECT_THAT(roll.after, testing::EndsWith("]: 2"));
  const auto all = entity_history(frames, dice, Detail::values)->entries;
  ASSERT_EQ(all.size(), 2U);
  EXPECT_THAT(all[0].after, testing::EndsWith("]: 2"));
  EXPECT_THAT(all[1].after, HasSubstr("aaabaaa"));
}

TEST_F(Containers, BitsetsOfTwoSizesShowTheirSizes) {
  const Entity narrow = world.spawn(std::bitset<70>().set(69));
  const Entity wide = world.spawn(std::bitset<128>().set(69));
  const View view(world.snapshot());
  const auto bits = [&](Entity entity) {
    return view.value(*view.find(entity), view.components_of(*view.find(entity))[0]);
  };
  const auto [before, after] = analysis::contrasting_texts(bits(narrow), bits(wide));
  EXPECT_EQ(before + " -> " + after, "bits {69} (of 70 bits) -> bits {69} (of 128 bits)");
}

TEST_F(Containers, OnlyWhatShowsAsNoneEqualsNone) {
  const Entity empty = world.spawn(Dice{});
  const Entity holding = world.spawn(Dice{});
  world.get<Dice>(holding).bet.emplace();
  world.get<Dice>(holding).rival.emplace();
  const View view(world.snapshot());
  for (const std::string name : {"Dice.bet", "Dice.rival"}) {
    EXPECT_EQ(shown(view, empty, name), "none");
    EXPECT_EQ(shown(view, holding, name), "some none");
    EXPECT_EQ(matches(view, name + " == none"), to_string(empty));
  }
  EXPECT_THAT(*parse_edit(view.schema(), *view.find_field("Dice.bet"), "some none"),
              ElementsAre(analysis::Assignment{"bet", std::uint64_t{1}},
                          analysis::Assignment{"bet[0]", std::uint64_t{0}}));
}

struct Point {
  float x, y, z;
};
struct Placed {
  Point scale, position;
};

TEST(Maps, StartWithTheGroundIfAllHaveOneHeight) {
  World world;
  world.spawn(Placed{.position = {1, 0, 2}});
  const Entity bird = world.spawn(Placed{.position = {3, 0, 4}});
  EXPECT_EQ(suggest_axes(View(world.snapshot()))->y.name, "Placed.position.z");
  world.get<Placed>(bird).position.y = 9;
  EXPECT_EQ(suggest_axes(View(world.snapshot()))->y.name, "Placed.position.y");
}

}  // namespace
}  // namespace vitrine::diagnosis
