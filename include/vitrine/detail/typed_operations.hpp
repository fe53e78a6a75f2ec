// The TypeOperations that need the C++ type.
#pragma once

#include <vitrine/detail/lifetime.hpp>
#include <vitrine/detail/type_builder.hpp>

#include <new>
#include <optional>
#include <vector>

namespace vitrine::detail {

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

template <class Element, class Allocator>
VITRINE_HIDDEN void set_container(TypeOperations& operations, std::vector<Element, Allocator>*) {
  using Vector = std::vector<Element, Allocator>;
  operations.size = [](const TypeInfo&, const void* vector) -> std::size_t {
    return static_cast<const Vector*>(vector)->size();
  };
  operations.capacity = [](const TypeInfo&, const void* vector) -> std::size_t {
    return static_cast<const Vector*>(vector)->capacity();
  };
  operations.data = [](const TypeInfo&, const void* vector) -> void* {
    return const_cast<Element*>(static_cast<const Vector*>(vector)->data());
  };
  if constexpr (Constructible<Element> && Relocatable<Element>) {
    operations.resize = [](const TypeInfo&, void* vector, std::size_t count) {
      static_cast<Vector*>(vector)->resize(count);
    };
  }
}

template <class Element>
VITRINE_HIDDEN void set_container(TypeOperations& operations, std::optional<Element>*) {
  using Optional = std::optional<Element>;
  using Value = std::remove_cv_t<Element>;
  operations.size = [](const TypeInfo&, const void* optional) -> std::size_t {
    return static_cast<const Optional*>(optional)->has_value() ? 1 : 0;
  };
  operations.capacity = operations.size;
  operations.data = [](const TypeInfo&, const void* object) -> void* {
    const Optional& optional = *static_cast<const Optional*>(object);
    return optional.has_value() ? const_cast<Value*>(__builtin_addressof(*optional)) : nullptr;
  };
  if constexpr (Constructible<Value>) {
    operations.resize = [](const TypeInfo&, void* object, std::size_t count) {
      Optional& optional = *static_cast<Optional*>(object);
      if (count == 0) {
        optional.reset();
      } else if (!optional.has_value()) {
        optional.emplace();
      }
    };
  }
}

namespace text {

// Hide Vitrine's own overloads, so that only the type's namespaces are searched.
struct Hidden;
void to_string(Hidden&);
void operator<<(Hidden&, Hidden&);

// Not const, since many a to_string is not declared so.
template <class T>
T& readable(const void* object) {
  return *static_cast<T*>(const_cast<void*>(object));
}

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
      return std::string(readable<T>(object).to_string());
    };
  } else if constexpr (FreeText<T>) {
    operations.text = [](const TypeInfo&, const void* object) {
      return std::string(to_string(readable<T>(object)));
    };
  } else if constexpr (StreamText<T>) {
    operations.text = [](const TypeInfo&, const void* object) {
      return stream_text(
          [](std::ostream& out, const void* value) { operator<<(out, readable<T>(value)); },
          object);
    };
  }
}

}  // namespace text

template <class T>
VITRINE_HIDDEN std::string bits_text(const TypeInfo&, const void* object) {
  std::string text;
  for (const bool bit : *static_cast<const T*>(object)) text += bit ? '1' : '0';
  return text;
}

template <class T>
VITRINE_HIDDEN std::string characters_text(const TypeInfo&, const void* object) {
  return std::string(std::string_view(*static_cast<const T*>(object)));
}

}  // namespace vitrine::detail
