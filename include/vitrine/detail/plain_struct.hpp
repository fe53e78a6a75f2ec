// Finds the fields of a plain struct. A structured binding with the wrong number of names is a hard
// error, so the number is first proven by asking which initialisers the struct accepts:
// `Position{{}, {}}` compiles and `Position{{}, {}, anything}` does not, hence two fields. Whatever
// cannot be proven safe to bind counts as having no fields.
#pragma once

#include <vitrine/detail/binding_table.hpp>
#include <vitrine/detail/signature.hpp>

#include <type_traits>
#include <utility>

#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wundefined-internal"
#pragma clang diagnostic ignored "-Wundefined-var-template"
#pragma clang diagnostic ignored "-Wmissing-braces"
#endif

namespace vitrine::detail {

// Initialisers that are never evaluated.
template <class Owner, std::size_t = 0>
struct AnyValue {
  template <class U>
    requires(!std::is_same_v<U, Owner>)
  operator U() const&&;
};

struct AnyReference {
  template <class U>
  operator U&() &&;
};

// Only a constructor that takes everything takes this.
struct Unrelated {};

// Initialises just the types that Test accepts. The deleted conversion keeps the compiler from
// trying the members of a nested struct instead.
template <class Test>
struct Only {
  Only() = default;
  Only(const Only&) = delete;
  template <class U>
    requires(Test::template accepts<U>())
  operator U() &&;
  template <class U>
    requires(!Test::template accepts<U>())
  operator U() && = delete;
};

struct AnonymousMember {
  template <class U>
  static constexpr bool accepts() {
    if constexpr (std::is_aggregate_v<U>) return names_anonymous_member(type_signature<U>());
    return false;
  }
};

template <class T>
consteval std::size_t count_fields();

inline constexpr std::size_t any_count = ~std::size_t{0};

// A base of T with that many fields; with 0, an empty one.
template <class T, std::size_t Count = any_count>
struct BaseOf {
  template <class U>
  static constexpr bool accepts() {
    if constexpr (!std::is_base_of_v<U, T> || std::is_same_v<U, T>) {
      return false;
    } else if constexpr (Count == any_count) {
      return true;
    } else if constexpr (Count == 0) {
      return std::is_empty_v<U>;
    } else {
      return count_fields<U>() == Count;
    }
  }
};

// The usual way to count: `{}` for each element, which takes a C array as one.
template <class T>
struct ByBraces {
  template <std::size_t Position, class... Rest>
  static constexpr bool accepts =
      requires { Binding<Position>::template initialise<T, Rest...>(); };

  template <std::size_t Count, std::size_t... I>
  static consteval bool accepts_values(std::index_sequence<I...>) {
    return accepts<Count, AnyValue<T, I>...>;
  }

  // A member with a default value may refuse `{}`, and so hide the members from there on.
  template <std::size_t Count, std::size_t... Extent>
  static consteval bool hides_members(std::index_sequence<Extent...>) {
    return accepts<Count, AnyReference> || accepts<Count, Unrelated> ||
           (accepts_values<Count>(std::make_index_sequence<Extent + 1>{}) || ...);
  }

  template <std::size_t Count = 0>
  static consteval std::size_t count() {
    if constexpr (!accepts<Count>) {
      return 0;
    } else if constexpr (Count < max_fields && accepts<Count + (Count < max_fields)>) {
      return count<Count + 1>();
    } else if constexpr (Count < max_fields && std::is_trivially_default_constructible_v<T> &&
                         std::is_trivially_copy_assignable_v<T> && !accepts<Count, AnyValue<T>>) {
      return Count;
    } else {
      return hides_members<Count>(std::make_index_sequence<8>{}) ? 0 : Count;
    }
  }
};

// For members with no default constructor. Round brackets never spread values over a C array.
template <class T, std::size_t Count>
struct ByValues {
  template <std::size_t Position, class Special, std::size_t... I>
  static consteval bool accepts_at(std::index_sequence<I...>) {
    return requires { T{std::conditional_t<I == Position, Special, AnyValue<T>>{}...}; };
  }

  template <std::size_t Position, class Special>
  static constexpr bool accepts =
      Position < Count && accepts_at<Position, Special>(std::make_index_sequence<Count>{});

  template <std::size_t... I>
  static consteval bool is_exact(std::index_sequence<I...>) {
    if constexpr (requires { T(AnyValue<T, I>{}...); }) {
      return requires { T{AnyValue<T, I>{}...}; } && !requires {
        T{AnyValue<T, I>{}..., {}};
      } && !has_more<Count + 1>(std::make_index_sequence<8>{});
    }
    return false;
  }

