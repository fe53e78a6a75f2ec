#include "game/reflect/inline_namespaces.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <span>

#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#endif

#include "base/lists.hpp"
#include "game/reflect/signature_text.hpp"

namespace vitrine::reflect {
namespace {

struct KnownSpellings {
  std::mutex mutex;
  std::map<std::string, std::string, std::less<>> full_by_short;
};

// Never destroyed: the destructor of a global may still load a file.
KnownSpellings& known_spellings() {
  static auto* const known = new KnownSpellings;
  return *known;
}

// The text with replace(name) in place of each word or qualified name.
template <class F>
std::string with_each_name(std::string_view text, F replace) {
  const auto is_in_name = [](char c) { return c == ':' || is_identifier_character(c); };
  std::string result;
  while (!text.empty()) {
    const auto size =
        static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_name) - text.begin());
    result += size != 0 ? replace(text.substr(0, size)) : text.substr(0, 1);
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return result;
}

bool lacks_only_scopes(std::string_view name, std::string_view full) {
  while (name != full) {
    const std::size_t end = full.find("::");
    if (end == full.npos) return false;
    const std::string_view scope = full.substr(0, end + 2);
    if (name.starts_with(scope)) name.remove_prefix(scope.size());
    full.remove_prefix(scope.size());
  }
  return true;
}

// No name has the function around a local type. Once demangled, `main` and a C function look like
// namespaces, and any other leaves "::" behind its parameters.
[[maybe_unused]] std::string_view without_function(std::string_view name,
                                                   std::string_view mangled) {
  const std::size_t end = name.find("::");
  if (end == name.npos) return name;
  const std::string local = "Z" + std::to_string(end) + std::string(name.substr(0, end)) + "E";
  return end == 0 || mangled.find(local) != mangled.npos ? name.substr(end + 2) : name;
}

// Of a name within a demangled type, as in "Flag<(Team)1>".
[[maybe_unused]] bool is_cast(std::string_view name) {
  const std::string_view after = name.data() + name.size();
  return after.starts_with(')') && after.find_first_of("-0123456789") == 1;
}

std::string_view scope_of(std::string_view name) { return name.substr(0, name.rfind(':') + 1); }

// Empty if it is none. One of an unscoped enum could be any enum's, so it goes by their order: the
// first that fits is taken off `enums`, with those before it.
std::string take_full_enumerator(std::string_view name, std::span<const std::string>& enums) {
  const std::string_view own = name.substr(scope_of(name).size());
  for (std::size_t at = 0; is_identifier(own) && at < enums.size(); ++at) {
    const std::string& type = enums[at];
    const std::string_view type_word = std::string_view(type).substr(scope_of(type).size());
    const bool is_scoped =
        ("::" + std::string(scope_of(name))).ends_with("::" + std::string(type_word) + "::");
    std::string full = (is_scoped ? type + "::" : std::string(scope_of(type))).append(own);
    if (!lacks_only_scopes(name, full)) continue;
    enums = enums.subspan(at + 1);
    return full;
  }
  return {};
}

}  // namespace

void add_full_names([[maybe_unused]] FullNames& names, [[maybe_unused]] const char* mangled) {
#if __has_include(<cxxabi.h>)
  const std::unique_ptr<char, void (*)(void*)> text{
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), [](void* held) { std::free(held); }};
  with_each_name(text ? text.get() : "", [&](std::string_view name) {
    if (name.starts_with("std::")) return name;
    for (const std::string_view spelled : {name, without_function(name, mangled)}) {
      if (!contains(names.all, spelled)) names.all.emplace_back(spelled);
    }
    if (!is_cast(name)) return name;
    const std::string_view before(text.get(), name.data());
    names.enums.emplace_back(
        before.ends_with("(anonymous namespace)") ? name : without_function(name, mangled));
    return name;
  });
#endif
}

std::string with_inline_namespaces(std::string name, const FullNames& full_names) {
  if (full_names.all.empty()) return name;
  std::span<const std::string> enums = full_names.enums;
  return with_each_name(name, [&](std::string_view part) {
    if (contains(full_names.all, part)) return std::string(part);
    const std::string* type = first_where(full_names.all, [&](const std::string& one) {
      return lacks_only_scopes(part, one) && name.find(one) == name.npos;
    });
    std::string full = type != nullptr ? *type : take_full_enumerator(part, enums);
    if (full.empty() || full == part) return std::string(part);
    const std::lock_guard lock(known_spellings().mutex);
    known_spellings().full_by_short.emplace(part, full);
    return full;
  });
}

std::string with_known_inline_namespaces(std::string_view name) {
  const std::lock_guard lock(known_spellings().mutex);
  const auto& known = known_spellings().full_by_short;
  if (known.empty()) return std::string(name);
  return with_each_name(name, [&](std::string_view part) -> std::string_view {
    const auto found = known.find(part);
    return found != known.end() ? found->second : part;
  });
}

}  // namespace vitrine::reflect
