#include "vecs/store.hpp"

#include "console_link.hpp"
#include "parallel_pass.hpp"
#include "vecs/view.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace vecs::detail {
namespace {

// Programs that make a tag for each entity would otherwise keep a query for each.
constexpr std::size_t max_kept_queries = 256;

}  // namespace

Store::Store() = default;

Store::~Store() { console_.reset(); }

void Store::share_among_threads() { need_guard(threads_need_, Guard::lock); }

vitrine::World& Store::expose_world() {
  const Call call(*this);
  world_exposed_ = true;
  return world;
}

void Store::need_guard(Guard& party, Guard need) {
  const std::lock_guard lock(needs_mutex_);
  party = need;
  shared_ = threads_need_ == Guard::lock;
  guard_ = std::max(threads_need_, console_need_);
}

const vitrine::DynamicQuery& Store::query(const std::vector<vitrine::QueryTerm>& terms) {
  std::vector<std::uint64_t> key;
  for (const vitrine::QueryTerm& term : terms) {
    key.push_back(static_cast<std::uint64_t>(term.component) << 8 |
                  static_cast<std::uint64_t>(term.use));
  }
  if (const auto known = queries_.find(key); known != queries_.end()) return known->second;
  if (queries_.size() == max_kept_queries) queries_.clear();
  return queries_.emplace(std::move(key), world.query(terms, {})).first->second;
}

std::recursive_mutex& Call::mutex_of(Store& store) {
  return ParallelPass::includes_this_thread(store) ? store.pass_mutex_ : store.mutex_;
}

Call::Call(Store& store, Serving serving) : store_(store) {
  Guard guard = store.guard_.load(std::memory_order_acquire);
  if (guard == Guard::announce && !store.unlocked_call_.load(std::memory_order_relaxed)) {
    // No processor fence is needed: the Probe's thread looks at the flag only when a request has
    // waited for milliseconds after it raised the guard.
    announced_ = true;
    store.unlocked_call_.store(true, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    guard = store.guard_.load(std::memory_order_acquire);
  }
  if (guard != Guard::lock) return;
  locked_ = &mutex_of(store);
  locked_->lock();
  const bool outermost =
      ++store.locked_depth_ == 1 && !store.unlocked_call_.load(std::memory_order_relaxed);
  ++store.locked_calls_;
  if (outermost && serving != Serving::no && store.console_) store.console_->serve(serving);
}

Call::~Call() {
  if (locked_) {
    --store_.locked_depth_;
    locked_->unlock();
  }
  if (announced_) store_.unlocked_call_.store(false, std::memory_order_release);
}

Change::Change(Store& store) : store_(store) {
  if (!store.held_ || store.in_pass_) return;
  for (Loop* loop : store.loops_) loop->save_handles();
  ++store.epoch;
  released_ = true;
  // The queued calls run as this goes out of scope, and may use the Registry again.
  const vitrine::detail::DeferScope last = std::move(*store.held_);
  store.held_.reset();
}

Change::~Change() {
  if (released_ && store_.looping() && !store_.held_) store_.held_.emplace(store_.world.defer());
}

void fail(const std::string& message) {
  std::fprintf(stderr, "vecs: %s\n", message.c_str());
  std::abort();
}

void fail_unbound_ref(const vitrine::TypeInfo& type) {
  fail("Ref<" + std::string(type.name) + ">: it is not bound to an entity");
}

}  // namespace vecs::detail
