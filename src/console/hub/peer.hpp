// The seam between a Connection and the protocol that its game speaks. The Connection keeps all
// state that front ends read; a Peer only turns requests into bytes, and bytes into reports.
#pragma once

#include "console/hub/game.hpp"
#include "game/wire/messages.hpp"
#include "game/wire/socket.hpp"

#include <vitrine/status.hpp>

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace vitrine::hub {

using wire::Feed;

// Called from Peer::run(), with no lock of the Peer's held: these may call the Peer again.
// A report about a snapshot request that is over or cancelled is ignored.
class PeerReports {
 public:
  // Empty takes it back. `silent_since` is for a notice that the game does not answer.
  virtual void on_notice(std::string text, std::optional<Clock::time_point> silent_since) = 0;
  virtual void on_problem(std::string text) = 0;
  virtual void on_progress(std::uint64_t request, std::uint64_t done, std::uint64_t total) = 0;
  virtual void on_preview(std::uint64_t request, Snapshot rows, std::uint64_t entities) = 0;
  // The Connection fills in total_ms.
  virtual void on_snapshot(std::uint64_t request, Result<Capture> capture) = 0;
  // `rows` holds every one of `entities` that is alive.
  virtual void on_rows(Feed feed, std::vector<Entity> entities, Snapshot rows) = 0;
  // Any other news, in the words of Vitrine's own protocol. An error ends the link.
  virtual Status on_report(wire::ToConsole report) = 0;

 protected:
  ~PeerReports() = default;
};

// A game that has finished its handshake. Everything but run() is called from any thread, perhaps
// with the Connection's lock held, so it only queues its request. Nothing that info().missing lists
// is asked for.
class Peer {
 public:
  explicit Peer(GameInfo info) : info_(std::move(info)) {}
  virtual ~Peer() = default;

  [[nodiscard]] const GameInfo& info() const { return info_; }
  // Talks to the game, on the connection's own thread, until the link ends. Returns the cause.
  virtual std::string run(PeerReports& reports) = 0;
  // After run(): whether the game went without a word, so that its last frames may be missing.
  [[nodiscard]] virtual bool vanished() const { return false; }
  // Makes run() return soon.
  void close() {
    closed_ = true;
    waker_.wake();
  }

  virtual void request_snapshot(std::uint64_t request) = 0;
  virtual void cancel_snapshot(std::uint64_t request) = 0;
  // `entities` is sorted, replaces the feed's last list, and is empty for statistics and systems.
  // A list that the protocol cannot carry is refused.
  virtual Status follow(Feed feed, bool on, const std::vector<Entity>& entities) = 0;
  // Any other request. Edits come one at a time: each is answered before the next is made.
  virtual void post(wire::ToGame /*request*/) {}

 protected:
  wire::Waker waker_;
  std::atomic<bool> closed_{false};

 private:
  const GameInfo info_;
};

}  // namespace vitrine::hub
