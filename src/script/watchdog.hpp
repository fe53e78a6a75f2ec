// Interrupts Lua code that runs for too long. A hook that counts instructions would halve Lua's
// speed, so there is none until a thread sets it, as lua_sethook allows.
#pragma once

#include <lua.hpp>

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace vitrine::script {

class Watchdog {
 public:
  Watchdog(double seconds, lua_Hook hook);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  // Starts the time anew.
  void start() { run_.store(++runs_, std::memory_order_relaxed); }
  void stop() { run_.store(0, std::memory_order_relaxed); }
  [[nodiscard]] bool expired() const { return expired_run_.load() == runs_; }

  // A hook belongs to one coroutine, so it must know those that are running.
  void enter(lua_State* coroutine);
  void leave();

  // lua_sethook walks Lua's call records, so none may be freed meanwhile. It locks only once the
  // time is nearly up.
  [[nodiscard]] std::unique_lock<std::mutex> lock_for_freeing() {
    return near_.load(std::memory_order_relaxed) ? std::unique_lock{mutex_}
                                                 : std::unique_lock<std::mutex>{};
  }

 private:
  void watch(double seconds, lua_Hook hook);

  std::uint64_t runs_ = 1;
  std::atomic<std::uint64_t> run_ = 0;
  std::atomic<std::uint64_t> expired_run_ = 0;
  std::atomic<bool> near_ = false;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<lua_State*> running_;
  bool ending_ = false;
  std::thread thread_;
};

}  // namespace vitrine::script
