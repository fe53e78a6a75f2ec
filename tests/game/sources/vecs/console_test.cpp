#include "VECSManager.h"

#include "console/formats/vecs_snapshot.hpp"
#include "game/sources/entt/looking.hpp"

#include <vitrine/probe.hpp>

namespace vecs::test {

using vitrine::test::capture_of;
using vitrine::test::eventually;
namespace wire = vitrine::wire;

struct Health {
  int hp;
  std::string to_string() const { return std::to_string(hp) + " hp"; }
};

class VecsConsole : public testing::Test {
 protected:
  VecsConsole() {
    // Before the Registry is made, which in a debug build would dial the default port.
    GetConsoleComm()->DisconnectFromServer();
    registry = std::make_shared<Registry>();
    orc = registry->Insert(Health{20}, std::string("orc"));
  }

  int port() const { return console.hub->address()->port; }
  void connect() {
    GetConsoleComm(registry.get(), "127.0.0.1", port());
    game = console.game();
  }
  wire::Edit set_hp(std::int64_t hp) const {
    return wire::SetField{{orc.GetEntity()}, {"vecs::test::Health"}, "hp", {hp}};
  }
  // Asks for a snapshot, and calls `step` until it has come.
  template <class Step>
  vitrine::Snapshot snapshot_while(Step step) {
    auto capture = std::async(std::launch::async, [&] { return capture_of(*game); });
    while (capture.wait_for(std::chrono::microseconds(100)) != std::future_status::ready) step();
    return capture.get().snapshot;
  }

