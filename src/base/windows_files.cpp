#include "base/windows_files.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cerrno>
#include <chrono>
#include <cstdint>
#include <string>

namespace vitrine::detail {
namespace {

int errno_of(DWORD error) {
  switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
      return ENOENT;
    case ERROR_FILE_EXISTS:
      return EEXIST;
    case ERROR_DISK_FULL:
      return ENOSPC;
    case ERROR_TOO_MANY_OPEN_FILES:
      return EMFILE;
    case ERROR_FILENAME_EXCED_RANGE:
      return ENAMETOOLONG;
    case ERROR_INVALID_NAME:
      return EINVAL;
    case ERROR_SHARING_VIOLATION:
      return EBUSY;
    default:
      return EACCES;
  }
}

bool move_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  return MoveFileExW(from.c_str(), to.c_str(),
                     MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0;
}

std::error_code last_file_error() { return {errno_of(GetLastError()), std::generic_category()}; }

}  // namespace

std::FILE* open_windows_stream(const std::filesystem::path& path, std::string_view mode) {
  const bool reads = mode == "rb";
  const bool appends = mode == "ab";
  const DWORD creation = reads           ? OPEN_EXISTING
                         : appends       ? OPEN_ALWAYS
                         : mode == "wbx" ? CREATE_NEW
                                         : CREATE_ALWAYS;
  HANDLE handle = CreateFileW(path.c_str(), reads ? GENERIC_READ : GENERIC_WRITE,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              creation, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (handle == INVALID_HANDLE_VALUE) {
    errno = errno_of(GetLastError());
    return nullptr;
  }
  const int access = reads ? _O_RDONLY : appends ? _O_WRONLY | _O_APPEND : _O_WRONLY;
  const int descriptor =
      _open_osfhandle(reinterpret_cast<std::intptr_t>(handle), access | _O_NOINHERIT);
  if (descriptor < 0) return CloseHandle(handle), nullptr;
  std::FILE* file = _fdopen(descriptor, reads ? "rb" : appends ? "ab" : "wb");
  if (file == nullptr) _close(descriptor);
  return file;
}

std::error_code replace_windows_file(const std::filesystem::path& from,
                                     const std::filesystem::path& to) {
  if (move_file(from, to)) return {};
  const std::error_code refusal = last_file_error();
  const DWORD attributes = GetFileAttributesW(to.c_str());
  if ((attributes & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_DIRECTORY)) != 0) return refusal;

  // A file that is being read cannot be overwritten, but it can step aside. It goes with its
  // reader.
  std::filesystem::path aside = to;
  aside += "." + std::to_string(std::chrono::steady_clock::now().time_since_epoch().count());
  if (!MoveFileExW(to.c_str(), aside.c_str(), 0)) return refusal;
  if (!move_file(from, to)) return move_file(aside, to), refusal;
  DeleteFileW(aside.c_str());
  return {};
}

}  // namespace vitrine::detail
