// Makes a folder and an archive that run on a machine with no Vitrine on it.
#pragma once

#include <vitrine/status.hpp>

#include <cstdint>
#include <string>
#include <vector>

#include "project/build/kit.hpp"
#include "project/build/report.hpp"

namespace vitrine::project {

struct PackageOptions {
  std::string folder;     // of the project
  std::string output;     // the package's folder; by default dist/NAME-SYSTEM-PROCESSOR
  std::string toolchain;  // a CMake toolchain file for the kit's system
};

struct Package {
  std::string folder;
  std::string archive;
  std::string program;
  std::vector<std::string> libraries;  // the names of those that it bundles
  std::uint64_t archive_bytes = 0;
};

// For the system that `kit` was built for. Blocks, so call it on a worker thread. It replaces an
// earlier package once the new one is whole, and keeps what has been added to its folder.
Result<Package> package(const Kit& kit, const PackageOptions& options,
                        const Reporter& reporter = {});

}  // namespace vitrine::project
