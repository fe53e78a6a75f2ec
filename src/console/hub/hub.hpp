#pragma once

#include "console/hub/connection.hpp"
#include "console/hub/event.hpp"
#include "game/wire/address.hpp"

#include <vitrine/status.hpp>

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine::hub {

enum class Compression : std::uint8_t {
  automatic,  // for games on another machine, also through a tunnel
  always,
  never,
};

struct HubOptions {
  EventHandler on_event;
  // The secret that games must prove; by default the variable VITRINE_TOKEN.
  std::string token;
  // Whether snapshots come compressed, as deltas, and with their first rows ahead.
  Compression compression = Compression::automatic;
};

// The console's end of the link: it listens for games, and keeps a Connection for each of their
// Worlds. Any thread may call anything, but an EventHandler may not destroy the Hub or change where
// it listens. With nothing to do, its threads sleep.
class Hub {
 public:
  explicit Hub(HubOptions options = {});
  // Drops every game. No handler is running or called once it returns.
  ~Hub();

  // Starts listening, or moves to another address; port 0 picks a free one. Games that are
  // connected stay. On failure it listens where it did. Beyond loopback it needs a token.
  Status listen(std::string_view address);
  void stop_listening();
  [[nodiscard]] std::optional<wire::Address> address() const;  // as bound
  // For games that connect from now on.
  Status set_token(std::string token);

  // Oldest first. Of the games that have gone, two runs of each name and World stay, and 32 in
  // all: the last to go, and by preference those with a snapshot.
  [[nodiscard]] std::vector<std::shared_ptr<Connection>> connections() const;
  // The oldest that is online, or null when the time is up.
  [[nodiscard]] std::shared_ptr<Connection> wait_for_game(std::chrono::milliseconds timeout) const;
  // Takes a game off the list. If it is still running, it will dial again.
  void forget(const Connection& connection);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace vitrine::hub
