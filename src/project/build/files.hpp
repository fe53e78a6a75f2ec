// The file operations of this module. Each error names its path.
#pragma once

#include <vitrine/status.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/guards.hpp"
#include "base/paths.hpp"

namespace vitrine::project {

namespace fs = std::filesystem;
using detail::native_path;
using detail::utf8_path;

// Absolute, with links followed and no separator at the end. Empty text is the current folder.
[[nodiscard]] fs::path full_path(const std::string& path);
// The full path of a folder that holds a project.vitrine.
Result<fs::path> project_folder(const std::string& folder);

[[nodiscard]] bool is_file(const fs::path& path);
// Also true for a link that leads nowhere.
[[nodiscard]] bool is_taken(const fs::path& path);
[[nodiscard]] bool is_hidden(const fs::path& path);

Result<std::string> read_bytes(const fs::path& path);
[[nodiscard]] bool have_same_bytes(const fs::path& one, const fs::path& other);
// These make the folders that are missing.
Status make_folder(const fs::path& path);
Status write_bytes(const fs::path& path, std::string_view bytes);
Status copy_one_file(const fs::path& from, const fs::path& to);

// What lies directly in `folder`, as far as it can be listed.
[[nodiscard]] std::vector<fs::path> entries_of(const fs::path& folder);
// The files below `folder`, relative to it and sorted. `skip` is asked about files and folders.
Result<std::vector<fs::path>> files_below(const fs::path& folder,
                                          const std::function<bool(const fs::path&)>& skip = {});

// The items of a list such as PATH, or the lines of a file, but for empty ones.
[[nodiscard]] std::vector<std::string> split(const std::string& list, char separator);
void replace_every(std::string& text, std::string_view from, const std::string& to);

// Held until it is destroyed or its process ends, however that happens.
class FileLock {
 public:
  // Nothing if another holds it, or if the file cannot be made.
  static std::optional<FileLock> take(const fs::path& path);
  FileLock(FileLock&& other) noexcept : handle_(std::exchange(other.handle_, -1)) {}
  FileLock& operator=(FileLock&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~FileLock();

 private:
  explicit FileLock(std::intptr_t handle) : handle_(handle) {}

  std::intptr_t handle_;
};

// Removes a file or a folder, with all that it holds, at the end of a scope.
class Temporary : detail::Immovable {
 public:
  explicit Temporary(fs::path path) : path_(std::move(path)) {}
  ~Temporary();

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace vitrine::project
