// The folder of a package. Its mark lists what packaging put there, so that packaging again can
// tell those files from saved games, a repository, or whatever else has been added since.
#pragma once

#include "project/build/files.hpp"

namespace vitrine::project {

// A folder or an archive that packaging made.
[[nodiscard]] bool is_package(const fs::path& path);

// Last, once all else is in the folder. `game_library` is relative to it, and may be empty.
Status write_package_mark(const fs::path& folder, const fs::path& game_library);

// Fails unless each of the two is free or holds an earlier package.
Status check_replaceable(const fs::path& folder, const fs::path& archive);

// What has been added to the package in `folder`, relative to it. Fails if `draft` has something
// else by the same name.
Result<std::vector<fs::path>> additions_to_package(const fs::path& folder, const fs::path& draft);

// Puts `draft` in the place of `folder`, together with those additions.
Status replace_package(const fs::path& folder, const fs::path& draft);

}  // namespace vitrine::project
