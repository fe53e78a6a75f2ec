// Puts the program and the shared libraries that it needs into a package, so that they find each
// other wherever the folder goes.
#pragma once

#include "project/build/files.hpp"
#include "project/build/kit.hpp"
#include "project/build/report.hpp"

namespace vitrine::project {

struct Bundle {
  fs::path program;                 // relative to the package
  fs::path game_library;            // likewise; empty for none
  std::vector<fs::path> libraries;  // where each came from
};

// `game_library` may be empty. `name` is the program's, with no ending.
Result<Bundle> bundle_program(const Kit& kit, const fs::path& game_library, const fs::path& package,
                              std::string name, const Reporter& reporter);

// Whether every machine has its own: the C and C++ runtimes, drivers, and what drivers link to.
[[nodiscard]] bool belongs_to_system(std::string_view system, std::string_view library);

}  // namespace vitrine::project
