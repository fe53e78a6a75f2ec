#include "game/probe/game_thread.hpp"

#include "base/thread_end.hpp"

#include <csignal>

namespace vitrine::probing {
namespace {

// One bit each. On Windows, handlers run on a thread of their own.
std::uint64_t blocked_signals() {
  std::uint64_t bits = 0;
#if !defined(_WIN32)
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  for (int signal = 1; signal < 32; ++signal) {
    if (sigismember(&blocked, signal) == 1) bits |= std::uint64_t{1} << signal;
  }
#endif
  return bits;
}

}  // namespace

void GameThread::note() {
  usually_blocked_ = blocked_signals();
  if (is_this() && !has_ended()) return;  // A new thread may have the id of one that has ended.
  const std::lock_guard lock(mutex_);
  life_ = detail::this_threads_life();
  id_ = std::this_thread::get_id();
}

// A signal is blocked while its handler runs.
bool GameThread::may_be_interrupted() const {
  return is_this() && (blocked_signals() & ~usually_blocked_) != 0;
}

bool GameThread::has_ended() const {
  const std::lock_guard lock(mutex_);
  return life_.expired();
}

}  // namespace vitrine::probing
