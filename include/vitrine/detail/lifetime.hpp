// Decides which operations are safe to compile for a type. The standard traits are not enough:
// they call `struct Bag { std::vector<std::unique_ptr<Item>> items; }` copyable, and the copy then
// fails to compile. So a copy that may allocate is trusted only where the members can be seen.
#pragma once

#include <vitrine/detail/class_members.hpp>
#include <vitrine/detail/plain_struct.hpp>

#include <array>
#include <type_traits>

namespace vitrine {

// Set this to true for a class whose members Vitrine cannot see and whose copy may throw, so that
// it can be copied when only its TypeInfo is at hand.
template <class T>
inline constexpr bool enable_copy = false;

}  // namespace vitrine

namespace vitrine::detail {

// What the members of a type say about copying it; the worst of them decides.
enum class Copying { safe, unknown, impossible, incomplete };

template <class T>
concept OwnsIncomplete = requires {
  typename T::deleter_type;
} && !Complete<typename T::element_type> && std::is_class_v<typename T::element_type>;

template <class Owner, class Result>
Owner* owner_of(Result (Owner::*)() const);

template <class T>
using OwnerOfEmpty = std::remove_pointer_t<decltype(detail::owner_of(&T::empty))>;

// `struct Route : std::vector<Point> { int next; }` can do all that a vector can, but is more. A
// library may build its own containers in that way.
template <class T>
concept ExtendsContainer =
    sizeof(T) != sizeof(OwnerOfEmpty<T>) && !is_standard_type<T> &&
    (std::is_aggregate_v<T> ||
     !detail::share_outer_namespace(type_signature<T>(), type_signature<OwnerOfEmpty<T>>()));

// Another library's.
template <class T>
concept AllocatingContainer = requires(const T& all) {
  typename T::value_type;
  all.get_allocator();
  all.begin();
} && !ExtendsContainer<T>;

template <class T>
struct CopyOrMove {
  operator const T&();
  operator T&&();
};

// With both constructors, the choice between them is ambiguous.
template <class T>
concept MovesByCopy = std::is_copy_constructible_v<T> && !std::is_nothrow_move_constructible_v<T> &&
                      std::is_constructible_v<T, CopyOrMove<T>>;

template <class T, class... Enclosing>
consteval Copying copying();

template <class... Enclosing>
struct PartsOf {
  template <class... Part>
  static consteval Copying worst() {
    Copying result = Copying::safe;
    for (const Copying part : {Copying::safe, copying<std::remove_cv_t<Part>, Enclosing...>()...}) {
      if (part > result) result = part;
    }
    return result;
  }

  template <template <class...> class Template, class... Part>
  static consteval Copying of(Template<Part...>*) {
    return worst<Part...>();
  }
  template <class Element, std::size_t Count>
  static consteval Copying of(std::array<Element, Count>*) {
    return worst<Element>();
  }
  static consteval Copying of(void*) { return Copying::safe; }

  // For all_members_pass.
  template <class Member>
  static consteval bool accepts() {
    if constexpr (Undefined<Member>) {
      return false;
    } else {
      return worst<Member>() == Copying::safe;
    }
  }
};

template <class T, class... Enclosing>
consteval Copying copying_of_parts() {
  if constexpr (std::is_trivially_copyable_v<T> || enable_copy<T>) {
    return Copying::safe;
  } else if constexpr (OwnsIncomplete<T>) {
    return Copying::incomplete;
  } else if constexpr (std::is_nothrow_copy_constructible_v<T>) {
    return Copying::safe;
  } else if constexpr (is_standard_type<T>) {
    return PartsOf<T, Enclosing...>::of(static_cast<T*>(nullptr));
  } else if constexpr (PlainStruct<T>) {
    return PartsOf<T, Enclosing...>::of(static_cast<MembersOf<T>*>(nullptr));
  } else if constexpr (AllocatingContainer<T>) {
    return PartsOf<T, Enclosing...>::template worst<typename T::value_type>();
  } else if constexpr (HasKnownMembers<T>) {
    // Its own constructors may do what those of its members cannot.
    return all_members_pass<T, PartsOf<T, Enclosing...>>() ? Copying::safe : Copying::unknown;
  } else {
    return Copying::unknown;
  }
}

template <class T, class... Enclosing>
consteval Copying copying() {
  if constexpr (std::is_array_v<T>) {
    return copying<std::remove_all_extents_t<T>, Enclosing...>();
  } else if constexpr (!std::is_class_v<T> && !std::is_union_v<T>) {
    return Copying::safe;
  } else if constexpr ((std::is_same_v<T, Enclosing> || ...)) {
    return Copying::safe;
  } else if constexpr (!Complete<T>) {
    return Copying::incomplete;
  } else {
    constexpr Copying parts = copying_of_parts<T, Enclosing...>();
    if constexpr (parts == Copying::incomplete) {
      return parts;
    } else if constexpr (!std::is_copy_constructible_v<T>) {
      return Copying::impossible;
    } else if constexpr (parts == Copying::unknown) {
      // Moving such a class compiles its copy constructor anyway.
      return MovesByCopy<T> ? Copying::safe : parts;
    } else {
      return parts;
    }
  }
}

template <class T>
inline constexpr Copying copying_of = copying<T>();

// A struct that owns an incomplete type has its destructor in another file; its members do not.
template <class T>
concept Destructible = std::is_destructible_v<T> && !std::is_abstract_v<T> &&
                       (copying_of<T> != Copying::incomplete || !is_standard_type<T>);

template <class T>
concept Constructible =
    Destructible<T> && copying_of<T> != Copying::incomplete && std::is_default_constructible_v<T>;

template <class T>
concept Copyable = Destructible<T> && copying_of<T> == Copying::safe;

template <class T>
concept Movable =
    Destructible<T> && std::is_move_constructible_v<T> && (Copyable<T> || !MovesByCopy<T>);

// A growing vector copies its elements if their move may throw.
template <class T>
concept Relocatable = Movable<T> && (Copyable<T> || std::is_nothrow_move_constructible_v<T> ||
                                     !std::is_copy_constructible_v<T>);

}  // namespace vitrine::detail
