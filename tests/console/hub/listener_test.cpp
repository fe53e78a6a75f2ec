#include "console/hub/particle_harness.hpp"
#include "game/wire/loopback.hpp"

#include <unistd.h>

namespace vitrine::test {
namespace {

using hub::EventKind;
using testing::HasSubstr;

TEST(Listener, ShowsEachGameAndEachWorldByName) {
  Console console;
  const ParticleGame first({.address = console.address(), .name = "server"});
  const ParticleGame second({.address = console.address(), .name = "server"});
  ChildProcess other = start_particle_game(console.address(), 3);
  ASSERT_TRUE(eventually([&] { return console.hub->connections().size() == 3; }));

  std::vector<std::tuple<std::string, std::string, int, std::size_t>> seen;
  for (const auto& game : console.hub->connections()) {
    seen.emplace_back(game->info().name, game->info().world, game->info().pid,
                      capture_of(*game).snapshot.entity_count());
  }
  using testing::FieldsAre;
  EXPECT_THAT(seen,
              testing::UnorderedElementsAre(FieldsAre("server", "World", getpid(), 10),
                                            FieldsAre("server", "World 2", getpid(), 10),
                                            FieldsAre("particle_game", "World", other.pid(), 3)));
}

TEST(Listener, APortInUseIsNamedAndTheOldOneKept) {
  const Console first;
  Console second;
  const std::string before = second.address();
  const Status status = second.hub->listen(first.address());
  EXPECT_THAT(status.error().message, HasSubstr(first.address() + ": the port is in use"));
  EXPECT_EQ(second.address(), before);
  EXPECT_TRUE(second.hub->listen(before));
}

TEST(Listener, ChangingThePortKeepsTheGames) {
  Console console;
  const std::string before = console.address();
  const ParticleGame old_game({.address = before});
  const auto connection = console.game();
  ASSERT_TRUE(console.hub->listen("127.0.0.1:0"));
  EXPECT_NE(console.address(), before);
  const ParticleGame new_game({.address = console.address()});
  EXPECT_TRUE(eventually([&] { return console.hub->connections().size() == 2; }));
  EXPECT_EQ(capture_of(*connection).snapshot.entity_count(), 10U);
}

TEST(Listener, TheGameMayStartFirstAndOutliveConsoles) {
  Console console;
  const std::string address = console.address();
  console.hub.reset();
  ParticleGame game({.address = address});
  ASSERT_TRUE(eventually([&] { return game.probe.problem().starts_with("cannot reach"); }));
  for (int run = 0; run < 2; ++run) {
    const Console again({}, address);
    EXPECT_EQ(capture_of(*again.game()).snapshot.entity_count(), 10U);
    EXPECT_TRUE(game.probe.connected());
  }
  EXPECT_TRUE(eventually([&] { return !game.probe.connected(); }));
  EXPECT_TRUE(game.thread.keeps_running());
}

TEST(Listener, JunkFromAStrangerIsNamedOnceAndHarmsNobody) {
  Console console;
  const ParticleGame game({.address = console.address()});
  const auto connection = console.game();
  for (int i = 0; i < 3; ++i) {
    wire::Socket stranger = dial(*console.hub->address());
    send_all(stranger, "GET / HTTP/1.1\r\n\r\n");
    std::array<std::byte, 64> answer;
    while (await_socket(stranger) && stranger.receive(answer)) continue;
  }
  EXPECT_THAT(console.await(EventKind::problem),
              HasSubstr("from 127.0.0.1: it does not speak Vitrine's protocol"));
  EXPECT_EQ(capture_of(*connection).snapshot.entity_count(), 10U);
  EXPECT_EQ(console.messages(EventKind::problem).size(), 1U);
  EXPECT_EQ(console.hub->connections().size(), 1U);
}

TEST(Listener, AForgottenGameLeavesTheListAndDialsAgain) {
  Console console;
  const ParticleGame game({.address = console.address()});
  const auto first = console.game();
  console.hub->forget(*first);
  EXPECT_GT(console.game()->id(), first->id());
  EXPECT_EQ(console.hub->connections().size(), 1U);
  EXPECT_EQ(console.messages(EventKind::forgotten).size(), 1U);
}

TEST(Listener, OfManyGamesThatHaveGoneThoseWithASnapshotStay) {
  Console console;
  for (int run = 0; run < 36; ++run) {
    std::optional<ParticleGame<>> game(
        std::in_place, ProbeOptions{.address = console.address(), .name = std::to_string(run)});
    const auto connection = console.game();
    if (run == 0) capture_of(*connection);
    game.reset();
    ASSERT_TRUE(eventually([&] { return !connection->online(); }));
  }
  EXPECT_TRUE(eventually([&] { return console.hub->connections().size() == 32; }));
  EXPECT_TRUE(console.hub->connections().front()->capture());
}

TEST(Listener, OfOneGameTwoRunsThatHaveGoneStay) {
  Console console;
  for (std::size_t run = 1; run <= 5; ++run) {
    std::optional<ParticleGame<>> game(std::in_place, ProbeOptions{.address = console.address()});
    const auto connection = console.game();
    capture_of(*connection);
    game.reset();
    ASSERT_TRUE(eventually([&] {
      return !connection->online() &&
             console.hub->connections().size() == std::min<std::size_t>(run, 2);
    }));
  }
  EXPECT_EQ(console.hub->connections().back()->id(), 5U);
}

TEST(Listener, ARunningGameKeepsItsWatchesToItself) {
  Console console;
  const ChildProcess first = start_particle_game(console.address(), 3);
  ASSERT_TRUE(console.game()->watch(std::vector{Entity{0, 0}}));
  const ChildProcess second = start_particle_game(console.address(), 3);
  ASSERT_TRUE(eventually([&] { return console.hub->connections().size() == 2; }));
  EXPECT_TRUE(console.hub->connections().back()->watches().empty());
}

TEST(Listener, SilentCallersMakeRoomForOthers) {
  Console console;
  std::vector<wire::Socket> silent;
  while (silent.size() < 65) silent.push_back(dial(*console.hub->address()));
  EXPECT_THAT(console.await(EventKind::problem), HasSubstr("it said nothing"));
  const ParticleGame game({.address = console.address()});
  EXPECT_EQ(capture_of(*console.game()).snapshot.entity_count(), 10U);
}

TEST(Listener, GamesAndTheConsoleMayEndInTheMiddleOfAnything) {
  std::atomic<int> snapshots{0};
  const auto keep_busy = [&](const hub::Event& event) {
    snapshots += event.kind == EventKind::snapshot;
    if (event.kind != EventKind::connected && event.kind != EventKind::snapshot) return;
    const Entity first{0, 0};
    event.connection->follow_rows({first});
    EXPECT_TRUE(event.connection->watch({&first, 1}));
    event.connection->request_snapshot();
  };
  Console console({keep_busy});
  const std::string address = console.address();
  std::atomic<bool> stop{false};
  std::vector<std::thread> games;
  for (int i = 0; i < 6; ++i) {
    games.emplace_back([&, i] {
      for (int run = i; !stop; ++run) {
        const ParticleGame game({.address = address}, 1000);
        // However slow the machine, some games live to see a snapshot.
        const int before = snapshots;
        if (run % 4 == 0) (void)eventually([&] { return stop || snapshots > before; });
        std::this_thread::sleep_for(std::chrono::milliseconds(run % 20));
      }
    });
  }
  EXPECT_TRUE(eventually([&] { return snapshots > 50; }));
  const auto left_behind = console.hub->connections();
  stop = true;
  console.hub.reset();
  for (std::thread& game : games) game.join();
  for (const auto& connection : left_behind) EXPECT_FALSE(connection->take_snapshot(patience));
}

TEST(Token, IsNeededToListenBeyondLoopback) {
  Console console;
  EXPECT_THAT(console.hub->listen("0.0.0.0:0").error().message, HasSubstr("needs a token"));
}

TEST(Token, TheRightOneConnects) {
  const Console console({.token = "open sesame"});
  const ParticleGame game({.address = console.address(), .token = "open sesame"});
  EXPECT_EQ(capture_of(*console.game()).snapshot.entity_count(), 10U);
}

TEST(Token, AWrongOrMissingOneIsNamedAtBothEnds) {
  for (const auto& [of_console, of_game, cause] :
       {std::tuple{"one", "two", "the game's token is not the console's"},
        {"one", "", "the game has none"},
        {"", "two", "the console has none"}}) {
    const Console console({.token = of_console});
    const ParticleGame game({.address = console.address(), .token = of_game});
    EXPECT_THAT(console.await(EventKind::problem), HasSubstr(cause));
    const std::string wanted = cause;
    EXPECT_TRUE(eventually([&] { return game.probe.problem().find(wanted) != wanted.npos; }));
    EXPECT_THAT(console.hub->connections(), testing::IsEmpty());
  }
}

TEST(Probe, TheVariableOverridesItsAddress) {
  const Console console;
  particles::ParticleSource source;
  setenv("VITRINE_CONSOLE", "off", 1);
  Probe off(source, {.address = console.address()});
  off.end_frame();
  EXPECT_EQ(off.problem(), "the Probe is off");
  setenv("VITRINE_CONSOLE", console.address().c_str(), 1);
  const Probe on(source, {.address = "off", .name = "overridden"});
  EXPECT_EQ(console.game()->info().name, "overridden");
}

TEST(Probe, ABadAddressIsNamed) {
  const Console console;
  const ParticleGame game({.address = "127.0.0.1:port"});
  EXPECT_TRUE(
      eventually([&] { return game.probe.problem().starts_with("'127.0.0.1:port' is not"); }));
}

}  // namespace
}  // namespace vitrine::test
