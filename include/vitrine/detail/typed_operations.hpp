// The TypeOperations that need the C++ type.
#pragma once

#include <vitrine/detail/lifetime.hpp>
#include <vitrine/detail/type_builder.hpp>

#include <new>

namespace vitrine::detail {

// The object behind an operation's argument. Not const, since many a reading function is not.
template <class T>
T& object_at(const void* object) {
  return *static_cast<T*>(const_cast<void*>(object));
}

template <class T>
void* address_of(T& object) {
  return const_cast<void*>(static_cast<const volatile void*>(__builtin_addressof(object)));
}

template <class T>
VITRINE_HIDDEN void construct_object(const TypeInfo&, void* target) {
  ::new (target) T();
}

template <class T>
VITRINE_HIDDEN void copy_object(const TypeInfo&, void* target, const void* source) {
  ::new (target) T(*static_cast<const T*>(source));
}

template <class T>
VITRINE_HIDDEN void move_object(const TypeInfo&, void* target, void* source) {
  ::new (target) T(static_cast<T&&>(*static_cast<T*>(source)));
}

template <class T>
VITRINE_HIDDEN void destroy_objects(const TypeInfo&, void* objects, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) static_cast<T*>(objects)[i].T::~T();
}

// Views, iterators and wrappers of references, in the standard library and out of it.
template <class T>
concept HoldsAddress = std::is_member_pointer_v<T> || !std::is_copy_assignable_v<T> ||
                       (is_standard_type<T> && (
                                                   requires { typename T::pointer; } ||
                                                   requires(T object) { object.get(); }));

template <class T>
VITRINE_HIDDEN void set_clear_padding(TypeOperations& operations) {
  if constexpr (!HoldsAddress<T>) {
    if constexpr (std::has_unique_object_representations_v<T>) {
      operations.clear_padding = &clear_no_padding;
    } else {
#if defined(__GNUC__) && !defined(__clang__)
      operations.clear_padding = [](const TypeInfo&, void* object) {
        __builtin_clear_padding(static_cast<T*>(object));
      };
#endif
    }
  }
}

template <class T>
concept Trivial = std::is_trivially_copyable_v<T> && std::is_trivially_move_constructible_v<T>;

template <class T>
VITRINE_HIDDEN void set_lifetime(TypeInfo& info) {
  TypeOperations& operations = info.operations;
  if constexpr (Trivial<T>) {
    info.trivial = true;
    if constexpr (std::is_default_constructible_v<T>) operations.construct = &construct_object<T>;
    if constexpr (std::is_copy_constructible_v<T>) operations.copy = &copy_bytes;
    operations.move = &move_bytes;
  } else if constexpr (Destructible<T>) {
    if constexpr (Constructible<T>) operations.construct = &construct_object<T>;
    if constexpr (Copyable<T>) operations.copy = &copy_object<T>;
    if constexpr (Movable<T>) operations.move = &move_object<T>;
    if constexpr (!std::is_trivially_destructible_v<T>) operations.destroy = &destroy_objects<T>;
  }
}

namespace text {

// Hide Vitrine's own overloads, so that only the type's namespaces are searched.
struct Hidden;
void to_string(Hidden&);
void operator<<(Hidden&, Hidden&);

template <class T>
concept MemberText = requires(T& object) { std::string(object.to_string()); };

template <class T>
concept FreeText = requires(T& object) { std::string(to_string(object)); };

// The standard library's own operators need <ostream>, and some of them follow pointers.
template <class T>
concept StreamText =
    requires(std::ostream& out, T& object) { operator<<(out, object); } && !is_standard_type<T>;

template <class T>
VITRINE_HIDDEN void set_text(TypeOperations& operations) {
  if constexpr (MemberText<T>) {
    operations.text = [](const TypeInfo&, const void* object) {
      return std::string(object_at<T>(object).to_string());
    };
  } else if constexpr (FreeText<T>) {
    operations.text = [](const TypeInfo&, const void* object) {
      return std::string(to_string(object_at<T>(object)));
    };
  } else if constexpr (StreamText<T>) {
    operations.text = [](const TypeInfo&, const void* object) {
      return stream_text(
          [](std::ostream& out, const void* value) { operator<<(out, object_at<T>(value)); },
          object);
    };
  }
}

}  // namespace text

}  // namespace vitrine::detail
