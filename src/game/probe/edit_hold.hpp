#pragma once

#include <cstdint>

namespace vitrine::probing {

enum class HeldEdits : std::uint8_t { none, removals, all };

// For a game that has to be served at places where some edits would break it. Probe::serve() on
// this thread leaves the first held edit waiting, and with it all later ones.
inline thread_local HeldEdits held_edits = HeldEdits::none;

}  // namespace vitrine::probing