  template <std::size_t Next, std::size_t... Extent>
  static consteval bool has_more(std::index_sequence<Extent...>) {
    return accepts_at<Count, AnyReference>(std::make_index_sequence<Next>{}) ||
           accepts_at<Count, Unrelated>(std::make_index_sequence<Next>{}) ||
           (accepts_at<Count, AnyValue<T>>(std::make_index_sequence<Next + Extent>{}) || ...);
  }
};

template <class T, std::size_t Count = 1>
consteval std::size_t count_by_values() {
  if constexpr (Count > max_fields || Count > sizeof(T) + 1) {
    return 0;
  } else if constexpr (ByValues<T, Count>::is_exact(std::make_index_sequence<Count>{})) {
    return Count;
  } else {
    return count_by_values<T, Count + 1>();
  }
}

template <class T, class Way, std::size_t Count = 1>
consteval std::size_t count_inherited_fields() {
  if constexpr (Count > max_fields || Count > sizeof(T)) {
    return 0;
  } else if constexpr (Way::template accepts<0, Only<BaseOf<T, Count>>>) {
    return Count;
  } else {
    return count_inherited_fields<T, Way, Count + 1>();
  }
}

// An aggregate's elements are its bases, then its members. A binding needs all the members to be
// in one class, and none to be an anonymous union.
template <class T, class Way, std::size_t... Element>
consteval std::size_t count_bindable(std::index_sequence<Element...>) {
  constexpr std::size_t elements = sizeof...(Element);
  if constexpr (elements == 0 || (Way::template accepts<Element, Only<AnonymousMember>> || ...)) {
    return 0;
  } else if constexpr (!Way::template accepts<0, Only<BaseOf<T>>>) {
    return elements;
  } else if constexpr (elements == 1) {
    return count_inherited_fields<T, Way>();
  } else {
    const bool one_empty_base =
        Way::template accepts<0, Only<BaseOf<T, 0>>> && !Way::template accepts<1, Only<BaseOf<T>>>;
    return one_empty_base ? elements - 1 : 0;
  }
}

template <class T>
consteval std::size_t count_fields() {
  if constexpr (!std::is_class_v<T> || !std::is_aggregate_v<T> || std::is_empty_v<T> ||
                requires { sizeof(std::tuple_size<T>); }) {
    return 0;
  } else if constexpr (constexpr std::size_t count = ByBraces<T>::count(); count != 0) {
    return count_bindable<T, ByBraces<T>>(std::make_index_sequence<count>{});
  } else {
    constexpr std::size_t values = count_by_values<T>();
    return count_bindable<T, ByValues<T, values>>(std::make_index_sequence<values>{});
  }
}

// Only the addresses of its members are used, for the names in them.
#if defined(_MSC_VER) && !defined(__clang__)
// MSVC wants a definition where T has no linkage. The union keeps T from being constructed.
template <class T>
union Sample {
  constexpr Sample() : none() {}
  constexpr ~Sample() {}
  char none;
  T object;
};

template <class T>
inline Sample<T> vitrine_sample;
#else
template <class T>
struct Sample {
  T object;
};

template <class T>
extern Sample<T> vitrine_sample;
#endif

template <class T>
inline constexpr std::size_t field_count = count_fields<T>();

template <auto>
struct Constant;

// The address of a bit-field or of a reference's target is no constant. Comparing an address
// with null would not do as the test: under -fsanitize=null, g++ finds that no constant either.
template <class T, class Way>
concept BindsBy = requires { typename Constant<Way::members(vitrine_sample<T>.object)>; };

template <class T>
concept PlainStruct = field_count<T> != 0 && (BindsBy<T, Binding<field_count<T>>> ||
                                              BindsBy<T, PackedBinding<field_count<T>>>);

template <class T>
using BindingOf = std::conditional_t<BindsBy<T, Binding<field_count<T>>>, Binding<field_count<T>>,
                                     PackedBinding<field_count<T>>>;

template <class T>
using MembersOf = decltype(BindingOf<T>::members(std::declval<T&>()));

template <class T>
consteval const char* field_signature() {
  return members_signature<T, BindingOf<T>::members(vitrine_sample<T>.object)>();
}

}  // namespace vitrine::detail

#if defined(__clang__)
#pragma clang diagnostic pop
#endif
