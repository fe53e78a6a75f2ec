// Turns a getter and a setter into the operations of a type with a proxy.
#pragma once

#include <vitrine/detail/typed_operations.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace vitrine::detail {

// As std::invoke does, whose header takes long to include.
template <class F, class T, class... Value>
auto call_on(F function, T& object, Value&&... value)
    -> decltype(function(object, std::forward<Value>(value)...)) {
  return function(object, std::forward<Value>(value)...);
}

template <class F, class T, class... Value>
auto call_on(F member, T& object, Value&&... value)
    -> decltype((object.*member)(std::forward<Value>(value)...)) {
  return (object.*member)(std::forward<Value>(value)...);
}

template <class Get, class T>
using Gotten =
    std::remove_cvref_t<decltype(detail::call_on(std::declval<Get>(), std::declval<T&>()))>;

template <class Set, class T, class Get>
concept Setter =
    requires(Set set, T& object) { detail::call_on(set, object, std::declval<Gotten<Get, T>>()); };

// `Set` is std::nullptr_t if there is no setter.
template <class T, class Get, class Set>
struct Accessors {
  static_assert(std::is_trivially_copy_constructible_v<Get> &&
                    std::is_trivially_destructible_v<Get> &&
                    std::is_trivially_copy_constructible_v<Set> &&
                    std::is_trivially_destructible_v<Set>,
                "a getter or a setter is a function, or a lambda that captures only plain values");
  using Value = Gotten<Get, T>;

  Get get;
  Set set;

  [[nodiscard]] VITRINE_HIDDEN ProxyAccess access() const {
    ProxyAccess result{
        .type = &type_slot<Value>, .callables = this, .callables_size = sizeof(*this)};
    result.get = [](const TypeInfo& type, void* proxy, const void* object) {
      ::new (proxy) Value(detail::call_on(of(type).get, object_at<T>(object)));
    };
    if constexpr (!std::is_null_pointer_v<Set>) {
      using Outcome = decltype(detail::call_on(set, std::declval<T&>(), std::declval<Value>()));
      result.may_refuse = std::is_same_v<Outcome, bool>;
      result.set = [](const TypeInfo& type, void* object, void* proxy) {
        const auto call = [&]() -> decltype(auto) {
          return detail::call_on(of(type).set, object_at<T>(object),
                                 std::move(object_at<Value>(proxy)));
        };
        if constexpr (std::is_same_v<Outcome, bool>) {
          return call();
        } else {
          return static_cast<void>(call()), true;
        }
      };
    }
    return result;
  }

 private:
  static const Accessors& of(const TypeInfo& type) { return object_at<Accessors>(type.callables); }
};

template <class T, class Get, class Set>
VITRINE_HIDDEN void set_proxy(TypeBuilder& builder, Get get, Set set) {
  const Accessors<T, Get, Set> accessors{get, set};
  builder.set_proxy(accessors.access());
}

}  // namespace vitrine::detail
