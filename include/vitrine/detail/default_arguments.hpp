// Compilers disagree on whether to print a template's default values: g++ writes Ring<float, 8>
// where clang writes Ring<float>. So the type itself is asked, by naming it with fewer arguments.
#pragma once

#include <vitrine/detail/type_builder.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

#if defined(__clang__) && defined(__GXX_RTTI) && !defined(_MSC_VER)
#include <typeinfo>
#define VITRINE_DETAIL_HIDES_INLINE_NAMESPACES
#endif

namespace vitrine::detail {

template <class T>
VITRINE_HIDDEN void note_default_arguments(TypeBuilder& builder);

template <auto...>
struct ValueList {};

// How many of the values must be written for Shape to name T.
template <class T, class Shape, auto... Kept, auto... Rest>
consteval std::size_t count_needed(ValueList<Kept...>, ValueList<Rest...>) {
  if constexpr (sizeof...(Rest) == 0 || requires {
                  requires std::is_same_v<decltype(Shape::template with<Kept...>()), T*>;
                }) {
    return sizeof...(Kept);
  } else {
    return []<auto Next, auto... Later>(ValueList<Next, Later...>) consteval {
      return detail::count_needed<T, Shape>(ValueList<Kept..., Next>{}, ValueList<Later...>{});
    }(ValueList<Rest...>{});
  }
}

template <class...>
struct TypeList {};

// The same for types, which g++ prints if the first mention of the class had them.
template <template <class...> class Of, class... Kept, class... Rest>
consteval std::size_t count_needed_types(TypeList<Kept...>, TypeList<Rest...>) {
  if constexpr (requires { requires std::is_same_v<Of<Kept...>, Of<Kept..., Rest...>>; }) {
    return sizeof...(Kept);
  } else {
    return []<class Next, class... Later>(TypeList<Next, Later...>) consteval {
      return detail::count_needed_types<Of>(TypeList<Kept..., Next>{}, TypeList<Later...>{});
    }(TypeList<Rest...>{});
  }
}

template <class T, class Shape, auto... Value>
VITRINE_HIDDEN void note_last_values(TypeBuilder& builder, std::size_t before) {
  constexpr std::size_t needed =
      detail::count_needed<T, Shape>(ValueList<>{}, ValueList<Value...>{});
  if constexpr (needed < sizeof...(Value))
    builder.note_defaults(type_signature<T>(), before, value_signature<Value...>(), needed);
}

// Other values, such as a reference, cannot always be passed on.
template <class T>
concept WholeNumber = std::is_integral_v<T> || std::is_enum_v<T>;

// No parameter matches both a type and a value, so each usual order of them has a shape of its own.
template <class T, int Number>
struct TemplateShape {
  static void note(TypeBuilder&) {}
};

inline constexpr int template_shapes = 7;

template <template <class...> class Of, class... Type>
struct VITRINE_HIDDEN TemplateShape<Of<Type...>, 0> {
  static void note([[maybe_unused]] TypeBuilder& builder) {
    (note_default_arguments<Type>(builder), ...);
    if constexpr (!is_standard_type<Of<Type...>>) {
      constexpr std::size_t needed =
          detail::count_needed_types<Of>(TypeList<>{}, TypeList<Type...>{});
      if constexpr (needed < sizeof...(Type))
        builder.note_defaults(type_signature<Of<Type...>>(), 0, types_signature<Type...>(), needed);
    }
  }
};

template <template <class, auto, class...> class Of, class First, auto Count, class... Rest>
  requires(sizeof...(Rest) != 0) && WholeNumber<decltype(Count)>
struct VITRINE_HIDDEN TemplateShape<Of<First, Count, Rest...>, 1> {
  static void note(TypeBuilder& builder) { note_default_arguments<First>(builder); }
};

// clang-format off
#define VITRINE_LIST(...) __VA_ARGS__
#define VITRINE_SHAPE(number, count, kinds, parameters, arguments, first, second)                  \
  template <template <VITRINE_LIST kinds auto...> class Of, VITRINE_LIST parameters auto... Value> \
    requires(sizeof...(Value) != 0) && (WholeNumber<decltype(Value)> && ...)                       \
  struct VITRINE_HIDDEN TemplateShape<Of<VITRINE_LIST arguments Value...>, number> {               \
    template <auto... Kept>                                                                        \
    static Of<VITRINE_LIST arguments Kept...>* with();                                             \
    static void note(TypeBuilder& builder) {                                                       \
      note_default_arguments<first>(builder);                                                      \
      note_default_arguments<second>(builder);                                                     \
      note_last_values<Of<VITRINE_LIST arguments Value...>, TemplateShape, Value...>(builder, count); \
    }                                                                                              \
  };
VITRINE_SHAPE(2, 0, (), (), (), void, void)
VITRINE_SHAPE(3, 1, (class,), (class A,), (A,), A, void)
VITRINE_SHAPE(4, 2, (class, class,), (class A, class B,), (A, B,), A, B)
VITRINE_SHAPE(5, 2, (auto, class,), (WholeNumber auto N, class A,), (N, A,), A, void)
VITRINE_SHAPE(6, 3, (auto, auto, class,), (WholeNumber auto N, WholeNumber auto M, class A,), (N, M, A,), A, void)
#undef VITRINE_SHAPE
#undef VITRINE_LIST
// clang-format on

// T itself may have no type information: it may be incomplete, or from a library without any.
template <class T>
struct VITRINE_HIDDEN LinkerName {};

// Tells the builder of the default values in T's name, innermost first, and of the inline
// namespaces that clang leaves out. Call it before `begin`.
template <class T>
void note_default_arguments([[maybe_unused]] TypeBuilder& builder) {
#if defined(VITRINE_DETAIL_HIDES_INLINE_NAMESPACES)
  if constexpr (!std::is_fundamental_v<T>) builder.note_linker_name(typeid(LinkerName<T>).name());
#endif
  using Core = std::remove_cv_t<std::remove_pointer_t<std::remove_all_extents_t<T>>>;
  if constexpr (!std::is_same_v<Core, T>) {
    note_default_arguments<Core>(builder);
  } else if constexpr (std::is_class_v<T> || std::is_union_v<T>) {
    if constexpr (may_name_foreign_template(type_signature<T>())) {
      [&]<int... Number>(std::integer_sequence<int, Number...>) {
        (TemplateShape<T, Number>::note(builder), ...);
      }(std::make_integer_sequence<int, template_shapes>{});
    }
  }
}

}  // namespace vitrine::detail

#undef VITRINE_DETAIL_HIDES_INLINE_NAMESPACES
