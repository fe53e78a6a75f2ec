#pragma once

#include "VSTY.h"
#include "vecs/store.hpp"

#include <ostream>
#include <type_traits>
#include <utility>

namespace vecs {

namespace detail {

template <class T>
struct Unwrapped {
  using type = T;
};
template <class T, auto Id, class Null>
struct Unwrapped<vsty::strong_type_t<T, Id, Null>> {
  using type = T;
};
template <class T, auto Id, class Null>
struct Unwrapped<const vsty::strong_type_t<T, Id, Null>> {
  using type = const T;
};

[[noreturn]] void fail_unbound_ref(const vitrine::TypeInfo& type);

// What is missing is a misuse of the World, so its handler and the console hear of it.
template <class T>
VECS_NOINLINE T& find_guarded(Store* store, Handle handle) {
  if (!store) fail_unbound_ref(vitrine::type_of<T>());
  const Call call(*store, Serving::reads);
  return store->world.get<T>(handle.GetEntity());
}

inline constexpr std::uint64_t no_epoch = 0;

}  // namespace detail

// Follows one component of one entity through every move.
template <class Component>
class Ref {
  using T = std::remove_reference_t<Component>;
  using Inner = typename detail::Unwrapped<T>::type;
  using Stored = std::remove_const_t<T>;
  static constexpr bool is_strong = !std::is_same_v<T, Inner>;

 public:
  Ref() = default;
  // `address` holds for as long as the store's epoch is `epoch`.
  explicit Ref(detail::Store& store, Handle handle, T* address, std::uint64_t epoch)
      : store_(&store), handle_(handle), address_(address), epoch_(epoch) {}

  bool IsValid() const { return store_ != nullptr; }
  bool Exists() const {
    if (!store_) return false;
    const detail::Call call(*store_, detail::Serving::reads);
    return store_->world.alive(handle_.GetEntity());
  }

  VITRINE_INLINE T& Get() const {
    if (epoch_ != detail::no_epoch && epoch_ == store_->epoch) [[likely]] {
      return *address_;
    }
    return detail::find_guarded<T>(store_, handle_);
  }
  VITRINE_INLINE Inner& Value() const { return Get(); }
  VITRINE_INLINE Inner& operator()() const { return Get(); }
  VITRINE_INLINE operator T&() const { return Get(); }
  VITRINE_INLINE operator Inner&() const
    requires is_strong
  {
    return Get();
  }
  VITRINE_INLINE Inner* operator->() const { return std::addressof(Value()); }

  VITRINE_INLINE const Ref& operator=(Stored value) const {
    return write([&](T& target) { target = std::move(value); });
  }
  VITRINE_INLINE Ref& operator=(Stored value) {
    std::as_const(*this) = std::move(value);
    return *this;
  }
  VITRINE_INLINE Ref& operator=(std::remove_const_t<Inner> value)
    requires is_strong
  {
    write([&](Inner& target) { target = std::move(value); });
    return *this;
  }

#define VECS_COMPOUND(op)                                               \
  template <class Operand>                                              \
  VITRINE_INLINE const Ref& operator op(const Operand& operand) const { \
    return write([&](Inner& target) { target op operand; });            \
  }
  VECS_COMPOUND(+=)
  VECS_COMPOUND(-=)
  VECS_COMPOUND(*=)
  VECS_COMPOUND(/=)
  VECS_COMPOUND(%=)
  VECS_COMPOUND(&=)
  VECS_COMPOUND(|=)
  VECS_COMPOUND(^=)
#undef VECS_COMPOUND

  friend std::ostream& operator<<(std::ostream& out, const Ref& ref)
    requires requires(Inner& value) { out << value; }
  {
    return out << ref.Value();
  }

 private:
  // Unlike a write through Get(), this one happens under the lock.
  template <class Write>
  VITRINE_INLINE const Ref& write(Write assign) const {
    if (epoch_ != detail::no_epoch && epoch_ == store_->epoch) [[likely]] {
      assign(*address_);
    } else {
      if (!store_) detail::fail_unbound_ref(vitrine::type_of<T>());
      const detail::Call call(*store_, detail::Serving::reads);
      assign(detail::find_guarded<T>(store_, handle_));
    }
    return *this;
  }

  detail::Store* store_ = nullptr;
  Handle handle_;
  T* address_ = nullptr;
  std::uint64_t epoch_ = detail::no_epoch;
};

namespace detail {

template <class T>
const T& operand(const T& value) {
  return value;
}
template <class T>
auto& operand(const Ref<T>& ref) {
  return ref.Value();
}

template <class T>
inline constexpr bool is_ref_to_class = false;
template <class T>
inline constexpr bool is_ref_to_class<Ref<T>> =
    std::is_class_v<typename Unwrapped<std::remove_reference_t<T>>::type>;

}  // namespace detail

// A Ref to a number gets its operators through the conversion. A class's may be members or
// templates.
#define VECS_BINARY(op)                                                                    \
  template <class A, class B>                                                              \
    requires(detail::is_ref_to_class<A> || detail::is_ref_to_class<B>) &&                  \
            requires(const A& a, const B& b) { detail::operand(a) op detail::operand(b); } \
  auto operator op(const A& a, const B& b) {                                               \
    return detail::operand(a) op detail::operand(b);                                       \
  }
VECS_BINARY(==)
VECS_BINARY(!=)
VECS_BINARY(<)
VECS_BINARY(<=)
VECS_BINARY(>)
VECS_BINARY(>=)
VECS_BINARY(+)
VECS_BINARY(-)
VECS_BINARY(*)
VECS_BINARY(/)
#undef VECS_BINARY

namespace detail {

// What Get and a view give for T, T& and Handle.
template <class T>
using Yield = std::conditional_t<std::is_reference_v<T>, Ref<std::remove_reference_t<T>>,
                                 std::remove_cv_t<T>>;

}  // namespace detail

}  // namespace vecs
