// Paths are UTF-8 text everywhere, and become the system's own only to be used.
#pragma once

#include <filesystem>
#include <string>

namespace vitrine::detail {

#if defined(_WIN32)
// What cannot be converted becomes U+FFFD, where the standard library would throw.
std::filesystem::path native_path(const std::string& path);
std::string utf8_path(const std::filesystem::path& path);
#else
inline std::filesystem::path native_path(const std::string& path) { return path; }
inline std::string utf8_path(const std::filesystem::path& path) { return path.native(); }
#endif

}  // namespace vitrine::detail
