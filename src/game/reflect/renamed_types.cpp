#include "game/reflect/renamed_types.hpp"

#include <vitrine/detail/type_builder.hpp>

#include "game/reflect/signature_text.hpp"

#include <algorithm>
#include <mutex>
#include <set>

namespace vitrine {
namespace {

struct RenamedTypes {
  std::mutex mutex;
  std::set<std::string, std::less<>> signatures;
};

// Never destroyed: the destructor of a global may still load a file.
RenamedTypes& renamed_types() {
  static auto* const types = new RenamedTypes;
  return *types;
}

}  // namespace

bool detail::note_as_renamed(const char* signature) noexcept {
  const std::lock_guard lock(renamed_types().mutex);
  renamed_types().signatures.emplace(signature);
  return true;
}

// A normal name has other words than the compiler's only for the language's own types.
reflect::NameFilter::NameFilter(std::string_view name, std::string_view signature)
    : word_(name_as_identifier(name)) {
  if (name.starts_with("std::") || word_ == "long" || name.find(word_) == name.npos) word_.clear();
  if (!name.ends_with('>')) return;
  const auto end = std::find_if(name.rbegin(), name.rend(), is_identifier_character);
  const auto start = std::find_if_not(end, name.rend(), is_identifier_character);
  const std::string_view last(start.base(), end.base());
  if (signature.find(last) != signature.npos) last_argument_ = last;
}

bool reflect::NameFilter::passes(std::string_view signature) const {
  if (signature.find(word_) != signature.npos && signature.find(last_argument_) != signature.npos)
    return true;
  const std::lock_guard lock(renamed_types().mutex);
  return renamed_types().signatures.contains(signature);
}

}  // namespace vitrine
