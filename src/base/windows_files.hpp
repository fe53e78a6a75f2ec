// Gives files on Windows the manners that they have elsewhere: one that is open can be replaced.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>
#include <system_error>

namespace vitrine::detail {

// The modes are fopen's "rb", "wb", "ab" and "wbx". Null, with errno, on failure.
std::FILE* open_windows_stream(const std::filesystem::path& path, std::string_view mode);

std::error_code replace_windows_file(const std::filesystem::path& from,
                                     const std::filesystem::path& to);

}  // namespace vitrine::detail
