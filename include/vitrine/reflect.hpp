// type_of<T>() describes any C++ type, with no macros and no registration: see docs/reflection.md.
#pragma once

#include <vitrine/detail/containers.hpp>
#include <vitrine/detail/enum_search.hpp>
#include <vitrine/detail/listed_members.hpp>
#include <vitrine/detail/look_alikes.hpp>
#include <vitrine/detail/standard_types.hpp>
#include <vitrine/entity.hpp>
#include <vitrine/type_info.hpp>

namespace vitrine {

// The description of T, which stays valid until the program ends. Thread-safe.
template <class T>
[[nodiscard]] VITRINE_HIDDEN const TypeInfo& type_of() {
  static_assert(std::is_object_v<T>, "type_of<T>() takes an object type, not a reference or void");
  static const TypeInfo& info = detail::resolve(detail::type_slot<std::remove_cv_t<T>>);
  return info;
}

// Adds to what Vitrine finds out about T by itself. Write, in T's namespace or as its friend:
//
//   inline void vitrine_describe(vitrine::Description<Body>& type) {
//     type.field("mass", &Body::mass_, {.min = 0, .unit = "kg"});
//   }
template <class T>
class Description {
 public:
  explicit Description(detail::TypeBuilder& target) : builder_(target) {}

  // Replaces the type's name, in the console and in saved files.
  Description& name(std::string_view name) {
    static_cast<void>(&detail::noted_as_renamed<T>);
    builder().set_name(name);
    return *this;
  }

  // Shows a member of T or of its bases. A field that was found already takes the new name.
  template <class Field, class Owner>
  Description& field(std::string_view name, Field Owner::*member, const FieldHints& hints = {}) {
    builder().add_field(name, offset_of<Field>(member), detail::type_slot<std::remove_cv_t<Field>>,
                        hints);
    return *this;
  }

  // Sets the hints of a field, and leaves the other fields as they are.
  template <class Field, class Owner>
  Description& hints(Field Owner::*member, const FieldHints& hints) {
    builder().set_hints(offset_of<Field>(member), detail::type_slot<std::remove_cv_t<Field>>,
                        hints);
    return *this;
  }

  // Shows what `get(const T&)` returns as a field, which `set(T&, value)` sets. Each is a member
  // function, a function, or a lambda. A `set` that returns bool refuses a value with false.
  template <class Get, class Set>
    requires detail::Setter<Set, T, Get>
  Description& property(std::string_view name, Get get, Set set, const FieldHints& hints = {}) {
    const detail::Accessors<T, Get, Set> accessors{get, set};
    builder().add_property(name, accessors.access(), hints);
    return *this;
  }

  // The same for a value that follows from the others, and is only shown.
  template <class Get>
  Description& property(std::string_view name, Get get, const FieldHints& hints = {}) {
    const detail::Accessors<T, Get, std::nullptr_t> accessors{get, nullptr};
    builder().add_property(name, accessors.access(), hints);
    return *this;
  }

  // Shows, saves and edits the whole object as what `save(const T&)` returns, from which
  // `load(T&, value)` sets it again. They are functions like those of a property.
  template <class Save, class Load>
    requires detail::Setter<Load, T, Save>
  Description& hooks(Save save, Load load) {
    const detail::Accessors<T, Save, Load> accessors{save, load};
    builder().set_proxy(accessors.access());
    return *this;
  }

  // For a type with no default constructor: a lambda without captures that returns an object to
  // load into.
  template <class Make>
    requires std::is_same_v<decltype(Make{}()), T>
  Description& blank(Make) {
    builder().info().operations.construct = [](const TypeInfo&, void* raw) {
      ::new (raw) T(Make{}());
    };
    return *this;
  }

  // Promises that the object's bytes hold no address and mean the same in every build, so that
  // saves may hold those that are not among its fields.
  Description& save_bytes()
    requires detail::Trivial<T>
  {
    builder().save_bytes();
    return *this;
  }

