// Finds types by name without describing them all, which would make a World's first spawn slow.
#pragma once

#include <string>
#include <string_view>

namespace vitrine::reflect {

class NameFilter {
 public:
  explicit NameFilter(std::string_view name);

  // False only if the type of this type_signature() cannot have the name, however it is spelled.
  [[nodiscard]] bool passes(std::string_view signature) const;

 private:
  std::string word_;  // That every spelling has; it may be empty.
};

}  // namespace vitrine::reflect
