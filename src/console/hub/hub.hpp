#pragma once

#include "console/hub/connection.hpp"
#include "console/hub/event.hpp"
#include "game/wire/socket.hpp"

#include <vitrine/status.hpp>

#include <chrono>
#include <condition_variable>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine::hub {

class Listener;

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
  using Lock = std::unique_lock<std::mutex>;
  struct Line;

  Status move_listener(const wire::Address& address);
  Status bind(const wire::Endpoint& endpoint);
  void replace_listener(std::unique_ptr<Listener> listener);
  void accept(Result<wire::Socket> socket);
  void serve(Line& line, wire::Socket socket);
  void limit_greetings(std::size_t most, bool silent_only);
  void limit_silent_callers(Line& newest);
  void limit_gone_games(const std::shared_ptr<Connection>& latest);
  void report_problem(const std::string& message);

  const Compression compression_;
  const std::shared_ptr<EventGate> events_;
  const std::shared_ptr<WatchMemory> watch_memory_;

  std::mutex listening_mutex_;  // taken before mutex_, by those who change the listener or token
  std::unique_ptr<Listener> listener_;

  mutable std::mutex mutex_;
  mutable std::condition_variable game_arrived_;
  std::optional<wire::Address> address_;
  std::string token_;
  std::list<Line> lines_;
  std::vector<std::shared_ptr<Connection>> connections_;
  std::vector<std::shared_ptr<Connection>> gone_;  // in the order of their going
  std::uint64_t last_id_ = 0;
  std::map<std::string, Clock::time_point> recent_problems_;
};

}  // namespace vitrine::hub
