// A peer that passes a limit of docs/limits.md is told so, and the other end carries on.
#include "console/hub/record_receiver.hpp"
#include "console/hub/world_harness.hpp"
#include "game/wire/handshake.hpp"
#include "game/wire/loopback.hpp"

namespace vitrine::test {
namespace {

using testing::HasSubstr;

std::string frame_header(std::uint32_t size, std::uint32_t kind) {
  const std::array<std::uint32_t, 2> header{size, kind};
  return {reinterpret_cast<const char*>(header.data()), sizeof header};
}

template <class Message>
std::string goodbye_on(wire::Channel& channel) {
  const Result<wire::Goodbye> goodbye = next_message<wire::Goodbye, Message>(channel);
  return goodbye ? goodbye->reason : "no goodbye: " + goodbye.error().message;
}

// Until the other end hangs up. False if this machine is too busy to reach the limit.
bool flood(wire::Socket& socket) {
  const std::vector<std::byte> empty_messages(64 << 10);
  std::size_t messages = 0;
  const bool refused = eventually([&] {
    const Result<std::size_t> sent = socket.send(empty_messages);
    if (sent) messages += *sent / 8;
    return !sent;
  });
  // A minute's worth, and what the kernel may hold.
  EXPECT_TRUE(refused || messages < 5'000'000);
  return refused;
}

TEST(MessageRate, AdmitsABurstAndThenItsRateForEver) {
  wire::MessageRate rate;
  wire::Clock::time_point now = wire::Clock::now();
  int admitted = 0;
  for (int i = 0; i < 100'000; ++i) admitted += rate.admits(now);
  for (int i = 0; i < 300'000; ++i) admitted += rate.admits(now += std::chrono::microseconds(100));
  EXPECT_EQ(admitted, 400'000);
  EXPECT_FALSE(rate.admits(now));
}

// The game runs no frames, so whatever needs its thread waits.
struct GameLimits : testing::Test {
  GameLimits() {
    unsetenv("VITRINE_CONSOLE");
    unsetenv("VITRINE_TOKEN");
    probe.emplace(world, ProbeOptions{.address = to_string(listener.local().address())});
    take_call();
  }
  // However it was refused, it dials again.
  void TearDown() override { take_call(); }

  void take_call() {
    channel.emplace(accept_one(listener));
    EXPECT_TRUE(wire::greet_game({*channel, waker, stop, {}, wire::Clock::now() + patience}));
  }
  void send(const wire::ToGame& message) { send_now(*channel, pack(message)); }
  std::string goodbye() { return goodbye_on<wire::ToConsole>(*channel); }

  wire::Socket listener = listen_on_free_port();
  World world;
  std::optional<Probe> probe;
  wire::Waker waker;
  std::atomic<bool> stop{false};
  std::optional<wire::Channel> channel;
};

TEST_F(GameLimits, AFloodOfMessages) {
  if (!flood(channel->socket())) {
    channel.reset();
    GTEST_SKIP() << "the machine is too busy";
  }
  EXPECT_THAT(goodbye(), HasSubstr("limit of 10000 a second"));
}

TEST_F(GameLimits, AMessageThatIsAnnouncedTooLarge) {
  send_all(channel->socket(), frame_header(0xffff'ffff, 107));
  EXPECT_THAT(goodbye(), HasSubstr("over the limit of 268435456"));
}

TEST_F(GameLimits, AListThatIsLongerThanItsMessage) {
  send_all(channel->socket(), frame_header(7, 107) + "\1\5\xff\xff\xff\xff\x0f");
  EXPECT_THAT(goodbye(), HasSubstr("kind 107 is malformed"));
}

TEST_F(GameLimits, TooManyFollowedEntities) {
  send(wire::Follow{.on = true, .entities = std::vector<Entity>(4097)});
  EXPECT_THAT(goodbye(), HasSubstr("at most 4096 entities"));
}

TEST_F(GameLimits, TooManyBreakpoints) {
  send(wire::SetBreakpoints{std::vector<wire::Breakpoint>(65)});
  EXPECT_THAT(goodbye(), HasSubstr("at most 64 breakpoints"));
}

TEST_F(GameLimits, TooLongAQuery) {
  send(wire::FollowMatches{true, 1, wire::Predicate(4097)});
  EXPECT_THAT(goodbye(), HasSubstr("at most 4096 operations"));
}

TEST_F(GameLimits, TooManyWaitingEdits) {
  for (int i = 0; i < 1025; ++i) send(wire::EditRequest{true, wire::Spawn{}});
  EXPECT_THAT(goodbye(), HasSubstr("at most 1024 edits"));
}

TEST_F(GameLimits, TooLongNamesOfSystems) {
  for (const char letter : {'a', 'b'}) send(wire::SwitchSystem{std::string(40'000, letter), false});
  EXPECT_THAT(goodbye(), HasSubstr("64 KiB of names"));
}

TEST_F(GameLimits, AConsoleThatAsksButDoesNotRead) {
  const wire::SwitchSystem request{std::string(2000, 'a'), false};
  EXPECT_TRUE(eventually([&] {
    for (int i = 0; i < 512; ++i) channel->send(pack(wire::ToGame{request}));
    return !channel->flush();
  }));
  EXPECT_THAT(probe->problem(), HasSubstr("asks, but does not read"));
}

struct ConsoleLimits : testing::Test {
  wire::Channel call() { return wire::Channel(dial(*console.hub->address())); }
  wire::Channel call_as_game() {
    wire::Channel channel = call();
    EXPECT_TRUE(wire::greet_console({channel, waker, stop, {}, wire::Clock::now() + patience}, {}));
    return channel;
  }

  Console console;
  wire::Waker waker;
  std::atomic<bool> stop{false};
};

TEST_F(ConsoleLimits, AFloodOfMessages) {
  wire::Channel game = call_as_game();
  if (!flood(game.socket())) GTEST_SKIP() << "the machine is too busy";
  EXPECT_THAT(goodbye_on<wire::ToGame>(game), HasSubstr("limit of 10000 a second"));
  EXPECT_THAT(console.await(hub::EventKind::disconnected), HasSubstr("limit of 10000 a second"));
}

TEST_F(ConsoleLimits, ALargeMessageInTheHandshake) {
  wire::Channel stranger = call();
  stranger.allow_json_greeting();
  send_now(stranger, {1, std::vector<std::byte>(4097)});
  EXPECT_THAT(goodbye_on<wire::ToGame>(stranger), HasSubstr("over the limit of 4096"));
}

TEST_F(ConsoleLimits, CallersThatNeverFinishTheirHandshakeGiveWayToAGame) {
  std::vector<wire::Socket> callers;
  for (int i = 0; i < 1030; ++i) {
    send_all(callers.emplace_back(dial(*console.hub->address())), "V");
  }
  const wire::Channel game = call_as_game();
  EXPECT_TRUE(console.game()->online());
  EXPECT_THAT(console.messages(hub::EventKind::problem),
              testing::Not(testing::Contains(HasSubstr("at most 1024"))));
}

TEST_F(ConsoleLimits, OneConnectionTooMany) {
  std::vector<wire::Channel> games;
  while (games.size() < 1024 && !HasFailure()) games.push_back(call_as_game());
  wire::Channel last = call();
  EXPECT_THAT(goodbye_on<wire::ToGame>(last), HasSubstr("at most 1024 connections"));
}

TEST(RecordReceiver, TakesARecordThatOutgrowsItsRoomTwice) {
  std::vector<std::byte> body(9 << 20);
  for (std::size_t i = 0; i < body.size(); i += 4099) body[i] = static_cast<std::byte>(i);
  detail::BufferPool pool;
  const auto sent = recording::Record::make(pool, recording::RecordKind::frame, {}, body);
  hub::RecordReceiver receiver;
  EXPECT_TRUE(receiver.add(sent->bytes().first(1 << 20))->empty());
  const auto received = receiver.add(sent->bytes().subspan(1 << 20));
  ASSERT_EQ(received->size(), 1U);
  EXPECT_TRUE(detail::same_bytes(received->front().bytes(), sent->bytes()));
}

}  // namespace
}  // namespace vitrine::test
