// Builds a project's C++ into the shared library that the host loads.
#pragma once

#include <vitrine/status.hpp>

#include <string>

#include "base/watch/file_watcher.hpp"
#include "project/build/kit.hpp"
#include "project/build/report.hpp"

namespace vitrine::project {

struct BuildOptions {
  std::string folder;     // of the project
  bool release = false;   // optimised, as for a package; otherwise quick to compile
  std::string toolchain;  // a CMake toolchain file
};

struct Built {
  // Empty for a project with no C++. The next build replaces it, so a host should load a copy.
  std::string library;
  bool changed = false;  // False if it was up to date.
  double seconds = 0;
};

// Blocks, so call it on a worker thread. It waits for any other build of the same project.
Result<Built> build(const Kit& kit, const BuildOptions& options, const Reporter& reporter = {});

[[nodiscard]] bool has_cpp(const std::string& folder);
[[nodiscard]] bool is_cpp_source(const std::string& path);
// The files whose change calls for a build, and project.vitrine.
[[nodiscard]] watch::FileWatcher watch_sources(const std::string& folder);

}  // namespace vitrine::project
