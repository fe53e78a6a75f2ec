#include "console/history/history.hpp"

#include "console/history/game.hpp"

namespace vitrine::diagnosis {
namespace {

std::vector<std::string> lines_of(const Result<History>& history) {
  std::vector<std::string> lines;
  for (const HistoryEntry& entry : history->entries) {
    lines.push_back(std::to_string(entry.when.frame) + ' ' + entry.when.system + ' ' +
                    std::string(name_of(entry.sort)) + ' ' + entry.field + ' ' + entry.before +
                    '>' + entry.after);
  }
  return lines;
}

TEST(History, NamesTheSystemThatChangedTheValueAndNotEachThatCouldHave) {
  Game game;
  const Entity hero = game.world.spawn(Health{10}, Position{});
  game.schedule.add("rewrite", [](Health& health) { health = Health{health.hp}; });
  game.at_frame(2, "hurt", [&] { game.world.get<Health>(hero).hp -= 3; });
  game.at_frame(2, "heal", [&] { game.world.get<Health>(hero).hp += 3; });
  game.at_frame(3, "push", [&] { game.world.get<Position>(hero).x = 1; });
  const auto recording = game.record(6, true, [&](int frame) {
    if (frame == 4) game.world.get<Health>(hero).hp = 1;
    if (frame != 5) return;
    const Scope scope{game.world, "cheat"};
    game.world.get<Health>(hero).hp = 99;
  });
  EXPECT_THAT(lines_of(field_history(recording, hero, "Health.hp")),
              ElementsAre("2 hurt changed Health.hp 10>7", "2 heal changed Health.hp 7>10",
                          "4 (outside any system) changed Health.hp 10>1",
                          "5 cheat changed Health.hp 1>99"));
  EXPECT_THAT(lines_of(field_history(recording, hero, "Health.hp", {.first = 2, .last = 3})),
              ElementsAre("4 (outside any system) changed Health.hp 10>1"));
  EXPECT_EQ(field_history(recording, hero, "Position")->entries.at(0).after_json,
            R"({"x": 1, "y": 0})");
}

TEST(History, FollowsAnEntityFromItsSpawningToItsEndAndNotItsSuccessor) {
  Game game;
  const Entity parent = game.world.spawn(Position{});
  Entity orc;
  game.at_frame(1, "summon", [&] { orc = game.world.spawn(Health{5}); });
  game.at_frame(2, "freeze", [&] { game.world.set(orc, Frozen{}); });
  game.at_frame(3, "adopt", [&] { game.world.set_parent(orc, parent); });
  game.at_frame(4, "hurt", [&] { game.world.get<Health>(orc).hp = 4; });
  game.at_frame(5, "thaw", [&] { game.world.remove<Frozen>(orc); });
  game.at_frame(6, "bury", [&] { game.world.destroy(orc); });
  game.at_frame(7, "reuse", [&] { game.world.spawn(Health{6}); });
  const auto recording = game.record(8);
  EXPECT_THAT(lines_of(entity_history(recording, orc, Detail::structure)),
              ElementsAre("1 summon spawned  >Health {hp: 5}", "2 freeze added Frozen >",
                          "3 adopt added ChildOf(#0) >", "5 thaw removed Frozen >",
                          testing::StartsWith("6 bury destroyed")));
  EXPECT_THAT(lines_of(entity_history(recording, orc, Detail::values)),
              testing::Contains("4 hurt changed Health.hp 5>4"));
  EXPECT_THAT(lines_of(field_history(recording, orc, "Health.hp")),
              ElementsAre("1 summon spawned Health.hp >5", "4 hurt changed Health.hp 5>4",
                          "6 bury destroyed Health.hp 4>"));
  EXPECT_EQ(field_history(recording, orc, "ChildOf")->entries.at(0).after_json, R"(["#0"])");
  EXPECT_EQ(field_history(recording, orc, "Frozen")->entries.at(0).after_json, "true");
  EXPECT_FALSE(field_history(recording, Entity(77, 0), "Health.hp")->entity_seen);
  EXPECT_FALSE(field_history(recording, orc, "Position.x")->field_seen);
}

TEST(History, FollowsTextAndResources) {
  Game game;
  const Entity orc = game.world.spawn(EntityName{"a"});
  const Entity other = game.world.spawn(EntityName{"b"});
  game.world.set_resource(Score{0});
  game.at_frame(1, "other", [&] { game.world.set_name(other, std::string(100, 'b')); });
  game.at_frame(2, "rename", [&] { game.world.set_name(orc, "boss"); });
  game.at_frame(3, "score", [&] { game.world.resource<Score>().points = 7; });
  const auto recording = game.record(3);
  EXPECT_THAT(lines_of(field_history(recording, orc, "EntityName.text")),
              ElementsAre("2 rename changed EntityName.text a>boss"));
  EXPECT_THAT(lines_of(field_history(recording, {}, "Score.points")),
              ElementsAre("3 score changed Score.points 0>7"));
}

TEST(History, NeverTakesAResourceForAComponentOfItsType) {
  Game game;
  const Entity hero = game.world.spawn(Hero{});
  game.world.set_resource(Score{0});
  game.at_frame(2, "total", [&] { game.world.resource<Score>().points = 7; });
  game.at_frame(3, "own", [&] { game.world.set(hero, Score{1}); });
  game.at_frame(4, "tell", [&] { game.world.send(Score{2}); });
  const auto recording = game.record(4);
  EXPECT_THAT(lines_of(field_history(recording, hero, "Score.points")),
              ElementsAre("3 own added Score.points >1"));
  EXPECT_THAT(lines_of(field_history(recording, {}, "resource(Score).points")),
              ElementsAre(testing::MatchesRegex("2 total changed resource.*Score..points 0>7")));

  const analysis::View early(*last_state(recording, {.last = 1}));
  const analysis::View late(game.world.snapshot());
  const auto again = late.find_again(early.find_field("Score.points")->key);
  ASSERT_TRUE(again);
  EXPECT_EQ(late.schema().components[again->component].role, Role::resource);
}

TEST(History, BlamesNobodyInARecordingWithoutDetail) {
  Game game;
  const Entity hero = game.world.spawn(Health{10});
  game.at_frame(2, "hurt", [&] { game.world.get<Health>(hero).hp = 3; });
  EXPECT_THAT(lines_of(field_history(game.record(3, false), hero, "Health.hp")),
              ElementsAre("2 (unknown) changed Health.hp 10>3"));
}

TEST(History, ReportsProgressStopsWhenAskedAndRefusesAWrongField) {
  Game game;
  const Entity hero = game.world.spawn(Health{10});
  const auto recording = game.record(10);
  std::stop_source source;
  std::size_t reached = 0;
  const Job job{.stop = source.get_token(), .progress = [&](std::size_t done, std::size_t total) {
                  reached = done;
                  if (done * 2 == total) source.request_stop();
                }};
  EXPECT_EQ(field_history(recording, hero, "Health.hp", job).error().message, "cancelled");
  EXPECT_EQ(reached, 5U);
  EXPECT_THAT(field_history(recording, hero, "Health.hq").error().message,
              HasSubstr("did you mean hp?"));
}

}  // namespace
}  // namespace vitrine::diagnosis
