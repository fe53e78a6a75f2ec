// Interrupts Lua code that uses too much processor time. A hook that counts instructions would
// halve Lua's speed, so there is none until the time is up. A thread then interrupts the script's
// own, which sets the hook, as Lua allows a signal handler to.
#pragma once

#include "base/guards.hpp"
#include "engine/script/running_thread.hpp"

#include <lua.hpp>

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>

namespace vitrine::script {

class Watchdog final : RunningThread::Interruption, detail::Immovable {
 public:
  Watchdog(double seconds, lua_Hook hook);
  ~Watchdog();

  void start();
  void restart();
  void stop();
  [[nodiscard]] bool expired() const { return expired_.load(std::memory_order_relaxed); }

  // A hook belongs to one coroutine, so it must know which is running. Returns the one before.
  lua_State* switch_to(lua_State* coroutine);
  // For a new state, and for one whose hook has outlasted the run that it was to end.
  static void clear_hook(lua_State* coroutine);

 private:
  void interrupt() override;
  void watch(double seconds);

  lua_Hook hook_;
  Interruption* outer_ = nullptr;
  std::atomic<lua_State*> running_ = nullptr;
  std::atomic<bool> expired_ = false;

  std::mutex mutex_;  // While it is held, a run cannot end, and so its thread lives.
  std::condition_variable wake_;
  std::uint64_t run_ = 0;
  bool timing_ = false;
  bool ending_ = false;
  RunningThread runner_;
  std::thread thread_;
};

}  // namespace vitrine::script
