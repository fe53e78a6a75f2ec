#pragma once

#include <atomic>
#include <memory>
#include <mutex>

namespace vitrine::analysis {

// Made by the first thread that asks; the others wait for it. After that, asking is one load.
template <class T>
class Lazy {
 public:
  template <class... Arguments>
  const T& get(const Arguments&... arguments) {
    return filled_by([&] { return T(arguments...); });
  }

  template <class Fill>
  const T& filled_by(const Fill& fill) {
    if (!ready_.load(std::memory_order_acquire)) {
      const std::lock_guard lock(mutex_);
      if (!value_) value_.reset(new T(fill()));
      ready_.store(true, std::memory_order_release);
    }
    return *value_;
  }

 private:
  std::atomic<bool> ready_ = false;
  std::mutex mutex_;
  std::unique_ptr<T> value_;
};

}  // namespace vitrine::analysis
