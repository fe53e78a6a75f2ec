// What a Registry shares with its views and Refs: the World, the loops that are open, and the rules
// by which the console and other threads get at them.
//
// A view's loop reads the World's columns in place. Before a call moves any entity, each open loop
// saves the handles that it has yet to visit and `epoch` goes up; from then on the loop, and every
// Ref that it gave out, find components by handle.
#pragma once

#include <vitrine/world.hpp>

#include "vecs/handle.hpp"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#if defined(_MSC_VER) && !defined(__clang__)
#define VECS_NOINLINE __declspec(noinline)
#else
#define VECS_NOINLINE __attribute__((noinline))
#endif

namespace vecs {
class VECSConsoleComm;
}

namespace vecs::detail {

class Loop;
class ConsoleLink;

// How much care a call has to take.
enum class Guard : std::uint8_t {
  none,
  announce,  // A console may attach at any time, and must be able to see that a call is running.
  lock,      // A console is attached, or several threads make calls.
};

// What the console may do at the start of a call.
enum class Serving : std::uint8_t {
  no,
  reads,        // The program may hold a plain reference, so nothing may move.
  no_removals,  // It may have just checked that an entity or a component is there.
  all,          // Inside a loop this is no_removals too.
};

class Store {
 public:
  Store();
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  // From now on every call takes the lock.
  void share_among_threads();
  // The program may now run the World's own code, which takes no lock.
  vitrine::World& expose_world();

  [[nodiscard]] VITRINE_INLINE bool unguarded() const {
    return guard_.load(std::memory_order_relaxed) == Guard::none;
  }
  [[nodiscard]] VITRINE_INLINE bool looping() const { return !loops_.empty(); }

  vitrine::World world;
  std::uint64_t epoch = 1;

 private:
  friend class Call;
  friend class Change;
  friend class ConsoleLink;
  friend class Loop;
  friend class ParallelPass;
  friend class vecs::VECSConsoleComm;

  void need_guard(Guard& party, Guard need);
  const vitrine::DynamicQuery& query(const std::vector<vitrine::QueryTerm>& terms);

  std::atomic<Guard> guard_{Guard::none};  // The greater of the two needs below.
  std::vector<Loop*> loops_;
  // While loops are open, the World's own calls wait, since nothing would tell the loops of them.
  std::optional<vitrine::detail::DeferScope> held_;
  std::map<std::vector<std::uint64_t>, vitrine::DynamicQuery> queries_;

  std::mutex needs_mutex_;
  Guard threads_need_ = Guard::none;
  Guard console_need_ = Guard::none;

  std::recursive_mutex mutex_;
  std::recursive_mutex pass_mutex_;  // Stands in for mutex_ among the threads of a ParallelPass.
  bool in_pass_ = false;
  std::size_t locked_depth_ = 0;
  std::uint64_t locked_calls_ = 0;  // Tells the Probe's thread whether the program is idle.
  std::atomic<bool> shared_{false};
  std::atomic<bool> unlocked_call_{false};
  std::atomic<bool> loops_open_{false};
  std::atomic<bool> world_exposed_{false};
  std::unique_ptr<ConsoleLink> console_;
};

// Lasts for one call on a Registry: takes the lock if there is need, and serves the console.
class Call {
 public:
  explicit Call(Store& store, Serving serving = Serving::no_removals);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  // The lock that this thread has to take.
  static std::recursive_mutex& mutex_of(Store& store);

 private:
  Store& store_;
  std::recursive_mutex* locked_ = nullptr;
  bool announced_ = false;
};

// While it lives, structural changes take effect at once, even inside a view's loop.
class Change {
 public:
  explicit Change(Store& store);
  Change(const Change&) = delete;
  Change& operator=(const Change&) = delete;
  ~Change();

 private:
  Store& store_;
  bool released_ = false;
};

[[noreturn]] void fail(const std::string& message);

}  // namespace vecs::detail
