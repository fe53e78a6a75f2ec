#include "game/wire/channel.hpp"

#include "game/wire/handshake.hpp"
#include "game/wire/loopback.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <thread>

namespace vitrine::wire {
namespace {

using testing::HasSubstr;

std::string frame_header(std::uint32_t size, std::uint32_t kind) {
  const std::array<std::uint32_t, 2> header{size, kind};
  return {reinterpret_cast<const char*>(header.data()), sizeof header};
}

struct ChannelTest : testing::Test {
  Socket listener = test::listen_on_free_port();
  Socket other_end = test::dial(listener.local().address());
  Channel channel{test::accept_one(listener)};
  Waker waker;
  std::atomic<bool> stop{false};
};

TEST_F(ChannelTest, APacketMayArriveOneByteAtATime) {
  const std::string stream = std::string(link_magic) + frame_header(3, 42) + "abc";
  for (const char byte : stream) {
    ASSERT_FALSE(channel.receive()->has_value());
    test::send_all(other_end, {&byte, 1});
    ASSERT_TRUE(test::await_socket(channel.socket()));
  }
  const Packet packet = **channel.receive();
  EXPECT_EQ(packet.kind, 42U);
  EXPECT_EQ(packet.payload.size(), 3U);
}

TEST_F(ChannelTest, JunkIsRefusedAtItsFirstByte) {
  test::send_all(other_end, "G");
  EXPECT_THAT(test::next_packet(channel).error().message, HasSubstr("does not speak"));
}

TEST_F(ChannelTest, AStrangerMayNotAnnounceALargeMessage) {
  test::send_all(other_end, std::string(link_magic) + frame_header(5000, 8));
  EXPECT_THAT(test::next_packet(channel).error().message, HasSubstr("over the limit of 4096"));
}

TEST_F(ChannelTest, AGreetingMeantForASilentGameIsPassedOver) {
  channel.allow_json_greeting();
  test::send_all(other_end,
                 R"({"cmd":"handshake"})" + std::string(link_magic) + frame_header(0, 9));
  EXPECT_EQ(test::next_packet(channel)->kind, 9U);
}

TEST_F(ChannelTest, BulkBytesStopAtTheEndOfTheirMessage) {
  channel.trust();
  test::send_all(other_end, std::string(link_magic) + frame_header(3, snapshot_bytes_kind) + "abc" +
                                frame_header(0, 9));
  std::string bulk;
  for (Packet packet; (packet = *test::next_packet(channel)).kind != 9;) {
    std::array<char, 2> some;
    bulk.append(some.data(), *channel.receive_bulk(std::as_writable_bytes(std::span(some))));
  }
  EXPECT_EQ(bulk, "abc");
}

TEST_F(ChannelTest, AGameRefusesAConsoleThatCannotProveTheToken) {
  std::thread impostor([&] {
    Channel console(std::move(other_end));
    test::send_now(console, pack(ToGame{Challenge{}}));
    // All that it has to offer is the game's own proof.
    const Result<Proof> proof = test::next_message<Proof, ToConsole>(console);
    test::send_now(console, pack(ToGame{Welcome{proof->proof}}));
    EXPECT_FALSE((test::next_message<Introduction, ToConsole>(console)));
  });
  const Status status = greet_console({channel, waker, stop, "secret"}, {});
  channel.socket() = {};
  impostor.join();
  EXPECT_THAT(status.error().message, HasSubstr("could not prove the token"));
}

TEST_F(ChannelTest, AGameOfALaterVersionIsToldWhy) {
  Channel game(std::move(other_end));
  test::send_now(game, pack(ToConsole{Hello{5, 6}}));
  EXPECT_THAT(greet_game({channel, waker, stop}).error().message, HasSubstr("versions 5 to 6"));
  EXPECT_THAT((test::next_message<Goodbye, ToGame>(game)->reason), HasSubstr("versions 5 to 6"));
}

}  // namespace
}  // namespace vitrine::wire
