#include <cmath>
#include <limits>

#include "console/formats/json_value_writer.hpp"
#include "console/history/bad_values.hpp"
#include "console/history/history.hpp"
#include "console/history/search.hpp"
#include "console/query/contrast.hpp"
#include "console/query/inspect.hpp"
#include "console/query/overview.hpp"
#include "console/query/sort.hpp"
#include "console/query/statistics.hpp"
#include "console/types/camp.hpp"
#include "game/match/reach_hash.hpp"

namespace vitrine::diagnosis {
namespace {

using camp::Home;
using camp::Ring;

struct Holding {
  std::shared_ptr<camp::Terrain> terrain;
};
struct Deed {
  std::shared_ptr<Holding> holding;
};
struct Junction {
  std::vector<std::shared_ptr<Junction>> roads;
  int toll = 0;
  std::string sign = std::string(1100, 'x');
};
struct Stop {
  std::shared_ptr<Junction> at;
};

struct Sharing : testing::Test, Game {
  ~Sharing() override {
    for (const auto& junction : junctions) junction->roads.clear();
  }

  Entity spawn_deed(const std::shared_ptr<camp::Terrain>& terrain) {
    return world.spawn(Deed{std::make_shared<Holding>(Holding{terrain})});
  }
  // Each is large, and has a road to each of the `reach` before it.
  void spawn_junctions(std::size_t count, std::size_t reach) {
    for (std::size_t i = 0; i < count; ++i) {
      auto junction = std::make_shared<Junction>(Junction{{}, static_cast<int>(i)});
      for (std::size_t back = 1; back <= std::min(i, reach); ++back)
        junction->roads.push_back(junctions[i - back]);
      world.spawn(Stop{junctions.emplace_back(junction)});
    }
  }

