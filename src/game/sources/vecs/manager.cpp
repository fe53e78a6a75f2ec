#include "VECSManager.h"

#include "base/attempt.hpp"
#include "parallel_pass.hpp"

#include <algorithm>
#include <utility>

namespace vecs {
namespace detail {
namespace {

thread_local const ParallelPass* current_pass = nullptr;

constexpr std::size_t slices_per_thread = 8;

std::size_t thread_count() {
  static const std::size_t count = std::max(2U, std::thread::hardware_concurrency());
  return count;
}

}  // namespace

ParallelPass::ParallelPass(Store& store, std::vector<Window> runs, const SliceBody& body)
    : store_(&store), outer_(current_pass), body_(&body), runs_(std::move(runs)) {
  std::size_t rows = 0;
  for (const Window& run : runs_) rows += run.count;
  const std::size_t length = rows / (slices_per_thread * thread_count()) + 1;
  for (std::size_t run = 0; run < runs_.size(); ++run) {
    for (std::size_t first = 0; first < runs_[run].count; first += length) {
      slices_.push_back({run, first, std::min(first + length, runs_[run].count)});
    }
  }
}

bool ParallelPass::includes_this_thread(const Store& store) {
  for (const ParallelPass* pass = current_pass; pass; pass = pass->outer_) {
    if (pass->store_ == &store) return true;
  }
  return false;
}

void ParallelPass::run(Store& store, IThreadPool& pool, const Selection& selection,
                       const SliceBody& body) {
  const Call call(store, Serving::all);
  std::optional<Loop> loop(std::in_place, store, selection);
  if (store.in_pass_) {
    for (const Window& run : loop->runs()) body(run, 0, run.count);
    return;
  }
  // Shared, because a busy pool may start a helper long after the pass has ended.
  const auto pass = std::make_shared<ParallelPass>(store, loop->runs(), body);
  store.in_pass_ = true;
  for (std::size_t i = 1; i < std::min(thread_count(), pass->slices_.size()); ++i) {
    pool.enqueue([pass] { pass->work(); });
  }
  pass->work();
  pass->wait();
  store.in_pass_ = false;
  loop.reset();
  // Inside a view's loop, the changes that have waited would otherwise wait for that loop too.
  const Change change(store);
  if (pass->failure_) std::rethrow_exception(std::exchange(pass->failure_, nullptr));
}

void ParallelPass::work() {
  const ParallelPass* const before = std::exchange(current_pass, this);
  std::size_t done = 0;
  for (std::size_t index; (index = next_++) < slices_.size(); ++done) run_slice(slices_[index]);
  current_pass = before;
  const std::lock_guard lock(mutex_);
  done_ += done;
  if (done_ == slices_.size()) finished_.notify_one();
}

void ParallelPass::run_slice(const Slice& slice) {
  const std::exception_ptr failure =
      vitrine::detail::attempt([&] { (*body_)(runs_[slice.run], slice.first, slice.end); });
  if (!failure) return;
  const std::lock_guard lock(mutex_);
  if (!failure_) failure_ = failure;
}

void ParallelPass::wait() {
  std::unique_lock lock(mutex_);
  finished_.wait(lock, [this] { return done_ == slices_.size(); });
}

}  // namespace detail

Manager::Manager(std::shared_ptr<IThreadPool> pool, std::shared_ptr<Registry> registry)
    : registry_(std::move(registry)), pool_(std::move(pool)) {
  if (!registry_) detail::fail("a Manager needs a Registry");
  if (!pool_) pool_ = std::make_shared<ThreadPool>();
  registry_->store_.share_among_threads();
}

void Manager::EraseBulk(const std::vector<Handle>& handles) {
  const detail::Call call(registry_->store_);
  const detail::Change change(registry_->store_);
  for (const Handle handle : handles) registry_->store_.world.destroy(handle.GetEntity());
}

void Manager::for_each_slice(const detail::Selection& selection, const detail::SliceBody& body) {
  detail::ParallelPass::run(registry_->store_, *pool_, selection, body);
}

}  // namespace vecs
