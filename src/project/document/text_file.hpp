// The files of a project, by UTF-8 path.
#pragma once

#include <vitrine/status.hpp>

#include <memory>
#include <string>
#include <string_view>

namespace vitrine::document {

struct TextFile {
  std::string_view text;
  std::shared_ptr<const void> owner;
};

// `path` itself if it is absolute, or if `folder` is empty.
[[nodiscard]] std::string join_path(const std::string& folder, std::string_view path);

// Refuses what is not a plain file, or is larger than max_file_bytes.
Result<TextFile> read_text_file(const std::string& path);
// Atomically, and with the folders that it needs.
Status write_text_file(const std::string& path, std::string_view text);

[[nodiscard]] Error not_written(std::string_view path, const std::string& refusal);

}  // namespace vitrine::document
