#pragma once

#include <vitrine/status.hpp>

#include "engine/host/arguments.hpp"

namespace vitrine::host {

// Starts a game and runs its frames. It fails only if the game does not start.
using Driver = std::function<Status(Game&, const GameLoop&)>;

// Runs the game to its end: alone, as a package, or with `vitrine run` as its driver. Call it once
// a process.
Status play(const Arguments& arguments, const Driver& driver = {});

}  // namespace vitrine::host
