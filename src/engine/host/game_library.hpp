#pragma once

#include <vitrine/status.hpp>

#include <string>

namespace vitrine {
class Engine;
}

namespace vitrine::host {

using EntryPoint = void (*)(Engine&);

// Finds the library's VITRINE_GAME. One that was built against other headers than this program was
// is refused before any of its code runs. It stays loaded until the process ends.
Result<EntryPoint> load_game_library(const std::string& path);

}  // namespace vitrine::host
