// A game and a console in two network namespaces, joined by a 20 Mbit/s link with 20 ms of delay.
// The namespaces have no names and no way out, and end with the test.
#include "console/hub/particle_harness.hpp"

#include <filesystem>

#ifdef __linux__
#include <sched.h>

namespace vitrine::test {
namespace {

constexpr const char* connect_namespaces = R"(
  PATH=$PATH:/usr/sbin:/sbin
  shape() {
    $1 tc qdisc add dev $2 root netem rate 20mbit delay 10ms ||
      $1 tc qdisc add dev $2 root tbf rate 20mbit burst 32kb latency 20ms
  }
  there="nsenter -t $0 -n"
  ip link set lo up && ip link add console type veth peer name game netns $0 &&
    ip address add 192.0.2.1/30 dev console && $there ip address add 192.0.2.2/30 dev game &&
    shape "" console && shape "$there" game && ip link set console up && $there ip link set game up
)";

std::filesystem::path network_of(const std::string& process) {
  std::error_code gone;
  return std::filesystem::read_symlink("/proc/" + process + "/ns/net", gone);
}

using Scene = void (*)(const Console&, ChildProcess& game);

// Whether the first rows, and live ones, came while the rest of the snapshot could be cancelled.
bool rows_overtake_snapshot(hub::Connection& link) {
  link.request_snapshot();
  EXPECT_TRUE(eventually(
      [&] { return link.capture() || (link.progress().preview && link.progress().done > 0); }));
  link.follow_rows({Entity{0, 0}});
  EXPECT_TRUE(eventually([&] { return link.rows() != nullptr; }));
  link.cancel_snapshot();
  link.stop_following_rows();
  return !link.capture();
}

void take_snapshots(const Console& console, ChildProcess& game) {
  auto link = console.game();
  EXPECT_TRUE(link->info().address.starts_with("192.0.2.2:"));

  // A loaded machine can hold this thread up for as long as the whole snapshot takes.
  for (int attempt = 1; !rows_overtake_snapshot(*link); ++attempt) {
    ASSERT_LT(attempt, 5) << "the rows wait for the snapshot";
    console.hub->forget(*link);
    link = console.game();
  }

  const auto [snapshot, first] = capture_of(*link);
  EXPECT_EQ(snapshot.entity_count(), 600'000U);
  EXPECT_TRUE(first.compressed);
  EXPECT_GT(first.send_ms, 1000) << "the link is not slow";
  const hub::SnapshotTimings repeat = capture_of(*link).timings;
  EXPECT_TRUE(repeat.delta);
  EXPECT_LT(repeat.wire_bytes, first.wire_bytes / 20);

  const std::string address = "192.0.2.1:" + std::to_string(console.hub->address()->port);
  ChildProcess tokenless({"nsenter", "-t", std::to_string(game.pid()), "-n", PARTICLE_GAME},
                         {.environment = {{"VITRINE_CONSOLE", address}}});
  EXPECT_TRUE(tokenless.wait_for_line("a console on another machine needs a token"));
}

void pull_the_cable(const Console& console, ChildProcess& game) {
  const auto link = console.game();
  link->follow_statistics(true);  // so that the game has data in flight
  link->run(wire::RunCommand::pause);
  ASSERT_TRUE(eventually([&] { return link->run_state().paused; }));
  ASSERT_EQ(run_program({"sh", "-c", "PATH=$PATH:/usr/sbin:/sbin ip link set console down"}).status,
            0);
  const std::size_t dots = game.err().size();
  EXPECT_TRUE(eventually([&] { return game.err().size() > dots + 1; }));
  EXPECT_TRUE(eventually([&] { return !link->online(); }));
}

// Leaves the reason in `skipped` if this machine cannot make the link.
void run_in_new_namespace(Scene scene, std::string& skipped) {
  if (unshare(CLONE_NEWNET) != 0) {
    skipped = "no right to make a network namespace";
    return;
  }
  const Console console({.token = "across"}, "0.0.0.0:0");
  const std::string address = "192.0.2.1:" + std::to_string(console.hub->address()->port);
  ChildProcess game({"unshare", "--net", PARTICLE_GAME, "600000"},
                    {.environment = {{"VITRINE_CONSOLE", address}, {"VITRINE_TOKEN", "across"}}});
  const std::string pid = std::to_string(game.pid());
  ASSERT_TRUE(eventually([&] { return network_of(pid) != network_of("thread-self"); }));
  if (const Outcome made = run_program({"sh", "-c", connect_namespaces, pid}); made.status != 0) {
    skipped = "cannot make a slow link: " + made.err;
    return;
  }
  scene(console, game);
}

void play_across_slow_link(Scene scene) {
  std::string skipped;
  // A namespace belongs to the thread that makes it, and to what that thread starts.
  std::async(std::launch::async, [&] { run_in_new_namespace(scene, skipped); }).get();
  if (!skipped.empty()) GTEST_SKIP() << skipped;
}

TEST(SlowLink, CarriesRowsFirstThenTheSnapshotThenDeltas) { play_across_slow_link(take_snapshots); }
TEST(SlowLink, APausedGameResumesWhenTheCableIsPulled) { play_across_slow_link(pull_the_cable); }

}  // namespace
}  // namespace vitrine::test

#endif
