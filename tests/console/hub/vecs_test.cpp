#include "console/formats/vecs_text.hpp"
#include "console/hub/harness.hpp"
#include "console/hub/vecs_game.hpp"
#include "console/query/cells.hpp"

namespace vitrine::test {
namespace {

using ::testing::HasSubstr;

class VecsLink : public testing::Test {
 protected:
  void start_watching(const std::vector<Entity>& entities, const std::string& list) {
    ASSERT_TRUE(connection->watch(entities));
    ASSERT_TRUE(eventually([&] { return game->live && game->watch_list() == list; }));
  }

  void update(int index, const std::string& values, const std::string& figures = {}) {
    game->say(R"({"cmd":"liveview",)" + figures + R"("watched":[{"entity":)" +
              std::to_string(index) + R"(,"values":)" +
              (values == "null" ? values : vecs_values(values)) + "}]}");
  }

  // Waits until the first watch shows `part`, and returns all that it shows.
  std::string await_watch(const std::string& part) {
    std::string text;
    (void)eventually([&] {
      const hub::Watch watch = connection->watches().at(0);
      if (!watch.now) return false;
      const analysis::View view(*watch.now);
      text = analysis::row_text(view, *view.find(watch.entity));
      return text.find(part) != std::string::npos;
    });
    return text;
  }

