// The members of any class, where the compiler tells them: through C++26 reflection, or clang's
// __builtin_dump_struct. src/game/reflect/found_members.cpp decides whether they are safe to use.
#pragma once

#include <vitrine/detail/default_arguments.hpp>
#include <vitrine/detail/plain_struct.hpp>
#include <vitrine/detail/type_builder.hpp>

#include <array>
#include <type_traits>

#if defined(__cpp_impl_reflection) && __has_include(<meta>)
#include <meta>
#define VITRINE_DETAIL_REFLECTS_MEMBERS
#elif defined(__clang__) && __clang_major__ >= 15
#define VITRINE_DETAIL_DUMPS_MEMBERS
#endif

namespace vitrine {

// Set this to false for a class whose members Vitrine is not to look for, with any compiler.
template <class T>
inline constexpr bool enable_members = true;

}  // namespace vitrine

namespace vitrine::detail {

template <class T>
concept Complete = requires { sizeof(T); };

template <class T>
inline constexpr bool is_library_type = is_library_name(type_signature<T>() + type_name_start);

template <class T>
concept ForeignClass =
    std::is_class_v<T> && !std::is_abstract_v<T> && !is_library_type<T> && enable_members<T>;

// Even to ask for the size of a std::pair<int, Undefined> is an error, so its arguments come first.
// Other templates may take an undefined tag, and are doubted only behind a pointer that owns.
template <class T, bool IsPointee = false>
inline constexpr bool lacks_definition = std::is_class_v<T> && !Complete<T>;

template <class T, bool IsPointee>
inline constexpr bool lacks_definition<const T, IsPointee> = lacks_definition<T, IsPointee>;

template <class T, std::size_t Count, bool IsPointee>
inline constexpr bool lacks_definition<std::array<T, Count>, IsPointee> =
    lacks_definition<T, IsPointee>;

template <template <class...> class Template, class... Part, bool IsPointee>
inline constexpr bool lacks_definition<Template<Part...>, IsPointee> = [] {
  using T = Template<Part...>;
  if constexpr (IsPointee || is_standard_type<T>) {
    constexpr bool behind_pointer = IsPointee || names_owning_pointer(type_signature<T>());
    if constexpr ((lacks_definition<Part, behind_pointer> || ...)) {
      return true;
    } else {  // NOLINT(readability-misleading-indentation): a false alarm in clang-tidy 16
      return !Complete<T>;
    }
  } else {
    return !Complete<T>;
  }
}();

template <class T>
concept Undefined = lacks_definition<std::remove_cv_t<std::remove_all_extents_t<T>>>;

template <class T>
VITRINE_HIDDEN void describe_undefined(TypeBuilder& builder) {
  note_default_arguments<T>(builder);
  builder.begin(type_signature<T>(), sizeof(T), alignof(T), Kind::opaque).may_hide_members = true;
}

template <class T>
VITRINE_HIDDEN inline TypeSlot undefined_slot{&describe_undefined<T>, nullptr};

// Null for what only a reference can refer to.
template <class T>
VITRINE_HIDDEN TypeSlot* member_slot() {
  if constexpr (!std::is_object_v<T> || !Complete<T>) {
    return nullptr;
  } else if constexpr (Undefined<T>) {
    return &undefined_slot<std::remove_cv_t<T>>;
  } else {
    return &type_slot<std::remove_cv_t<T>>;
  }
}

#if defined(VITRINE_DETAIL_REFLECTS_MEMBERS)

inline constexpr bool sees_class_members = true;

struct ReflectedMember {
  std::meta::info type;
  const char* name;
  std::size_t first_bit;
  std::size_t bits;
};

// Adds those of its bases, and then its own. False if one of them has no fixed place or no name.
consteval bool reflect_members(std::meta::info type, std::size_t first_bit,
                               std::vector<ReflectedMember>& found) {
  namespace meta = std::meta;
  const auto all = meta::access_context::unchecked();
  const auto place_of = [&](meta::info part) {
    return first_bit + static_cast<std::size_t>(meta::offset_of(part).total_bits());
  };
  for (const meta::info base : meta::bases_of(type, all)) {
    const meta::info inherited = meta::type_of(base);
    if (meta::is_empty_type(inherited)) continue;
    if (meta::is_virtual(base) ||
        meta::extract<bool>(meta::substitute(^^is_library_type,
                                             {
                                                 inherited})) ||
        !reflect_members(inherited, place_of(base), found))
      return false;
  }
  for (const meta::info member : meta::nonstatic_data_members_of(type, all)) {
    const meta::info held = meta::type_of(member);
    if (meta::is_reference_type(held)) return false;
    if (meta::has_identifier(member)) {
      found.push_back({held, std::define_static_string(meta::identifier_of(member)),
                       place_of(member),
                       meta::is_bit_field(member) ? meta::bit_size_of(member) : 0});
    } else if (!meta::is_class_type(held) || !reflect_members(held, place_of(member), found)) {
      return false;
    }
  }
  return true;
}

template <class T>
inline constexpr std::span<const ReflectedMember> reflected_members = []() consteval {
  std::vector<ReflectedMember> found;
  if (!reflect_members(^^T, 0, found)) found.clear();
  return std::define_static_array(found);
}();

template <class T, std::size_t Index>
using ReflectedType = typename[:reflected_members<T>[Index].type:];

template <class T>
consteval std::size_t reflected_count() {
  return reflected_members<T>.size();
}

template <class T>
concept HasKnownMembers = ForeignClass<T> && reflected_count<T>() != 0;

template <class T, class Test>
consteval bool all_members_pass() {
  return []<std::size_t... Index>(std::index_sequence<Index...>) {
    return (Test::template accepts<ReflectedType<T, Index>>() && ...);
  }(std::make_index_sequence<reflected_count<T>()>{});
}

template <class T>
consteval FoundMember reflected_place(std::size_t index) {
  const ReflectedMember& member = reflected_members<T>[index];
  return {.name = member.name, .first_bit = member.first_bit, .bits = member.bits};
}

template <class T>
VITRINE_HIDDEN bool describe_members(TypeBuilder& builder) {
  return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    FoundMember members[] = {reflected_place<T>(Index)...};
    ((members[Index].type = member_slot<ReflectedType<T, Index>>()), ...);
    return builder.set_members(members);
  }(std::make_index_sequence<reflected_count<T>()>{});
}

