// All that passes between the probe's thread and the game's. The lock is held only to hand things
// over, never during a system call that could wait, so the network cannot hold up the game.
#pragma once

#include "game/probe/pause_hook.hpp"
#include "game/probe/stepper.hpp"
#include "game/wire/messages.hpp"
#include "game/wire/socket.hpp"

#include <vitrine/probe.hpp>
#include <vitrine/snapshot.hpp>

#include <atomic>
#include <concepts>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace vitrine::probing {

using wire::Clock;
using FollowPointer = std::shared_ptr<const wire::Follow>;

using SystemNames = std::set<std::string, std::less<>>;

struct SnapshotOrder {
  wire::RequestSnapshot request;
  Clock::time_point received;
};

// What the console wants of the game's thread.
struct Work {
  std::uint64_t session = 0;
  std::vector<wire::EditRequest> edits;
  std::optional<SnapshotOrder> snapshot;
  std::vector<FollowPointer> feeds;
  std::optional<SystemNames> systems_off;  // if they have changed
  std::optional<wire::Record> record;
  std::optional<std::vector<wire::Breakpoint>> breakpoints;
  std::uint32_t version = wire::protocol_version;  // of the link, for the breakpoints
  std::optional<std::uint64_t> rewind;             // only at the end of a frame
  bool release_memory = false;
};

struct GatheredSnapshot {
  wire::RequestSnapshot request;
  Snapshot snapshot;
  std::optional<Snapshot> preview;
  Clock::duration wait{};
  Clock::duration pause{};
};

struct GatheredFeed {
  FollowPointer follow;
  std::variant<Snapshot, wire::ToConsole> content;
  Clock::duration pause{};
};

using Answer = std::variant<GatheredSnapshot, GatheredFeed, wire::ToConsole>;

class Mailbox {
 public:
  // Mirrors into `calls` whether the game has to call in.
  Mailbox(std::atomic<std::uint32_t>& calls, wire::Waker& waker) : calls_(calls), waker_(waker) {}

  // For the probe's thread.

  // Calls change(work) on what waits for the game.
  void change_work(std::invocable<Work&> auto change) {
    const Lock lock(mutex_);
    change(work_);
    publish();
  }
  // Fails if too much is waiting. `size` is that of its message.
  Status order(wire::EditRequest edit, std::size_t size);
  // The game finishes its frame, and is paused afterwards.
  void order(const wire::Rewind& rewind);
  void command(wire::RunCommand command);
  void hold_at_misuse(bool hold);
  Status switch_system(const std::string& name, bool on);
  // Since when the game has been wanted in vain.
  [[nodiscard]] std::optional<Clock::time_point> waiting_since() const;
  [[nodiscard]] std::vector<Answer> collect_answers();
  // Forgets all that the console asked for, and lets the game run.
  void end_session();
  // Has the game call in once. False until it has.
  [[nodiscard]] bool game_has_called();

  // For the game's thread. `serve` is called without the lock.

  using Serve = std::function<void(Work)>;
  static void set_pause_hook(Probe& probe, PauseHook hook);
  void serve_once(const Serve& serve);
  void pass_frame_end(std::uint64_t frame, const Serve& serve);
  // False if the system is switched off.
  bool pass_system(std::string_view name, std::uint64_t frame, const Serve& serve);
  // Has the game call in at each frame, and around each system and scope.
  void set_tracing(bool frames, bool steps);
  // Tells the console, and has the game stop at the next chance. False if the hit no longer
  // matters.
  [[nodiscard]] bool report_hit(std::uint64_t session, wire::BreakpointHit hit);
  void stand_within_frame(std::uint64_t frame, const Serve& serve);
  // Tells this console and each later one, and serves them, starting with `unfinished`. It returns
  // when one lets the game end, when none has held it for its patience, or on `stop`.
  void stand_at_misuse(const wire::Misuse& misuse, Work unfinished, const std::atomic<bool>& stop,
                       const Serve& serve);
  // The game has been rewound.
  void move_to_frame(std::uint64_t frame);
  // Dropped if the session that asked has ended.
  void deliver(std::uint64_t session, Answer answer);

 private:
  using Lock = std::unique_lock<std::mutex>;

  [[nodiscard]] bool has_work() const;
  [[nodiscard]] bool must_stand() const;
  void publish();
  void serve_waiting(Lock& lock, const Serve& serve);
  void stand_while_paused(Lock& lock, std::string_view next_system, const Serve& serve);
  void report_run_state();
  void report_misuse(const wire::Misuse& misuse);

  std::atomic<std::uint32_t>& calls_;
  wire::Waker& waker_;
  mutable std::mutex mutex_;
  std::condition_variable game_wanted_;
  Work work_;
  std::size_t waiting_edit_bytes_ = 0;
  std::uint64_t served_session_ = 0;
  std::optional<Clock::time_point> waiting_since_;
  std::vector<Answer> answers_;
  Stepper stepper_;
  SystemNames systems_off_;
  wire::RunState run_state_;
  std::uint64_t frame_ = 0;
  bool at_frame_end_ = false;
  std::optional<std::uint64_t> rewind_;
  enum class AtMisuse : std::uint8_t { no, waiting, held, released } at_misuse_ = AtMisuse::no;
  bool traces_frames_ = false;
  bool traces_steps_ = false;
  bool wants_first_call_ = false;
  bool called_ = false;
  // The game's thread alone uses these two.
  PauseHook pause_hook_;
  bool world_changed_ = false;
};

}  // namespace vitrine::probing
