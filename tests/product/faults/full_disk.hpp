#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>

#include "support/files.hpp"

namespace vitrine::test {

inline constexpr const char* no_space_text = "No space left on device";

// While it lives, the disk is full within a folder, for this process and for those that it starts
// after preload().
class FullDisk {
 public:
  // `call` is "write", "fsync", "close" or "rename". Writing fails once a file has `room` bytes.
  // It holds down to `depth` folders below.
  FullDisk(const std::string& folder, const std::string& call, long room = 10, int depth = 99)
      : orders_(std::filesystem::canonical(folder).string() + ".full") {
    std::ofstream(orders_) << call << ' ' << room << ' ' << depth;
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() {
    std::error_code ignored;
    std::filesystem::remove(orders_, ignored);
  }

  static void preload() {
    setenv("LD_PRELOAD", FULL_DISK_SHIM, 1);
    setenv("ASAN_OPTIONS", "verify_asan_link_order=0", 0);
  }

 private:
  std::string orders_;
};

// Every file below a folder, hidden ones too, with its size and a hash of its bytes.
inline std::map<std::string, std::string> files_below(const std::string& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_directory()) continue;
    const std::string bytes = read_file(entry.path().string());
    files[entry.path().string()] =
        std::to_string(bytes.size()) + ' ' + std::to_string(std::hash<std::string>{}(bytes));
  }
  return files;
}

// Lets each call fail in turn. `save` returns what the user is told, which must name the cause,
// and must leave the folder as it was.
template <class Save>
void expect_harmless_failure(const std::string& folder, Save save) {
  const auto before = files_below(folder);
  for (const char* call : {"write", "fsync", "close", "rename"}) {
    SCOPED_TRACE(std::string("a failing ") + call);
    const FullDisk full(folder, call);
    EXPECT_THAT(save(), testing::HasSubstr(no_space_text));
    EXPECT_EQ(files_below(folder), before);
  }
}

}  // namespace vitrine::test
