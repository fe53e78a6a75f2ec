#pragma once

#include <cstddef>

namespace vitrine::hub {

// Raises this process's limit on open files to `wanted`, or as far as the system allows. The usual
// limit, 256 or 1,024, is too low for some hundred games.
void allow_descriptors(std::size_t wanted);

}  // namespace vitrine::hub
