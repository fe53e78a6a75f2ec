// Files by UTF-8 path. Every error starts with the path and gives the system's reason.
#pragma once

#include <vitrine/status.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/buffer_pool.hpp"

namespace vitrine::detail {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

// Writes beside the target and renames on commit(), so that the target is always either the old
// file or the whole new one. Without a commit nothing is left behind. A symbolic link is followed,
// and a target that is a pipe or a device is written directly.
class AtomicFile {
 public:
  static Result<AtomicFile> create(const std::string& path);

  AtomicFile(AtomicFile&&) noexcept = default;
  AtomicFile& operator=(AtomicFile&&) = delete;
  ~AtomicFile();

  // Buffered. The first failure, such as a full disk, is kept for status() and commit().
  void write(std::span<const std::byte> bytes);
  void write(std::string_view text);
  [[nodiscard]] const Status& status() const { return status_; }

  Status commit();

 private:
  AtomicFile() = default;
  void note_failure();

  std::unique_ptr<std::FILE, CloseFile> file_;
  std::string path_;
  std::string target_;     // `path_` with links followed
  std::string temporary_;  // empty when writing directly
  Status status_;
};

Status write_file_atomically(const std::string& path, std::span<const std::byte> bytes);

// A file that is of use while it grows: what write() has taken outlasts the process.
class GrowingFile {
 public:
  // Replaces a file that is there, without disturbing those who have it open.
  static Result<GrowingFile> create(const std::string& path, std::span<const std::byte> start);

  Status write(std::span<const std::byte> bytes);
  // Waits for the disk. Some file systems tell only now that they had no room.
  Status close();

 private:
  GrowingFile() = default;

  std::unique_ptr<std::FILE, CloseFile> file_;
  std::string path_;
};

class InputFile {
 public:
  static Result<InputFile> open(const std::string& path);

  // Unknown for a pipe.
  [[nodiscard]] std::optional<std::uint64_t> size() const { return size_; }
  // Fills `target` unless the file ends first, and returns the number of bytes read.
  Result<std::size_t> read(std::span<std::byte> target);
  Result<std::size_t> read_at(std::uint64_t offset, std::span<std::byte> target);

 private:
  InputFile() = default;

  std::unique_ptr<std::FILE, CloseFile> file_;
  std::string path_;
  std::optional<std::uint64_t> size_;
};

// At least this many zero bytes follow the bytes of read_whole_file(), for parsers that read ahead.
inline constexpr std::size_t file_padding = 64;

Result<Buffer> read_whole_file(const std::string& path);

}  // namespace vitrine::detail
