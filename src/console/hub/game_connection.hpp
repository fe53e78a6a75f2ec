#pragma once

#include "console/hub/connection.hpp"
#include "console/hub/edit_history.hpp"
#include "console/hub/event_gate.hpp"
#include "console/hub/game_past.hpp"
#include "console/hub/peer.hpp"
#include "console/hub/watch_list.hpp"

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>

namespace vitrine::hub {

// A Connection over any kind of Peer. One lock guards all of it, and is never held while a handler
// runs, or while anything large is compared or freed.
class GameConnection final : public Connection,
                             private PeerReports,
                             public std::enable_shared_from_this<GameConnection> {
 public:
  GameConnection(std::uint64_t id, std::unique_ptr<Peer> peer, std::shared_ptr<EventGate> events,
                 std::shared_ptr<WatchMemory> watch_memory);

  // Runs the Peer on the calling thread until the game has gone.
  void converse();
  void close();

  std::uint64_t id() const override { return id_; }
  const GameInfo& info() const override { return info_; }
  bool online() const override;
  bool vanished() const override { return read(vanished_); }
  std::string notice() const override { return read(notice_); }
  std::optional<Clock::time_point> silent_since() const override { return read(silent_since_); }
  std::optional<std::string> lacks(Capability capability) const override;

  void request_snapshot() override;
  void cancel_snapshot() override;
  SnapshotProgress progress() const override { return read(progress_); }
  std::shared_ptr<const Capture> capture() const override { return read(capture_); }
  Result<Capture> take_snapshot(std::chrono::milliseconds patience) override;

  void follow_rows(std::vector<Entity> entities) override;
  void stop_following_rows() override;
  std::shared_ptr<const LiveRows> rows() const override { return read(rows_); }

  Status watch(std::span<const Entity> entities) override;
  void unwatch(std::span<const Entity> entities) override;
  std::vector<Watch> watches() const override { return read(watches_); }

  void follow_statistics(bool on) override;
  std::vector<StatisticsSample> statistics() const override;
  void follow_systems(bool on) override;
  std::shared_ptr<const wire::SystemsReport> systems() const override { return read(systems_); }

  void run(wire::RunCommand command) override;
  void switch_system(std::string name, bool on) override;
  wire::RunState run_state() const override { return read(run_state_); }

  std::optional<wire::Misuse> misuse() const override { return read(misuse_); }
  void hold_at_misuse() override { travel(wire::HoldAtMisuse{true}); }
  void end_at_misuse() override { travel(wire::HoldAtMisuse{false}); }

  void edit(wire::Edit edit, EditHandler done) override;
  void edit(wire::Edit edit, std::uint64_t gesture, EditHandler done) override;
  void undo(EditHandler done) override;
  void redo(EditHandler done) override;
  HistoryState history() const override;

  TimeTravel& time_travel() override { return past_; }
  LogLines log(std::uint64_t first) const override;

 private:
  using Lock = std::unique_lock<std::mutex>;

  void on_notice(std::string text) override { set_notice(std::move(text), std::nullopt); }
  void on_silence(std::string text, Clock::time_point since) override {
    set_notice(std::move(text), since);
  }
  void on_problem(std::string text) override { announce(EventKind::problem, std::move(text)); }
  void on_progress(std::uint64_t request, std::uint64_t done, std::uint64_t total) override;
  void on_preview(std::uint64_t request, Snapshot rows, std::uint64_t entities) override;
  void on_snapshot(std::uint64_t request, Result<Capture> capture) override;
  void on_rows(Feed feed, std::vector<Entity> entities, Snapshot rows) override;
  void on_statistics(wire::Statistics statistics) override;
  void on_systems(wire::SystemsReport report) override;
  void on_run_state(wire::RunState state) override;
  void on_log(std::vector<wire::LogLine> lines) override;
  void on_edit(wire::EditResult result) override;
  Status on_recording(const wire::RecordingBytes& bytes) override { return past_.on_bytes(bytes); }
  void on_last_frame(const wire::LastFrame& last) override { past_.on_last_frame(last); }
  void on_hit(wire::BreakpointHit hit) override { past_.on_hit(std::move(hit)); }
  void on_rewound(std::string problem) override;
  void on_misuse(wire::Misuse misuse) override;

  template <class T>
  T read(const T& member) const {
    const Lock lock(mutex_);
    return member;
  }
  template <class T>
  void publish(T& member, T value, EventKind kind) {
    Lock lock(mutex_);
    std::swap(member, value);
    lock.unlock();
    announce(kind);
  }
  void announce(EventKind kind, std::string message = {});
  void set_notice(std::string text, std::optional<Clock::time_point> silent_since);
  void follow(Capability capability, Feed feed, bool on, const std::vector<Entity>& entities = {});
  void travel(wire::ToGame request);
  void submit(EditHistory::Request request);

  // These need the lock. Those that take it release it.
  [[nodiscard]] std::optional<std::string> missing(Capability capability) const;
  [[nodiscard]] bool awaits(std::uint64_t request) const;
  void end_request(Status outcome);
  Status replace_watches(std::vector<Watch> watches);
  void advance_edits(Lock lock, std::vector<EditHistory::Answer> answers);

  const std::uint64_t id_;
  const GameInfo info_;
  const std::shared_ptr<EventGate> events_;
  const std::shared_ptr<WatchMemory> watch_memory_;
  GamePast past_;

  mutable std::mutex mutex_;
  std::unique_ptr<Peer> peer_;  // null once the game has gone
  bool vanished_ = false;
  std::string notice_;
  std::optional<Clock::time_point> silent_since_;

  std::condition_variable snapshot_news_;
  std::uint64_t last_request_ = 0;
  std::uint64_t last_ended_ = 0;
  Status last_outcome_;
  Clock::time_point requested_at_;
  Clock::time_point last_progress_at_;
  Clock::time_point progress_announced_at_;
  SnapshotProgress progress_;
  std::shared_ptr<const Capture> capture_;

  std::shared_ptr<const LiveRows> rows_;
  std::vector<Watch> watches_;
  std::deque<StatisticsSample> statistics_;
  std::shared_ptr<const wire::SystemsReport> systems_;
  wire::RunState run_state_;
  std::optional<wire::Misuse> misuse_;
  EditHistory history_;
  std::deque<wire::LogLine> log_;
  std::uint64_t log_first_ = 0;
};

}  // namespace vitrine::hub
