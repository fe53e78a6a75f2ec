#pragma once

#include "console/hub/event.hpp"

#include <condition_variable>
#include <mutex>
#include <utility>

namespace vitrine::hub {

// Passes events to the handler until it is closed. Connections can outlive the Hub, and the object
// that the handler belongs to.
class EventGate {
 public:
  explicit EventGate(EventHandler handler) : handler_(std::move(handler)), open_(handler_) {}

  void emit_event(const Event& event) {
    std::unique_lock lock(mutex_);
    if (!open_) return;
    ++running_;
    lock.unlock();
    handler_(event);
    lock.lock();
    if (--running_ == 0) idle_.notify_all();
  }

  void close() {
    std::unique_lock lock(mutex_);
    open_ = false;
    idle_.wait(lock, [this] { return running_ == 0; });
  }

 private:
  const EventHandler handler_;
  std::mutex mutex_;
  std::condition_variable idle_;
  bool open_;
  int running_ = 0;
};

}  // namespace vitrine::hub
