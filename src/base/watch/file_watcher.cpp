#include "base/watch/file_watcher.hpp"

#include <algorithm>
#include <system_error>

#include "base/file_names.hpp"
#include "base/paths.hpp"

namespace vitrine::watch {

FileWatcher::Stamp FileWatcher::stamp_of(const std::string& path) {
  const std::filesystem::path file = detail::native_path(path);
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) return {};
  return {true, size, std::filesystem::last_write_time(file, error)};
}

std::vector<std::string> files_below(const std::string& folder,
                                     std::span<const std::string> endings) {
  namespace fs = std::filesystem;
  std::vector<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator at(detail::native_path(folder),
                                           fs::directory_options::skip_permission_denied, error);
       !error && at != fs::recursive_directory_iterator(); at.increment(error)) {
    if (at->path().filename().u8string().starts_with(u8".")) {
      at.disable_recursion_pending();
      continue;
    }
    if (std::error_code gone; at->is_directory(gone)) continue;
    const std::u8string utf8 = at->path().generic_u8string();
    std::string path(utf8.begin(), utf8.end());
    if (std::any_of(endings.begin(), endings.end(),
                    [&](const std::string& ending) { return detail::has_ending(path, ending); })) {
      files.push_back(std::move(path));
    }
  }
  return files;
}

void FileWatcher::watch_file(const std::string& path) {
  if (files_.contains(path)) return;
  const Stamp stamp = stamp_of(path);
  files_[path] = {stamp, stamp};
}

void FileWatcher::watch_folder(const std::string& path, std::vector<std::string> endings) {
  folders_.push_back({path, std::move(endings)});
  for (const std::string& file : files_below(path, folders_.back().endings)) watch_file(file);
}

std::vector<std::string> FileWatcher::changes() {
  for (const Folder& folder : folders_) {
    for (std::string& file : files_below(folder.path, folder.endings))
      files_.try_emplace(std::move(file));
  }
  std::vector<std::string> changed;
  for (auto& [path, watched] : files_) {
    const Stamp stamp = stamp_of(path);
    if (stamp == watched.seen && stamp != watched.reported) {
      watched.reported = stamp;
      changed.push_back(path);
    }
    watched.seen = stamp;
  }
  return changed;
}

}  // namespace vitrine::watch
