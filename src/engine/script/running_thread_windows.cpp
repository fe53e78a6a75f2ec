// Windows has no signals for a thread. It is suspended instead, while the caller acts in its place.
#include "base/guards.hpp"
#include "engine/script/running_thread.hpp"

#include <windows.h>

#include <atomic>
#include <cstdint>

namespace vitrine::script {

struct RunningThread::State : detail::Immovable {
  ~State() { CloseHandle(thread); }

  HANDLE thread = OpenThread(THREAD_QUERY_INFORMATION | THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT,
                             FALSE, GetCurrentThreadId());
  std::atomic<Interruption*> interruption = nullptr;
};

RunningThread RunningThread::current() {
  static thread_local State state;
  return RunningThread{&state};
}

RunningThread::Interruption* RunningThread::on_interrupt(Interruption* interruption) {
  return current().state_->interruption.exchange(interruption);
}

double RunningThread::processor_seconds() const {
  FILETIME created{}, ended{}, kernel{}, user{};
  GetThreadTimes(state_->thread, &created, &ended, &kernel, &user);
  const auto seconds = [](const FILETIME& time) {
    return static_cast<double>(std::uint64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime) / 1e7;
  };
  return seconds(kernel) + seconds(user);
}

void RunningThread::interrupt() const {
  if (SuspendThread(state_->thread) == static_cast<DWORD>(-1)) return;
  // Asking for its registers waits until it has really stopped.
  CONTEXT registers{};
  registers.ContextFlags = CONTEXT_CONTROL;
  GetThreadContext(state_->thread, &registers);
  if (Interruption* interruption = state_->interruption.load()) interruption->interrupt();
  ResumeThread(state_->thread);
}

}  // namespace vitrine::script
