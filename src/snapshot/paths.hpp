// Paths are UTF-8 text everywhere, and become the system's own only to be used.
#pragma once

#include <filesystem>
#include <string>

namespace vitrine::detail {

inline std::filesystem::path native_path(const std::string& path) {
#if defined(_WIN32)
  return std::filesystem::path(std::u8string(path.begin(), path.end()));
#else
  return std::filesystem::path(path);
#endif
}

inline std::string utf8_path(const std::filesystem::path& path) {
#if defined(_WIN32)
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
#else
  return path.native();
#endif
}

}  // namespace vitrine::detail
