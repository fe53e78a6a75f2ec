#pragma once

#include <memory>
#include <optional>
#include <string>

#include "game/wire/process.hpp"
#include "project/build/files.hpp"

namespace vitrine::project {

// A file that goes with its last user. Null for none.
using SharedFile = std::shared_ptr<Temporary>;

// build/run-PID holds one run's libraries and saves. Those of runs that were killed are cleared.
class RunFolder {
 public:
  explicit RunFolder(const fs::path& project)
      : folder_(project / "build" / ("run-" + std::to_string(wire::process_id()))) {
    for (const fs::path& run : entries_of(project / "build")) {
      if (is_file(run / lock_name) && FileLock::take(run / lock_name))
        const Temporary abandoned(run);
    }
  }

  Result<SharedFile> new_file(const std::string& ending) {
    if (const Status made = make_folder(folder_.path()); !made) return made.error();
    if (!lock_) lock_ = FileLock::take(folder_.path() / lock_name);
    return std::make_shared<Temporary>(folder_.path() /
                                       ("game-" + std::to_string(++files_) + ending));
  }

  // A host loads a copy, so that the linker may replace the library. An empty path gives none.
  Result<SharedFile> copy_library(const fs::path& library) {
    if (library.empty()) return SharedFile{};
    Result<SharedFile> copy = new_file(utf8_path(library.extension()));
    if (!copy) return copy;
    if (const Status copied = copy_one_file(library, (*copy)->path()); !copied)
      return copied.error();
    return copy;
  }

 private:
  static constexpr const char* lock_name = "vitrine-run.lock";

  Temporary folder_;
  std::optional<FileLock> lock_;
  int files_ = 0;
};

}  // namespace vitrine::project
