#pragma once

#include "project/build/files.hpp"
#include "project/build/kit.hpp"
#include "project/build/report.hpp"

namespace vitrine::project {

// Fills `folder` with the licences of the engine and of `libraries`, and a list of which is whose.
// They come from dpkg, conda, or the library's own prefix. Each that is not found gets a warning.
Status write_notices(const Kit& kit, const std::vector<fs::path>& libraries, const fs::path& folder,
                     const Reporter& reporter);

}  // namespace vitrine::project
