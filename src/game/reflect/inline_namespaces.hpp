// Clang prints lib::v2::Key as lib::Key if v2 is inline, and other compilers do not. The name that
// it gives the linker has the namespace, so it is put back from there.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vitrine::reflect {

struct FullNames {
  std::vector<std::string> all;
  std::vector<std::string> enums;  // Of the values among the arguments, in their order.
};

// Adds each qualified name in a mangled type.
void add_full_names(FullNames& names, const char* mangled);

// Takes a normal name. What it puts back is remembered for the next function.
std::string with_inline_namespaces(std::string name, const FullNames& full_names);
// For a name in a file that clang has spelled.
std::string with_known_inline_namespaces(std::string_view name);

}  // namespace vitrine::reflect
