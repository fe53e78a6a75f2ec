// Does with a snapshot what the console and the command line do.
#pragma once

#include <vitrine/snapshot.hpp>

namespace vitrine::fuzz {

// Shows, sorts, sums up and exports it.
void show_in_console(const Snapshot& snapshot);
void compare_in_console(const Snapshot& before, const Snapshot& after);

}  // namespace vitrine::fuzz
