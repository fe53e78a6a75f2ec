// ASCII letters and digits, whatever the locale. Other bytes are neither, and stay as they are.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace vitrine::text {

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
[[nodiscard]] constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
[[nodiscard]] constexpr bool is_letter(char c) { return is_upper(c) || is_lower(c); }
// What the names in C++ and Lua are made of.
[[nodiscard]] constexpr bool is_in_word(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

[[nodiscard]] constexpr char lower_letter(char letter) {
  return is_upper(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
}
[[nodiscard]] constexpr char upper_letter(char letter) {
  return is_lower(letter) ? static_cast<char>(letter - 'a' + 'A') : letter;
}

[[nodiscard]] inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = lower_letter(letter);
  return lower;
}

// `part` must be in lower case.
[[nodiscard]] inline bool contains_ignoring_case(std::string_view text, std::string_view part) {
  const auto same = [](char a, char b) { return lower_letter(a) == b; };
  return part.empty() ||
         std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

}  // namespace vitrine::text