  vitrine::test::Console console;
  std::shared_ptr<Registry> registry;
  Handle orc;
  std::shared_ptr<vitrine::hub::Connection> game;
};

TEST_F(VecsConsole, ThereIsOneLinkThatConnectsAndDisconnects) {
  VECSConsoleComm* comm = GetConsoleComm();
  EXPECT_FALSE(comm->IsConnected());
  EXPECT_EQ(GetConsoleComm(registry.get(), "127.0.0.1", port()), comm);
  EXPECT_TRUE(eventually([&] { return comm->IsConnected(); }));
  game = console.game();
  comm->DisconnectFromServer();
  EXPECT_FALSE(comm->IsConnected());
  EXPECT_TRUE(eventually([&] { return !game->online(); }));
  EXPECT_TRUE(
      eventually([&] { return comm->ConnectToServer(registry.get(), "127.0.0.1", port()); }));
  registry.reset();
  EXPECT_FALSE(comm->IsConnected());
}

TEST_F(VecsConsole, SetRegistryShowsAnotherButAScratchRegistryDoesNot) {
  connect();
  Registry other;
  EXPECT_EQ(capture_of(*game).snapshot.entity_count(), 1U);
  GetConsoleComm()->SetRegistry(&other);
  ASSERT_TRUE(eventually([&] { return !game->online(); }));
  EXPECT_EQ(capture_of(*console.game()).snapshot.entity_count(), 0U);
}

TEST_F(VecsConsole, ARegistryAttachesItselfInDebugBuildsOnly) {
  connect();
  registry.reset();
  ASSERT_TRUE(eventually([&] { return !game->online(); }));
  const Registry next;
#if defined(NDEBUG)
  EXPECT_EQ(console.hub->wait_for_game(std::chrono::milliseconds(100)), nullptr);
#else
  EXPECT_TRUE(eventually([] { return GetConsoleComm()->IsConnected(); }));
#endif
}

TEST_F(VecsConsole, AnIdleProgramAnswersWithFieldsAndText) {
  registry->AddTags(orc, 47);
  connect();
  const vitrine::Snapshot snapshot = capture_of(*game).snapshot;
  EXPECT_EQ(vitrine::test::count_matches(snapshot, "Health.hp == 20, tag(47)"), 1U);
  const vitrine::analysis::View view(snapshot);
  const auto health = view.whole(*view.find_component("vecs::test::Health"));
  EXPECT_THAT(vitrine::analysis::cell_text(view, 0, health), testing::HasSubstr("20 hp"));
  EXPECT_TRUE(vitrine::test::edited(*game, set_hp(5)).applied);
  EXPECT_EQ(registry->Get<Health>(orc).hp, 5);
}

TEST_F(VecsConsole, ReadsTheJsonOfGetSnapshot) {
  registry->AddTags(registry->Insert(7, 1.5F, std::string("a\"\n")), 47);
  const auto snapshot = vitrine::formats::read_vecs_snapshot(registry->GetSnapshot());
  ASSERT_TRUE(snapshot) << snapshot.error().message;
  EXPECT_EQ(snapshot->snapshot.component_count(), 5U);
  EXPECT_EQ(vitrine::test::count_matches(snapshot->snapshot, "int == 7, float == 1.5, tag(47)"),
            1U);
  EXPECT_EQ(vitrine::test::count_matches(snapshot->snapshot,
                                         R"(Health == "20 hp", std::string == "orc")"),
            1U);
}

TEST_F(VecsConsole, ABusyProgramIsServedBetweenItsCalls) {
  registry->Insert(1, 2.0F);
  connect();
  for (int round = 0; round < 5; ++round) {
    const vitrine::Snapshot snapshot = snapshot_while([&] { registry->Insert(1, 2.0F); });
    EXPECT_EQ(vitrine::test::count_matches(snapshot, "int == 1, float == 2") + 1,
              snapshot.entity_count());
  }
}

TEST_F(VecsConsole, ALoopSurvivesTheConsolesEdits) {
  registry->Insert(Health{1}, std::string());
  registry->Insert(Health{2}, std::string());
  connect();
  std::vector<int> seen;
  for (auto [handle, health] : registry->GetView<Handle, Health&>()) {
    if (handle == orc) {
      game->edit(wire::AddComponent{{orc.GetEntity()}, {"47", vitrine::Role::tag}});
      game->edit(set_hp(5));
      EXPECT_TRUE(eventually([&] { return registry->Get<Health>(orc).hp == 5; }));
    }
    seen.push_back(health().hp);
  }
  EXPECT_EQ(seen, (std::vector{5, 1, 2}));
}

TEST_F(VecsConsole, RemovalsWaitForTheEndOfALoop) {
  connect();
  for (const Handle handle : registry->GetView<Handle>()) {
    game->edit(wire::Destroy{{handle.GetEntity()}});
    for (int round = 0; round < 3; ++round) {
      EXPECT_EQ(snapshot_while([&] { registry->Size(); }).entity_count(), 1U);
    }
    EXPECT_TRUE(registry->Exists(handle));
  }
  EXPECT_TRUE(eventually([&] { return registry->Size() == 0; }));
}

TEST_F(VecsConsole, RemovalsWaitAtCallsThatTakeAHandle) {
  registry->GetWorld();  // Keeps the probe's thread out, however long this one is held up.
  connect();
  game->edit(wire::RemoveComponent{{orc.GetEntity()}, {"vecs::test::Health"}});
  for (int round = 0; round < 3; ++round) {
    snapshot_while([&] { EXPECT_TRUE(registry->Has<Health>(orc)); });
  }
  EXPECT_TRUE(eventually([&] { return registry->Size() == 1 && !registry->Has<Health>(orc); }));
}

struct Witness {
  static inline std::atomic<std::thread::id> reader;
  int value;
  std::string to_string() const {
    reader = std::this_thread::get_id();
    return "seen";
  }
};

TEST_F(VecsConsole, AProgramThatOnlyUsesRefsIsServedOnItsOwnThread) {
  const auto witness = registry->Get<Witness&>(registry->Insert(Witness{}));
  connect();
  // A loaded machine may hold this thread up for so long that it does look idle.
  EXPECT_TRUE(eventually([&] {
    snapshot_while([&] { ++witness().value; });
    return Witness::reader == std::this_thread::get_id();
  }));
}

TEST_F(VecsConsole, AProgramThatUsesTheWorldIsServedAtTheEndOfItsFrames) {
  connect();
  vitrine::World& world = registry->GetWorld();
  const vitrine::Snapshot snapshot = snapshot_while([&] {
    world.destroy(world.spawn(1));
    world.end_frame();
  });
  EXPECT_EQ(snapshot.entity_count(), 1U);
}

TEST_F(VecsConsole, AProbeOnTheWorldTakesOver) {
  connect();
  const vitrine::Probe probe(registry->GetWorld(), {.address = console.address()});
  EXPECT_FALSE(GetConsoleComm()->IsConnected());
  EXPECT_TRUE(eventually([&] { return probe.connected() && !game->online(); }));
  EXPECT_EQ(registry->Size(), 1U);
}

TEST_F(VecsConsole, AManagersThreadsAndTheConsoleTakeTurns) {
  Manager manager(nullptr, registry);
  connect();
  std::vector<std::jthread> threads;
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) manager.Erase(manager.Insert(std::string(40, 'x')).get());
    });
  }
  for (int hp = 0; hp < 5; ++hp) {
    EXPECT_TRUE(vitrine::test::edited(*game, set_hp(hp)).applied);
    EXPECT_LE(capture_of(*game).snapshot.entity_count(), 5U);
    EXPECT_EQ(manager.Get<Health>(orc).hp, hp);
  }
}

}  // namespace vecs::test
