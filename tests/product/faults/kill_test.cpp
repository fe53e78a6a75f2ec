// One end lives through the whole test, while the other is killed again and again.
// FAULTS_KILLS sets how often, for both tests together.
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <random>

#include "game/recording/player.hpp"
#include "game/wire/loopback.hpp"
#include "product/faults/players.hpp"

namespace vitrine::test {
namespace {

constexpr std::array activities{"handshake", "snapshot", "edit", "pause", "recording", "saving"};
constexpr std::size_t handshake_bytes = 260;  // both ways together, roughly

// Stands between a game and a console, since a handshake is too short to aim at by the clock.
class Relay {
 public:
  explicit Relay(const std::string& address)
      : listener_(*wire::Socket::listen(wire::resolve(*wire::parse_address(address))->front())) {}

  [[nodiscard]] std::string address() const { return to_string(listener_.local().address()); }

  void pass_on(std::size_t bytes, const std::string& console) {
    ends_ = {accept_one(listener_), dial(*wire::parse_address(console))};
    std::size_t from = 0;
    EXPECT_TRUE(eventually([&] {
      std::vector<std::byte> some(bytes);
      const Result<std::size_t> count = ends_[from].receive(some);
      from = 1 - from;
      if (!count) return true;  // On a loaded machine, one of them may lose patience.
      send_all(ends_[from], {reinterpret_cast<const char*>(some.data()), *count});
      return (bytes -= *count) == 0;
    }));
  }

 private:
  wire::Socket listener_;
  std::array<wire::Socket, 2> ends_;
};

class Kills : public testing::Test {
 protected:
  void kill_soon(ChildProcess& victim) {
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 20'000));
    victim.signal(SIGKILL);
    EXPECT_EQ(victim.wait(), 128 + SIGKILL) << victim.out() << victim.err();
  }

  // A temporary file gets its name only when it is whole, so that holds for those too.
  void expect_whole_files() {
    for (const std::string& name : folder.names()) {
      if (name.starts_with('.') && !has_unnamed_files()) continue;
      SCOPED_TRACE(name);
      const auto frames = recording::Recording::open(folder.file(name));
      if (frames) {
        ASSERT_FALSE((*frames)->frames().empty());
        const auto last = recording::Player(*frames).frame((*frames)->frames().size() - 1);
        ASSERT_TRUE(last) << last.error().message;
      } else {
        EXPECT_EQ(read_snapshot(folder.file(name)).error().message, "");
      }
      if (name.starts_with('.')) std::filesystem::remove(folder.file(name));
    }
  }

  [[nodiscard]] bool has_unnamed_files() const {
    const int file = open(folder.path().c_str(), O_TMPFILE | O_WRONLY, 0600);
    return file >= 0 && close(file) == 0;
  }

  const std::size_t rounds = static_cast<std::size_t>(number_in_variable("FAULTS_KILLS", 24)) / 2;
  const std::size_t warm_up = std::max(activities.size(), rounds / 5);
  std::mt19937 random{11};
  const TempFolder folder;
};

TEST_F(Kills, AConsoleOutlivesItsGames) {
  Listening console({FAULTS_CONSOLE, "127.0.0.1:0"}, folder.path());
  Usage before = resting_usage_of(console.pid());
  for (std::size_t round = 0; round < rounds && !HasFailure(); ++round) {
    const std::string activity = activities[round % activities.size()];
    SCOPED_TRACE("round " + std::to_string(round) + ", " + activity);
    if (round == warm_up) before.memory = usage_of(console.pid()).memory;
    if (activity == "handshake") {
      Relay relay("127.0.0.1:0");
      Game game(relay.address(), {.name = activity});
      relay.pass_on(random() % handshake_bytes, console.address);
      kill_soon(game);
      continue;
    }
    Game game(console.address, {.name = activity});
    if (activity == "saving") game.ask("save-each-frame " + folder.file("game.vsnap"));
    ASSERT_TRUE(console.becomes("busy", game));
    kill_soon(game);
    ASSERT_TRUE(console.becomes("done", game));
    expect_whole_files();
  }
  // Of each name, two runs that have gone stay readable.
  expect_no_leak(console.pid(), before, 24 * mebibyte);
  EXPECT_THAT(folder.names(), testing::ElementsAre("console.vrec", "console.vsnap", "game.vsnap"));
}

TEST_F(Kills, AGameOutlivesItsConsoles) {
  const HeldPort port;
  Game game(port.address());
  Usage before;
  for (std::size_t round = 0; round < rounds && !HasFailure(); ++round) {
    const std::string activity = activities[round % activities.size()];
    SCOPED_TRACE("round " + std::to_string(round) + ", " + activity);
    if (round == warm_up) before = resting_usage_of(game.pid());
    if (activity == "handshake") {
      Listening console({FAULTS_CONSOLE, "127.0.0.1:0", activity}, folder.path());
      Relay relay(port.address());
      relay.pass_on(random() % handshake_bytes, console.address);
      kill_soon(console);
    } else {
      Listening console({FAULTS_CONSOLE, port.address(), activity}, folder.path());
      ASSERT_TRUE(console.becomes("busy", game));
      kill_soon(console);
    }
    ASSERT_TRUE(game.plays_on());
    EXPECT_EQ(game.ask("check"), "");
    expect_whole_files();
  }
  expect_no_leak(game.pid(), before, 16 * mebibyte);
  EXPECT_THAT(folder.names(), testing::ElementsAre("console.vrec", "console.vsnap"));
  game.close_input();
  EXPECT_EQ(game.wait(), 0) << game.err();
}

}  // namespace
}  // namespace vitrine::test
