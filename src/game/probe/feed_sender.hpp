#pragma once

#include "game/probe/mailbox.hpp"
#include "game/wire/channel.hpp"

#include <cstdint>
#include <optional>

namespace vitrine::probing {

// Paces one feed. The game is asked again only when its last answer has left, so a slow console
// costs frames of data and never frames of game.
class FeedSender {
 public:
  FeedSender(Mailbox& mailbox, wire::Channel& channel) : mailbox_(mailbox), channel_(channel) {}

  // With `once`, the feed ends after its first answer.
  void follow(wire::Follow request, bool once = false);
  void follow(wire::FollowMatches request);
  // Asks the game if it is time. Returns when to call again at the latest.
  Clock::time_point ask(Clock::time_point now);
  void send(GatheredFeed gathered);

 private:
  void send_rows(const wire::Follow& request, Snapshot rows);
  void send_matches(const Snapshot& world);
  void send_failure(const wire::Failure& failure);
  void queue(const wire::ToConsole& message);

  Mailbox& mailbox_;
  wire::Channel& channel_;
  FollowPointer follow_;  // null while off
  bool once_ = false;
  FollowPointer asked_;  // what the game has yet to answer
  Clock::time_point asked_at_;
  Clock::time_point due_;
  Clock::duration last_pause_{};
  std::uint64_t queued_until_ = 0;
  std::optional<Snapshot> last_rows_;
  std::uint64_t last_serial_ = 0;
  std::uint64_t last_hash_ = 0;
  wire::Predicate where_;
  std::optional<wire::Matches> last_matches_;
  bool failing_ = false;
};

}  // namespace vitrine::probing
