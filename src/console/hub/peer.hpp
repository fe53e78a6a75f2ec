// The seam between a Connection and the protocol that its game speaks. The Connection keeps all
// state that front ends read; a Peer only turns requests into bytes, and bytes into reports.
#pragma once

#include "console/hub/game.hpp"
#include "game/wire/messages.hpp"

#include <vitrine/status.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace vitrine::hub {

using wire::Feed;

// Called from Peer::run(), with no lock of the Peer's held: these may call the Peer again.
// A report about a snapshot request that is over or cancelled is ignored.
class PeerReports {
 public:
  virtual void on_notice(std::string text) = 0;  // Empty takes it back.
  // A notice that the game does not answer, until the next on_notice().
  virtual void on_silence(std::string text, Clock::time_point since) = 0;
  virtual void on_problem(std::string text) = 0;
  virtual void on_progress(std::uint64_t request, std::uint64_t done, std::uint64_t total) = 0;
  virtual void on_preview(std::uint64_t request, Snapshot rows, std::uint64_t entities) = 0;
  // The Connection fills in total_ms.
  virtual void on_snapshot(std::uint64_t request, Result<Capture> capture) = 0;
  // `rows` holds every one of `entities` that is alive.
  virtual void on_rows(Feed feed, std::vector<Entity> entities, Snapshot rows) = 0;
  virtual void on_statistics(wire::Statistics statistics) = 0;
  virtual void on_systems(wire::SystemsReport report) = 0;
  virtual void on_run_state(wire::RunState state) = 0;
  virtual void on_log(std::vector<wire::LogLine> lines) = 0;
  virtual void on_edit(wire::EditResult result) = 0;
  // An error ends the link.
  virtual Status on_recording(const wire::RecordingBytes& bytes) = 0;
  virtual void on_last_frame(const wire::LastFrame& last) = 0;
  virtual void on_hit(wire::BreakpointHit hit) = 0;
  virtual void on_rewound(std::string problem) = 0;
  virtual void on_misuse(wire::Misuse misuse) = 0;

 protected:
  ~PeerReports() = default;
};

// A game that has finished its handshake. Everything but run() is called from any thread, perhaps
// with the Connection's lock held, so it only queues its request. Nothing that info().missing lists
// is asked for.
class Peer {
 public:
  virtual ~Peer() = default;

  [[nodiscard]] virtual GameInfo info() const = 0;
  // Talks to the game, on the connection's own thread, until the link ends. Returns the cause.
  virtual std::string run(PeerReports& reports) = 0;
  // After run(): whether the game went without a word, so that its last frames may be missing.
  [[nodiscard]] virtual bool vanished() const { return false; }
  // Makes run() return soon.
  virtual void close() = 0;

  virtual void request_snapshot(std::uint64_t request) = 0;
  virtual void cancel_snapshot(std::uint64_t request) = 0;
  // `entities` is sorted, replaces the feed's last list, and is empty for statistics and systems.
  // A list that the protocol cannot carry is refused.
  virtual Status follow(Feed feed, bool on, const std::vector<Entity>& entities) = 0;

  // One at a time: each is answered by on_edit() before the next is made.
  virtual void apply(wire::Edit /*edit*/, bool /*wants_receipt*/) {}
  virtual void command(wire::RunCommand /*command*/) {}
  virtual void switch_system(std::string /*name*/, bool /*on*/) {}
  // A Record, AskLastFrame, SetBreakpoints, Rewind or HoldAtMisuse.
  virtual void travel(wire::ToGame /*request*/) {}
};

}  // namespace vitrine::hub
