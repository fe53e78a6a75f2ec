#pragma once

#include "console/hub/event.hpp"
#include "console/hub/game.hpp"
#include "console/hub/time_travel.hpp"

#include <vitrine/status.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace vitrine::hub {

using wire::max_followed_entities;

using EditHandler = std::function<void(const wire::EditResult&)>;

// One World of one game. Any thread may call anything, and only take_snapshot() waits: answers come
// as Events. When the game has gone, all that it sent stays readable.
class Connection {
 public:
  virtual ~Connection() = default;

  [[nodiscard]] virtual std::uint64_t id() const = 0;  // from 1, never reused
  [[nodiscard]] virtual const GameInfo& info() const = 0;
  [[nodiscard]] virtual bool online() const = 0;
  // Whether it has gone without a word, as when it is killed or crashes.
  [[nodiscard]] virtual bool vanished() const = 0;
  // What to show beside the game: that it never reaches end_frame(), or why it has gone. Or empty.
  [[nodiscard]] virtual std::string notice() const = 0;
  // When a game that does not answer, such as one in a debugger, was last heard. It changes with
  // notice().
  [[nodiscard]] virtual std::optional<Clock::time_point> silent_since() const = 0;
  // Why this cannot be done now, or nothing if it can.
  [[nodiscard]] virtual std::optional<std::string> lacks(Capability capability) const = 0;

  // Does nothing while one is under way. It ends in `snapshot` or `snapshot_failed`, or if
  // cancelled in a last `progress`.
  virtual void request_snapshot() = 0;
  virtual void cancel_snapshot() = 0;
  [[nodiscard]] virtual SnapshotProgress progress() const = 0;
  [[nodiscard]] virtual std::shared_ptr<const Capture> capture() const = 0;  // the latest, or null
  // Requests one and waits for it. It gives up when nothing has arrived for `patience`.
  virtual Result<Capture> take_snapshot(std::chrono::milliseconds patience) = 0;

  // The entities on screen. Their values come up to 30 times a second, whenever they have changed.
  // An empty list follows the resources alone.
  virtual void follow_rows(std::vector<Entity> entities) = 0;
  virtual void stop_following_rows() = 0;
  [[nodiscard]] virtual std::shared_ptr<const LiveRows> rows() const = 0;  // or null

  // Watches are always live. They pass to the next run of a game and World of the same name.
  virtual Status watch(std::span<const Entity> entities) = 0;
  virtual void unwatch(std::span<const Entity> entities) = 0;
  [[nodiscard]] virtual std::vector<Watch> watches() const = 0;  // in the order of adding

  // Five samples a second while on. A Vitrine probe also sends one when it connects.
  virtual void follow_statistics(bool on) = 0;
  // The last ten minutes at most, oldest first.
  [[nodiscard]] virtual std::vector<StatisticsSample> statistics() const = 0;
  // Ten reports a second while on.
  virtual void follow_systems(bool on) = 0;
  [[nodiscard]] virtual std::shared_ptr<const wire::SystemsReport> systems() const = 0;  // or null

  // The game resumes, with all its systems, when the link drops.
  virtual void run(wire::RunCommand command) = 0;
  virtual void switch_system(std::string name, bool on) = 0;
  [[nodiscard]] virtual wire::RunState run_state() const = 0;

  // What the game has stopped at, for good. It can still be looked at. It ends
  // by itself after its patience, which hold_at_misuse() puts off until this link has ended.
  [[nodiscard]] virtual std::optional<wire::Misuse> misuse() const = 0;
  virtual void hold_at_misuse() = 0;
  virtual void end_at_misuse() = 0;

  // Edits, undos and redos take effect in the order of the calls. `done` is called exactly once,
  // like an EventHandler, also if the edit is refused or the game goes.
  virtual void edit(wire::Edit edit, EditHandler done = {}) = 0;
  // Edits in a row with the same `gesture` other than 0 undo as one: the steps of a drag, or the
  // channels of a colour.
  virtual void edit(wire::Edit edit, std::uint64_t gesture, EditHandler done) = 0;
  virtual void undo(EditHandler done = {}) = 0;
  virtual void redo(EditHandler done = {}) = 0;
  [[nodiscard]] virtual HistoryState history() const = 0;

  // Recording, breakpoints and rewind.
  [[nodiscard]] virtual TimeTravel& time_travel() = 0;

  // The lines from number `first` on, of the last 10,000.
  [[nodiscard]] virtual LogLines log(std::uint64_t first = 0) const = 0;
};

// The first that its message names, or none.
[[nodiscard]] Entity entity_named_in(const wire::Misuse& misuse);

}  // namespace vitrine::hub
