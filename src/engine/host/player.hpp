#pragma once

#include <vitrine/status.hpp>

#include "engine/host/arguments.hpp"

namespace vitrine::host {

// Runs the game to its end: alone, as a package, or under `vitrine run`. Call it once a process.
Status play(const Arguments& arguments);

}  // namespace vitrine::host
