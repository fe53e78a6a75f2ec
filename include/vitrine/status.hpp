#pragma once

#include <vitrine/detail/requirements.hpp>

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>

namespace vitrine {

// Why a job failed: what, where, and what to do about it.
struct Error {
  std::string message;
};

// The outcome of a job that can fail on bad input. Vitrine throws no exceptions of its own.
class [[nodiscard]] Status {
 public:
  Status() = default;
  Status(Error error) : error_(std::move(error)), failed_(true) {}

  explicit operator bool() const { return !failed_; }
  [[nodiscard]] const Error& error() const { return error_; }

 private:
  Error error_;
  bool failed_ = false;
};

// A value, or why there is none. Reading the value of a failure ends the program with its message.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return value_.has_value(); }
  [[nodiscard]] const Error& error() const { return error_; }

  T& operator*() & { return require_value(), *value_; }
  const T& operator*() const& { return require_value(), *value_; }
  T operator*() && { return require_value(), std::move(*value_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }

 private:
  void require_value() const {
    if (value_) return;
    std::fprintf(stderr, "vitrine: %s\n", error_.message.c_str());
    std::abort();
  }

  std::optional<T> value_;
  Error error_;
};

}  // namespace vitrine