#elif defined(VITRINE_DETAIL_DUMPS_MEMBERS)

inline constexpr bool sees_class_members = true;

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Waddress-of-packed-member"
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
#pragma clang diagnostic ignored "-Wundefined-internal"
#pragma clang diagnostic ignored "-Wundefined-var-template"

// Sorts the calls that the builtin would make to printf. It gives a number as it is, and a class or
// an array by its address. A plain struct it does not give at all, but goes on with its members.
template <class Reader>
struct DumpCalls {
  using Text = const char*;
  Reader& reader;

  constexpr void operator()(Text, Text = nullptr) const {}
  constexpr void operator()(Text, Text indent, Text base) const { reader.open(indent, base, {}); }
  constexpr void operator()(Text, Text indent, Text type, Text name) const {
    reader.open(indent, type, name);
  }
  template <class Member>
  constexpr void operator()(Text, Text indent, Text, Text name, const Member& member) const {
    reader.member(indent, name, __builtin_addressof(member));
  }
  template <class Member>
  constexpr void operator()(Text, Text indent, Text, Text name, Member*&& address) const {
    reader.member(indent, name, address);
  }
  template <class Member>
  constexpr void operator()(Text, Text indent, Text, Text name, std::size_t bits,
                            Member value) const {
    reader.bit_field(indent, name, bits, value);
  }
};

// The object is no real one. It is const, so that a smart pointer's operator& is not called.
template <class T, class Reader>
__attribute__((no_sanitize("undefined"))) constexpr Reader dump_members(const T* object,
                                                                        Reader reader) {
  __builtin_dump_struct(object, DumpCalls<Reader>{reader});
  return reader;
}

// What can be learnt while compiling. It is no constant for a class with bit-fields or references.
struct MemberSurvey {
  const volatile void* with_destructor[32] = {};
  std::size_t count = 0;
  std::size_t library_depth = 0;
  bool inherits_from_library = false;

