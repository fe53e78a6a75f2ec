#include "console/hub/particle_harness.hpp"
#include "game/probe/program_note.hpp"
#include "game/wire/handshake.hpp"
#include "game/wire/loopback.hpp"

#include <csignal>

namespace vitrine::test {
namespace {

using hub::EventKind;
using testing::HasSubstr;

std::vector<std::byte> content_of(Snapshot snapshot) {
  snapshot.name.clear();
  snapshot.frame = 0;
  probing::ProgramNote::remove_from(snapshot);
  return encode_snapshot(snapshot);
}

// Calls `act` on the hub's thread, once, when the first bytes of a snapshot have come.
hub::EventHandler in_mid_snapshot(std::atomic<bool>& armed,
                                  std::function<void(hub::Connection&)> act) {
  return [&armed, act = std::move(act)](const hub::Event& event) {
    if (event.kind != EventKind::progress || event.connection->progress().total == 0) return;
    if (armed.exchange(false)) act(*event.connection);
  };
}

TEST(LinkedSnapshot, ArrivesByteForByteWithItsTimings) {
  const Console console;
  ParticleGame game({.address = console.address(), .name = "dust"}, 150'000);
  const auto [snapshot, timings] = capture_of(*console.game());
  EXPECT_TRUE(content_of(snapshot) ==
              content_of(game.thread.between_frames([&] { return *game.source->snapshot(); })));
  EXPECT_EQ(snapshot.name, "dust");
  EXPECT_GT(snapshot.frame, 0U);
  EXPECT_GT(timings.pause_ms, 0);
  EXPECT_GT(timings.decode_ms, 0);
  EXPECT_GE(timings.total_ms, timings.pause_ms + timings.send_ms);
  EXPECT_GE(timings.wire_bytes, timings.bytes);
  EXPECT_FALSE(timings.compressed || timings.delta);
}

TEST(LinkedSnapshot, OverASlowLinkRowsComeFirstAndRepeatsAsDeltas) {
  std::atomic<std::size_t> preview_rows{0};
  const auto on_event = [&](const hub::Event& event) {
    if (event.kind != EventKind::preview || event.connection->capture()) return;
    EXPECT_EQ(event.connection->progress().entities, 100'000U);
    preview_rows = event.connection->progress().preview->entity_count();
  };
  const Console console({.on_event = on_event, .compression = hub::Compression::always});
  ParticleGame game({.address = console.address()}, 100'000);
  const hub::SnapshotTimings first = capture_of(*console.game()).timings;
  EXPECT_EQ(preview_rows, 200U);
  EXPECT_LT(first.wire_bytes, first.bytes);

  const Snapshot expected = game.thread.between_frames([&] {
    for (std::size_t i = 0; i < 100'000; i += 100) game.source->particles[i].x = -1;
    return *game.source->snapshot();
  });
  const auto [snapshot, repeat] = capture_of(*console.game());
  EXPECT_TRUE(repeat.delta);
  EXPECT_LT(repeat.wire_bytes, first.wire_bytes / 20);
  EXPECT_TRUE(content_of(snapshot) == content_of(expected));
}

TEST(LinkedSnapshot, ACancelledOneLeavesTheOldAndTheNextWorks) {
  for (const auto compression : {hub::Compression::never, hub::Compression::always}) {
    std::atomic<bool> armed{true};
    const Console console(
        {in_mid_snapshot(armed, &hub::Connection::cancel_snapshot), "", compression});
    const ParticleGame game({.address = console.address()}, 300'000);
    const auto connection = console.game();
    EXPECT_THAT(connection->take_snapshot(patience).error().message, HasSubstr("cancelled"));
    EXPECT_FALSE(connection->capture());
    EXPECT_FALSE(connection->progress().active);
    EXPECT_EQ(capture_of(*connection).snapshot.entity_count(), 300'000U);
  }
}

TEST(LinkedSnapshot, AGameKilledHalfwayLeavesTheLastOneReadable) {
  std::atomic<bool> armed{false};
  const auto kill_game = [](hub::Connection& game) {
    kill(static_cast<int>(game.info().pid), SIGKILL);
  };
  const Console console({in_mid_snapshot(armed, kill_game)});
  const ChildProcess game = start_particle_game(console.address(), 2'000'000);
  const auto connection = console.game();
  const std::uint64_t frame = capture_of(*connection).snapshot.frame;

  // Progress is announced only so often, so a quick snapshot can pass unseen.
  armed = true;
  std::uint64_t last_whole = frame;
  Result<hub::Capture> capture = connection->take_snapshot(patience);
  for (; capture; capture = connection->take_snapshot(patience))
    last_whole = capture->snapshot.frame;
  EXPECT_THAT(capture.error().message, HasSubstr("particle_game went away during the snapshot"));
  EXPECT_EQ(console.await(EventKind::snapshot_failed), capture.error().message);
  EXPECT_FALSE(connection->online());
  EXPECT_EQ(connection->capture()->snapshot.frame, last_whole);
  EXPECT_EQ(connection->capture()->snapshot.entity_count(), 2'000'000U);
  EXPECT_THAT(*connection->lacks(hub::Capability::snapshots), HasSubstr("has gone"));
  EXPECT_EQ(console.hub->connections().size(), 1U);
}

TEST(LinkedSnapshot, AGameThatNeverEndsAFrameIsNoticedUntilItDoes) {
  const Console console;
  particles::ParticleSource source;
  Probe probe(source, {.address = console.address()});
  const auto connection = console.game();
  ASSERT_TRUE(eventually([&] { return !connection->notice().empty(); }));
  EXPECT_THAT(connection->take_snapshot(std::chrono::milliseconds(20)).error().message,
              HasSubstr("not reaching end_frame()"));
  const GameThread frames([&] { probe.end_frame(); });
  EXPECT_TRUE(eventually([&] { return connection->notice().empty(); }));
  EXPECT_EQ(capture_of(*connection).snapshot.entity_count(), 0U);
}

TEST(LinkedSnapshot, AStoppedProcessIsNoticedAndAnswersWhenItGoesOn) {
  const Console console;
  ChildProcess game = start_particle_game(console.address(), 5);
  const auto connection = console.game();
  capture_of(*connection);
  game.signal(SIGSTOP);
  ASSERT_TRUE(eventually([&] {
    connection->request_snapshot();
    return connection->notice().find("debugger") != std::string::npos;
  }));
  game.signal(SIGCONT);
  EXPECT_EQ(capture_of(*connection).snapshot.entity_count(), 5U);
  EXPECT_TRUE(eventually([&] { return connection->notice().empty(); }));
}

TEST(LinkedSnapshot, AnExceptionInTheGamesCodeGoesToTheConsoleAndNotTheGame) {
  struct Throwing : particles::ParticleSource {
    Result<Snapshot> snapshot() override { throw std::runtime_error("no text today"); }
  };
  const Console console;
  ParticleGame<Throwing> game({.address = console.address()});
  EXPECT_THAT(console.game()->take_snapshot(patience).error().message, HasSubstr("no text today"));
  EXPECT_TRUE(game.thread.keeps_running());
}

TEST(LinkedSnapshot, ACorruptOneIsRefusedAndTheLinkGoesOn) {
  const Console console;
  wire::Channel channel(dial(*console.hub->address()));
  wire::Waker waker;
  const std::atomic<bool> stop{false};
  ASSERT_TRUE(wire::greet_console({channel, waker, stop}, {.name = "by hand"}));
  particles::ParticleSource source;
  fill(source, 1000);

  for (const bool corrupt : {true, false}) {
    console.game()->request_snapshot();
    const auto request = next_message<wire::RequestSnapshot, wire::ToGame>(channel);
    std::vector<std::byte> bytes = encode_snapshot(*source.snapshot());
    if (corrupt) bytes[bytes.size() / 2] ^= std::byte{1};
    send_now(channel, pack(wire::ToConsole{wire::SnapshotBegin{request->request}}));
    send_now(channel, {4242, bytes});  // a kind from the future
    send_now(channel, {wire::snapshot_bytes_kind, bytes});
    ASSERT_TRUE(eventually([&] { return !console.game()->progress().active; }));
  }
  EXPECT_THAT(console.await(EventKind::snapshot_failed), HasSubstr("bad snapshot"));
  EXPECT_EQ(console.game()->capture()->snapshot.entity_count(), 1000U);
}

TEST(LinkedSnapshot, AConsoleThatStopsReadingOrSendsJunkDoesNotHoldUpTheGame) {
  const Console unused;
  wire::Socket listener = listen_on_free_port();
  ParticleGame game({.address = to_string(listener.local().address())}, 1'000'000);
  wire::Channel channel(accept_one(listener));
  wire::Waker waker;
  const std::atomic<bool> stop{false};
  ASSERT_TRUE(wire::greet_game({channel, waker, stop}));
  send_now(channel, pack(wire::ToGame{wire::RequestSnapshot{1}}));
  send_now(channel, pack(wire::ToGame{wire::Follow{wire::Feed::statistics, true}}));
  ASSERT_TRUE((next_message<wire::SnapshotBegin, wire::ToConsole>(channel)));
  EXPECT_TRUE(game.thread.keeps_running());

  send_all(channel.socket(), std::string(100, '\xff'));
  EXPECT_TRUE(eventually([&] { return !game.probe.connected(); }));
  EXPECT_THAT(game.probe.problem(), HasSubstr("over the limit"));
  EXPECT_TRUE(game.thread.keeps_running());
}

TEST(LinkedSnapshot, AProgramWithoutFramesIsServedWhileItSitsIdle) {
  struct Idle : particles::ParticleSource {
    SourceInfo info() override { return {.frames = false}; }
    void console_attached(bool now) override { attached = now; }
    bool try_lock_idle() override { return mutex.try_lock(); }
    void unlock_idle() override { mutex.unlock(); }
    std::mutex mutex;
    std::atomic<bool> attached{false};
  };
  Console console;
  Idle source;
  fill(source, 7);
  const Probe probe(source, {.address = console.address()});
  EXPECT_EQ(capture_of(*console.game()).snapshot.entity_count(), 7U);
  EXPECT_TRUE(source.attached);
  EXPECT_THAT(*console.game()->lacks(hub::Capability::pausing), HasSubstr("frames"));
  console.hub.reset();
  EXPECT_TRUE(eventually([&] { return !source.attached; }));
}

}  // namespace
}  // namespace vitrine::test
