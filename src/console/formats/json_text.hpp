// JSON strings and keys from a game's text, which may be any bytes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vitrine::formats {

// Always a string: bytes that are not UTF-8 are shown as \xE9.
void append_json_string(std::string& out, std::string_view text);
[[nodiscard]] std::string json_string(std::string_view text);
// A string, or {"$escaped": "caf\\xE9"} where a string would lose bytes.
void append_json_text(std::string& out, std::string_view text);

// Printable keys that differ from each other and from `reserved`. A second "Item" is "Item@2".
[[nodiscard]] std::vector<std::string> unique_keys(std::vector<std::string> names,
                                                   const std::vector<std::string>& reserved);

}  // namespace vitrine::formats
