#pragma once

#include <string_view>

namespace vitrine {
class Probe;
}

namespace vitrine::probing {

// For a game that is about to end at a misuse: writes the crash file, and blocks for as long as a
// console wants to look. Unless `readable`, the Source is in no state to be asked anything.
void stop_at_misuse(Probe& probe, std::string_view message, std::string_view system, bool readable);

}  // namespace vitrine::probing
