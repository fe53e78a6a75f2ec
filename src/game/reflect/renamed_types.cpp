#include "game/reflect/renamed_types.hpp"

#include <vitrine/detail/type_builder.hpp>

#include "game/reflect/signature_text.hpp"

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
reflect::NameFilter::NameFilter(std::string_view name) : word_(name_as_identifier(name)) {
  if (name.starts_with("std::") || word_ == "long" || name.find(word_) == name.npos) word_.clear();
}

bool reflect::NameFilter::passes(std::string_view signature) const {
  if (signature.find(word_) != signature.npos) return true;
  const std::lock_guard lock(renamed_types().mutex);
  return renamed_types().signatures.contains(signature);
}

}  // namespace vitrine