  std::vector<std::shared_ptr<Junction>> junctions;
};

std::string plain_json(const View& view, Entity entity, std::string_view name) {
  std::string json;
  formats::JsonValueWriter(view.schema(), formats::JsonValueWriter::Style::plain)
      .append(json, view.value(*view.find(entity), *view.find_field(name)));
  return json;
}

std::uint64_t reach_hash(const View& view, Entity entity, std::string_view name) {
  return analysis::ReachHash(view.schema())
      .of(view.value(*view.find(entity), *view.find_field(name)), 0);
}

TEST_F(Sharing, EveryHolderOfALargeSharedObjectHasItsValue) {
  const auto terrain = camp::large_terrain();
  world.spawn(Home{terrain});
  const Entity second = world.spawn(Home{terrain});
  world.spawn(Home{});
  world.spawn(camp::Atlas{{nullptr, terrain}});
  const View before(world.snapshot());
  EXPECT_EQ(shown(before, second, "Home.terrain.name"), "moor");
  EXPECT_EQ(matches(before, "Home.terrain == none"), "#2");
  EXPECT_EQ(matches(before, "Home.terrain.heights[499] == 7"), "#0 #1");
  EXPECT_EQ(matches(before, "Atlas.pages[1].name == \"moor\""), "#3");
  EXPECT_LT(totals(before).footprint.heap, 3000U);  // It is counted once.
  EXPECT_TRUE(encode_snapshot(before.snapshot()) == encode_snapshot(world.snapshot()));

  world.destroy(Entity(0, 0));
  EXPECT_EQ(diff(before, View(world.snapshot()))->changed.size(), 0U);
  world.spawn(Home{terrain});
  at_frame(2, "rename", [&] { terrain->name = "fen"; });
  const SharedRecording frames = record(3);
  const std::vector<HistoryEntry> entries =
      entity_history(frames, Entity(3, 0), Detail::values)->entries;
  ASSERT_EQ(entries.size(), 1U);
  EXPECT_EQ(entries[0].field + entries[0].after, "Atlas.pages[1].namefen");
}

TEST_F(Sharing, APointerWithinASharedObjectLeadsToItsValue) {
  const auto terrain = camp::large_terrain();
  world.spawn(Home{terrain});
  const Entity deed = spawn_deed(terrain);
  spawn_deed(std::make_shared<camp::Terrain>(camp::Terrain{"heath"}));
  spawn_deed(terrain);
  const View view(world.snapshot());
  for (const char* query : {"Deed.holding.terrain.name == \"moor\"", "Deed, \"moor\"",
                            "Deed.holding.terrain.heights[*] == 7"}) {
    EXPECT_EQ(matches(view, query), "#1 #3") << query;
    EXPECT_EQ(analysis::Query(view, query).doubt(), "") << query;
  }
  EXPECT_THAT(shown(view, deed, "Deed"), HasSubstr("name: \"moor\""));
  EXPECT_THAT(plain_json(view, deed, "Deed"), HasSubstr("\"name\": \"moor\""));
  const auto tree = inspect_entity(view, *view.find(deed));
  EXPECT_EQ(tree.at(0).children.at(0).children.at(0).children.at(0).text, "moor");

  const analysis::Field name = *view.find_field("Deed.holding.terrain.name");
  EXPECT_THAT(view.entities(*sort_rows(view, view.all_rows(), name)),
              testing::ElementsAre(Entity(2, 0), deed, Entity(3, 0), Entity(0, 0)));
  const auto names = *distribution(view, view.all_rows(), name, 8);
  EXPECT_EQ(names.bins.at(0).label + std::to_string(names.bins.at(0).count), "moor2");
}

TEST_F(Sharing, AChangeWithinASharedObjectIsOneOfEveryHolder) {
  const auto terrain = camp::large_terrain();
  world.spawn(Home{terrain});
  const Entity deed = spawn_deed(terrain);
  const View before(world.snapshot());
  at_frame(2, "rename", [&] { terrain->name = "fen"; });
  const SharedRecording frames = record(3);
  const View after(world.snapshot());

  EXPECT_EQ(diff(before, after)->changed.size(), 2U);
  EXPECT_NE(reach_hash(before, deed, "Deed"), reach_hash(after, deed, "Deed"));
  for (const History& history : {*entity_history(frames, deed, Detail::values),
                                 *field_history(frames, deed, "Deed.holding.terrain.name")}) {
    ASSERT_EQ(history.entries.size(), 1U);
    EXPECT_EQ(history.entries[0].field + history.entries[0].after, "Deed.holding.terrain.namefen");
    EXPECT_FALSE(history.unrecorded);
  }
  EXPECT_EQ(first_match(frames, "Deed.holding.terrain.name == \"fen\"", {})->value().entity, deed);

  // Which holder stores it is no change.
  world.destroy(Entity(0, 0));
  const View alone(world.snapshot());
  EXPECT_EQ(diff(after, alone)->changed.size(), 0U);
  EXPECT_EQ(reach_hash(after, deed, "Deed"), reach_hash(alone, deed, "Deed"));
}

TEST_F(Sharing, APathGoesRoundACycleAndAWholeValueStopsThere) {
  const auto ring = std::make_shared<Ring>(Ring{2});
  ring->next = std::make_shared<Ring>(Ring{3, ring});
  const Entity holder = world.spawn(Ring{1, ring});
  const View before(world.snapshot());
  ring->next->number = 4;
  const View after(world.snapshot());
  ring->next = nullptr;

  EXPECT_EQ(shown(before, holder, "Ring.next.next.next.next.number"), "3");
  EXPECT_EQ(shown(before, holder, "Ring.next.next"),
            "{number: 3, next: {number: 2, next: {number: 3, next: (shared; as above)}}}");
  EXPECT_THAT(plain_json(before, holder, "Ring"), HasSubstr("as above"));
  EXPECT_EQ(matches(before, "Ring.next.next.next == none"), "");
  for (const char* query :
       {"Ring.next.next.next.number == 2", "Ring.next == Ring.next.next.next"}) {
    EXPECT_EQ(matches(before, query), "#0") << query;
    EXPECT_EQ(analysis::Query(before, query).doubt(), "") << query;
  }
  const auto changes = entity_changes(before, after, holder);
  ASSERT_EQ(changes.size(), 1U);
  EXPECT_EQ(changes[0].field, "Ring.next.next.number");
  const auto tree = inspect_entity(before, 0);
  const analysis::TreeNode& back = tree.at(0).children.at(1).children.at(1).children.at(1);
  EXPECT_THAT(back.text, HasSubstr("number: 2"));
  EXPECT_TRUE(back.children.empty());
}

TEST_F(Sharing, TheDoctorFindsABadValueFromEachHolder) {
  struct Field {
    std::shared_ptr<std::vector<float>> yields;
  };
  const auto yields = std::make_shared<std::vector<float>>(500, 1.0F);
  yields->back() = std::nanf("");
  world.spawn_n(3, Field{yields});
  std::vector<Entity> holders;
  for_each_bad_value(View(world.snapshot()),
                     [&](const BadValue& bad) { holders.push_back(bad.holder); });
  EXPECT_EQ(holders, (std::vector{Entity(0, 0), Entity(1, 0), Entity(2, 0)}));
}

TEST_F(Sharing, AHashCoversJustWhatAValueReaches) {
  spawn_junctions(6, 1);
  junctions[2]->roads.push_back(junctions[4]);  // 2, 3 and 4 now lead to each other.
  const View before(world.snapshot());
  for (std::uint32_t changed = 0; changed < 6; ++changed) {
    ++junctions[changed]->toll;
    const View after(world.snapshot());
    --junctions[changed]->toll;
    for (std::uint32_t from = 0; from < 6; ++from) {
      EXPECT_EQ(reach_hash(before, {from, 0}, "Stop") != reach_hash(after, {from, 0}, "Stop"),
                changed <= (from == 2 || from == 3 ? 4 : from))
          << changed << " from " << from;
    }
  }
}

TEST_F(Sharing, AChangeFarDownAChainHasItsAuthor) {
  Ring first{0};
  std::vector<Ring*> links{&first};
  while (links.size() < 200) links.push_back((links.back()->next = std::make_shared<Ring>()).get());
  const Entity holder = world.spawn(first);
  at_frame(2, "far", [&] { links[150]->number = 5; });
  const History history = *entity_history(record(3), holder, Detail::values);
  ASSERT_EQ(history.entries.size(), 1U);
  EXPECT_EQ(history.entries[0].when.system + history.entries[0].after, "far5");
}

TEST_F(Sharing, AMeshIsNotWalkedAlongEveryRoute) {
  spawn_junctions(60, 4);
  junctions[0]->roads.push_back(junctions[1]);
  const View before(world.snapshot());
  std::string far = "Stop.at";
  for (int step = 0; step < 15; ++step) far += ".roads[*]";
  EXPECT_EQ(matches(before, far + ".toll == 44"), "#59");
  EXPECT_EQ(analysis::Query(before, far + ".toll == 44").doubt(), "");
  EXPECT_LT(plain_json(before, Entity(59, 0), "Stop").size(), 200'000U);

  junctions[0]->toll = -1;
  const View after(world.snapshot());
  EXPECT_EQ(diff(before, after)->changed.size(), 60U);
  EXPECT_EQ(entity_changes(before, after, Entity(59, 0)).size(), 1U);
}

TEST_F(Sharing, AChainMayBeLongerThanTheStackAllows) {
  constexpr std::uint32_t count = 10'000;
  spawn_junctions(count, 1);
  const View before(world.snapshot());
  junctions[0]->toll = -1;
  const View after(world.snapshot());
  const Entity last(count - 1, 0);
  EXPECT_EQ(diff(before, after)->changed.size(), count);
  EXPECT_THAT(resource_changes(before, after, {.events = true}), testing::IsEmpty());
  const auto changes = entity_changes(before, after, last);
  ASSERT_EQ(changes.size(), 1U);
  EXPECT_EQ(changes[0].after, "-1");
  EXPECT_LT(changes[0].field.size(), 2000U);
  const auto stop = [&](const View& view) {
    return view.value(*view.find(last), *view.find_field("Stop"));
  };
  EXPECT_THAT(analysis::contrasting_texts(stop(before), stop(after)).second,
              testing::AllOf(HasSubstr("toll: -1"), testing::SizeIs(testing::Lt(4000U))));
  EXPECT_THAT(plain_json(after, last, "Stop"), HasSubstr("nested too deeply"));
  EXPECT_NE(reach_hash(before, last, "Stop"), reach_hash(after, last, "Stop"));
  EXPECT_FALSE(inspect_entity(after, *after.find(last)).empty());
}

TEST_F(Sharing, AValueThatNoHolderHasIsNamedAsMissing) {
  const auto terrain = camp::large_terrain();
  world.spawn(Home{terrain});
  const Entity deed = spawn_deed(terrain);
  Snapshot snapshot = world.snapshot();
  std::erase_if(snapshot.tables, [&](const Table& table) {
    return table.blocks.empty() || table.blocks[0].entities[0] != deed;
  });
  const View view(snapshot);
  EXPECT_THAT(shown(view, deed, "Deed"), HasSubstr("not in this snapshot"));
  EXPECT_EQ(matches(view, "Deed.holding.terrain == none"), "");
  for (const char* query : {"Deed.holding.terrain.name == \"moor\"", "\"moor\"", "Deed == Deed"})
    EXPECT_THAT(analysis::Query(view, query).doubt(), HasSubstr("not in this snapshot")) << query;
}

}  // namespace
}  // namespace vitrine::diagnosis
