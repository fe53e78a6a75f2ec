#include "script/watchdog.hpp"

#include <chrono>

namespace vitrine::script {

Watchdog::Watchdog(double seconds, lua_Hook hook)
    : thread_([this, seconds, hook] { watch(seconds, hook); }) {}

Watchdog::~Watchdog() {
  {
    const std::lock_guard lock{mutex_};
    ending_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Watchdog::enter(lua_State* coroutine) {
  const std::lock_guard lock{mutex_};
  running_.push_back(coroutine);
}

void Watchdog::leave() {
  const std::lock_guard lock{mutex_};
  running_.pop_back();
}

// It counts its own ticks, not the clock's, so time spent stopped in a debugger does not count.
void Watchdog::watch(double seconds, lua_Hook hook) {
  constexpr int ticks_allowed = 10;
  const std::chrono::duration<double> tick{seconds / ticks_allowed};
  std::uint64_t seen = 0;
  int ticks = 0;
  std::unique_lock lock{mutex_};
  while (!wake_.wait_for(lock, tick, [&] { return ending_; })) {
    const std::uint64_t run = run_.load(std::memory_order_relaxed);
    ticks = run != 0 && run == seen ? ticks + 1 : 0;
    seen = run;
    near_ = ticks >= ticks_allowed / 2;
    if (ticks < ticks_allowed) continue;
    expired_run_ = run;
    for (lua_State* coroutine : running_) lua_sethook(coroutine, hook, LUA_MASKCOUNT, 1);
  }
}

}  // namespace vitrine::script
