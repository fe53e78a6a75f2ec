#include <vitrine/executor.hpp>

#include "base/stack_room.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#if defined(_MSC_VER) && defined(_M_X64)
#include <intrin.h>
#endif

namespace vitrine {
namespace {

// Waking a thread costs tens of microseconds, about as long as the gap between two systems. So a
// thread looks out for that long before it sleeps.
template <class F>
bool spin_until(F ready) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds{60};
  do {
    for (int look = 0; look < 64; ++look) {
      if (ready()) return true;
#if defined(_MSC_VER) && defined(_M_X64)
      _mm_pause();
#elif defined(__x86_64__) || defined(__i386__)
      __builtin_ia32_pause();
#elif defined(__aarch64__)
      __asm__ __volatile__("yield");
#endif
    }
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

}  // namespace

class ThreadPool::Crew {
 public:
  explicit Crew(unsigned size) : size_(size) {}

  ~Crew() {
    stopping_ = true;
    wake(work_ready_);
    for (std::thread& thread : threads_) thread.join();
  }

  [[nodiscard]] unsigned size() const { return size_; }

  void run(unsigned workers, Job job, void* context) {
    // Another World, or the job that called us, has the threads.
    if (workers < 2 || busy_.exchange(true, std::memory_order_acquire)) {
      for (unsigned worker = 0; worker < workers; ++worker) job(context, worker);
      return;
    }
    while (threads_.size() + 1 < size_) threads_.emplace_back([this] { serve(); });
    job_ = job;
    context_ = context;
    unfinished_ = workers - 1;
    unclaimed_ = workers - 1;
    wake(work_ready_);
    job(context, 0);
    while (run_one()) {
    }
    wait(work_done_, [&] { return unfinished_ == 0; });
    busy_.store(false, std::memory_order_release);
  }

 private:
  void serve() {
    const detail::StackRoom room;
    while (!stopping_) {
      if (!run_one()) wait(work_ready_, [&] { return unclaimed_ != 0 || stopping_; });
    }
  }

  bool run_one() {
    unsigned worker = unclaimed_;
    while (worker != 0 && !unclaimed_.compare_exchange_weak(worker, worker - 1)) {
    }
    if (worker == 0) return false;
    job_(context_, worker);
    if (--unfinished_ == 0) wake(work_done_);
    return true;
  }

  struct Signal {
    std::condition_variable changed;
    std::atomic<int> sleepers = 0;
  };

  template <class F>
  void wait(Signal& signal, F ready) {
    if (spin_until(ready)) return;
    std::unique_lock lock{mutex_};
    ++signal.sleepers;
    signal.changed.wait(lock, ready);
    --signal.sleepers;
  }

  void wake(Signal& signal) {
    if (signal.sleepers == 0) return;
    { const std::lock_guard lock{mutex_}; }
    signal.changed.notify_all();
  }

  unsigned size_;
  std::vector<std::thread> threads_;
  std::mutex mutex_;
  Signal work_ready_;
  Signal work_done_;
  Job job_ = nullptr;
  void* context_ = nullptr;
  std::atomic<unsigned> unclaimed_ = 0;
  std::atomic<unsigned> unfinished_ = 0;
  std::atomic<bool> busy_ = false;
  std::atomic<bool> stopping_ = false;
};

ThreadPool::ThreadPool(unsigned threads)
    : crew_(std::make_unique<Crew>(
          threads != 0 ? threads : std::max(std::thread::hardware_concurrency(), 1U))) {}

ThreadPool::~ThreadPool() = default;

unsigned ThreadPool::concurrency() const { return crew_->size(); }

void ThreadPool::run(unsigned workers, Job job, void* context) {
  crew_->run(workers, job, context);
}

}  // namespace vitrine
