#include "engine/assets/loader.hpp"

#include <chrono>
#include <utility>

namespace vitrine::assets {

Loader::~Loader() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
}

void Loader::add(const std::string& file, Load load, bool background) {
  std::unique_lock lock(mutex_);
  const std::size_t index = loads_.size();
  const Load& kept = loads_.emplace_back(std::move(load));
  lock.unlock();
  // Before it is read, so that no change falls between the two.
  note_files(index, {file});
  if (background) {
    lock.lock();
    waiting_.push_back(index);
    lock.unlock();
    changed_.notify_all();
  } else {
    const Outcome outcome = kept();
    note_files(index, outcome.files);
    outcome.deliver();
  }
  if ((background || watch_) && !thread_.joinable()) thread_ = std::thread([this] { serve(); });
}

void Loader::deliver() {
  if (!has_deliveries_.load(std::memory_order_acquire)) return;
  std::unique_lock lock(mutex_);
  const std::vector<std::function<void()>> deliveries = std::exchange(deliveries_, {});
  has_deliveries_ = false;
  lock.unlock();
  for (const std::function<void()>& delivery : deliveries) delivery();
}

void Loader::wait_until_idle() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return waiting_.empty() && !busy_; });
}

void Loader::note_files(std::size_t load, const std::vector<std::string>& files) {
  if (!watch_) return;
  const std::lock_guard lock(watcher_mutex_);
  for (const std::string& file : files) {
    watcher_.watch_file(file);
    readers_[file].insert(load);
  }
}

void Loader::serve() {
  const auto has_work = [this] { return stopping_ || !waiting_.empty(); };
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    if (!waiting_.empty()) {
      const std::size_t index = waiting_.front();
      const Load& load = loads_[index];
      waiting_.pop_front();
      busy_ = true;
      lock.unlock();
      Outcome outcome = load();
      note_files(index, outcome.files);
      lock.lock();
      deliveries_.push_back(std::move(outcome.deliver));
      has_deliveries_ = true;
      busy_ = false;
      changed_.notify_all();
    } else if (!watch_) {
      changed_.wait(lock, has_work);
    } else if (!changed_.wait_for(lock, std::chrono::milliseconds(120), has_work)) {
      lock.unlock();
      std::set<std::size_t> stale;
      {
        const std::lock_guard watching(watcher_mutex_);
        for (const std::string& file : watcher_.changes()) {
          stale.insert(readers_[file].begin(), readers_[file].end());
        }
      }
      lock.lock();
      waiting_.insert(waiting_.end(), stale.begin(), stale.end());
    }
  }
}

}  // namespace vitrine::assets
