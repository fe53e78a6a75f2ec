#pragma once

#include "project/build/files.hpp"
#include "project/build/report.hpp"

namespace vitrine::project {

// A .zip, or else a .tar.gz, of the files in `folder`, below one folder called `root`. The same
// files give the same bytes: owners and times are left out.
Status write_archive(const fs::path& folder, const std::string& root, const fs::path& file,
                     const Reporter& reporter);

// Whether it is an archive with the file `name` directly below its one folder.
[[nodiscard]] bool archive_holds(const fs::path& file, std::string_view name);

}  // namespace vitrine::project
