// A console that records its events, and a game on a thread of its own, over a real socket.
#pragma once

#include "console/hub/hub.hpp"
#include "support/child_process.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

namespace vitrine::test {

class Console {
 public:
  explicit Console(hub::HubOptions options = {}, std::string_view address = "127.0.0.1:0") {
    // Each Probe here is given this console's address, which the variable would override.
    unsetenv("VITRINE_CONSOLE");
    unsetenv("VITRINE_TOKEN");
    options.on_event = [this, also = std::move(options.on_event)](const hub::Event& event) {
      if (also) also(event);
      const std::lock_guard lock(mutex_);
      events_.emplace_back(event.kind, event.message);
    };
    hub = std::make_unique<hub::Hub>(std::move(options));
    const Status status = hub->listen(address);
    EXPECT_TRUE(status) << status.error().message;
  }
  ~Console() { hub.reset(); }

  [[nodiscard]] std::string address() const { return to_string(*hub->address()); }

  [[nodiscard]] std::shared_ptr<hub::Connection> game() const {
    auto connection = hub->wait_for_game(patience);
    if (!connection) throw std::runtime_error("no game connected");
    return connection;
  }

  [[nodiscard]] std::vector<std::string> messages(hub::EventKind kind) const {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> found;
    for (const auto& [its_kind, message] : events_) {
      if (its_kind == kind) found.push_back(message);
    }
    return found;
  }

  // The message of the first event of this kind.
  [[nodiscard]] std::string await(hub::EventKind kind) const {
    if (!eventually([&] { return !messages(kind).empty(); })) return "no such event came";
    return messages(kind).front();
  }

  std::unique_ptr<hub::Hub> hub;

 private:
  mutable std::mutex mutex_;
  std::vector<std::pair<hub::EventKind, std::string>> events_;
};

class GameThread {
 public:
  explicit GameThread(std::function<void()> frame)
      : thread_([this, frame = std::move(frame)] {
          while (!stop_) {
            run_job();
            frame();
            ++frames;
            std::this_thread::sleep_for(std::chrono::microseconds(500));
          }
        }) {}
  ~GameThread() {
    stop_ = true;
    thread_.join();
  }

  // Runs `job` between two frames, and returns its result.
  template <class Job>
  auto between_frames(Job job) {
    const auto task = std::make_shared<std::packaged_task<decltype(job())()>>(std::move(job));
    auto result = task->get_future();
    std::unique_lock lock(mutex_);
    job_ = [task] { (*task)(); };
    lock.unlock();
    return result.get();
  }

  [[nodiscard]] bool keeps_running() {
    const int now = frames;
    return eventually([&] { return frames > now + 3; });
  }

  std::atomic<int> frames{0};

 private:
  void run_job() {
    const std::lock_guard lock(mutex_);
    if (job_) std::exchange(job_, {})();
  }

  std::mutex mutex_;
  std::function<void()> job_;
  std::atomic<bool> stop_{false};
  std::thread thread_;
};

inline hub::Capture capture_of(hub::Connection& game) {
  Result<hub::Capture> capture = game.take_snapshot(patience);
  if (!capture) throw std::runtime_error(capture.error().message);
  return *capture;
}

}  // namespace vitrine::test
