#include "game/reflect/inline_namespaces.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>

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

// The outermost scope must agree, since a function around a local type looks like a namespace.
bool lacks_only_inner_scopes(std::string_view name, std::string_view full) {
  for (bool is_first = true; name != full; is_first = false) {
    const std::size_t end = full.find("::");
    if (end == full.npos) return false;
    const std::string_view scope = full.substr(0, end + 2);
    if (name.starts_with(scope)) {
      name.remove_prefix(scope.size());
    } else if (is_first) {
      return false;
    }
    full.remove_prefix(scope.size());
  }
  return true;
}

}  // namespace

void add_full_names([[maybe_unused]] std::vector<std::string>& names,
                    [[maybe_unused]] const char* mangled) {
#if __has_include(<cxxabi.h>)
  const std::unique_ptr<char, void (*)(void*)> text{
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), [](void* held) { std::free(held); }};
  with_each_name(text ? text.get() : "", [&](std::string_view name) {
    if (!name.starts_with("std::") && !contains(names, name)) names.emplace_back(name);
    return name;
  });
#endif
}

std::string with_inline_namespaces(std::string name, const std::vector<std::string>& full_names) {
  if (full_names.empty()) return name;
  return with_each_name(name, [&](std::string_view part) -> std::string_view {
    if (contains(full_names, part)) return part;
    const std::string* full = first_where(
        full_names, [&](const std::string& one) { return lacks_only_inner_scopes(part, one); });
    if (full == nullptr) return part;
    const std::lock_guard lock(known_spellings().mutex);
    known_spellings().full_by_short.emplace(part, *full);
    return *full;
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
