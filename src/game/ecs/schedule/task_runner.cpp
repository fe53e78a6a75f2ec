#include "game/ecs/schedule/task_runner.hpp"

#include "base/attempt.hpp"
#include "game/ecs/query/query_data.hpp"
#include "game/ecs/world_state.hpp"

#include <algorithm>
#include <mutex>
#include <thread>

namespace vitrine::detail::inline ecs {
namespace {

// One pool for all Worlds, for as long as any of them needs it.
std::shared_ptr<ThreadPool> shared_pool() {
  static std::mutex mutex;
  static std::weak_ptr<ThreadPool> pool;
  const std::lock_guard lock{mutex};
  std::shared_ptr<ThreadPool> alive = pool.lock();
  if (!alive) pool = alive = std::make_shared<ThreadPool>();
  return alive;
}

Task*& task_of_this_thread() {
  thread_local Task* task = nullptr;
  return task;
}

}  // namespace

TaskRunner::TaskRunner(WorldState& world, Executor* executor)
    : world_(&world),
      shared_pool_(executor == nullptr ? shared_pool() : nullptr),
      executor_(executor != nullptr ? executor : shared_pool_.get()),
      concurrency_(std::max(executor_->concurrency(), 1U)),
      thread_task_(&task_of_this_thread) {}

TaskRunner& task_runner(WorldState& world) {
  if (!world.tasks) world.tasks = std::make_unique<TaskRunner>(world, world.executor);
  return *world.tasks;
}

std::size_t TaskRunner::task_count(double work_ns) const {
  // Enough that the threads finish together; few enough that starting each costs nothing.
  constexpr double shortest_task_ns = 5'000;
  return static_cast<std::size_t>(std::clamp(work_ns / shortest_task_ns, 1.0, 32.0 * concurrency_));
}

void TaskRunner::add_task(bool may_spawn) {
  if (count_ == tasks_.size()) tasks_.push_back(std::make_unique<Task>(world_->allocator));
  Task& task = *tasks_[count_];
  task.number = count_++;
  task.runner = this;
  task.may_spawn = may_spawn;
  task.has_turn = false;
  task.done.store(false, std::memory_order_relaxed);
}

void TaskRunner::run(Work work, void* context) {
  VITRINE_ASSERT(world_->depth != 0, "tasks run under a Hold");
  hear_news(*world_);
  work_ = work;
  context_ = context;
  next_.store(0, std::memory_order_relaxed);
  world_->registry.freeze();
  {
    const auto section = world_->sections.run_tasks();
    executor_->run(
        static_cast<unsigned>(std::min<std::size_t>(concurrency_, count_)),
        [](void* runner, unsigned worker) { static_cast<TaskRunner*>(runner)->serve(worker); },
        this);
  }
  if (world_->key_index.put_waiting()) {
    world_->registry.for_each(
        [&](const Component& component) { world_->key_index.publish(component); });
  }
  for (std::size_t number = 0; number < count_; ++number) {
    if (tasks_[number]->commands.empty()) continue;
    world_->commands.buffer().take_over(tasks_[number]->commands);
    world_->commands.keep_order();
  }
  count_ = 0;
  if (failed_.exchange(false)) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void TaskRunner::serve(unsigned worker) noexcept {
  const WorldAtWork at_work{*world_};
  Task*& running = thread_task_();
  std::int64_t now = now_ns();
  for (std::size_t number = next_++; number < count_; number = next_++) {
    Task& task = *tasks_[number];
    task.outer = std::exchange(running, &task);
    task.worker = worker;
    task.start_ns = now;
    if (!failed_.load(std::memory_order_relaxed)) run_task(number);
    task.end_ns = now = now_ns();
    running = task.outer;
    task.done.store(true, std::memory_order_release);
  }
}

void TaskRunner::run_task(std::size_t number) noexcept {
  const std::exception_ptr failure = attempt([&] { work_(context_, number); });
  if (failure && !failed_.exchange(true)) failure_ = failure;
}

Task* TaskRunner::find_current() const {
  Task* task = thread_task_();
  while (task != nullptr && task->runner != this) task = task->outer;
  return task;
}

Task& TaskRunner::current() const {
  Task* task = find_current();
  if (task == nullptr) {
    fail_misuse(
        *world_,
        {"a thread that is not part of the running parallel loop tried to change the World"});
  }
  return *task;
}

bool TaskRunner::wait_for_turn() {
  Task& task = current();
  if (!task.may_spawn) return false;
  for (std::size_t earlier = 0; !task.has_turn && earlier < task.number; ++earlier) {
    while (tasks_[earlier]->may_spawn && !tasks_[earlier]->done.load(std::memory_order_acquire)) {
      std::this_thread::yield();
    }
  }
  task.has_turn = true;
  return true;
}

void TaskRunner::abandon(Task& task) {
  failed_ = true;
  task.done.store(true, std::memory_order_release);
}

bool TaskRunner::wait_for_the_others() {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  const std::size_t begun = std::min(next_.exchange(count_), count_);
  for (std::size_t number = 0; number < begun; ++number) {
    while (!tasks_[number]->done.load(std::memory_order_acquire)) {
      if (std::chrono::steady_clock::now() > deadline) return false;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
  return true;
}

void TaskRunner::rewind() {
  for (const auto& task : tasks_) task->commands.rewind();
}

void TaskRunner::release_memory() { tasks_.clear(); }

}  // namespace vitrine::detail::inline ecs
