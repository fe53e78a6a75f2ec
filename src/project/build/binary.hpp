// What a program or a shared library says about the libraries that it needs, as the tools of its
// system read and change it. None of them is a compiler or CMake, which a Lua project does without.
#pragma once

#include "project/build/files.hpp"
#include "project/build/kit.hpp"

namespace vitrine::project {

struct Binary {
  std::string format;  // such as "elf64-x86-64"
  std::vector<std::string> needed;
  std::vector<std::string> search_paths;  // In ELF, each is a list with colons.
};

// ELF, PE or Mach-O.
Result<Binary> read_binary(const Kit& kit, const fs::path& file);
// For ELF. It also holds for the libraries that the file needs.
Status set_search_path(const Kit& kit, const fs::path& file, const std::string& path);
// For Mach-O. They are then looked for in `folder`.
Status move_dylibs(const fs::path& file, const std::vector<std::string>& dylibs,
                   const std::string& folder);

}  // namespace vitrine::project