  constexpr bool is_in_library_base(const char* indent) {
    if (__builtin_strlen(indent) <= library_depth) library_depth = 0;
    return library_depth != 0;
  }
  constexpr void open(const char* indent, const char* type, const char* name) {
    if (!is_in_library_base(indent) && name == nullptr && is_library_name(type))
      library_depth = __builtin_strlen(indent);
  }
  template <class Member>
  constexpr void member(const char* indent, const char*, Member* address) {
    inherits_from_library = inherits_from_library || is_in_library_base(indent);
    if constexpr (std::is_class_v<Member> && Complete<Member>) {
      if (!std::is_trivially_copyable_v<Member> && count < 32) with_destructor[count++] = address;
    }
  }
  constexpr void bit_field(const char*, const char*, std::size_t, auto) {}
};

template <class T>
consteval bool is_known_to_be_unsafe() {
  if constexpr (requires {
                  typename Constant<detail::dump_members(
                      __builtin_addressof(vitrine_sample<T>.object), MemberSurvey{})>;
                }) {
    constexpr MemberSurvey survey =
        detail::dump_members(__builtin_addressof(vitrine_sample<T>.object), MemberSurvey{});
    // Only the path in its address shows that a member is alone in an anonymous union.
    return survey.inherits_from_library || passes_anonymous_member(value_signature<survey>());
  }
  return false;
}

template <class T>
concept HasKnownMembers = ForeignClass<T> && !is_known_to_be_unsafe<T>();

template <class Test>
struct MemberTest {
  bool passed = true;

  constexpr void open(const char*, const char*, const char*) {}
  template <class Member>
  constexpr void member(const char*, const char*, Member*) {
    passed = passed && Test::template accepts<Member>();
  }
  constexpr void bit_field(const char*, const char*, std::size_t, auto) {}
};

template <class T, class Test>
consteval bool all_members_pass() {
  return requires {
    requires std::bool_constant<detail::dump_members(__builtin_addressof(vitrine_sample<T>.object),
                                                     MemberTest<Test>{})
                                    .passed>::value;
  };
}

struct VITRINE_HIDDEN MemberWriter {
  MemberDump& dump;

  void open(const char* indent, const char* type, const char* name) {
    add_line(dump, {.indent = indent, .name = name, .spelled_type = type});
  }
  template <class Member>
  void member(const char* indent, const char* name, Member* address) {
    DumpedLine line{.indent = indent, .name = name, .type = member_slot<Member>()};
    if constexpr (std::is_object_v<Member>) line.address = address;
    if constexpr (std::extent_v<Member> != 0 && !Undefined<Member>) {
      using Element = std::remove_cv_t<std::remove_extent_t<Member>>;
      line.as_std_array = &type_slot<std::array<Element, std::extent_v<Member>>>;
    }
    add_line(dump, line);
  }
  template <class Member>
  void bit_field(const char* indent, const char* name, std::size_t bits, Member value) {
    add_line(dump, {.indent = indent,
                    .name = name,
                    .type = member_slot<Member>(),
                    .bits = bits,
                    .value = static_cast<std::uint64_t>(value)});
  }
};

VITRINE_HIDDEN inline const DescribedStruct* newest_described = nullptr;

template <class T>
VITRINE_HIDDEN inline const DescribedStruct described_struct{newest_described, type_slot<T>,
                                                             type_signature<T>()};

template <class T>
VITRINE_HIDDEN bool describe_members(TypeBuilder& builder) {
  const DumpMembers dump = [](const void* object, MemberDump& lines) {
    detail::dump_members(static_cast<const T*>(object), MemberWriter{lines});
  };
  return builder.set_dumped_members(dump, newest_described);
}

#pragma clang diagnostic pop

#else

inline constexpr bool sees_class_members = false;

template <class T>
concept HasKnownMembers = false;

template <class T, class Test>
consteval bool all_members_pass();

template <class T>
bool describe_members(TypeBuilder& builder);

#endif

// To compile a call of it is enough.
template <class T>
void note_as_described() {
#if defined(VITRINE_DETAIL_DUMPS_MEMBERS)
  if constexpr (std::is_aggregate_v<T>) static_cast<void>(&described_struct<T>);
#endif
}

}  // namespace vitrine::detail

#undef VITRINE_DETAIL_REFLECTS_MEMBERS
#undef VITRINE_DETAIL_DUMPS_MEMBERS
