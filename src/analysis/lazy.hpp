#pragma once

#include <memory>
#include <mutex>

namespace vitrine::analysis {

// Made by the first thread that asks; the others wait for it.
template <class T>
class Lazy {
 public:
  template <class... Arguments>
  const T& get(const Arguments&... arguments) {
    std::call_once(once_, [&] { value_ = std::make_unique<T>(arguments...); });
    return *value_;
  }

  template <class Fill>
  const T& filled_by(Fill&& fill) {
    std::call_once(once_, [&] { value_ = std::make_unique<T>(fill()); });
    return *value_;
  }

 private:
  std::once_flag once_;
  std::unique_ptr<T> value_;
};

}  // namespace vitrine::analysis
