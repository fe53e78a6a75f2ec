#pragma once

#include <string>

namespace vitrine::wire {

// The file that this process runs, with links followed. Empty if the system does not say.
[[nodiscard]] std::string program_path();

}  // namespace vitrine::wire
