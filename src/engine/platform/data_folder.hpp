#pragma once

#include <vitrine/status.hpp>

#include <string>

namespace vitrine::runtime {

// Where a game of this name keeps the user's files. It is made if need be, and ends in a separator.
[[nodiscard]] Result<std::string> data_folder(std::string game_name);

}  // namespace vitrine::runtime
