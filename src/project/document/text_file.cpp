#include "project/document/text_file.hpp"

#include <span>

#include "base/file_io.hpp"
#include "base/paths.hpp"
#include "base/text/text.hpp"
#include "project/document/document.hpp"

namespace vitrine::document {

using detail::native_path;

namespace {

Error too_large(const std::string& path) {
  return {path + ": it is larger than " + text::bytes_text(max_file_bytes) +
          "; split it into several scenes"};
}

}  // namespace

Error not_written(std::string_view path, const std::string& refusal) {
  return {std::string(path) + " was not written, since it could not be read again: " + refusal};
}

std::string join_path(const std::string& folder, std::string_view path) {
  if (folder.empty() || native_path(std::string(path)).is_absolute()) return std::string(path);
  return folder + (folder.ends_with('/') ? "" : "/") + std::string(path);
}

Result<TextFile> read_text_file(const std::string& path) {
  std::error_code error;
  const std::filesystem::path native = native_path(path);
  if (const auto status = std::filesystem::status(native, error); exists(status)) {
    if (!is_regular_file(status)) return Error{path + ": it is not a plain file"};
    const std::uintmax_t size = std::filesystem::file_size(native, error);
    if (!error && size > max_file_bytes) return too_large(path);
  }
  const Result<detail::Buffer> file = detail::read_whole_file(path);
  if (!file) return file.error();
  return TextFile{{reinterpret_cast<const char*>(file->bytes.data()), file->bytes.size()},
                  file->owner};
}

Status write_text_file(const std::string& path, std::string_view text) {
  if (text.size() > max_file_bytes) return not_written(path, too_large(path).message);
  std::error_code reported_by_the_write;
  std::filesystem::create_directories(native_path(path).parent_path(), reported_by_the_write);
  return detail::write_file_atomically(path, std::as_bytes(std::span(text)));
}

}  // namespace vitrine::document
