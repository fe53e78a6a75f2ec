#include "engine/script/watchdog.hpp"

#include <chrono>
#include <utility>

#if defined(__SANITIZE_THREAD__)
#define VITRINE_SIGNALS_WAIT
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define VITRINE_SIGNALS_WAIT
#endif
#endif

namespace vitrine::script {

Watchdog::Watchdog(double seconds, lua_Hook hook)
    : hook_(hook), thread_([this, seconds] { watch(seconds); }) {}

Watchdog::~Watchdog() {
  {
    const std::lock_guard lock{mutex_};
    ending_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Watchdog::start() {
  outer_ = RunningThread::on_interrupt(this);
  restart();
}

void Watchdog::restart() {
  const std::lock_guard lock{mutex_};
  ++run_;
  timing_ = true;
  runner_ = RunningThread::current();
  expired_.store(false, std::memory_order_relaxed);
}

void Watchdog::stop() {
  RunningThread::on_interrupt(outer_);
  const std::lock_guard lock{mutex_};
  timing_ = false;
}

lua_State* Watchdog::switch_to(lua_State* coroutine) {
  lua_State* const before = running_.load(std::memory_order_relaxed);
  running_.store(coroutine, std::memory_order_release);
  interrupt();
  return before;
}

void Watchdog::clear_hook(lua_State* coroutine) {
#if defined(VITRINE_SIGNALS_WAIT)
  // ThreadSanitizer holds a signal back until the thread calls into it, which Lua's loops never do.
  const auto let_signals_in = [](lua_State*, lua_Debug*) {
    std::this_thread::sleep_for(std::chrono::nanoseconds{1});
  };
  lua_sethook(coroutine, let_signals_in, LUA_MASKCOUNT, 100'000);
#else
  lua_sethook(coroutine, nullptr, 0, 0);
#endif
}

void Watchdog::interrupt() {
  lua_State* const coroutine = running_.load(std::memory_order_acquire);
  if (coroutine != nullptr && expired()) lua_sethook(coroutine, hook_, LUA_MASKCOUNT, 1);
}

// A run is timed from when it is first seen, which spares every short one a look at the clock.
void Watchdog::watch(double seconds) {
  const std::chrono::duration<double> tick{seconds / 10};
  std::uint64_t seen = 0;
  double began = 0;
  std::unique_lock lock{mutex_};
  while (!wake_.wait_for(lock, tick, [&] { return ending_; })) {
    if (!timing_) continue;
    const double now = runner_.processor_seconds();
    if (std::exchange(seen, run_) != run_) began = now;
    if (now - began < seconds) continue;
    expired_ = true;
    runner_.interrupt();
  }
}

}  // namespace vitrine::script
