// What a World allows at present. Each mode lasts as long as the guard that entering it returns.
#pragma once

#include "base/assert.hpp"
#include "base/guards.hpp"

#include <cstdint>
#include <mutex>

namespace vitrine::detail::inline ecs {

// The sections of code that may do less than the body of a loop. They nest inside a Hold, and each
// keeps the rules of those around it.
class Sections {
 public:
  using Guard = ScopedValue<std::uint16_t>;

  // Even overwrites and events wait, so that threads cannot change the outcome.
  Guard isolate() { return enter(0); }
  // Isolates constructors and destructors that run while rows are half built or half destroyed.
  Guard change_rows() { return enter(rows); }
  // Isolates code that threads may run. It is for where one thread runs it too, so that what the
  // code may do does not depend on their number.
  Guard allow_threads(bool has_commands) {
    return enter(has_commands ? threads : threads | no_commands);
  }
  // Tasks run on several threads. They leave `depth` and all structure alone.
  Guard run_tasks() {
    VITRINE_ASSERT(threaded(), "tasks run only where threads are allowed");
    return enter(tasks);
  }

  // For a tool that looks at the World from code that threads may run, while only one does.
  Guard pause_threads() { return {rules_, static_cast<std::uint16_t>(rules_ & ~threads)}; }
  // For a misuse, once every task has stopped for good.
  void abandon_threads() { rules_ &= static_cast<std::uint16_t>(~(threads | tasks)); }

  [[nodiscard]] bool isolated() const { return rules_ != 0; }
  [[nodiscard]] bool moving_rows() const { return (rules_ & rows) != 0; }
  [[nodiscard]] bool threaded() const { return (rules_ & threads) != 0; }
  [[nodiscard]] bool forbids_commands() const { return (rules_ & no_commands) != 0; }
  [[nodiscard]] bool parallel() const { return (rules_ & tasks) != 0; }

  // Guards what tasks may add to: types and queries.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> lock_if_parallel() {
    return parallel() ? std::unique_lock{mutex_} : std::unique_lock<std::recursive_mutex>{};
  }

 private:
  static constexpr unsigned isolation = 1, rows = 2, threads = 4, no_commands = 8, tasks = 16;

  Guard enter(unsigned more) {
    VITRINE_ASSERT(!parallel(), "a task enters no section");
    return {rules_, static_cast<std::uint16_t>(rules_ | isolation | more)};
  }

  std::uint16_t rules_ = 0;
  std::recursive_mutex mutex_;
};

// What is happening to the World's contents as a whole.
class Lifecycle {
  static constexpr unsigned unheard = 1, in_restore = 2, closed = 4;
  enum class State : std::uint8_t {
    live = 0,
    filling = unheard,
    restoring = in_restore,
    replacing = unheard | in_restore | closed,
    ending = unheard | closed,
  };

 public:
  // A merge or a migration fills in values, of which observers do not hear.
  ScopedValue<State> fill() { return {state_, State::filling}; }
  // What observers hear is the outcome of a restore. They may change only what no save holds.
  ScopedValue<State> restore() { return {state_, State::restoring}; }
  // Here and at the end, what destructors ask for no longer applies.
  ScopedValue<State> replace_contents() {
    VITRINE_ASSERT(state_ == State::restoring, "only a restore replaces the contents");
    return {state_, State::replacing};
  }
  void end() { state_ = State::ending; }

  [[nodiscard]] bool silent() const { return has(unheard); }
  [[nodiscard]] bool restoring() const { return has(in_restore); }
  [[nodiscard]] bool takes_no_command() const { return has(closed); }
  [[nodiscard]] bool takes_every_command() const { return !has(in_restore | closed); }

 private:
  [[nodiscard]] bool has(unsigned bits) const {
    return (static_cast<unsigned>(state_) & bits) != 0;
  }

  State state_ = State::live;
};

}  // namespace vitrine::detail::inline ecs
