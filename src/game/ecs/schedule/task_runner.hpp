// Runs numbered tasks on a World's Executor, with the outcome of running them one after the other.
//
// Each task queues its commands in a buffer of its own, and the buffers are joined in task order.
// New handles must come out in that order too, so a task's first spawn waits until the earlier
// tasks that may spawn have finished. Tasks start in order, so that wait always ends.
#pragma once

#include "game/ecs/storage/command_buffer.hpp"

#include <vitrine/executor.hpp>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <vector>

namespace vitrine::detail::inline ecs {

class BoundSystem;
struct WorldState;

inline std::int64_t now_ns() {
  return std::chrono::duration_cast<std::chrono::nanoseconds>(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

// Less work than this is done before another thread would have joined in.
inline constexpr double worth_threads_ns = 25'000;

struct alignas(64) Task {
  explicit Task(Allocator& allocator) : commands(allocator) {}

  CommandBuffer commands;
  std::size_t number = 0;
  bool may_spawn = false;
  bool has_turn = false;
  std::atomic<bool> done = false;
  unsigned worker = 0;
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;
  const BoundSystem* system = nullptr;
  const class TaskRunner* runner = nullptr;
  Task* outer = nullptr;  // The task of another World that this one runs inside.
};

class TaskRunner {
 public:
  TaskRunner(WorldState& world, Executor* executor);

  [[nodiscard]] unsigned concurrency() const { return concurrency_; }
  // How many tasks to cut this much work into.
  [[nodiscard]] std::size_t task_count(double work_ns) const;

  // Declares the next task of the coming run.
  void add_task(bool may_spawn);
  // Calls work(task number) for each. Threads must be allowed. Passes on the first exception.
  template <class F>
  void run(F work) {
    run([](void* context, std::size_t task) { (*static_cast<F*>(context))(task); }, &work);
  }
  // Of the last run.
  [[nodiscard]] Task& task(std::size_t number) const { return *tasks_[number]; }

  // The task that the calling thread is running.
  [[nodiscard]] Task& current() const;
  [[nodiscard]] Task* find_current() const;
  ScopedValue<const BoundSystem*> work_for(const BoundSystem* system) const {
    return {current().system, system};
  }
  // Until it returns, another task may be taking handles. False for a task that may not spawn.
  bool wait_for_turn();

  // For a task that has made a misuse, and will never return. No further task begins.
  void abandon(Task& task);
  // False if those that had begun are still running after some seconds.
  [[nodiscard]] bool wait_for_the_others();

  void rewind();
  void release_memory();

 private:
  using Work = void (*)(void* context, std::size_t task);

  void run(Work work, void* context);
  void serve(unsigned worker) noexcept;
  void run_task(std::size_t number) noexcept;

  WorldState* world_;
  std::shared_ptr<ThreadPool> shared_pool_;
  Executor* executor_;
  unsigned concurrency_;
  // Each shared library may have its own copy of this code, and so of the thread-local.
  Task*& (*thread_task_)();

  std::vector<std::unique_ptr<Task>> tasks_;
  std::size_t count_ = 0;
  Work work_ = nullptr;
  void* context_ = nullptr;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
  alignas(64) std::atomic<std::size_t> next_ = 0;
};

// Made at first use.
TaskRunner& task_runner(WorldState& world);

}  // namespace vitrine::detail::inline ecs
