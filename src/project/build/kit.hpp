// Where the engine's parts are. A build folder and an installed prefix have the same layout.
#pragma once

#include <vitrine/status.hpp>

#include <string>
#include <vector>

namespace vitrine::project {

struct Kit {
  std::string prefix;
  std::string host;           // the program vitrine-host
  std::string templates;      // a folder
  std::string cmake_package;  // the folder of vitrine-engine-config.cmake
  std::string compiler;       // that built the host
  std::string objdump;        // Likewise from that machine, so either may be missing here.
  std::string patchelf;
  std::string system;  // as CMake names it: Linux, Windows or Darwin
  std::string processor;
  bool optimised = false;
  std::vector<std::string> library_folders;  // where the host's shared libraries were found
  std::vector<std::string> licences;         // of what is compiled into the host
};

// In `prefix`; by default, the one that this program belongs to.
Result<Kit> find_kit(const std::string& prefix = {});
[[nodiscard]] std::string own_kit_prefix();

}  // namespace vitrine::project
