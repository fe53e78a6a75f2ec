#pragma once

#include <vitrine/snapshot.hpp>

#include <string>

namespace vitrine::cli {

// By the extension, or else as .vsnap. Ctrl-C meanwhile leaves no half-written file behind.
void save_file(const Snapshot& snapshot, const std::string& path);

}  // namespace vitrine::cli
