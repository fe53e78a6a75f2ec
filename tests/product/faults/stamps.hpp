#pragma once

#include <cstdint>

namespace vitrine::test {

// The first entities of faults_game have a Stamp, and never die.
inline constexpr std::uint32_t stamp_count = 100;

}  // namespace vitrine::test