  const Entity orc{6, 2};
  const std::string orc_handle = std::to_string(orc.bits());
  Console console;
  std::unique_ptr<VecsGame> game = std::make_unique<VecsGame>(
      *console.hub->address(),
      vecs_snapshot(2, {{{"f", "i"}, {{3, "1.500000,3"}, {orc.bits(), "nan,100"}}}}));
  std::shared_ptr<hub::Connection> connection = console.game();
};

TEST_F(VecsLink, GivesSnapshotsAndSaysWhatItCannotDo) {
  EXPECT_EQ(connection->info().kind, "VECS");
  EXPECT_EQ(connection->info().pid, 4321U);
  const hub::Capture capture = capture_of(*connection);
  EXPECT_EQ(capture.snapshot.component_count(), 4U);
  EXPECT_EQ(capture.timings.pause_ms, 2.5);
  EXPECT_EQ(connection->lacks(hub::Capability::watches), std::nullopt);
  EXPECT_THAT(*connection->lacks(hub::Capability::editing), HasSubstr("VECS protocol cannot edit"));
  EXPECT_THAT(*connection->lacks(hub::Capability::pausing),
              HasSubstr("VECS protocol cannot pause"));
}

TEST(VecsHandshake, WaitsForAGameThatStandsStill) {
  const Console console;
  wire::Socket game = dial(*console.hub->address());
  ASSERT_TRUE(await_socket(game));
  std::this_thread::sleep_for(std::chrono::milliseconds(5500));  // longer than any other deadline
  send_all(game, R"({"cmd":"handshake","pid":77})");
  EXPECT_EQ(console.game()->info().pid, 77U);
}

TEST_F(VecsLink, RequestsMadeAtOnceAllReachTheGame) {
  connection->follow_statistics(true);
  ASSERT_TRUE(connection->watch(std::vector{orc, Entity(3, 0)}));
  EXPECT_EQ(capture_of(*connection).snapshot.entity_count(), 2U);
  EXPECT_EQ(game->watch_list(), "3," + orc_handle);
  EXPECT_TRUE(eventually([&] { return game->live.load(); }));

  connection->follow_statistics(false);
  connection->unwatch(std::vector{orc, Entity(3, 0)});
  EXPECT_TRUE(eventually([&] { return !game->live && game->watch_list().empty(); }));
}

TEST_F(VecsLink, CommandsThatABusyGameDroppedAreSentAgain) {
  game->busy = true;
  ASSERT_TRUE(connection->watch(std::vector{orc}));
  ASSERT_TRUE(
      eventually([&] { return connection->notice().starts_with("The game does not answer"); }));
  game->busy = false;
  EXPECT_TRUE(
      eventually([&] { return game->watch_list() == orc_handle && connection->notice().empty(); }));
  EXPECT_GT(game->dropped, 0);
}

TEST_F(VecsLink, AWatchFollowsChangesUntilItsEntityIsDestroyed) {
  capture_of(*connection);
  start_watching({orc}, orc_handle);
  update(6, "nan,100");
  EXPECT_THAT(await_watch("100"), HasSubstr("int 100"));
  EXPECT_EQ(connection->watches()[0].state, hub::WatchState::unchanged);
  update(6, "2,500000,999");
  EXPECT_THAT(await_watch("999"), HasSubstr("float 2.5"));
  EXPECT_EQ(connection->watches()[0].state, hub::WatchState::changed);
  update(6, "null");
  EXPECT_TRUE(
      eventually([&] { return connection->watches()[0].state == hub::WatchState::destroyed; }));
}

TEST_F(VecsLink, ValuesOfAnotherArchetypeStayUnnamedUntilTheNextSnapshot) {
  capture_of(*connection);
  start_watching({orc}, orc_handle);
  update(6, "7,2.500000");
  EXPECT_THAT(await_watch("2.5"), HasSubstr("unnamed values"));
  EXPECT_THAT(connection->notice(), HasSubstr("Take a snapshot"));
  update(6, "8.500000,7");
  EXPECT_THAT(await_watch("8.5"), HasSubstr("unnamed values"));
  EXPECT_EQ(game->snapshots, 1);

  game->set_snapshot(vecs_snapshot(1, {{{"d", "j"}, {{orc.bits(), "8.500000,7"}}}}));
  capture_of(*connection);
  EXPECT_THAT(await_watch("double"), HasSubstr("double 8.5"));
  EXPECT_EQ(connection->notice(), "");

  update(6, "9.500000,7", R"("estSize":20,)");
  EXPECT_THAT(await_watch("9.5"), HasSubstr("unnamed values"));
}

TEST_F(VecsLink, RefusesAWatchListThatTheGameCouldNotRead) {
  std::vector<Entity> entities;
  for (std::uint32_t i = 0; i < 198; ++i) entities.emplace_back(1000 + i, 0);
  ASSERT_TRUE(connection->watch(entities));
  EXPECT_TRUE(eventually([&] { return game->watch_list().ends_with(",1197"); }));
  EXPECT_THAT(connection->watch(std::vector{Entity(1, 0)}).error().message,
              HasSubstr("too long for a VECS game"));
  EXPECT_EQ(connection->watches().size(), 198U);

  connection->unwatch(entities);
  EXPECT_THAT(connection->watch(std::vector{orc, Entity(6, 3)}).error().message,
              HasSubstr("by index alone"));
}

TEST_F(VecsLink, StatisticsLeaveOutTheHandleAndGoOnWhileNothingChanges) {
  connection->follow_statistics(true);
  ASSERT_TRUE(eventually([&] { return game->live.load(); }));
  game->say(R"({"cmd":"liveview","entities":11,"avgComp":3.818182,"estSize":353}{"cmd":"later"})");
  ASSERT_TRUE(eventually([&] { return connection->statistics().size() >= 2; }));
  const wire::Statistics sample = connection->statistics().front().statistics;
  EXPECT_EQ(sample.entities, 11U);
  EXPECT_EQ(sample.components, 31U);
  EXPECT_EQ(sample.bytes, 265U);
}

TEST_F(VecsLink, AFailedSnapshotNamesItsCauseAndKeepsTheLastOne) {
  capture_of(*connection);
  const auto fault_with = [&](const std::string& answer) {
    game->set_snapshot(answer);
    return connection->take_snapshot(patience).error().message;
  };
  EXPECT_THAT(fault_with("{}"), HasSubstr("no registry"));
  EXPECT_THAT(fault_with(R"({"cmd":"snapshot","archetypes":7})"),
              HasSubstr("at byte 31: expected '['"));

  game->set_snapshot(R"({"cmd":"snapshot","arche)");
  connection->request_snapshot();
  ASSERT_TRUE(eventually([&] { return game->snapshots == 4; }));
  game.reset();
  EXPECT_NE(console.await(hub::EventKind::disconnected), "no such event came");
  EXPECT_THAT(console.messages(hub::EventKind::snapshot_failed).back(), HasSubstr("went away"));
  EXPECT_EQ(connection->capture()->snapshot.entity_count(), 2U);
}

TEST(VecsGreeting, AStrangerThatAnswersWithOtherJsonIsTurnedAway) {
  Console console;
  wire::Socket stranger = dial(*console.hub->address());
  ASSERT_TRUE(await_socket(stranger));
  send_all(stranger, R"({"error":"what?"})");
  EXPECT_THAT(console.await(hub::EventKind::problem),
              HasSubstr("not the handshake of a VECS game"));
}

}  // namespace
}  // namespace vitrine::test
