#pragma once

#include <algorithm>
#include <string_view>

#include "base/letters.hpp"

namespace vitrine::detail {

// In any case, since "GAME.LUA" is as good a name as "game.lua" to Windows and macOS.
[[nodiscard]] inline bool has_ending(std::string_view path, std::string_view ending) {
  return path.size() >= ending.size() &&
         std::equal(ending.rbegin(), ending.rend(), path.rbegin(), [](char a, char b) {
           return vitrine::text::lower_letter(a) == vitrine::text::lower_letter(b);
         });
}

}  // namespace vitrine::detail
