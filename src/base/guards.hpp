// Objects that undo something when a scope is left. The library may be built without exceptions,
// so it cleans up after a user's exception with these rather than with catch.
#pragma once

#include <type_traits>
#include <utility>

namespace vitrine::detail {

// A base for what can be neither copied nor moved.
struct Immovable {
  Immovable() = default;
  Immovable(const Immovable&) = delete;
  Immovable& operator=(const Immovable&) = delete;
};

// Runs `action` when the scope is left, unless dismissed.
template <class F>
class Cleanup : Immovable {
 public:
  explicit Cleanup(F action) : action_(std::move(action)) {}
  ~Cleanup() {
    if (armed_) action_();
  }
  void dismiss() { armed_ = false; }

 private:
  F action_;
  bool armed_ = true;
};

// Gives a variable a value until the scope is left.
template <class T>
class [[nodiscard]] ScopedValue : Immovable {
 public:
  ScopedValue(T& place, std::type_identity_t<T> value)
      : place_(&place), outer_(std::exchange(place, value)) {}
  ~ScopedValue() { *place_ = outer_; }
  void change_to(T value) const { *place_ = value; }

 private:
  T* place_;
  T outer_;
};

}  // namespace vitrine::detail
