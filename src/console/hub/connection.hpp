#pragma once

#include "console/hub/edit_history.hpp"
#include "console/hub/event_gate.hpp"
#include "console/hub/peer.hpp"
#include "console/hub/time_travel.hpp"
#include "console/hub/watch_list.hpp"

#include <vitrine/status.hpp>

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace vitrine::hub {

using wire::max_followed_entities;

// One World of one game. Any thread may call anything, and only take_snapshot() waits: answers come
// as Events. When the game has gone, all that it sent stays readable.
// One lock guards all of it, and is never held while a handler runs, or while anything large is
// compared or freed.
class Connection final : private PeerReports, public std::enable_shared_from_this<Connection> {
 public:
  Connection(std::uint64_t id, std::unique_ptr<Peer> peer, std::shared_ptr<EventGate> events,
             std::shared_ptr<WatchMemory> watch_memory);
  // For the Hub. It runs the Peer on the calling thread until the game has gone, or until close().
  void converse();
  void close();

  [[nodiscard]] std::uint64_t id() const { return id_; }  // from 1, never reused
  [[nodiscard]] const GameInfo& info() const { return info_; }
  [[nodiscard]] bool online() const;
  // Whether it has gone without a word, as when it is killed or crashes.
  [[nodiscard]] bool vanished() const { return read(vanished_); }
  // What to show beside the game: that it never reaches end_frame(), or why it has gone. Or empty.
  [[nodiscard]] std::string notice() const { return read(notice_); }
  // When a game that does not answer, such as one in a debugger, was last heard. It changes with
  // notice().
  [[nodiscard]] std::optional<Clock::time_point> silent_since() const {
    return read(silent_since_);
  }
  // Why this cannot be done now, or nothing if it can.
  [[nodiscard]] std::optional<std::string> lacks(Capability capability) const;

  // Does nothing while one is under way. It ends in `snapshot` or `snapshot_failed`, or if
  // cancelled in a last `progress`.
  void request_snapshot();
  void cancel_snapshot();
  [[nodiscard]] SnapshotProgress progress() const { return read(progress_); }
  [[nodiscard]] std::shared_ptr<const Capture> capture() const {
    return read(capture_);
  }  // the latest, or null
  // Requests one and waits for it. It gives up when nothing has arrived for `patience`.
  Result<Capture> take_snapshot(std::chrono::milliseconds patience);

  // The entities on screen. Their values come up to 30 times a second, whenever they have changed.
  // An empty list follows the resources alone.
  void follow_rows(std::vector<Entity> entities);
  void stop_following_rows();
  [[nodiscard]] std::shared_ptr<const LiveRows> rows() const { return read(rows_); }  // or null

  // Has the game say which entities match, up to five times a second. With no query, it stops.
  void follow_matches(std::optional<wire::Predicate> where);
  // Null until the game has answered the last of those calls.
  [[nodiscard]] std::shared_ptr<const wire::Matches> matches() const { return read(matches_); }

  // Watches are always live. They pass to the next run of a game and World of the same name.
  Status watch(std::span<const Entity> entities);
  void unwatch(std::span<const Entity> entities);
  [[nodiscard]] std::vector<Watch> watches() const {
    return read(watches_);
  }  // in the order of adding

  // Five samples a second while on. A Vitrine probe also sends one when it connects.
  void follow_statistics(bool on);
  // The last ten minutes at most, oldest first.
  [[nodiscard]] std::vector<StatisticsSample> statistics() const;
  // Ten reports a second while on.
  void follow_systems(bool on);
  [[nodiscard]] std::shared_ptr<const wire::SystemsReport> systems() const {
    return read(systems_);
  }  // or null

  // The game resumes, with all its systems, when the link drops.
  void run(wire::RunCommand command);
  void switch_system(std::string name, bool on);
  [[nodiscard]] wire::RunState run_state() const { return read(run_state_); }

  // What the game has stopped at, for good. It can still be looked at. It ends
  // by itself after its patience, which hold_at_misuse() puts off until this link has ended.
  [[nodiscard]] std::optional<wire::Misuse> misuse() const { return read(misuse_); }
  void hold_at_misuse() { post(wire::HoldAtMisuse{true}); }
  void end_at_misuse() { post(wire::HoldAtMisuse{false}); }

  // Edits, undos and redos take effect in the order of the calls. `done` is called exactly once,
  // like an EventHandler, also if the edit is refused or the game goes.
  void edit(wire::Edit change, EditHandler done = {}) {
    edit(std::move(change), 0, std::move(done));
  }
  // Edits in a row with the same `gesture` other than 0 undo as one: the steps of a drag, or the
  // channels of a colour.
  void edit(wire::Edit change, std::uint64_t gesture, EditHandler done);
  void undo(EditHandler done = {});
  void redo(EditHandler done = {});
  [[nodiscard]] HistoryState history() const;

  // Recording, breakpoints and rewind.
  [[nodiscard]] TimeTravel& time_travel() { return past_; }

  // The lines from number `first` on, of the last 10,000.
  [[nodiscard]] LogLines log(std::uint64_t first = 0) const;

 private:
  using Lock = std::unique_lock<std::mutex>;

  void on_notice(std::string text, std::optional<Clock::time_point> silent_since) override;
  void on_problem(std::string text) override { announce(EventKind::problem, std::move(text)); }
  void on_progress(std::uint64_t request, std::uint64_t done, std::uint64_t total) override;
  void on_preview(std::uint64_t request, Snapshot rows, std::uint64_t entities) override;
  void on_snapshot(std::uint64_t request, Result<Capture> capture) override;
  void on_rows(Feed feed, std::vector<Entity> entities, Snapshot rows) override;
  Status on_report(wire::ToConsole report) override;
  void on_statistics(const wire::Statistics& statistics);
  void on_matches(wire::Matches matches);
  void on_log(std::vector<wire::LogLine> lines);
  void on_edit(wire::EditResult result);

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
  void follow(Capability capability, Feed feed, bool on, const std::vector<Entity>& entities = {});
  void post(wire::ToGame request);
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
  TimeTravel past_;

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
  std::uint64_t last_query_ = 0;
  std::shared_ptr<const wire::Matches> matches_;
  std::vector<Watch> watches_;
  std::deque<StatisticsSample> statistics_;
  std::shared_ptr<const wire::SystemsReport> systems_;
  wire::RunState run_state_;
  std::optional<wire::Misuse> misuse_;
  EditHistory history_;
  std::deque<wire::LogLine> log_;
  std::uint64_t log_first_ = 0;
};

// The first that its message names, or none.
[[nodiscard]] Entity entity_named_in(const wire::Misuse& misuse);

}  // namespace vitrine::hub
