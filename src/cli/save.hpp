#pragma once

#include <vitrine/snapshot.hpp>

#include <string>

#include "console/symbols/programs.hpp"

namespace vitrine::cli {

// By the extension, or else as .vsnap. Ctrl-C meanwhile leaves no half-written file behind.
void save_file(const Snapshot& snapshot, const std::string& path,
               const symbols::Programs& programs);

}  // namespace vitrine::cli
