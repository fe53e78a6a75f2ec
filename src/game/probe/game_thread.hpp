#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <thread>

namespace vitrine::probing {

// The thread that runs a game, so that a call from anywhere can tell whether the game stands still.
class GameThread {
 public:
  // It is the calling thread, which is in no signal handler.
  void note();
  void note_if_other() {
    if (!is_this()) note();
  }
  [[nodiscard]] bool is_this() const { return id_ == std::this_thread::get_id(); }
  // Many games call exit() from a signal handler, which may have interrupted anything.
  [[nodiscard]] bool may_be_interrupted() const;
  [[nodiscard]] bool has_ended() const;

 private:
  std::atomic<std::thread::id> id_;
  std::atomic<std::uint64_t> usually_blocked_{0};
  mutable std::mutex mutex_;
  std::weak_ptr<const void> life_;
};

}  // namespace vitrine::probing
