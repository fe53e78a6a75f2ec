#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace vecs {

class IThreadPool {
 public:
  virtual ~IThreadPool() = default;

  virtual void enqueue(std::function<void()> task) = 0;
  // Whether no task is queued or running.
  virtual bool isIdle() = 0;
  virtual void waitForIdle() = 0;
};

// Starts tasks in the order in which they came. The destructor finishes those still queued.
class ThreadPool : public IThreadPool {
 public:
  ThreadPool(std::size_t threads = std::thread::hardware_concurrency());
  ~ThreadPool() override;

  void enqueue(std::function<void()> task) override;
  bool isIdle() override;
  void waitForIdle() override;

 private:
  void work();

  std::mutex mutex_;
  std::condition_variable task_added_;
  std::condition_variable became_idle_;
  std::deque<std::function<void()>> tasks_;
  std::size_t unfinished_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace vecs