  // Names a value of an enum that lies outside the values that are searched, or gives a value
  // another name. The last name given is shown, and all are read.
  template <class Enum>
    requires std::is_enum_v<Enum> && std::is_same_v<Enum, T>
  Description& enumerator(std::string_view name, Enum value) {
    builder().add_enumerator(name, static_cast<std::int64_t>(value));
    return *this;
  }

 private:
  friend struct detail::FieldList;

  template <class Field, class Class = T>
  static std::size_t offset_of(std::type_identity_t<Field Class::*> member) {
    static_assert(std::is_object_v<Field>, "a field is a data member, not a function");
    return detail::TypeBuilder::offset_of(&member);
  }

  detail::TypeBuilder& builder() {
    detail::note_as_described<T>();
    return builder_;
  }

  detail::TypeBuilder& builder_;
};

namespace detail {

template <class T>
consteval Kind scalar_kind() {
  if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, Bit>) {
    return Kind::boolean;
  } else if constexpr (std::is_same_v<T, char>) {
    return Kind::character;
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    return sizeof(T) == 4 ? Kind::float32 : Kind::float64;
  } else if constexpr ((std::is_integral_v<T> && sizeof(T) <= 8) || std::is_same_v<T, std::byte>) {
    const int first = static_cast<int>(std::is_signed_v<T> ? Kind::int8 : Kind::uint8);
    return static_cast<Kind>(first + (sizeof(T) > 1) + (sizeof(T) > 2) + (sizeof(T) > 4));
  } else if constexpr (std::is_pointer_v<T>) {
    return Kind::pointer;
  } else {
    return Kind::opaque;
  }
}

#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wenum-constexpr-conversion"
#endif

// Clang refuses values beyond the range of an enum that has no fixed underlying type.
template <class T, std::uint64_t Value>
consteval T enum_value_or_zero() {
  using Integer = std::underlying_type_t<T>;
  if constexpr (requires { typename std::integral_constant<T, static_cast<T>(Integer(Value))>; }) {
    return static_cast<T>(Integer(Value));
  }
  return T{};
}

template <class T, std::uint64_t... Values>
consteval const char* enumerator_signature(EnumValues<Values...>) {
  using Integer = std::underlying_type_t<T>;
#if defined(__clang__)
  if constexpr (!requires { T{Integer{}}; }) {
    return value_signature<enum_value_or_zero<T, Values>()...>();
  } else
#endif
    return value_signature<static_cast<T>(Integer(Values))...>();
}

template <class T, std::uint64_t Value>
consteval bool has_enumerator() {
  constexpr T value = enum_value_or_zero<T, Value>();
  return static_cast<std::uint64_t>(value) == Value && ends_with_name<value>();
}

#if defined(__clang__)
#pragma clang diagnostic pop
#endif

// Adds the list that counts on through `Second`, if there is one.
template <class T, std::uint64_t Second>
VITRINE_HIDDEN void describe_enum_run(TypeBuilder& builder) {
  if constexpr (has_enumerator<T, Second>()) {
    builder.add_enumerator_run(
        enumerator_signature<T>(enum_run<Second>(std::make_index_sequence<enum_run_length>{})),
        Second);
    describe_enum_run<T, Second + enum_run_length>(builder);
  }
}

template <class T, std::uint64_t... Second>
VITRINE_HIDDEN void describe_enum_runs(TypeBuilder& builder, EnumValues<Second...>) {
  if constexpr (may_list_a_name(enumerator_signature<T>(EnumValues<Second...>{})))
    (describe_enum_run<T, Second>(builder), ...);
}

template <class T>
VITRINE_HIDDEN void describe_enum(TypeBuilder& builder) {
  using Search = EnumSearch<sizeof(T)>;
  // Clang makes the enumerators of an enum within a template only once a name is looked up in it.
  static_assert(!requires { T::vitrine_no_such_enumerator; });
  builder.begin_scalar(type_signature<T>(), sizeof(T), alignof(T), Kind::enumeration);
  builder.set_enumerators(type_slot<std::underlying_type_t<T>>,
                          enumerator_signature<T>(typename Search::Candidates{}));
  if constexpr (sizeof(T) > 1) describe_enum_runs<T>(builder, typename Search::Seconds{});
}

template <class T, class... Field>
VITRINE_HIDDEN void describe_fields(TypeBuilder& builder, const Members<Field...>& members) {
  TypeSlot* const types[] = {&type_slot<std::remove_cv_t<Field>>...};
  builder.set_fields(field_signature<T>(), members.addresses, types, sizeof...(Field));
}

template <class T>
concept HasFieldList = requires(Description<T>& description) { FieldList{} % description; };

// False if nothing can be seen of it. Its members come last, since not every compiler tells them.
template <class T>
VITRINE_HIDDEN bool describe_by_abilities(TypeBuilder& builder) {
  if constexpr (std::is_empty_v<T> || !(std::is_class_v<T> || std::is_union_v<T>)) {
    return false;
  } else if constexpr (Container<T>) {
    return describe_container<T>(builder), true;
  } else if constexpr (is_standard_type<T>) {
    return describe_standard_type<T>(builder);
  } else {
    if (describe_look_alike<T>(builder)) return true;
    if constexpr (requires { requires !HasFieldList<T> && HasKnownMembers<T>; }) {
      return describe_members<T>(builder);
    } else {
      return false;
    }
  }
}

template <class T>
VITRINE_HIDDEN void describe_object(TypeBuilder& builder) {
  TypeInfo& info = builder.begin(type_signature<T>(), sizeof(T), alignof(T), Kind::opaque);
  set_lifetime<T>(info);
  info.polymorphic = std::is_polymorphic_v<T>;
  if constexpr (requires { &Contents<T>::describe; }) {
    Contents<T>::describe(builder, info);
  } else {
    if constexpr (PlainStruct<T>) {
      describe_fields<T>(builder, BindingOf<T>::members(*static_cast<T*>(builder.sample())));
    } else {
      if constexpr (Trivial<T>) set_clear_padding<T>(info.operations);
      info.empty = std::is_empty_v<T>;
      if (info.empty) info.kind = Kind::structure;
      const auto clear_own_padding = info.operations.clear_padding;
      const bool is_seen = describe_by_abilities<T>(builder);
      if (is_seen) builder.mark_as_guessed(clear_own_padding);
      info.may_hide_members = !is_seen;
    }
    if constexpr (std::is_class_v<T> || std::is_union_v<T>) text::set_text<T>(info.operations);
    if constexpr (std::is_same_v<T, long double>) info.operations.text = &long_double_text;
  }
}

// The most common types are described once, in the library.
void describe_string(TypeBuilder& builder);
void describe_entity(TypeBuilder& builder);

template <class T>
void describe_type(TypeBuilder& builder) {
  if constexpr (constexpr Kind kind = scalar_kind<T>(); kind != Kind::opaque) {
    if constexpr (kind == Kind::pointer) note_default_arguments<T>(builder);
    builder.begin_scalar(type_signature<std::conditional_t<kind == Kind::boolean, bool, T>>(),
                         sizeof(T), alignof(T), kind);
  } else if constexpr (std::is_same_v<T, std::string>) {
    describe_string(builder);
  } else if constexpr (std::is_same_v<T, Entity>) {
    describe_entity(builder);
  } else {
    note_default_arguments<T>(builder);
    if constexpr (std::is_array_v<T>) {
      builder.begin(type_signature<T>(), sizeof(T), alignof(T), Kind::array);
      builder.set_array(type_slot<std::remove_extent_t<T>>, std::extent_v<T>);
    } else if constexpr (std::is_enum_v<T>) {
      describe_enum<T>(builder);
    } else {
      describe_object<T>(builder);
    }
    Description<T> description(builder);
    if constexpr (HasFieldList<T>) FieldList{} % description;
    if constexpr (requires { vitrine_describe(description); }) vitrine_describe(description);
  }
}

}  // namespace detail

}  // namespace vitrine

// Lists up to 64 members of a class, which may be inherited or bit-fields. Write it beside the
// class, or after `friend` within it to reach private members:
//
//   friend VITRINE_FIELDS(Health, hp_, max_);
#define VITRINE_FIELDS(Type, ...) VITRINE_DETAIL_FIELDS(Type, __VA_ARGS__)
