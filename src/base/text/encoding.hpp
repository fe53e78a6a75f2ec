// UTF-8 and UTF-16, by way of utfcpp.
#pragma once

#include <vitrine/status.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace vitrine::text {

// A text file's bytes without their byte-order mark. UTF-16, which Windows PowerShell writes, is
// converted into `storage`; if it is broken, the error names the line.
Result<std::string_view> to_utf8(std::string_view bytes, std::string& storage);
// The same, of the file at `path`. An error starts with the path.
Result<std::string> read_utf8_file(const std::string& path);

// The length of the well-formed UTF-8 character that `text` starts with, or 0.
[[nodiscard]] std::size_t utf8_length(std::string_view text);
[[nodiscard]] bool is_utf8(std::string_view text);
// Removes the first character of `text`, which must not be empty. A byte that starts no
// well-formed one reads as U+FFFD.
char32_t take_character(std::string_view& text);
void append_character(std::string& out, char32_t character);

}  // namespace vitrine::text
