#include "VECSThreadPool.h"

#include <algorithm>
#include <utility>

namespace vecs {

ThreadPool::ThreadPool(std::size_t threads) {
  for (std::size_t i = 0; i < std::max<std::size_t>(threads, 1); ++i) {
    threads_.emplace_back([this] { work(); });
  }
}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  task_added_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::enqueue(std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  tasks_.push_back(std::move(task));
  ++unfinished_;
  task_added_.notify_one();
}

bool ThreadPool::isIdle() {
  const std::lock_guard lock(mutex_);
  return unfinished_ == 0;
}

void ThreadPool::waitForIdle() {
  std::unique_lock lock(mutex_);
  became_idle_.wait(lock, [this] { return unfinished_ == 0; });
}

void ThreadPool::work() {
  std::unique_lock lock(mutex_);
  for (;;) {
    task_added_.wait(lock, [this] { return stopping_ || !tasks_.empty(); });
    if (tasks_.empty()) return;
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    if (task) task();
    task = nullptr;
    lock.lock();
    if (--unfinished_ == 0) became_idle_.notify_all();
  }
}

}  // namespace vecs
