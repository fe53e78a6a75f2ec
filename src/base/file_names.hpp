#pragma once

#include <algorithm>
#include <string_view>

namespace vitrine::detail {

// In any case, since "GAME.LUA" is as good a name as "game.lua" to Windows and macOS.
[[nodiscard]] inline bool has_ending(std::string_view path, std::string_view ending) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : int{c}; };
  return path.size() >= ending.size() &&
         std::equal(ending.rbegin(), ending.rend(), path.rbegin(),
                    [&](char a, char b) { return lower(a) == lower(b); });
}

}  // namespace vitrine::detail
