#pragma once

#include <cstdint>

namespace vitrine {

// The numbers are sent over the link.
enum class LogLevel : std::uint8_t { debug = 0, info = 1, warning = 2, error = 3 };

}  // namespace vitrine
