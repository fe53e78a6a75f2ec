// Finds types by name without describing them all, which would make a World's first spawn slow.
#pragma once

#include <string>
#include <string_view>

namespace vitrine::reflect {

class NameFilter {
 public:
  // `signature` is that of a type with this name, if one is known.
  explicit NameFilter(std::string_view name, std::string_view signature = {});

  // False only if the type of this type_signature() cannot have the name, however it is spelled.
  [[nodiscard]] bool passes(std::string_view signature) const;

 private:
  // That every spelling has; they may be empty.
  std::string word_;
  std::string last_argument_;  // Its last word, which tells the instances of a template apart.
};

}  // namespace vitrine::reflect
