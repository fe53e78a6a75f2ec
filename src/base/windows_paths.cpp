#include "base/paths.hpp"

#include <windows.h>

namespace vitrine::detail {

std::filesystem::path native_path(const std::string& path) {
  const int size = static_cast<int>(path.size());
  std::wstring wide(path.size(), L'\0');
  wide.resize(static_cast<std::size_t>(
      MultiByteToWideChar(CP_UTF8, 0, path.data(), size, wide.data(), size)));
  return wide;
}

std::string utf8_path(const std::filesystem::path& path) {
  const int size = static_cast<int>(path.native().size());
  std::string text(3 * path.native().size(), '\0');
  text.resize(static_cast<std::size_t>(WideCharToMultiByte(
      CP_UTF8, 0, path.c_str(), size, text.data(), 3 * size, nullptr, nullptr)));
  return text;
}

}  // namespace vitrine::detail
