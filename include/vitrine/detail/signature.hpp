// The compiler spells out template arguments in a function's signature. That text is the source of
// every type, field and enumerator name; src/game/reflect parses it at run time, to keep builds
// quick.
#pragma once

#include <vitrine/detail/requirements.hpp>

#include <cstddef>
#include <initializer_list>
#include <string_view>

// Keeps the dynamic linker from merging what two libraries know about a type of one name.
#if defined(_WIN32)
#define VITRINE_HIDDEN
#else
#define VITRINE_HIDDEN __attribute__((visibility("hidden")))
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#define VITRINE_SIGNATURE __FUNCSIG__
#else
#define VITRINE_SIGNATURE __PRETTY_FUNCTION__
#endif

namespace vitrine::detail {

template <class T>
consteval const char* type_signature() {
  return VITRINE_SIGNATURE;
}

template <auto... Values>
consteval const char* value_signature() {
  return VITRINE_SIGNATURE;
}

template <class... Types>
consteval const char* types_signature() {
  return VITRINE_SIGNATURE;
}

// Given the addresses alone, MSVC is known to mix up the names of different structs.
template <class Owner, auto Addresses>
consteval const char* members_signature() {
  return VITRINE_SIGNATURE;
}

// An enumerator ends the signature with its name, and any other value with a number.
template <auto Value>
consteval bool ends_with_name() {
  const char* end = VITRINE_SIGNATURE + sizeof(VITRINE_SIGNATURE) - 2;
  while (*end != ']' && *end != '>') --end;
  const char* start = end;
  while (start[-1] != ' ' && start[-1] != ':' && start[-1] != ')' && start[-1] != '<') --start;
  return *start != '-' && (*start < '0' || *start > '9');
}

// False only if a list of values has no enumerator. It spares most enums a test of each value.
constexpr bool may_list_a_name(const char* signature) {
  for (const char* end = signature; *end != '\0';) {
    while (*++end != ',' && *end != '\0') {
    }
    const char* at = end - 1;
    while ((*at >= '0' && *at <= '9') || *at == '}' || *at == '>' || *at == ']') --at;
    if (*at != ')' && *at != '-' && *at != ' ' && *at != '<') return true;
  }
  return false;
}

// What follows `prefix` in `text`, or null if `text` starts otherwise.
constexpr const char* after_prefix(const char* text, const char* prefix) {
  for (; *prefix != '\0'; ++text, ++prefix) {
    if (*text != *prefix) return nullptr;
  }
  return text;
}

constexpr const char* after_first(const char* text, const char* part) {
  for (; *text != '\0'; ++text) {
    if (*text != *part) continue;
    if (const char* rest = after_prefix(text, part)) return rest;
  }
  return nullptr;
}

inline constexpr std::ptrdiff_t type_name_start = [] {
  const char* text = type_signature<double>();
  return after_first(text, "double") - text - 6;
}();

constexpr bool names_standard_type(const char* signature) {
  const char* name = signature + type_name_start;
  return after_prefix(name, "std::") || after_prefix(name, "class std::") ||
         after_prefix(name, "struct std::");
}

// Whether two types have the same outermost namespace, or both have none.
constexpr bool share_outer_namespace(const char* first, const char* second) {
  const auto scope_of = [](const char* signature) {
    const char* name = signature + type_name_start;
    for (const char* word : {"class ", "struct "}) {
      if (const char* rest = after_prefix(name, word)) name = rest;
    }
    const std::string_view text = name;
    const std::size_t end = text.find_first_of(":<]");
    return text.substr(0, end != text.npos && text[end] == ':' ? end : 0);
  };
  return scope_of(first) == scope_of(second);
}

// Of the standard library, the C library or Vitrine, whose private members are nobody's business.
constexpr bool is_library_name(const char* name) {
  return after_prefix(name, "std::") || after_prefix(name, "__") || after_prefix(name, "vitrine::");
}

constexpr bool names_owning_pointer(const char* signature) {
  const char* arguments = after_first(signature + type_name_start, "<");
  return after_first(signature + type_name_start, "_ptr<") == arguments;
}

// False only if no template but the standard library's is named.
constexpr bool may_name_foreign_template(const char* signature) {
  const char* arguments = after_first(signature + type_name_start, "<");
  return arguments != nullptr && (!names_standard_type(signature) || after_first(arguments, "<"));
}

// Whether a signature of clang's has an address that leads through one: `&object..value` in
// version 16.
constexpr bool passes_anonymous_member(const char* signature) {
  return after_first(signature, "..") || after_first(signature, "(anonymous union");
}

constexpr bool names_anonymous_member(const char* signature) {
  const char* name = signature + type_name_start;
  return after_first(name, "<unnamed") || after_first(name, "(anonymous union") ||
         after_first(name, "(anonymous struct");
}

template <class T>
inline constexpr bool is_standard_type = names_standard_type(type_signature<T>());

}  // namespace vitrine::detail
