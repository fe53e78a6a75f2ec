#pragma once

#include "base/file_io.hpp"
#include "base/paths.hpp"

#include <filesystem>
#include <string>

namespace vitrine::assets {

// A scene or a model may name any path. A device or a pipe would never end.
inline Result<detail::Buffer> read_asset_file(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_other(detail::native_path(path), ignored)) {
    return Error{path + ": cannot read: it is not an ordinary file"};
  }
  return detail::read_whole_file(path);
}

}  // namespace vitrine::assets
