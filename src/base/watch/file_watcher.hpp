// Notices changes to files by comparing their sizes and times, which works on every system and
// file system, and with editors that save by renaming.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace vitrine::watch {

// Those that end in one of `endings`, such as ".lua", in any case, and are not hidden. Each path
// starts with `folder`, and has / on every system.
[[nodiscard]] std::vector<std::string> files_below(const std::string& folder,
                                                   std::span<const std::string> endings);

// Paths are UTF-8, and need not exist yet. It has no thread: call changes() a few times a second.
class FileWatcher {
 public:
  void watch_file(const std::string& path);
  // What files_below() finds, now and later.
  void watch_folder(const std::string& path, std::vector<std::string> endings);

  // The files that changed, appeared or went, sorted. A change is reported once two calls in a row
  // have seen the same state, so that a file is not read while it is being written.
  [[nodiscard]] std::vector<std::string> changes();

 private:
  struct Stamp {
    bool exists = false;
    std::uintmax_t size = 0;
    std::filesystem::file_time_type time{};
    bool operator==(const Stamp&) const = default;
  };
  struct Watched {
    Stamp reported;
    Stamp seen;
  };
  struct Folder {
    std::string path;
    std::vector<std::string> endings;
  };

  static Stamp stamp_of(const std::string& path);

  std::map<std::string, Watched> files_;
  std::vector<Folder> folders_;
};

}  // namespace vitrine::watch
